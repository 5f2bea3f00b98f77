import textwrap
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.planted_faults import labelled_cases, rebuilt
from ludolog.game import Game
from ludolog.storycheck import check_story
from tests.analysis.games import end, entry_game, few, kuhn_poker, move, tic_tac_toe
from tests.helpers import matrix

STALLS = (
    "On 3 May 2021, Ann and Bo each choose to hold or to yield. If both hold, each loses 7 points. "
    "If Ann holds and Bo yields, Ann gets 4 and Bo gets 1. If Bo holds and Ann yields, Bo gets 5 and Ann 2. "
    "If both yield, they get three points each. The market has 412 stalls."
)
RIGHT = [[(-7, -7), (4, 1)], [(2, 5), (3, 3)]]
SUSPECTS = (
    "Two suspects can each confess or stay silent. If both stay silent, each serves 1 year in prison. "
    "If one confesses and the other stays silent, the confessor serves 2 years while the silent one serves "
    "10 years. If both confess, each serves 5 years."
)


def stalls(cells=RIGHT):
    return matrix(cells, (("hold", "yield"),) * 2).to_game()


def suspects(cells):
    return matrix(cells, ("CD", "CD"), ("p1", "p2")).to_game()


def codes(story, game):
    return [finding.code for finding in check_story(story, game).findings]


def test_a_right_game_agrees_and_each_cell_has_its_sentence():
    check = check_story(STALLS, stalls())
    assert (check.verdict, check.findings, check.assumed) == ("agrees", (), False)
    assert "heuristic" in check.summary
    assert check.sources[1, 0].of(STALLS) == "If Bo holds and Ann yields, Bo gets 5 and Ann 2."


@pytest.mark.parametrize(
    ("cells", "code", "label"),
    [
        ([[(-7, -7), (1, 4)], [(2, 5), (3, 3)]], "story-wrong-player", "Swap the two payoffs"),
        ([[(7, 7), (4, 1)], [(2, 5), (3, 3)]], "story-sign", "Negate the costs"),
        ([[(-7, -7), (4, 1)], [(2, 6), (3, 3)]], "story-unpaid-number", "Use the story's numbers"),
        ([[(-7, -7), (2, 5)], [(4, 1), (3, 3)]], "story-wrong-outcome", "Use the story's numbers"),
    ],
)
def test_a_fault_is_named_and_its_fixes_give_the_right_game(cells, code, label):
    game = stalls(cells)
    findings = check_story(STALLS, game).findings
    assert {(finding.code, finding.fix.label) for finding in findings} == {(code, label)}
    fixed = dict(game.outcomes())
    for finding in findings:
        fixed.update(finding.fix.payoffs)
    assert fixed == dict(stalls().outcomes())


def test_a_program_that_says_c_and_d_is_still_checked():
    assert codes(SUSPECTS, suspects([[(-1, -1), (-10, -2)], [(-2, -10), (-5, -5)]])) == []
    (rewarded,) = check_story(SUSPECTS, suspects([[(1, 1), (10, 2)], [(2, 10), (5, 5)]])).findings
    assert (rewarded.fix.label, len(rewarded.fix.payoffs)) == ("Negate the costs", 4)


def test_outcomes_that_one_sentence_treats_alike():
    story = "Ann and Bo pick hold or yield. If they match, each gets 2. If they differ, Ann gets 1 and Bo 3."
    assert codes(story, stalls([[(2, 2), (1, 3)], [(1, 3), (2, 2)]])) == []
    assert codes(story, stalls([[(2, 2), (1, 3)], [(2, 2), (2, 2)]])) == ["story-unlike-outcomes"]


def test_a_payoff_that_the_story_never_gives():
    story = "Ann and Bo pick hold or yield. If both hold, each gets 1. If both yield, each gets 3."
    assert "story-unstated-payoff" in codes(story, stalls([[(1, 1), (9, 0)], [(0, 9), (3, 3)]]))


def test_without_numbers_payoffs_are_assumed_and_only_their_order_is_compared():
    story = (
        "Two drivers can hold or yield. If both hold, they crash. If one holds and the other yields, "
        "the one who holds is admired. If both yield, little happens."
    )
    check = check_story(story, stalls([[(-9, -90), (2, -10)], [(-1, 20), (0, 0)]]))
    assert (check.verdict, check.assumed) == ("assumed", True)
    assert check.sources[0, 0].of(story) == "If both hold, they crash."
    assert codes(story, stalls([[(-9, -9), (2, -1)], [(2, -1), (0, 0)]])) == ["story-asymmetric"]


def test_payoffs_given_by_a_rule_are_neither_flagged_nor_said_to_agree():
    story = "Ann and Bo each hold or yield a stake of 6. Every stake yielded is tripled and shared equally."
    check = check_story(story, stalls([[(6, 6), (15, 9)], [(9, 15), (18, 18)]]))
    assert (check.verdict, check.findings) == ("unchecked", ())


@pytest.mark.parametrize("unit", [1, 10**6])
def test_a_tree_in_millions(unit):
    story = (
        "An entrant can enter or stay out. If it stays out, it earns nothing and the incumbent earns "
        "2 million. If it enters, the incumbent can fight or share. If the incumbent fights, both lose "
        "1 million. If the incumbent shares, each earns 1 million."
    )
    game = entry_game()
    scaled = rebuilt(game, {h: tuple(unit * value for value in paid) for h, paid in game.outcomes()})
    assert check_story(story, scaled).verdict == "agrees"
    assert codes(story, entry_game(fight=1)) == ["story-sign"]


