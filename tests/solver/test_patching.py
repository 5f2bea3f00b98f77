from collections import Counter
from fractions import Fraction as F
from functools import partial

import pytest
from hypothesis import Phase, assume, given, note, settings
from hypothesis import strategies as st

from ludolog.errors import InputError
from ludolog.files import load_example
from ludolog.files.blank import blank_tree
from ludolog.game import Outcome, as_matrix, edits
from ludolog.game.edits import moves_of
from ludolog.game.edits.values import as_typed
from ludolog.solver import standalone, write_program, writer
from ludolog.solver.edits import apply_edits, edits_between
from ludolog.solver.formulas import UnknownParameterError, read_formula
from ludolog.solver.parameters import with_parameters
from ludolog.solver.patching import patch_parameters, patch_program, written_payoffs
from ludolog.solver.patching.listing import listing_text, read_listing
from tests.games import matrices, trees
from tests.solver.programs import DILEMMA, MOVES, run_in_stock_prolog, unfolded
from tests.solver.test_edits import LAYOUTS

NOTED = (
    "% Two suspects.\n\n% The table.\n"
    "% they hold out\npay(hush, hush, 3, 3).\n"
    "% Bo talks\npay(hush, talk, 0, 5).  % the worst for Ann\n"
    "% Ann talks\npay(talk, hush, 5, 0).\n"
    "% they both talk\npay(talk,talk,1,1).\n\n"
    "initial(s0).\ninitially(control(ann), s0).\ninitially(control(bo), s0).\n"
    "legal(choice(P, M), S) :- holds(control(P), S), member(M, [hush, talk]).\n"
    "effect(did(P, M), choice(P, M), _).\nabnormal(control(P), choice(P, _), _).\n"
    "final(S) :- \\+ holds(control(_), S).\n"
    "both(U, V, S) :- holds(did(ann, A), S), holds(did(bo, B), S), pay(A, B, U, V).\n"
    "finally(goal(ann, U), S) :- both(U, _, S).\nfinally(goal(bo, U), S) :- both(_, U, S).\n\n"
    "% For the exercise.\nkind(hush)."
)
COMPUTED = f"""parameter(price, 10).
{MOVES.replace("'D'", "1").replace("'C'", "2")}
earns(Own, Other, U) :- parameter(price, Price), U is Own * (Price - Own - Other).
finally(goal(p1, U), S) :- played(A, B, S), earns(A, B, U).
finally(goal(p2, U), S) :- played(A, B, S), earns(B, A, U).
"""
EXAMPLES = ("prisoner_dilemma", "sequential_dilemma", "escalation_game", "volunteers_dilemma", "kuhn_poker")
WITH_FORMULA = "parameter(x, 3).\n" + NOTED.replace(
    "hush, 3, 3).", "hush, U, 3) :- parameter(x, X), U is X/3+2."
)
BY_HAND = [NOTED, COMPUTED, WITH_FORMULA, *LAYOUTS, *(load_example(name).program for name in EXAMPLES)]
NAMES = st.sampled_from(["wait", "Hold on", "it's", "defect", "payoff", "7"])


@st.composite
def an_edit(draw, game):
    def pick(options):
        return draw(st.sampled_from(list(options)))

    anywhere, outcome = pick(at for at, _ in game.walk()), pick(at for at, _ in game.outcomes())
    at = pick([at for at, node in game.walk() if not isinstance(node, Outcome)] or [()])
    actions = getattr(game.node_at(at), "actions", ["none"])
    player, other = pick(range(len(game.players))), pick(range(len(game.players)))
    places, action, name, mover = [at], pick(actions), draw(NAMES), pick([other, None])
    if actions != ["none"] and draw(st.booleans()):
        places = edits.moves_like(game, at)
    function, *arguments = pick(
        [
            (edits.add_action, places, name),
            (edits.remove_action, places, action),
            (edits.rename_action, places, action, name),
            (edits.move_action, places, action, 0),
            (edits.add_player, name, pick([(), ("in", "out")])),
            (edits.remove_player, player, action),
            (edits.rename_player, player, name),
            (edits.move_player, player, 0),
            (edits.insert_move, [anywhere], mover, ("near", "far")),
            (edits.delete_move, at, len(actions) - 1),
            (edits.end_at, at),
            (edits.set_mover, at, mover),
            (edits.set_probabilities, places, [F(1), *[F(0)] * (len(actions) - 1)]),
            (edits.copy_subtree, at, anywhere),
            (edits.join, places),
            (edits.split, places),
            (edits.set_sight, player, mover, draw(st.booleans())),
            (edits.at_same_time,),
            (edits.in_turn,),
            (edits.move_first, player),
            (edits.make_symmetric, player),
            (edits.make_zero_sum, player),
            (edits.negate, [player]),
            (edits.swap_payoffs, player, other),
            (edits.set_payoffs, {outcome: [F(-7, 3)] * len(game.players)}),
        ]
    )
    note(f"{function.__name__}{arguments}")
    return lambda game: function(game, *arguments)


