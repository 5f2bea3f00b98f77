"""Goes through a story's sentences, pairing each number with its outcomes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ludolog.english.words import word_set
from ludolog.formalize.rules.cases import DIFFERENT, SAME
from ludolog.formalize.rules.conditions import (
    OTHERWISE,
    REVERSED,
    Condition,
    headcount,
    headcounts,
    mirrored,
    swapped,
)
from ludolog.formalize.rules.facts import Fact
from ludolog.formalize.rules.frames import Frame, Settled, frames
from ludolog.formalize.rules.mentions import ActionMention, within
from ludolog.formalize.rules.owners import Owner
from ludolog.formalize.rules.payments import payments
from ludolog.formalize.rules.scene import Scene
from ludolog.formalize.rules.segments import Sentence
from ludolog.formalize.rules.vocabulary import EVERYONE, ORDINALS

_MAJORITY = re.compile(r"\b(majority|(more|most) votes)\b", re.IGNORECASE)
_WINNER = re.compile(r"\b(winner|loser)\b")
_OF_ANYONE = word_set("one who whoever someone anyone against")


class _Walk:
    """Carries what earlier words have settled: the last condition, and choices that still stand."""

    def __init__(self, scene: Scene, settled: Settled, carry_over: bool) -> None:
        self.facts: list[Fact] = []
        self._scene, self._settled, self._carry_over = scene, settled, carry_over
        self._by_majority = scene.size > 2 and bool(_MAJORITY.search(scene.story.text))
        self._last_facts: list[Fact] = []
        self._last: Condition | None = None
        self._pending: Condition | None = None  # from a sentence that had no numbers
        self._standing: dict[int, int] = {}
        self._wins: list[Condition] = []  # from "water beats fire"
        # These three last for one sentence.
        self._inherited: dict[int, int] = {}
        self._payee: Owner | None = None
        self._earlier: list[Condition] = []

    def read(self, sentence: Sentence) -> None:
        self._inherited = dict(self._standing) if self._carry_over else {}
        self._payee, self._earlier = None, []
        found = list(frames(self._scene, sentence.number, sentence.mentions, self._settled))
        if not sentence.numbers:
            self._note_context(sentence, found)
        start, stop = 0, len(sentence.tokens)
        for frame in found:
            numbers = [at for at in sentence.numbers if at in frame.consequence]
            if frame.first >= start and self._is_one_statement(sentence, numbers):
                self._read_freely(sentence, range(start, frame.first))
                self._pay(sentence, frame.consequence, numbers, frame.condition)
                start = frame.consequence.stop
        self._read_freely(sentence, range(start, stop))
        tail = range(sentence.numbers[-1] + 1 if sentence.numbers else 0, stop)
        if self._scene.cast.shared and self._scene.size == 2 and REVERSED.search(sentence.said(tail)):
            self.facts += self._reversed(found[0].condition if found and not sentence.numbers else None)

    def _reversed(self, condition: Condition | None) -> list[Fact]:
        """The last payoffs with the players exchanged: under `condition`, or else in the mirror case."""
        return [
            replace(fact, pattern=pattern, player=1 - fact.player)
            for fact in self._last_facts
            for pattern in (
                condition.patterns if condition and not condition.by_role else [swapped(fact.pattern)]
            )
        ]

    def _is_one_statement(self, sentence: Sentence, numbers: Sequence[int]) -> bool:
        """ "If both share, each gets 3; sharing alone gets 0" holds a second condition."""
        gaps = [range(first, second) for first, second in pairwise(numbers)]
        figures = sum(not amount.is_idiom for at in numbers if (amount := sentence.tokens[at].amount))
        moves_on = any(";" in sentence.said(gap) and sentence.cues(gap) for gap in gaps)
        return bool(numbers) and figures <= self._scene.size and not moves_on

    def _note_context(self, sentence: Sentence, found: Sequence[Frame]) -> None:
        """ "Suppose that Ann goes left." holds for the sentences that follow."""
        mentions = sentence.mentions
        for first, second in pairwise(mentions if self._scene.cast.shared else ()):
            verb = sentence.said(range(first.end, second.first))
            if re.fullmatch(r"\w+s( over| against)?( an?| the)?", verb) and first.targets != second.targets:
                self._wins.append(headcount(self._scene.cast, first.targets[0][1], 1, second.targets[0][1]))
        if any(token.text in ("or", "whether") for token in sentence.tokens):
            targets = {target for mention in mentions for target in mention.targets}
            listed = {d for d, option in targets if any(other == d and o != option for other, o in targets)}
            mentions = [mention for mention in mentions if not any(d in listed for d, _ in mention.targets)]
        whole = range(len(sentence.tokens))
        self._pending = found[0].condition if found else sentence.condition(whole, mentions, {})
        if self._pending and len(self._pending.patterns) == 1 and not self._pending.complete:
            self._standing |= dict(self._pending.patterns[0])

    def _read_freely(self, sentence: Sentence, extent: range) -> None:
        for statement, numbers in sentence.statements(extent):
            before = range(statement.start, numbers[0])
            lead, settled = sentence.lead(before)
            mentions = lead if settled else lead + self._trailing(sentence, statement, numbers[-1], lead)
            if self._wins and not mentions and _WINNER.search(sentence.said(statement)):
                for win in self._wins:
                    self._pay(sentence, statement, numbers, win)
                continue
            condition = self._condition(sentence, before if settled else statement, numbers, mentions)
            if condition is None:
                continue
            conditions = self._respectively(sentence, statement, numbers, mentions)
            for number, each in zip(numbers, conditions, strict=False):
                self._pay(sentence, range(statement.start, number + 1), [number], each)
            if not conditions:
                self._pay(sentence, statement, numbers, condition)
                self._remember(
                    condition, sentence.condition(before, lead[:1], {}) if lead else None, len(numbers)
                )

    def _trailing(
        self, sentence: Sentence, statement: range, last: int, lead: Sequence[ActionMention]
    ) -> list[ActionMention]:
        """The mentions after a statement's `last` number that add to its lead."""
        ends = (at for at in range(last, statement.stop) if sentence.tokens[at].text in ("or", "same"))
        decided = {mention.targets[0][0] for mention in lead if len(mention.targets) == 1}
        after = within(sentence.mentions, range(last + 1, next(ends, statement.stop)))
        return [mention for mention in after if not all(d in decided for d, _ in mention.targets)]

    def _condition(
        self, sentence: Sentence, scope: range, numbers: Sequence[int], mentions: Sequence[ActionMention]
    ) -> Condition | None:
        cast, said, last = self._scene.cast, sentence.said(scope), self._last
        if cast.by_turns:
            return self._turn(said, mentions)
        if last and not mentions and len(cast.decisions) == 2 and REVERSED.search(said):
            return last if last.by_role else mirrored(last)
        set_phrase = any(pattern.search(said) for pattern in (OTHERWISE, SAME, DIFFERENT))
        if last and last.lead is not None and not mentions and not set_phrase and sentence.cues(scope):
            # "20 for a lone driver, 30 each for two" goes on about the option last spoken of.
            targets = tuple((decision, last.lead) for decision in range(len(cast.decisions)))
            mentions = [ActionMention(scope.start, scope.start, targets)]
        of_anyone = _OF_ANYONE.intersection(said.split()[: numbers[0] - scope.start]) or said.startswith(
            ("a ", "an ")
        )
        positional = (
            len(numbers) > 1
            and not (of_anyone and not self._names_players(sentence))
            and not any(m.names_doer for m in sentence.mentions)
        )
        condition = sentence.condition(scope, mentions, self._inherited, positional)
        if condition and not condition.complete and self._by_majority and cast.shared:
            (_, option), *_ = condition.patterns[0]
            majorities = range(self._scene.size // 2 + 1, self._scene.size + 1)
            return replace(headcounts(cast, option, majorities), even=True)
        condition = condition or (None if self._earlier else self._pending)
        if (
            condition is None
            and self.facts
            and (len(numbers) == self._scene.size or EVERYONE.intersection(said.split()))
        ):
            self._scene.ask.doubt(
                f"“{self._scene.story.quote(sentence.tokens)}” was taken for the outcomes left over."
            )
            return Condition((frozenset(),), even=True)
        return condition

    def _turn(self, said: str, mentions: Sequence[ActionMention]) -> Condition | None:
        """Turns are told in order: the same move again is the next turn, and its rival the last one's."""
        last_turn, last_option = next(iter(self._last.patterns[0])) if self._last else (-1, None)
        option = mentions[-1].targets[0][1] if mentions else last_option
        counted = [ORDINALS[word] for word in said.split() if word in ORDINALS]
        turn = counted[0] if counted else last_turn + (last_option in (None, option))
        return None if option is None else Condition((frozenset({(turn, option)}),), complete=False)

    @staticmethod
    def _names_players(sentence: Sentence) -> bool:
        return len({sentence.player(at) for at in range(len(sentence.tokens))} - {None}) > 1

    def _remember(self, condition: Condition, opening: Condition | None, count: int) -> None:
        if len(condition.patterns) != 1:
            return
        taken = dict(condition.patterns[0])
        ends_the_game = len(taken) == 1 and count == self._scene.size and not self._scene.cast.by_turns
        self._inherited = {} if ends_the_game else taken
        if opening and len(opening.patterns) == 1 and len(self._earlier) == 1:
            if ends_the_game:
                self._standing = {}
            elif opening.patterns != condition.patterns:
                self._standing |= dict(opening.patterns[0])

    def _respectively(
        self, sentence: Sentence, extent: range, numbers: Sequence[int], mentions: Sequence[ActionMention]
    ) -> list[Condition]:
        """ "Tennis yields it 2 and 7, respectively": one owner, and a condition for each number."""
        if "respectively" not in sentence.said(extent):
            return []
        every = within(sentence.mentions, extent)
        decisions = [[decision for decision, _ in mention.targets] for mention in every]
        varied = [m for m, own in zip(every, decisions, strict=True) if decisions.count(own) == len(numbers)]
        if len(varied) == len(numbers) and not self._scene.cast.shared:
            fixed = [mention for mention in every if mention not in varied]
            found = [sentence.condition(extent, [*fixed, mention], self._inherited) for mention in varied]
        elif len(self._earlier) == len(numbers) and self._payee and len(mentions) == 1:
            found = [
                sentence.condition(extent, mentions, dict(c.patterns[0])) for c in self._earlier if c.patterns
            ]
        else:
            return []
        return [condition for condition in found if condition]

    def _default_owner(self, sentence: Sentence, condition: Condition) -> Owner | None:
        if self._payee:
            return self._payee
        subject = next(
            (p for at in range(sentence.numbers[0]) if (p := sentence.player(at)) is not None), None
        )
        if subject is None and not self._scene.cast.shared and sentence.mentions:
            subject = self._scene.cast.decisions[sentence.mentions[0].targets[0][0]].player
        return None if subject is None or condition.even else Owner("player", subject)

    def _pay(self, sentence: Sentence, extent: range, numbers: Sequence[int], condition: Condition) -> None:
        default = self._default_owner(sentence, condition)
        owners, self._last_facts = payments(self._scene, sentence.number, extent, numbers, condition, default)
        self.facts += self._last_facts
        self._payee = owners[0] if len(owners) == 1 and owners[0].kind == "player" else None
        self._last, self._pending = condition, None
        self._earlier.append(condition)


def stated_facts(scene: Scene, settled: Settled, *, carry_over: bool) -> list[Fact]:
    """With `carry_over`, a choice that opens one sentence still stands in the next."""
    walk = _Walk(scene, settled, carry_over)
    for number in range(len(scene.story.sentences)):
        walk.read(Sentence(scene, number))
    return walk.facts
