"""The ways in which a story can be read into a script, and the order in which they are tried."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from ludolog.english import less_is_better, payoff_tables, readable, sentences
from ludolog.formalize.conversation import Conversation
from ludolog.formalize.draft import Script
from ludolog.formalize.guided.asking import Questioner
from ludolog.formalize.guided.betting import betting_script
from ludolog.formalize.guided.candidates import weighed
from ludolog.formalize.guided.drafting import draft_from_script
from ludolog.formalize.guided.evidence import StoryNumbers
from ludolog.formalize.guided.examples import similar_example
from ludolog.formalize.guided.playing import sketch
from ludolog.formalize.guided.python.values import ScriptError
from ludolog.formalize.guided.scripts import numbers_in, with_numbers, with_timing
from ludolog.formalize.guided.simultaneous import simultaneous_scripts
from ludolog.formalize.guided.tables import script_from_tables
from ludolog.formalize.guided.turns import chance_scripts, unquoted_script, written_script
from ludolog.game import as_matrix
from ludolog.storycheck import cues

# Log odds, set on the development stories. A small model leans to "simultaneous".
_IN_TURNS = 1.0
_NO_ORDER_NAMED = 2.5
_REPLY_NAMED = 3.0
_TIMING_MARGIN = 2.0
_NO_GAME = -1.0

Way = Callable[[], Iterator[str]]
"""Writes scripts for a story, each when it is asked for."""


@dataclass
class LedReader:
    """Asks a local model what kind of game a story tells, and leads it through a script of that kind."""

    conversation: Conversation
    numbers: StoryNumbers
    afresh: bool = False
    """Take the players in the other order, and the other way to a tree, so that the reading is a new one."""
    failure: ScriptError | None = None
    """Why the latest way gave no script."""
    _met_a_matrix: bool = field(default=False, init=False)

    @cached_property
    def text(self) -> str:
        return readable(self.numbers.story).strip()

    @cached_property
    def ask(self) -> Questioner:
        return Questioner(self.conversation, self.text)

    @property
    def ranked(self) -> bool:
        return not self.numbers.payoff_like

    @cached_property
    def in_turns(self) -> float:
        """Above 0 if the players more likely move in turn."""
        said = 2 * self.ask.odds("replies") + self.ask.odds("timing", ("Simultaneous", "Sequential"))
        if cues.REPLY.search(self.text):
            said += _REPLY_NAMED
        return said - _IN_TURNS - (0 if self._names_an_order else _NO_ORDER_NAMED)

    @cached_property
    def _names_an_order(self) -> bool:
        """A model sees a reply in most games. Where only the timing is in doubt, a story in turns says so."""
        outright = any(cue.search(self.text) for cue in (cues.FIRST, cues.MAYBE_FIRST, cues.IN_TURNS))
        hinted = any(cue.search(self.text) for cue in (cues.LATER, cues.LEARNING, cues.REPLY))
        denied = any(cue.search(self.text) for cue in (cues.SIMULTANEOUS, cues.HIDDEN))
        return outright or (hinted and not denied)

    @property
    def _tells_of_chance(self) -> bool:
        """A coin that settles a tie only enters the expected payoffs."""
        told = (span.of(self.text) for span in sentences(self.text))
        return any((cues.CHANCE.search(s) or cues.DRAWING.search(s)) and not cues.TIE.search(s) for s in told)

    @property
    def _surely_at_once(self) -> bool:
        return self.in_turns < -_TIMING_MARGIN

    @property
    def _surely_in_turns(self) -> bool:
        return self.in_turns >= _TIMING_MARGIN and self._names_an_order

    @property
    def timing_is_unsure(self) -> bool:
        return abs(self.in_turns) < _TIMING_MARGIN

    def is_no_game(self, *, suspect: bool) -> bool:
        """Asked only of a text whose reading is `suspect`, or has no numbers to bear it out."""
        return (suspect or self.ranked) and self.ask.odds("is_game") < _NO_GAME

    def scripts(self) -> Iterator[Script]:
        """Each is written only if it is asked for."""
        yield from self.from_tables()
        yield from map(self._signed, map(self._in_one_unit, self._from_prose()))

    def from_tables(self) -> Iterator[Script]:
        story = self.numbers.story
        if tables := payoff_tables(story):
            found = self._tried(lambda: filter(None, [script_from_tables(tables, story, self.ask)]))
            yield from (replace(self._signed(text), tabular=True) for text in found)

    def _in_one_unit(self, text: str) -> str:
        """A model copies "6 months" and "4 years" as 6 and 4."""
        converted = self.numbers.converted
        with suppress(ScriptError):
            if converted and (numbers_in(text) - converted.keys()) & self.numbers.in_larger_units:
                return with_numbers(text, converted)
        return text

    def _signed(self, text: str) -> Script:
        """A script that already has a negative payoff has seen to the signs itself."""
        losses = all(amount.loss for amount in self.numbers.payoff_like)
        game = None if self.ranked or not (losses or less_is_better(self.text)) else sketch(text)
        costs = game is not None and all(payoff >= 0 for _, payoffs in game.outcomes() for payoff in payoffs)
        return Script(text, negated=costs, ranked=self.ranked)

    def _agrees(self, text: str) -> bool:
        story, cancel = self.numbers.story, self.conversation.cancel
        try:
            draft, faults = draft_from_script(self._signed(self._in_one_unit(text)), self.numbers, cancel)
        except ScriptError:
            return False
        return weighed(draft, faults, "guided", story, cancel).agrees

    def _from_prose(self) -> Iterator[str]:
        ways, put_off = self._ways(), []
        for way in ways:
            for script in self._tried(way):
                matrix = None if way == self._at_once or self._surely_in_turns else self._as_matrix(script)
                self._met_a_matrix |= bool(matrix)
                if matrix and self._at_once in ways and not self._agrees(matrix):  # that way reads it better
                    put_off.append(matrix)
                    break
                yield matrix or script
        yield from put_off

    def _ways(self) -> list[Way]:
        """The ways to read this story, the most promising first."""
        text = self.text
        if not self._surely_at_once and all(cue.search(text) for cue in (cues.CARDS, cues.POT, cues.BETTING)):
            return [self._betting, self._by_chance]
        if self._tells_of_chance:
            like_a_matrix = similar_example("simultaneous", text)[0] > similar_example("chance", text)[0]
            if self.in_turns < 0 and like_a_matrix:
                return [self._at_once, self._by_chance]
            ordered = self._names_an_order and not self._surely_at_once
            return [self._by_chance] if ordered else [self._by_chance, self._at_once]
        if self.in_turns >= _TIMING_MARGIN or (self.in_turns > 0 and cues.REPLY.search(text)):
            return [partial(self._as_tree, quoting=not self.afresh), self._after_a_tree]
        if self.in_turns > 0 and not self.ranked:  # only a matrix has its outcomes ranked first
            return [self._as_tree, self._at_once]
        return [self._at_once] if self._surely_at_once else [self._at_once, self._as_tree]

    def _at_once(self) -> Iterator[str]:
        return simultaneous_scripts(self.ask, self.numbers, self._agrees, backwards=self.afresh)

    def _as_tree(self, *, quoting: bool = True) -> Iterator[str]:
        yield (written_script if quoting else unquoted_script)(self.conversation, self.text)

    def _after_a_tree(self) -> Iterator[str]:
        return self._at_once() if self._met_a_matrix else self._as_tree(quoting=self.afresh)

    def _by_chance(self) -> Iterator[str]:
        # Chance that follows simultaneous moves only enters their expected payoffs.
        return chance_scripts(self.conversation, self.text, only_if_first=self._surely_at_once)

    def _betting(self) -> Iterator[str]:
        yield betting_script(self.ask)

    @staticmethod
    def _as_matrix(script: str) -> str | None:
        """Where each moves once whatever the other did, and little speaks for turns, they move at once."""
        with suppress(ScriptError):
            game = sketch(hidden := with_timing(script, seen=False))
            return hidden if game and as_matrix(game) else None
        return None

    def _tried(self, way: Way) -> Iterator[str]:
        try:
            yield from way()
        except ScriptError as error:
            self.failure = error
