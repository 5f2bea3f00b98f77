import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from ludolog.errors import BackendError
from ludolog.evaluate.contenders import Contender
from ludolog.gui.pages.compare import ComparePage
from ludolog.tasks import Text
from tests.evaluate.answering import STORIES, one_cell_wrong, program_for, right, scripted
from tests.helpers import ScriptedBackend

STORY = STORIES["2x2_seed_sharing"]
WAIT = 60_000


class Endless(ScriptedBackend):
    def complete(self, request, *, cancel, on_event):
        on_event(Text("initial(s"))
        cancel.sleep(60)


@pytest.fixture
def page(qtbot, context, monkeypatch):
    answers = {
        "right": right,
        "renamed": lambda story: program_for(story, players=["p1", "p2"], actions=[["C", "D"]] * 2),
        "reversed": lambda story: program_for(
            story,
            actions=[names[::-1] for names in story.fields["actions"]],
            payoffs=[row[::-1] for row in story.fields["payoffs"][::-1]],
        ),
        "<b>wrong</b>": one_cell_wrong,
        "down": lambda _: BackendError("No <i>route</i>."),
    }
    backends = {name: ScriptedBackend(scripted(answer), name) for name, answer in answers.items()}
    backends["endless"] = Endless([], "endless")
    monkeypatch.setattr(context.backends, "open", lambda name, **_: backends[name])
    context.set_current(STORY.text, "", None)
    page = ComparePage(context)
    page.backends = backends
    qtbot.addWidget(page)
    page.show()
    yield page
    page.shut_down()


def start(page, *models):
    page.contenders.set_contenders([Contender(model) for model in models])
    page.run_bar.start_button.click()


def test_answers_are_grouped_by_meaning_and_the_disputed_cell_opens_in_the_editor(qtbot, page, context):
    start(page, "<b>wrong</b>", "right", "down", "renamed")
    qtbot.waitUntil(lambda: not page.running, timeout=WAIT)
    wrong, good, down, renamed = page.columns
    assert [column.group.text() for column in page.columns] == ["Game B", "Game A", "", "Game A"]
    assert page.summary.text() == "The answers disagree: 2 for game A, 1 for game B, 1 with no game."
    qtbot.waitUntil(lambda: good.x() < renamed.x() < wrong.x() < down.x())
    assert [column.view.marks.highlighted for column in (wrong, good, renamed)] == [{(0, 0)}] * 3
    assert "(-999, 8) in this game, but (8, 8) in game A" in wrong.contrast.text()
    assert "Nash equilibria" in good.equilibria.text() and "15 tokens" in good.effort.text()
    assert (down.verdict.text(), down.findings.text()) == ("The call failed", "No <i>route</i>.")
    marked_up = [
        label for label in page.findChildren(QLabel) if "wrong</b>" in label.text() or "<i>" in label.text()
    ]
    assert {label.textFormat() for label in marked_up} == {Qt.TextFormat.PlainText}

    with qtbot.waitSignal(context.open_requested) as opened:
        wrong.open_button.click()
    project, select = opened.args
    assert (project.story, project.program, tuple(select)) == (STORY.text, wrong.answer.program, (0, 0))
    assert (project.provenance.model, project.provenance.method) == ("<b>wrong</b>", wrong.answer.method)
    assert project.attempts[-1].messages[-1].content == wrong.answer.attempts[-1].reply.text

    page.tabs.setCurrentWidget(page.diff)
    page.diff.first.setCurrentIndex(0)
    page.diff.second.setCurrentIndex(1)
    qtbot.waitUntil(lambda: len(page.diff.text.highlighted("error_fill")) == 1, timeout=WAIT)
    assert "-999" in page.diff.text.highlighted("error_fill")[0].of(page.diff.text.text())


def test_samples_of_one_model_are_separate_calls(qtbot, page):
    page.samples.setValue(3)
    start(page, "right")
    qtbot.waitUntil(lambda: not page.running, timeout=WAIT)
    assert sorted(request.seed for request in page.backends["right"].requests) == [0, 1, 2]
    assert page.summary.text().startswith("All 3 answers define the same game")


def test_a_reply_streams_in_and_stopping_keeps_the_finished_columns(qtbot, page):
    start(page, "right", "endless")
    qtbot.waitUntil(
        lambda: len(page.columns) == 2 and page.columns[1].program.text() == "initial(s", timeout=WAIT
    )
    qtbot.waitUntil(lambda: page.columns[0].finished, timeout=WAIT)
    page.run_bar.stop_button.click()
    qtbot.waitUntil(lambda: not page.running, timeout=WAIT)
    assert [column.verdict.text() for column in page.columns] == [
        "Playable: 2 players, 4 outcomes",
        "Stopped",
    ]


def test_closing_during_a_run_leaves_no_thread(qtbot, page):
    start(page, "endless")
    qtbot.waitUntil(lambda: bool(page.columns and page.columns[0].program.text()), timeout=WAIT)
    page.shut_down()
    qtbot.waitUntil(lambda: not any(t.name.startswith("ludolog-trial") for t in threading.enumerate()))


def test_a_story_typed_here_is_kept_and_an_empty_one_is_explained(page, context):
    page.story.set_text(" ")
    page.hide()
    page.show()
    start(page, "right")
    assert not page.running and "story is empty" in page.banner.message.text()
    page.take_button.click()
    assert page.story.text() == STORY.text


def test_the_majoritys_game_is_offered_exported_and_kept(qtbot, page, context, tmp_path):
    start(page, "<b>wrong</b>", "right", "reversed", "down")
    qtbot.waitUntil(lambda: not page.running, timeout=WAIT)

    def shown():
        views = [(c.title, c.group.text(), c.verdict.text(), c.view.marks.highlighted) for c in page.columns]
        return views, page.offer.message.text(), page.report.report.data["answers"]

    before = shown()
    assert [column.title for column in page.columns[1:3]] == ["right, repair", "reversed, repair"]
    assert page.columns[2].view.marks.highlighted == {(0, 0)}
    assert "Most back ends agree on game A. In dispute" in page.offer.message.text()
    with qtbot.waitSignal(context.open_requested) as opened:
        page.offer.buttons[0].click()
    assert opened.args[0].program == page.columns[1].answer.program
    with qtbot.waitSignal(context.open_requested) as opened:
        page.columns[2].open_button.click()
    assert tuple(opened.args[1]) == (1, 1)
    with qtbot.waitSignal(page.report.exported, timeout=WAIT):
        page.report.export(tmp_path / "r.md")
    assert "| (8, 8) | **(-999, 8)** |" in (tmp_path / "r.md").read_text("utf-8").replace("\\", "")

    page.story.set_text("Another story.")
    page.earlier_button.menu().aboutToShow.emit()
    page.earlier_button.menu().actions()[0].trigger()
    qtbot.waitUntil(lambda: not page.running, timeout=WAIT)
    assert (shown(), page.story.text(), len(page.backends["right"].requests)) == (before, STORY.text, 1)


def test_models_share_a_method_until_the_user_chooses_and_then_the_page_says_so(qtbot, page):
    page.contenders.set_contenders([Contender("right"), Contender("renamed")])
    page.contenders.method.setCurrentText("paper")
    assert [who.method for who in page.contenders.contenders()] == ["paper", "paper"]
    page.contenders.own_methods.click()
    page.contenders.rows[1].method.setCurrentText("repair")
    page.run_bar.start_button.click()
    qtbot.waitUntil(lambda: not page.running, timeout=WAIT)
    assert page.remarks.text().startswith("The methods differ: right ran paper; renamed ran repair.")
