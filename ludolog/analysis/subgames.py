"""Subgame-perfect equilibria, from the smallest subgames up. A shared node is solved once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product
from math import prod

from ludolog.analysis.best_responses import Mix, best_indices, even_mix
from ludolog.analysis.equilibrium import Equilibria, NashEquilibrium, StrategyChoice
from ludolog.analysis.nash import TOO_LARGE, choices_in, search
from ludolog.analysis.strategic import form_if_small
from ludolog.analysis.unfolding import MAX_NODES_SOLVED, Behaviour, Unfolded, average, subgame_roots, unfold
from ludolog.errors import TooLargeError
from ludolog.game import Chance, Decision, Game, History, Node, Outcome, Payoffs
from ludolog.tasks import NEVER, CancelToken

MAX_LISTED = 500
MAX_SAMPLED = 20
MAX_PLAYS_TRIED = 2_000
MAX_NODES_SPELLED_OUT = 100_000
MAX_NODES_ON_PATH = 2_000
MAX_OUTCOMES_WITH_STEPS = 2_000

_TIES = "Every one is listed that breaks each tie for certain; an indifferent player may also mix."
_MIXING = (
    "Every one is listed that breaks each tie for certain. An indifferent player may also mix, "
    "which can change earlier moves and so give other outcomes."
)
_ROUNDED = "A subgame has an irrational equilibrium, so a tie between earlier moves could have been missed."
_TOO_MANY = "There are too many to list, so each one here stands for all that pay the same."


@dataclass(frozen=True)
class InductionStep:
    """At `history`, each of `actions` leads to `values`. `best` pay `player` most; `chosen` is taken."""

    history: History
    player: int
    actions: tuple[str, ...]
    values: tuple[Payoffs, ...]
    best: tuple[int, ...]
    chosen: int


@dataclass(frozen=True)
class SubgamePerfect(Equilibria):
    """`steps` is the backward induction behind the first equilibrium, last moves first.

    It covers the moves made in full knowledge, and is empty for a very large tree.
    """

    steps: tuple[InductionStep, ...] = ()


@dataclass(frozen=True, slots=True)
class _Plan:
    """An equilibrium of one subgame: its own moves, and a plan for each subgame just below it.

    A subgame that opens with a move in full knowledge has `action`; one with hidden moves has `hidden`.
    """

    payoffs: Payoffs
    below: Sequence[_Plan] = ()
    action: int | None = None
    hidden: tuple[Unfolded, Behaviour] | None = None
    regret: Fraction = Fraction(0)


def _plan(payoffs: Payoffs, below: Sequence[_Plan], action: int | None = None) -> _Plan:
    return _Plan(payoffs, below, action, regret=max(plan.regret for plan in below))


class _Induction:
    """Lists every plan of every subgame until there are too many; from then on, one for each payoff."""

    def __init__(self, game: Game, roots: set[Node], cancel: CancelToken) -> None:
        self._game, self._roots, self._cancel = game, roots, cancel
        # The players whose payoff in a subgame can slide between those of its plans, as someone mixes.
        self._sliding: dict[Node, set[int]] = {}
        self.mixing_matters = False
        self.rounded = False
        self.plans: dict[Node, list[_Plan]] = {}
        self.sampling = False
        self.tied = False
        self.notes: dict[str, bool] = {}  # what each search with hidden moves said, and if it was complete

    def run(self) -> list[_Plan]:
        for node in self._game.nodes:
            self._cancel.check()
            if isinstance(node, Outcome):
                self.plans[node] = [_Plan(node.payoffs)]
            elif node in self._roots:
                self.plans[node] = self._kept(self._solve(node))
                if node is not self._game.root and any(plan.regret for plan in self.plans[node]):
                    self.rounded = True
        return self.plans[self._game.root]

    def _solve(self, node: Decision | Chance) -> list[_Plan]:
        if not self._roots.issuperset(node.children):
            return self._with_hidden_moves(node)
        options = [self.plans[child] for child in node.children]
        self._slide(node, *(self._sliding.get(child, ()) for child in node.children))
        if isinstance(node, Chance):
            return [
                _plan(
                    average([(p, plan.payoffs) for p, plan in zip(node.probabilities, below, strict=True)]),
                    below,
                )
                for below in self._combinations(options)
            ]
        if not all(options):
            return []
        if self.sampling or prod(map(len, options)) > MAX_LISTED:
            self.sampling = True
            return _sustainable(node.player, options)
        self.mixing_matters = self.mixing_matters or self._sways(node, options)
        plans: list[_Plan] = []
        for below in product(*options):
            best = best_indices([plan.payoffs[node.player] for plan in below])
            if len(best) > 1:
                self.tied = True
                self._slide(node, _differing([below[action] for action in best]))
            plans.extend(_plan(below[action].payoffs, below, action) for action in best)
        return plans

    def _slide(self, node: Node, *groups: Iterable[int]) -> None:
        if players := {player for group in groups for player in group}:
            self._sliding.setdefault(node, set()).update(players)

    def _sways(self, node: Decision, options: list[list[_Plan]]) -> bool:
        """Whether a payoff that slides can decide the mover's choice, as it is within reach of another."""
        sliding = [node.player in self._sliding.get(child, ()) for child in node.children]
        if not any(sliding):
            return False
        paid = [[plan.payoffs[node.player] for plan in own] for own in options]
        floor = max(map(min, paid))
        contenders = [slides for slides, own in zip(sliding, paid, strict=True) if max(own) >= floor]
        return len(contenders) > 1 and any(contenders)

    def _with_hidden_moves(self, node: Node) -> list[_Plan]:
        tree = unfold(self._game.players, node, self._cancel, self._roots, MAX_NODES_SOLVED)
        if sliding := [self._sliding[play.end] for play in tree.plays if play.end in self._sliding]:
            self._slide(node, *sliding)
            movers = {found.node.player for found in tree.sets}
            self.mixing_matters = self.mixing_matters or bool(movers & self._sliding[node])
        plans: list[_Plan] = []
        for below in self._combinations([self.plans[play.end] for play in tree.plays]):
            payoffs = [plan.payoffs for plan in below]
            found = search(tree, payoffs, form_if_small(tree, payoffs, self._cancel), self._cancel)
            self.notes[found.note] = found.complete
            inherited, start = max(plan.regret for plan in below), len(plans)
            for behaviour, regret in zip(found.behaviours, found.regrets, strict=True):
                paid = average([(p, payoffs[index]) for index, p in tree.reached(behaviour, self._cancel)])
                plans.append(_Plan(paid, below, hidden=(tree, behaviour), regret=regret + inherited))
            if found.blends:
                self._slide(node, _differing(plans[start:]))
            if len(plans) > MAX_LISTED:
                break
        return plans

    def _combinations(self, options: list[list[_Plan]]) -> Iterator[tuple[_Plan, ...]]:
        """Each choice of one plan for every subgame below. The more subgames, the dearer each is to try."""
        affordable = max(MAX_PLAYS_TRIED // len(options), 1)
        self.sampling = self.sampling or prod(map(len, options)) > min(MAX_LISTED, affordable)
        return islice(product(*options), min(MAX_SAMPLED, affordable) if self.sampling else None)

    def _kept(self, plans: list[_Plan]) -> list[_Plan]:
        self.sampling = self.sampling or len(plans) > MAX_LISTED
        if not self.sampling or len(plans) <= 1:
            return plans
        distinct: list[_Plan] = []
        for plan in plans:
            if len(distinct) < MAX_SAMPLED and all(plan.payoffs != other.payoffs for other in distinct):
                distinct.append(plan)
        return distinct


def _differing(plans: Sequence[_Plan]) -> list[int]:
    """The players whom these plans do not all pay alike."""
    columns = zip(*(plan.payoffs for plan in plans), strict=True)
    return [player for player, paid in enumerate(columns) if len(set(paid)) > 1]


def _sustainable(player: int, options: list[list[_Plan]]) -> list[_Plan]:
    """A plan can follow the move if it beats the mover's worst plan after every other move."""
    worst = [own[0] if len(own) == 1 else min(own, key=lambda plan: plan.payoffs[player]) for own in options]
    floor = max(plan.payoffs[player] for plan in worst)
    return [
        _plan(plan.payoffs, (*worst[:action], plan, *worst[action + 1 :]), action)
        for action, own in enumerate(options)
        for plan in own
        if plan.payoffs[player] >= floor
    ]


def subgame_perfect(
    game: Game, *, roots: set[Node] | None = None, cancel: CancelToken = NEVER
) -> SubgamePerfect:
    """The equilibria that are equilibria of every subgame too.

    A tie is broken each way, and a subgame with hidden moves is played in each of its extreme equilibria.
    Give the game's `subgame_roots` if they are known.
    """
    induction = _Induction(game, roots or subgame_roots(game, cancel), cancel)
    try:
        plans = induction.run()
    except TooLargeError:
        return SubgamePerfect((), False, TOO_LARGE)
    whole = 2 * game.outcome_count * len(plans) <= MAX_NODES_SPELLED_OUT
    equilibria = tuple(_spell_out(game, plan, whole, cancel) for plan in plans)
    steps = _steps(game, plans[0], cancel) if plans and game.outcome_count <= MAX_OUTCOMES_WITH_STEPS else ()

    gaps = [note for note, complete in induction.notes.items() if not complete]
    if gaps:
        note = gaps[0] if len(induction.plans) == _leaves(game) + 1 else f"In one subgame: {gaps[0]}"
    elif induction.sampling:
        note = _TOO_MANY
    elif induction.mixing_matters or induction.rounded:
        note = _MIXING if induction.mixing_matters else _ROUNDED
    else:
        note = _TIES if induction.tied else max(induction.notes, key=len, default="Every one is listed.")
        return SubgamePerfect(equilibria, True, note, steps)
    return SubgamePerfect(equilibria, False, note, steps)


def _leaves(game: Game) -> int:
    return sum(isinstance(node, Outcome) for node in game.nodes)


def _subgames_below(node: Decision | Chance, plan: _Plan) -> list[tuple[History, Node, Fraction]]:
    """The way to each subgame just below `node`, and how likely `plan` makes it."""
    if plan.hidden:
        tree, behaviour = plan.hidden
        reached = dict(tree.reached(behaviour, NEVER))
        return [(play.history, play.end, reached.get(i, Fraction(0))) for i, play in enumerate(tree.plays)]
    shares = node.probabilities if isinstance(node, Chance) else _certain(node, plan)
    return [((index,), child, shares[index]) for index, child in enumerate(node.children)]


def _certain(node: Decision, plan: _Plan) -> Mix:
    return even_mix(len(node.actions), [plan.action or 0])


def _spell_out(game: Game, top: _Plan, whole: bool, cancel: CancelToken) -> NashEquilibrium:
    """The plan as choices: at every node if `whole`, or else along the expected play."""
    choices: list[StrategyChoice] = []
    plays: list[tuple[History, Fraction]] = []
    waiting: list[tuple[History, Node, _Plan, Fraction]] = [((), game.root, top, Fraction(1))]
    for _ in range(MAX_NODES_SPELLED_OUT if whole else MAX_NODES_ON_PATH):
        if not waiting:
            break
        cancel.check()
        history, node, plan, reach = waiting.pop()
        if isinstance(node, Outcome):
            plays.extend([(history, reach)] if reach else [])
            continue
        if plan.hidden:
            choices.extend(choices_in(*plan.hidden, history))
        elif isinstance(node, Decision):
            choices.append(
                StrategyChoice(node.player, history, node.information_set, node.actions, _certain(node, plan))
            )
        for (way, child, share), below in reversed(
            list(zip(_subgames_below(node, plan), plan.below, strict=True))
        ):
            if whole or share:
                waiting.append((history + way, child, below, reach * share))
    return NashEquilibrium(top.payoffs, tuple(choices), tuple(plays), not whole or bool(waiting), top.regret)


def _steps(game: Game, top: _Plan, cancel: CancelToken) -> tuple[InductionStep, ...]:
    steps = []
    waiting: list[tuple[History, Node, _Plan]] = [((), game.root, top)]
    while waiting:
        cancel.check()
        history, node, plan = waiting.pop()
        if isinstance(node, Outcome):
            continue
        if isinstance(node, Decision) and plan.action is not None:
            values = tuple(below.payoffs for below in plan.below)
            best = best_indices([value[node.player] for value in values])
            steps.append(InductionStep(history, node.player, node.actions, values, best, plan.action))
        for (way, child, _), below in zip(_subgames_below(node, plan), plan.below, strict=True):
            waiting.append((history + way, child, below))
    return tuple(reversed(steps))
