"""The form in which a model reports a whole game at once, and the draft that a filled form stands for."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from ludolog.diagnostics import Span
from ludolog.english import plain
from ludolog.errors import InputError
from ludolog.formalize.guided import formulas
from ludolog.formalize.guided.draft import Draft, Source
from ludolog.game import Decision, Game, History, Matrix, Node, Outcome, exact

_MOST_OUTCOMES = 20_000
_LONGEST_PLAY = 100


class _Part(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, json_schema_extra={"additionalProperties": False})


class PlayerEntry(_Part):
    name: str
    actions: list[str]


class RuleEntry(_Part):
    quote: str
    formula: str


class OutcomeEntry(_Part):
    quote: str
    moves: list[list[str]]
    payoffs: list[str]


class Form(_Part):
    kind: Literal["simultaneous", "sequential", "not_a_game", "other"]
    assumed: bool
    players: list[PlayerEntry]
    rules: list[RuleEntry]
    outcomes: list[OutcomeEntry]


Play = tuple[tuple[int, str], ...]
Cell = Sequence[tuple[Fraction | None, str]]
"""For each player, the payoff (None if it is missing) and the words quoted for it."""


def parse_form(reply: str) -> Form:
    text = reply.rpartition("</think>")[2]
    try:
        return Form.model_validate_json(text[max(0, text.find("{")) : text.rfind("}") + 1])
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            f"The JSON does not fit: {'.'.join(map(str, problem['loc']))} {problem['msg']}."
        ) from error


def _index(names: Sequence[str], name: str, what: str) -> int:
    folded = [known.casefold().strip() for known in names]
    if name.casefold().strip() not in folded:
        raise InputError(f"{name!r} is not one of the {what} listed: {', '.join(names)}.")
    return folded.index(name.casefold().strip())


def _play(form: Form, entry: OutcomeEntry) -> Play:
    if not 0 < len(entry.moves) <= _LONGEST_PLAY or any(len(move) != 2 for move in entry.moves):
        raise InputError("Each outcome needs moves, and each move is a player and an action.")
    moves = []
    for name, action in entry.moves:
        player = _index([p.name for p in form.players], name, "players")
        actions = form.players[player].actions
        moves.append((player, actions[_index(actions, action, f"actions of {name}")]))
    return tuple(sorted(moves) if form.kind == "simultaneous" else moves)


def _cells(form: Form) -> dict[Play, Cell]:
    cells: dict[Play, Cell] = {}
    for entry in form.outcomes:
        if len(entry.payoffs) != len(form.players):
            raise InputError("Each outcome needs one payoff for each player.")
        cell = [
            (None if text.strip() == "?" else exact(re.sub(r"[$£€]|,(?=\d{3})", "", text)), entry.quote)
            for text in entry.payoffs
        ]
        if [value for value, _ in cells.setdefault(_play(form, entry), cell)] != [value for value, _ in cell]:
            raise InputError(f"The outcome {entry.moves} is given twice, with different payoffs.")
    return cells


def _outcome(cell: Cell) -> Outcome:
    return Outcome(tuple(value or Fraction(0) for value, _ in cell))


def _simultaneous(form: Form, cells: dict[Play, Cell]) -> tuple[Game, dict[History, Cell]]:
    actions, size = tuple(tuple(player.actions) for player in form.players), len(form.players)
    if not 0 < prod(map(len, actions)) <= _MOST_OUTCOMES:
        raise InputError(
            f"Each player needs actions, and the game may have at most {_MOST_OUTCOMES:,} outcomes."
        )
    if any([player for player, _ in play] != list(range(size)) for play in cells):
        raise InputError("In a simultaneous game each outcome has one move by each player.")
    if len(form.rules) not in (0, size):
        raise InputError("Give one rule for each player, or none.")
    placed: dict[History, Cell] = {}
    for profile in product(*(range(len(names)) for names in actions)):
        names = [actions[player][index] for player, index in enumerate(profile)]
        listed = cells.get(tuple(enumerate(names)))
        placed[profile] = (
            listed
            or [(formulas.payoff(r.formula, names), r.quote) for r in form.rules]
            or [(None, "")] * size
        )
    payoffs = {profile: _outcome(cell).payoffs for profile, cell in placed.items()}
    return Matrix(tuple(player.name for player in form.players), actions, payoffs).to_game(), placed


def _sequential(form: Form, cells: dict[Play, Cell]) -> tuple[Game, dict[History, Cell]]:
    placed: dict[History, Cell] = {}

    def build(plays: list[Play], history: History) -> Node:
        depth = len(history)
        if len(plays) == 1 and len(plays[0]) == depth:
            placed[history] = cells[plays[0]]
            return _outcome(placed[history])
        if any(len(play) == depth for play in plays) or len({play[depth][0] for play in plays}) != 1:
            raise InputError("After the same moves, the game must either end or have one player move next.")
        actions = tuple(dict.fromkeys(play[depth][1] for play in plays))
        children = (
            build([p for p in plays if p[depth][1] == a], (*history, at)) for at, a in enumerate(actions)
        )
        return Decision(plays[0][depth][0], actions, tuple(children))

    taken = {move for play in cells for move in play}
    for index, player in enumerate(form.players):
        if unused := [action for action in player.actions if (index, action) not in taken]:
            raise InputError(
                f'No outcome has {player.name} play {unused[0]}. Add one, with "?" if it has no payoffs.'
            )
    return Game(tuple(player.name for player in form.players), build(list(cells), ())), placed


def _source(story: str, quote: str, assumed: bool) -> Source:
    """A quote that is not in the story is not passed off as the story's words."""
    pattern = r"\s+".join(map(re.escape, plain(quote).split()))
    found = re.search(pattern, plain(story), re.IGNORECASE) if pattern else None
    if not found:
        return Source(assumed=True, unsure=not assumed)
    return Source(Span(*found.span()), " ".join(story[found.start() : found.end()].split()), assumed)


def draft_from_form(story: str, form: Form) -> Draft:
    """Raise `InputError`, worded for the model, if the form does not hold together."""
    lists = [[player.name for player in form.players], *(player.actions for player in form.players)]
    if len(form.players) < 2 or any(
        len({name.casefold().strip() for name in names}) < len(names) for names in lists
    ):
        raise InputError("List two or more players with different names, and each one's actions once.")
    game, cells = (_simultaneous if form.kind == "simultaneous" else _sequential)(form, _cells(form))
    sources = {quote: _source(story, quote, form.assumed) for cell in cells.values() for _, quote in cell}
    missing = tuple(history for history, cell in cells.items() if any(value is None for value, _ in cell))
    unquoted = any(
        sources[quote].unsure
        for history, cell in cells.items()
        if history not in missing
        for _, quote in cell
    )
    return Draft(
        game,
        {history: tuple(sources[quote] for _, quote in cell) for history, cell in cells.items()},
        missing,
        ("Some payoffs rest on words that are not in the story.",) * unquoted,
    )
