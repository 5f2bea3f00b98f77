from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ludolog.files.opening import read_gambit
from ludolog.game import Chance, Decision, Game, Outcome
from ludolog.game.edits import at_same_time, in_turn
from ludolog.solver import SOLVER_RULES, standalone, write_program, writer
from ludolog.textfiles import read_text
from tests.helpers import SHARED, matrix, needs_shared
from tests.solver.programs import DILEMMA, codes, run_in_stock_prolog, unfolded

AWKWARD = [
    "",
    "nature",
    "Ann",
    "a b",
    "1",
    "-1",
    "007",
    "is",
    "dynamic",
    "[]",
    "_",
    "s0",
    "it's",
    "\\",
    "é🎲",
]
HOSTILE = ["'). :- halt. %", "a\nb", "*/", "\0", "namesake(a, 2)", "\u2028"]
names = st.sampled_from(AWKWARD + HOSTILE) | st.text(max_size=3)
numbers = st.fractions(-1000, 1000, max_denominator=1000)


@st.composite
def games(draw):
    """Trees with chance, any information sets (so also imperfect recall), and players who never move."""
    players = tuple(draw(st.lists(names, min_size=1, max_size=3)))
    action_lists = st.lists(names, min_size=1, max_size=3).map(tuple)
    actions_at = {}

    def node(depth):
        kind = draw(st.sampled_from(["outcome", "chance", "open", "p", "q"])) if depth else "outcome"
        if kind == "outcome":
            return Outcome(tuple(draw(numbers) for _ in players))
        player, actions = draw(st.integers(0, len(players) - 1)), draw(action_lists)
        if kind == "chance":
            weights = [1, *(draw(st.integers(0, 5)) for _ in actions[1:])]
            odds = tuple(Fraction(weight, sum(weights)) for weight in weights)
            return Chance(actions, odds, tuple(node(depth - 1) for _ in actions))
        if kind != "open":
            actions = actions_at.setdefault((player, kind), actions)
        return Decision(
            player, actions, tuple(node(depth - 1) for _ in actions), None if kind == "open" else kind
        )

    return Game(players, node(3), draw(names))


@st.composite
def matrix_games(draw):
    players = draw(st.lists(names, min_size=1, max_size=3))
    actions = [draw(st.lists(names, min_size=1, max_size=2)) for _ in players]

    def cells(rest):
        return [cells(rest[1:]) for _ in rest[0]] if rest else [draw(numbers) for _ in players]

    return matrix(cells(actions), actions, players).to_game()


def assert_round_trip(solver, game, **options):
    check = solver.check(write_program(game, **options))
    assert codes(check) == ["over-at-once"] * isinstance(game.root, Outcome)
    assert unfolded(check.game) == unfolded(game)
    assert check.game.title == game.title
    return check


@settings(max_examples=60, deadline=None, derandomize=True)
@given(games() | matrix_games(), names)
def test_any_game_goes_to_prolog_and_back(one_solver, game, note):
    comments = {history: note for history, _ in game.outcomes()}
    check = assert_round_trip(one_solver, game, header=note, comments=comments)
    assert all(check.uses(source) == 1 for history in comments for source in check.sources(history))


@pytest.mark.parametrize("limits", [["_MAX_SPELLED_OUT"], ["_MAX_SPELLED_OUT", "_MAX_UNFOLDED"]])
@settings(max_examples=15, deadline=None, derandomize=True)
@given(game=games().filter(lambda game: not isinstance(game.root, Outcome)))
def test_the_forms_for_large_trees(one_solver, limits, game):
    with pytest.MonkeyPatch.context() as patch:
        for limit in limits:
            patch.setattr(writer, limit, 0)
        assert_round_trip(one_solver, game)


def test_a_long_centipede(one_solver):
    node = Outcome((Fraction(0), Fraction(0)))
    for step in range(150):
        node = Decision(step % 2, ("take", "pass"), (Outcome((Fraction(step), Fraction(-step))), node))
    check = one_solver.check(write_program(Game(("ann", "bo"), node)))
    assert check.game.outcome_count == 151
    assert check.sources((1,) * 140 + (0,))[1].number.of(check.program) == "-9"


def test_shared_subtrees_are_written_once(solver):
    node = Outcome((Fraction(1),))
    for _ in range(40):
        node = Decision(0, ("l", "r"), (node, node))
    program = write_program(Game(("ann",), node))
    assert len(program) < 5000
    assert solver.check(program).game.outcome_count == 2**40


def test_a_matrix_reads_like_the_papers_program():
    game = matrix([[(3, 3), (0, 5)], [(5, 0), ("-0.5", "1/3")]]).to_game()
    program = write_program(game, header="A dilemma.", comments={(1, 1): "Both defect."})
    assert program.startswith("% A dilemma.\n")
    assert "% Both defect.\npayoff(defect, defect, -0.5, 1r3).\n" in program


@pytest.mark.parametrize("timing", [at_same_time, in_turn])
def test_every_line_fits_the_editor(one_solver, timing):
    players = ("northern_ferry_company", "southern_ferry_company", "harbour_master")
    actions = [("raise_the_summer_fare", "keep_the_summer_fare")] * 3
    game = timing(matrix([[[(1000, -2000, "1/3")] * 2] * 2] * 2, actions, players).to_game())
    words = "Each ferry company earns less when the harbour master raises the summer fare too. " * 2
    check = assert_round_trip(one_solver, game, header=words, comments={(0, 0, 0): words})
    assert max(map(len, check.program.splitlines())) <= 64


def plays_in_stock_prolog(tmp_path, program):
    path = tmp_path / "game.pl"
    path.write_text(program, "utf-8")
    paid = "forall(holds(player(P), s0), (finally(goal(P, U), F), number(U)))"
    run = run_in_stock_prolog(
        path, f"check:list_undefined, aggregate_all(count, (game(s0, F), {paid}), N), print(N)"
    )
    assert run.stderr == ""
    return int(run.stdout)


def test_stock_prolog_runs_what_is_written_without_a_warning(tmp_path):
    actions = (*AWKWARD, *HOSTILE, "")
    leaves = tuple(Outcome((Fraction(1, 3), Fraction(-1, 2))) for _ in actions)
    choice = Decision(0, actions, leaves, "unsure")
    tree = Game(("nature", "Bo"), Chance(("a", "b"), (Fraction(1, 2),) * 2, (choice, choice)))
    assert plays_in_stock_prolog(tmp_path, standalone(write_program(tree))) == 2 * len(actions)
    dilemma = matrix([[(3, 3), (0, 5)], [(5, 0), (1, 1)]]).to_game()
    assert plays_in_stock_prolog(tmp_path, SOLVER_RULES + write_program(dilemma)) == 8


def test_standalone_holds_the_solver_once(solver, tmp_path):
    program = standalone(":- discontiguous holds/2.\n" + SOLVER_RULES.replace("F", "Fluent") + DILEMMA)
    assert standalone(program) == program
    assert plays_in_stock_prolog(tmp_path, program) == 8
    assert solver.check(program).playable


@needs_shared
def test_every_gambit_file_goes_to_prolog_and_back(solver):
    paths = sorted((SHARED / "games" / "gambit").glob("*.?fg"))
    assert paths
    for path in paths:
        assert_round_trip(solver, read_gambit(path, read_text(path))[0])
