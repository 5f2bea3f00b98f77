import sys
from dataclasses import replace

import psutil
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QPushButton

from ludolog.diagnostics import Span
from ludolog.files import ProjectFile, load_example
from ludolog.gui.pages.edit.assistance import RenameDialog
from ludolog.gui.pages.edit.payoff_dialog import PayoffDialog

DILEMMA = [("3", "3"), ("0", "5"), ("5", "0"), ("1", "1")]
LAST_FACT = "payoff(defect, defect, 1, 1)."


def press_fix(user):
    fix = user.page.problems.table.cellWidget(0, 1).findChild(QPushButton)
    user.wait(lambda: fix.size().expandedTo(fix.sizeHint()) == fix.size())
    user.focus(fix)
    fix.click()


def test_it_opens_on_a_working_example_with_a_verdict_in_levels(user):
    states = {name: level.state for name, level in user.page.verdict.levels.items()}
    assert states == {"loads": "success", "playable": "success", "story": "success", "reference": "unknown"}
    assert "Playable: 2 players, 4 outcomes" in user.verdict
    assert user.window.context.current_game() is user.page.game_pane.matrix.game is not None
    assert not user.window.isWindowModified()
    user.press(user.window.banner, "Choose a model")
    assert user.window.pages["Models"].built.isVisible()


def test_a_broken_program_never_looks_current(user):
    user.retype(LAST_FACT, "// 😀 note\n" + LAST_FACT)
    assert user.page.checker.game is None
    user.settle()
    assert "Does not load" in user.verdict and "Playable" not in user.verdict
    assert user.page.game_pane.veil.startswith("Out of date")
    assert user.window.context.current_game() is None
    user.do("next_problem")
    assert user.program.text()[user.program.caret() :].startswith("//")
    user.do("undo")
    assert "Playable" in user.settle().verdict and not user.page.game_pane.veil


def test_a_slow_check_veils_the_game_and_gives_way_to_the_next_edit(user):
    user.retype("final(S) :-", "spin(N) :- M is N + 1, spin(M).\nfinal(S) :- spin(0),")
    user.wait(lambda: user.page.game_pane.veil)
    assert "Playable" not in user.verdict
    user.program.undo()
    assert user.settle().payoffs == DILEMMA


def test_a_cell_leads_to_its_clause_and_its_sentence(user):
    user.retype("% Prisoner", "% 😀😀 Prisoner")
    user.retype("Ann and Bo", "😀 Ann and Bo", user.story)
    user.settle().click_cell(1, 1)
    assert user.highlighted(user.program, "clause") == [LAST_FACT]
    assert user.highlighted(user.story, "sentence") == ["If both defect, each earns 1 coin."]
    assert user.program.caret() == user.program.text().index(LAST_FACT)


def test_editing_a_cell_rewrites_its_fact_as_one_undo_step(user):
    before = user.program.text()
    user.type_in_cell(1, 1, "-2, 1/3")
    assert user.program.text() == before.replace(LAST_FACT, "payoff(defect, defect, -2, 1r3).")
    assert user.settle().payoffs[3] == ("-2", "1/3")
    user.do("undo")
    assert user.program.text() == before and not user.window.isWindowModified()


def test_a_number_that_pays_twice_is_changed_only_after_asking(user):
    user.retype(LAST_FACT, "payoff(defect, defect, U, U) :- low(U).\nlow(1).")
    before = user.settle().program.text()
    user.page.mender.edit_outcome((1, 1), (2, 1))
    box = user.dialog(QMessageBox)
    assert user.program.text() == before
    box.button(QMessageBox.StandardButton.Yes).click()
    assert user.settle().payoffs[3] == ("2", "2")


