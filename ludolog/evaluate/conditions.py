"""The conditions of a run: all that a reader needs in order to repeat it."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from ludolog import __version__, prompts
from ludolog.backends.protocol import Reply, Request
from ludolog.records import Entry
from ludolog.reports.report import Cell, Table

_NOT_RECORDED = "not recorded"
_MOST_VALUES = 4
_ROWS = {
    "model": "Model asked for",
    "answering_model": "Model that answered",
    "address": "Address",
    "file": "File",
    "sha256": "File's SHA-256",
    "quantization": "Quantization",
    "device": "Device",
    "temperature": "Temperature",
    "max_tokens": "Reply limit in tokens",
    "thinking": "Thinking",
}


@dataclass
class Applied:
    """Every value that each setting had, over some calls."""

    values: dict[str, list[Any]] = field(default_factory=dict)

    def add_call(self, request: Request, reply: Reply) -> None:
        self.add(
            {
                "answering_model": [reply.model],
                "device": [reply.device] if reply.device else [],
                "temperature": [reply.temperature],
                "max_tokens": [reply.max_tokens or request.max_tokens],
                "adjustments": reply.adjustments,
            }
        )

    def add(self, values: Mapping[str, Iterable[Any]]) -> None:
        for name, found in values.items():
            self.values[name] = list(dict.fromkeys([*self.values.get(name, ()), *found]))


@cache
def software() -> Mapping[str, str]:
    """What to record at each start of a run."""
    checksum, folder = hashlib.sha256(), Path(prompts.__file__).parent
    for path in sorted(folder.rglob("*"), key=Path.as_posix):
        if path.is_file() and path.suffix not in (".py", ".pyc"):
            checksum.update(f"{path.relative_to(folder).as_posix()}\0{path.read_text('utf-8')}\0".encode())
    return {"ludolog": __version__, "prompts_sha256": checksum.hexdigest()}


def software_of(starts: Sequence[Entry]) -> dict[str, str]:
    """A run that was resumed after an upgrade has several of each."""
    return {
        name: ", ".join(dict.fromkeys(str(start.get(name, _NOT_RECORDED)) for start in starts))
        for name in ("ludolog", "prompts_sha256")
    }


def model_conditions(backend: Mapping[str, Any], applied: Applied) -> dict[str, Any]:
    """`backend` is from `describe_backend`."""
    fixed = {name: fact for name, fact in backend.items() if name != "sampling"}
    return {**fixed, "thinking": backend.get("sampling", {}).get("thinking"), **applied.values}


def conditions_tables(run: Mapping[str, Any], models: Mapping[str, Mapping[str, Any]]) -> list[Table]:
    """`models` has the `model_conditions` of each column."""
    general: list[Sequence[Cell]] = [
        ("Ludolog", run["ludolog"]),
        ("Prompts' SHA-256", run["prompts_sha256"]),
        *([("Set's SHA-256", run["set_sha256"])] if "set_sha256" in run else []),
        *(("Command", command) for command in run.get("commands", ())),
    ]
    rows = [[title, *(_cell(name, facts) for facts in models.values())] for name, title in _ROWS.items()]
    changes = [(column, note) for column, facts in models.items() for note in facts.get("adjustments", ())]
    tables = [
        Table("How to repeat this run", ("What", "Value"), general),
        Table(
            "Models and settings", ["", *models], [row for row in rows if any(row[1:])], "As they applied."
        ),
        Table("Changes that servers needed", ("Column", "Change"), changes),
    ]
    return [table for table in tables if table.rows]


def _cell(name: str, facts: Mapping[str, Any]) -> str | None:
    value = facts.get(name)
    if name == "thinking":
        return {True: "on", False: "off", None: "not set"}[value]
    if not isinstance(value, list):
        return value
    numbers = sorted(item for item in value if isinstance(item, int | float))
    shown = [f"{number:g}" for number in numbers]
    if len(shown) > _MOST_VALUES:
        shown = [f"{shown[0]} to {shown[-1]}"]
    shown += ["the model's own" if item is None else item for item in value if item not in numbers]
    return ", ".join(shown) or None
