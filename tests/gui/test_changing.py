"""Changing a game from its views, with no Prolog typed."""

from fractions import Fraction as F

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit, QMessageBox

from ludolog.files import PayoffSource, ProjectFile, Provenance, SavedQuery, load_example
from ludolog.files.blank import blank_matrix, blank_tree
from ludolog.game import Chance, Decision, Game, Outcome, as_matrix
from ludolog.game.edits import information_set, same_game
from ludolog.gui.documents.new_game import NewGameDialog
from ludolog.gui.pages.edit.difference import DifferenceDialog
from ludolog.gui.pages.edit.structure.editor import ChangeForm
from ludolog.gui.views.tree_canvas import box_of
from tests.loopback import Failure, Loopback

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton
TAB, ENTER = Key.Key_Tab, Key.Key_Return


class Hands:
    """Counts actions: a click, a key, or a text typed in one field with the key that ends it."""

    def __init__(self, user):
        self.user, self.qtbot, self.count = user, user.qtbot, 0

    @property
    def pane(self):
        return self.user.page.game_pane

    @property
    def game(self):
        return self.user.settle().page.checker.game

    def focused(self):
        dialog = QApplication.activeModalWidget()
        return (dialog or self.user.window).focusWidget()

    def key(self, keys):
        self.count += 1
        self.user.settle()
        if QApplication.activeModalWidget() is None:
            self.user.focus(self.focused())
        combination = QKeySequence(keys)[0]
        self.qtbot.keyClick(self.focused(), combination.key(), combination.keyboardModifiers())

    def type(self, text, end=ENTER):
        self.count += 1
        for letter in text:
            self.qtbot.keyClicks(self.focused(), letter)
        self.qtbot.keyClick(self.focused(), end)
        QApplication.processEvents()

    def fill(self, *texts):
        """The form's first fields, and then Enter."""
        form = self.user.dialog(ChangeForm)
        form.activateWindow()
        self.user.wait(form.focusWidget)
        for number, text in enumerate(texts, 1):
            self.type(text, ENTER if number == len(texts) else TAB)
        return form

    def click(self, widget, point=None):
        self.count += 1
        self.qtbot.mouseClick(widget, LEFT, pos=point or QPoint(8, widget.height() // 2))

    def spot(self, history):
        self.user.settle()
        canvas = self.pane.tree.canvas
        return canvas.transform().map(box_of(canvas.placed(history)).center()).toPoint()

    def click_node(self, *history):
        self.click(self.pane.tree.canvas.viewport(), self.spot(history))
        self.user.focus(self.pane.tree.canvas)

    def click_cell(self, row, column):
        self.user.settle().focus(self.user.click_cell(row, column))

    def right_click(self, widget, point):
        self.count += 1
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, widget.mapToGlobal(point))
        QApplication.sendEvent(widget, event)

    def choose(self, *path):
        """From the menu, which the Change button opens if a right click has not."""
        menu = top = self.user.settle().page.changes.menu
        if not top.isVisible():
            self.count += 1
            self.user.do("change")
        for text in path:
            self.count += 1
            (action,) = (action for action in menu.actions() if action.text().startswith(text))
            assert action.isEnabled()
            menu = action.menu() or menu
        top.close()
        action.trigger()


@pytest.fixture
def hands(user):
    return Hands(user)


def beer_quiche():
    def bully(meal, fight, leave):
        ends = (Outcome(tuple(map(F, payoffs))) for payoffs in (fight, leave))
        return Decision(1, ("fight", "leave"), tuple(ends), meal)

    strong = bully("beer", (1, 0), (3, 1)), bully("quiche", (0, 0), (2, 1))
    weak = bully("beer", (0, 1), (2, 0)), bully("quiche", (1, 1), (3, 0))
    types = tuple(Decision(0, ("beer", "quiche"), replies) for replies in (strong, weak))
    return Game(("stranger", "bully"), Chance(("strong", "weak"), (F(9, 10), F(1, 10)), types))


def test_beer_quiche_from_a_blank_game_in_under_40_actions(user, hands):
    """The steps of the tutorial."""

    def create(dialog):
        hands.count += 3
        hands.qtbot.keyClick(dialog.kind, Key.Key_Down)
        dialog.accept()

    user.when_asked(create, NewGameDialog)
    user.do("new_game")
    user.wait(lambda: user.page.game_pane.tree.isVisible())
    for node, names in (((), ("Stranger", "beer", "quiche")), ((0,), ("Bully", "fight", "leave"))):
        hands.click_node(*node)
        hands.key("F2")
        hands.fill(*names)
    hands.right_click(hands.pane.tree.canvas.viewport(), hands.spot(()))
    hands.choose("Insert a chance move")
    hands.fill("strong, weak", "0.9, 0.1")
    hands.choose("Timing", "Who sees what")
    form = user.dialog(ChangeForm)
    hands.click(
        next(box for box in form.findChildren(QCheckBox) if box.text() == "Bully sees what Chance did")
    )
    hands.key("Return")
    hands.click_node(0, 0, 0)
    for payoffs in ("1, 0", "3, 1", "0, 0", "2, 1", "0, 1", "2, 0", "1, 1", "3, 0"):
        hands.type(payoffs, TAB)
    assert same_game(hands.game, beer_quiche()) and not user.codes
    assert hands.count == 31


def test_rows_and_columns_by_keyboard_each_one_undo_step(user, hands):
    texts = [user.program.text()]
    hands.click_cell(0, 0)
    hands.key("Ins")
    hands.fill("stay out")
    for keys in ("Alt+Down", "Alt+Right", "Alt+Del"):
        texts.append(user.settle().program.text())
        hands.key(keys)
    assert as_matrix(hands.game).actions == (("defect", "cooperate", "stay_out"), ("defect",))
    assert (
        user.payoffs == [("1", "1"), ("0", "5"), ("0", "0")] and "% Payoffs are coins" in user.program.text()
    )
    for text in reversed(texts):
        user.do("undo")
        assert user.program.text() == text


def test_tab_goes_on_through_the_matrix(user, hands):
    hands.click_cell(0, 0)
    for payoffs in ("1, 2", "3, 4", "5, 6"):
        hands.type(payoffs, TAB)
    hands.type("7, 8")
    user.wait(lambda: user.settle().payoffs == [("1", "2"), ("3", "4"), ("5", "6"), ("7", "8")])


def test_a_form_says_what_is_wrong_and_stays_open(user, hands):
    before = user.program.text()
    hands.choose("Actions of Bo", "Add")
    form = hands.fill("defect")
    assert form.isVisible() and "already an action" in form.problem.text() and user.program.text() == before
    form.reject()


def test_f2_renames_what_is_selected_and_queries_follow(user, hands):
    user.document.set_queries((SavedQuery("holds(player(ann), s0)", ({},)),))
    hands.click_cell(1, 0)
    hands.key("F2")
    fields = user.dialog(ChangeForm).findChildren(QLineEdit)
    assert [field.text() for field in fields] == ["defect", "cooperate", "Ann", "Bo"]
    hands.fill("cheat", "cooperate", "Firm A")
    assert hands.game.players == ("firm_a", "bo") and "payoff(cheat, cheat, 1, 1)." in user.program.text()
    assert user.document.queries[0].goal == "holds(player(firm_a), s0)"


def test_a_heading_is_renamed_by_double_click_for_one_player(user, hands):
    header = hands.pane.matrix.table.horizontalHeader()
    point = QPoint(header.sectionViewportPosition(1) + 20, header.height() // 2)
    hands.click(header.viewport(), point)
    hands.qtbot.mouseDClick(header.viewport(), LEFT, pos=point)
    user.dialog(ChangeForm).findChild(QCheckBox).setChecked(False)
    hands.fill("cheat")
    assert as_matrix(hands.game).actions == (("cooperate", "defect"), ("cooperate", "cheat"))


def test_sources_follow_their_payoffs_and_undo_brings_them_back(user, hands):
    source = PayoffSource(("cooperate", "defect"), "bo", "5 coins")
    user.load(ProjectFile(program=user.program.text(), provenance=Provenance("m", sources=(source,))))
    table = hands.pane.matrix.table
    hands.right_click(table.viewport(), QPoint(20, 20))
    assert user.page.changes.menu.isVisible()
    hands.choose("Timing", "Bo moves first")
    assert hands.game.root.player == 1 and hands.pane.tree.isVisible()
    assert [s.actions for s in user.document.provenance.sources] == [("defect", "cooperate")]
    user.do("undo")
    assert user.settle().document.provenance.sources == (source,)


def test_a_rewrite_is_shown_first_and_can_be_refused(user, hands):
    before = user.program.text()
    for accept in (False, True):
        hands.choose("Players", "Add a player")
        hands.fill("Cy")
        dialog = user.dialog(DifferenceDialog)
        assert (
            "+ initially(player(cy), s0)." in dialog.text.toPlainText()
            and "rewrites" in dialog.caution.text()
        )
        assert len(dialog.after.game.players) == 3 and user.program.text() == before
        dialog.accept() if accept else dialog.reject()
    assert as_matrix(hands.game).payoffs[0, 1, 1] == (0, 5, 0)


def test_a_formula_makes_its_parameter_and_is_shown_again(user, hands):
    hands.click_cell(1, 0)
    hands.type("5 - fine, 0")
    hands.fill("2")
    assert user.settle().payoffs[2] == ("3", "0") and list(user.page.sliders.rows) == ["fine"]
    assert hands.pane.matrix.model.index(1, 0).data(Qt.ItemDataRole.EditRole) == "5 - fine, 0"
    hands.click_cell(1, 1)
    hands.type("2 fine, 1")
    user.wait(lambda: "not a number or a formula" in hands.pane.matrix.problem.text())
    user.do("undo")
    assert user.program.text() == load_example("prisoner_dilemma").program


def test_a_payoff_that_a_rule_computes_is_edited_by_a_rewrite(user, hands):
    user.load(load_example("inspection_game"))
    hands.click_cell(0, 0)
    hands.type("-2, 7")
    user.dialog(DifferenceDialog).accept()
    assert user.settle().payoffs[0] == ("-2", "7")
    user.retype("parameter(fare, 2)", "parameter(fare, 3)")
    assert user.settle().payoffs[:2] == [("-3", "7"), ("-3", "3")]


def test_one_of_the_payoffs_that_share_a_number(user, hands):
    user.retype("payoff(defect, defect, 1, 1).", "payoff(defect, defect, U, U) :- low(U).\nlow(1).")
    hands.click_cell(1, 1)
    hands.type("2, 1")
    next(one for one in user.dialog(QMessageBox).buttons() if one.text() == "Only this one").click()
    user.dialog(DifferenceDialog).accept()
    assert user.settle().payoffs[3] == ("2", "1")


def test_to_a_spreadsheet_and_back(user, hands):
    game, clipboard = hands.game, QApplication.clipboard()
    hands.click_cell(0, 0)
    user.do("copy")
    assert clipboard.text() == "\tcooperate\tdefect\ncooperate\t(3, 3)\t(0, 5)\ndefect\t(5, 0)\t(1, 1)\n"
    user.load(blank_matrix((3, 2)))
    hands.click_cell(2, 1)
    user.do("paste")
    assert same_game(hands.game, game)
    clipboard.setText("7, 8\t9, 10\r\n")
    hands.click_cell(1, 1)
    user.do("paste")
    assert as_matrix(hands.game).actions[1] == ("cooperate", "defect", "b3")
    assert user.payoffs[3:] == [("5", "0"), ("7", "8"), ("9", "10")]
    clipboard.setText("no table")
    user.do("paste")
    assert "no table of payoffs" in hands.pane.matrix.problem.text()


def test_a_tree_is_grown_joined_copied_and_pruned(user, hands):
    user.load(blank_tree())
    hands.click_node(0, 0)
    hands.key("Ins")
    hands.fill("sue, settle", "Judge")
    assert hands.game.players[2] == "judge" and hands.game.node_at((0, 0)).player == 2
    hands.click_node(0, 0)
    user.do("copy")
    hands.click_node(1, 1)
    user.do("paste")
    hands.choose("Join into", "Ann: a1 → Bo: b1")
    assert information_set(hands.game, (0, 0)) == [(0, 0), (1, 1)]
    hands.key("S")
    hands.choose("Who moves", "Chance")
    hands.key("P")
    hands.fill("25%, 3/4")
    assert hands.game.node_at((1, 1)).probabilities == (F(1, 4), F(3, 4))
    hands.click_node(0)
    hands.choose("Delete the move", "Keep what follows “b1”")
    hands.click_node(1, 0)
    hands.key("Del")
    assert [node.actions for node in hands.game.root.children] == [("sue", "settle"), ("b2",)]


def test_a_game_too_large_to_change_says_so(user, hands):
    user.load(load_example("tic_tac_toe"))
    user.do("change")
    (action,) = user.page.changes.menu.actions()
    assert "too large" in action.text() and not action.isEnabled()
    user.page.changes.menu.close()


def test_a_change_in_words_is_shown_and_keeps_an_edit_made_meanwhile(user, hands):
    with Loopback(['moves_first("Bo")', "cannot()", Failure(401, "bad key")]) as server:
        user.use_server(server)
        user.do("revise")
        hands.type("Make Bo move first")
        user.retype("3, 3", "4, 4")
        dialog = user.dialog(DifferenceDialog)
        assert dialog.summary.text() == "Let Bo move first." and dialog.after.current is dialog.after.tree
        dialog.accept()
        assert hands.game.root.player == 1 and user.payoffs[0] == ("4", "4")
        words, text = user.page.changes.words, user.program.text()
        for said in ("no edit", "key"):
            words.field.setText("Who wins?")
            words.field.returnPressed.emit()
            user.wait(lambda said=said: words.banner.isVisible() and said in words.banner.message.text())
    assert user.program.text() == text and words.field.text() == "Who wins?"
