"""A script from a story's tables. Code has the numbers; the model only says whose they are."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product

from ludolog.english import StoryTable, amounts
from ludolog.formalize.guided.asking import Questioner
from ludolog.formalize.guided.python.values import ScriptError
from ludolog.formalize.guided.turns import drawn_state
from ludolog.game import show

_CONVENTION = 2.5
"""The log odds that the first player has the rows, and that the row player's payoff comes first."""
_SEQUENTIAL = 3.0
"""A table is most often of simultaneous moves."""

Cells = dict[tuple[str, ...], tuple[Fraction, ...]]


def script_from_tables(tables: Sequence[StoryTable], story: str, ask: Questioner) -> str | None:
    """None if the tables do not hold the payoffs of a game."""
    first = tables[0]
    if first.actions:
        return _from_outcome_list(first, ask)
    alike = [table for table in tables if _shape(table) == _shape(first)]
    _, columns, numbers = _shape(first)
    if columns < 2 or numbers > 3 or (numbers == 1 and ask.odds("is_payoff_table") < 0):
        return None
    players = _players(first, max(numbers, 2), ask)
    rows = list(first.rows) or _options(players[0], "row", len(first.cells), alike, ask)
    across = list(first.columns) or _options(players[1], "column", columns, alike, ask)
    options = [_without_name(rows, players[0]), _without_name(across, players[1])]
    if any(len(set(own)) < len(own) for own in options):
        return None
    grids = _grids(alike, players, options, ask)
    if len(grids) == 1:
        return _script(players, options, grids[0], ask) if len(players) == 2 else None
    titles = [table.title.rstrip(":") or table.corner for table in alike]
    titles = titles if all(titles) and len(set(titles)) == len(grids) else _numbered(len(grids))
    cells = {
        (*cell, title): paid for title, grid in zip(titles, grids, strict=True) for cell, paid in grid.items()
    }
    if len(players) == 3:
        return _script(players, [*options, _without_name(titles, players[2])], cells, ask)
    return _script(players, options, cells, ask, _draw(titles, players, story, ask))


def _shape(table: StoryTable) -> tuple[int, int, int]:
    return len(table.cells), len(table.cells[0]), len(table.cells[0][0])


def _numbered(count: int) -> list[str]:
    return [f"table {number}" for number in range(1, count + 1)]


def _named_in(text: str, players: Sequence[str]) -> int | None:
    """The player whom `text` names first, in full or by a word that is theirs alone."""
    words = [re.findall(r"\w+", player) for player in players]
    places = []
    for index, own in enumerate(words):
        others = {word.casefold() for other in words if other is not own for word in other}
        for word in (word for word in own if word.casefold() not in others):
            if found := re.search(rf"\b{re.escape(word)}\b", text, re.IGNORECASE if len(word) > 1 else 0):
                places.append((found.start(), index))
    return min(places)[1] if places else None


def _players(table: StoryTable, count: int, ask: Questioner) -> list[str]:
    """The row player, the column player, and any third."""
    corner = [name.strip() for name in re.split(r"[\\/]", table.corner)]
    for written in ([table.beside, table.above], corner):
        if count == len(set(filter(None, written))) == len(written):
            return written
    players = ask.names("players", count)
    if set(players) & {*table.rows, *table.columns}:  # it has named options
        return ["Row player", "Column player", "Third player"][:count]
    row = _named_in(table.beside or (table.rows or ("",))[0], players)
    column = _named_in(table.above or (table.columns or ("",))[0], players)
    if row is None:
        candidates = [player for index, player in enumerate(players) if index != column]
        row = players.index(candidates[_row_player(table, candidates, ask) if candidates[1:] else 0])
    return [players[index] for index in sorted(range(count), key=lambda i: (i != row, i != column))]


def _row_player(table: StoryTable, players: Sequence[str], ask: Questioner) -> int:
    if not table.rows or set(table.rows) == set(table.columns):
        return ask.pick("rows", players, lean=_CONVENTION, players=players)
    # Asked of the rows and of the columns, so that a liking for one name cancels.
    rows, columns = (
        ask.scores("chooser", players, players=players, options=labels)
        for labels in (table.rows, table.columns)
    )
    scores = [one - two for one, two in zip(rows, columns, strict=True)]
    scores[0] += _CONVENTION
    return ask.best(scores, "Who chooses the row of the table?")


def _options(player: str, side: str, count: int, tables: Sequence[StoryTable], ask: Questioner) -> list[str]:
    """For a table without labels. Where the story has no names, a model offers cells or titles instead."""
    with suppress(ScriptError):
        names = ask.names("options", count, player=player, side=f"{side}s")
        if all(name[0].isalpha() and name not in (table.title for table in tables) for name in names):
            return names
    return [f"{side} {number}" for number in range(1, count + 1)]


