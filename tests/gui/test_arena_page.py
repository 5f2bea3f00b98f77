import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QLineEdit, QPushButton

from ludolog import paths
from ludolog.agents.transcript import Entry
from ludolog.gui.pages.arena import ArenaPage
from ludolog.gui.pages.arena.feed import Feed
from ludolog.runs.trials import Trial, TrialDone, TrialEvent, TrialResult
from tests.arena.helpers import DILEMMA, sound_reasoner
from tests.helpers import ScriptedBackend, matrix

WAIT = 60_000
PLAY, NEGOTIATE, TOURNAMENT = range(3)


@pytest.fixture
def page(qtbot, context):
    context.set_current("", "", DILEMMA.to_game(), "Dilemma")
    page = ArenaPage(context)
    qtbot.addWidget(page)
    page.show()
    yield page
    page.shut_down()


def finish(qtbot, page):
    qtbot.waitUntil(lambda: not page.running and page._feed.empty, timeout=WAIT)
    return page.report_view.report


def your_turn(qtbot, page):
    qtbot.waitUntil(lambda: page.live.seat.turn is not None, timeout=WAIT)
    return page.live.seat


def press(widget, text):
    (found,) = [each for each in widget.findChildren(QPushButton) if each.text() == text and each.isVisible()]
    found.click()


def use_model(monkeypatch, context, answers, *fields):
    backend = ScriptedBackend(answers, name="m", local=True)
    monkeypatch.setattr(context.backends, "open", lambda *_, **__: backend)
    for field in fields:
        field.picker.set_model_name("m")
    return backend


def test_the_open_game_is_played_and_reported(qtbot, page):
    page.run_bar.start_button.click()
    report = finish(qtbot, page)
    assert (report.data["plays"], report.data["nash"]) == (10, 1)
    assert "Ann gets 1, Bo gets 1" in page.live.transcript.toPlainText()
    (folder,) = (paths.data_dir() / "runs").iterdir()
    assert (folder / "report.html").is_file() and "unfinished" not in folder.name


@pytest.mark.parametrize(("repeated", "payoffs"), [(True, [0.9, 1.4]), (False, [0, 5])])
def test_tit_for_tat_retaliates_unless_the_plays_are_said_to_be_independent(qtbot, page, repeated, payoffs):
    form = page.form()
    for seat, name in zip(form.seats, ("tit-for-tat", "always-defect"), strict=True):
        seat.picker.set_model_name(name)
    assert form.repeated.isChecked()
    form.repeated.setChecked(repeated)
    page.start()
    report = finish(qtbot, page)
    assert report.data["results"][0]["payoffs"] == pytest.approx(payoffs) and report.data["plays"] == 10
    for text in (form.repetition_note.text(), report.summary[0]):
        assert ("independent" in text) != repeated


def test_the_terms_of_the_forms_are_explained_in_sight(page):
    form, notes = page.form(), set()
    for index in range(form.variation.count()):
        form.variation.setCurrentIndex(index)
        notes.add(form.variation_note.text())
    assert len(notes) == form.variation.count() and form.variation_note.isVisible()
    page.modes.setCurrentIndex(NEGOTIATE)
    shown = [line.text() for line in page.form().findChildren(QLabel) if line.isVisible()]
    assert {"Lambda:", "Gamma:"} <= {text.partition(" ")[0] for text in shown}


def test_with_no_playable_game_it_says_what_to_do(qtbot, page, context):
    context.set_current("", "broken(", None)
    page.start()
    finish(qtbot, page)
    assert "choose an example" in page.banner.message.text()


def test_a_person_talks_and_moves_and_markup_stays_text(qtbot, page, context):
    game = matrix([[(1, 0), (0, 1)], [(2, 2), (3, 3)]], (("up", "<b>down</b>"), ("A&B", "c"))).to_game()
    context.set_current("", "", game)
    form = page.form()
    form.seats[1].picker.set_model_name("me")
    form.talk.setValue(1)
    form.trials.setValue(1)
    page.start()
    message = your_turn(qtbot, page).findChild(QLineEdit)
    qtbot.keyClicks(message, "<i>hello</i>")
    qtbot.keyClick(message, Qt.Key.Key_Return)
    seat = your_turn(qtbot, page)
    assert "plays" not in page.live.transcript.toPlainText()
    press(seat, "A&&B")
    assert finish(qtbot, page).data["results"][0]["outcomes"][0]["actions"] == ["<b>down</b>", "A&B"]
    assert "“<i>hello</i>”" in page.live.transcript.toPlainText()


