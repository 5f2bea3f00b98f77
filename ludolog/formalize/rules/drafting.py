"""Turns a reading into a draft."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from ludolog.english.words import SOFT_HYPHEN
from ludolog.formalize.draft import Draft, Source
from ludolog.formalize.rules import Reading
from ludolog.formalize.rules.facts import Fact
from ludolog.game import Decision, Game, History, Node, Outcome


def _valuer(facts: Sequence[Fact]) -> Callable[[Fact], Fraction]:
    """Described outcomes get their rank. Numbers keep the story's unit, unless it mixes several."""
    if not any(fact.amount for fact in facts):
        levels = {p: sorted({f.value for f in facts if f.player == p}) for p in {f.player for f in facts}}
        return lambda fact: Fraction(levels[fact.player].index(fact.value) + 1)
    amounts = [fact.amount for fact in facts if fact.amount and fact.amount.value]
    largest_scaled = max((abs(amount.value) for amount in amounts if amount.scale > 1), default=0)
    # In "3 million and 4" the unit carries over; in "$900 and $1.2k" it does not.
    scales = {
        amount.scale for amount in amounts if amount.scale > 1 or abs(amount.value) > 20 * largest_scaled
    }
    return lambda fact: fact.value * (fact.amount.scale if fact.amount and len(scales) > 1 else 1)


def _whole(name: str) -> str:
    return name.replace(SOFT_HYPHEN, "")


def draft_from(story: str, reading: Reading, doubts: Sequence[str] = ()) -> Draft:
    cast, shape = reading.cast, reading.shape
    value, players = _valuer(list(reading.payoffs.values())), range(len(cast.players))

    def build(history: History) -> Node:
        if history in shape.leaves:
            facts = (reading.payoffs.get((history, player)) for player in players)
            return Outcome(tuple(value(fact) if fact else Fraction(0) for fact in facts))
        decision = cast.decisions[shape.inner[history]]
        children = tuple(build((*history, index)) for index in range(len(decision.options)))
        unseen = "stage" if history and not shape.sequential else None
        return Decision(
            decision.player, tuple(_whole(option.name) for option in decision.options), children, unseen
        )

    def source(fact: Fact | None) -> Source:
        if fact is None:
            return Source(unsure=True)
        return Source(
            fact.span, " ".join(fact.span.of(story).split()), assumed=not fact.amount, unsure=fact.unsure
        )

    return Draft(
        Game(tuple(_whole(player.name) for player in cast.players), build(())),
        {
            leaf: tuple(source(reading.payoffs.get((leaf, player))) for player in players)
            for leaf in shape.leaves
        },
        missing=tuple(dict.fromkeys(leaf for leaf, _ in reading.gaps)),
        doubts=tuple(doubts),
    )
