"""One pass over the whole story, with one guess at who its words stand for."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from ludolog.diagnostics import Span
from ludolog.english import Amount, in_one_unit, payoff_tables, sentences, words
from ludolog.english.amounts import amounts_in_plain_text
from ludolog.english.words import word_set
from ludolog.storycheck.claims import Statement
from ludolog.storycheck.conditions import read_condition
from ludolog.storycheck.matching import Matcher
from ludolog.storycheck.names import Cast, Lexicon
from ludolog.storycheck.passages import Passage, passage
from ludolog.storycheck.placing import in_order_of_play
from ludolog.storycheck.results import Finding
from ludolog.storycheck.scene import Outcomes, Scene
from ludolog.storycheck.statements import read_statements
from ludolog.storycheck.tables import TableContext, missing_actions, table_readings

_NUMBER_NOUNS = word_set(
    "payoff payoffs number numbers figure figures entry entries profit profits cell cells pair pairs score "
    "scores amount amounts value values cost costs listed written given shown list lists"
)
_ORDERING = word_set("first second last before after left right order reversed precedes follows then")
_MOVING = word_set("move moves go goes choose chooses act acts decide decides pick picks play plays")


class ParsedStory:
    """What can be read from the text before looking at any game."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tables = payoff_tables(text)
        cells = [n for table in self.tables for row in table.cells for cell in row for n in cell]
        prose = text
        for table in self.tables:
            prose = prose[: table.span.start] + "\n" * len(table.span.of(text)) + prose[table.span.end :]
        self.sentences = sentences(prose)
        found = in_one_unit(amounts_in_plain_text(prose))
        self.amounts = sorted(
            [*found, *(Amount(n.span, n.span, n.value) for n in cells)], key=lambda a: a.span
        )
        self.words = words(text)
        self.vocabulary = frozenset(word.text for word in self.words if word.text[0].isalnum())


@dataclass(frozen=True)
class Reading:
    cast: Cast
    prose: Sequence[Passage]
    statements: Sequence[Statement]
    order_is_unclear: bool = False
    """The story seems to say whose number comes first, in words that were not understood."""
    findings: Sequence[Finding] = ()

    def named_players(self) -> list[int]:
        """In the order in which the story first names them."""
        return list({who.player: None for text in self.prose for who in text.players})


def read_statements_of(story: ParsedStory, matcher: Matcher, cast: Cast) -> Reading:
    scene, budget = matcher.scene, matcher.budget
    lexicon = Lexicon(scene, story.vocabulary, cast)
    starts = [amount.span.start for amount in story.amounts]
    cost = sum(map(len, scene.menus)) + scene.size

    def read(span: Span) -> Passage:
        budget.spend(cost * (1 + (span.end - span.start) // 20))
        inside = story.amounts[bisect_left(starts, span.start) : bisect_left(starts, span.end)]
        return passage(story.text, span, lexicon, inside)

    prose = [read(span) for span in story.sentences]
    declared = _declared_order(scene, prose)
    named = Reading(cast, prose, ()).named_players()
    everyone = [*named, *(player for player in range(scene.size) if player not in named)]
    order = declared or (everyone if len(named) + 1 >= scene.size else cast.order)
    statements: list[Statement] = []
    heading: Sequence[Outcomes] = ()
    for text in prose:
        budget.spend(len(text.numbers) * (len(scene.histories) + len(text.tokens)) // 10)
        statements += read_statements(scene, text, order, heading, statements[-2:])
        if text.text(len(text.tokens) - 1) == ":" and not text.numbers:  # "If Ann holds:" over a list
            heading = (
                read_condition(scene, text, text.whole, clause=True).lasting if len(text.actions) == 1 else ()
            )
        elif "\n" not in story.text[text.span.end : text.span.end + 2]:
            heading = ()
    statements = in_order_of_play(scene, statements)
    context = TableContext(story.text, scene, lexicon, prose, story.tables, declared, named)
    findings = []
    for table in story.tables:
        budget.spend(cost * len(table.cells) * len(table.cells[0]))
        statements += max(table_readings(context, table), key=lambda one: _holding(one, matcher), default=[])
        for label in missing_actions(context, table):
            message = f"The story's table has “{label}”, but the game seems to have no such action."
            findings.append(Finding("story-missing-action", message, table.span))
    speaks_of_order = any(
        text.find(_NUMBER_NOUNS, text.whole) and text.find(_ORDERING, text.whole) and not text.numbers
        for text in prose
    )
    return Reading(cast, prose, statements, speaks_of_order and not declared, findings)


def _holding(statements: Sequence[Statement], matcher: Matcher) -> int:
    return sum(any(matcher.holds(statement, o) for o in statement.outcomes) for statement in statements)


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
