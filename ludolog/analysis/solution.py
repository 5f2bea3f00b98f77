"""Everything that can be said about one game, in one call."""

from dataclasses import dataclass

from ludolog.analysis.dominance import Dominance, iterated_dominance
from ludolog.analysis.equilibrium import Equilibria
from ludolog.analysis.families import Family, family
from ludolog.analysis.nash import TOO_LARGE, nash_equilibria
from ludolog.analysis.pareto import Pareto, pareto_optimal
from ludolog.analysis.strategic import StrategicForm, strategic_form
from ludolog.analysis.subgames import SubgamePerfect, subgame_perfect
from ludolog.analysis.threats import Threat, incredible_threats
from ludolog.analysis.unfolding import MAX_UNFOLDED_NODES, unfold
from ludolog.errors import TooLargeError
from ludolog.game import Game, Matrix, as_matrix
from ludolog.tasks import NEVER, CancelToken


@dataclass(frozen=True)
class GameSolution:
    """`matrix` is the game's strategic form, which `dominance` and `family` speak of; None if too large.

    `simultaneous` says that the game is one stage, so that the matrix's actions are the game's own.
    `pareto` holds histories of the game.
    """

    game: Game
    matrix: Matrix | None
    simultaneous: bool
    nash: Equilibria
    subgame_perfect: SubgamePerfect
    threats: tuple[Threat, ...]
    dominance: Dominance | None
    pareto: Pareto
    family: Family | None

    @property
    def complete(self) -> bool:
        """Whether both lists of equilibria are complete."""
        return self.nash.complete and self.subgame_perfect.complete


def solve(game: Game, *, cancel: CancelToken = NEVER) -> GameSolution:
    """Analyse `game` exactly. Size is never an error: each part says whether it is complete."""
    form, nash = _nash(game, cancel)
    matrix = form.matrix if form else as_matrix(game)
    simultaneous = as_matrix(game) is not None
    if simultaneous and len(game.players) > 1:  # it has no subgame but itself
        perfect = SubgamePerfect(nash.equilibria, nash.complete, nash.note)
    else:
        perfect = subgame_perfect(game, cancel=cancel)
    threats = incredible_threats(game, nash.equilibria, perfect.equilibria, cancel=cancel)
    if not nash.equilibria and perfect.equilibria:
        note = f"{TOO_LARGE} Only subgame-perfect ones were looked for."
        nash = Equilibria(perfect.equilibria, False, note)
    # A player who can come to one choice twice may do better by chance than by any plan.
    plans_suffice = not (form and form.tree.absent_minded)
    return GameSolution(
        game=game,
        matrix=matrix,
        simultaneous=simultaneous,
        nash=nash,
        subgame_perfect=perfect,
        threats=threats,
        dominance=iterated_dominance(matrix, cancel=cancel) if matrix and plans_suffice else None,
        pareto=pareto_optimal(game, cancel=cancel),
        family=family(matrix) if matrix and simultaneous else None,
    )


def _nash(game: Game, cancel: CancelToken) -> tuple[StrategicForm | None, Equilibria]:
    nothing = Equilibria((), False, TOO_LARGE)
    if game.outcome_count > MAX_UNFOLDED_NODES:
        return None, nothing
    try:
        form = strategic_form(game, cancel=cancel)
    except TooLargeError:
        try:
            return None, nash_equilibria(unfold(game.players, game.root, cancel), None, cancel)
        except TooLargeError:
            return None, nothing
    return form, nash_equilibria(form.tree, form, cancel)
