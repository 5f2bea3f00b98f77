"""The form's questions about the analysis."""

from ludolog.files import load_example


def pick(user, panel, title):
    panel.form.kind.setCurrentText(title)
    user.wait(lambda: panel.answers and panel.answers.goal == panel.goal.text())
    return [row[0] for row in panel.answers.rows]


def test_the_form_asks_for_equilibria_best_responses_and_dominance(user):
    user.do("query")
    panel = user.page.query.widget()
    assert pick(user, panel, "Nash equilibria") == ["Ann defects and Bo defects: Ann gets 1 and Bo gets 1."]
    panel.table.selectRow(0)
    assert user.page.game_pane.selected == (1, 1)
    assert pick(user, panel, "Strictly dominated actions")[1] == (
        "Round 1: for Bo, cooperate is strictly dominated by defect."
    )
    panel.form.player.setCurrentText("Bo")
    assert pick(user, panel, "Best responses of…") == [
        "If Ann cooperates, at best Bo defects and gets 5.",
        "If Ann defects, at best Bo defects and gets 1.",
    ]
    panel.save_button.click()
    user.retype("3, 3", "3, 9")
    user.wait(lambda: "saved-query" in user.codes)


def test_the_form_lists_each_outcome_once(user):
    user.load(load_example("volunteers_dilemma")).do("query")
    panel = user.page.query.widget()
    assert len(pick(user, panel, "Outcomes where a player gets…")) == 7
    assert panel.summary.text() == "7 outcomes."
