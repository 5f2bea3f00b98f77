"""Gambit's format for payoff tables, in both of its forms: a list of payoffs, or numbered outcomes."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import Literal

from ludolog.game.gambit import Tokens, distinct_names, name_list, payoff_list, quoted, read_header
from ludolog.game.matrix import Matrix, Profile
from ludolog.game.tree import Game, Payoffs

MAX_CELLS = 1_000_000

NfgForm = Literal["outcomes", "payoffs"]


def read_nfg(text: str, file_name: str = "The .nfg file") -> tuple[Game, str]:
    """The game and the file's comment."""
    tokens = Tokens(text, file_name)
    title, players = read_header(tokens, "NFG", 1)
    actions = _actions(tokens, len(players))
    comment = tokens.optional_string()
    cell_count = prod(map(len, actions))
    read_cells = _cells_by_outcome if tokens.skip("{") else _cells_by_payoff
    cells = read_cells(tokens, len(players), cell_count)
    if tokens.next:
        raise tokens.unexpected(f"the end of the file, since all {cell_count:,} cells are filled")
    payoffs = dict(zip(_profiles(actions), cells, strict=True))
    return Matrix(players, actions, payoffs).to_game(title), comment


def write_nfg(matrix: Matrix, title: str = "", comment: str = "", form: NfgForm = "outcomes") -> str:
    """The "payoffs" form is shorter, and has no place for the names of actions."""
    header = f"NFG 1 R {quoted(title)} {name_list(matrix.players)}"
    cells = [matrix.payoffs[profile] for profile in _profiles(matrix.actions)]
    if form == "payoffs":
        counts = " ".join(str(len(actions)) for actions in matrix.actions)
        lines = [f"{header} {{ {counts} }}", quoted(comment), ""]
        lines += [payoff_list(cell, " ") for cell in cells]
    else:
        lines = [header, "", "{ " + "\n".join(map(name_list, matrix.actions)), "}", quoted(comment), "", "{"]
        lines += [f'{{ "" {payoff_list(cell)} }}' for cell in cells]
        lines += ["}", " ".join(map(str, range(1, len(cells) + 1)))]
    return "\n".join(lines) + "\n"


def _profiles(actions: Sequence[Sequence[str]]) -> Iterator[Profile]:
    """In Gambit's order, where the first player's action changes fastest."""
    return (profile[::-1] for profile in product(*(range(len(names)) for names in reversed(actions))))


def _actions(tokens: Tokens, player_count: int) -> tuple[tuple[str, ...], ...]:
    start = tokens.offset
    tokens.expect("{", "'{' and each player's strategies")
    listed: list[list[str] | int] = []
    while not tokens.skip("}"):
        named = tokens.next == "{"
        listed.append(tokens.names("strategy") if named else tokens.whole_number("a number of strategies"))
    counts = [entry if isinstance(entry, int) else len(entry) for entry in listed]
    if len(counts) != player_count or 0 in counts:
        raise tokens.error(f"Give each of the {player_count} players at least one strategy here.", start)
    if prod(counts) > MAX_CELLS:
        raise tokens.error(f"The table is past the limit of {MAX_CELLS:,} cells.", start)
    return tuple(distinct_names([""] * entry if isinstance(entry, int) else entry) for entry in listed)


def _cells_by_payoff(tokens: Tokens, player_count: int, cell_count: int) -> list[Payoffs]:
    wanted = f"one of the {player_count * cell_count:,} payoffs"
    return [tuple(tokens.number(wanted) for _ in range(player_count)) for _ in range(cell_count)]


def _cells_by_outcome(tokens: Tokens, player_count: int, cell_count: int) -> list[Payoffs]:
    outcomes: list[Payoffs] = [(Fraction(0),) * player_count]
    while not tokens.skip("}"):
        tokens.expect("{", "'{' and an outcome, or '}' after the last")
        tokens.optional_string()
        outcomes.append(tokens.payoffs(player_count))
    cells, wanted = [], f"an outcome's number for each of the {cell_count:,} cells"
    for _ in range(cell_count):
        start = tokens.offset
        number = tokens.whole_number(wanted)
        if number >= len(outcomes):
            raise tokens.error(f"There is no outcome {number}. Use 0 to {len(outcomes) - 1}.", start)
        cells.append(outcomes[number])
    return cells
