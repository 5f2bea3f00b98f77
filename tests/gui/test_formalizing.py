"""From the story to the verdict: the real window, litellm, a loopback server, and a real GGUF."""

import psutil
import pytest
from PySide6.QtWidgets import QMessageBox

from ludolog.backends.hosted.client import library
from ludolog.diagnostics import Span
from ludolog.errors import BackendError
from ludolog.files import ProjectFile, Provenance, load_example
from ludolog.formalize import FormalizeResult
from ludolog.formalize.draft import Draft, Source
from ludolog.formalize.writing import emit
from tests.helpers import matrix
from tests.loopback import Answer, Failure, Loopback, last_message

HUNT = load_example("stag_hunt")


@pytest.fixture(autouse=True, scope="module")
def litellm_imported():
    """Its import takes far longer on a thread that competes with a waiting test."""
    library()


def fenced(program):
    return f"Here it is.\n```prolog\n{program}\n```"


def llama_workers():
    return [child for child in psutil.Process().children() if "llama" in " ".join(child.cmdline())]


def test_story_to_verdict_and_back_to_the_hand_edit(user):
    user.retype("3, 3", "7, 7")
    by_hand = user.program.text()
    user.story.replace_text(HUNT.story)
    with Loopback([fenced("initial(s0)\nfinal(s0)."), fenced(HUNT.program)]) as server:
        user.use_server(server)
        user.focus(user.story)
        assert user.window.banner.isVisible()
        user.page.toolbar.formalize.click()
        assert "Playable" not in user.verdict and user.page.game_pane.veil
        assert not user.window.banner.isVisible()  # the welcome speaks of the example
        user.settle()
    assert HUNT.story in last_message(server.requests[0])
    assert user.program.text().strip() == HUNT.program.strip()
    assert user.verdict.startswith("Extracted · Loads · Playable: 2 players, 4 outcomes · Seems to agree")
    assert user.document.provenance == Provenance("test-server", "repair", 2)

    attempts = user.page.attempts.widget()
    assert [tried.result for tried in attempts.tried] == ["1 error", "playable"]
    attempts.list.setCurrentRow(0)
    assert HUNT.story in attempts.prompt.text() and "Here it is." in attempts.reply.text()
    assert "[syntax]" in attempts.findings.text()

    user.do("undo")
    assert (user.program.text(), user.story.text()) == (by_hand, HUNT.story)
    assert not user.document.provenance.model
    user.do("redo")
    user.program.insertPlainText("% mine\n")
    assert user.document.provenance == Provenance("test-server", "repair", 2, hand_edited=True)


def test_attempts_come_back_with_the_project(user, tmp_path):
    with Loopback([fenced("initial(s0)."), fenced(HUNT.program)]) as server:
        user.use_server(server)
        user.do("formalize")
        user.settle()
    assert user.window.files.storage.save_to(tmp_path / "mine.ludolog")
    user.do("close_tab")
    assert not user.page.formalizer.tried
    user.window.files.opener.open_path(tmp_path / "mine.ludolog")
    user.wait(user.program.text)
    attempts = user.page.attempts.widget()
    attempts.list.setCurrentRow(0)
    assert attempts.list.count() == 2 and not user.document.modified
    assert user.story.text() in attempts.prompt.text() and attempts.reply.text() == fenced("initial(s0).")
    attempts.take.click()
    assert user.program.text().strip() == "initial(s0)."


def test_undo_in_an_empty_document_does_nothing(user):
    user.load(ProjectFile())
    for editor in (user.story, user.program):
        user.focus(editor)
        user.do("undo")
        user.do("redo")
    assert user.document.project() == ProjectFile() and user.verdict == "No program yet"
    user.do("formalize")
    assert "Write a story first" in user.page.formalizer.banner.message.text()


