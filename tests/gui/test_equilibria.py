import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QPushButton

from ludolog.files import load_example
from ludolog.gui.views.equilibria import EquilibriaView
from ludolog.solver.parameters import with_parameters
from tests.analysis.games import entry_game, random_matrix
from tests.helpers import matrix

WAIT = 60_000


@pytest.fixture
def view(qtbot):
    widget = EquilibriaView()
    qtbot.addWidget(widget)
    yield widget
    widget.shut_down()


def test_it_solves_once_shown_and_names_stay_text(qtbot, view):
    view.set_game(matrix([[(3, 3), (0, 5)], [(5, 0), (1, 1)]], players=("<b>Ann</b>", "Bo")).to_game())
    assert not view.browser.toPlainText()
    with qtbot.waitSignal(view.solved, timeout=WAIT):
        view.show()
    text = view.browser.toPlainText()
    assert "prisoner's dilemma" in text and "<b>Ann</b> defects and Bo defects" in text
    with qtbot.waitSignal(view.outcomes_selected) as picked:
        view.browser.anchorClicked.emit(QUrl("entry:1/0"))
    assert picked.args == [((1, 1),)] and view.picked.payoffs == (1, 1)
    view.set_game(None)
    assert view.empty.isVisible()


def test_long_work_can_be_stopped_and_a_new_game_takes_over(qtbot, view):
    view.show()
    view.set_game(random_matrix(14, 14).to_game())
    view.busy.findChild(QPushButton).click()
    qtbot.waitUntil(view.stopped.isVisible, timeout=WAIT)
    with qtbot.waitSignal(view.solved, timeout=WAIT):
        view.set_game(random_matrix(14, 14).to_game())
        view.set_game(entry_game())
    assert "not credible" in view.browser.toPlainText()


def test_plots_are_drawn_to_fit_and_the_game_is_repeated(qtbot, view):
    view.resize(330, 500)
    view.show()
    with qtbot.waitSignal(view.solved, timeout=WAIT):
        view.set_game(matrix([[(3, 3), (0, 5)], [(5, 0), (1, 1)]]).to_game())
    picture = view.browser.document().resource(QTextDocument.ResourceType.ImageResource, QUrl("plot:1"))
    assert 250 < picture.width() <= view.browser.viewport().width() and not view.sweep.isVisible()
    assert "a discount factor of 1/2 or more" in view.browser.toPlainText()


def test_a_sweep_outlives_its_slider_but_no_other_edit(qtbot, view, solver):
    program = load_example("inspection_game").program
    view.show()
    view.set_program(program)
    with qtbot.waitSignal(view.solved, timeout=WAIT):
        view.set_game(solver.check(program).game)
    view.sweep.stop.setText("lots")
    view.sweep.button.click()
    assert "not a number" in view.sweep.status.text()
    view.sweep.stop.setText("30")
    with qtbot.waitSignal(view.sweep.changed, timeout=WAIT):
        view.sweep.button.click()
    view.set_program(with_parameters(program, {"fine": 3}))
    assert "change where fine is 2.5, 4 and 20" in view.browser.toPlainText()
    view.set_program(with_parameters(program, {"fare": 3}))
    assert "change where" not in view.browser.toPlainText() and "Nash" in view.browser.toPlainText()


def test_the_window_offers_a_sweep_of_its_program(user):
    user.load(load_example("inspection_game"))
    pane = user.page.game_pane
    pane.tabs.setCurrentWidget(pane.equilibria)
    view = pane.equilibria.widget()
    assert view.sweep.isVisible() and (view.sweep.name.currentText(), view.sweep.stop.text()) == (
        "fine",
        "40",
    )
    view.sweep.button.click()
    user.wait(lambda: "change where fine is 2.5, 4 and 20" in view.browser.toPlainText())
    user.load(load_example("stag_hunt"))
    user.wait(lambda: "stag hunt" in view.browser.toPlainText())
    assert not view.sweep.isVisible() and "fine" not in view.browser.toPlainText()
