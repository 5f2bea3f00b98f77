"""Nash equilibria of any game, by the most thorough method that its size and kind allow."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product

from ludolog.analysis.best_responses import Mix, even_mix, pure_nash
from ludolog.analysis.budget import StepBudget
from ludolog.analysis.dominance import Dominance, iterated_dominance
from ludolog.analysis.equilibrium import Equilibria, NashEquilibrium, StrategyChoice
from ludolog.analysis.methods.bimatrix import extreme_equilibria
from ludolog.analysis.methods.symmetric import as_symmetric, symmetric_equilibria
from ludolog.analysis.methods.three_players import three_player_equilibria
from ludolog.analysis.phrases import listed, player_name
from ludolog.analysis.sequence_form import SequenceForm, sequence_form
from ludolog.analysis.strategic import StrategicForm
from ludolog.analysis.unfolding import Behaviour, Unfolded, average
from ludolog.errors import TooLargeError
from ludolog.game import History, Matrix, Payoffs
from ludolog.tasks import CancelToken

MAX_EQUILIBRIA = 2_000
MAX_SHORTER_SIDE = 14
MAX_STEPS = 12_000_000
MAX_STEPS_TRACED = 200_000_000
MAX_REGRET = Fraction(1, 10**7)
"""Of an inexact equilibrium, as a share of the widest gap between one player's payoffs."""

TOO_LARGE = "The game is too large to list its equilibria."
_ALL = "Every equilibrium is listed."
_ALL_EXTREME = "Every extreme equilibrium is listed; where payoffs tie, blends of them can be equilibria too."
_ALL_ISOLATED = (
    "Every isolated equilibrium is listed, but payoffs tie, so there may be whole ranges of others."
)
_NOT_ALL_MIXED = "the game is too large to list all the mixed ones"
_NOT_ALL_MIXED_OF_MANY = "with three or more players there may be mixed ones that are not"

_Mixes = tuple[Mix, ...]


@dataclass(frozen=True)
class Found:
    """`regrets` has one for each behaviour, and is zero for an exact one. With `blends`, or where the list
    is not `complete`, there may be equilibria that pay something else."""

    behaviours: Sequence[Behaviour]
    regrets: Sequence[Fraction]
    complete: bool
    note: str
    blends: bool = False


@dataclass(frozen=True)
class _Listing:
    profiles: list[_Mixes]
    complete: bool
    note: str
    rounded: bool = False
    """Whether some may stand for irrational ones."""


def search(
    tree: Unfolded,
    payoffs: Sequence[Payoffs],
    form: StrategicForm | None,
    cancel: CancelToken,
    dominance: Dominance | None = None,
) -> Found:
    """Equilibria of `tree` when its plays pay `payoffs`; at least one, with perfect recall.

    `form` is its strategic form, or None if that is too large. Give its `dominance` if that is known.
    """
    if tree.absent_minded:
        return Found(
            [], [], False, _recall_note(tree, "No equilibrium is listed: the usual methods do not hold.")
        )
    if form is None:
        listing = _Listing([], False, TOO_LARGE)
    elif tree.forgetful:
        listing = _pure(form.matrix, "Only pure equilibria are searched for.", cancel)
    else:
        listing = _listing(form.matrix, dominance, cancel)
    behaviours = []
    for mixes in listing.profiles:
        assert form is not None
        cancel.check()
        behaviours.append(form.behaviour(mixes))
    regrets = [Fraction(0)] * len(behaviours)
    if tree.forgetful:
        return Found(behaviours, regrets, False, _recall_note(tree, listing.note))

    if not behaviours:
        sequences = sequence_form(tree, payoffs, cancel)
        try:
            behaviour = one_equilibrium(sequences, cancel)
        except TooLargeError:
            return Found([], [], False, TOO_LARGE)
        start = "There is no pure equilibrium. Here is a mixed one" if form else f"{TOO_LARGE} Here is one"
        return Found([behaviour], [sequences.regret(behaviour)], False, f"{start}; there may be others.")
    doubtful = [
        i for i, mixes in enumerate(listing.profiles) if listing.rounded and not all(1 in m for m in mixes)
    ]
    if doubtful:
        sequences = sequence_form(tree, payoffs, cancel)
        for index in doubtful:
            regrets[index] = sequences.regret(behaviours[index])
    return Found(behaviours, regrets, listing.complete, listing.note, listing.note == _ALL_EXTREME)


def one_equilibrium(form: SequenceForm, cancel: CancelToken) -> Behaviour:
    """By a linear program, Lemke's algorithm or logit tracing, as the game allows. Raises `TooLargeError`."""
    from ludolog.analysis.methods.agent_form import AgentForm
    from ludolog.analysis.methods.logit import logit_candidates

    choosers = form.choosers()
    if len(choosers) <= 1:
        return form.best_alone()
    if len(choosers) == 2:
        from ludolog.analysis.methods.lemke import lemke_equilibrium
        from ludolog.analysis.methods.zero_sum import is_strictly_competitive, minimax

        first, second = choosers
        with suppress(TooLargeError):
            if is_strictly_competitive(form, first, second):
                return minimax(form, first, second, cancel).behaviour
            return lemke_equilibrium(form, choosers, cancel)
    tolerance = MAX_REGRET * form.widest_gap()
    for mixes in logit_candidates(AgentForm.of(form), StepBudget(MAX_STEPS_TRACED, cancel, "trace")):
        if form.regret(mixes) <= tolerance:
            return mixes
    raise TooLargeError(TOO_LARGE)


def nash_equilibria(
    tree: Unfolded, form: StrategicForm | None, dominance: Dominance | None, cancel: CancelToken
) -> Equilibria:
    found = search(tree, tree.leaf_payoffs(), form, cancel, dominance)
    pairs = zip(found.behaviours, found.regrets, strict=True)
    equilibria = tuple(equilibrium_of(tree, behaviour, cancel, regret) for behaviour, regret in pairs)
    return Equilibria(equilibria, found.complete, found.note)


