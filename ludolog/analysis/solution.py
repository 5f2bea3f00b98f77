"""Everything that can be said about one game, in one call."""

from dataclasses import dataclass

from ludolog.analysis.dominance import Dominance, iterated_dominance
from ludolog.analysis.equilibrium import Equilibria
from ludolog.analysis.families import Family, family
from ludolog.analysis.nash import TOO_LARGE, nash_equilibria
from ludolog.analysis.pareto import Pareto, pareto_optimal
from ludolog.analysis.strategic import StrategicForm, form_if_small, strategic_form
from ludolog.analysis.subgames import SubgamePerfect, subgame_perfect
from ludolog.analysis.threats import Threat, incredible_threats
from ludolog.analysis.unfolding import MAX_NODES_SOLVED, MAX_UNFOLDED_NODES, Unfolded, subgame_roots, unfold
from ludolog.errors import TooLargeError
from ludolog.game import Game, Matrix, Node, Outcome, as_matrix
from ludolog.tasks import NEVER, CancelToken


@dataclass(frozen=True)
class GameSolution:
    """`matrix` is the game's strategic form, which `dominance` and `family` speak of; None if too large.
    So is `tree`, the game written out move by move.

    `simultaneous` says that the game is one stage, so that the matrix's actions are the game's own.
    `pareto` holds histories of the game.
    """

    game: Game
    tree: Unfolded | None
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
    """Analyse `game`. Size is never an error: each part says whether it is complete."""
    simultaneous = as_matrix(game) is not None
    roots = {game.root} if simultaneous else subgame_roots(game, cancel)
    # With hidden moves and no subgame but the whole, the two kinds of equilibrium are one.
    undivided = (simultaneous and len(game.players) > 1) or _is_undivided(game, roots)
    tree, form = _forms(game, simultaneous, MAX_NODES_SOLVED if undivided else MAX_UNFOLDED_NODES, cancel)
    # A player who can come to one choice twice may do better by chance than by any plan.
    dominance = (
        iterated_dominance(form.matrix, cancel=cancel) if form and not form.tree.absent_minded else None
    )

    nash = Equilibria((), False, TOO_LARGE)
    if tree and (form or undivided or tree.forgetful):
        nash = nash_equilibria(tree, form, dominance, cancel)
    if undivided:
        perfect = SubgamePerfect(nash.equilibria, nash.complete, nash.note)
    else:
        perfect = subgame_perfect(game, roots=None if simultaneous else roots, cancel=cancel)
    threats = (
        () if undivided else incredible_threats(game, nash.equilibria, perfect.equilibria, cancel=cancel)
    )
    return GameSolution(
        game=game,
        tree=tree,
        matrix=form.matrix if form else None,
        simultaneous=simultaneous,
        nash=_with_perfect(nash, perfect),
        subgame_perfect=perfect,
        threats=threats,
        dominance=dominance,
        pareto=pareto_optimal(game, cancel=cancel),
        family=family(form.matrix) if form and simultaneous else None,
    )


def _is_undivided(game: Game, roots: set[Node]) -> bool:
    if isinstance(game.root, Outcome) or roots.issuperset(game.root.children):
        return False
    return all(node is game.root or isinstance(node, Outcome) for node in roots)


def _forms(
    game: Game, simultaneous: bool, limit: int, cancel: CancelToken
) -> tuple[Unfolded | None, StrategicForm | None]:
    """The game written out move by move, and as a matrix, each unless it is too large."""
    if simultaneous:
        form = strategic_form(game, cancel=cancel)
        return form.tree, form
    if game.outcome_count > limit:
        return None, None
    try:
        tree = unfold(game.players, game.root, cancel, limit=limit)
    except TooLargeError:
        return None, None
    return tree, form_if_small(tree, tree.leaf_payoffs(), cancel)


def _with_perfect(nash: Equilibria, perfect: Equilibria) -> Equilibria:
    """A subgame-perfect equilibrium is a Nash equilibrium, so a list with gaps gains any that it lacks."""
    if nash.complete or nash.equilibria is perfect.equilibria or not perfect.equilibria:
        return nash
    if not nash.equilibria:
        return Equilibria(
            perfect.equilibria, False, f"{TOO_LARGE} Only subgame-perfect ones were looked for."
        )
    known = {found.plays for found in nash.equilibria}
    lacking = [found for found in perfect.equilibria if found.plays not in known]
    return Equilibria((*nash.equilibria, *lacking), False, nash.note)
