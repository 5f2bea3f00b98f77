"""Splits text into a spreadsheet's cells, and reads the numbers in a cell."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache
from string import ascii_uppercase

from ludolog.errors import InputError
from ludolog.game import exact

_PREAMBLE = re.compile(r'\A\ufeff?(?:"?sep=."?\r?\n)?')
_MARKDOWN_RULE = re.compile(r"^[ |:+]*-[-|:+ ]*\n", re.MULTILINE)
_UNQUOTED_PAIR = re.compile(r'"[^"]*"|(?:^|(?<=[,;])) *([(\[][^()\[\]\n"]*[)\]])', re.MULTILINE)
_SPACED_CELL = re.compile(r"[(\[][^()\[\]]*[)\]]|(?:[,;] (?=\S)|\S)+")
_DECORATION = re.compile(r"[$€£¥*]|(?<=[-+])\s+|\s+(?=/)|(?<=/)\s+")
_BETWEEN_PAYOFFS = re.compile(r"\s*[;|\\]\s*|\s*,\s+|\s+,?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


class Sheet:
    """Rows and columns count from 0, and any cell beyond the text is empty."""

    def __init__(self, cells: list[list[str]], decimal_comma: bool = False) -> None:
        self.cells = [[cell.strip() for cell in row] for row in cells]
        self._decimal_comma = decimal_comma

    def text(self, row: int, column: int) -> str:
        inside = 0 <= row < len(self.cells) and 0 <= column < len(self.cells[row])
        return self.cells[row][column] if inside else ""

    def label(self, row: int, column: int) -> str:
        """Without Markdown's bold, or the apostrophe that keeps a name from being a formula."""
        return re.sub(r"^'(?=[=+\-@])|^\*\*|\*\*$", "", " ".join(self.text(row, column).split()))

    def number(self, row: int, column: int) -> Fraction | None:
        """The cell as one number, in which a comma is a decimal point or marks thousands."""
        return _number(_bare(self.text(row, column)), self._decimal_comma)

    @cached_property
    def numbers(self) -> dict[tuple[int, int], tuple[Fraction, ...]]:
        """The cells that hold nothing but numbers, row by row."""
        return {
            (row, column): found
            for row, line in enumerate(self.cells)
            for column, cell in enumerate(line)
            if (found := _numbers(cell, self._decimal_comma))
        }


def cell_address(row: int, column: int) -> str:
    """As a spreadsheet shows it, such as B3."""
    letters = ""
    while column >= 0:
        letters, column = ascii_uppercase[column % 26] + letters, column // 26 - 1
    return f"{letters}{row + 1}"


def sheets_in(text: str, *, one_column: bool = False) -> list[Sheet]:
    """Each way to split `text`, the likeliest first. With `one_column`, "3, 5" is a cell and not two."""
    return list(_splits(_PREAMBLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n"), one_column))


def _splits(text: str, one_column: bool) -> Iterator[Sheet]:
    if "\t" in text or one_column:
        yield _split(text, "\t")
    if "\t" in text:
        return
    if "|" in text:
        yield _split(_MARKDOWN_RULE.sub("", text), "|")
    quoted = _UNQUOTED_PAIR.sub(lambda match: f'"{match[1]}"' if match[1] else match[0], text)
    separated = [_split(quoted, separator) for separator in ";," if separator in text]
    lines = [_SPACED_CELL.findall(line) for line in text.split("\n")]
    widest = max(map(len, lines))
    spaced = Sheet([[""] * (widest - len(line)) + line for line in lines])
    # Prose or a comma splits some lines and not others, where a true separator splits all alike.
    yield from sorted([*separated, spaced], key=lambda sheet: -_tidy_cells(sheet))


def _tidy_cells(sheet: Sheet) -> int:
    return sum(map(len, sheet.numbers.values()))


def _split(text: str, separator: str) -> Sheet:
    with suppress(csv.Error):
        cells = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != "\t")
        return Sheet(list(cells), decimal_comma=separator == ";")
    return Sheet([])


def _bare(cell: str) -> str:
    return _DECORATION.sub("", re.sub("[−–]", "-", cell.removeprefix("'"))).strip()


@lru_cache(maxsize=4096)
def _numbers(cell: str, decimal_comma: bool) -> tuple[Fraction, ...]:
    bare = _bare(cell)
    if bracketed := re.fullmatch(r"[(\[](.*)[)\]]", bare, re.DOTALL):
        bare = bracketed[1].strip()
    parts = _BETWEEN_PAYOFFS.split(bare)
    found = [_number(part, decimal_comma) for part in (parts if len(parts) > 1 else bare.split(","))]
    return tuple(number for number in found if number is not None) if None not in found else ()


def _number(text: str, decimal_comma: bool) -> Fraction | None:
    in_thousands = _THOUSANDS.fullmatch(text) and not decimal_comma
    with suppress(InputError):
        return exact(text.replace(",", "" if in_thousands else "."))
    return None
