"""Reads payoffs from a table: a grid of one player's options against the other's, or one outcome a row."""

import re
from collections.abc import Iterator, Sequence

from ludolog.diagnostics import Span
from ludolog.english import Amount, TextTable, amounts, stem, tables
from ludolog.formalize.rules.cast import Cast, Decision, Option, Player, best_match, keys_of
from ludolog.formalize.rules.conventions import payoff_order
from ludolog.formalize.rules.facts import Fact
from ludolog.formalize.rules.listings import listings
from ludolog.formalize.rules.mentions import player_at
from ludolog.formalize.rules.options import option_from
from ludolog.formalize.rules.phrases import crowd
from ludolog.formalize.rules.players import candidates
from ludolog.formalize.rules.story import Story, Token, Tokens
from ludolog.formalize.rules.vocabulary import PAYOFF_NOUNS

_ANY = re.compile(r"(either|any|whichever|whatever|n/a)\b|[-–—*]?$")
_LONGEST_CAPTION = 9
_BARE_NUMBERS = re.compile(r"[\d\s,./;()+\-−–$£€%kKmM]*")


def _tokens(story: Story, span: Span) -> list[Token]:
    return [
        token for sentence in story.sentences for token in sentence if span.start <= token.start < span.end
    ]


def _common_start(labels: Sequence[Tokens]) -> int:
    """How many words all labels open with, as "Inspector" in "Inspector visits", "Inspector skips"."""
    length = 0
    while all(len(label) > length + 1 and label[length].text == labels[0][length].text for label in labels):
        length += 1
    return length


def _axis(story: Story, cells: Sequence[Span]) -> tuple[Tokens, tuple[Option, ...]]:
    labels = [[token for token in _tokens(story, cell) if token.text not in "*_:"] for cell in cells]
    if not all(labels):
        return [], ()
    shared = _common_start(labels)
    options = tuple(option_from(story, label[shared:], whole=True) for label in labels)
    return labels[0][:shared], options if len({option.name for option in options}) == len(options) else ()


def _player_for(
    story: Story, people: Cast, heading: Tokens, side: str, options: Sequence[Option]
) -> Player | None:
    """Who owns the rows or the columns: by the heading, the words "rows" and "columns", or a listing."""
    for token in heading:
        if (found := player_at(people, token)) is not None:
            return people.players[found]
    for sentence in story.sentences:
        for index, token in enumerate(sentence):
            if stem(token.text) == side and token.text != "rowing":
                before = [p for t in reversed(sentence[:index]) if (p := player_at(people, t)) is not None]
                after = [p for t in sentence[index:] if (p := player_at(people, t)) is not None]
                opening = next(
                    (
                        p
                        for t in sentence
                        if (p := player_at(people, t)) is not None or stem(t.text) in ("row", "column")
                    ),
                    None,
                )
                if near := (before if opening is not None else after):
                    return people.players[near[0]]
    for listing in listings(story):
        if all(
            best_match(option.keys, [o.keys for o in options]) is not None
            for option in listing.options
            if option.keys
        ):
            lead = story.sentences[listing.sentence][: listing.first]
            if named := [p for t in reversed(lead) if (p := player_at(people, t)) is not None]:
                return people.players[named[0]]
    content = [token.text for token in heading if token.is_content]
    return Player(story.quote(heading), tuple(content)) if content and heading[0].capital else None


def _grid_players(
    story: Story, table: TextTable, headings: Sequence[Tokens], axes: Sequence[Sequence[Option]]
) -> list[Player]:
    people = Cast(tuple(candidates(story, listings(story))), ())
    corner = _tokens(story, table.header[0])
    cut = next((at for at, token in enumerate(corner) if token.text in ("\\", "/", "vs", "↓")), len(corner))
    halves = (corner[:cut], corner[cut + 1 :])
    found = [
        _player_for(story, people, heading or half, side, options)
        for heading, half, side, options in zip(headings, halves, ("row", "column"), axes, strict=True)
    ]
    if found[0] == found[1]:
        found = [None, None]
    spare = [player for player in people.players if player not in found]
    return [
        player or (spare.pop(0) if spare else Player(f"{crowd(story)[1]} {at + 1}"))
        for at, player in enumerate(found)
    ]


def _in_cell(numbers: Sequence[Amount], cell: Span) -> list[Amount]:
    return [amount for amount in numbers if cell.start <= amount.span.start < cell.end]


def _cell_owners(story: Story, cast: Cast, cell: Span, count: int, order: Sequence[int]) -> Sequence[int]:
    named = list(
        dict.fromkeys(p for token in _tokens(story, cell) if (p := player_at(cast, token)) is not None)
    )
    return named if len(named) == count else order


def _caption_owner(story: Story, cast: Cast, table: TextTable) -> int:
    """Whose payoffs a table of single numbers holds: the player named last beside a word for payoffs."""
    before = [sentence for sentence in story.sentences if sentence and sentence[-1].end <= table.span.start]
    in_caption = {player_at(cast, token) for sentence in before[-1:] for token in sentence} - {None}
    if len(in_caption) == 1 and len(before[-1]) < _LONGEST_CAPTION:
        return in_caption.pop() or 0
    for sentence in [*reversed(before), *story.sentences[len(before) :]]:
        nouns = [at for at, token in enumerate(sentence) if token.text in PAYOFF_NOUNS | {"table"}]
        named = [
            (abs(at - nouns[0]), p)
            for at, t in enumerate(sentence)
            if nouns and (p := player_at(cast, t)) is not None
        ]
        if named:
            return min(named)[1]
    return 0