def test_the_reply_streams_and_stop_keeps_the_program(user):
    before = user.program.text()
    with Loopback([Answer("initial(s0).\ninitially(", stall=True), fenced(HUNT.program)]) as server:
        user.use_server(server)
        user.do("formalize")
        user.wait(lambda: "initial(s0)" in user.page.program_pane.stream.text())
        user.page.toolbar.stop.click()
        assert user.settle().program.text() == before and "Playable" in user.verdict
        stopped = user.page.formalizer.tried[-1]
        assert stopped.result == "stopped" and "initial(s0)" in stopped.messages[-1].content
        user.do("formalize")
        assert user.settle().program.text().strip() == HUNT.program.strip()


def test_a_wrong_key_is_not_blamed_on_the_program(user):
    before = user.program.text()
    with Loopback(Failure(401, "bad key")) as server:
        user.use_server(server)
        user.do("formalize")
        user.settle()
    assert "key" in user.page.formalizer.banner.message.text()
    assert user.program.text() == before and not user.codes


def test_a_cut_off_reply_is_called_that(user):
    with Loopback(Answer("```prolog\ninitial(s0).\nfinal(", finish="length")) as server:
        user.use_server(server)
        user.do("formalize")
        user.settle()
    assert "cut off" in user.page.formalizer.banner.message.text().lower()
    assert {tried.result for tried in user.page.formalizer.tried} == {"cut off"}
    assert "Playable" not in user.verdict and "syntax" not in user.codes


def test_a_result_never_lands_in_another_project(user):
    with Loopback(fenced(HUNT.program), delay=30) as server:
        user.use_server(server)
        user.do("formalize")
        user.wait(lambda: server.requests)
        user.load(ProjectFile(program="mine."))
    user.qtbot.wait(100)
    assert user.program.text() == "mine." and user.program.isVisible()


def test_closing_during_a_run_leaves_no_process(open_window):
    before = set(psutil.Process().children())
    user = open_window().settle()
    with Loopback(Answer("initial(", stall=True)) as server:
        user.use_server(server)
        user.do("formalize")
        user.wait(user.page.program_pane.streamed)
        assert user.window.close()
    assert set(psutil.Process().children()) <= before


def test_no_page_downloads_a_model_unasked(user, monkeypatch):
    def refuse(name, **_):
        opened.append(name)
        raise BackendError("Not here.")

    opened = []
    monkeypatch.setattr(user.window.context.backends, "open", refuse)
    user.use_model("smollm2-135m", "auto")
    compare, bench, arena = (user.window.pages[name].widget() for name in ("Compare", "Benchmark", "Arena"))
    compare.story.set_text(HUNT.story)
    arena.form().seats[0].picker.set_model_name("smollm2-135m")
    user.page.tabs.setCurrentWidget(user.page.ask)
    starts = user.page.ask.widget().ask_button.click, compare.start, bench.start, arena.start
    for start in (*starts, user.page.toolbar.formalize.click):
        start()
        box = user.dialog(QMessageBox)
        assert "A download of" in box.text()
        box.button(QMessageBox.StandardButton.Cancel).click()
    assert not (opened or compare.running or bench.running or arena.running or user.page.formalizer.running)
    user.do("formalize")
    user.dialog(QMessageBox).defaultButton().click()
    user.wait(lambda: opened == ["smollm2-135m"])


@pytest.fixture
def guided_gives(user, monkeypatch):
    """Formalize, with the reading of the story scripted: these tests are of what the window does with it."""

    def run(result):
        monkeypatch.setattr("ludolog.services.formalize.formalize", lambda *_, **__: result)
        with Loopback() as server:
            user.use_server(server, "guided")
            user.do("formalize")
            user.settle()

    return run


def source(story, words, **flags):
    return Source(Span(story.index(words), story.index(words) + len(words)), words, **flags)


