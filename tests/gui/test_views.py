from fractions import Fraction as F
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLineEdit

from ludolog.analysis import solve
from ludolog.game import Decision, Game, Matrix, Outcome, as_matrix
from ludolog.game.efg import read_efg
from ludolog.game.nested import game_from_label
from ludolog.gui import theme
from ludolog.gui.views import GameView, MatrixView, Note, TreeView
from ludolog.gui.views.tree_canvas import box_of
from tests.games import matrices, seeded, trees
from tests.helpers import matrix

Key, Role, LEFT = Qt.Key, Qt.ItemDataRole, Qt.MouseButton.LeftButton
DILEMMA = matrix([[[3, 3], [0, 5]], [[5, 0], [1, 1]]]).to_game()
SIGNAL = read_efg((Path(__file__).parents[1] / "samples/signal.efg").read_text("utf-8"))[0]


def entry_game(fight=-1):
    reply = {"player": 1, "moves": {"fight": [-1, fight], "share": [1, 1]}}
    tree = {"player": 0, "moves": {"out": [0, 2], "enter": reply}}
    return game_from_label({"players": ["Ann", "Bo"], "tree": tree})


def square(*sizes):
    """Everyone gets the sum of the actions' numbers, so the last cell is the one equilibrium."""
    actions = tuple(tuple(f"a{i}" for i in range(size)) for size in sizes)
    cells = {cell: (F(sum(cell)),) * len(sizes) for cell in product(*map(range, sizes))}
    return Matrix(("Ann", "Bo", "Cy")[: len(sizes)], actions, cells).to_game()


def huge_tree():
    node = Outcome((F(1), F(0)))
    for level in range(12):
        node = Decision(level % 2, tuple("abcde"), (node,) * 5)
    return Game(("Ann", "Bo"), node)


@pytest.fixture
def show(qtbot):
    """Shows a view, and records its signals in `picks`, `edits` and `refusals`."""
    views = []
    theme.apply("light")

    def build(kind, game):
        view = kind()
        qtbot.addWidget(view)
        views.append(view)
        view.picks, view.edits, view.refusals = [], [], []
        view.outcome_selected.connect(view.picks.append)
        view.payoffs_edited.connect(lambda *edit: view.edits.append(edit))
        view.edit_refused.connect(view.refusals.append)
        view.resize(440, 420)
        view.show()
        view.set_game(game)
        qtbot.wait(1)
        return view

    yield build
    for view in views:
        view.shut_down()


def click_cell(qtbot, view, row, column):
    qtbot.mouseClick(
        view.table.viewport(), LEFT, pos=view.table.visualRect(view.model.index(row, column)).center()
    )


def spot(view, history):
    return view.canvas.transform().map(box_of(view.canvas.placed(history)).center()).toPoint()


def type_payoffs(qtbot, view, text, finish=Key.Key_Return):
    (editor,) = (found for found in view.findChildren(QLineEdit) if found.isVisible())
    qtbot.keyClicks(editor, text)
    qtbot.keyClick(editor, finish)
    qtbot.waitUntil(lambda: not any(found.isVisible() for found in view.findChildren(QLineEdit)))
    qtbot.wait(5)


def test_cells_say_in_words_what_their_marks_show(show):
    view = show(MatrixView, DILEMMA)
    words = {cell: view.model.index(*cell).data(Role.AccessibleTextRole) for cell in product((0, 1), (0, 1))}
    assert "Nash equilibrium" in words[1, 1] and "best response for Bo" in words[0, 1]
    assert "best response" not in words[0, 0] and "Nash" not in words[0, 0]


def test_clicks_and_arrows_select_but_the_owner_does_not_signal(qtbot, show):
    view = show(MatrixView, DILEMMA)
    click_cell(qtbot, view, 0, 1)
    click_cell(qtbot, view, 0, 1)
    qtbot.keyClick(view.table, Key.Key_Down)
    view.select((1, 0))
    view.set_game(DILEMMA)
    assert view.picks == [(0, 1), (0, 1), (1, 1)]
    assert view.table.selectedIndexes() == [view.model.index(1, 0)]


