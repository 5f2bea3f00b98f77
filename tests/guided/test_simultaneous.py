"""Simultaneous moves, as a scripted local model is led through them."""

from ludolog.formalize import formalize
from ludolog.formalize.guided.examples import similar_example
from ludolog.formalize.guided.matching import best_assignment
from ludolog.services.formalize import formalize_story
from tests.guided.scripted import (
    BODY,
    CELLS,
    MIRRORS,
    OPTIONS,
    PLAYERS,
    STORY,
    ZERO_SUM,
    cells,
    led,
    local,
    without_rules,
)


def outcome(ann, bo, paid):
    return f' if bo == "{bo}" and ann == "{ann}":\n        return {{"Ann": {paid[0]}, "Bo": {paid[1]}}}\n'


def test_a_local_model_writes_one_payoff_and_code_mirrors_it(solver):
    done = formalize_story(STORY, led(), solver)
    assert (cells(done.result), done.result.method, done.trusted) == (CELLS, "guided", True)
    (attempt,) = done.result.attempts
    assert BODY.strip() in attempt.reply.text and "payoff(" not in attempt.reply.text
    assert any(message.content == STORY for message in attempt.messages)


def test_the_options_of_a_crowd_are_written_only_twice(solver):
    crowd = ' ["Ann", "Bo", "Cy", "Di"]\n'
    model = local([crowd, OPTIONS, OPTIONS, ' return 4 if ann == bo == cy == di == "row" else 5'], MIRRORS)
    result = formalize(
        "Four friends row or sail. If all row, each gets 4, and else 5.", model, solver, attempts=1
    )
    assert result.game.outcome_count == 16


def test_payoffs_that_fail_the_check_are_read_again_outcome_by_outcome(solver, monkeypatch):
    without_rules(monkeypatch)
    told = [
        ("sail", "sail", (7, 7)),
        ("row", "sail", (5, 6)),
        ("sail", "row", (6, 5)),
        ("row", "row", (4, 4)),
    ]
    model = led(BODY.replace("7", "4"), [outcome(*each) for each in told])
    assert cells(formalize(STORY, model, solver)) == CELLS
    left = [request.constraint.gbnf.count(" if ") // 2 for request in model.requests[-4:]]
    assert left == [4, 3, 2, 1]


def test_months_beside_years_are_put_in_one_unit(solver, monkeypatch):
    without_rules(monkeypatch)
    story = (
        "Ann and Bo each row or sail. If both row, each is jailed for 4 years. If both sail, each gets "
        "3 months. If one rows and the other sails, the rower serves 5 years and the other 6 years."
    )
    result = formalize(story, led(BODY.replace("7", "3")), solver)
    assert [paid for _, paid in result.game.outcomes()] == [(-4, -4), (-5, -6), (-6, -5), (-0.25, -0.25)]


def test_a_letter_that_the_model_leaves_unset_gets_a_value_marked_as_assumed(solver):
    story = "Ann and Bo each bid from 0 to a cap, and each gets the other's bid times a bonus b."
    model = local([PLAYERS, *[" range(0, cap + 1)\n"] * 2, " return bo * b", " 7\n", " 4\n"], MIRRORS)
    result = formalize(story, model, solver, attempts=1)
    assert result.game.outcome_count == 25 and "% Assumed.\nparameter(b, 7)." in result.program


AUCTION = "Ann and Bo bid 1 or 2 for a vase worth 9. The higher bid wins and pays. A coin toss ends a tie."
BIDS = [PLAYERS, " [1, 2]\n", " [1, 2]\n"]
WINS = "return {0} if ann > bo else {0} / 2 if ann == bo else 0"


def test_a_well_known_kind_of_game_is_shown_after_the_fixed_examples(solver):
    model = local([*BIDS, f" {WINS.format('(9 - ann)')}"], MIRRORS)
    assert cells(formalize(AUCTION, model, solver, attempts=1)) == [[[4, 4], [0, 7]], [[7, 0], ["7/2"] * 2]]
    written = next(request for request in model.requests if request.prefill)
    example, _, story = written.messages[written.fixed_messages :]
    assert "bid" in example.content and story.content == AUCTION


def test_a_story_like_no_well_known_game_is_shown_none():
    assert similar_example("simultaneous", STORY) == (0, ())
    assert similar_example("simultaneous", AUCTION * 40) == (0, ())  # it would not fit beside the story
    assert similar_example("turns", "") == similar_example("betting", AUCTION) == (0, ())


def test_a_quantity_that_the_model_names_and_forgets_opens_its_next_try(solver):
    again = [" - ann\n", f"    {WINS.format('net_value')}"]
    model = local([*BIDS, "value = 9", "", f" {WINS.format('ann')}", *again], MIRRORS | {"2]\n": "#"})
    result = formalize(AUCTION, model, solver, attempts=1)
    assert cells(result)[1][0] == [7, 0] and "parameter(value, 9)." in result.program


def test_numbers_handed_out_in_the_storys_order_are_matched_to_their_cells(solver):
    story = "Ann scores 8 rowing past Bo's sail, 3 by his oars, 5 sailing past his oars, 1 by his sail."
    in_order = ' if ann == "row":\n        return 8 if bo == "row" else 3\n    return 5 if bo == "row" else 1'
    beliefs = {("row", "row"): " 3", ("row", "sail"): " 8", ("sail", "row"): " 5", ("sail", "sail"): " 5"}
    likes = {f'Ann chooses "{a}" and Bo chooses "{b}"': said for (a, b), said in beliefs.items()}
    writes = [PLAYERS, OPTIONS, OPTIONS, in_order, OPTIONS, OPTIONS, "no outcome"]
    model = local(writes, likes | {"def bo_gets": " return -"} | ZERO_SUM)
    assert cells(formalize(story, model, solver, attempts=1)) == [[[3, -3], [8, -8]], [[5, -5], [1, -1]]]


def test_the_best_assignment_is_not_the_greedy_one():
    assert best_assignment([[0, -1, -9], [0, -5, -9]]) == (1, 0)


def test_a_model_is_not_asked_for_payoffs_that_the_story_shows_to_mirror_the_first(solver):
    model = local([PLAYERS, OPTIONS, OPTIONS, BODY], {"def bo_gets": " if"})
    assert cells(formalize(STORY, model, solver)) == CELLS
