"""The ways in which a story can be read into a script, and the order in which they are tried."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ludolog.english import less_is_better, payoff_tables, readable
from ludolog.formalize.conversation import Conversation
from ludolog.formalize.draft import Script
from ludolog.formalize.guided.asking import Questioner
from ludolog.formalize.guided.evidence import StoryNumbers
from ludolog.formalize.guided.playing import pays_less_than_nothing
from ludolog.formalize.guided.python.values import ScriptError
from ludolog.formalize.guided.scripts import with_timing
from ludolog.formalize.guided.simultaneous import simultaneous_scripts
from ludolog.formalize.guided.tables import script_from_tables
from ludolog.formalize.guided.turns import grown_script, written_script

# Log odds, set on the development stories. A small model leans to "simultaneous", and to "no chance".
_IN_TURNS = 1.0
_TIMING_MARGIN = 2.0
_HAS_CHANCE = -1.0
_SURELY_CHANCE = 0.0
_NO_GAME = -1.0


@dataclass
class LedReader:
    """Asks a local model what kind of game a story tells, and leads it through a script of that kind."""

    conversation: Conversation
    numbers: StoryNumbers
    afresh: bool = False
    """Take the players in the other order, and the other way to a tree, so that the reading is a new one."""
    failure: ScriptError | None = None
    """Why the latest way gave no script."""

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
        return (
            2 * self.ask.odds("replies") + self.ask.odds("timing", ("Simultaneous", "Sequential")) - _IN_TURNS
        )

    @property
    def timing_is_unsure(self) -> bool:
        return abs(self.in_turns) < _TIMING_MARGIN

    def is_no_game(self, *, suspect: bool) -> bool:
        """Asked only of a text whose reading is `suspect`, or has no numbers to bear it out."""
        return (suspect or self.ranked) and self.ask.odds("is_game") < _NO_GAME

    def scripts(self) -> Iterator[Script]:
        """Each is written only if it is asked for."""
        yield from self.from_tables()
        yield from map(self._signed, self._from_prose())

    def from_tables(self) -> Iterator[Script]:
        story = self.numbers.story
        if tables := payoff_tables(story):
            found = self._tried(lambda: filter(None, [script_from_tables(tables, story, self.ask)]))
            yield from (replace(self._signed(text), tabular=True) for text in found)

    def _signed(self, text: str) -> Script:
        """A script that already has a negative payoff has seen to the signs itself."""
        losses = not self.ranked and all(amount.loss for amount in self.numbers.payoff_like)
        costs = (losses or (not self.ranked and less_is_better(self.text))) and not pays_less_than_nothing(
            text
        )
        return Script(text, negated=costs, ranked=self.ranked)

    def _from_prose(self) -> Iterator[str]:
        chance = max(self.ask.odds("chance"), self.ask.odds("probabilities"))
        talk, text = self.conversation, self.text

        def at_once() -> Iterator[str]:
            return simultaneous_scripts(talk, text, self.ask, self.numbers, backwards=self.afresh)

        def written() -> Iterator[str]:
            script = written_script(talk, text)
            yield with_timing(script, seen=False) if self.in_turns < -_TIMING_MARGIN else script

        def grown() -> Iterator[str]:
            yield grown_script(talk, text)

        if chance > _HAS_CHANCE and self.in_turns <= 0:
            ways = [written, at_once]
        elif chance > _SURELY_CHANCE:
            ways = [written]
        elif self.in_turns > 0:
            ways = [written, at_once] if self.timing_is_unsure else [written, grown]
        else:
            ways = [at_once, written] if self.timing_is_unsure else [at_once]
        if self.afresh and grown in ways:
            ways.reverse()
        for way in ways:
            yield from self._tried(way)

    def _tried(self, way: Callable[[], Iterator[str]]) -> Iterator[str]:
        try:
            yield from way()
        except ScriptError as error:
            self.failure = error
