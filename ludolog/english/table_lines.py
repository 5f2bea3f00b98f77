"""Lines of plain text cut into cells: at bars, tabs, commas or spaces, or as nested lists."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from ludolog.diagnostics import Span
from ludolog.english.number_forms import CURRENCY
from ludolog.english.sentences import trimmed

_RULE = re.compile(r"[\s|:+=_─-╿-]*[-=_─━═][\s|:+=_─-╿-]*")
_BAR = re.compile("[|│┃║]")
_SPACED = re.compile(r"\S+(?:(?: |(?<=[,/;(]) +)\S+)*")
_VALUE = rf"[-+]?{CURRENCY}?\d+(?:[./]\d+)?%?"
_PAYOFFS = re.compile(rf"\( ?{_VALUE}(?: ?[,;] *{_VALUE})* ?\)|{_VALUE}(?: ?[,;] *{_VALUE})*")
_CSV_CELL = r'(?:^|(?<=%s)) *(?:"([^"]*)"|(\([^()]*\)|[^%s"]*))'
_ROW = r"[\[({]\s*(?:%s)(?:\s*,\s*(?:%s))+\s*,?\s*[\])}]"
_TUPLE = _ROW % (_VALUE, _VALUE)
_ROWS = [_ROW % (cell, cell) for cell in (_TUPLE, _VALUE)]


@dataclass(frozen=True)
class TableLine:
    span: Span
    cells: tuple[Span, ...]
    ruled: bool = False
    """Cut at bars or tabs, which prose does not have."""
    underlined: bool = False

    def headings(self, text: str, width: int) -> list[str]:
        """The line as the header of `width` columns, after any corner. Nothing if it cannot be one."""
        names = [cell.of(text) for cell in self.cells]
        if len(names) >= width and len(names) > 1:
            return names
        line = self.span.of(text)
        if self.ruled or line.endswith((".", ":", "=", "?")):
            return []
        for parted in (line.split(), re.split(r" (?=[A-Z])", line)):
            if len(parted) == width or (len(parted) == width + 1 and re.search(r"[\\/]", parted[0])):
                return parted
        return []


def table_lines(text: str) -> list[TableLine]:
    """Every line but those that only rule a table. A line of prose is one cell, and a blank one has none."""
    lines = [Span(*line.span()) for line in re.finditer(r"^.*$", text, re.MULTILINE)]
    underlined = {line for line, below in pairwise(lines) if _RULE.fullmatch(below.of(text))}
    lines = [line for line in lines if not _RULE.fullmatch(line.of(text))]
    separated = [_separated(text, line) for line in lines]
    found = []
    for index, line in enumerate(lines):
        whole, cells = trimmed(text, line.start, line.end), _ruled(text, line)
        if cells:
            found.append(TableLine(whole, cells, ruled=True, underlined=line in underlined))
            continue
        width = len(separated[index])
        runs = (separated[max(0, first) : first + 3] for first in range(index - 2, index + 1))
        in_csv = width > 2 and any([len(row) for row in run] == [width] * 3 for run in runs)
        spaced = _spaced(text, whole)
        found.append(TableLine(whole, separated[index] if in_csv and len(spaced) < 2 else spaced))
    return [line for at, line in enumerate(found) if not _is_double_spacing(found, at)]


def _is_double_spacing(lines: list[TableLine], at: int) -> bool:
    """A blank line between two rows that each stand alone, as a PDF or a paste may leave them."""
    sizes = [len(lines[i].cells) if 0 <= i < len(lines) else 0 for i in range(at - 2, at + 3)]
    return sizes[2] == sizes[4] == 0 and sizes[0] < 2 and min(sizes[1], sizes[3]) > 1


def _ruled(text: str, line: Span) -> tuple[Span, ...]:
    source = line.of(text)
    barred = bool(_BAR.search(source))
    if not barred and "\t" not in source:
        return ()
    cells, start = [], line.start
    for piece in _BAR.split(source) if barred else source.split("\t"):
        cells.append(trimmed(text, start, start + len(piece)))
        start += len(piece) + 1
    if barred and not cells[0].of(text):
        del cells[0]
    while cells and not cells[-1].of(text):
        cells.pop()
    if not barred:  # several tabs in a row only line the columns up
        cells = [cell for at, cell in enumerate(cells) if cell.of(text) or not at]
    return tuple(cells)


def _separated(text: str, line: Span) -> tuple[Span, ...]:
    source = line.of(text)
    if source.rstrip().endswith((".", ",", ";")) or re.search(r"[:=\[]|^\s*- ", source):
        return ()
    mark = ";" if ";" in re.sub(r'"[^"]*"', "", source) else ","
    groups = (cell.span(cell.lastindex or 0) for cell in re.finditer(_CSV_CELL % (mark, mark), source))
    return tuple(trimmed(text, line.start + start, line.start + end) for start, end in groups)


def _spaced(text: str, line: Span) -> tuple[Span, ...]:
    cells = tuple(Span(*cell.span()) for cell in _SPACED.finditer(text, line.start, line.end))
    if len(cells) > 2 or line.end - line.start > 300:
        return cells
    # With single spaces, as text copied from a PDF has, only the numbers show where the cells are.
    tail: list[Span] = []
    end = line.end - text.endswith("]", line.start, line.end)
    for number in reversed([*_PAYOFFS.finditer(text, line.start, end)]):
        if text[number.end() : end].strip() or text[
            max(line.start, number.start() - 1) : number.start()
        ].strip("[ "):
            break
        tail.insert(0, Span(*number.span()))
        end = number.start()
    if len(tail) < 2:
        return cells
    if "," not in tail[0].of(text) and "," in tail[1].of(text) and len(tail) > 2:  # "Firm 1 3,3 0,5"
        end = tail.pop(0).end
    labels = _SPACED.finditer(text, line.start, end)
    return (*(Span(*label.span()) for label in labels if label[0].strip("[")), *tail)


def nested_lists(text: str) -> Iterator[tuple[Span, list[list[Span]]]]:
    """Each matrix such as [[3, 0], [5, 1]], [[(3, 3), (0, 5)], ...] or [3 0; 5 1], with its cells."""
    for found in re.finditer("|".join(f"({_ROW % (row, row)})" for row in _ROWS), text):
        row, cell = (_ROWS[0], _TUPLE) if found[1] else (_ROWS[1], _VALUE)
        rows = re.compile(row).finditer(text, found.start() + 1, found.end())
        cells = [
            [Span(*c.span()) for c in re.compile(cell).finditer(text, r.start() + 1, r.end())] for r in rows
        ]
        if found[1] or found[0][1:].lstrip()[0] != "(":  # [(1, 2), (3, 4)] is a list of pairs
            yield Span(*found.span()), cells
    row, spaced = rf"{_VALUE}(?:(?:, ?| +){_VALUE})+", rf"{_VALUE}(?: +{_VALUE})+"
    for found in re.finditer(rf"\[ ?{row}(?: ?;\s*{row})+ ?\]|\[(?:\s*\[ *{spaced} *\]){{2,}}\]", text):
        rows = re.compile(row).finditer(text, *found.span())
        yield (
            Span(*found.span()),
            [[Span(*c.span()) for c in re.compile(_VALUE).finditer(text, *r.span())] for r in rows],
        )