def test_a_cell_maps_to_its_history_when_the_second_player_is_first_in_the_tree(qtbot, show):
    rows = [Decision(0, ("u", "d"), (Outcome((F(n), F(0))), Outcome((F(n + 1), F(0)))), "s") for n in (1, 3)]
    view = show(MatrixView, Game(("Ann", "Bo"), Decision(1, ("l", "r"), tuple(rows))))
    click_cell(qtbot, view, 0, 1)
    assert (view.picks, view.model.index(0, 1).data()) == ([(1, 0)], "3, 0")


@pytest.mark.parametrize("kind", [MatrixView, TreeView])
def test_editing_from_the_keyboard(qtbot, show, kind):
    view = show(kind, DILEMMA)
    view.set_editable([(0, 1)])
    view.select((0, 1))
    for text, finish in (("(-1/3; 2.5)", Key.Key_Return), ("7", Key.Key_Return), ("8, 8", Key.Key_Escape)):
        qtbot.keyClick(view.focusProxy(), Key.Key_Return)
        type_payoffs(qtbot, view, text, finish)
    view.select((1, 1))
    qtbot.keyClick(view.focusProxy(), Key.Key_Return)
    assert view.edits == [((0, 1), (F(-1, 3), F(5, 2)))]
    assert "one number for each player" in view.refusals[0] and "in the program" in view.refusals[1]
    assert view.problem.isVisible()


def test_slices_follow_the_selection_and_the_highlights(qtbot, show):
    view = show(MatrixView, square(2, 2, 3))
    (box,) = view.slice_boxes
    assert [box.itemText(i) for i in range(3)] == ["a0", "a1", "a2  ★"]
    view.set_notes({(1, 1, 1): [Note("Swapped?", "warning")]})
    assert box.itemText(1) == "a1  !"
    view.set_highlighted([(0, 0, 1)])
    assert (box.currentIndex(), view.model.index(1, 1).data()) == (1, "3, 3, 3")
    view.select((1, 0, 2))
    assert box.currentIndex() == 2
    box.setCurrentIndex(0)
    assert view.picks == [(1, 0, 0)]


def test_a_tree_shows_as_its_strategic_form(qtbot, show):
    view = show(MatrixView, entry_game())
    click_cell(qtbot, view, 0, 1)
    click_cell(qtbot, view, 1, 1)
    assert view.picks == [(0,), (1, 1)]
    assert view.model.table.equilibria == {(0, 0), (1, 1)}


def test_large_tables_are_made_in_the_background_and_only_the_last_is_shown(qtbot, show):
    view = show(MatrixView, square(2, 2))
    view.set_game(square(40, 40))  # no event is handled between the two, so the first is still being made
    view.set_game(square(30, 31))
    qtbot.waitUntil(lambda: view.model.rowCount() > 20, timeout=30_000)
    assert view.model.table.equilibria == {(29, 30)}
    view.set_game(huge_tree())
    qtbot.waitUntil(lambda: "too large" in view.empty.advice.text(), timeout=30_000)


def test_markup_in_names_and_notes_stays_text(show):
    view = show(MatrixView, matrix([[[1, 2]]], (("<i>a</i>",), ("b",)), ("<b>Ann</b>", "Bo")).to_game())
    view.set_notes({(0, 0): [Note("<img src=x>", "warning")]})
    tip = view.model.index(0, 0).data(Role.ToolTipRole)
    assert "&lt;img src=x&gt;" in tip and "<i>" not in tip
    assert "&lt;b&gt;Ann" in view.legend.text()


