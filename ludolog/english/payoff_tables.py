"""A story's tables of numbers as data, however they were drawn."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import prod

from ludolog.diagnostics import Span
from ludolog.english.payoff_cells import CellNumber, cell_numbers
from ludolog.english.plain_text import plain_text
from ludolog.english.table_lines import TableLine, nested_lists, table_lines

Cell = tuple[CellNumber, ...]

_NAME_WORDS = 6
_FORMULA = re.compile(r"\d ?,|, ?-?\d|[+*/^]|\b\w ?- ?\w\b|^-?\d*[a-z]$(?<=[-\d][a-z])")


@dataclass(frozen=True)
class StoryTable:
    """A matrix, or a list of outcomes if `actions` is set. Every cell has as many numbers as the others."""

    span: Span
    cells: tuple[tuple[Cell, ...], ...]
    """By row, then by column: the cell's numbers in written order."""
    rows: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    """The labels, or nothing where the table has none. In a list of outcomes, the payoffs' headings."""
    above: str = ""
    """A name written over the columns."""
    beside: str = ""
    """A name written beside the rows."""
    corner: str = ""
    """As written, such as "Ann \\ Bo"."""
    title: str = ""
    """What stands just before the table: "A" for "A =", or a line that ends in a colon."""
    actions: tuple[tuple[str, ...], ...] = ()
    """In a list of outcomes, what is played in each row."""
    action_headings: tuple[str, ...] = ()


def payoff_tables(story: str) -> list[StoryTable]:
    """Every table of numbers with two rows or more, in order. Spans index `story`."""
    plain = plain_text(story)
    text = plain.text
    found = [*_drawn(text)]
    for span, rows in nested_lists(text):
        if (cells := _cells(text, rows)) and not any(t.span.start <= span.start < t.span.end for t in found):
            found.append(StoryTable(span, cells, title=_title(text, span.start)))
    return [
        replace(
            table,
            span=plain.origin(table.span),
            cells=tuple(
                tuple(tuple(replace(n, span=plain.origin(n.span)) for n in cell) for cell in row)
                for row in table.cells
            ),
        )
        for table in sorted(found, key=lambda table: table.span)
    ]


def _cells(text: str, rows: Sequence[Sequence[Span]]) -> tuple[tuple[Cell, ...], ...]:
    """Read every cell in the same way: the first in which they all have equally many numbers."""
    slashed = all(cell.of(text).count("/") == 1 and "," not in cell.of(text) for row in rows for cell in row)
    bracketed = all(re.fullmatch(r"\([-\d,]+\)", cell.of(text)) for row in rows for cell in row)
    for commas in (bracketed, True):
        cells = tuple(
            tuple(cell_numbers(text, cell, commas_part=commas, slashes_part=slashed) for cell in row)
            for row in rows
        )
        sizes = {len(cell) for row in cells for cell in row}
        if len(sizes) == 1 and sizes != {0} and len({len(row) for row in cells}) == 1:
            return cells
    return ()


def _size(text: str, cell: Span) -> int:
    """How many payoffs a cell seems to hold. "Firm 1" and "Bid $5" hold none."""
    numbers = cell_numbers(text, cell, commas_part=False, slashes_part=False)
    if len(numbers) == 1 and numbers[0].before and not re.search(r"\b[a-z]+s$", numbers[0].before):
        return 0
    return len(numbers)


def _tail(text: str, line: TableLine) -> int:
    """How many of the line's last cells hold payoffs."""
    sizes = [_size(text, cell) for cell in reversed(line.cells)]
    return sizes.index(0) if 0 in sizes else len(sizes)


def _drawn(text: str) -> Iterator[StoryTable]:
    lines = table_lines(text)
    tails = [_tail(text, line) if len(line.cells) > 1 else 0 for line in lines]
    start = floor = 0
    while start < len(lines):
        end, beside, body = start, "", []
        while end < len(lines):
            if tails[end]:
                body.append(lines[end])
            elif body and not beside and any(tails[end + 1 : end + 2]) and len(lines[end].cells) == 1:
                if not (beside := _name(text, lines[end])):
                    break
            else:
                break
            end += 1
        table = _table(text, lines[floor:start], body, beside) if len(body) > 1 else None
        if table and not any(
            _is_another_row(text, line, body[-1], table) for line in lines[max(start - 1, 0) : end + 1]
        ):
            yield table
            floor = end
        start = end + 1


def _is_another_row(text: str, line: TableLine, row: TableLine, table: StoryTable) -> bool:
    """A row with a formula in it. Part of a table would pass for the whole of a smaller game."""
    is_outside = not table.span.start <= line.span.start < table.span.end
    return (
        is_outside
        and len(line.cells) == len(row.cells)
        and bool(_size(text, line.cells[-1]) or _size(text, line.cells[-2]))
    )


def _name(text: str, line: TableLine) -> str:
    """The one short name that is all the line holds."""
    names = {cell.of(text) for cell in line.cells} - {""}
    name = names.pop() if len(names) == 1 else ""
    return name if len(name.split()) <= _NAME_WORDS and not name.endswith((".", ":", "=", "?")) else ""