def test_each_payoff_shows_its_words_until_it_is_changed_by_hand(user, guided_gives, solver):
    story = user.story.text()
    sources = {
        (0, 0): (source(story, "each earns 3 coins"),) * 2,
        (0, 1): (source(story, "earns 0", unsure=True), source(story, "earns 5 coins")),
        (1, 1): (Source(assumed=True),) * 2,
    }
    draft = Draft(matrix([[(3, 3), (0, 5)], [(5, 0), (1, 1)]]).to_game(), sources, doubts=("Who gets 0?",))
    guided_gives(FormalizeResult(emit(draft), solver.check(emit(draft)), "guided", draft=draft))
    marks = user.page.game_pane.matrix.marks
    assert [marks.badge(history) for history in sources] == [None, "unsure", "assumed"]
    assert user.codes == ["unsure"]
    user.click_cell(0, 1)
    assert user.highlighted(user.story, "words") == ["earns 0", "earns 5 coins"]
    remarks = [remark.text() for remark in user.page.game_pane.remarks]
    assert remarks == ["Ann (unsure): “earns 0”", "Bo: “earns 5 coins”"]
    assert [note.text for note in marks.notes[0, 0]] == ["Ann and Bo: “each earns 3 coins”"]

    user.type_in_cell(0, 1, "2, 5")
    assert user.settle().highlighted(user.story, "words") == ["earns 5 coins"]
    user.do("undo")
    assert user.settle().highlighted(user.story, "words") == ["earns 0", "earns 5 coins"]


def test_a_refusal_is_plain_and_the_earlier_game_does_not_pass_for_the_answer(user, guided_gives):
    before = user.program.text()
    guided_gives(FormalizeResult("", None, "guided", refusal="The text describes <b>no</b> game."))
    banner = user.page.formalizer.banner
    assert banner.message.text() == "No program was written. The text describes <b>no</b> game."
    assert user.verdict == "No program for this story" and user.page.game_pane.veil
    assert user.window.context.current_game() is None
    user.press(banner, "Keep the earlier program")
    assert user.program.text() == before and "Playable" in user.verdict


def reply(user, text):
    bar = user.page.formalizer.questions
    asked = bar.text.text()
    if text in ("Yes", "No"):
        getattr(bar, text.lower()).click()
    else:
        bar.field.setText(text)
        bar.ok.click()
    user.settle()
    return asked


def test_a_missing_payoff_is_asked_for_beside_the_game_so_far(user, guided_gives):
    game = matrix([[(3, 3), (0, 5)], [(5, 0), (9, 0)]]).to_game()
    draft = Draft(game, {(1, 1): (Source(words="nine"), Source())}, missing=((1, 1),))
    guided_gives(FormalizeResult("", None, "guided", refusal="One payoff is missing.", draft=draft))
    bar = user.page.formalizer.questions
    assert user.payoffs[0] == ("3", "3") and "unsure" in user.codes
    reply(user, "lots")
    assert "not a number" in bar.note.text()
    assert reply(user, "-4") == "What does Bo get if Ann plays defect and Bo plays defect?"
    assert user.payoffs[3] == ("9", "-4") and bar.isHidden() and "unsure" not in user.codes


def test_a_story_that_cannot_be_read_is_built_from_answers(user, guided_gives):
    guided_gives(FormalizeResult("", None, "guided", refusal="No game."))
    user.press(user.page.formalizer.banner, "Answer questions instead")
    asked = [reply(user, text) for text in ("Ann, Bo", "wait, go", "stay, leave", "No", *"12345678")]
    assert asked[:4] == [
        "Who are the players?",
        "What can Ann choose?",
        "What can Bo choose?",
        "Does Bo see Ann's move?",
    ]
    assert user.payoffs == [("1", "2"), ("3", "4"), ("5", "6"), ("7", "8")]
    assert user.page.formalizer.questions.isHidden() and not user.document.provenance.model
    assert user.program.text().startswith("% Written from your answers.")


