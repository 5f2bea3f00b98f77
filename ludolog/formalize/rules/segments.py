"""Cuts a sentence into statements, each of which has one condition and the numbers paid under it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise

from ludolog.english.words import text_at, word_set
from ludolog.formalize.rules.cases import DIFFERENT, SAME
from ludolog.formalize.rules.conditions import (
    OTHERWISE,
    REGARDLESS,
    REVERSED,
    Condition,
    read_condition,
)
from ludolog.formalize.rules.mentions import ActionMention, action_mentions, within
from ludolog.formalize.rules.scene import Scene
from ludolog.formalize.rules.story import joined
from ludolog.formalize.rules.vocabulary import COUNTS, ORDINALS

_SEPARATORS = {";": 6, "whereas": 5, "but": 5, "while": 4, "or": 4, ",": 2, "and": 1}
_LINKS = word_set(
    "against with when if from for whenever on in at facing versus vs by after provided should however "
    "whatever whichever regardless either no"
)
_QUANTIFIERS = word_set("alone lone neither otherwise")


class Sentence:
    """One sentence as one cast sees it."""

    def __init__(self, scene: Scene, number: int) -> None:
        self.cast, self.number, self.tokens = scene.cast, number, scene.story.sentences[number]
        self.player = partial(scene.referents.player, number)
        self.mentions = [m for m in action_mentions(scene.cast, self.tokens) if not self._is_a_reference(m)]
        spoken = {at for mention in self.mentions for at in range(mention.first, mention.end)}
        self.numbers = [at for at, token in enumerate(self.tokens) if token.amount and at not in spoken]

    def _is_a_reference(self, mention: ActionMention) -> bool:
        """What follows "the same as" is another outcome than the one being told."""
        return "same as" in joined(self.tokens[max(0, mention.first - 4) : mention.first])

    def said(self, extent: range) -> str:
        return joined(self.tokens[extent.start : extent.stop])

    def condition(
        self,
        extent: range,
        mentions: Sequence[ActionMention],
        inherited: Mapping[int, int],
        positional: bool = False,
    ) -> Condition | None:
        return read_condition(self.cast, self.tokens, extent, mentions, self.player, inherited, positional)

    def _is_about_a_doer(self, mention: ActionMention) -> bool:
        """As in "the hoarder" and "the one who hoards"."""
        relative = text_at(self.tokens, mention.first - 1) in ("who", "whoever")
        return mention.names_doer or (self.cast.shared and relative)

    def _quantifies(self, at: int) -> bool:
        token, before = self.tokens[at], text_at(self.tokens, at - 1)
        if self.cast.by_turns:
            return token.text in ORDINALS
        counts = token.text in COUNTS and not token.amount and before not in ("other", "remaining", "the")
        together = token.text in ("both", "all") and before in ("if", "when")
        return self.cast.shared and (
            token.text in _QUANTIFIERS or together or (counts and len(self.cast.players) > 2)
        )

    def cues(self, gap: range) -> list[int]:
        """Where in `gap` a condition is spoken of."""
        said = self.said(gap)
        patterns = (OTHERWISE, REVERSED, SAME, DIFFERENT) if self.cast.shared else (OTHERWISE, REGARDLESS)
        phrases = [
            gap.start + said[: found.start()].count(" ") for p in patterns for found in p.finditer(said)
        ]
        actions = [
            mention.first for mention in within(self.mentions, gap) if not self._is_about_a_doer(mention)
        ]
        return sorted(phrases + actions + [at for at in gap if self._quantifies(at)])

    def lead(self, extent: range) -> tuple[list[ActionMention], Condition | None]:
        """The mentions before a statement's first number, and the condition if they settle the outcome."""
        every = within(self.mentions, extent)
        for mentions in ([mention for mention in every if not self._is_about_a_doer(mention)], every):
            condition = self.condition(extent, mentions, {})
            if condition and condition.complete:
                return mentions, condition
        return every, None

    def _cut(self, gap: range, settled: Condition | None) -> int | None:
        """Where one statement gives way to the next, between two numbers."""
        cues = self.cues(gap)
        if settled and settled.by_role and len(cues) == 1 and text_at(self.tokens, cues[0] - 1) == "the":
            return None  # "A hawk that meets a dove gets 8, and the dove gets 0"
        if not cues:
            return None
        trails = not settled and any(self.tokens[at].text in _LINKS for at in range(gap.start, cues[0] + 1))
        separators = [at for at in gap if self.tokens[at].text in _SEPARATORS]
        if not trails:
            separators = [at for at in separators if at < cues[0]] or separators

        def strength(at: int) -> tuple[int, int]:
            with_comma = text_at(self.tokens, at - 1) == "," or text_at(self.tokens, at + 1) in ("and", "or")
            return _SEPARATORS[self.tokens[at].text] + 2 * with_comma, at if trails else -at

        return max(separators, key=strength) if separators else cues[-1] if trails else gap.start

    def statements(self, extent: range) -> Iterator[tuple[range, list[int]]]:
        numbers = [at for at in self.numbers if at in extent]
        start, group = extent.start, numbers[:1]
        for previous, number in pairwise(numbers):
            cut = self._cut(range(previous + 1, number), self.lead(range(start, group[0]))[1])
            if cut is not None:
                yield range(start, cut), group
                start, group = cut + 1, []
            group.append(number)
        if group:
            yield range(start, extent.stop), group
