"""What the check against the story reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ludolog.diagnostics import Span
from ludolog.game import History, Payoffs

Code = Literal[
    "story-unpaid-number",
    "story-unstated-payoff",
    "story-sign",
    "story-asymmetric",
    "story-unlike-outcomes",
    "story-wrong-player",
    "story-wrong-outcome",
    "story-missing-action",
    "story-timing",
    "story-probability",
    "story-unclear-number",
]

Verdict = Literal["agrees", "partly", "disagrees", "assumed", "unchecked"]
"""`agrees`: every payoff was found in the story, and every sentence is accounted for. `partly`: no conflict
was found, but something is left over. `assumed`: the story gives no payoffs. None of them is a proof."""


@dataclass(frozen=True)
class Fix:
    """A one-click change: `label` for its button, and the new payoffs of each outcome that it touches."""

    label: str
    payoffs: Mapping[History, Payoffs]


@dataclass(frozen=True)
class Finding:
    """A warning. `span` lies in the story, if it is about one place there; `outcomes` are in the game."""

    code: Code
    message: str
    span: Span | None = None
    outcomes: tuple[History, ...] = ()
    fix: Fix | None = None


@dataclass(frozen=True)
class StoryCheck:
    """`summary` words the verdict in one line. `sources` gives the sentence that each outcome came from."""

    verdict: Verdict
    summary: str
    findings: tuple[Finding, ...] = ()
    sources: Mapping[History, Span] = field(default_factory=dict)
    assumed: bool = False
    """The story gives no numbers, so the payoffs are the program's own."""
    unaccounted: tuple[Span, ...] = ()
    """The sentences about moves, timing, knowledge or payoffs that could not be tied to the game."""
    only_rules_left: bool = False
    """Nothing is against the game, and all that is unaccounted for may be payoffs that code cannot follow."""
    quotations: tuple[str, ...] = ()
    """The words of each of `unaccounted`, on one line and without markup."""

    def earns_tick(self, confirmed: bool = False) -> bool:
        """`confirmed` says that a second, independent reading of the story gave the same game."""
        return self.verdict == "agrees" or (confirmed and self.only_rules_left)