def essence(game):
    return as_matrix(game) or unfolded(game)


def edited_again_and_again(solver, program, data):
    """Gives each patch, once it has been held against the same edit of the plain game."""
    check = solver.check(program)
    for _ in range(3):
        edit = data.draw(an_edit(check.game))
        try:
            wanted = edit(check.game)
        except InputError:
            continue
        patch = patch_program(solver, check, edit)
        assert apply_edits(check.program, edits_between(check.program, patch.program)) == patch.program
        before, check = check, solver.check(patch.program)
        if "earns" not in patch.program or wanted.outcome_count <= before.game.outcome_count:
            assert essence(check.game) == essence(wanted)  # but a rule pays a new action too
        assert {found.code for found in check.diagnostics} <= {"over-at-once"}
        yield patch


@settings(max_examples=80, phases=[Phase.generate])
@given(st.sampled_from(BY_HAND), st.data())
def test_an_edit_of_a_program_gives_the_same_game_as_that_edit_of_its_game(one_solver, program, data):
    for patch in edited_again_and_again(one_solver, program, data):
        assert patch.program.startswith(program.splitlines()[0]) or not program.startswith("%")


@settings(max_examples=30, phases=[Phase.generate])
@given(trees() | matrices().map(lambda table: table.to_game()), st.data())
def test_a_written_program_takes_any_edit_without_asking(one_solver, game, data):
    assume(game.outcome_count <= 16)
    for patch in edited_again_and_again(one_solver, write_program(game), data):
        assert not patch.dropped


@given(st.sampled_from(BY_HAND), st.lists(st.tuples(st.integers(0, 900), st.sampled_from("%\n .'/*\ufeff"))))
def test_any_text_is_listed_without_loss(program, slips):
    for at, mark in slips:
        program = program[:at] + mark + program[at:]
    assert listing_text(read_listing(program)) == program


def patched(solver, program, edit):
    return patch_program(solver, solver.check(program), edit)


def lines_changed(old, new):
    before, after = Counter(old.splitlines()), Counter(new.splitlines())
    return [*(f"-{line}" for line in before - after), *(f"+{line}" for line in after - before)]


@pytest.mark.parametrize(
    ("program", "edit", "lines"),
    [
        (
            NOTED,
            partial(edits.move_first, player=1),
            [
                "-initially(control(ann), s0).",
                "+initially(player(ann), s0).",
                "+initially(player(bo), s0).",
                "+effect(control(ann), choice(bo, _M), _S).",
            ],
        ),
        (
            DILEMMA,
            lambda game: edits.add_action(game, [()], "wait"),
            [
                "+payoff(wait, 'D', 0, 0).",
                "+payoff(wait, 'C', 0, 0).",
                "+possible(choice(p1, wait), S) :- holds(player(p1), S).",
            ],
        ),
        (
            load_example("escalation_game").program,
            lambda game: edits.set_mover(game, (), 1),
            ["-turn([], rosa, [accept, complain]).", "+turn([], sven, [accept, complain])."],
        ),
        (DILEMMA, partial(edits.move_player, player=1, position=0), []),
    ],
)
def test_little_of_the_text_changes(one_solver, program, edit, lines):
    patch = patched(one_solver, program, edit)
    assert (lines_changed(program, patch.program), patch.dropped) == (lines, ())
    assert patch.program != program


def test_a_row_takes_its_comments_along_and_away(one_solver):
    patch = patched(one_solver, NOTED, lambda game: edits.rename_action(game, [(0,)], "talk", "tell"))
    assert "% Bo talks\npay(hush, tell, 0, 5).  % the worst for Ann\n" in patch.program
    assert "pay(talk,tell,1,1)." in patch.program and not patch.dropped
    patch = patched(one_solver, NOTED, lambda game: edits.remove_action(game, [()], "hush"))
    assert patch.program.startswith("% Two suspects.\n\n% The table.\n% Ann talks\npay(talk, hush, 5, 0).")
    assert patch.origins[(0, 1), 0] == ((1, 1), 0)


