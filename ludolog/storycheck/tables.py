"""Reads a table as statements: its labels are matched to the game's actions, and its numbers to players."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

from ludolog.diagnostics import Span
from ludolog.english import Amount, CellNumber, StoryTable, less_is_better, related, words
from ludolog.english.signs import GAIN_WORDS, LOSS_NOUNS, LOSS_WORDS
from ludolog.english.words import NEGATIONS, word_set
from ludolog.game import Decision
from ludolog.storycheck import cues
from ludolog.storycheck.claims import Claim, Statement
from ludolog.storycheck.conditions import best_fit, read_condition
from ludolog.storycheck.names import Lexicon, name_words
from ludolog.storycheck.owners import Owner
from ludolog.storycheck.passages import Passage
from ludolog.storycheck.scene import Outcomes, Scene

_ROWS, _COLUMNS = word_set("row rows"), word_set("column columns")
_COLUMN_FIRST = re.compile(
    r"\bcolumn(?: \w+)?(?:'s| payoff| number)(?:(?!\brow\b|\bsecond\b)[^.]){0,40}\b(?:first|before)\b"
    r"|\bfirst(?:(?!\brow\b|\bsecond\b)[^.]){0,40}\bcolumn (?:player|chooser)|\(column, row\)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class TableContext:
    """`order` is that of the players' payoffs, if the story declares one."""

    story: str
    scene: Scene
    lexicon: Lexicon
    prose: Sequence[Passage]
    tables: Sequence[StoryTable]
    order: Sequence[int]
    named: Sequence[int]
    """The players in the order in which the story first names them."""

    def players(self, text: str) -> list[int]:
        return list({who.player: None for who in self.lexicon.players(words(text))})

    def actions(self, player: int) -> list[str]:
        nodes = (n for n in reversed(self.scene.game.nodes) if isinstance(n, Decision) and n.player == player)
        return list({action: None for node in nodes for action in node.actions})

    def legend(self) -> list[Passage]:
        """The sentences that say how to read a table."""
        return [text for text in self.prose if cues.KEY.search(text.span.of(self.story))]


def table_readings(context: TableContext, table: StoryTable) -> Iterator[list[Statement]]:
    """One for each way that the story leaves open of giving the rows and the columns to players."""
    if table.actions:
        yield _listed_outcomes(context, table)
        return
    pairs = list(permutations(range(context.scene.size), 2))
    for side, top in _sides(context, table, pairs):
        yield _matrix(context, table, side, top)


def _likeness(label: str, action: str) -> float:
    said, name = (
        ["not" if w in NEGATIONS | {"t"} else w for w in name_words(text)] for text in (label, action)
    )
    if "".join(said) == "".join(name):
        return 2
    shared = sum(any(related(word, other) for other in said) for word in name)
    return (
        shared / (len(name) + len(said) / 100 or 1) + shared / 100 - (("not" in said) != ("not" in name)) / 2
    )


def matched(labels: Sequence[str], actions: Sequence[str]) -> dict[int, str]:
    """The action of each label that is more like it than like any other that is left."""
    scores = {(at, action): _likeness(label, action) for at, label in enumerate(labels) for action in actions}
    found: dict[int, str] = {}
    for _ in labels:
        left = {
            pair: s for pair, s in scores.items() if pair[0] not in found and pair[1] not in found.values()
        }
        clear = [
            (score, at, action)
            for (at, action), score in left.items()
            if score > 0 and all(s < score for (i, a), s in left.items() if (i == at) != (a == action))
        ]
        if not clear:
            break
        found[max(clear)[1]] = max(clear)[2]
    if len(labels) == len(actions) == len(found) + 1 > 1:
        found[min(set(range(len(labels))) - found.keys())] = min(set(actions) - set(found.values()))
    return found


