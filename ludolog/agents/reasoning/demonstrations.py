"""The contexts that factored reasoning is shown: one set for every game, so that it is read only once."""

from collections.abc import Sequence
from functools import cache

from ludolog.agents.reasoning.call_forms import CallForm, ExactFiller
from ludolog.agents.reasoning.drawn_games import Turn, at_once, game_of_turns, payoffs_of
from ludolog.agents.reasoning.exact_working import Exact
from ludolog.agents.reasoning.factored import ReasoningContext, Session
from ludolog.agents.reasoning.problem import Announcement, Objective, Problem
from ludolog.game import Game

_Shown = tuple[Problem, tuple[int, ...]]
"""A problem, and which of its contexts to show, counted in the order in which they are opened."""


def worked_contexts(problem: Problem) -> list[ReasoningContext]:
    """Every context of the problem, with its blanks filled from the exact working."""
    exact = Exact(problem)
    session = Session(CallForm(ExactFiller(exact)))
    session.solve(exact.root)
    return list(session.contexts.values())


def demonstrations(other_than: Game) -> tuple[ReasoningContext, ...]:
    """Should `other_than` be one of the games shown, all their payoffs are raised until it is not."""
    taken = payoffs_of(other_than)
    shifts = range(len(_problems(0)) + 1)
    return _contexts(next(s for s in shifts if all(payoffs_of(p.game) != taken for p, _ in _problems(s))))


@cache
def _contexts(shift: int) -> tuple[ReasoningContext, ...]:
    return tuple(worked_contexts(problem)[n] for problem, shown in _problems(shift) for n in shown)


@cache
def _problems(shift: int) -> tuple[_Shown, ...]:
    def game(players: str, turns: Sequence[Turn], payoffs: str) -> Game:
        cells = iter([int(number) + shift for number in cell.split()] for cell in payoffs.split(","))
        return game_of_turns(players.split(), turns, lambda _: next(cells))

    signals: list[Turn] = [
        (None, ("hill", "lake"), ()),
        (1, ("bag", "cup"), (0,)),
        (0, ("wood", "iron"), (1,)),
    ]
    pooling = game("Max Tom", signals, "2 7, 5 3, 0 1, 3 4, 6 8, 1 5, 9 2, 4 6")
    signals = [(None, ("star", "moon"), ()), (1, ("hat", "key"), (0,)), (0, ("bus", "ship"), (1,))]
    separating = game("Sam Ben", signals, "7 1, 2 3, 0 6, 5 8, 3 9, 6 4, 8 2, 1 0")
    sequential = game("Tom Max", [(0, ("rock", "sand"), ()), (1, ("box", "hat"), (0,))], "8 1, 2 6, 5 7, 9 3")
    gift = game("Ben Sam", [(0, ("glass", "train"), ())], "1 6, 4 3")
    lie = game("Ben Tom", at_once([("car", "boat"), ("tree", "star")]), "1 6, 7 2, 4 0, 3 5")
    tie = game("Sam Max", at_once([("cup", "key"), ("train", "bus")]), "12 -3, -1 7, 5 8, 4 -2")
    three = game(
        "Ben Max Sam",
        at_once([("glass", "rock"), ("lake", "moon"), ("box", "bag")]),
        "2 7 1, 5 3 4, 0 1 6, 3 4 8, 6 8 2, 1 5 7, 9 2 0, 4 6 3",
    )
    return (
        (Problem(three, (0,)), (0,)),
        (Problem(pooling, (0, 0), Objective.welfare(2)), (0,)),
        (Problem(separating, (0, 0), Objective((1, -1), "lead")), (0,)),
        (Problem(gift, (), Objective.payoff_of(1, 2)), (0,)),
        (Problem(sequential), (0, 1)),
        (Problem(lie, level=3, announcement=Announcement(1, "tree")), (2, 0)),
        (Problem(tie), (1, 0)),
    )
