"""The lines in which the negotiator works out one turn.

Each item has a line of plain words to itself, since a small model heeds only the values that stand next to
its choice. Asked for a share or for the other side's values in digits, it copies their last offer.
"""

from collections.abc import Sequence
from typing import Literal

from ludolog.agents.deal.referee import DealMove, DealView
from ludolog.agents.deal.rules import ITEMS, TOTAL_VALUE, Items, Offer, Values, worth
from ludolog.agents.deal.worksheet import (
    KnownLineWriter,
    LineWriter,
    Piece,
    Worksheet,
    item_line,
    numbers,
    share_words,
)
from ludolog.prompts import render

Variant = Literal["belief", "no-belief", "few-shot"]
_LIKINGS = {"little": 1, "much": 3}
"""The weights by which the other side's points are taken to be spread over the kinds of item."""


def blank_sheet(view: DealView) -> Worksheet:
    return Worksheet(
        render(
            "reasoning/negotiator_question.j2",
            counts=item_line("", view.counts),
            values=item_line("my", view.values),
            history=[(p.side == view.side, item_line("", p.offer.shares[p.side])) for p in view.proposals],
            last=not view.offers_left,
        )
    )


def work_turn(sheet: Worksheet, view: DealView, writer: LineWriter, variant: Variant) -> DealMove:
    """The sums use the values and the guesses that were written, right or wrong."""
    written: dict[str, list[str]] = {"liking": [], "value": [], "claim": []}
    for index, item in enumerate(ITEMS):
        if clauses := _clauses(view, index, variant):
            pieces = [piece for clause in clauses.values() for piece in ("; ", *clause)][1:]
            for name, filled in zip(clauses, writer.write(sheet, f"{item}s: ", *pieces, "."), strict=True):
                written[name].append(filled)
    own, likings = tuple(map(int, written["value"])), written["liking"]
    keep = tuple(_claims(n).index(claim) for n, claim in zip(view.counts, written["claim"], strict=False))

    def weigh(call: str, share: Items) -> int:
        writer.write(sheet, call)
        theirs = f", them={_left_to_them(share, view.counts, likings)}" if likings else ""
        sheet.give(f"me={worth(share, own)}{theirs}")
        return worth(share, own)

    asked = weigh("offering()", keep) if own and keep else 0
    if own and view.on_table:
        offered = weigh("accepting()", view.on_table.offer.shares[view.side])
        writer.write(sheet, f"Is {offered} >= {asked}? ", ("yes", "no"))
    kinds = (*(("accept",) if view.on_table else ()), "offer" if view.offers_left else "refuse")
    kind = writer.write(sheet, "move(", kinds, ")")[0]
    return DealMove("offer", keep) if kind == "offer" else DealMove("accept" if kind == "accept" else "leave")


def known_turn(view: DealView, variant: Variant, believed: Values, keep: Items, kind: str) -> KnownLineWriter:
    """Writes a turn that has been decided already."""
    fillings: list[object] = []
    for index, count in enumerate(view.counts):
        blanks = {
            "liking": "much" if believed[index] * count * len(ITEMS) > TOTAL_VALUE else "little",
            "value": view.values[index],
            "claim": _claims(count)[keep[index]],
        }
        fillings += [blanks[name] for name in _clauses(view, index, variant)]
    if view.on_table and variant != "few-shot":
        asked = worth(keep, view.values) if view.offers_left else 0
        fillings.append("yes" if view.on_table.offer.score(view.side, view.values) >= asked else "no")
    return KnownLineWriter([*fillings, kind])


def _clauses(view: DealView, index: int, variant: Variant) -> dict[str, list[Piece]]:
    """The parts of one item's line, each with one blank."""
    count = view.counts[index]
    clauses: dict[str, list[Piece]] = {}
    if variant == "belief":
        theirs = view.on_table.offer.shares[1 - view.side] if view.on_table else None
        evidence = f"they keep {theirs[index]} of {count}, so " if theirs else ""
        clauses["liking"] = [evidence, tuple(_LIKINGS), " to them"]
    if variant != "few-shot":
        clauses["value"] = [numbers(TOTAL_VALUE), " each to me"]
    if view.offers_left:
        clauses["claim"] = ["so " if clauses else "", _claims(count)]
    return clauses


def _claims(count: int) -> tuple[str, ...]:
    return share_words(count, "they get them", "I take")


def _left_to_them(share: Items, counts: Items, likings: Sequence[str]) -> int:
    weights = [_LIKINGS[liking] for liking in likings]
    rest = Offer.giving(0, share, counts).shares[1]
    held = sum(weight * n / count for weight, n, count in zip(weights, rest, counts, strict=True) if count)
    return round(TOTAL_VALUE * held / sum(weights))
