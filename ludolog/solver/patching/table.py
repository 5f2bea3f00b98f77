"""Finds a program's table of payoffs, whatever it is called, and writes it again for another game."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, permutations

from ludolog.errors import InputError
from ludolog.game import Game, History, Payoffs
from ludolog.game.edits.values import as_typed, origin_of
from ludolog.solver.formulas import formula_goals, read_formula
from ludolog.solver.lines import clause, term
from ludolog.solver.patching.listing import ListingEntry, Predicate, name_in, replace_entries, separated
from ludolog.solver.results import ProgramCheck
from ludolog.solver.terms import NATURE, name_term
from ludolog.solver.tokens import Token, arguments, is_functor

Cell = str | tuple[str, ...]
"""The name in an argument, or the names in a list."""
Turn = tuple[str, int]
"""A mover's name, and how often they have moved before."""
Play = tuple[tuple[Turn, str], ...]

_ORDERS_TRIED = 24


@dataclass(frozen=True)
class _Row:
    entry: ListingEntry
    arguments: Sequence[Sequence[Token]]
    cells: tuple[Cell, ...]
    amounts: tuple[Fraction | None, ...]


@dataclass(frozen=True)
class _Columns:
    """What each argument holds. With a `player` column, each player has a row of their own."""

    turns: Mapping[int, Turn | None]
    """None for a list of all the actions."""
    player: int | None
    paid: Mapping[str, int]

    def key(self, play: Play, player: str) -> tuple[Cell, ...]:
        actions = dict(play)
        cells = [
            tuple(actions.values()) if turn is None else actions.get(turn, "") for turn in self.turns.values()
        ]
        return (*cells, player) if self.player is not None else tuple(cells)

    @property
    def keys(self) -> list[int]:
        return [*self.turns] if self.player is None else [*self.turns, self.player]


@dataclass(frozen=True)
class PayoffRows:
    """One clause for each outcome, or for each outcome and player."""

    rows: Sequence[_Row]
    columns: _Columns
    places: Mapping[tuple[History, int], _Row]
    players: Sequence[str]

    @property
    def name(self) -> str:
        return self.rows[0].entry.name

    def written(self, history: History, player: int) -> Fraction:
        amount = self.places[history, player].amounts[self.columns.paid[self.players[player]]]
        assert amount is not None
        return amount

    def patched(self, listing: list[ListingEntry], game: Game) -> list[ListingEntry] | None:
        """None if these columns cannot hold `game`."""
        columns = self.columns
        if columns.player is None and sorted(game.players) != sorted(columns.paid):
            return None
        plays, turns = _plays(game), set(columns.turns.values())
        if None not in turns and any({turn for turn, _ in play} != turns for play in plays.values()):
            return None
        wanted = {
            columns.key(plays[history], player): (index, payoffs)
            for history, payoffs in game.outcomes()
            for index, player in enumerate(game.players if columns.player is not None else game.players[:1])
        }
        spare = {tuple(row.cells[at] for at in columns.keys): row for row in self.rows}
        kept = {key: spare.pop(key) for key in wanted if key in spare}
        unused = {row.entry for row in spare.values()}
        entries = []
        for key, (player, payoffs) in wanted.items():
            row, origin = kept.get(key), origin_of(payoffs[player])
            if row is None and origin and self.places[origin].entry in unused:
                row = self.places[origin]
                unused.remove(row.entry)
            text = self._text(row, key, self._amounts(game, player, payoffs))
            entries.append(row.entry.reading(text) if row else ListingEntry(text))
        return replace_entries(listing, [row.entry for row in self.rows], _in_order(entries))

    def _amounts(self, game: Game, player: int, payoffs: Payoffs) -> dict[int, Fraction]:
        if self.columns.player is not None:
            return dict.fromkeys(self.columns.paid.values(), payoffs[player])
        return dict(sorted((self.columns.paid[n], v) for n, v in zip(game.players, payoffs, strict=True)))

    def _text(self, row: _Row | None, key: Sequence[Cell], amounts: Mapping[int, Fraction]) -> str:
        """An argument that still holds stays as it was written."""
        model = row or self.rows[-1]
        written, goals = formula_goals(list(amounts.values()))
        texts = dict(zip(amounts, written, strict=True))
        stay = {
            at
            for at, amount in amounts.items()
            if (old := model.amounts[at]) is not None and as_typed(old) == as_typed(amount)
        }
        for at, cell in zip(self.columns.keys, key, strict=True):
            texts[at] = f"[{', '.join(map(name_term, cell))}]" if isinstance(cell, tuple) else name_term(cell)
            stay |= {at} if cell == model.cells[at] else set()
        text, has_body = model.entry.text, any(token.text == ":-" for token in model.entry.tokens)
        if row and len(stay) == len(texts):
            return text
        if goals or has_body or row is None:
            plain = {at: text[part[0].start : part[-1].end] for at, part in enumerate(model.arguments)}
            parts = {**plain, **{at: new for at, new in texts.items() if at in amounts or at not in stay}}
            return clause(term(model.entry.tokens[0].text, *parts.values()), *goals)
        for at in sorted(texts.keys() - stay, reverse=True):
            text = text[: model.arguments[at][0].start] + texts[at] + text[model.arguments[at][-1].end :]
        return text