def equilibrium_of(
    tree: Unfolded, behaviour: Behaviour, cancel: CancelToken, regret: Fraction = Fraction(0)
) -> NashEquilibrium:
    reached = [(tree.plays[index], probability) for index, probability in tree.reached(behaviour, cancel)]
    plays = tuple((play.history, probability) for play, probability in reached)
    paid = average([(probability, play.payoffs) for play, probability in reached])
    return NashEquilibrium(paid, choices_in(tree, behaviour), plays, regret=regret)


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


def _listing(matrix: Matrix, dominance: Dominance | None, cancel: CancelToken) -> _Listing:
    """Pure ones first. Only what strict dominance leaves can be played, and that is often small."""
    large = sorted([0, *map(len, matrix.actions)])[-2] > MAX_SHORTER_SIDE
    left = (dominance or iterated_dominance(matrix, mixed=large, cancel=cancel)).remaining
    choosers = [player for player, own in enumerate(left) if len(own) > 1]
    smaller = _among(matrix, left, choosers)
    sizes = sorted(map(len, smaller.actions))

    listing = None
    if len(sizes) <= 1:
        profiles = [
            tuple(map(even_mix, sizes, zip(profile)))
            for profile in islice(smaller.profiles(), MAX_EQUILIBRIA)
        ]
        if len(profiles) == len(smaller.payoffs):
            listing = _Listing(profiles, True, _ALL_EXTREME if sizes else _ALL)
    elif len(sizes) == 2 and sizes[0] <= MAX_SHORTER_SIDE:
        listing = _all_extreme(smaller, cancel)
    elif sizes == [2, 2, 2]:
        points, regular = three_player_equilibria(smaller.payoffs)
        profiles = [tuple((1 - share, share) for share in point) for point in points]
        listing = _Listing(_in_order(profiles), regular, _ALL if regular else _ALL_ISOLATED, rounded=True)
    listing = listing or _pure_and_symmetric(smaller, cancel)

    profiles = []
    for mixes in listing.profiles:
        cancel.check()
        whole = []
        for player, own in enumerate(left):
            mix = [Fraction(0)] * len(matrix.actions[player])
            for action, share in zip(
                own, mixes[choosers.index(player)] if len(own) > 1 else [Fraction(1)], strict=True
            ):
                mix[action] = share
            whole.append(tuple(mix))
        profiles.append(tuple(whole))
    return _Listing(profiles, listing.complete, listing.note, listing.rounded)


def _among(matrix: Matrix, left: Sequence[Sequence[int]], choosers: Sequence[int]) -> Matrix:
    """The game that `choosers` play with the actions `left`."""
    if len(choosers) == len(left) and list(map(len, left)) == list(map(len, matrix.actions)):
        return matrix
    names = tuple(tuple(matrix.actions[player][action] for action in left[player]) for player in choosers)
    places = product(*(range(len(own)) for own in names))
    cells = {
        place: tuple(matrix.payoffs[profile][player] for player in choosers)
        for place, profile in zip(places, product(*left), strict=True)
    }
    return Matrix(tuple(matrix.players[player] for player in choosers), names, cells)


def _in_order(profiles: Sequence[_Mixes]) -> list[_Mixes]:
    by_actions = sorted(profiles, reverse=True)
    return sorted(by_actions, key=lambda mixes: sum(bool(share) for mix in mixes for share in mix))


def _all_extreme(matrix: Matrix, cancel: CancelToken) -> _Listing | None:
    rows, columns = (range(len(names)) for names in matrix.actions)
    first, second = ([[matrix.payoffs[i, j][player] for j in columns] for i in rows] for player in (0, 1))
    pairs = extreme_equilibria(first, second, StepBudget(MAX_STEPS, cancel, "list its equilibria"))
    try:
        profiles = _in_order(list(islice(pairs, MAX_EQUILIBRIA + 1)))
    except TooLargeError:
        return None
    if len(profiles) > MAX_EQUILIBRIA:
        return None
    isolated = all(len({mixes[player] for mixes in profiles}) == len(profiles) for player in (0, 1))
    return _Listing(profiles, True, _ALL if isolated else _ALL_EXTREME)


def _pure(matrix: Matrix, note: str, cancel: CancelToken) -> _Listing:
    found, sizes = pure_nash(matrix, cancel=cancel).profiles, [len(names) for names in matrix.actions]
    if len(found) > MAX_EQUILIBRIA:
        note = f"Only the first {MAX_EQUILIBRIA:,} of {len(found):,} pure equilibria are listed."
    return _Listing(
        [tuple(map(even_mix, sizes, zip(profile))) for profile in found[:MAX_EQUILIBRIA]], False, note
    )


def _pure_and_symmetric(matrix: Matrix, cancel: CancelToken) -> _Listing:
    gap = _NOT_ALL_MIXED if len(matrix.players) <= 2 else _NOT_ALL_MIXED_OF_MANY
    pure = _pure(matrix, f"Every pure equilibrium is listed, but {gap}.", cancel)
    game = as_symmetric(matrix, cancel) if len(pure.profiles) < MAX_EQUILIBRIA else None
    mixed = [game.profile(mix) for mix in symmetric_equilibria(game, cancel) if 1 not in mix] if game else []
    if not mixed:
        return pure
    start = "Every pure equilibrium is listed" if pure.profiles else "There is no pure equilibrium"
    note = f"{start}. The game is symmetric, and in the mixed ones here all play alike; there may be others."
    return _Listing([*pure.profiles, *_in_order(mixed)], False, note, rounded=True)
