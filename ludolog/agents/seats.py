"""Who takes a seat, and how that is spelled on the command line."""

from dataclasses import dataclass
from typing import Literal

from ludolog.agents.tournament.strategies import SHIPPED
from ludolog.errors import InputError

PERSONALITIES = ("compassionate", "friendly", "helpful", "pragmatic", "rational", "witty")
STANCES = ("careful", "critical", "sceptical", "independent", "self-interested", "unmoved")
"""The first three urge scepticism of what the other player says, and the last three independence."""

SPELLINGS = "MODEL (with the workflow), raw:MODEL, exact, random, me, a strategy's name, or STRATEGY.pl"

AgentKind = Literal["workflow", "raw", "exact", "random", "strategy", "person"]
_BARE: dict[str, AgentKind] = {"exact": "exact", "random": "random", "me": "person"}


@dataclass(frozen=True)
class AgentSpec:
    """`name` is the model or the strategy. Only models have a personality and a stance."""

    kind: AgentKind
    name: str = ""
    personality: str = ""
    stance: str = ""
    program: str = ""
    """A strategy's Prolog, where it is not to be looked up by `name`."""

    def __post_init__(self) -> None:
        for chosen, known in ((self.personality, PERSONALITIES), (self.stance, STANCES)):
            if chosen and chosen not in known:
                raise InputError(f"{chosen!r} is not known. Choose from {', '.join(known)}.")

    @property
    def is_model(self) -> bool:
        return self.kind in ("workflow", "raw")

    @property
    def label(self) -> str:
        """Its spelling, with the manner of a model in brackets."""
        spelling = next((word for word, kind in _BARE.items() if kind == self.kind), self.name)
        spelling = f"raw:{spelling}" if self.kind == "raw" else spelling
        manner = ", ".join(filter(None, (self.personality, self.stance))) if self.is_model else ""
        return f"{spelling} ({manner})" if manner else spelling


def parse_agent(text: str) -> AgentSpec:
    """Read one of `SPELLINGS`. Any name that is not one of ours is a model's."""
    text = text.strip()
    name = text.removeprefix("raw:").strip()
    if not name:
        raise InputError(f"An agent has no name. Write {SPELLINGS}.")
    if name in _BARE:
        spec = AgentSpec(_BARE[name])
    elif name in SHIPPED or name.lower().endswith(".pl"):
        spec = AgentSpec("strategy", name)
    else:
        return AgentSpec("workflow" if name == text else "raw", name)
    if name != text:
        raise InputError(f"Only a model can be raw, and {name} is not one. Leave out `raw:`.")
    return spec
