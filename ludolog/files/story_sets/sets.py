"""Reads sets of stories from JSONL, CSV or a folder, and adds an approved game to a set as a label."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ludolog.errors import InputError, LudologError
from ludolog.files.stories import STORY_SUFFIXES, read_story, story_files, story_in, validate_story
from ludolog.files.story_sets.csv_rows import csv_rows
from ludolog.files.story_sets.labels import read_label
from ludolog.game import Game
from ludolog.game.nested import label_from_game
from ludolog.tasks import Listener, Notice, ignore
from ludolog.textfiles import read_text, write_atomically

SET_VERSION = 1
MAX_STORIES = 100_000
SHIPPED_SETS = {
    "families": "Five families of 2x2 games, standard and disguised, with and without numbers",
    "varied": "Larger matrices, three players, trees, and texts to refuse",
    "chance": "Chance and hidden information, as in textbooks, problem sets and lab instructions",
}
_SHIPPED_FOLDER = Path(__file__).parents[2] / "resources" / "stories"
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_LABEL_FIELDS = ("kind", "players", "actions", "payoffs", "tree", "order", "alternatives", "status", "why")
_Placed = tuple[str, Any]
"""A row, after where it stands in words."""


@dataclass(frozen=True)
class Story:
    id: str
    text: str
    fields: Mapping[str, Any]
    """The whole row, with its label if it has one."""
    labelled: bool = False


@dataclass(frozen=True)
class StorySet:
    name: str
    source: str
    """What `load_story_set` reads it from, in any working folder."""
    stories: Sequence[Story]


def load_story_set(source: Path | str, *, on_event: Listener = ignore) -> StorySet:
    """`source` is a file, a folder, or the name of a shipped set. Every label is checked now."""
    path = Path(source)
    shipped = str(source) in SHIPPED_SETS and not (path.is_dir() and story_files(path))
    if shipped:
        path = _SHIPPED_FOLDER / f"{source}.jsonl"
    stories: dict[str, Story] = {}
    for number, (place, row) in enumerate(_rows(path), 1):
        if number > MAX_STORIES:
            raise InputError(f"{path} has more than the limit of {MAX_STORIES:,} stories. Split it.")
        try:
            story = _story(row, number)
            if story and story.id in stories:
                raise InputError(f"The id {story.id!r} is used twice. Give each story its own.")
        except LudologError as error:
            raise InputError(f"{place}: {error}") from error
        if story:
            stories[story.id] = story
        else:
            on_event(Notice(f"{place} has no text, and is left out."))
    if not stories:
        raise InputError(f"{path} holds no stories. A set is a .jsonl or .csv file, or a folder of stories.")
    name = path.resolve().name if path.is_dir() else path.stem
    return StorySet(name, str(source if shipped else path.resolve()), list(stories.values()))


def add_to_set(path: Path, story_id: str, text: str, game: Game, *, numeric: bool = True) -> None:
    """Make `game` the label of this text, in a new line or in the line that has the text already."""
    validate_story(text)
    if path.suffix.lower() != ".jsonl":
        raise InputError(
            f"Labels are added to .jsonl sets only, and {path.name} is none. Choose another name."
        )
    rows = [row for _, row in _json_rows(read_text(path), path)] if path.exists() else []
    stories = [_story(row, number) for number, row in enumerate(rows, 1)]
    label = {
        "version": SET_VERSION,
        "kind": _kind(game, numeric),
        "numeric": numeric,
        **label_from_game(game),
    }
    read_label(label)  # a game too deep for a label must not spoil the set
    for index, story in enumerate(stories):
        if story and story.text.split() == story_in(text, "The text").split():
            rows[index] = {
                key: value for key, value in rows[index].items() if key not in _LABEL_FIELDS
            } | label
            break
    else:
        taken, name = {story.id for story in stories if story}, story_id.strip() or "story"
        names = (name, *(f"{name}-{number}" for number in range(2, len(taken) + 2)))
        rows.append({"id": next(n for n in names if n not in taken), "text": text.strip(), **label})
    write_atomically(path, "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows))


def _kind(game: Game, numeric: bool) -> str:
    actions = label_from_game(game).get("actions")
    if actions is None:
        return "tree"
    if not numeric:
        return "ordinal"
    sizes = [len(names) for names in actions]
    return "2x2" if sizes == [2, 2] else "three" if len(sizes) == 3 else "matrix"


def _rows(path: Path) -> Iterator[_Placed]:
    suffix = path.suffix.lower()
    if path.is_dir() or suffix in STORY_SUFFIXES:
        for file in story_files(path) if path.is_dir() else [path]:
            yield str(file), {"id": file.stem, "text": read_story(file)}
    elif suffix in (".csv", ".tsv"):
        yield from csv_rows(read_text(path), str(path))
    elif suffix in _JSON_SUFFIXES:
        yield from _json_rows(read_text(path), path)
    else:
        problem = f"Cannot tell the format of {path}" if path.exists() else f"There is no set called {path}"
        shipped = ", ".join(SHIPPED_SETS)
        raise InputError(f"{problem}. Give a .jsonl or .csv file, a folder of stories, or one of: {shipped}.")


def _json_rows(text: str, path: Path) -> Iterator[_Placed]:
    """Objects one after another, on one line each or not, or in a list."""
    decoder, gap = json.JSONDecoder(), re.compile(r"[\s\ufeff]*")
    start, line = 0, 1
    while (found := gap.match(text, start)) and found.end() < len(text):
        line += text.count("\n", start, found.end())
        try:
            value, start = decoder.raw_decode(text, found.end())
        except (ValueError, RecursionError) as error:
            reason = error.msg if isinstance(error, json.JSONDecodeError) else "too deep or too long"
            raise InputError(
                f"{path}, line {line} is not valid JSON ({reason}). Write one JSON object on each line."
            ) from error
        if isinstance(value, list):
            yield from ((f"{path}, item {number}", row) for number, row in enumerate(value, 1))
        else:
            yield f"{path}, line {line}", value
        line += text.count("\n", found.end(), start)


def _story(row: object, number: int) -> Story | None:
    if not isinstance(row, dict) or not isinstance(row.get("text"), str):
        raise InputError(
            'A story must be an object with its `text`, as in {"id": "one", "text": "Ann and Bo…"}.'
        )
    version = row.get("version", SET_VERSION)
    if isinstance(version, int) and version > SET_VERSION:
        raise InputError("The story was saved by a newer Ludolog. Upgrade Ludolog to use it.")
    text = story_in(row["text"], "The text").replace("\r\n", "\n").strip()
    if not text:
        return None
    validate_story(text)
    name = "" if row.get("id") is None else str(row["id"]).strip()
    return Story(name or f"story-{number}", text, row, read_label(row) is not None)