def _without_name(labels: Sequence[str], player: str) -> list[str]:
    return [re.sub(rf"^{re.escape(player)}[: ]+(?=\S)", "", label, flags=re.IGNORECASE) for label in labels]


def _grids(
    tables: Sequence[StoryTable], players: Sequence[str], options: Sequence[Sequence[str]], ask: Questioner
) -> list[Cells]:
    """The payoffs of each cell, in the players' order. Two tables of single numbers are one grid."""
    grids: list[Cells] = [
        {
            (row, column): tuple(number.value for number in table.cells[r][c])
            for (r, row), (c, column) in product(enumerate(options[0]), enumerate(options[1]))
        }
        for table in tables
    ]
    sample = tables[0].cells[0][0]
    if len(sample) > 1:
        hints, which = [f"{number.before} {number.after}" for number in sample], "written first in each cell"
    elif len(tables) == 2:
        grids = [{cell: own + grids[1][cell] for cell, own in grids[0].items()}]
        hints, which = [table.title for table in tables], "in the first table"
    elif options[0] == options[1] and ask.odds("symmetric") > max(ask.odds("zero_sum"), 0):
        return [{cell: own + grid[cell[::-1]] for cell, own in grid.items()} for grid in grids]
    else:
        grids = [{cell: (own[0], -own[0]) for cell, own in grid.items()} for grid in grids]
        hints, which = [], "shown in the table"
    owners = [_named_in(hint, players) for hint in hints]
    if None in owners or len(set(owners)) < len(players):
        leader = ask.pick("whose", players, lean=_CONVENTION, players=players, which=which)
        owners = [leader, *(index for index in range(len(players)) if index != leader)]
    places = [owners.index(index) for index in range(len(players))]
    return [{cell: tuple(paid[at] for at in places) for cell, paid in grid.items()} for grid in grids]


def _draw(titles: Sequence[str], players: Sequence[str], story: str, ask: Questioner) -> str:
    stated = {a.value / 100 if a.unit in ("%", "percent") else a.value for a in amounts(story)}
    shares = {share for value in stated if 0 < value < 1 for share in (value, 1 - value)}
    candidates = sorted(shares) or [Fraction(1, len(titles))]
    odds = [
        candidates[ask.pick("probability", list(map(show, candidates)), table=title) if candidates[1:] else 0]
        for title in titles[:-1]
    ]
    if sum(odds) >= 1:
        raise ScriptError("gives the tables probabilities that add up to over 1")
    chances = ", ".join(f"{json.dumps(t)}: {p}" for t, p in zip(titles, [*odds, 1 - sum(odds)], strict=True))
    return drawn_state(ask.conversation, ask.text, players, chances)


def _from_outcome_list(table: StoryTable, ask: Questioner) -> str | None:
    paid = [tuple(number.value for cell in row for number in cell) for row in table.cells]
    cells = dict(zip(table.actions, paid, strict=True))
    options = [list(dict.fromkeys(column)) for column in zip(*table.actions, strict=True)]
    if len(options) != len(paid[0]) or len(options) < 2 or set(cells) != set(product(*options)):
        return None
    headings = table.action_headings
    players = ask.names("players", len(options))
    movers = [_named_in(heading, players) for heading in headings]
    if None not in movers and len(set(movers)) == len(players):
        players = [players[mover or 0] for mover in movers]
    owners = [_named_in(heading, players) for heading in table.columns]
    if None not in owners and len(set(owners)) == len(players):
        cells = {
            cell: tuple(got[owners.index(p)] for p in range(len(players))) for cell, got in cells.items()
        }
    return _script(players, options, cells, ask)


def _script(
    players: Sequence[str], options: Sequence[Sequence[str]], cells: Cells, ask: Questioner, draw: str = ""
) -> str:
    order, verb = list(range(len(players))), "choose_secretly"
    if ask.odds("timing", ("Simultaneous", "Sequential")) > _SEQUENTIAL:
        leader = ask.pick("first", players, players=players)
        order, verb = sorted(order, key=lambda index: index != leader), "choose"
    known = [*(f"move_{index + 1}" for index in range(len(players))), *["state"] * bool(draw)]
    # Keyed by place, since labels lose the player's name on their way into the options.
    keys = product(*options, *([list(dict.fromkeys(cell[-1] for cell in cells))] if draw else []))
    spelled = [list(dict.fromkeys(column)) for column in zip(*cells, strict=True)]
    rows = (
        f"    {key!r}: ({', '.join(map(str, cells[cell]))}),"
        for key, cell in zip(keys, product(*spelled), strict=True)
    )
    moves = (f"    move_{i + 1} = {verb}({players[i]!r}, {list(options[i])!r})" for i in order)
    lines = [f"players = {list(players)!r}", "table = {", *rows, "}", "def play():"]
    return "\n".join(
        [*lines, *[f"    {draw}"] * bool(draw), *moves, f"    return table[{', '.join(known)}]\n"]
    )
