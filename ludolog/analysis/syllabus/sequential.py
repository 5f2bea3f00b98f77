"""Sequential equilibria: those subgame-perfect ones that consistent beliefs support everywhere."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from ludolog.analysis.best_responses import Mix
from ludolog.analysis.budget import StepBudget
from ludolog.analysis.equilibrium import NashEquilibrium
from ludolog.analysis.methods.agent_form import AgentForm
from ludolog.analysis.methods.logit import logit_candidates
from ludolog.analysis.nash import equilibrium_of
from ludolog.analysis.sequence_form import sequence_form
from ludolog.analysis.solution import GameSolution
from ludolog.analysis.syllabus.beliefs import Assessment, BeliefSearch, SetBelief
from ludolog.analysis.syllabus.signalling import SignallingKind, as_signalling
from ludolog.analysis.unfolding import Unfolded, has_hidden_moves, set_key
from ludolog.errors import TooLargeError
from ludolog.game import Decision, Game
from ludolog.tasks import CancelToken

MAX_OUTCOMES = 5_000
MAX_OUTCOMES_VISITED = 40_000
MAX_ACTIONS_TRACED = 300
MAX_STEPS_TRACED = 10_000_000
_TOLERANCE = Fraction(1, 10**6)

_DEFINITION = (
    "Each choice is a best response to its player's beliefs, and those follow from the strategies by Bayes' "
    "rule, or from slips where play never goes. One is listed for each outcome."
)
_NOTHING_NEW = "No move is hidden beyond its own stage, so these are the subgame-perfect equilibria."


@dataclass(frozen=True)
class SequentialEquilibrium:
    """`beliefs` go with the profile's choices one for one. In a very large game there are none."""

    profile: NashEquilibrium
    beliefs: tuple[SetBelief, ...]
    kind: SignallingKind | None = None


@dataclass(frozen=True)
class SequentialEquilibria:
    """Unless `beliefs_matter`, the list repeats the subgame-perfect equilibria."""

    equilibria: tuple[SequentialEquilibrium, ...]
    complete: bool
    note: str
    beliefs_matter: bool = True
    signalling: bool = False


def sequential_equilibria(solution: GameSolution, cancel: CancelToken) -> SequentialEquilibria:
    game, tree, perfect = solution.game, solution.tree, solution.subgame_perfect
    if tree and tree.forgetful:
        return SequentialEquilibria((), False, "They are defined only for games with perfect recall.")
    search = BeliefSearch(game, tree, cancel) if tree and game.outcome_count <= MAX_OUTCOMES else None
    affordable = MAX_OUTCOMES_VISITED // game.outcome_count
    if solution.simultaneous or not has_hidden_moves(game) or (tree and _hides_stages_only(game, tree)):
        found = [SequentialEquilibrium(profile, ()) for profile in perfect.equilibria]
        if tree and search and len(found) * game.outcome_count <= MAX_OUTCOMES:
            for place, profile in enumerate(perfect.equilibria):
                if assessed := _assessed(game, tree, search, profile):
                    found[place] = _listed(tree, assessed, profile.regret, cancel)
        return SequentialEquilibria(tuple(found), perfect.complete, _NOTHING_NEW, beliefs_matter=False)
    if tree is None or search is None:
        return SequentialEquilibria((), False, "The game is too large to work out beliefs.")

    supported: dict[object, tuple[Assessment, Fraction]] = {}
    for profile in perfect.equilibria[:affordable]:
        if profile.plays not in supported and (assessed := _assessed(game, tree, search, profile)):
            supported[profile.plays] = assessed, profile.regret
    signalling = as_signalling(tree)
    # In a basic signalling game each set of sequential equilibria has an extreme Nash equilibrium in it.
    decided = bool(signalling and signalling.basic) and len(perfect.equilibria) <= affordable
    complete = (
        perfect.complete
        and bool(supported)
        and (decided or all(p.plays in supported for p in perfect.equilibria))
    )
    assessments = list(supported.values())
    if not assessments:
        with suppress(TooLargeError):
            assessments += islice(_traced(tree, search, cancel), 1)
    listed = tuple(
        _listed(tree, each, regret, cancel, signalling.kind(each.mixes) if signalling else None)
        for each, regret in assessments
    )
    if not listed:
        note = (
            "The equilibrium found has no beliefs to support it, and the game is too large to trace another."
        )
    else:
        note = _DEFINITION if complete else f"{_DEFINITION} There may be others."
    return SequentialEquilibria(listed, complete, note, signalling=signalling is not None)


def _hides_stages_only(game: Game, tree: Unfolded) -> bool:
    """Whether each information set hides only the other moves of a stage that starts in full knowledge."""
    sizes = [0] * len(tree.sets)
    for history, node in game.walk():
        if isinstance(node, Decision):
            sizes[tree.indices[set_key(node, history)]] += 1
    for at, size in zip(tree.sets, sizes, strict=True):
        level, depth = 1, len(at.history)
        while level < size and depth and isinstance(above := game.node_at(at.history[: depth - 1]), Decision):
            depth -= 1
            level *= len(above.actions)
        nodes = [game.node_at(at.history[:depth])]
        if isinstance(nodes[0], Decision) and sizes[tree.indices[set_key(nodes[0], at.history[:depth])]] > 1:
            return False
        for _ in at.history[depth:]:
            nodes = [child for node in nodes if isinstance(node, Decision) for child in node.children]
        own = set_key(at.node, at.history)
        if (
            level != size
            or len(nodes) != size
            or not all(isinstance(n, Decision) and set_key(n, at.history) == own for n in nodes)
        ):
            return False
    return True


def _tolerance(tree: Unfolded) -> Fraction:
    return _TOLERANCE * max(abs(paid) for payoffs in tree.leaf_payoffs() for paid in payoffs)


def _assessed(
    game: Game, tree: Unfolded, search: BeliefSearch, profile: NashEquilibrium
) -> Assessment | None:
    behaviour: list[Mix | None] = [None] * len(tree.sets)
    for choice in profile.choices:
        node = game.node_at(choice.history)
        assert isinstance(node, Decision)
        behaviour[tree.indices[set_key(node, choice.history)]] = choice.probabilities
    try:
        return search.assessment(behaviour, Fraction(0) if profile.exact else _tolerance(tree))
    except TooLargeError:
        return None


def _traced(
    tree: Unfolded, search: BeliefSearch, cancel: CancelToken
) -> Iterator[tuple[Assessment, Fraction]]:
    """The curve of logit responses ends in a sequential equilibrium."""
    form = sequence_form(tree, tree.leaf_payoffs(), cancel)
    if form.size > MAX_ACTIONS_TRACED:
        return
    budget = StepBudget(MAX_STEPS_TRACED, cancel, "trace an equilibrium")
    for mixes in logit_candidates(AgentForm.of(form), budget):
        budget.spend(200 * len(tree.plays))
        if found := search.assessment(mixes, Fraction(0)) or search.assessment(mixes, _tolerance(tree)):
            yield found, form.regret(mixes)


def _listed(
    tree: Unfolded,
    found: Assessment,
    regret: Fraction,
    cancel: CancelToken,
    kind: SignallingKind | None = None,
) -> SequentialEquilibrium:
    profile = equilibrium_of(tree, found.mixes, cancel, max(regret, found.regret))
    return SequentialEquilibrium(profile, found.beliefs, kind)
