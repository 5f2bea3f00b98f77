"""Tables in plain text as spans of cells, for the `rules` method. `payoff_tables` gives them as data."""

import re
from dataclasses import dataclass

from ludolog.diagnostics import Span
from ludolog.english.sentences import trimmed
from ludolog.english.words import plain

_RULE = re.compile(r"[\s|:+=_-]+")
_LATEX = re.compile(r"\\begin\{(tabular|array)\}.{0,6000}?\\end\{\1\}", re.DOTALL)
_LATEX_MARKUP = re.compile(r"\\(begin|end)(\{[^{}]*\})+|\\\\|\\[a-z]+|[${}]")
_CSV = re.compile(r"(^[^\s,;|][^\n,;|]{0,40}([,;][^\s,;|][^\n,;|]{0,40}){2,12}(\n|\Z)){3,}", re.MULTILINE)
_SPACED_CELL = re.compile(r"\S+(?:(?: |(?<=[,/;]) +)\S+)*")


@dataclass(frozen=True)
class TextTable:
    """Every row, the header too, has the same number of cells. A cell may be empty."""

    span: Span
    header: tuple[Span, ...]
    rows: tuple[tuple[Span, ...], ...]


def with_bars(text: str) -> str:
    """The text with its LaTeX and CSV tables redrawn with bars. Offsets do not move."""

    def from_latex(table: re.Match[str]) -> str:
        return _LATEX_MARKUP.sub(lambda mark: " " * len(mark[0]), table[0]).replace("&", "|")

    def from_csv(table: re.Match[str]) -> str:
        widths = {len(re.findall("[,;]", line)) for line in table[0].splitlines()}
        return re.sub("[,;]", "|", table[0]).replace("_", " ") if len(widths) == 1 else table[0]

    return _CSV.sub(from_csv, _LATEX.sub(from_latex, text))


def _cells(text: str, line: re.Match[str]) -> list[Span]:
    separator = next((mark for mark in "|\t" if mark in line[0]), None)
    if separator is None:
        return [Span(*cell.span()) for cell in _SPACED_CELL.finditer(text, line.start(), line.end())]
    cells, start = [], line.start()
    for piece in line[0].split(separator):
        cells.append(trimmed(text, start, start + len(piece)))
        start += len(piece) + 1
    if separator == "|":
        cells = cells[line[0].lstrip().startswith("|") : len(cells) - line[0].rstrip().endswith("|")]
    return cells


def _table(text: str, lines: list[list[Span]]) -> TextTable | None:
    width = len(lines[-1])
    first = len(lines)
    while first and len(lines[first - 1]) == width:
        first -= 1
    if first and len(lines[first - 1]) == width - 1:  # a header with no corner cell
        corner = lines[first - 1][0].start
        header, rows = [Span(corner, corner), *lines[first - 1]], lines[first:]
    else:
        header, rows = lines[first], lines[first + 1 :]
    if (
        len(rows) < 2
        or width < 2
        or not all(re.search(r"\d", text[row[0].start : row[-1].end]) for row in rows[:1])
    ):
        return None
    return TextTable(Span(header[0].start, rows[-1][-1].end), tuple(header), tuple(map(tuple, rows)))


def tables(story: str) -> list[TextTable]:
    """The tables of at least two rows that hold numbers."""
    text = plain(story)
    runs: list[list[list[Span]]] = [[]]
    for line in re.finditer(r"^.*$", text, re.MULTILINE):
        if line[0].strip() and _RULE.fullmatch(line[0]):
            continue
        cells = _cells(text, line)
        if len(cells) > 1:
            runs[-1].append(cells)
        elif runs[-1]:
            runs.append([])
    return [table for run in runs if run and (table := _table(text, run))]
