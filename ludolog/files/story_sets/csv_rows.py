"""Story sets as spreadsheets save them: any separator, title rows, empty rows, any case in the header."""

import csv
import io
import json
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ludolog.errors import InputError

_SEPARATORS = ",;\t|"
_ROWS_BEFORE_HEADER = 30
_TEXT_NAMES = ("text", "story", "story text", "description")
_ID_NAMES = ("id", "story id", "name", "title")
_WORD_FIELDS = ("kind", "family", "status")
_YES_NO_FIELDS = ("standard", "numeric")
_JSON_FIELDS = ("players", "actions", "payoffs", "tree", "order", "alternatives", "version")
_YES_NO = {
    **dict.fromkeys(("true", "yes", "y", "1", "wahr", "vrai"), True),
    **dict.fromkeys(("false", "no", "n", "0", "falsch", "faux"), False),
}


@dataclass(frozen=True)
class _Header:
    separator: str
    line: int
    names: Sequence[str]
    columns: dict[str, int]


def csv_rows(text: str, name: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each row as a story's fields, after where it stands in words."""
    header = _find_header(text, name)
    for line, cells in _records(text, header.separator, name):
        place = f"{name}, line {line}"
        if line <= header.line or not any(cells) or _names(cells) == header.names:
            continue
        if any(cells[len(header.names) :]):
            raise InputError(
                f"{place} has more cells than the header. "
                f"Put a story that contains {header.separator!r} in double quotes."
            )
        found = {field: cells[index] for field, index in header.columns.items() if index < len(cells)}
        yield (
            place,
            {"text": ""} | {field: _value(field, cell, place) for field, cell in found.items() if cell},
        )


def _records(text: str, separator: str, name: str, *, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {line} cannot be read as CSV ({error}). Check its double quotes and its length."
        ) from error


def _names(cells: Sequence[str]) -> list[str]:
    return [" ".join(cell.casefold().replace("_", " ").strip("#:*\ufeff ").split()) for cell in cells]


def _columns(names: Sequence[str]) -> dict[str, int]:
    spellings = {field: (field,) for field in (*_WORD_FIELDS, *_YES_NO_FIELDS, *_JSON_FIELDS)}
    fields: dict[str, Sequence[str]] = {"text": _TEXT_NAMES, "id": _ID_NAMES, **spellings}
    found = {field: [names.index(n) for n in known if n in names] for field, known in fields.items()}
    return {field: places[0] for field, places in found.items() if places}


def _find_header(text: str, name: str) -> _Header:
    """The row that names the most fields, under the separator that then fits the rows below it best."""
    best: _Header | None = None
    best_fit = (0, 0, 0)
    for separator in _SEPARATORS:
        records = _records(text, separator, name, strict=False)
        try:
            rows = list(islice((row for row in records if any(row[1])), 2 * _ROWS_BEFORE_HEADER))
        except InputError:
            continue
        for index, (line, cells) in enumerate(rows[:_ROWS_BEFORE_HEADER]):
            columns = _columns(_names(cells))
            too_long = sum(any(below[len(cells) :]) for _, below in rows[index + 1 :])
            fit = (len(columns), len(cells), -too_long)
            if "text" in columns and fit > best_fit:
                best, best_fit = _Header(separator, line, _names(cells), columns), fit
    if best is None:
        raise InputError(f"{name} has no header row with a column called `text` or `story`. Add one.")
    if best.names.count(title := best.names[best.columns["text"]]) > 1:
        raise InputError(f"{name} has two columns called `{title}`. Rename the one that holds no stories.")
    return best


def _value(field: str, cell: str, place: str) -> Any:
    word = unicodedata.normalize("NFKC", cell).casefold().rstrip(".")
    if field in _YES_NO_FIELDS:
        if word not in _YES_NO:
            raise InputError(f"{place}: `{field}` is {cell[:20]!r}. Write yes or no.")
        return _YES_NO[word]
    if field in _JSON_FIELDS:
        try:
            return json.loads(cell)
        except (ValueError, RecursionError) as error:
            raise InputError(f'{place}: `{field}` must be JSON, such as ["Ann", "Bo"].') from error
    return word if field in _WORD_FIELDS else cell