def test_a_rewrite_names_what_it_drops_and_keeps_the_rest(one_solver, tmp_path):
    patch = patched(one_solver, NOTED, lambda game: edits.add_player(game, "cy", ["in", "out"]))
    assert any(rule.startswith("both(") for rule in patch.dropped) and "both(" not in patch.program
    for kept in ("% Two suspects.", "% the worst for Ann\npayoff(hush, talk, in,", "exercise.\nkind(hush)."):
        assert kept in patch.program
    (path := tmp_path / "game.pl").write_text(standalone(patch.program), "utf-8")
    run = run_in_stock_prolog(
        path, "aggregate_all(count, (game(s0, F), finally(goal(cy, 0), F)), N), print(N)"
    )
    assert (run.stdout, run.stderr) == ("48", "")


def test_a_large_tree_keeps_its_notes_when_its_points_are_numbered_anew(one_solver, monkeypatch):
    monkeypatch.setattr(writer, "_MAX_SPELLED_OUT", 0)
    game = one_solver.check(blank_tree().program).game
    program = write_program(game, comments={history: f"note {history}" for history, _ in game.outcomes()})
    patch = patched(one_solver, program, lambda game: edits.add_action(game, [(0,)], "b3"))
    assert "% note (1, 1)\npayoff(7, 0, 0)." in patch.program and patch.program.count("% note") == 4


def test_a_formula_is_written_read_back_and_moved(one_solver):
    formula = read_formula("2×(5 − Fine)", {"fine": F(1)})
    program = "parameter(fine, 1).\n" + blank_tree().program
    patch = patched(one_solver, program, lambda game: edits.set_payoffs(game, {(0, 1): [formula, None]}))
    patch = patch_program(one_solver, patch.check, partial(edits.make_zero_sum, payer=1))
    patch = patch_program(one_solver, patch.check, partial(edits.move_first, player=1))
    assert [*map(as_typed, written_payoffs(patch.check, (1, 0)))] == ["2 * (5 - fine)", "-(2 * (5 - fine))"]
    assert one_solver.check(with_parameters(patch.program, {"fine": 2})).game.node_at((1, 0)).payoffs == (
        6,
        -6,
    )


@pytest.mark.parametrize("program", [NOTED, LAYOUTS[2]])
def test_a_formula_with_the_value_that_was_there_is_still_written(one_solver, program):
    check = one_solver.check(program)
    value = check.game.node_at((0, 0)).payoffs[0]
    check = patch_parameters(one_solver, check, {"prize": value}).check
    prize = read_formula("prize", {"prize": value})
    patch = patch_program(one_solver, check, partial(edits.set_payoffs, payoffs={(0, 0): [prize, None]}))
    assert (
        patch_parameters(one_solver, patch.check, {"prize": F(9)}).check.game.node_at((0, 0)).payoffs[0] == 9
    )


def test_a_number_typed_over_a_parameter_leaves_the_parameter(one_solver):
    fine = read_formula("fine", {"fine": F(4)})
    program = "parameter(fine, 4).\n" + DILEMMA
    patch = patched(one_solver, program, lambda game: edits.set_payoffs(game, {(0, 1): [fine, None]}))
    patch = patch_program(
        one_solver, patch.check, lambda game: edits.set_payoffs(game, {(0, 1): [F(100), None]})
    )
    assert patch.program == program


def test_rules_go_on_paying_and_a_rewrite_still_follows_the_parameters(one_solver):
    patch = patched(one_solver, COMPUTED, lambda game: edits.add_action(game, moves_of(game, 0), "3"))
    assert patch.check.game.node_at((2, 0)).payoffs == (18, 6) and not patch.dropped
    patch = patched(one_solver, COMPUTED, partial(edits.negate, players=[0]))
    assert patch.dropped and not patch.loses_parameters
    assert one_solver.check(with_parameters(patch.program, {"price": 20})).game.node_at((1, 0)).payoffs == (
        -34,
        17,
    )
    squared = COMPUTED.replace("(Price -", "(Price * Price -")
    assert patched(one_solver, squared, partial(edits.negate, players=[0])).loses_parameters


@pytest.mark.parametrize(
    ("text", "value", "written"),
    [
        ("-.5", F(-1, 2), ""),
        ("2/3", F(2, 3), ""),
        ("max(0,1-fine)^2", 0, "max(0, 1 - fine) ^ 2"),
        ("3--fine", 5, "3 - -fine"),
    ],
)
def test_formulas(text, value, written):
    formula = read_formula(text, {"fine": F(2)})
    assert (formula, formula.formula) == (value, written)


@pytest.mark.parametrize(
    "text", ["", "2 fine", "1/0", "2^0.5", "9^9^9", "fine(2)", "1 # x", "5%", '"a"', "(1", "fine.real"]
)
def test_what_is_no_formula_is_refused(text):
    with pytest.raises(InputError):
        read_formula(text, {"fine": F(2)})


def test_an_unknown_parameter_is_named():
    with pytest.raises(UnknownParameterError) as refusal:
        read_formula("5 - cost", {})
    assert refusal.value.name == "cost"