def test_a_hand_edit_ends_the_questions_and_is_kept(user, guided_gives):
    game = matrix([[(3, 3), (0, 5)], [(5, 0), (0, 0)]]).to_game()
    guided_gives(
        FormalizeResult("", None, "guided", refusal="Missing.", draft=Draft(game, missing=((1, 1),)))
    )
    user.retype("3, 3", "7, 7")
    assert user.page.formalizer.questions.isHidden() and user.settle().payoffs[0] == ("7", "7")


def test_what_the_rules_read_is_not_shown_under_the_models_name(user, guided_gives, solver):
    draft = Draft(matrix([[(3, 3), (0, 5)], [(5, 0), (1, 1)]]).to_game())
    guided_gives(FormalizeResult(emit(draft), solver.check(emit(draft)), "rules", draft=draft))
    assert user.document.provenance.model == "Ludolog's own rules"


SCRIPT = """```python
players = ["Ann", "Bo"]
ann_options = ["wait", "go"]
bo_options = ["wait", "go"]
def ann_gets(ann, bo):
    return (4 if ann == bo else 1) + (ann == "go")
def bo_gets(ann, bo):
    return ann_gets(bo, ann)
```"""


def test_attempts_show_the_models_own_words_and_a_second_reading_follows_edits(user):
    user.story.replace_text("Ann and Bo each wait or go. Matching pays 4, and otherwise 1. Going adds 1.")
    with Loopback(SCRIPT) as server:
        user.use_server(server, "guided")
        user.do("formalize")
        assert user.settle().page.attempts.widget().reply.text().startswith(SCRIPT)
        reader, banner = user.page.formalizer.second_reading, user.page.formalizer.banner
        reader.start()
        user.wait(lambda: not reader.running)
        assert not user.settle().page.formalizer.confirmed and "also wrote" in banner.message.text()
        user.load(ProjectFile(user.story.text(), user.program.text()))
        reader, banner = user.page.formalizer.second_reading, user.page.formalizer.banner
        reader.start()
        user.wait(lambda: not reader.running)
        assert user.settle().page.formalizer.confirmed and "the same game" in banner.message.text()
        user.retype("4, 4", "4, 9")
        assert not user.settle().page.formalizer.confirmed
        reader.start()
        user.wait(lambda: not reader.running)
        assert user.settle() and "another game" in banner.message.text()


@pytest.mark.gguf
def test_bad_model_files_get_their_own_messages_and_edits_stay(user, tiny_gguf, tmp_path):
    with tiny_gguf.open("rb") as file:
        head = file.read(4_000_000)
    strange = tiny_gguf.read_bytes().replace(b"\5\0\0\0\0\0\0\0llama", b"\5\0\0\0\0\0\0\0zebra", 1)
    user.retype("3, 3", "7, 7")
    edited, messages = user.program.text(), set()
    for content in (head, b"Only some notes.", strange):
        path = tmp_path / f"{len(content)}.gguf"
        path.write_bytes(content)
        user.use_model(path, "paper")
        user.do("formalize")
        user.settle()
        messages.add(user.page.formalizer.banner.message.text().replace(str(path), "").replace(path.name, ""))
        path.unlink()
    assert len(messages) == 3 and user.program.text() == edited


@pytest.mark.gguf
def test_a_real_model_can_be_stopped_before_its_first_token_and_killed_after_it(user, tiny_gguf):
    before, run = user.program.text(), user.page.formalizer
    user.use_model(tiny_gguf, "zero-shot")
    user.do("formalize")
    user.wait(lambda: run.tried)
    user.do("stop")
    assert user.settle().program.text() == before and run.tried[-1].result == "stopped"

    user.do("formalize")
    user.qtbot.waitUntil(lambda: bool(user.page.program_pane.streamed()), timeout=180_000)
    for worker in llama_workers():
        worker.kill()
    assert user.settle().program.text() == before
    assert run.banner.isVisible() and run.tried[-1].result == "call failed"
