"""Works out payoffs that go by how many players take an option: crowding, shared sums, public goods."""

from collections.abc import Sequence
from fractions import Fraction

from ludolog.formalize.guided.fitting.staging import Staging
from ludolog.formalize.guided.reader import Reading
from ludolog.formalize.guided.reader.facts import Fact
from ludolog.formalize.guided.rules.terms import Share, Term, share_in, terms_of

_MOST_TERMS_FOR_TWO = 4
"""With more numbers, a story lists its outcomes."""


def _part(share: Share | None, options: Sequence[int], player: int, among: Sequence[int]) -> Fraction:
    """`player`'s part of a sum that `among` divide."""
    favoured = [
        p
        for p in among
        if share and (p == share.player or (share.player is None and options[p] == share.option))
    ]
    if (
        share
        and share.player is not None
        and share.option is not None
        and options[share.player] != share.option
    ):
        favoured = []
    if not share or len(favoured) != 1 or len(among) == 1:
        return Fraction(1, len(among))
    return share.part if player in favoured else (1 - share.part) / (len(among) - 1)


def _payoff(
    terms: Sequence[Term], share: Share | None, options: Sequence[int], player: int
) -> tuple[Fraction, Term] | None:
    """Where only one option has a value, it is everyone's. Otherwise each has the value of their own."""
    values = [term for term in terms if term.kind == "value"]
    public = len({term.option for term in values}) < 2
    mine = [term for term in terms if not term.players or player in term.players]

    def count(term: Term) -> int:
        return sum(option == term.option for option in options)

    holding = [
        term
        for term in mine
        if term.kind == "value"
        and (public or term.option == options[player])
        and (term.takers is None or count(term) in term.takers)
    ]
    added = [(t.amount.payoff * count(t), t) for t in mine if t.kind == "per taker"]
    if holding:
        base = max(holding, key=lambda t: (bool(t.players), -len(t.takers or range(len(options) + 2))))
        among = [p for p, option in enumerate(options) if public or option == options[player]]
        part = _part(share, options, player, among) if base.split or share else 1
        added.insert(0, (base.amount.payoff * part, base))
    elif not added:
        return None
    added += [(t.amount.payoff, t) for t in mine if t.kind == "extra" and t.option == options[player]]
    return sum((value for value, _ in added), Fraction(0)), added[0][1]


def by_headcount(staging: Staging) -> Reading | None:
    script = staging.script
    if not script.cast.shared or script.verdict:
        return None
    terms, share = terms_of(script), share_in(script)
    works_out = share or any(term.kind != "value" or term.split for term in terms)
    counts = script.size > 2 and any(term.takers for term in terms)
    kinds = [(t.kind, t.option, t.takers, t.players) for t in terms]
    if (
        not (works_out or counts)
        or (script.size == 2 and len(terms) > _MOST_TERMS_FOR_TWO)
        or len(set(kinds)) < len(kinds)
    ):
        return None
    payoffs = {}
    for leaf, pattern in staging.shape.leaves.items():
        for player in range(script.size):
            if not (found := _payoff(terms, share, leaf, player)):
                return None
            payoffs[leaf, player] = Fact(pattern, player, found[0], found[1].amount.sentence, found[1].amount)
    return Reading(script.cast, staging.shape, payoffs)
