import threading

import pytest

from ludolog.errors import BackendError
from ludolog.game import Decision, Game, Outcome, exact
from ludolog.gui import theme
from ludolog.gui.pages.edit.ask import AskPanel
from tests.helpers import ScriptedBackend, matrix

GAME = matrix([[(9, 1), (2, 4)], [(0, 3), (5, 6)]], (("up", "<b>down</b>"), ("left", "right"))).to_game()
MISREADS = ["expect(right)\ncalculate(argmax([right: up=8, b_down_b=5]))", "move(up)"]


@pytest.fixture
def models(context, monkeypatch):
    known = {}
    monkeypatch.setattr(context.backends, "open", lambda name, **_: known[name])
    return known


@pytest.fixture
def panel(qtbot, context, models):
    context.set_current("", "first", GAME)
    panel = AskPanel(context)
    qtbot.addWidget(panel)
    panel.show()
    panel.columns[0].picker.set_model_name("exact")
    yield panel
    panel.shut_down()


def ask(qtbot, panel):
    panel.ask_button.click()
    qtbot.waitUntil(lambda: not panel.running, timeout=20_000)


def shows(qtbot, column, text):
    qtbot.waitUntil(lambda: text in column.trace.toPlainText(), timeout=20_000)


def test_several_back_ends_answer_and_one_failure_spares_the_rest(qtbot, panel, models):
    models.update(
        broken=ScriptedBackend([BackendError("The key was refused.")]), weak=ScriptedBackend(MISREADS)
    )
    broken, weak, right = panel.columns[0], panel.add_column(), panel.add_column()
    for column, name in ((broken, "broken"), (weak, "weak"), (right, "exact")):
        column.picker.set_model_name(name)
    ask(qtbot, panel)
    shows(qtbot, broken, "The key was refused.")
    shows(qtbot, weak, "First wrong step. In the line “right”, up is 2, not 8.")
    shows(qtbot, right, "search(Bo) -> Bo plays right")
    assert weak.trace.toPlainText().count("First wrong step") == 1
    assert weak.verdict.text() == "Not a best response: Ann plays up. Best: <b>down</b>."
    assert right.verdict.text() == "A best response: Ann plays <b>down</b>."
    assert weak.to_fault.isVisible() and not right.to_fault.isVisible()
    theme.apply("dark")
    shows(qtbot, weak, "First wrong step")
    weak.remove.click()
    assert panel.columns == [broken, right]


def test_the_reasoning_streams_and_can_be_stopped(qtbot, panel, models):
    stopped = threading.Event()

    class Slow(ScriptedBackend):
        def complete(self, request, *, cancel, on_event):
            super().complete(request, on_event=on_event)
            stopped.wait(20)
            cancel.check()

    models["slow"] = Slow(["Let me think"])
    panel.columns[0].picker.set_model_name("slow")
    panel.add_column()
    panel.ask_button.click()
    shows(qtbot, panel.columns[0], "Let me think")
    assert panel.ask_button.text() == "Stop"
    panel.ask_button.click()
    stopped.set()
    qtbot.waitUntil(lambda: panel.ask_button.text() == "Ask", timeout=20_000)
    assert [column.verdict.text() for column in panel.columns] == ["Stopped.", "Stopped."]


def test_the_player_decision_and_objective_can_be_chosen(qtbot, panel, context):
    def reply(*cells):
        return Decision(1, ("left", "right"), tuple(Outcome(tuple(map(exact, cell))) for cell in cells))

    root = Decision(0, ("up", "down"), (reply((0, 1), (0, 2)), reply((0, 4), (9, 3))))
    context.set_current("", "second", Game(("Ann", "Bo"), root))
    panel.question.player.setCurrentText("Bo")
    panel.question.decision.setCurrentText("after down")
    ask(qtbot, panel)
    assert panel.columns[0].verdict.text() == "A best response: Bo plays left."
    panel.question.objective.setCurrentText("joint welfare")
    ask(qtbot, panel)
    assert panel.columns[0].verdict.text() == "A best response: Bo plays right."


def test_an_answer_outlives_an_edit_but_no_longer_claims_to_be_right(qtbot, panel, context):
    ask(qtbot, panel)
    verdict = panel.columns[0].verdict
    context.set_current("", "broken", None)
    assert verdict.text().startswith("For an earlier version") and verdict.property("role") == "muted"
    assert not panel.ask_button.isEnabled()
    context.set_current("", "first", GAME)
    assert verdict.property("role") == "success"


def test_without_a_game_to_ask_about_it_says_what_to_do(panel, context):
    context.set_current("", "", None)
    assert panel.currentWidget() is panel.empty and "Formalize" in panel.empty.advice.text()
    node = Outcome((exact(1),))
    for _ in range(12):
        node = Decision(0, ("x", "y"), (node, node))
    context.set_current("", "big", Game(("Ann",), node))
    assert "4,096 outcomes" in panel.empty.advice.text()
