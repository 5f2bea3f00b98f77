"""The nine suites of games. An item depends on its suite, its number and the seed, and on nothing else."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count, islice
from random import Random
from statistics import mean

from ludolog.agents.reasoning.drawn_games import (
    FAMILIES,
    Turn,
    at_once,
    family_payoffs,
    game_of_turns,
    payoffs_of,
)
from ludolog.agents.reasoning.exact_working import Exact, Working
from ludolog.agents.reasoning.problem import Announcement, Objective, Problem
from ludolog.analysis.best_responses import best_indices
from ludolog.errors import InputError
from ludolog.game import Chance, Game, History, as_matrix

_MAX_DRAWS = 2_000
_DIGITS = range(10)
_VARIATIONS = (_DIGITS, range(-5, 6), range(1, 7), range(10, 100), range(21))
_SHAPES = ((3, 3), (2, 3), (4, 2), (3, 4), (4, 4), (5, 5))


@dataclass(frozen=True)
class _Words:
    """Names that say nothing of the payoffs."""

    players: tuple[str, ...]
    actions: tuple[str, ...]


_TEST_WORDS = _Words(
    ("Ann", "Bob", "Kim", "Dan"),
    (
        "red blue green black white",
        "cat dog fox bird fish",
        "milk rice salt bread corn",
        "sun rain snow wind ice",
    ),
)
_EXAMPLE_WORDS = _Words(
    ("Tom", "Sam", "Max", "Ben"),
    (
        "ship car bus train boat",
        "hat box key bag cup",
        "rock sand iron wood glass",
        "star moon hill lake tree",
    ),
)


@dataclass(frozen=True)
class _Draft:
    """The means to draw item `number`, counted from 0."""

    number: int
    draw: Random
    words: _Words

    def actions(self, *sizes: int) -> list[list[str]]:
        groups = self.draw.sample(self.words.actions, len(sizes))
        return [self.draw.sample(group.split(), size) for group, size in zip(groups, sizes, strict=True)]

    def game(self, turns: Sequence[Turn], players: int = 2) -> Game:
        names = self.draw.sample(self.words.players, players)
        return game_of_turns(names, turns, lambda _: self.draw.choices(_DIGITS, k=players))

    def classic(self, turns: Sequence[Turn]) -> Game:
        variation, index = divmod(self.number, len(FAMILIES))
        family = list(FAMILIES)[index]
        pay = family_payoffs(family, _VARIATIONS[variation % len(_VARIATIONS)], self.draw)
        return replace(game_of_turns(self.draw.sample(self.words.players, 2), turns, pay), title=family)

    @property
    def is_example(self) -> bool:
        return self.words is _EXAMPLE_WORDS

    def seat(self, players: int = 2) -> History:
        """The way to a drawn player's move in a simultaneous game.

        Examples take the seats in turn: shown only one, a model misreads the outcomes from another.
        """
        drawn = self.draw.randrange(players)
        return (0,) * (self.number % players if self.is_example else drawn)


def _simultaneous(draft: _Draft) -> Problem:
    return Problem(draft.classic(at_once(draft.actions(2, 2))), draft.seat())


def _sequential(draft: _Draft) -> Problem:
    first, second = draft.actions(2, 2)
    return Problem(draft.game([(0, first, ()), (1, second, (0,))]))


def _two_stage(draft: _Draft) -> Problem:
    first, second, third = draft.actions(2, 2, 2)
    if draft.number // 2 % 2:
        return Problem(draft.game([(0, first, ()), (1, second, ()), (1, third, (0, 1))]))
    return Problem(draft.game([(0, first, ()), (0, second, (0,)), (1, third, (0,))]))


def _more_actions(draft: _Draft) -> Problem:
    return Problem(draft.game(at_once(draft.actions(*_SHAPES[draft.number % len(_SHAPES)]))), draft.seat())


def _more_players(draft: _Draft) -> Problem:
    players = 4 if draft.number % 7 == 6 else 3
    return Problem(draft.game(at_once(draft.actions(*[2] * players)), players), draft.seat(players))


def _objectives(draft: _Draft) -> Problem:
    at = draft.seat()
    lead = Objective((-1, 1) if at else (1, -1), "daxity")
    objective = (Objective.payoff_of(1 - len(at), 2), Objective.welfare(2), lead)[draft.number % 3]
    return Problem(draft.game(at_once(draft.actions(2, 2))), at, objective)


def _hidden_state(draft: _Draft) -> Problem:
    states, signals, replies = draft.actions(2, 2, 2)
    game = draft.game([(None, states, ()), (1, signals, (0,)), (0, replies, (1,))])
    return Problem(game, (0, draft.draw.randrange(2)))


def _truthfulness(draft: _Draft) -> Problem:
    actions, at = draft.actions(2, 2), draft.seat()
    said = Announcement(1 - len(at), draft.draw.choice(actions[1 - len(at)]))
    return Problem(draft.game(at_once(actions)), at, level=3, announcement=said)


def _level_k(draft: _Draft) -> Problem:
    return Problem(draft.game(at_once(draft.actions(2, 2))), draft.seat(), level=3 + draft.number // 2 % 2)


def _shortcut_fails(answer: Working) -> bool:
    """Whether it is wrong to take the move with the best mean own payoff, thinking of nobody else."""
    problem = answer.frame.setting.problem
    way_in = answer.frame.setting.way_in
    paid: dict[int, list[Fraction]] = {}
    for row in answer.frame.rows:
        below = Game(problem.game.players, problem.game.node_at(way_in + row.history)).outcomes()
        paid.setdefault(answer.frame.action(row), []).extend(payoffs[problem.player] for _, payoffs in below)
    return not set(best_indices([mean(paid[action]) for action in sorted(paid)])) & set(answer.best)


def _half_are_traps(number: int, answer: Working) -> bool:
    return len(answer.best) < len(answer.values) and _shortcut_fails(answer) == (number % 2 == 0)


def _can_be_seen(number: int, answer: Working) -> bool:
    signalled = any(all(a in answer.plans.get(p, (a,)) for p, a in row.moves) for row in answer.frame.rows)
    return signalled and _half_are_traps(number, answer)


def _half_are_lies(number: int, answer: Working) -> bool:
    """Each lie is one that leads a believer to the wrong move."""
    if len(answer.best) > 1 or any(len(plan) > 1 for plan in answer.plans.values()):
        return False
    if number % 2:
        return bool(answer.truthful)
    said = answer.frame.setting.announced
    rows = [row for row in answer.frame.rows if all(a in said.get(p, (a,)) for p, a in row.moves)]
    trusting = best_indices([answer.payoffs[row][answer.frame.setting.problem.player] for row in rows])
    return not set(trusting) & set(answer.best)


@dataclass(frozen=True)
class Suite:
    number: int
    name: str
    size: int
    make: Callable[[_Draft], Problem]
    keep: Callable[[int, Working], bool] = _half_are_traps

    def item(self, number: int, seed: int = 0) -> Problem:
        """Item `number`, counted from 0."""
        return self._drawn(_Draft(number, Random(f"{self.name}/{seed}/{number}"), _TEST_WORDS))

    def examples(self, other_than: Game, how_many: int = 2) -> list[Problem]:
        """Items to demonstrate with. They have names of their own, and never the payoffs of `other_than`."""
        taken = payoffs_of(other_than)
        return list(
            islice((shown for shown in self._examples() if payoffs_of(shown.game) != taken), how_many)
        )

    def _examples(self) -> Iterator[Problem]:
        for number in count():
            yield self._drawn(_Draft(number, Random(f"{self.name}/example/{number}"), _EXAMPLE_WORDS))

    def _drawn(self, draft: _Draft) -> Problem:
        def fits(answer: Working) -> bool:
            shows_a_choice = len(answer.best) < len(answer.values)
            return self.keep(draft.number, answer) and (shows_a_choice or not draft.is_example)

        drawn = (self.make(draft) for _ in range(_MAX_DRAWS))
        return next(problem for problem in drawn if fits(Exact(problem).answer))


SUITES = (
    Suite(1, "simultaneous", 35, _simultaneous, keep=lambda *_: True),
    Suite(2, "sequential", 30, _sequential),
    Suite(3, "two-stage", 20, _two_stage),
    Suite(4, "more-actions", 30, _more_actions),
    Suite(5, "more-players", 15, _more_players),
    Suite(6, "objectives", 30, _objectives),
    Suite(7, "hidden-state", 20, _hidden_state, _can_be_seen),
    Suite(8, "truthfulness", 20, _truthfulness, _half_are_lies),
    Suite(9, "level-k", 20, _level_k),
)


def suite(name: str | int) -> Suite:
    """The suite of this name or number."""
    for found in SUITES:
        if str(name).strip().casefold() in (found.name, str(found.number)):
            return found
    raise InputError(f"There is no suite {name!r}. Choose from: {', '.join(found.name for found in SUITES)}.")


def suite_like(problem: Problem) -> Suite:
    """The suite whose items best show how to go about `problem`."""
    game, matrix = problem.game, as_matrix(problem.game)
    if problem.announcement:
        return suite("truthfulness")
    if any(isinstance(node, Chance) for node in game.nodes):
        return suite("hidden-state")
    if matrix is None:
        hidden = any(getattr(node, "information_set", None) for node in game.nodes)
        return suite("two-stage" if hidden else "sequential")
    if problem.objective or problem.level > 2:
        return suite("objectives" if problem.objective else "level-k")
    if len(game.players) > 2:
        return suite("more-players")
    return suite("more-actions" if game.outcome_count > 4 else "simultaneous")
