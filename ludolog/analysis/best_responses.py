"""Best replies, expected payoffs, pure equilibria and level-k reasoning in a payoff matrix."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod

from ludolog.analysis.algebra.rationals import common_denominator, integers
from ludolog.game import Matrix, Payoffs, Profile, with_action
from ludolog.tasks import NEVER, CancelToken

Mix = tuple[Fraction, ...]
"""The probability of each of one player's actions."""


@dataclass(frozen=True)
class BestReply:
    """What each of `player`'s actions pays while the others keep to `against`, and which pay most.

    `against` is a whole profile; the player's own entry in it means nothing.
    """

    player: int
    against: Profile
    payoffs: tuple[Fraction, ...]
    best: tuple[int, ...]


@dataclass(frozen=True)
class PureNash:
    """The profiles in which everyone plays a best reply. `replies[player]` is the working."""

    profiles: tuple[Profile, ...]
    replies: tuple[tuple[BestReply, ...], ...]


@dataclass(frozen=True)
class Level:
    """For each player: what each action earns against the level below, and the even mix of the best."""

    level: int
    expected: tuple[tuple[Fraction, ...], ...]
    best: tuple[tuple[int, ...], ...]
    mixes: tuple[Mix, ...]


def payoff_rows(matrix: Matrix, player: int) -> tuple[list[list[int]], int]:
    """For each of the player's actions, its payoff against each thing that the others can do, in order.

    They are whole numbers: the true payoffs times the number that comes with them.
    """
    values = [matrix.payoffs[profile][player] for profile in matrix.profiles()]
    flat, size = integers(values), len(matrix.actions[player])
    run = prod(len(names) for names in matrix.actions[player + 1 :])
    rows = [
        flat[action::size]
        if run == 1
        else [
            paid for start in range(action * run, len(flat), size * run) for paid in flat[start : start + run]
        ]
        for action in range(size)
    ]
    return rows, common_denominator(values)


def best_indices(values: Sequence[Fraction]) -> tuple[int, ...]:
    top = max(values)
    return tuple(index for index, value in enumerate(values) if value == top)


def even_mix(size: int, chosen: Sequence[int]) -> Mix:
    """The mix over `size` actions that plays each of `chosen` equally often."""
    share, never = Fraction(1, len(chosen)), Fraction(0)
    return tuple(share if index in chosen else never for index in range(size))


def best_reply(matrix: Matrix, player: int, against: Profile) -> BestReply:
    own = range(len(matrix.actions[player]))
    payoffs = tuple(matrix.payoff(player, with_action(against, player, action)) for action in own)
    return BestReply(player, against, payoffs, best_indices(payoffs))


def best_replies(matrix: Matrix, player: int, *, cancel: CancelToken = NEVER) -> tuple[BestReply, ...]:
    """One `BestReply` for each thing that the other players can do."""
    choices = [range(1 if other == player else len(names)) for other, names in enumerate(matrix.actions)]
    replies = []
    for against in product(*choices):
        cancel.check()
        replies.append(best_reply(matrix, player, against))
    return tuple(replies)


def pure_nash(matrix: Matrix, *, cancel: CancelToken = NEVER) -> PureNash:
    """Every pure Nash equilibrium, for any number of players."""
    replies = tuple(best_replies(matrix, player, cancel=cancel) for player in range(len(matrix.players)))
    content = [
        {with_action(reply.against, reply.player, action) for reply in own for action in reply.best}
        for own in replies
    ]
    return PureNash(tuple(sorted(set.intersection(*content))), replies)


def weighted_profiles(mixes: Sequence[Mix]) -> Iterator[tuple[Profile, Fraction]]:
    """The profiles that `mixes` play, each with its probability."""
    supports = [[action for action, share in enumerate(mix) if share] for mix in mixes]
    for profile in product(*supports):
        yield profile, prod((mix[a] for mix, a in zip(mixes, profile, strict=True)), start=Fraction(1))


def expected_payoffs(matrix: Matrix, mixes: Sequence[Mix]) -> Payoffs:
    """What each player gets on average when each keeps to their mix."""
    totals = [Fraction(0)] * len(matrix.players)
    for profile, weight in weighted_profiles(mixes):
        totals = [total + weight * paid for total, paid in zip(totals, matrix.payoffs[profile], strict=True)]
    return tuple(totals)


def action_values(matrix: Matrix, player: int, mixes: Sequence[Mix]) -> tuple[Fraction, ...]:
    """What each of `player`'s actions earns on average against the others' mixes."""
    size = len(matrix.actions[player])
    return tuple(
        expected_payoffs(matrix, [*mixes[:player], even_mix(size, [action]), *mixes[player + 1 :]])[player]
        for action in range(size)
    )


def regret(matrix: Matrix, mixes: Sequence[Mix]) -> Fraction:
    """The most that any one player gains by leaving their mix: zero exactly at a Nash equilibrium."""
    paid = expected_payoffs(matrix, mixes)
    return max(max(action_values(matrix, player, mixes)) - paid[player] for player in range(len(paid)))


def level_k(matrix: Matrix, depth: int, start: Sequence[Mix] | None = None) -> tuple[Level, ...]:
    """Levels 1 to `depth`. Level 0 plays `start`, or at random; each level replies best to the one below."""
    sizes = [len(names) for names in matrix.actions]
    mixes = tuple(start or (even_mix(size, range(size)) for size in sizes))
    levels = []
    for level in range(1, depth + 1):
        expected = tuple(action_values(matrix, player, mixes) for player in range(len(sizes)))
        best = tuple(map(best_indices, expected))
        mixes = tuple(map(even_mix, sizes, best))
        levels.append(Level(level, expected, best, mixes))
    return tuple(levels)
