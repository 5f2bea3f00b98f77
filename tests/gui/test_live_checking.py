"""Sliders, long checks and saved queries, which all follow the program as it changes."""

from dataclasses import replace
from fractions import Fraction

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from ludolog.files import ProjectFile, SavedQuery, load_example
from ludolog.gui.pages.edit import checker
from ludolog.gui.pages.edit.parameter_sliders import slider_scale
from tests.solver.programs import CASES, DILEMMA, changed

COURNOT = (CASES / "solving" / "cournot200.pl").read_text("utf-8")


@pytest.mark.parametrize(
    ("value", "scale"),
    [
        ("0", "0 10 1"),
        ("10", "0 20 1"),
        ("-3", "-10 10 1"),
        ("0.25", "0 1 0.01"),
        ("1.6", "0 5 0.05"),
        ("300", "0 1000 10"),
    ],
)
def test_a_slider_has_round_ends_and_whole_numbers_stay_whole(value, scale):
    assert slider_scale(Fraction(value)) == tuple(map(Fraction, scale.split()))


def test_the_views_follow_a_drag_and_one_undo_takes_it_back(user):
    assert user.page.sliders.isHidden()
    example = load_example("inspection_game")
    user.load(example)
    assert list(user.page.sliders.rows) == ["fine", "fare"]
    slider = user.page.sliders.rows["fine"].slider
    slider.setSliderDown(True)
    for position in (11, 12, 13, 14):
        slider.setValue(position)
    user.wait(lambda: user.page.game_pane.game.node_at((1, 0)).payoffs == (-7, 6))
    slider.setValue(20)
    slider.setSliderDown(False)
    assert user.settle().payoffs[2] == ("-10", "9")
    assert user.program.text() == example.program.replace("fine, 10", "fine, 20")
    user.program.undo()
    assert (user.settle().program.text(), slider.value()) == (example.program, 10)


def test_a_typed_value_may_lie_beyond_the_slider(user):
    user.load(load_example("inspection_game"))
    row = user.page.sliders.rows["fine"]
    row.field.setText("100/3")
    user.qtbot.keyClick(row.field, Qt.Key.Key_Return)
    assert "parameter(fine, 100r3)." in user.program.text()
    assert row.slider.value() < row.slider.maximum()
    row.field.setText("high")
    user.qtbot.keyClick(row.field, Qt.Key.Key_Return)
    assert "not a number" in user.dialog(QMessageBox).text()
    assert row.field.text() == "100/3"


@pytest.fixture
def small_quick_limit(monkeypatch):
    monkeypatch.setattr(checker, "QUICK_SIZE", replace(checker.QUICK_SIZE, situations=100))


def test_a_game_past_the_quick_limit_goes_on_in_the_background(user, small_quick_limit):
    seen = []
    user.page.checker.checked.connect(lambda check: seen.append((check, user.page.progress.isVisible())))
    user.load(ProjectFile(program=changed("0,200,M", "0,19,M", COURNOT)))
    (quick, shown), (full, still_shown) = seen
    assert "in the background" in quick.errors[0].hint and shown
    assert full.game.outcome_count == 400 and not still_shown


def test_a_long_check_can_be_stopped_and_the_next_one_works(user, small_quick_limit):
    user.program.replace_text(changed("0,200,M", "0,400,M", COURNOT))
    user.wait(lambda: "situations" in user.page.progress.message.text())
    user.page.progress.stop_button.click()
    assert user.page.checker.settled and user.page.progress.isHidden()
    assert "You stopped" in user.page.problems.problems[0].message
    user.retype("0,400,M", "0,1,M")
    assert len(user.settle().payoffs) == 4


def test_saved_queries_follow_a_renaming_and_its_undo(user):
    query = SavedQuery("legal(M, s0), M = choice(p1, 'C')", ({"M": "choice(p1,'C')"},))
    user.load(ProjectFile(program=DILEMMA, queries=(query,)))
    user.program.replace_text(DILEMMA.replace("p1", "'Ann Lee'"))
    user.settle().wait(lambda: user.page.saved_queries.results)
    ((renamed, comparison),) = user.page.saved_queries.results
    assert (renamed.goal, comparison.status) == ("legal(M, s0), M = choice('Ann Lee', 'C')", "passed")
    user.program.undo()
    assert user.settle().document.queries == (query,)
    user.program.replace_text(changed("35, 35", "1, 1").replace("p1", "ann"))
    assert user.settle().document.queries == (query,)
