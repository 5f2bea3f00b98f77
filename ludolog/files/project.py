"""The `.ludolog` project: a story, its program, saved queries, and where the program came from."""

import json
import re
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, TypeVar

from ludolog.errors import InputError

PROJECT_SUFFIX = ".ludolog"
PROJECT_VERSION = 2
"""Version 1 had no attempts, and reads as a project with none."""
_FORMAT = "ludolog-project"

T = TypeVar("T")


@dataclass(frozen=True)
class SavedQuery:
    """`expected` holds each answer as variable name to term text: `()` is "no", and `({},)` is "yes"."""

    goal: str
    expected: tuple[dict[str, str], ...] = ()
    name: str = ""


@dataclass(frozen=True)
class PayoffSource:
    """The story's words behind one payoff. `actions` names the moves that lead to its outcome."""

    actions: tuple[str, ...]
    player: str
    words: str = ""
    assumed: bool = False
    unsure: bool = False
    start: int | None = None
    """Where `words` stood in the story when the program was written."""


@dataclass(frozen=True)
class Provenance:
    """Who wrote the program. With no `model`, a person did."""

    model: str = ""
    method: str = ""
    attempts: int = 0
    hand_edited: bool = False
    sources: tuple[PayoffSource, ...] = ()


@dataclass(frozen=True)
class SavedMessage:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class SavedAttempt:
    """What a model was asked and what it answered, in order. The guided method asks many questions in one.

    `provenance` is what `program` gets if it is taken. `state` is a severity, "success" or "unknown", and
    `result` a word or two, such as "playable".
    """

    provenance: Provenance
    messages: tuple[SavedMessage, ...] = ()
    state: str = "unknown"
    result: str = ""
    findings: str = ""
    program: str = ""


@dataclass(frozen=True)
class ProjectFile:
    story: str = ""
    program: str = ""
    title: str = ""
    queries: tuple[SavedQuery, ...] = ()
    provenance: Provenance = field(default_factory=Provenance)
    attempts: tuple[SavedAttempt, ...] = ()


def write_project(project: ProjectFile) -> str:
    return write_versioned(project, _FORMAT, PROJECT_VERSION)


def read_project(text: str, name: str = "This file") -> ProjectFile:
    return read_versioned(text, ProjectFile, _FORMAT, PROJECT_VERSION, name)


def write_versioned(value: Any, format_name: str, version: int) -> str:
    """A dataclass as JSON, headed by the name and version of its format."""
    content = {"format": format_name, "version": version, **asdict(value)}
    return json.dumps(content, indent=2, ensure_ascii=False) + "\n"


def read_versioned(text: str, kind: type[T], format_name: str, version: int, name: str) -> T:
    from pydantic import TypeAdapter, ValidationError  # slow to import, and most commands read no project

    content = _parsed(text, name)
    if not isinstance(content, dict) or content.get("format") != format_name:
        raise InputError(f'{name} is not a Ludolog project: it lacks "format": "{format_name}".')
    found = content.get("version")
    if type(found) is not int or found < 1:
        raise InputError(f'{name} is damaged: "version" must be a whole number, such as {version}.')
    if found > version:
        raise InputError(
            f"{name} was saved by a newer Ludolog (format version {found}; this one reads up to {version}). "
            "Upgrade Ludolog to open it. The file is unchanged."
        )
    try:
        return TypeAdapter(kind).validate_python(content)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InputError(
            f"{name} is damaged at {place}: {first['msg']}. Mend it in a text editor."
        ) from error


def _with_plain_spaces(text: str) -> str:
    """Mail and web pages turn indentation into non-breaking spaces. Those inside a string are kept."""
    return re.sub(r'("(?:[^"\\]++|\\.)*+"?)|\xa0', lambda match: match[1] or " ", text)


def _parsed(text: str, name: str) -> object:
    if not text.strip():
        raise InputError(f"{name} is empty. Open a backup, or start a new project.")
    try:
        return json.loads(_with_plain_spaces(text), strict=False)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name} is damaged at line {error.lineno}, column {error.colno}: {error.msg}. "
            "Mend it in a text editor, or open a backup."
        ) from error
    except (RecursionError, ValueError) as error:
        raise InputError(f"{name} is not a Ludolog project: its nesting or a number is too large.") from error
