from fractions import Fraction

import pytest
from hypothesis import given

from ludolog.analysis import (
    best_replies,
    family,
    iterated_dominance,
    level_k,
    pareto_optimal,
    pure_nash,
    regret,
    solve,
)
from ludolog.errors import Cancelled
from ludolog.files.opening import read_gambit
from ludolog.game import Matrix
from ludolog.tasks import CancelToken
from tests.analysis.games import few, gambit_mixes, in_gambit, matrices, pygambit, random_matrix
from tests.helpers import SHARED, matrix, needs_shared

DILEMMA = matrix([[(3, 3), (0, 5)], [(5, 0), (1, 1)]])
HALF = Fraction(1, 2)


def mixes_of(game):
    found = solve(game.to_game()).nash
    return [tuple(choice.probabilities for choice in e.choices) for e in found.equilibria], found.complete


def test_the_working_of_a_dilemma():
    assert [(r.payoffs, r.best) for r in best_replies(DILEMMA, 0)] == [((3, 5), (1,)), ((0, 1), (1,))]
    assert pure_nash(DILEMMA).profiles == ((1, 1),)
    dominance = iterated_dominance(DILEMMA)
    assert dominance.solution == (1, 1)
    assert [(s.player, s.action, s.by_action, list(s.comparisons(DILEMMA))) for s in dominance.steps] == [
        (0, 0, 1, [((0, 0), 5, 3), ((0, 1), 1, 0)]),
        (1, 0, 1, [((0, 0), 5, 3), ((1, 0), 1, 0)]),
    ]
    assert pareto_optimal(DILEMMA.to_game()).optimal == ((0, 0), (0, 1), (1, 0))


def test_level_k_answers_the_level_below():
    pennies = matrix([[(3, 0), (0, 1)], [(0, 2), (1, 0)]])
    assert [level.best for level in level_k(pennies, 3)] == [((0,), (0,)), ((0,), (1,)), ((1,), (1,))]


def test_a_mix_can_dominate():
    game = matrix([[(3, 0), (0, 0)], [(0, 0), (3, 0)], [(1, 0), (1, 1)]], ("abc", "xy"))
    (step,) = iterated_dominance(game).steps
    assert (step.action, step.by) == (2, (HALF, HALF, 0))
    assert not iterated_dominance(game, mixed=False).steps


def test_ties_give_the_corners_of_each_set_of_equilibria():
    game = matrix([[(0, 2), (0, 2)], [(-1, -1), (1, 1)]])
    assert sorted(mixes_of(game)[0]) == [((0, 1), (0, 1)), ((1, 0), (HALF, HALF)), ((1, 0), (1, 0))]


@few
@given(matrices())
def test_every_equilibrium_has_no_regret_and_no_pure_one_is_missed(game):
    found, complete = mixes_of(game)
    assert complete and found and len(set(found)) == len(found)
    assert all(regret(game, mixes) == 0 for mixes in found)
    pure = {tuple(mix.index(1) for mix in mixes) for mixes in found if all(1 in mix for mix in mixes)}
    assert pure == set(pure_nash(game).profiles)
    left = iterated_dominance(game).remaining
    assert all(
        a in left[p] for mixes in found for p, mix in enumerate(mixes) for a, share in enumerate(mix) if share
    )


@few
@given(matrices())
def test_renaming_reordering_and_rescaling_change_nothing(game):
    rows = len(game.actions[0])
    cells = {(j, rows - 1 - i): (b / 7 - 3, 5 * a + 11) for (i, j), (a, b) in game.payoffs.items()}
    other = Matrix(
        ("Yan", "Zoe"), tuple(tuple(name.upper() for name in own) for own in game.actions[::-1]), cells
    )
    assert {(row[::-1], column) for column, row in mixes_of(other)[0]} == set(mixes_of(game)[0])
    assert (family(game) and family(game).name) == (family(other) and family(other).name)


@few
@given(matrices())
def test_gambit_finds_the_same_extreme_equilibria(game):
    theirs = pygambit().nash.enummixed_solve(in_gambit(game.to_game()), rational=True).equilibria
    expected = {gambit_mixes(found, Fraction) for found in theirs}
    assert set(mixes_of(game)[0]) == expected


def test_a_matrix_too_large_to_list_still_gets_an_equilibrium():
    game = random_matrix(18, 18, seed=3)
    found, complete = mixes_of(game)
    assert found and not complete and all(regret(game, mixes) == 0 for mixes in found)


def test_solving_can_be_cancelled():
    token = CancelToken()
    token.cancel()
    with pytest.raises(Cancelled):
        solve(random_matrix(9, 9).to_game(), cancel=token)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("prisoner's dilemma", [[(-5, -5), (0, -10)], [(-10, 0), (-1, -1)]]),
        ("stag hunt", [[(3, 3), (0, 1)], [(1, 0), (1, 1)]]),
        ("hawk-dove", [[(0, 0), (-1, 1)], [(1, -1), (-9, -9)]]),
        ("battle of the sexes", [[(2, 1), (0, 0)], [(0, 0), (1, 2)]]),
        ("matching pennies", [[(1, -1), (-1, 1)], [(-1, 1), (1, -1)]]),
        ("pure coordination", [[(1, 1), (0, 0)], [(0, 0), (1, 1)]]),
        ("ranked coordination", [[(2, 2), (0, 0)], [(0, 0), (1, 1)]]),
        ("deadlock", [[(1, 1), (0, 3)], [(3, 0), (2, 2)]]),
        ("harmony", [[(3, 3), (2, 1)], [(1, 2), (0, 0)]]),
    ],
)
def test_families(name, cells):
    assert family(matrix(cells)).name == name


@needs_shared
def test_the_von_stengel_game_has_75_equilibria():
    (path,) = (SHARED / "games/gambit").glob("vonstengel1999*")
    solution = solve(read_gambit(path, path.read_text("utf-8"))[0])
    assert solution.complete and len(solution.nash.equilibria) == 75
