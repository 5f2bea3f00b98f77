"""A payoff matrix as text: a CSV file, cells copied from a spreadsheet, or a Markdown table."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from ludolog.errors import InputError
from ludolog.files.escaping import csv_cell
from ludolog.files.sheets import Sheet, cell_address, sheets_in
from ludolog.game import Matrix, Payoffs, Profile, show
from ludolog.game.gambit import distinct_names

_DEFAULT_PLAYERS = ("Row", "Column")
_TWO_NAMES = re.compile(r"\s*([^\\/]+?)\s*[\\/]+\s*([^\\/]+?)\s*")
_LIST_HEADING = re.compile(r"(.*?)(?:'s)?[\s_]*(?:action|strategy|move|payoff|utility)?s?", re.IGNORECASE)
_EXAMPLE = 'Give each cell both payoffs, such as "3, -1".'


@dataclass(frozen=True)
class PayoffGrid:
    """`cells[row][column]` holds the numbers written there. Names that the text does not give are empty."""

    cells: tuple[tuple[Payoffs, ...], ...]
    rows: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    players: tuple[str, str] = ("", "")


def read_grid(text: str, name: str = "The pasted text") -> PayoffGrid:
    """A block of cells from the clipboard, with or without headings. Raises `InputError`."""
    return _first_grid(sheets_in(text, one_column=True), name)


def write_grid(
    cells: Iterable[Iterable[Payoffs]], rows: Sequence[str] = (), columns: Sequence[str] = ()
) -> str:
    """Text that a spreadsheet pastes as cells. Brackets keep it from taking "3, 5" for a number or a date."""
    lines = [[f"({', '.join(map(show, cell))})" for cell in row] for row in cells]
    if rows:
        lines = [[csv_cell(label), *line] for label, line in zip(rows, lines, strict=True)]
    if columns:
        lines.insert(0, [""] * bool(rows) + [csv_cell(label) for label in columns])
    buffer = io.StringIO()
    csv.writer(buffer, delimiter="\t", lineterminator="\n").writerows(lines)
    return buffer.getvalue()


def read_matrix(text: str, name: str = "The table") -> Matrix:
    """A whole game: a matrix for two, or a list with one row for each outcome. Raises `InputError`.

    A matrix with one number in each cell is a zero-sum game, in the row player's payoffs.
    """
    sheets = sheets_in(text)
    for sheet in sheets:
        if listed := _outcome_list(sheet, name):
            return listed
    grid = _first_grid(sheets, name)
    if (count := len(grid.cells[0][0])) > 2:
        raise InputError(
            f"{name} has {count} payoffs in each cell, and a matrix is for two players. List one outcome "
            'in each row, under the headings "Ann action", "Bo action", ..., "Ann payoff", "Bo payoff", ...'
        )
    payoffs: dict[Profile, Payoffs] = {
        (row, column): cell if count == 2 else (cell[0], -cell[0])
        for row, line in enumerate(grid.cells)
        for column, cell in enumerate(line)
    }
    rows, columns = grid.rows or [""] * len(grid.cells), grid.columns or [""] * len(grid.cells[0])
    players = [given or default for given, default in zip(grid.players, _DEFAULT_PLAYERS, strict=True)]
    return Matrix(distinct_names(players), (distinct_names(rows), distinct_names(columns)), payoffs)


def _first_grid(sheets: Sequence[Sheet], name: str) -> PayoffGrid:
    """Of the ways to split the text into cells, the first that gives a matrix."""
    failures = []
    for sheet in sheets:
        if any(sheet.numbers.values()):
            try:
                return _grid(sheet, name)
            except InputError as failure:
                failures.append((sum(map(len, sheet.numbers.values())), failure))
    if failures:
        raise max(failures, key=lambda each: each[0])[1]
    raise InputError(f"{name} holds no table of payoffs. {_EXAMPLE}")


def _grid(sheet: Sheet, name: str) -> PayoffGrid:
    several = [place for place, numbers in sheet.numbers.items() if len(numbers) > 1]
    if several:
        return _block(sheet, *_extent(several), name)
    blocks = [_block(sheet, *_without_headings(sheet, *_extent(part)), name) for part in _parts(sheet)]
    if len(blocks) == 1:
        return _paired(blocks[0])
    first, second = blocks[:2]
    shapes = {(block.rows, block.columns, len(block.cells), len(block.cells[0])) for block in blocks}
    if len(blocks) > 2 or len(shapes) > 1:
        raise InputError(
            f"{name} holds {len(blocks)} tables. Give one, or one for each player with the same headings."
        )
    cells = tuple(
        tuple(own + other for own, other in zip(*lines, strict=True))
        for lines in zip(first.cells, second.cells, strict=True)
    )
    return PayoffGrid(cells, first.rows, first.columns, first.players)


def _extent(places: Sequence[tuple[int, int]]) -> tuple[range, range]:
    rows, columns = zip(*places, strict=True)
    return range(min(rows), max(rows) + 1), range(min(columns), max(columns) + 1)


def _parts(sheet: Sheet) -> list[list[tuple[int, int]]]:
    """The places of the numbers, in runs of rows."""
    parts: list[list[tuple[int, int]]] = []
    for place in sheet.numbers:
        if not parts or place[0] > parts[-1][-1][0] + 1:
            parts.append([])
        parts[-1].append(place)
    return parts


def _without_headings(sheet: Sheet, rows: range, columns: range) -> tuple[range, range]:
    """Actions may be numbers too, such as prices. Then the corner shows where the payoffs begin."""
    top, left = rows.start, columns.start

    def is_corner(row: int, column: int) -> bool:
        return not sheet.text(row, column) or bool(_TWO_NAMES.fullmatch(sheet.text(row, column)))

    if len(rows) < 2 or len(columns) < 2:
        return rows, columns
    if (top, left) not in sheet.numbers and not sheet.text(top, left - 1):
        return rows[1:], columns[1:]
    if is_corner(top, left - 1) and all(sheet.text(row, left - 1) for row in rows[1:]):
        return rows[1:], columns
    if is_corner(top - 1, left) and all(sheet.text(top - 1, column) for column in columns[1:]):
        return rows, columns[1:]
    return rows, columns


def _block(sheet: Sheet, rows: range, columns: range, name: str) -> PayoffGrid:
    count = max(len(sheet.numbers.get(place, ())) for place in product(rows, columns))
    for row, column in (*product(rows, columns), *_strays(sheet, rows, columns)):
        if len(sheet.numbers.get((row, column), ())) != count or row not in rows or column not in columns:
            found = sheet.text(row, column)
            fault = f"{found[:40]!r} does not fit the table" if found else "it is empty"
            raise InputError(f"{name}, cell {cell_address(row, column)}: {fault}. {_EXAMPLE}")
    top, left = rows.start - 1, columns.start - 1
    above = tuple(sheet.label(top, column) for column in columns)
    beside = tuple(sheet.label(row, left) for row in rows)
    named = _TWO_NAMES.fullmatch(sheet.text(top, left))
    players = (
        _only(sheet.label(row, left - 1) for row in rows),
        _only(sheet.label(top - 1, column) for column in columns),
    )
    return PayoffGrid(
        tuple(tuple(sheet.numbers[row, column] for column in columns) for row in rows),
        beside if any(beside) else (),
        above if any(above) else (),
        (named[1], named[2]) if named else players,
    )


def _strays(sheet: Sheet, rows: range, columns: range) -> list[tuple[int, int]]:
    """Cells next to the payoffs that show a whole row or column to be miswritten, and not just a note."""
    edges = (
        [(row, columns.stop) for row in rows],
        [(rows.stop, column) for column in columns],
        [(rows.start - 2, column) for column in columns],
        [(row, columns.start - 2) for row in rows],
    )
    found = []
    for edge, is_before in zip(edges, (False, False, True, True), strict=True):
        texts = {sheet.text(*place) for place in edge}
        if is_before and len(texts - {""}) > 1:  # where a player's name stands
            step = (1, 0) if edge is edges[2] else (0, 1)
            found += [(row + step[0], column + step[1]) for row, column in edge]
        elif not is_before and "" not in texts:
            found += edge
    return found


def _only(labels: Iterable[str]) -> str:
    distinct = set(labels) - {""}
    return distinct.pop() if len(distinct) == 1 else ""


def _paired(grid: PayoffGrid) -> PayoffGrid:
    """Under half as many headings as numbers, each outcome takes two cells side by side."""
    headings = tuple(dict.fromkeys(filter(None, grid.columns)))
    if 2 * len(headings) != len(grid.cells[0]):
        return grid
    cells = tuple(tuple(a + b for a, b in zip(line[::2], line[1::2], strict=True)) for line in grid.cells)
    return PayoffGrid(cells, grid.rows, headings, grid.players)


def _outcome_list(sheet: Sheet, name: str) -> Matrix | None:
    """The headings name each player twice: first above the actions, then above the payoffs."""
    rows = [row for row, cells in enumerate(sheet.cells) if any(cells)]
    headings = [sheet.label(rows[0], column) for column in range(len(sheet.cells[rows[0]]))] if rows else []
    if headings[:2] == ["player 1", "action 1"]:
        raise InputError(
            f"{name} lists the outcomes of a tree, which leaves out who sees what. Open its .efg or .pl file."
        )
    names = [match[1] for heading in headings if heading and (match := _LIST_HEADING.fullmatch(heading))]
    count = len(names) // 2
    if not count or not all(headings[: len(names)]) or names[:count] != names[count:]:
        return None
    paid: dict[tuple[str, ...], tuple[Fraction, ...]] = {}
    for row in rows[1:]:
        actions = tuple(sheet.label(row, column) for column in range(count))
        if actions in paid:
            raise InputError(f"{name}, row {row + 1}: {', '.join(actions)} is listed twice. Remove one.")
        for column in range(count, 2 * count):
            if (number := sheet.number(row, column)) is None:
                raise InputError(f"{name}, cell {cell_address(row, column)}: a payoff must be one number.")
            paid[actions] = (*paid.get(actions, ()), number)
    choices = [tuple(dict.fromkeys(actions[player] for actions in paid)) for player in range(count)]
    payoffs = {}
    for profile in product(*(range(len(own)) for own in choices)):
        actions = tuple(own[index] for own, index in zip(choices, profile, strict=True))
        if actions not in paid:
            raise InputError(f"{name} has no row for {', '.join(actions)}. Add one for each combination.")
        payoffs[profile] = paid[actions]
    return (
        Matrix(distinct_names(names[:count], "Player "), tuple(map(distinct_names, choices)), payoffs)
        if paid
        else None
    )
