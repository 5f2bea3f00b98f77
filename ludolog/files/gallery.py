"""The example games. Each is `NAME.pl` with its story in `NAME.txt`, listed in `index.toml`."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib import resources

from ludolog.errors import InputError
from ludolog.files.project import ProjectFile

DEFAULT_EXAMPLE = "prisoner_dilemma"
WORKFLOW_GAMES = (
    "prisoner_dilemma",
    "stag_hunt",
    "battle_of_sexes",
    "wait_go_game",
    "duopolistic_competition",
    "escalation_game",
    "monopoly_game",
    "hot_cold_game",
    "draco",
    "trigame",
)
"""The examples that have the payoffs of arXiv 2411.05990, with the actions in that paper's order."""


@dataclass(frozen=True)
class Example:
    name: str
    title: str
    group: str
    summary: str


def _read(file_name: str) -> str:
    return (resources.files("ludolog.resources") / "examples" / file_name).read_text("utf-8")


@cache
def list_examples() -> tuple[Example, ...]:
    """In the order in which to show them; those of one group stand together."""
    return tuple(Example(name, **entry) for name, entry in tomllib.loads(_read("index.toml")).items())


def load_example(name: str = DEFAULT_EXAMPLE) -> ProjectFile:
    titles = {example.name: example.title for example in list_examples()}
    if name not in titles:
        raise InputError(f"There is no example called {name!r}. Choose from: {', '.join(titles)}.")
    return ProjectFile(story=_read(f"{name}.txt").strip(), program=_read(f"{name}.pl"), title=titles[name])
