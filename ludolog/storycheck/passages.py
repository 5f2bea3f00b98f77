"""A sentence with its players, actions and amounts picked out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ludolog.diagnostics import Span
from ludolog.english import Amount, Word, words
from ludolog.english.signs import GAIN_WORDS, PAYING
from ludolog.english.words import text_at, word_set
from ludolog.storycheck.names import Lexicon, What, Who, name_words
from ludolog.storycheck.scene import Scene

CONDITIONALS = word_set("if when whenever should once suppose provided unless")
GETTING = (
    GAIN_WORDS
    | PAYING
    | word_set(
        "worth leave leaves leaving left mean means take takes taking end ends ending award awards awarded "
        "hand hands handing return returns returning obtain obtains obtaining rate rates land lands landing"
    )
)
_OPTION_LINK = re.compile(r"(?:\s*(?:%|[a-z]+))?(?:,\s*|,?\s+or\s+)")
_CHOOSING = word_set(
    "bid bids bidding charge charges charging choose chooses choosing pick picks picking offer offers "
    "offering set sets setting demand demands claim claims contribute contributes produce produces price"
)


@dataclass(frozen=True)
class Number:
    """An amount that may be a payoff, and the words that it takes up."""

    first: int
    end: int
    amount: Amount


@dataclass(frozen=True)
class Passage:
    """A sentence, or a cell of a table. Positions in it count words."""

    span: Span
    tokens: Sequence[Word]
    players: Sequence[Who]
    actions: Sequence[What]
    numbers: Sequence[Number]

    def text(self, index: int) -> str:
        return text_at(self.tokens, index)

    def texts(self, zone: range) -> list[str]:
        return [token.text for token in self.tokens[zone.start : zone.stop]]

    def find(self, wanted: frozenset[str], zone: range) -> list[int]:
        return [index for index in zone if self.text(index) in wanted]

    def players_in(self, zone: range) -> list[Who]:
        return [who for who in self.players if who.first in zone]

    def actions_in(self, zone: range) -> list[What]:
        return [what for what in self.actions if what.first in zone]

    @property
    def whole(self) -> range:
        return range(len(self.tokens))


def passage(story: str, span: Span, lexicon: Lexicon, amounts: Sequence[Amount]) -> Passage:
    tokens = words(story, span)
    actions = lexicon.actions(tokens)
    numbers = []
    offered = _offered(story, amounts, lexicon.scene)
    for amount in amounts:
        inside = [i for i, t in enumerate(tokens) if t.start < amount.span.end and t.end > amount.span.start]
        if not inside:
            continue
        number = Number(inside[0], inside[-1] + 1, amount)
        actions = [what for what in actions if not number.first <= what.first < number.end]
        named = frozenset(
            a for menu in lexicon.scene.menus for a in menu if str(amount.value) in name_words(a)
        )
        counts_choices = amount.spelled and amount.value == 2 and any(a.first == number.end for a in actions)
        if counts_choices or amount in offered:
            continue
        if named and (_is_chosen(tokens, number) or amount.value not in lexicon.scene.magnitudes):
            actions = [
                what
                for what in actions
                if not (what.names >= named and 0 <= number.first - what.end + 1 <= 3)
            ]
            actions.append(What(number.first, number.end, named))
        elif not amount.incidental:
            numbers.append(number)
    players = [
        w
        for w in lexicon.players(tokens)
        if not any(n.first <= w.first < n.end for n in numbers) or w.end - w.first > 1
    ]
    return Passage(span, tokens, players, sorted(actions, key=lambda what: what.first), numbers)


def _offered(story: str, amounts: Sequence[Amount], scene: Scene) -> list[Amount]:
    """The numbers of "bid 10, 20 or 30", where they are the game's actions."""
    offered: list[Amount] = []
    run: list[Amount] = []
    for amount in (amount for amount in amounts if amount.value in scene.sizes.values()):
        link = _OPTION_LINK.fullmatch(story, run[-1].span.end, amount.span.start) if run else None
        run = [*run, amount] if link else [amount]
        offered += run if link and "or" in link[0].split() else []
    return offered


def _is_chosen(tokens: Sequence[Word], number: Number) -> bool:
    """As in "bids 10", or "and Bo 20" before the comma that ends a condition."""
    before = [token.text for token in tokens[: number.first]]
    if _CHOOSING.intersection(before[-2:] if before[-1:] in (["of"], ["at"]) else before[-1:]):
        return True
    opened = max((i for i, text in enumerate(before) if text in CONDITIONALS), default=None)
    return opened is not None and "," not in before[opened:] and bool(_CHOOSING.intersection(before[opened:]))
