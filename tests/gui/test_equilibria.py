import pytest
from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QPushButton

from ludolog.gui.views.equilibria import EquilibriaView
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
    assert picked.args == [((1, 1),)]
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
