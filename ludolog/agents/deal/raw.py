"""A model that negotiates with no workflow: it is told the rules, and answers with its move."""

import re
from dataclasses import dataclass

from ludolog.agents.deal.referee import DealMove, DealView, describe_values
from ludolog.agents.deal.rules import ITEMS, describe
from ludolog.agents.model_client import ModelClient
from ludolog.agents.transcript import Unreadable
from ludolog.backends.protocol import Grammar
from ludolog.prompts import render

_LOCAL_TOKENS = 64
_COUNTING = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER_WORDS = {"no": 0, "a": 1, **{word: number for number, word in enumerate(_COUNTING)}}
_AMOUNT = re.compile(rf"(?<![\w.])(-?[0-9]{{1,6}}|{'|'.join(_NUMBER_WORDS)}) ({'|'.join(ITEMS)})s?\b")
_FORMS = "Write `Move: accept`, `Move: walk away`, or such as `Move: take 1 book, 0 hats, 2 balls`."


@dataclass(frozen=True)
class RawNegotiator:
    client: ModelClient
    chat: bool = False

    def respond(self, view: DealView) -> DealMove:
        history = [
            (p.side == view.side, describe(p.offer.shares[view.side]), p.message) for p in view.proposals
        ]
        question = render(
            "arena/deal_raw.j2",
            counts=describe(view.counts),
            values=describe_values(view.values),
            history=history,
            offers_left=view.offers_left,
        )
        text = self.client.write(
            self.client.opening("arena/deal_raw_system.j2"),
            question,
            local_tokens=_LOCAL_TOKENS,
            lead="Move:",
            constraint=Grammar(_grammar(view, self.chat)),
            complaint=view.complaint,
        )
        return read_move(text)


def _grammar(view: DealView, chat: bool) -> str:
    amounts = (
        " | ".join(f'"{n} {item}{"" if n == 1 else "s"}"' for n in range(count + 1))
        for item, count in zip(ITEMS, view.counts, strict=True)
    )
    moves = ['"accept"', '"walk away"'] if view.on_table else []
    if view.offers_left:
        moves.append('"take " ' + ' ", " '.join(f"({amount})" for amount in amounts))
    message = r' "\nMessage: " [^\n.!?]{1,90} [.!?]' if chat else ""
    return f'root ::= " " ({" | ".join(moves)}){message}'


def read_move(text: str) -> DealMove:
    """The move on the last `Move:` line, or in the first line where there is no such label."""
    lines = [line.strip() for line in re.sub(r"[*`_#]", "", text).split("\n") if line.strip()]
    labelled = {key.strip().lower(): rest.strip() for key, _, rest in (line.partition(":") for line in lines)}
    move = labelled.get("move", lines[0] if lines else "").lower().removeprefix("i ")
    message = labelled.get("message", "").strip('"')
    if re.match(r"accept\b", move):
        return DealMove("accept", message=message)
    if re.match(r"(walk away|leave|no deal)\b", move):
        return DealMove("leave", message=message)
    # What follows "you" or "give" is the other side's share, which is the rest in any case.
    own_part = re.split(r"\b(?:you|they|give|giving|leave|leaving)\b", move)[0]
    amounts = _AMOUNT.findall(own_part)
    taken = {item: _NUMBER_WORDS[n] if n in _NUMBER_WORDS else int(n) for n, item in amounts}
    if re.match(r"(take|keep)\b", move) and len(taken) == len(amounts) and (taken or "nothing" in own_part):
        return DealMove("offer", tuple(taken.get(item, 0) for item in ITEMS), message)
    raise Unreadable(f"No move could be read. {_FORMS}")
