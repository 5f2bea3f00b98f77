from ludolog.files import load_example
from ludolog.gui.pages.edit.problems import when_there_are_none

FURTHER = "Whoever earns less may appeal to the market's warden."


def test_a_sentence_that_is_not_accounted_for_takes_the_tick_away_and_is_marked(user):
    assert "Seems to agree" in user.verdict
    user.retype("earns 0.", f"earns 0. {FURTHER}", user.story)
    assert "Story partly compared" in user.settle().verdict
    assert user.codes == ["story-unaccounted"]
    assert [mark.cursor.selectedText() for mark in user.story.marks] == [FURTHER]


def test_a_story_that_was_not_compared_is_never_free_of_problems(user):
    user.load(load_example("public_goods"))
    assert when_there_are_none(user.page.checker, user.page.formalizer)[0] == "Story not compared"
    assert "Story not compared" in user.verdict


def test_a_misspelt_predicate_is_mended_from_the_list(user):
    before = user.program.text()
    user.retype("payoff(defect, defect", "payff(defect, defect")
    (row,) = [row for row in user.settle().page.problems.problems if row.code == "misspelt"]
    row.fix()
    assert user.program.text() == before