def test_an_onlooker_sees_offers_and_both_beliefs(qtbot, page):
    page.modes.setCurrentIndex(NEGOTIATE)
    page.form().count.setValue(1)
    page.start()
    report, board = finish(qtbot, page), page.live.deal_board
    assert board.offers.rowCount() == report.data["rounds"]
    assert all(sum(view.belief.values()) == pytest.approx(1) for view in board.beliefs)
    assert not board.grab().isNull()


def test_a_seated_negotiator_sees_no_private_values_and_can_stop(qtbot, page):
    page.modes.setCurrentIndex(NEGOTIATE)
    page.form().seats[1].picker.set_model_name("me")
    page.start()
    press(your_turn(qtbot, page), "Offer")
    your_turn(qtbot, page)
    text, board = page.live.transcript.toPlainText(), page.live.deal_board
    assert "Bob  values" in text and "Alice  values" not in text and "thinks" not in text
    assert not board.beliefs[0].belief and "points" not in board.offers.item(0, 1).text()
    page.run_bar.stop_button.click()
    finish(qtbot, page)
    qtbot.waitUntil(page.live.seat.isHidden, timeout=WAIT)


def test_a_stopped_run_reports_so_far_and_goes_on(qtbot, page, context, monkeypatch):
    page.modes.setCurrentIndex(NEGOTIATE)
    form, reached, released = page.form(), threading.Event(), threading.Event()

    def answer(request):
        if len(backend.requests) == 20:
            reached.set()
            released.wait(WAIT / 1000)
        return sound_reasoner(request)

    backend = use_model(monkeypatch, context, answer, *form.seats)
    page.start()
    qtbot.waitUntil(reached.is_set, timeout=WAIT)
    page.run_bar.stop_button.click()
    qtbot.wait(300)
    released.set()
    assert 0 < finish(qtbot, page).data["pending"] < 10
    assert "goes on from here" in page.banner.message.text()
    page.start()
    assert finish(qtbot, page).data["scenarios"] == 10
    assert len(set(backend.requests)) == len(backend.requests)


def test_the_meta_game_opens_in_the_editor(qtbot, page, context, monkeypatch):
    page.modes.setCurrentIndex(NEGOTIATE)
    form = page.form()
    use_model(
        monkeypatch,
        context,
        lambda r: "walk away" if r.prefill == "Move:" else sound_reasoner(r),
        *form.seats,
    )
    form.count.setValue(1)
    form.meta_game.setChecked(True)
    page.start()
    finish(qtbot, page)
    with qtbot.waitSignal(context.open_requested) as opened:
        press(page.banner, "Open in the editor")
    assert context.solver.check(opened.args[0].program).playable


def test_a_described_strategy_enters_the_tournament(qtbot, page, context, monkeypatch):
    page.modes.setCurrentIndex(TOURNAMENT)
    form = page.form()
    for row in range(1, form.entrants.count()):
        form.entrants.item(row).setCheckState(Qt.CheckState.Unchecked)
    form.describe()
    dialog = form.dialog
    use_model(monkeypatch, context, ["select(_, _, _, defect).\n"], dialog)
    dialog.description.setPlainText("Always defect.")
    assert not dialog.enter_button.isEnabled()
    dialog.write_button.click()
    qtbot.waitUntil(dialog.enter_button.isEnabled, timeout=WAIT)
    assert "it plays defect ×8" in dialog.verdict.text()
    dialog.enter_button.click()
    page.start()
    assert [row["agent"] for row in finish(qtbot, page).data["ranking"]] == ["my strategy", "tit-for-tat"]


def test_closing_during_a_persons_turn_leaves_no_thread(qtbot, page):
    page.form().seats[0].picker.set_model_name("me")
    page.start()
    your_turn(qtbot, page)
    page.shut_down()
    qtbot.waitUntil(
        lambda: not any(t.name.startswith("ludolog-trial") for t in threading.enumerate()), timeout=WAIT
    )


def test_trials_that_run_side_by_side_are_shown_one_after_another():
    feed, trials = Feed(), {name: Trial({"name": name}, (), dict) for name in "abc"}
    for step in ("a1", "b1", "c1", "b2", "b.", "a2", "c2", "a.", "c3", "c."):
        trial = trials[step[0]]
        done = TrialDone(TrialResult(trial.key, {}, ()))
        feed.push(done if step[1] == "." else TrialEvent(trial, Entry("say", 0, "", step)))
    assert [event.event.text for event in feed.take(99)] == ["a1", "a2", "b1", "b2", "c1", "c2", "c3"]