def _has_numbers_as_headings(text: str, first: TableLine, rest: Sequence[TableLine], headed: bool) -> bool:
    if len(rest) < 2:
        return False
    width, last = _tail(text, first), rest[-1]
    if first.underlined and not (headed or rest[0].underlined):
        return True
    if width < min(_tail(text, line) for line in rest) and width == len(first.cells) - 1:
        return True
    if all(_size(text, cell) == 1 for cell in first.cells[-width:]) and _size(text, last.cells[-1]) > 1:
        return not _cells(text, [line.cells[-width:] for line in (first, *rest)])
    unlabelled = len(first.cells) == width or not first.cells[-width - 1].of(text)
    labelled = all(len(line.cells) > width and line.cells[-width - 1].of(text) for line in rest)
    return labelled and (unlabelled or (not headed and bool(re.search(r"[\\/]", first.cells[0].of(text)))))


def _table(text: str, earlier: list[TableLine], body: list[TableLine], beside: str) -> StoryTable | None:
    headed = bool(earlier) and len(earlier[-1].cells) > 1 and not _name(text, earlier[-1])
    if _has_numbers_as_headings(text, body[0], body[1:], headed):
        earlier, body, numbered = [*earlier, body[0]], body[1:], _tail(text, body[0])
    else:
        numbered = len(body[0].cells)
    width = min(numbered, *(_tail(text, line) for line in body))
    while width and not _cells(text, [line.cells[-width:] for line in body]):
        width -= 1
    if not width:
        return None
    header = earlier[-1].headings(text, width) if earlier else []
    if header and len(header) == width == len(body[0].cells) and _lists_numbers_played(text, body):
        width //= 2
    elif width > 2 and width == len(body[0].cells) and (len(header) < width or not header[-width]):
        shorter = earlier[-1].headings(text, width - 1) if earlier else []
        if shorter and all(shorter[1 - width :]):  # the rows' labels are numbers
            header, width = shorter, width - 1
    if not all(header[-width:]):
        header = []
    cells = _cells(text, [line.cells[-width:] for line in body])
    labels = [[cell.of(text) for cell in line.cells[:-width]] for line in body]
    used = earlier[-1:] if header else []
    above = _name(text, earlier[-2]) if header and len(earlier) > 1 else ""
    used = earlier[-2:] if above else used
    span = Span((used or body)[0].span.start, body[-1].span.end)
    corner = " ".join(filter(None, header[:-width]))
    table = StoryTable(
        span, cells, (), tuple(header[-width:]), above, beside, corner, _title(text, span.start)
    )
    table = _labelled(table, labels, header[:-width])
    is_prose = not (header or body[0].ruled) and any(
        len(" ".join(row).split()) > 4 or len(row) > 1 for row in labels
    )
    inner = [label for row in labels for label in row[1:] if row[0]]
    is_mixed = len({label.lstrip("-").isdecimal() for label in inner}) > 1
    has_formulas = is_mixed or any(map(_FORMULA.search, inner))
    return table if cells and (width > 1 or table.actions) and not (is_prose or has_formulas) else None


def _lists_numbers_played(text: str, body: Sequence[TableLine]) -> bool:
    """Whether the left half of the columns runs through every combination of some numbers."""
    half, odd = divmod(len(body[0].cells), 2)
    played = [tuple(cell.of(text) for cell in line.cells[:half]) for line in body]
    counts = [len(set(column)) for column in zip(*played, strict=False)]
    return not odd and half > 1 and min(counts) > 1 and len(set(played)) == len(played) == prod(counts)


def _labelled(table: StoryTable, labels: list[list[str]], headings: list[str]) -> StoryTable:
    depth = max(map(len, labels))
    columns = [*zip(*([""] * (depth - len(row)) + row for row in labels), strict=True)]
    columns = [column for column in columns if any(column)]
    names = set(columns[0]) - {""} if len(columns) > 1 else set()
    if len(names) == 1 or (names and not all(columns[0]) and len(set(columns[-1])) == len(labels)):
        table = replace(table, beside=" ".join(dict.fromkeys(filter(None, columns.pop(0)))))
    elif table.above and len(columns) == 1:  # "Player 1 Up", with one space between the two
        name = re.escape(table.above.split()[0]) + r" \w+ "
        if len(found := [m[0] for label in columns[0] if (m := re.match(name, label))]) == 1:
            table = replace(table, beside=found[0].strip())
            columns = [tuple(label.removeprefix(found[0]) for label in columns[0])]
    if not columns or not table.cells:
        return table
    played = [*zip(*map(_filled_down, columns), strict=True)]
    if len(columns) == 1:
        parted = [tuple(re.split(r"\s*,\s*", label.strip("()"))) for label in columns[0]]
        played = parted if len({len(row) for row in parted}) == 1 else played
    if len(played[0]) > 1 and 1 in (len(table.cells[0]), len(table.cells[0][0])):
        named = tuple(headings[-len(played[0]) :]) if len(headings) >= len(played[0]) else ()
        return replace(table, actions=tuple(played), action_headings=named, corner="")
    return replace(table, rows=tuple(", ".join(row) for row in played))


def _filled_down(column: Sequence[str]) -> list[str]:
    filled: list[str] = []
    for label in column:
        filled.append(label or (filled[-1] if filled else ""))
    return filled


def _title(text: str, start: int) -> str:
    line = text[max(0, start - 300) : start].rstrip().rpartition("\n")[2].strip()
    if named := re.search(r"([\w^()']+)\s*=\s*(?:[\w.]+\()?$", line):
        return named[1]
    return re.split(r"(?<=[.?!])\s", line)[-1].removesuffix(":") if line.endswith(":") else ""
