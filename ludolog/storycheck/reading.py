"""One pass over the whole story, with one guess at who its words stand for."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ludolog.analysis.budget import StepBudget
from ludolog.diagnostics import Span
from ludolog.english import Amount, amounts, sentences, tables, words
from ludolog.english.words import word_set
from ludolog.storycheck.claims import Statement
from ludolog.storycheck.conditions import read_condition
from ludolog.storycheck.names import Cast, Lexicon
from ludolog.storycheck.passages import Passage, Tenor, passage
from ludolog.storycheck.scene import Outcomes, Scene
from ludolog.storycheck.statements import read_statements
from ludolog.storycheck.tabular import table_statements

_NUMBER_NOUNS = word_set(
    "payoff payoffs number numbers figure figures entry entries profit profits cell cells pair pairs score "
    "scores amount amounts value values cost costs listed written given shown list lists"
)
_COMPARING = re.compile(
    r"\b(?:twice|double|splits? (?:it|them)|half (?:of )?(?:that|what)"
    r"|as (?:much|many)|the same (?:as|amount)|likewise|(?:more|less) than)\b",
    re.IGNORECASE,
)
_ORDERING = word_set("first second last before after left right order reversed precedes follows then")
_LARGEST_COUNT = 6
_MOVING = word_set("move moves go goes choose chooses act acts decide decides pick picks play plays")


class ParsedStory:
    """What can be read from the text before looking at any game."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.amounts = _without_counts(amounts(text))
        self.compares = bool(_COMPARING.search(text))
        """Some payoff may be given by way of another."""
        self.tables = tables(text)
        self.sentences = [
            span
            for span in sentences(text)
            if not any(t.span.start < span.end and span.start < t.span.end for t in self.tables)
        ]
        self.words = words(text)
        self.vocabulary = frozenset(word.text for word in self.words if word.text[0].isalnum())


def _tenor(found: Sequence[Amount], scene: Scene) -> Tenor:
    """A game with several gains and several losses is a reason to read each number's sign by itself."""
    signs = Counter(value > 0 for paid in scene.payoffs for value in paid if value)
    likely = [amount for amount in found if amount.value and not amount.incidental]
    losses = sum(amount.loss for amount in likely)
    if losses > 2 and 4 * losses >= 3 * len(likely) and min(signs[True], signs[False]) < 2:
        return "costs"
    return "signed" if not losses and any(amount.value < 0 for amount in likely) else "plain"


def _without_counts(found: list[Amount]) -> list[Amount]:
    """A story that writes its payoffs in digits spells out its counts: "it takes two"."""
    spelled = [a for a in found if a.spelled and a.value and not (a.unit or a.incidental)]
    if sum(not (a.spelled or a.incidental) for a in found) < max(len(spelled), 2):
        return found
    counts = {amount.span for amount in spelled if amount.value <= _LARGEST_COUNT}
    return [replace(amount, incidental=True) if amount.span in counts else amount for amount in found]


@dataclass(frozen=True)
class Reading:
    cast: Cast
    prose: Sequence[Passage]
    statements: Sequence[Statement]
    order_is_unclear: bool = False
    """The story seems to say whose number comes first, in words that were not understood."""

    def named_players(self) -> list[int]:
        """In the order in which the story first names them."""
        return list({who.player: None for text in self.prose for who in text.players})


def read_story(story: ParsedStory, scene: Scene, cast: Cast, budget: StepBudget) -> Reading:
    lexicon = Lexicon(scene, story.vocabulary, cast)
    starts = [amount.span.start for amount in story.amounts]
    tenor = _tenor(story.amounts, scene)
    cost = sum(map(len, scene.menus)) + scene.size

    def read(span: Span, label: bool = False) -> Passage:
        budget.spend(cost * (1 + (span.end - span.start) // 20))
        inside = story.amounts[bisect_left(starts, span.start) : bisect_left(starts, span.end)]
        return passage(story.text, span, lexicon, inside, tenor, label=label)

    prose = [read(span) for span in story.sentences]
    declared = _declared_order(scene, prose)
    named = Reading(cast, prose, ()).named_players()
    order = declared or (named if len(named) == scene.size else cast.order)
    statements: list[Statement] = []
    heading: Sequence[Outcomes] = ()
    for text in prose:
        budget.spend(len(text.numbers) * (len(scene.histories) + len(text.tokens)) // 10)
        statements += read_statements(scene, text, order, heading, statements[-2:], bool(declared))
        if text.text(len(text.tokens) - 1) == ":" and not text.numbers:  # "If Ann holds:" over a list
            heading = (
                read_condition(scene, text, text.whole, clause=True).lasting if len(text.actions) == 1 else ()
            )
        elif "\n" not in story.text[text.span.end : text.span.end + 2]:
            heading = ()
    for table in story.tables:
        statements += table_statements(scene, table, read, prose, order, bool(declared))
    speaks_of_order = any(
        text.find(_NUMBER_NOUNS, text.whole) and text.find(_ORDERING, text.whole) and not text.numbers
        for text in prose
    )
    return Reading(cast, prose, statements, speaks_of_order and not declared)


def _declared_order(scene: Scene, prose: Sequence[Passage]) -> list[int]:
    """From "payoffs are (Bo, Ann)", or "Bo's profit comes first"."""
    for text in prose:
        nouns = text.find(_NUMBER_NOUNS, text.whole)
        if not nouns or not text.players:
            continue
        firsts = [i for i in text.find(word_set("first"), text.whole) if text.text(i - 1) not in _MOVING]
        firsts += [
            i
            for i in text.find(word_set("left"), text.whole)
            if text.texts(range(max(i - 2, 0), i)) == ["on", "the"] and not text.actions
        ]
        seconds = [
            i for i in text.find(word_set("second last"), text.whole) if text.text(i - 1) not in _MOVING
        ]
        if (
            seconds
            and not firsts
            and scene.size == 2
            and len({who.player for who in text.players}) == 1
            and not text.numbers
        ):
            return [1 - text.players[0].player, text.players[0].player]
        if firsts and scene.size == 2:
            ahead = text.text(firsts[0] + 1) in _NUMBER_NOUNS
            side = range(firsts[0], len(text.tokens)) if ahead else range(firsts[0])
            nearest = min(text.players_in(side) or text.players, key=lambda who: abs(who.first - firsts[0]))
            return [nearest.player, 1 - nearest.player]
        heading = text.players_in(range(text.numbers[0].first if text.numbers else len(text.tokens)))
        owners = [who for who in heading if who.end + (text.text(who.end) in ("_", "'s")) in nouns]
        following = [who for who in text.players if who.first > nouns[0]]
        listed = owners if len(owners) == scene.size else following[: scene.size]
        if len({who.player for who in listed}) == scene.size:
            between = range(listed[0].first, listed[-1].first)
            if not text.actions_in(between) and not any(number.first in between for number in text.numbers):
                return [who.player for who in listed]
    return []
