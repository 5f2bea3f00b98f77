"""Weighs all the statements against the game: which payoffs they bear out, and which they contradict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ludolog.storycheck.claims import Statement
from ludolog.storycheck.matching import Matcher
from ludolog.storycheck.scene import Scene

_Explanation = tuple[Statement, set[int], bool]
"""A statement that holds at an outcome, the players whom it pays, and whether it holds nowhere else."""


@dataclass(frozen=True)
class Breach:
    """`statement` fails at `outcomes`. `certain` is false if it may be about only one of them."""

    statement: Statement
    outcomes: tuple[int, ...]
    certain: bool
    holds_elsewhere: bool
    """It holds at another of the outcomes that it is about."""


@dataclass(frozen=True)
class Evidence:
    """`confirmed` holds each (outcome, player) whose payoff the story gives in so many words."""

    breaches: Sequence[Breach]
    confirmed: set[tuple[int, int]]
    sources: dict[int, Statement]


def weigh(statements: Sequence[Statement], matcher: Matcher) -> Evidence:
    scene = matcher.scene
    narrowest_first = sorted(statements, key=lambda s: (not s.claims, len(s.outcomes), -len(s.claims)))
    paying = [statement for statement in narrowest_first if statement.claims]
    holding = [{o: met for o in sorted(s.outcomes) if (met := matcher.met(s, o))} for s in paying]

    explained: dict[int, list[_Explanation]] = {}
    confirmed: set[tuple[int, int]] = set()
    sources: dict[int, Statement] = {}
    for statement, places in zip(paying, holding, strict=True):
        for outcome, met in places.items():
            players = {player for assignment in met for player in assignment}
            explained.setdefault(outcome, []).append((statement, players, len(places) == 1))
            if statement.placed or len(statement.claims) == scene.size:
                sources.setdefault(outcome, statement)
            is_spelled_out = len(players) <= len(statement.claims) or statement.claims[0].owner.everyone
            if (
                statement.pinned
                and is_spelled_out
                and len(met) == len(list(matcher.assignments(statement, outcome)))
            ):
                confirmed.update((outcome, player) for player in players)

    share = _share_explained(statements, explained, matcher)
    breaches: list[Breach] = []
    blamed: set[int] = set()
    for statement, places in zip(paying, holding, strict=True):
        failing = [
            outcome
            for outcome in sorted(statement.outcomes - places.keys())
            if not _is_excused(statement, explained.get(outcome, ()), scene)
        ]
        if places:  # then only an outcome that nothing else speaks of can be held against it
            failing = [o for o in failing if o not in blamed] if statement.sweeping else []
        elif not statement.placed:  # a number that belongs nowhere matters if some payoff lacks a number
            failing = failing if share < 1 else []
        elif not failing and not any(matcher.holds(statement, outcome) for outcome in scene.everything):
            failing = sorted(statement.outcomes)
        if failing and (statement.placed or _is_unpaid(statement, matcher)):
            certain = bool(places) or statement.sweeping or len(failing) == 1
            breaches.append(Breach(statement, tuple(failing), certain, bool(places)))
            blamed.update(failing)
    for breach in reversed(breaches):
        sources.update(dict.fromkeys(breach.outcomes if breach.certain else (), breach.statement))
    for statement in narrowest_first:
        for outcome in statement.outcomes if statement.placed else ():
            sources.setdefault(outcome, statement)
    return Evidence(breaches, confirmed, sources)


def _share_explained(
    statements: Sequence[Statement], explained: Mapping[int, Sequence[_Explanation]], matcher: Matcher
) -> float:
    read = {claim.amount.span for statement in statements for claim in statement.claims}
    unread = {matcher.value(amount) for amount in matcher.amounts if amount.span not in read}
    has_a_source = [
        value in unread or any(player in players for _, players, _ in explained.get(outcome, ()))
        for outcome, paid in enumerate(matcher.scene.payoffs)
        for player, value in enumerate(paid)
    ]
    return sum(has_a_source) / max(len(has_a_source), 1)


def _is_unpaid(statement: Statement, matcher: Matcher) -> bool:
    """A loose list of numbers may be about several outcomes, so it takes one that is never paid."""
    is_owned = all(claim.owner.known for claim in statement.claims)
    if len(statement.claims) == 1:
        return statement.claims[0].owner.sure
    if is_owned and matcher.scene.size == 2:
        return True
    singles = (replace(statement, claims=(claim,)) for claim in statement.claims)
    return any(not any(matcher.holds(single, o) for o in matcher.scene.everything) for single in singles)


def _is_excused(statement: Statement, others: Sequence[_Explanation], scene: Scene) -> bool:
    """Whether other statements give this outcome's payoffs: it is an exception, or was never meant."""
    players: set[int] = set()
    is_the_rest = statement.outcomes == scene.everything
    for other, paid, only_here in others:
        if not statement.sweeping or is_the_rest or other.placed or (only_here and not statement.anonymous):
            players |= paid
    first = statement.claims[0].owner
    named = {claim.owner.player for claim in statement.claims if claim.owner.player is not None}
    needed = scene.size if first.everyone and not first.role else len(statement.claims)
    return players >= named and len(players) >= needed
