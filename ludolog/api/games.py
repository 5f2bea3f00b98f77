"""The public functions on a program's text."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from ludolog.api.results import Answers, Check, Choice, Comparison, Equilibrium, Solution
from ludolog.api.solving import play_out, public_check, require_text, shared_solver
from ludolog.errors import InputError


def check(program: str, *, story: str = "") -> Check:
    """Read `program` and play it out. Whatever is wrong with it comes back as diagnostics.

    With a `story`, they also warn where the two seem to disagree.
    """
    require_text(program, "program")
    require_text(story, "story")
    found = shared_solver().check(program)
    return public_check(program, found, found.diagnostics, story)


def query(program: str, goal: str, *, limit: int = 1000) -> Answers:
    """Up to `limit` different answers to a Prolog goal. The program must load, but need not be playable."""
    require_text(program, "program")
    if not isinstance(goal, str):
        raise InputError('The goal must be Prolog text, such as "game(s0, F)".')
    if type(limit) is not int or limit < 1:
        raise InputError(f"The limit is {limit!r}. Give a whole number of answers, from 1 up.")
    result = shared_solver().query(program, goal, max_answers=limit)
    if result.status == "error":
        raise InputError(result.message)
    answers = tuple(dict(answer) for answer in result.answers)
    return Answers(answers=answers, complete=result.complete, note="" if result.complete else result.message)


def solve(program: str) -> Solution:
    """The equilibria of a playable program. A game too large to list them all gives some, and says so."""
    from ludolog import analysis
    from ludolog.analysis.solution_json import solution_json

    found = solution_json(analysis.solve(play_out(program)))
    notes = dict.fromkeys(found["coverage"][part]["note"] for part in ("nash", "subgame_perfect"))
    return Solution(
        players=tuple(found["players"]),
        nash=_equilibria(found["nash"]),
        subgame_perfect=_equilibria(found["subgame_perfect"]),
        complete=found["complete"],
        note=" ".join(notes),
        family=found["family"],
    )


def compare(first: str, second: str) -> Comparison:
    """Whether two playable programs define one game, whatever the order of their players and actions."""
    from ludolog.analysis.compare.games import compare_games

    found = compare_games(play_out(first, "The first program"), play_out(second, "The second program"))
    differences = tuple(difference.sentence() for difference in found.differences)
    return Comparison(relation=found.relation, differences=differences, certain=found.certain)


def _equilibria(entries: Iterable[Mapping[str, Any]]) -> tuple[Equilibrium, ...]:
    return tuple(
        Equilibrium(
            payoffs=tuple(map(Fraction, entry["payoffs"])),
            pure=entry["pure"],
            choices=tuple(map(_choice, entry["choices"])),
        )
        for entry in entries
    )


def _choice(entry: Mapping[str, Any]) -> Choice:
    play = {action: Fraction(share) for action, share in entry["play"].items()}
    return Choice(player=entry["player"], after=tuple(entry["after"]), play=play)
