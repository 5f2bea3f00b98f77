"""As many of the equilibria of a payoff matrix as its size and kind let be listed."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product

from ludolog.analysis.best_responses import Mix, even_mix, pure_nash
from ludolog.analysis.budget import StepBudget
from ludolog.analysis.dominance import Dominance, iterated_dominance
from ludolog.analysis.methods.bimatrix import extreme_equilibria
from ludolog.analysis.methods.symmetric import as_symmetric, symmetric_equilibria
from ludolog.analysis.methods.three_players import three_player_equilibria
from ludolog.errors import TooLargeError
from ludolog.game import Matrix
from ludolog.tasks import CancelToken

MAX_EQUILIBRIA = 2_000
MAX_SHORTER_SIDE = 14
MAX_STEPS = 12_000_000

_ALL = "Every equilibrium is listed."
_ALL_EXTREME = "Every extreme equilibrium is listed; where payoffs tie, blends of them can be equilibria too."
_ALL_ISOLATED = (
    "Every isolated equilibrium is listed, but payoffs tie, so there may be whole ranges of others."
)
_NOT_ALL_MIXED = "the game is too large to list all the mixed ones"
_NOT_ALL_MIXED_OF_MANY = "with three or more players there may be mixed ones that are not"

_Mixes = tuple[Mix, ...]


@dataclass(frozen=True)
class EquilibriumList:
    """Each of `profiles` has a mix for each player."""

    profiles: list[_Mixes]
    complete: bool
    note: str
    rounded: bool = False
    """Whether some may stand for irrational ones."""

    @property
    def blends(self) -> bool:
        """Whether blends of these may be equilibria too."""
        return self.note == _ALL_EXTREME


def list_equilibria(matrix: Matrix, dominance: Dominance | None, cancel: CancelToken) -> EquilibriumList:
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
            listing = EquilibriumList(profiles, True, _ALL_EXTREME if sizes else _ALL)
    elif len(sizes) == 2 and sizes[0] <= MAX_SHORTER_SIDE:
        listing = _all_extreme(smaller, cancel)
    elif sizes == [2, 2, 2]:
        points, regular = three_player_equilibria(smaller.payoffs)
        profiles = [tuple((1 - share, share) for share in point) for point in points]
        listing = EquilibriumList(
            _in_order(profiles), regular, _ALL if regular else _ALL_ISOLATED, rounded=True
        )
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
    return EquilibriumList(profiles, listing.complete, listing.note, listing.rounded)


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


def _all_extreme(matrix: Matrix, cancel: CancelToken) -> EquilibriumList | None:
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
    return EquilibriumList(profiles, True, _ALL if isolated else _ALL_EXTREME)


def list_pure(matrix: Matrix, note: str, cancel: CancelToken) -> EquilibriumList:
    found, sizes = pure_nash(matrix, cancel=cancel).profiles, [len(names) for names in matrix.actions]
    if len(found) > MAX_EQUILIBRIA:
        note = f"Only the first {MAX_EQUILIBRIA:,} of {len(found):,} pure equilibria are listed."
    return EquilibriumList(
        [tuple(map(even_mix, sizes, zip(profile))) for profile in found[:MAX_EQUILIBRIA]], False, note
    )


def _pure_and_symmetric(matrix: Matrix, cancel: CancelToken) -> EquilibriumList:
    gap = _NOT_ALL_MIXED if len(matrix.players) <= 2 else _NOT_ALL_MIXED_OF_MANY
    pure = list_pure(matrix, f"Every pure equilibrium is listed, but {gap}.", cancel)
    game = as_symmetric(matrix, cancel) if len(pure.profiles) < MAX_EQUILIBRIA else None
    mixed = [game.profile(mix) for mix in symmetric_equilibria(game, cancel) if 1 not in mix] if game else []
    if not mixed:
        return pure
    start = "Every pure equilibrium is listed" if pure.profiles else "There is no pure equilibrium"
    note = f"{start}. The game is symmetric, and in the mixed ones here all play alike; there may be others."
    return EquilibriumList([*pure.profiles, *_in_order(mixed)], False, note, rounded=True)
