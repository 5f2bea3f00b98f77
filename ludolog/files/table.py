"""A game as the payoff table that the window and the exports draw."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from ludolog.analysis import StrategicForm, pure_nash, strategic_form
from ludolog.analysis.unfolding import MAX_UNFOLDED_NODES
from ludolog.errors import TooLargeError
from ludolog.game import Game, History, Matrix, Profile, as_matrix, history_of, with_action
from ludolog.tasks import NEVER, CancelToken


@dataclass(frozen=True)
class PayoffTable:
    """The first player picks the row and the second the column; the others pick a slice.

    With `of_plans`, the game is a tree and each action is a whole plan. `histories` has the outcome of
    each cell that has just one, and `best[player]` the cells in which that player plays a best reply.
    """

    matrix: Matrix
    of_plans: bool
    histories: Mapping[Profile, History]
    best: tuple[frozenset[Profile], ...]
    equilibria: frozenset[Profile]

    @property
    def rows(self) -> tuple[str, ...]:
        return self.matrix.actions[0]

    @property
    def columns(self) -> tuple[str, ...]:
        """A game for one player has one column, with no name."""
        return self.matrix.actions[1] if len(self.matrix.players) > 1 else ("",)

    def slices(self) -> Iterator[Profile]:
        return product(*(range(len(actions)) for actions in self.matrix.actions[2:]))

    def slice_name(self, rest: Profile) -> str:
        players, actions = self.matrix.players[2:], self.matrix.actions[2:]
        return ", ".join(f"{name}: {own[i]}" for name, own, i in zip(players, actions, rest, strict=True))

    def profile(self, row: int, column: int, rest: Profile) -> Profile:
        return (row, column, *rest)[: len(self.matrix.players)]

    @cached_property
    def cell_of(self) -> dict[History, Profile]:
        """The first cell that leads to each outcome."""
        return {history: profile for profile, history in sorted(self.histories.items(), reverse=True)}


def matrix_of(game: Game, *, cancel: CancelToken = NEVER) -> Matrix:
    """The game's own matrix, or a tree's reduced strategic form. Raises `TooLargeError`."""
    return as_matrix(game) or _form(game, cancel).matrix


def payoff_table(game: Game, *, cancel: CancelToken = NEVER) -> PayoffTable:
    matrix = as_matrix(game)
    of_plans = matrix is None
    if matrix is None:
        form = _form(game, cancel)
        matrix, histories = form.matrix, _certain_outcomes(form, cancel)
    else:
        histories = {profile: history_of(game, profile) for profile in matrix.payoffs}
    nash = pure_nash(matrix, cancel=cancel)
    best = tuple(
        frozenset(with_action(reply.against, reply.player, action) for reply in own for action in reply.best)
        for own in nash.replies
    )
    return PayoffTable(matrix, of_plans, histories, best, frozenset(nash.profiles))


def _form(game: Game, cancel: CancelToken) -> StrategicForm:
    if game.outcome_count > MAX_UNFOLDED_NODES:
        raise TooLargeError(
            f"With {game.outcome_count:,} outcomes, the game is too large to write as a matrix. "
            "Keep it as a tree."
        )
    return strategic_form(game, cancel=cancel)


def _certain_outcomes(form: StrategicForm, cancel: CancelToken) -> dict[Profile, History]:
    found = {}
    for play in form.tree.plays:
        cancel.check()
        if play.chance == 1:
            allowing = (
                [i for i, plan in enumerate(plans) if all(plan.get(at) == action for at, action in acts)]
                for plans, acts in zip(form.strategies, play.acts, strict=True)
            )
            found.update(dict.fromkeys(product(*allowing), play.history))
    return found