@pytest.mark.parametrize(
    "story",
    [
        "Ann picks the row, Bo the column.\n\n"
        "| | Hold | Yield |\n|---|---|---|\n| Hold | −7, −7 | 4, 1 |\n| Yield | 2, 5 | 3, 3 |",
        "Ann picks the row. Bo’s payoff comes first.\n\n"
        "        hold       yield\nhold    (-7, -7)   (1, 4)\nyield   (5, 2)     (3, 3)",
        "Ann | Bo | Bo's score | Ann's score\n"
        "hold | hold | -7 | -7\nhold | yield | 1 | 4\nyield | hold | 5 | 2\nyield | yield | 3 | 3",
        "- Both hold: -7 each\n- Ann holds, Bo yields: Ann 4, Bo 1\n"
        "- Ann yields, Bo holds: Bo 5, Ann 2\n- Both yield: 3 each",
        textwrap.fill(STALLS, 60).replace(" and ", "\u00a0and "),
    ],
)
def test_tables_lists_and_wrapped_lines_catch_every_planted_fault(story):
    row = {
        "id": "stalls",
        "text": story,
        "players": ["Ann", "Bo"],
        "actions": [["hold", "yield"]] * 2,
        "payoffs": RIGHT,
    }
    for case in labelled_cases(row):
        check = check_story(case.story, case.game)
        assert (check.verdict == "agrees") == (not case.fault), case.fault
        assert check.findings or not any(word in case.fault for word in ("swapped", "number", "one sign"))


def with_cell(game, history, *payoffs):
    return rebuilt(game, {**dict(game.outcomes()), history: tuple(map(Fraction, payoffs))})


@pytest.mark.parametrize(
    "story",
    [
        # An outcome told by way of the one before.
        "If both hold, each loses 7. Both yielding pays 3 each. If Ann holds and Bo yields, Ann gets 4 and "
        "Bo 1. The other way round, Ann gets 2 and Bo 5.",
        # A table for each player.
        "Ann picks the row.\n\nBo's payoffs:\n\n| | hold | yield |\n|---|---|---|\n| hold | -7 | 1 |\n"
        "| yield | 5 | 3 |\n\nAnn's payoffs:\n\n| | hold | yield |\n|---|---|---|\n| hold | -7 | 4 |\n"
        "| yield | 2 | 3 |",
        "Ann picks the row and Bo the column. Cells put the column player's number before the row player's."
        "\n\n| | hold | yield |\n|---|---|---|\n| hold | -7, -7 | 1, 4 |\n| yield | 5, 2 | 3, 3 |",
    ],
)
def test_other_ways_of_telling_pass_the_right_game_and_catch_a_swap(story):
    assert codes(story, stalls()) == []
    assert "story-wrong-player" in codes(story, with_cell(stalls(), (1, 0), 5, 2))


def test_a_payment_is_a_loss_to_one_and_a_gain_to_the_other():
    story = "Ann and Bo hold or yield. If they match, Ann pays Bo 5. If they don't, Bo pays 2 to Ann."
    assert check_story(story, stalls([[(-5, 5), (2, -2)], [(2, -2), (-5, 5)]])).verdict == "agrees"
    assert codes(story, stalls([[(5, -5), (2, -2)], [(2, -2), (5, -5)]])) == ["story-wrong-player"]


def test_a_game_may_count_in_units_where_the_story_counts_in_thousands():
    scaled = [[(1000 * a, 1000 * b) for a, b in row] for row in RIGHT]
    assert check_story(f"{STALLS} All figures are in thousands.", stalls(scaled)).verdict == "agrees"


def test_a_game_with_many_faults_is_flagged_like_one_with_few():
    assert codes(STALLS, stalls([[(1, 2), (3, 3)], [(7, 7), (5, 4)]]))


def test_what_cannot_be_checked_is_never_said_to_agree():
    for story, game in (("", stalls()), ("x " * 30_000, stalls()), (STALLS, tic_tac_toe())):
        check = check_story(story, game)
        assert (check.verdict, check.findings) == ("unchecked", ())


PIECES = [*STALLS.split(), *SUSPECTS.split(), *"||\n\n();:-$", "1/2", "you", "I", "he", "she", "unless"]


@few
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=50).map(" ".join) | st.text(max_size=20), max_size=6)
)
def test_any_text_gives_a_result_whose_spans_lie_in_it(parts):
    story = "\n".join(parts)
    odd = Game(("", "<b>"), move(0, **{"": end(Fraction(1, 3), 0), "1": end(2, 2)}))
    for game in (stalls(), entry_game(), suspects(RIGHT), kuhn_poker(), odd, Game(("Ann",), end(1))):
        check = check_story(story, game)
        spans = [*check.sources.values(), *(finding.span for finding in check.findings if finding.span)]
        assert all(0 <= span.start <= span.end <= len(story) for span in spans)


def test_a_payoff_goes_to_the_one_who_takes_the_action_beside_it():
    story = (
        "Ann and Bo each hold or yield. If both hold, each earns 40. If both yield, each earns 25. "
        "If they choose differently, the one on hold earns 90 and the one on yield earns 60."
    )
    assert check_story(story, stalls([[(40, 40), (90, 60)], [(60, 90), (25, 25)]])).verdict == "agrees"
    assert codes(story, stalls([[(40, 40), (90, 60)], [(90, 60), (25, 25)]])) == ["story-wrong-player"]