def _sides(context: TableContext, table: StoryTable, pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Who may pick the row, and who the column."""

    def fit(pair: tuple[int, int]) -> tuple[int, int]:
        menus = [context.actions(player) for player in pair]
        hits = len(matched(table.rows, menus[0])) + len(matched(table.columns, menus[1]))
        return hits, [len(menu) for menu in menus] == [len(table.cells), len(table.cells[0])]

    def opening(labels: Sequence[str]) -> list[int]:
        firsts = {player for label in labels for player in context.players(label)[:1]}
        return list(firsts) if len(firsts) == 1 else []

    fits = {pair: fit(pair) for pair in pairs}
    pairs = [pair for pair in pairs if fits[pair] == max(fits.values())]
    corner = context.players(table.corner)
    for side, top in (
        (context.players(table.beside), context.players(table.above)),
        (opening(table.rows), opening(table.columns)),
        (corner[:1], corner[1:2]),
        (_named_beside(context.prose, _ROWS), _named_beside(context.prose, _COLUMNS)),
        (context.named[:1], context.named[1:2]),
    ):
        for place, named in enumerate((side, top)):
            pairs = [pair for pair in pairs if [pair[place]] == list(named)] or pairs
    return pairs


def _named_beside(prose: Sequence[Passage], wanted: frozenset[str]) -> list[int]:
    for text in prose:
        breaks = [-1, *text.find(word_set(", ; and"), text.whole), len(text.tokens)]
        for index in text.find(wanted, text.whole):
            phrase = range(max(b for b in breaks if b < index) + 1, min(b for b in breaks if b > index))
            if named := text.players_in(phrase):
                return [min(named, key=lambda who: abs(who.first - index)).player]
    return []


def _places(
    context: TableContext, labels: Sequence[str], count: int, player: int
) -> tuple[list[Outcomes], bool]:
    """The outcomes of each row or column, and whether they are only a guess from the order of the actions."""
    actions, scene = context.actions(player), context.scene
    found = matched(labels, actions)
    guessed = not found and len(actions) == count
    if guessed:
        said = [name for text in context.prose for what in text.actions for name in sorted(what.names)]
        found = dict(enumerate(sorted(actions, key=said.index) if set(said) >= set(actions) else actions))
    places = [
        scene.playing(player, frozenset({found[at]})) if at in found else frozenset() for at in range(count)
    ]
    return places, guessed


def _matrix(context: TableContext, table: StoryTable, side: int, top: int) -> list[Statement]:
    scene = context.scene
    rows, rows_guessed = _places(context, table.rows, len(table.cells), side)
    columns, columns_guessed = _places(context, table.columns, len(table.cells[0]), top)
    order = [top, side] if _COLUMN_FIRST.search(context.story) else [side, top]
    order = list(context.order) or [*order, *(p for p in range(scene.size) if p not in order)]
    if len(table.cells[0][0]) == 1:
        order, part = (
            [_payee(context, table, side, top)],
            scene.everything if not scene.has_chance else _part(context, table),
        )
    else:
        part = _part(context, table)
    statements = []
    for cells, row in zip(table.cells, rows, strict=True):
        span = _line(context.story, cells[0][0].span, cells[-1][-1].span)
        for cell, column in zip(cells, columns, strict=True):
            outcomes = row & column & part or row & column
            claims = _claims(
                context, cell, [n.before if context.players(n.before) else n.after for n in cell], order, span
            )
            guessed = rows_guessed or columns_guessed
            statements.append(
                Statement(
                    span, claims, outcomes or scene.everything, bool(outcomes), tabled=True, guessed=guessed
                )
            )
    return statements


def _line(story: str, first: Span, last: Span) -> Span:
    end = story.find("\n", last.end)
    return Span(story.rfind("\n", 0, first.start) + 1, len(story) if end < 0 else end)


def _caption(context: TableContext, table: StoryTable) -> list[Passage]:
    floor = max((other.span.end for other in context.tables if other.span < table.span), default=0)
    return [text for text in context.prose if floor <= text.span.start < table.span.start][-1:]


def _part(context: TableContext, table: StoryTable) -> Outcomes:
    """Where there is a table for each result of a draw, or for each action of a third player."""
    scene = context.scene
    for results in scene.draws:
        found = matched([other.title for other in context.tables], results)
        if name := found.get(list(context.tables).index(table)):
            return scene.someone(frozenset({name}))
    caption = [
        text for text in _caption(context, table) if len(text.actions) == 1 and len(context.tables) > 1
    ]
    return best_fit(scene, [c for text in caption for c in read_condition(scene, text, text.whole).lasting])


def _payee(context: TableContext, table: StoryTable, side: int, top: int) -> int:
    """Whose the single numbers are: as the story says, and by custom the row player's first."""
    paying = [t for t in [*_caption(context, table), *context.legend()] if t.find(GAIN_WORDS, t.whole)]
    for text in (
        paying if len(context.tables) == 1 else paying[:1] if paying[:1] == _caption(context, table) else ()
    ):
        named = {who.player for who in text.players}
        if len(named) == 1 and not text.find(_ROWS | _COLUMNS, text.whole):
            return named.pop()
        if not named and text.find(_COLUMNS, text.whole) and not text.find(_ROWS, text.whole):
            return top
    titled = context.players(table.title) if len(table.title) > 1 else []
    if len(titled) == 1 and len(context.tables) > 1:
        return titled[0]
    return (
        top
        if len(context.tables) == 2 and table == context.tables[1] and not context.scene.has_chance
        else side
    )


def _claims(
    context: TableContext, cell: Sequence[CellNumber], names: Sequence[str], order: Sequence[int], line: Span
) -> tuple[Claim, ...]:
    """`names` holds, for each number, the words that may say whose it is."""
    owners = [player for name in names for player in context.players(name)[:1]]
    owners = owners if len(set(owners)) == len(cell) else list(order)
    costs = less_is_better(context.story) or any(
        text.find(LOSS_NOUNS, text.whole) and not text.find(GAIN_WORDS, text.whole)
        for text in context.legend()
    )
    costs = costs and not any(n.value < 0 for t in context.tables for row in t.cells for c in row for n in c)
    claims = []
    for number, owner in zip(cell, owners, strict=False):
        beside = name_words(f"{number.before} {number.after}")
        lost = number.value > 0 and not LOSS_WORDS.isdisjoint(beside)
        scale = {"thousand": 10**3, "k": 10**3, "million": 10**6, "m": 10**6}.get(number.after.lower(), 1)
        amount = Amount(
            number.span,
            line,
            number.value,
            scale,
            signed=number.value < 0,
            loss=lost or (costs and len(cell) > 1),
        )
        claims.append(Claim(amount, Owner(owner, sure=True), signed=lost or not costs))
    if len(cell) == 1 and {"each", "both"}.intersection(name_words(f"{cell[0].before} {cell[0].after}")):
        return (replace(claims[0], owner=Owner(everyone=True, sure=True)),)
    return tuple(claims)


def _listed_outcomes(context: TableContext, table: StoryTable) -> list[Statement]:
    scene = context.scene
    order = list(context.order or (context.named if len(context.named) == scene.size else range(scene.size)))
    movers = [player for heading in table.action_headings for player in context.players(heading)[:1]]
    movers = movers if len(movers) == len(table.actions[0]) else order
    places: list[dict[str, Outcomes]] = []
    for player, column in zip(movers, zip(*table.actions, strict=True), strict=False):
        labels = list(dict.fromkeys(column))
        found = matched(labels, context.actions(player))
        places.append({labels[at]: scene.playing(player, frozenset({name})) for at, name in found.items()})
    headed = context.players(" ".join(table.columns))
    statements = []
    for played, cells in zip(table.actions, table.cells, strict=True):
        clues = [known[label] for known, label in zip(places, played, strict=False) if label in known]
        numbers = [number for cell in cells for number in cell]
        span = _line(context.story, numbers[0].span, numbers[-1].span)
        owners = headed if len(headed) == len(numbers) else order
        claims = _claims(context, numbers, [number.before for number in numbers], owners, span)
        statements.append(Statement(span, claims, best_fit(scene, clues), bool(clues), tabled=True))
    return statements


def missing_actions(context: TableContext, table: StoryTable) -> list[str]:
    """The labels that are left over when all of a player's actions have one."""
    pairs = list(permutations(range(context.scene.size), 2))
    left = []
    for labels, player in zip(
        (table.rows, table.columns), _sides(context, table, pairs)[0] if pairs else (), strict=False
    ):
        found = matched(labels, context.actions(player))
        if len(found) == len(context.actions(player)) > 0 and not table.actions:
            left += [label for at, label in enumerate(labels) if at not in found]
    return left
