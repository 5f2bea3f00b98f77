"""Reads a table as statements, whether it is a payoff matrix or a list of outcomes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from ludolog.diagnostics import Span
from ludolog.english import TextTable
from ludolog.english.signs import LOSS_WORDS
from ludolog.english.words import word_set
from ludolog.storycheck.claims import Claim, Statement
from ludolog.storycheck.conditions import best_fit, read_condition
from ludolog.storycheck.owners import Owner, owner_of
from ludolog.storycheck.passages import GETTING, Number, Passage
from ludolog.storycheck.scene import Outcomes, Scene

_ROWS, _COLUMNS = word_set("row rows"), word_set("column columns")
_COLUMN_FIRST = re.compile(
    r"\bcolumn (?:\w+ )?(?:'s|payoff|number|figure)(?:(?!\brow\b)[^.]){0,40}\b(?:first|before)\b"
    r"|\bfirst(?:(?!\brow\b|\bsecond\b)[^.]){0,40}\bcolumn (?:player|chooser)|\( column , row \)"
)


def table_statements(
    scene: Scene,
    table: TextTable,
    read: Callable[[Span, bool], Passage],
    prose: Sequence[Passage],
    order: Sequence[int],
    declared: bool,
) -> list[Statement]:
    """`read(span, is_label)` reads one cell. `order` was `declared` by the story, or is only a guess."""
    header = [read(cell, True) for cell in table.header]
    caption = [text for text in prose if text.span.end <= table.span.start][-1:]
    context = [
        c
        for text in caption
        if len(text.actions) == 1
        for c in read_condition(scene, text, text.whole).lasting
    ]
    rows = [[read(cell, column == 0) for column, cell in enumerate(row)] for row in table.rows]
    valued = [column for column in range(1, len(header)) if any(row[column].numbers for row in rows)]
    has_pairs = all(len(row[column].numbers) > 1 for row in rows for column in valued)
    if not (all(header[column].actions for column in valued) or (has_pairs and len(valued) > 1)):
        return [_listed_outcome(scene, header, row, valued, order) for row in rows]

    side, top = _sides(scene, header, rows, prose, order)
    if not declared and side is not None and top is not None and scene.size == 2:
        said = " ".join(word for text in prose for word in text.texts(text.whole))
        order = [top, side] if _COLUMN_FIRST.search(said) else [side, top]
    statements = []
    for row in rows:
        labels = [clue for cell in row[: min(valued, default=1)] for clue in _clues(scene, cell, side)]
        for column in valued:
            clues = [*labels, *_clues(scene, header[column], top)]
            claims = _claims(scene, row[column], order)
            if len(claims) == 1 and not claims[0].owner.known:  # a table for each player
                claims = (replace(claims[0], owner=Owner(_payee(caption))),)
            statements.append(Statement(_line(row), claims, best_fit(scene, clues, context), bool(clues)))
    return statements


def _payee(caption: Sequence[Passage]) -> int | None:
    """As in "Ann's payoffs:" and "Payoffs to Ann"."""
    return _sole_player(
        [
            text
            for text in caption
            if text.find(GETTING | LOSS_WORDS, text.whole) and not text.find(_ROWS | _COLUMNS, text.whole)
        ]
    )


def _line(row: Sequence[Passage]) -> Span:
    return Span(row[0].span.start, row[-1].span.end)


def _sole_player(cells: Sequence[Passage]) -> int | None:
    players = {who.player for cell in cells for who in cell.players}
    return players.pop() if len(players) == 1 else None


def _sides(
    scene: Scene,
    header: Sequence[Passage],
    rows: Sequence[Sequence[Passage]],
    prose: Sequence[Passage],
    order: Sequence[int],
) -> tuple[int | None, int | None]:
    """Who picks the row, and who the column."""
    corner = [who.player for who in header[0].players]
    clues = (
        (_sole_player([row[0] for row in rows]), _sole_player(header[1:])),
        (_sole_mover(scene, [row[0] for row in rows]), _sole_mover(scene, header[1:])),
        (corner[0], corner[1]) if len(corner) == 2 else (None, None),
        (_named_beside(prose, _ROWS), _named_beside(prose, _COLUMNS)),
        (next(iter([*corner, *order]), None), None),
    )
    side, top = next(((side, top) for side, top in clues if side != top), (None, None))
    if scene.size == 2:
        return (1 - top if side is None and top is not None else side), (
            1 - side if top is None and side is not None else top
        )
    return side, top


def _sole_mover(scene: Scene, cells: Sequence[Passage]) -> int | None:
    movers = scene.movers(name for cell in cells for what in cell.actions for name in what.names)
    return movers.pop() if len(movers) == 1 else None


def _named_beside(prose: Sequence[Passage], wanted: frozenset[str]) -> int | None:
    for text in prose:
        breaks = [-1, *text.find(word_set(", ; and"), text.whole), len(text.tokens)]
        for index in text.find(wanted, text.whole):
            phrase = range(max(b for b in breaks if b < index) + 1, min(b for b in breaks if b > index))
            if named := text.players_in(phrase):
                return min(named, key=lambda who: abs(who.first - index)).player
    return None


def _clues(scene: Scene, cell: Passage, actor: int | None) -> list[Outcomes]:
    if len(cell.actions) == 1 and actor is not None and not cell.players:
        names = cell.actions[0].names
        return [scene.playing(actor, names) or scene.someone(names)]
    return list(read_condition(scene, cell, cell.whole, clause=True).clues)


def _claim(cell: Passage, number: Number, owner: Owner) -> Claim:
    """A word such as "spends" in a row's label does not make its numbers losses."""
    is_clear = not number.amount.loss or cell.tenor == "costs" or bool(cell.find(LOSS_WORDS, cell.whole))
    return Claim(number.amount, owner, is_clear)


def _claims(scene: Scene, cell: Passage, order: Sequence[int]) -> tuple[Claim, ...]:
    owners, cursor = [], 0
    for number, following in zip(cell.numbers, [*cell.numbers[1:], None], strict=False):
        limit = following.first if following else len(cell.tokens)
        owner, cursor = owner_of(cell, range(min(cursor, number.first), number.first), number, limit)
        owners.append(owner)
    if len(owners) == len(order) == scene.size and not any(owner.known for owner in owners):
        owners = [Owner(player) for player in order]
    return tuple(_claim(cell, n, owner) for n, owner in zip(cell.numbers[: scene.size], owners, strict=False))


def _listed_outcome(
    scene: Scene,
    header: Sequence[Passage],
    row: Sequence[Passage],
    valued: Sequence[int],
    order: Sequence[int],
) -> Statement:
    """A row that names an outcome in some columns and pays it in others."""
    clues: list[Outcomes] = []
    claims: list[Claim] = []
    for column, (heading, cell) in enumerate(zip(header, row, strict=True)):
        player = _sole_player([heading])
        if column not in valued:
            clues += _clues(scene, cell, player)
        elif len(cell.numbers) == 1:
            claims.append(_claim(cell, cell.numbers[0], Owner(player)))
        else:
            named = [who.player for who in heading.players]
            claims += _claims(scene, cell, named if len(named) == scene.size else order)
    return Statement(_line(row), tuple(claims[: scene.size]), best_fit(scene, clues), bool(clues))