def test_swapped_payoffs_are_flagged_and_fixed_with_one_click(user):
    user.retype("cooperate, defect, 0, 5", "cooperate, defect, 5, 0")
    assert user.settle().codes == ["story-wrong-player"]
    assert user.page.verdict.levels["story"].state == "warning"
    assert user.page.game_pane.matrix.marks.badge((0, 1)) == "warning"
    press_fix(user)
    assert user.settle().payoffs == DILEMMA and not user.codes and user.program.hasFocus()


def test_a_change_to_the_story_is_checked_too(user):
    user.retype("3 coins", "4 coins", user.story)
    assert user.settle().codes and user.story.marks
    assert "4 coins" in user.window.context.current_story()


def test_a_missing_fact_is_added_from_the_story(user):
    user.retype("payoff(defect, cooperate, 5, 0).\n", "")
    assert "Not playable" in user.settle().verdict
    press_fix(user)
    user.wait(lambda: user.page.checker.game)
    assert user.payoffs == DILEMMA


def test_a_missing_fact_is_asked_for_where_there_is_no_story(user):
    user.load(ProjectFile(program=user.program.text().replace(LAST_FACT, "")))
    user.do("fix")
    dialog = user.dialog(PayoffDialog)
    dialog.fields[0][0].setText("7")
    dialog.fields[0][1].setText("many")
    dialog.accept()
    assert dialog.isVisible() and "not a number" in dialog.problem.text()
    dialog.fields[0][1].setText("-0.5")
    dialog.accept()
    assert user.settle().payoffs[3] == ("7", "-1/2")


def test_payoffs_are_marked_as_assumed_where_the_story_has_no_numbers(user):
    story = "Ann and Bo each cooperate or defect. Both would rather cooperate together than defect together."
    user.load(replace(load_example(), story=story))
    assert "Payoffs assumed" in user.verdict
    assert user.page.game_pane.matrix.marks.badge((0, 0)) == "assumed"


def test_a_sequential_game_opens_as_a_tree_and_reads_back(user):
    pane = user.load(load_example("sequential_dilemma")).page.game_pane
    assert pane.tabs.currentWidget() is pane.tree
    pane.tabs.setCurrentWidget(pane.words)
    lines = pane.words.widget().list
    user.wait(lines.count)
    lines.setCurrentRow(lines.count() - 1)
    assert lines.currentItem().text().startswith("If ") and pane.tree.selected == (1, 1)
    assert user.highlighted(user.program, "clause")


def test_a_play_by_hand_shows_moves_facts_and_payoffs(user, qtbot):
    pane = user.page.game_pane
    pane.tabs.setCurrentWidget(pane.play)
    view = pane.play.widget()

    def texts(lines):
        user.wait(lambda: view.situation)
        return [lines.item(row).text() for row in range(lines.count())]

    for move in ("Bo defects", "Ann cooperates"):
        view.moves.setCurrentRow(texts(view.moves).index(move))
        qtbot.keyClick(view.moves, Qt.Key.Key_Return)
    assert "did(bo,defect)" in texts(view.facts)
    assert view.state.text() == "The play is over: Ann gets 0 and Bo gets 5."
    assert pane.selected == (0, 1)
    view.back.click()
    assert texts(view.moves) == ["Ann cooperates", "Ann defects"]


def test_the_query_form_builds_a_goal_and_follows_edits(user):
    user.do("query")
    panel = user.page.query.widget()
    panel.form.amount.setText("4")
    panel.form.player.setCurrentText("Bo")
    assert panel.goal.text() == "each_outcome(s0, F), finally(goal(bo, U), F), U > 4"
    user.wait(lambda: panel.answers and panel.answers.goal == panel.goal.text())
    assert [row[-1] for row in panel.answers.rows] == ["5"]
    panel.table.selectRow(0)
    assert user.page.game_pane.selected == (0, 1)
    user.retype("0, 5", "0, 4")
    assert panel.answers is None
    user.wait(lambda: panel.answers)
    assert panel.answers.result.status == "none"

    panel.form.kind.setCurrentIndex(1)
    panel.form.moves[0].setCurrentText("Ann: defect")
    panel.form.moves[1].setCurrentText("Bo: cooperate")
    user.wait(lambda: panel.answers.goal == panel.goal.text())
    assert [row[-2:] for row in panel.answers.rows] == [("5", "0")]


