"""A game's analysis as public records."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from ludolog.analysis import Dominance, NashEquilibrium, StrategyChoice
from ludolog.analysis.report import Section
from ludolog.analysis.sweep.report import sweep_sections
from ludolog.analysis.sweep.search import SweepResult
from ludolog.analysis.syllabus import Syllabus
from ludolog.analysis.syllabus.report import syllabus_sections
from ludolog.analysis.syllabus.sequential import SequentialEquilibrium
from ludolog.api.results import Belief, Choice, Equilibrium, Solution, Sweep
from ludolog.game import Game, History, Matrix
from ludolog.reports.plots import plots_svg


def public_solution(syllabus: Syllabus) -> Solution:
    found, correlated, sections = syllabus.solution, syllabus.correlated, syllabus_sections(syllabus)
    game, sustained = found.game, syllabus.repetition.sustained if syllabus.repetition else ()
    return Solution(
        players=game.players,
        nash=tuple(_equilibrium(game, each) for each in found.nash.equilibria),
        subgame_perfect=tuple(_equilibrium(game, each) for each in found.subgame_perfect.equilibria),
        complete=found.complete,
        note=" ".join(dict.fromkeys([found.nash.note, found.subgame_perfect.note])),
        family=found.family.name if found.family else None,
        sequential=tuple(_sequential(game, each) for each in syllabus.sequential.equilibria),
        dominated=_dominated(found.matrix, found.dominance),
        weakly_dominated=_dominated(found.matrix, syllabus.weak_dominance),
        maximin=tuple(each.value if each else None for each in syllabus.maximin),
        correlated_total=correlated.best_total if correlated else None,
        correlated_region=correlated.region if correlated else (),
        least_discount={_moves(game, each.history): each.least_discount for each in sustained},
        explanation=_explanation(sections),
        plots=_plots(sections),
    )


def public_sweep(found: SweepResult) -> Sweep:
    sections = sweep_sections(found)
    return Sweep(
        thresholds=tuple(root.value for root in found.thresholds),
        exact=all(root.exact for root in found.thresholds),
        complete=found.complete,
        explanation=_explanation(sections),
        plots=_plots(sections),
    )


def _explanation(sections: Sequence[Section]) -> str:
    worded = (section for section in sections if section.entries or not section.plots)
    return "\n\n".join("\n".join([section.heading, *section.lines()]) for section in worded)


def _plots(sections: Sequence[Section]) -> dict[str, str]:
    return {plot.title: plots_svg([plot]) for section in sections for plot in section.plots}


def _moves(game: Game, history: History) -> tuple[str, ...]:
    return tuple(move.action for move in game.moves(history))


def _dominated(matrix: Matrix | None, dominance: Dominance | None) -> tuple[tuple[str, str], ...]:
    if not (matrix and dominance):
        return ()
    return tuple((matrix.players[s.player], matrix.actions[s.player][s.action]) for s in dominance.steps)


def _equilibrium(game: Game, found: NashEquilibrium) -> Equilibrium:
    choices = tuple(_choice(game, choice) for choice in found.choices)
    return Equilibrium(
        payoffs=tuple(found.payoffs), pure=found.pure, choices=choices, exact=found.exact, regret=found.regret
    )


def _sequential(game: Game, found: SequentialEquilibrium) -> Equilibrium:
    beliefs = tuple(
        Belief(player=game.players[belief.player], after=_moves(game, history), probability=share)
        for belief in found.beliefs
        for history, share in zip(belief.histories, belief.probabilities, strict=True)
    )
    return replace(_equilibrium(game, found.profile), beliefs=beliefs, kind=found.kind)


def _choice(game: Game, choice: StrategyChoice) -> Choice:
    play: dict[str, Fraction] = {}
    for action, share in zip(choice.actions, choice.probabilities, strict=True):
        if share:  # a Gambit file may give two actions one name
            play[action] = play.get(action, Fraction(0)) + share
    return Choice(player=game.players[choice.player], after=_moves(game, choice.history), play=play)