def test_the_subgame_perfect_path_and_its_ties(show):
    view = show(TreeView, entry_game())
    view.set_solution(solve(view.game))
    assert view.canvas.emphasis.reached == {(), (1,), (1, 1)}
    assert not view.equilibrium_box.isVisible()
    stale = solve(view.game)
    view.set_game(entry_game(fight=1))
    view.set_solution(stale)
    assert not view.canvas.emphasis.reached
    view.set_solution(solve(view.game))
    paths = set()
    for index in range(view.equilibrium_box.count()):
        view.equilibrium_box.setCurrentIndex(index)
        view.equilibrium_box.activated.emit(index)
        paths.add(max(view.canvas.emphasis.reached))
    assert paths == {(0,), (1, 1)}


def test_walking_and_folding_a_tree(qtbot, show):
    view = show(TreeView, entry_game())
    for key in (Key.Key_Home, Key.Key_Right, Key.Key_Down, Key.Key_Down, Key.Key_Left, Key.Key_Space):
        qtbot.keyClick(view.canvas, key)
    assert (view.picks, view.selected) == ([(0,), (1, 0), (1, 1)], (1,))
    assert view.canvas.placed((1,)).folded
    view.set_game(entry_game(fight=0))
    assert view.canvas.placed((1,)).folded, "an edit of a payoff keeps the folds"
    qtbot.mouseDClick(view.canvas.viewport(), LEFT, pos=spot(view, (1,)))
    qtbot.mouseClick(view.canvas.viewport(), LEFT, pos=spot(view, (1, 0)))
    assert view.picks[-1] == (1, 0)


def test_a_narrow_pane_shows_long_names_as_initials(qtbot, show):
    view = show(TreeView, Game(("Skerry Lines and Sons", "Bluewake Ferry Company"), entry_game().root))
    assert view.canvas.placed((1,)).text == "BFC"
    view.resize(780, 420)
    qtbot.waitUntil(lambda: view.canvas.placed((1,)).text == "Bluewake Ferry Company")


def test_information_sets_and_chance_are_described(show):
    view = show(TreeView, SIGNAL)
    assert [(link.first.history, link.second.history) for link in view.canvas.tree.links] == [
        ((0, 0), (1, 0))
    ]
    assert "cannot tell" in view.describe(view.canvas.placed((1, 0)))
    assert "Chance moves" in view.describe(view.canvas.placed(()))


def test_a_huge_tree_opens_lazily_and_can_be_zoomed_and_dragged(qtbot, show):
    view = show(TreeView, huge_tree())
    canvas, port = view.canvas, view.canvas.viewport()
    assert len(canvas.tree.nodes) == 31 and port.rect().contains(spot(view, ()))
    view.select((2,) * 12)
    assert len(canvas.tree.nodes) == 81 and port.rect().contains(spot(view, (2,) * 12))
    zoom = canvas.zoom
    qtbot.keyClick(canvas, Key.Key_Plus)
    assert canvas.zoom > zoom
    before = spot(view, ())
    qtbot.mousePress(port, LEFT, pos=QPoint(100, 100))
    qtbot.mouseMove(port, QPoint(160, 140))
    qtbot.mouseRelease(port, LEFT, pos=QPoint(160, 140))
    assert (spot(view, ()) - before, view.picks) == (QPoint(60, 40), [])


def test_the_game_view_passes_marks_and_signals(qtbot, show):
    view = show(GameView, None)
    view.set_placeholder("Pick a story")
    assert view.matrix.empty.isVisible() and view.matrix.empty.title.text() == "Pick a story"
    view.set_game(DILEMMA)
    plain = view.grab().toImage()
    view.set_highlighted([(0, 1)])
    assert view.grab().toImage() != plain
    click_cell(qtbot, view.matrix, 1, 0)
    assert view.picks == [view.selected] == [(1, 0)]


@seeded(25)
@given(game=trees() | matrices().map(lambda table: table.to_game()))
def test_any_game_is_painted_in_a_view_that_suits_it(qapp, game):
    view = GameView()
    view.set_game(game)
    view.select(next(game.outcomes())[0])
    assert view.current is (view.matrix if as_matrix(game) else view.tree)
    assert not view.grab().isNull()