def test_typed_goals_give_four_kinds_of_result_and_a_history(user, qtbot):
    user.do("query")
    panel = user.page.query.widget()
    goals = {
        "final(s0)": "none",
        "nonsense(": "error",
        "between(1, inf, X)": "limit",
        "initial(S)": "answers",
    }
    for goal, status in goals.items():
        panel.goal.setText(goal)
        qtbot.keyClick(panel.history, Qt.Key.Key_Return)
        user.wait(lambda goal=goal: panel.answers and panel.answers.goal == goal)
        assert panel.answers.result.status == status
    assert [panel.history.itemText(row) for row in range(panel.history.count())] == list(goals)[::-1]


def test_a_saved_query_is_rerun_after_each_edit(user):
    user.load(ProjectFile(program=user.program.text())).do("query")
    panel = user.page.query.widget()
    user.wait(lambda: panel.answers)
    panel.save_button.click()
    user.wait(lambda: user.page.saved_queries.results)
    assert user.window.isWindowModified() and not user.codes
    user.retype("3, 3", "2, 3")
    user.wait(lambda: user.codes == ["saved-query"])
    user.program.undo()
    user.wait(lambda: [result.status for _, result in user.page.saved_queries.results] == ["passed"])
    panel.remove_button.click()
    assert not user.document.queries


def test_the_editor_completes_explains_and_finds_definitions(user, qtbot):
    text = user.program.text()
    call = text.index("payoff(A, B")
    assert "<b>payoff" in user.program.tooltip_at(call)
    assert "<b>holds(" in user.program.tooltip_at(text.index("holds("))
    user.program.reveal(Span(call, call))
    user.do("definition")
    user.wait(lambda: user.program.caret() == text.index("payoff(cooperate"))
    user.program.reveal(Span(len(text), len(text)))
    qtbot.keyClicks(user.program, "abn")
    qtbot.keyClick(user.page.assistance.completion.popup, Qt.Key.Key_Tab)
    assert user.program.text().endswith("\nabnormal(")


def test_rename_refuses_a_clash_and_is_one_undo_step(user):
    before = user.program.text()
    user.do("rename")
    dialog = user.dialog(RenameDialog)
    dialog.old.setCurrentText("defect")
    dialog.new.setText("cooperate")
    dialog.buttons.accepted.emit()
    user.wait(lambda: "already uses" in dialog.remark.text())
    dialog.new.setText("<b>Cut</b> & run")
    dialog.buttons.accepted.emit()
    user.wait(lambda: user.program.text() != before)
    assert user.settle().page.checker.game.root.actions == ("cooperate", "<b>Cut</b> & run")
    user.program.undo()
    assert user.program.text() == before


def test_a_killed_solver_costs_nothing(user):
    psutil.Process(user.page.checker.solver_pid).kill()
    user.retype("3, 3", "4, 4")
    assert user.settle().payoffs[0] == ("4", "4")


def test_without_swi_prolog_the_window_says_how_to_get_it(open_window, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "janus_swi", None)
        patch.setenv("LUDOLOG_SWIPL", "no-such-swipl")
        user = open_window().settle()
    assert user.verdict == "Not checked" and "LUDOLOG_SWIPL" in user.page.problems.problems[0].message
    press_fix(user)
    assert user.settle().payoffs == DILEMMA


def test_another_page_opens_a_game_with_an_outcome_selected(user):
    example = load_example("stag_hunt")
    user.window.show_page("Compare")
    assert not user.window.commands["undo"].isEnabled()
    user.window.context.open_in_editor(example, (1, 0))
    assert user.settle().page.isVisible() and user.page.game_pane.matrix.selected == (1, 0)
    assert user.window.context.current_title() == example.title
