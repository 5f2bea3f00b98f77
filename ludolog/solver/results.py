"""What the solver returns. A "term" here is Prolog text, such as `'Ann'`; a "name" is plain text."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal

from ludolog.diagnostics import Diagnostic, Span
from ludolog.game import Game, History, Node, Outcome

# What SWI-Prolog would complain of while loading the file, or what Ludolog refuses to load.
LOAD_CODES = frozenset({"syntax", "singleton", "forbidden", "directive", "bad-clause", "program-size"})


def source_hash(program: str) -> str:
    return hashlib.sha256(program.encode("utf-8", "replace")).hexdigest()


@dataclass(frozen=True)
class PayoffClause:
    """Where one payoff is written: the `number` itself, and the `clause` around it.

    `number` is None for a computed payoff, which cannot be edited; `clause` then gives the rule.
    """

    clause: Span
    number: Span | None


@dataclass(frozen=True)
class LegalMove:
    """`term` is the whole move, such as `choice(ann,hold)`; `player` and `action` are names."""

    term: str
    player: str
    action: str
    player_term: str
    chance: bool = False


@dataclass(frozen=True)
class MissingPayoff:
    """A play that no fact pays, and the fact that would: `edits.add_payoff_fact` writes it.

    Each of `arguments` is a term, or the index in `players` of the one whose payoff goes there.
    """

    diagnostic: Diagnostic
    moves: tuple[LegalMove, ...]
    players: tuple[str, ...]
    predicate: str
    arguments: tuple[str | int, ...]
    after: Span
    """The last fact of the same predicate."""


@dataclass(frozen=True)
class ProgramFix:
    """A change of the text that mends one diagnostic: each span, and what is to stand there."""

    label: str
    edits: tuple[tuple[Span, str], ...]


@dataclass(frozen=True, eq=False)
class ProgramCheck:
    """All that one look at `program` found. There is a `game` exactly when no diagnostic is an error."""

    program: str = field(repr=False)
    diagnostics: tuple[Diagnostic, ...]
    game: Game | None = None
    initial: str = "s0"
    """The term of the initial situation."""
    player_terms: tuple[str, ...] = ()
    missing_payoffs: tuple[MissingPayoff, ...] = ()
    node_moves: Mapping[Node, tuple[LegalMove, ...]] = field(default_factory=dict, repr=False)
    """For each node that is no outcome, the move behind each of its actions."""
    node_sources: Mapping[Node, tuple[PayoffClause, ...]] = field(default_factory=dict, repr=False)
    """For each outcome, where each player's payoff is written."""
    fixes: Mapping[Diagnostic, ProgramFix] = field(default_factory=dict, repr=False)

    @cached_property
    def source_hash(self) -> str:
        return source_hash(self.program)

    @property
    def errors(self) -> tuple[Diagnostic, ...]:
        return tuple(found for found in self.diagnostics if found.severity == "error")

    @property
    def load_diagnostics(self) -> tuple[Diagnostic, ...]:
        """Errors and warnings from reading alone: all that the paper's method feeds back."""
        return tuple(found for found in self.diagnostics if found.code in LOAD_CODES)

    @property
    def loads(self) -> bool:
        """Whether the text is Prolog that is safe to load. That does not make it a game."""
        return not any(found.severity == "error" for found in self.load_diagnostics)

    @property
    def playable(self) -> bool:
        return self.game is not None

    def moves(self, history: History) -> tuple[LegalMove, ...]:
        """The Prolog moves along a history of `game`."""
        node, moves = self._game.root, []
        for index in history:
            if isinstance(node, Outcome):
                raise IndexError("the history goes on past an outcome")
            moves.append(self.node_moves[node][index])
            node = node.children[index]
        return tuple(moves)

    def sources(self, history: History) -> tuple[PayoffClause, ...]:
        """Where each player's payoff at an outcome is written; empty for any other history."""
        return self.node_sources.get(self._game.node_at(history), ())

    def place(self, histories: Iterable[History]) -> Span:
        """Where to show a finding about these outcomes: the first one's payoff fact, else the start."""
        return next((source.clause for history in histories for source in self.sources(history)), Span(0, 0))

    def uses(self, source: PayoffClause) -> int:
        """How many payoffs of the whole game are this one written number. Editing it changes them all."""
        return self._uses[source.number] if source.number else 0

    @property
    def _game(self) -> Game:
        if self.game is None:
            raise ValueError("the program is not playable, so it has no histories")
        return self.game

    @cached_property
    def _uses(self) -> Counter[Span | None]:
        ways = Counter({self._game.root: 1})
        uses: Counter[Span | None] = Counter()
        for node in reversed(self._game.nodes):
            if isinstance(node, Outcome):
                for source in self.node_sources[node]:
                    uses[source.number] += ways[node]
            else:
                for child in node.children:
                    ways[child] += ways[node]
        return uses


@dataclass(frozen=True)
class QueryResult:
    """Each answer maps the goal's variables to terms, and is listed once however often it is proved.

    A goal without variables that is true has one empty answer. After an "error" or a "limit",
    `message` says what happened and `answers` holds those found before it.
    """

    status: Literal["answers", "none", "error", "limit"]
    variables: tuple[str, ...] = ()
    answers: tuple[Mapping[str, str], ...] = ()
    message: str = ""
    bad_goal: bool = False
    """The error is in the goal as typed, so it was not run."""

    @property
    def complete(self) -> bool:
        return self.status in ("answers", "none")


@dataclass(frozen=True)
class Situation:
    """One step of a play by hand. `payoffs` pairs players' names with numbers, once the play is over."""

    term: str
    final: bool
    legal: tuple[LegalMove, ...]
    fluents: tuple[str, ...]
    payoffs: tuple[tuple[str, Fraction], ...] = ()
