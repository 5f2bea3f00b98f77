"""Goes through a story's sentences, pairing each number with its outcomes and its player."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from ludolog.english import Amount, less_is_better
from ludolog.english.signs import LOSS_WORDS
from ludolog.english.words import word_set
from ludolog.formalize.guided.reader.cases import DIFFERENT, SAME, Case, condition_end
from ludolog.formalize.guided.reader.conditions import (
    OTHERWISE,
    REVERSED,
    Condition,
    from_case,
    headcounts,
    mirrored,
    read_condition,
)
from ludolog.formalize.guided.reader.facts import Fact, paid
from ludolog.formalize.guided.reader.mentions import ActionMention, action_mentions
from ludolog.formalize.guided.reader.owners import Owner, Scene, owners_of, role_of
from ludolog.formalize.guided.reader.story import joined, span_of, text_at
from ludolog.formalize.guided.reader.vocabulary import CONDITION_OPENERS, COUNTS, ORDINALS

_SEPARATORS = {";": 6, "whereas": 5, "while": 4, "but": 5, "or": 4, ",": 2, "and": 1}
_LINKS = word_set("against with when if from for whenever on in facing versus vs by after provided should")
_QUANTIFIERS = word_set("alone lone neither otherwise")

Settled = Mapping[Case, tuple[int, ...]]


@dataclass(frozen=True)
class Frame:
    """An if-clause that settles the outcome, and the words that give its consequence."""

    first: int
    consequence: range
    condition: Condition


def _within(mentions: Sequence[ActionMention], extent: range) -> list[ActionMention]:
    return [mention for mention in mentions if mention.first in extent]


def frames(scene: Scene, number: int, mentions: Sequence[ActionMention], settled: Settled) -> Iterator[Frame]:
    tokens = scene.story.sentences[number]
    cases = {case.first: case for case in settled if case.sentence == number}
    stops = [i for i, token in enumerate(tokens) if token.text in CONDITION_OPENERS | {"otherwise"}]
    for first, stop in pairwise([*stops, len(tokens)]):
        leads = (
            first == 0
            or tokens[first - 1].text in (",", ";", ":", "but", "and", "while", "whereas")
            or not any(t.amount for t in tokens[:first])
        )
        if tokens[first].text == "otherwise" or not leads:
            continue
        end = condition_end(tokens, first)
        extent = range(first, end)
        condition = (
            from_case(scene.cast, cases[first], settled[cases[first]])
            if first in cases
            else read_condition(
                scene.cast,
                tokens,
                extent,
                _within(mentions, extent),
                lambda at: scene.referents.player(number, at),
                inherited={},
                positional=False,
            )
        )
        if condition and condition.complete and end < stop:
            yield Frame(first, range(end, stop), condition)


class _Walk:
    """Carries what earlier words have settled: the last condition, and choices that still stand."""

    def __init__(self, scene: Scene, settled: Settled, carry_over: bool) -> None:
        self.scene, self.settled, self.carry_over = scene, settled, carry_over
        self.facts: list[Fact] = []
        self.last_facts: list[Fact] = []
        self.last_condition: Condition | None = None
        self.pending: Condition | None = None
        self.standing: dict[int, int] = {}
        self.by_majority = len(scene.cast.players) > 2 and "majority" in scene.story.text.lower()

    def read(self, number: int) -> None:
        self.number, self.tokens = number, self.scene.story.sentences[number]
        self.mentions = action_mentions(self.scene.cast, self.tokens)
        spoken = {at for mention in self.mentions for at in range(mention.first, mention.end)}
        self.numbers = [at for at, token in enumerate(self.tokens) if token.amount and at not in spoken]
        self.inherited = dict(self.standing) if self.carry_over else {}
        self.default: Owner | None = None
        self.earlier: list[Condition] = []
        if not self.numbers:
            self._note_context()
        start = 0
        for frame in frames(self.scene, number, self.mentions, self.settled):
            numbers = [at for at in self.numbers if at in frame.consequence]
            if (
                frame.first >= start
                and 0 < len(numbers) <= len(self.scene.cast.players)
                and not self._moves_on(numbers)
            ):
                self._stream(range(start, frame.first))
                self._pay(frame.consequence, numbers, frame.condition)
                start = frame.consequence.stop
        self._stream(range(start, len(self.tokens)))
        tail = self.tokens[self.numbers[-1] + 1 if self.numbers else 0 :]
        if self.scene.cast.shared and len(self.scene.cast.players) == 2 and REVERSED.search(joined(tail)):
            self.facts += [
                replace(f, pattern=frozenset((1 - d, o) for d, o in f.pattern), player=1 - f.player)
                for f in self.last_facts
            ]

    def _moves_on(self, numbers: Sequence[int]) -> bool:
        """ "If both share, each gets 3; sharing alone gets 0" holds a second condition."""
        gaps = [range(first, second) for first, second in pairwise(numbers)]
        return any(any(self.tokens[at].text == ";" for at in gap) and self._cues(gap) for gap in gaps)

    def _condition(
        self,
        extent: range,
        mentions: Sequence[ActionMention],
        inherited: Mapping[int, int],
        positional: bool = False,
    ) -> Condition | None:
        return read_condition(
            self.scene.cast,
            self.tokens,
            extent,
            mentions,
            lambda at: self.scene.referents.player(self.number, at),
            inherited=inherited,
            positional=positional,
        )

    def _note_context(self) -> None:
        """ "Suppose that Ann goes left." holds for the sentences that follow."""
        whole = range(len(self.tokens))
        targets = [target for mention in self.mentions for target in mention.targets]
        listed = {d for d, o in targets for other, option in targets if other == d and option != o}
        in_a_listing = any(token.text in ("or", "whether") for token in self.tokens)
        mentions = [m for m in self.mentions if not (in_a_listing and any(d in listed for d, _ in m.targets))]
        frame = next(frames(self.scene, self.number, self.mentions, self.settled), None)
        condition = frame.condition if frame else self._condition(whole, mentions, {}) if mentions else None
        self.pending = condition
        if condition and len(condition.patterns) == 1 and not condition.complete:
            self.standing |= dict(condition.patterns[0])

    def _cues(self, gap: range) -> list[int]:
        """Where in `gap` a condition is spoken of."""
        cues = [
            m.first for m in _within(self.mentions, gap) if not m.names_doer and not self._describes_a_doer(m)
        ]
        said = joined(self.tokens[gap.start : gap.stop])
        patterns = (OTHERWISE, REVERSED, SAME, DIFFERENT) if self.scene.cast.shared else (OTHERWISE,)
        cues += [gap.start + said[: found.start()].count(" ") for p in patterns for found in p.finditer(said)]
        return sorted(cues + [at for at in gap if self._quantifies(at)])

    def _quantifies(self, at: int) -> bool:
        cast, text, before = self.scene.cast, self.tokens[at].text, text_at(self.tokens, at - 1)
        if cast.by_turns:
            return text in ORDINALS
        counts = text in COUNTS and len(cast.players) > 2 and before not in ("other", "remaining", "the")
        return cast.shared and (
            text in _QUANTIFIERS or counts or (text in ("both", "all") and before in ("if", "when"))
        )

    def _describes_a_doer(self, mention: ActionMention) -> bool:
        return self.scene.cast.shared and text_at(self.tokens, mention.first - 1) in ("who", "whoever")

    def _cut(self, gap: range, complete_before: bool) -> int:
        """Where one statement gives way to the next, between two numbers."""
        cues = self._cues(gap)
        trails = not complete_before and any(
            self.tokens[at].text in _LINKS for at in range(gap.start, cues[0] + 1)
        )
        separators = [at for at in gap if self.tokens[at].text in _SEPARATORS]
        if not trails:
            separators = [at for at in separators if at < cues[0]] or separators

        def strength(at: int) -> tuple[int, int]:
            after_comma = text_at(self.tokens, at - 1) == "," or text_at(self.tokens, at + 1) in ("and", "or")
            return _SEPARATORS[self.tokens[at].text] + 2 * after_comma, at if trails else -at

        return max(separators, key=strength) if separators else cues[-1] if trails else gap.start

    def _stream(self, extent: range) -> None:
        numbers = [at for at in self.numbers if at in extent]
        start, group = extent.start, numbers[:1]
        for previous, number in pairwise(numbers):
            gap = range(previous + 1, number)
            if self._cues(gap):
                cut = self._cut(gap, self._lead(range(start, group[0]))[1])
                self._statement(range(start, cut), group)
                start, group = cut + 1, []
            group.append(number)
        if group:
            self._statement(range(start, extent.stop), group)

    def _lead(self, extent: range) -> tuple[list[ActionMention], bool]:
        """The mentions before a statement's first number, and whether they settle the outcome."""
        mentions = _within(self.mentions, extent)
        actions = [m for m in mentions if not m.names_doer and not self._describes_a_doer(m)]
        condition = self._condition(extent, actions, {})
        if condition and condition.complete:
            return actions, True
        condition = self._condition(extent, mentions, {})
        return mentions, bool(condition and condition.complete)

    def _statement(self, extent: range, numbers: list[int]) -> None:
        before, after = range(extent.start, numbers[0]), range(numbers[-1] + 1, extent.stop)
        lead, complete = self._lead(before)
        if complete:
            mentions, scope = lead, before
        else:
            decided = {d for mention in lead for d, _ in mention.targets if len(mention.targets) == 1}
            trail = [m for m in _within(self.mentions, after) if not all(d in decided for d, _ in m.targets)]
            mentions, scope = lead + trail, extent
        said = joined(self.tokens[extent.start : extent.stop])
        positional = (
            len(numbers) > 1
            and "one" not in joined(self.tokens[before.start : before.stop]).split()
            and not any(m.names_doer for m in _within(self.mentions, extent))
        )
        if not mentions and self.scene.cast.shared and self.last_condition and self._cues(extent):
            mentions = self._same_option_again(extent)
        condition = self._condition(scope, mentions, self.inherited, positional)
        if REVERSED.search(said) and not lead and self.last_condition and len(self.scene.cast.decisions) == 2:
            condition = (
                mirrored(self.last_condition) if self.last_condition.lead is None else self.last_condition
            )
        condition = condition or (None if self.earlier else self.pending)
        if condition is None:
            return
        if condition.private and self.by_majority:
            size = len(self.scene.cast.players)
            condition = replace(
                headcounts(self.scene.cast, condition.lead or 0, range(size // 2 + 1, size + 1)), even=True
            )
        if "respectively" in said and self._respectively(extent, numbers, mentions):
            return
        self._pay(extent, numbers, condition)
        if len(condition.patterns) == 1:
            self._remember(dict(condition.patterns[0]), before, lead, len(numbers))

    def _same_option_again(self, extent: range) -> list[ActionMention]:
        """ "20 for a lone driver, 30 each for two" goes on about the option last spoken of."""
        said = joined(self.tokens[extent.start : extent.stop])
        lead = self.last_condition.lead if self.last_condition else None
        if lead is None or any(pattern.search(said) for pattern in (OTHERWISE, REVERSED, SAME, DIFFERENT)):
            return []
        targets = tuple((decision, lead) for decision in range(len(self.scene.cast.decisions)))
        return [ActionMention(extent.start, extent.start, targets)]

    def _remember(
        self, taken: dict[int, int], before: range, lead: Sequence[ActionMention], count: int
    ) -> None:
        opening = self._condition(before, lead[:1], {}) if lead else None
        opened = dict(opening.patterns[0]) if opening and len(opening.patterns) == 1 else {}
        ends_the_game = len(taken) == 1 and count == len(self.scene.cast.players)
        self.inherited = {} if ends_the_game and not self.scene.cast.by_turns else taken
        if opened and not self.earlier[1:]:
            self.standing = (
                {} if ends_the_game else {**self.standing, **opened} if opened != taken else self.standing
            )

    def _respectively(self, extent: range, numbers: list[int], mentions: Sequence[ActionMention]) -> bool:
        """ "Tennis yields it 2 and 7, respectively": one owner, and a condition for each number."""
        every = _within(self.mentions, extent)
        varied = [
            m
            for m in every
            if sum({d for d, _ in o.targets} == {d for d, _ in m.targets} for o in every) == len(numbers)
        ]
        if len(varied) == len(numbers) and not self.scene.cast.shared:
            fixed = [mention for mention in every if mention not in varied]
            conditions = [self._condition(extent, [*fixed, mention], self.inherited) for mention in varied]
        elif len(self.earlier) == len(numbers) and self.default and len(mentions) == 1:
            conditions = [self._condition(extent, mentions, dict(c.patterns[0])) for c in self.earlier]
        else:
            return False
        for number, condition in zip(numbers, conditions, strict=True):
            if condition:
                self._pay(range(extent.start, number + 1), [number], condition)
        return True

    def _default_owner(self, condition: Condition, first: int) -> Owner | None:
        if self.default and not (condition.even and self.default.kind != "player"):
            return self.default
        subject = next(
            (p for at in range(first) if (p := self.scene.referents.player(self.number, at)) is not None),
            None,
        )
        if subject is None and not self.scene.cast.shared and self.mentions:
            subject = self.scene.cast.decisions[self.mentions[0].targets[0][0]].player
        return None if subject is None or condition.even else Owner("player", subject)

    def _pay(self, extent: range, numbers: Sequence[int], condition: Condition) -> None:
        owners = owners_of(
            self.scene,
            self.number,
            extent,
            numbers,
            condition,
            self._default_owner(condition, self.numbers[0]),
        )
        self.last_facts = []
        places = list(paid(len(self.scene.cast.players), condition, owners))
        for index, pattern, player in places:
            amount = self.tokens[numbers[index]].amount
            assert amount
            breadth = (
                sum(place[0] == index for place in places) if condition.private else len(condition.patterns)
            )
            self.last_facts.append(
                Fact(pattern, player, self._value(amount), span_of(self.tokens), amount, breadth)
            )
        if len(numbers) == 1:
            self.last_facts = self._as_transfer(extent, numbers[0], condition) or self.last_facts
        self.facts += self.last_facts
        self.default = owners[0] if len(owners) == 1 and owners[0].kind == "player" else None
        self.last_condition, self.pending = condition, None
        self.earlier.append(condition)

    def _value(self, amount: Amount) -> Fraction:
        """Where it is an option that "pays", a player is paid."""
        pays_out = any(
            text_at(self.tokens, mention.end) in ("pay", "pays")
            and self.scene.referents.player(self.number, mention.first - 1) is None
            and text_at(self.tokens, mention.first - 1) != "who"
            for mention in self.mentions
        )
        return (
            amount.value
            if pays_out
            and not less_is_better(self.scene.story.text)
            and not LOSS_WORDS.intersection(t.text for t in self.tokens)
            else amount.payoff
        )

    def _as_transfer(self, extent: range, number: int, condition: Condition) -> list[Fact]:
        """ "Ann pays Bo 3", "Bo wins 3 from Ann"."""
        verbs = [
            at
            for at in range(max(extent.start, number - 4), number)
            if self.tokens[at].text in _PAYS | _TAKES
        ]
        amount = self.tokens[number].amount
        if not verbs or not amount:
            return []
        links = [
            at
            for at in range(number + 1, min(number + 4, extent.stop))
            if self.tokens[at].text in ("to", "from")
        ]
        places = [*range(verbs[-1] + 1, number), *(at + step for at in links[:1] for step in (1, 2))]
        subject = self._party(verbs[-1] - 1, condition)
        others = [party for at in places if (party := self._party(at, condition)) and party != subject]
        if subject is None or not others:
            return []
        gain = -amount.value if self.tokens[verbs[-1]].text in _PAYS else amount.value
        return [
            Fact(
                pattern,
                player,
                -gain if index else gain,
                span_of(self.tokens),
                amount,
                len(condition.patterns),
            )
            for index, pattern, player in paid(len(self.scene.cast.players), condition, [subject, others[0]])
        ]

    def _party(self, at: int, condition: Condition) -> Owner | None:
        player = self.scene.referents.player(self.number, at)
        if player is not None:
            return Owner("player", player)
        is_role = text_at(self.tokens, at) in ("winner", "loser")
        return role_of(self.scene, self.tokens[at : at + 1], condition) if is_role else None


_PAYS = word_set("pays pay owes owe hands loses lose")
_TAKES = word_set("wins win takes take collects collect gets receives")


def stated_facts(scene: Scene, settled: Settled, *, carry_over: bool) -> list[Fact]:
    """With `carry_over`, a choice that opens one sentence still stands in the next."""
    walk = _Walk(scene, settled, carry_over)
    for number in range(len(scene.story.sentences)):
        walk.read(number)
    return walk.facts