def _with_a_third(story: Story, cast: Cast, found: Sequence[TextTable]) -> Cast:
    """With three numbers a cell, a third player chooses the table, and each caption names that choice."""
    captions = [[s for s in story.sentences if s and s[-1].end <= each.span.start][-1:] for each in found]
    labels = [[t for t in caption[0] if t.text not in ":."] for caption in captions if caption]
    if len(labels) < max(2, len(found)) or not all(labels):
        return cast
    shared = _common_start(labels)
    options = tuple(option_from(story, label[shared:], whole=True) for label in labels)
    words = [token for token in labels[0][:shared] if token.is_content and player_at(cast, token) is None]
    name = [token for token in words if token.capital] or words[:1]
    if len({option.name for option in options}) < len(found):
        return cast
    third = Player(story.quote(name) or "player 3", tuple(token.text for token in name))
    return Cast((*cast.players, third), (*cast.decisions, Decision(2, options, 2)))


def _grid(story: Story, found: Sequence[TextTable]) -> tuple[Cast, list[Fact]] | None:
    table = found[0]
    (row_heading, rows), (column_heading, columns) = (
        _axis(story, [r[0] for r in table.rows]),
        _axis(story, table.header[1:]),
    )
    if len(rows) < 2 or len(columns) < 2:
        return None
    players = _grid_players(story, table, (row_heading, column_heading), (rows, columns))
    cast = Cast(tuple(players), (Decision(0, rows), Decision(1, columns, 1)))
    numbers, facts = amounts(story.text), list[Fact]()
    if len(_in_cell(numbers, table.rows[0][1])) == 3:
        cast = _with_a_third(story, cast, found)
    order = payoff_order(story, cast) or range(len(cast.players))
    for index, each in enumerate(found if len(cast.players) == 3 else found[:2]):
        single = [_caption_owner(story, cast, each)] if not index else [1 - facts[0].player if facts else 1]
        for r, row in enumerate(each.rows):
            for c, cell in enumerate(row[1:]):
                inside = _in_cell(numbers, cell)
                owners = _cell_owners(story, cast, cell, len(inside), order if len(inside) > 1 else single)
                owners, inside = (
                    ((0, 1), inside * 2)
                    if re.search(r"\b(each|both)\b", cell.of(story.text))
                    else (owners, inside)
                )
                pattern = frozenset([(0, r), (1, c), (2, index)][: len(cast.players)])
                facts += [
                    Fact(pattern, p, amount.payoff, Span(row[0].start, row[-1].end), amount)
                    for p, amount in zip(owners, inside, strict=False)
                ]
    return cast, facts


def _by_rows(story: Story, table: TextTable) -> tuple[Cast, list[Fact]] | None:
    """Columns of choices, one a player, then their payoffs."""
    size = next(
        (c for c, cell in enumerate(table.rows[0]) if c > 1 and _BARE_NUMBERS.fullmatch(cell.of(story.text))),
        0,
    )
    labels = [[row[c].of(story.text).lower() for row in table.rows] for c in range(size)]
    if size < 2 or len(set(labels[0])) == len(table.rows):
        return None
    options = [[text for text in dict.fromkeys(texts) if not _ANY.match(text)] for texts in labels]
    if not all(options):
        return None
    players, decisions = [], []
    for column, texts in enumerate(labels):
        heading = _tokens(story, table.header[column])
        name = heading[
            : next(
                (at for at, t in enumerate(heading) if at and not t.capital and len(t.text) > 1), len(heading)
            )
        ]
        players.append(
            Player(story.quote(name) or f"player {column + 1}", tuple(word for word, _ in keys_of(name)))
        )
        cells = [table.rows[texts.index(text)][column] for text in options[column]]
        decisions.append(
            Decision(
                column, tuple(option_from(story, _tokens(story, cell), whole=True) for cell in cells), column
            )
        )
    cast, numbers, facts = Cast(tuple(players), tuple(decisions)), amounts(story.text), []
    headings = Span(table.header[size].start, table.header[-1].end)
    order = _cell_owners(story, cast, headings, size, payoff_order(story, cast) or range(size))
    for r, row in enumerate(table.rows):
        pattern = frozenset(
            (c, options[c].index(texts[r])) for c, texts in enumerate(labels) if texts[r] in options[c]
        )
        inside = _in_cell(numbers, Span(row[size].start, row[-1].end))
        facts += [
            Fact(pattern, p, amount.payoff, Span(row[0].start, row[-1].end), amount)
            for p, amount in zip(order, inside, strict=False)
        ]
    return cast, facts


def tabulated(story: Story) -> Iterator[tuple[Cast, list[Fact]]]:
    found = tables(story.text)
    if found and (result := _by_rows(story, found[0]) or _grid(story, found)):
        yield result
