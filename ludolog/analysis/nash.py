"""Nash equilibria of any game, by the most thorough method that its size and kind allow."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from ludolog.analysis.best_responses import Mix, even_mix, pure_nash
from ludolog.analysis.bimatrix import extreme_equilibria
from ludolog.analysis.budget import StepBudget
from ludolog.analysis.dominance import iterated_dominance
from ludolog.analysis.equilibrium import Equilibria, NashEquilibrium, StrategyChoice
from ludolog.analysis.phrases import listed, player_name
from ludolog.analysis.sequence import sequence_equilibrium
from ludolog.analysis.strategic import StrategicForm, form_of
from ludolog.analysis.unfolding import Behaviour, Unfolded, average
from ludolog.errors import TooLargeError
from ludolog.game import History, Matrix, Payoffs, with_action
from ludolog.tasks import CancelToken

MAX_EQUILIBRIA = 2_000
MAX_SHORTER_SIDE = 14
MAX_STEPS = 12_000_000

_ALL = "Every equilibrium is listed."
_ALL_EXTREME = "Every extreme equilibrium is listed; where payoffs tie, blends of them can be equilibria too."
_NO_MIXES = "With three or more players, mixed ones are not searched for."
_PURE_AND_ONE = "Every pure equilibrium is listed, but the game is too large to list all the mixed ones."
_JUST_ONE = "The game is too large to list its equilibria. This one comes from its sequence form."
TOO_LARGE = "The game is too large to list its equilibria."


@dataclass(frozen=True)
class Found:
    behaviours: Sequence[Behaviour]
    complete: bool
    note: str


def search(
    tree: Unfolded, payoffs: Sequence[Payoffs], cancel: CancelToken, form: StrategicForm | None = None
) -> Found:
    """Equilibria of `tree` when its plays pay `payoffs`. Give `form` if it is already made."""
    if tree.absent_minded:
        return Found(
            [], False, _recall_note(tree, "No equilibrium is listed: the usual methods do not hold.")
        )
    choosers = {found.node.player for found in tree.sets if len(found.node.actions) > 1}
    try:
        form = form or form_of(tree, payoffs, cancel)
    except TooLargeError:
        if tree.forgetful:
            return Found([], False, _recall_note(tree, TOO_LARGE))
        one = _one(tree, payoffs, cancel) if len(choosers) <= 2 else []
        return Found(one, False, _JUST_ONE if one else TOO_LARGE)

    if not tree.forgetful and (extreme := _all_extreme(form.matrix, cancel)) is not None:
        isolated = all(len({mixes[p] for mixes in extreme}) == len(extreme) for p in choosers)
        note = _ALL if len(extreme) == 1 or (isolated and len(choosers) == 2) else _ALL_EXTREME
        return Found([form.behaviour(mixes) for mixes in extreme], True, note)

    sizes = [len(names) for names in form.matrix.actions]
    profiles = pure_nash(form.matrix, cancel=cancel).profiles
    behaviours = []
    for profile in profiles[:MAX_EQUILIBRIA]:
        cancel.check()
        behaviours.append(form.behaviour([even_mix(n, [a]) for n, a in zip(sizes, profile, strict=True)]))
    if len(profiles) > MAX_EQUILIBRIA:
        note = f"Only the first {MAX_EQUILIBRIA:,} of {len(profiles):,} pure equilibria are listed."
        return Found(behaviours, False, _recall_note(tree, note) if tree.forgetful else note)
    if tree.forgetful:
        return Found(behaviours, False, _recall_note(tree, "Only pure equilibria are searched for."))
    if len(choosers) > 2:
        pure = "Every pure equilibrium is listed." if profiles else "There is no pure equilibrium."
        return Found(behaviours, False, f"{pure} {_NO_MIXES}")
    behaviours += [one for one in _one(tree, payoffs, cancel) if one not in behaviours]
    return Found(behaviours, False, _PURE_AND_ONE if profiles or not behaviours else _JUST_ONE)


def nash_equilibria(tree: Unfolded, form: StrategicForm | None, cancel: CancelToken) -> Equilibria:
    found = search(tree, tree.leaf_payoffs(), cancel, form)
    equilibria = tuple(equilibrium_of(tree, behaviour, cancel) for behaviour in found.behaviours)
    return Equilibria(equilibria, found.complete, found.note)


def equilibrium_of(tree: Unfolded, behaviour: Behaviour, cancel: CancelToken) -> NashEquilibrium:
    payoffs, reached = tree.leaf_payoffs(), tree.reached(behaviour, cancel)
    plays = tuple((tree.plays[index].history, probability) for index, probability in reached)
    paid = average([(probability, payoffs[index]) for index, probability in reached])
    return NashEquilibrium(paid, choices_in(tree, behaviour), plays)


def choices_in(tree: Unfolded, behaviour: Behaviour, start: History = ()) -> tuple[StrategyChoice, ...]:
    """`start` is the way to the tree's root, if it is a subgame."""
    return tuple(
        StrategyChoice(at.node.player, start + at.history, at.node.information_set, at.node.actions, mix)
        for at, mix in zip(tree.sets, behaviour, strict=True)
        if mix is not None
    )


def _recall_note(tree: Unfolded, consequence: str) -> str:
    names = listed([player_name(tree.players[player]) for player in sorted(tree.forgetful)])
    return f"The game has imperfect recall: {names} can forget an earlier move or sight. {consequence}"


def _one(tree: Unfolded, payoffs: Sequence[Payoffs], cancel: CancelToken) -> list[Behaviour]:
    try:
        return [sequence_equilibrium(tree, payoffs, cancel)]
    except TooLargeError:
        return []


def _all_extreme(matrix: Matrix, cancel: CancelToken) -> list[tuple[Mix, ...]] | None:
    """Pure ones first. None unless strict dominance leaves a small game between at most two players."""
    left = iterated_dominance(matrix, mixed=False, cancel=cancel).remaining
    sizes = [len(names) for names in matrix.actions]
    if len(left) == 1:
        return [(even_mix(sizes[0], [action]),) for action in left[0]]
    by_choice = sorted(range(len(left)), key=lambda player: -len(left[player]))
    row, column = sorted(by_choice[:2])
    if any(len(left[player]) > 1 for player in by_choice[2:]) or len(left[by_choice[1]]) > MAX_SHORTER_SIDE:
        return None

    base = tuple(actions[0] for actions in left)
    cells = [
        [matrix.payoffs[with_action(with_action(base, row, i), column, j)] for j in left[column]]
        for i in left[row]
    ]
    first, second = ([[cell[player] for cell in line] for line in cells] for player in (row, column))
    pairs = extreme_equilibria(first, second, StepBudget(MAX_STEPS, cancel, "list its equilibria"))
    equilibria = []
    try:
        for pair in islice(pairs, MAX_EQUILIBRIA + 1):
            mixes = [even_mix(size, [action]) for size, action in zip(sizes, base, strict=True)]
            for player, mix in zip((row, column), pair, strict=True):
                shares = dict(zip(left[player], mix, strict=True))
                mixes[player] = tuple(shares.get(action, Fraction(0)) for action in range(sizes[player]))
            equilibria.append(tuple(mixes))
    except TooLargeError:
        return None
    if len(equilibria) > MAX_EQUILIBRIA:
        return None
    equilibria.sort(reverse=True)
    return sorted(equilibria, key=lambda mixes: sum(share > 0 for mix in mixes for share in mix))