def find_rows(
    check: ProgramCheck, listing: Sequence[ListingEntry], values: Mapping[str, Fraction]
) -> PayoffRows | None:
    """`values` are the parameters'."""
    game = check.game
    assert game is not None
    tables: dict[Predicate, list[ListingEntry]] = defaultdict(list)
    for entry in listing:
        if entry.text:
            tables[entry.predicate].append(entry)
    for entries in tables.values():
        if len(entries) in (game.outcome_count, game.outcome_count * len(game.players)):
            rows = [row for entry in entries if (row := _row(entry, values))]
            if len(rows) == len(entries) and (found := _fitted(check, game, rows)):
                return found
    return None


def _in_order(entries: Sequence[ListingEntry]) -> list[ListingEntry]:
    """Old rows keep their order, and a new one follows the row of the outcome before it."""
    place, placed = -1, []
    for entry in entries:
        place = place if entry.start is None else entry.start
        placed.append((place, entry))
    return [entry for _, entry in sorted(placed, key=lambda pair: pair[0])]


def _plays(game: Game) -> dict[History, Play]:
    plays = {}
    for history, _ in game.outcomes():
        counts, play = Counter[str](), []
        for move in game.moves(history):
            mover = NATURE if move.player is None else game.players[move.player]
            play.append(((mover, counts[mover]), move.action))
            counts[mover] += 1
        plays[history] = tuple(play)
    return plays


def _fitted(check: ProgramCheck, game: Game, rows: Sequence[_Row]) -> PayoffRows | None:
    plays, outcomes = _plays(game), dict(game.outcomes())
    for columns in _key_columns(game, plays, rows):
        by_key = {tuple(row.cells[at] for at in columns.keys): row for row in rows}
        places = {
            (history, index): row
            for history, play in plays.items()
            for index, player in enumerate(game.players)
            if (row := by_key.get(columns.key(play, player)))
        }
        if len(places) < len(plays) * len(game.players) or len({r.entry for r in places.values()}) < len(
            rows
        ):
            continue
        paid: dict[str, int] = {}
        for index, player in enumerate(game.players):
            taken = [*columns.keys, *(paid.values() if columns.player is None else ())]
            for at in (at for at in range(len(rows[0].cells)) if at not in taken):
                if all(_pays(check, places[h, index], at, h, index, outcomes[h][index]) for h in plays):
                    paid[player] = at
                    break
        if len(paid) == len(game.players):
            return PayoffRows(rows, _Columns(columns.turns, columns.player, paid), places, game.players)
    return None


def _key_columns(game: Game, plays: Mapping[History, Play], rows: Sequence[_Row]) -> Iterator[_Columns]:
    held = [{row.cells[at] for row in rows} for at in range(len(rows[0].cells))]
    player = None
    if len(rows) > len(plays):
        player = next((at for at, cells in enumerate(held) if cells == set(game.players)), None)
        if player is None:
            return
    paths = {tuple(action for _, action in play) for play in plays.values()}
    yield from (_Columns({at: None}, player, {}) for at, cells in enumerate(held) if cells == paths)
    offered: dict[Turn, set[Cell]] = defaultdict(set)
    for play in plays.values():
        for turn, action in play:
            offered[turn].add(action)
    fitting = [at for at, cells in enumerate(held) if at != player and cells in offered.values()]
    for order in islice(permutations(fitting, len(offered)), _ORDERS_TRIED):
        if all(held[at] == actions for at, actions in zip(order, offered.values(), strict=True)):
            yield _Columns(dict(zip(order, offered, strict=True)), player, {})


def _pays(check: ProgramCheck, row: _Row, at: int, history: History, player: int, value: Fraction) -> bool:
    """Equal numbers could be anywhere, so a plain one must also be where the solver found it."""
    amount, part, start = row.amounts[at], row.arguments[at], row.entry.start or 0
    if amount is None or amount != value:
        return False
    number = check.sources(history)[player].number
    return part[0].kind == "variable" or (
        number is not None and part[0].start <= number.start - start < part[-1].end
    )


def _row(entry: ListingEntry, values: Mapping[str, Fraction]) -> _Row | None:
    """A fact, or a rule that only fetches parameters and works payoffs out from them."""
    parts = arguments(entry.tokens, 0)
    if not parts or not all(parts):
        return None
    formulas: dict[str, str] = {}
    for goal in separated(entry.tokens[entry.tokens.index(parts[-1][-1]) + 3 : -1]):
        texts = [token.text for token in goal]
        if len(goal) == 6 and texts[0] == "parameter" and goal[2].is_atom and goal[4].kind == "variable":
            formulas[texts[4]] = texts[2]
        elif len(goal) > 2 and goal[0].kind == "variable" and texts[1] in ("is", "="):
            formulas[texts[0]] = _substituted(goal[2:], formulas)
        else:
            return None
    amounts = tuple(_amount(part, formulas, values) for part in parts)
    return _Row(entry, parts, tuple(map(_cell, parts)), amounts)


def _substituted(found: Sequence[Token], formulas: Mapping[str, str]) -> str:
    text = ""
    for index, token in enumerate(found):
        part = formulas.get(token.text, "?") if token.kind == "variable" else token.text
        bracketed = token.kind == "variable" and len(found) > 1 and " " in part
        text += (f"({part})" if bracketed else part) + " " * (
            not (token.is_atom and is_functor(found, index))
        )
    return text.strip()


def _amount(
    part: Sequence[Token], formulas: Mapping[str, str], values: Mapping[str, Fraction]
) -> Fraction | None:
    if any(token.is_atom for token in part):
        return None
    try:
        return read_formula(_substituted(part, formulas), values)
    except InputError:
        return None


def _cell(part: Sequence[Token]) -> Cell:
    if part[0].text == "[" and part[-1].text == "]":
        return tuple(map(name_in, separated(part[1:-1])))
    return name_in(part)
