"""What the public functions return. Fields may be added, so each is known by its name and not its place."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from ludolog.game import Game


@dataclass(frozen=True, kw_only=True)
class Project:
    """A program, with the story and the title that its file gave."""

    program: str
    story: str
    title: str


@dataclass(frozen=True, kw_only=True)
class Diagnostic:
    """One finding about a program. Lines and columns count characters from 1."""

    severity: Literal["error", "warning", "note"]
    code: str
    line: int
    column: int
    message: str
    hint: str


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """The actions of one play in order, chance's included, and each player's payoff."""

    moves: tuple[str, ...]
    payoffs: tuple[Fraction, ...]


@dataclass(frozen=True, kw_only=True)
class Check:
    """What playing a program out found. A program that is not playable has no players and no outcomes."""

    loads: bool
    playable: bool
    diagnostics: tuple[Diagnostic, ...]
    players: tuple[str, ...]
    outcome_count: int
    story_verdict: Literal["agrees", "partly", "disagrees", "assumed", "unchecked"]
    """From a heuristic. It is "unchecked" without a story."""
    _game: Game | None = field(default=None, repr=False, compare=False)

    def outcomes(self) -> Iterator[Outcome]:
        """Each leaf of the tree. There may be millions: look at `outcome_count` first."""
        if game := self._game:
            for history, payoffs in game.outcomes():
                yield Outcome(moves=tuple(move.action for move in game.moves(history)), payoffs=payoffs)


@dataclass(frozen=True, kw_only=True)
class Answers:
    """Each answer maps the goal's variables to Prolog text. A true goal without any has one empty answer."""

    answers: tuple[Mapping[str, str], ...]
    complete: bool
    note: str
    """Which limit was met, if not `complete`."""


@dataclass(frozen=True, kw_only=True)
class Choice:
    """What `player` does at the information set that the moves in `after` lead to."""

    player: str
    after: tuple[str, ...]
    play: Mapping[str, Fraction]
    """The probability of each action that may be played."""


@dataclass(frozen=True, kw_only=True)
class Belief:
    """How likely `player` thinks it, on coming to choose, that the moves so far were those in `after`."""

    player: str
    after: tuple[str, ...]
    probability: Fraction


@dataclass(frozen=True, kw_only=True)
class Equilibrium:
    """Each player's expected payoff, and the choices that give it."""

    payoffs: tuple[Fraction, ...]
    pure: bool
    choices: tuple[Choice, ...]
    exact: bool = True
    """False where the probabilities are irrational, and so rounded."""
    regret: Fraction = Fraction(0)
    """The most that a player then gains by a change."""
    beliefs: tuple[Belief, ...] = ()
    """Of a sequential equilibrium."""
    kind: Literal["pooling", "separating", "semi-separating"] | None = None
    """Of a sequential equilibrium of a signalling game."""


@dataclass(frozen=True, kw_only=True)
class Solution:
    """A game's equilibria, in exact numbers."""

    players: tuple[str, ...]
    nash: tuple[Equilibrium, ...]
    subgame_perfect: tuple[Equilibrium, ...]
    complete: bool
    note: str
    """What the two lists cover."""
    family: str | None
    """Of a 2x2 game, such as "stag hunt"."""
    sequential: tuple[Equilibrium, ...] = ()
    dominated: tuple[tuple[str, str], ...] = ()
    """Each player and action that iterated strict dominance removes, in order."""
    weakly_dominated: tuple[tuple[str, str], ...] = ()
    maximin: tuple[Fraction | None, ...] = ()
    correlated_total: Fraction | None = None
    """The best total of a correlated equilibrium. It and `maximin` have None where the game is too large."""
    correlated_region: tuple[tuple[Fraction, ...], ...] = ()
    """For two players, the corners of all that correlated equilibria pay."""
    least_discount: Mapping[tuple[str, ...], Fraction] = field(default_factory=dict, hash=False)
    """With `repeated`, for the moves of each outcome that grim trigger sustains."""
    explanation: str = field(default="", repr=False)
    """Every result in the game's own words, with its working."""
    plots: Mapping[str, str] = field(default_factory=dict, repr=False, hash=False)
    """Each plot's title, and its SVG."""


@dataclass(frozen=True, kw_only=True)
class Sweep:
    """The values of a parameter at which the equilibria change."""

    thresholds: tuple[Fraction, ...]
    exact: bool
    """False if one of them is irrational, and so rounded."""
    complete: bool
    explanation: str = field(repr=False)
    plots: Mapping[str, str] = field(repr=False, hash=False)


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """With "same_order", each player ranks the outcomes alike in both games, with other numbers."""

    relation: Literal["same", "same_order", "different"]
    differences: tuple[str, ...]
    certain: bool
    """False if the search was cut short, so that the games may be more alike than `relation` says."""


@dataclass(frozen=True, kw_only=True)
class Formalization:
    """The accepted program or, if every attempt failed, the best one."""

    program: str
    """Empty after a refusal, or if no reply held a program."""
    check: Check
    refusal: str | None
    """Why the text gives no game: it describes none, or leaves out a payoff."""
    unsure: tuple[str, ...]
    """The guided method's doubts, in words."""
    method: str
    attempts: int
    prompt_tokens: int
    completion_tokens: int
    cost: float | None
    """In US dollars; None where the price is unknown."""
    trusted: bool = False
    """No doubt and no warning, and the story bears the game out. It is still no proof."""


@dataclass(frozen=True, kw_only=True)
class Revision:
    """A program after a change in words. After a refusal, it is the one that was given."""

    program: str
    check: Check
    edits: tuple[str, ...]
    """What was done, in words."""
    rewritten: tuple[str, ...]
    """The program's own rules that had to give way."""
    refusal: str | None
