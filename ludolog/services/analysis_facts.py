"""A game's analysis as Prolog facts, so that a goal can ask for equilibria, best responses and dominance."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from weakref import WeakKeyDictionary

from ludolog.analysis import (
    GameSolution,
    NashEquilibrium,
    best_replies,
    equilibrium_entry,
    iterated_dominance,
    solve,
)
from ludolog.analysis.phrases import (
    action_name,
    move_phrase,
    player_name,
    sentence,
)
from ludolog.game import Decision, History, Matrix, show
from ludolog.solver import ProgramCheck, name_term, number_term
from ludolog.solver.questions import action_term, situation_term
from ludolog.tasks import CancelToken
from ludolog.wording import listed

_ACTIONS_THAT_SET_THE_WORDING = 12
_DECIMALS = 6
_SOLUTIONS: WeakKeyDictionary[ProgramCheck, GameSolution] = WeakKeyDictionary()


@dataclass(frozen=True)
class AnalysisFact:
    """`arguments` are terms. `outcome` is the one that the fact points at, if there is just one."""

    arguments: tuple[str, ...]
    sentence: str = ""
    outcome: History | None = None


@dataclass(frozen=True)
class FactTable:
    """`gap` says why there may be more facts than these."""

    facts: tuple[AnalysisFact, ...]
    gap: str = ""


def fact_table(check: ProgramCheck, name: str, cancel: CancelToken) -> FactTable:
    """The facts of one of `predicates.ANALYSIS`, for a playable program."""
    assert check.game
    if (solution := _SOLUTIONS.get(check)) is None:
        solution = _SOLUTIONS[check] = solve(check.game, cancel=cancel)
    if name in ("best_response", "dominated", "weakly_dominated"):
        return _normal_form_table(check, solution, name, cancel)
    kinds = {"nash": ("ne", solution.nash), "subgame_perfect": ("spe", solution.subgame_perfect)}
    wanted = [kinds[name]] if name in kinds else list(kinds.values())
    facts = (
        fact
        for prefix, found in wanted
        for number, equilibrium in enumerate(found.equilibria, 1)
        for fact in _equilibrium_facts(check, solution, name, f"{prefix}{number}", equilibrium)
    )
    gap = next((found.note for _, found in wanted if not found.complete), "")
    if name.startswith("equilibrium_") and any(e.abridged for _, found in wanted for e in found.equilibria):
        gap = "The tree is so large that only the start of each equilibrium is known."
    return FactTable(tuple(facts), gap)


def _equilibrium_facts(
    check: ProgramCheck, solution: GameSolution, name: str, label: str, equilibrium: NashEquilibrium
) -> Iterator[AnalysisFact]:
    def number(value: Fraction) -> str:
        return number_term(value if equilibrium.exact else round(value, _DECIMALS))

    match name:
        case "nash" | "subgame_perfect":
            certain = len(equilibrium.plays) == 1 and not equilibrium.abridged
            outcome = equilibrium.plays[0][0] if certain else None
            payoffs = _list(map(number, equilibrium.payoffs))
            entry = equilibrium_entry(solution.game, equilibrium, solution.simultaneous)
            yield AnalysisFact((label, payoffs), " ".join([entry.text, *entry.details]), outcome)
        case "pure" if equilibrium.pure:
            yield AnalysisFact((label,))
        case "rounded" if not equilibrium.exact:
            yield AnalysisFact((label,))
        case "equilibrium_move":
            for choice in equilibrium.choices:
                situation = situation_term(check, choice.history)
                for index, share in enumerate(choice.probabilities):
                    if share:
                        move = check.moves((*choice.history, index))[-1]
                        yield AnalysisFact((label, move.term, number(share), situation))
        case "equilibrium_outcome" if not equilibrium.abridged:
            for history, share in equilibrium.plays:
                yield AnalysisFact((label, situation_term(check, history), number(share)))


def _mix_phrase(actions: Sequence[str], shares: Sequence[Fraction]) -> str:
    pairs = zip(actions, shares, strict=True)
    return listed([f"{action_name(action)} ({show(share)})" for action, share in pairs if share])


def _normal_form_table(
    check: ProgramCheck, solution: GameSolution, name: str, cancel: CancelToken
) -> FactTable:
    matrix, dominance = solution.matrix, solution.dominance
    if matrix is None:
        return FactTable((), "The game's normal form is too large to list.")
    terms = _action_terms(check, matrix, solution.simultaneous)
    if name == "best_response":
        return FactTable(tuple(_best_responses(check, matrix, terms, cancel)))
    if dominance is None:
        return FactTable((), "Dominance among plans does not apply where a player can forget their own move.")
    weak = name == "weakly_dominated"
    dominance = iterated_dominance(matrix, weak=True, cancel=cancel) if weak else dominance
    facts = []
    for step in dominance.steps:
        own, names = terms[step.player], matrix.actions[step.player]
        if step.by_action is None:
            by = _list(f"{own[index]} - {number_term(share)}" for index, share in enumerate(step.by) if share)
            better = f"a mix of {_mix_phrase(names, step.by)}"
        else:
            by, better = own[step.by_action], action_name(names[step.by_action])
        words = (
            f"Round {step.round}: for {player_name(matrix.players[step.player])}, "
            f"{action_name(names[step.action])} is {'weakly' if weak else 'strictly'} dominated by {better}."
        )
        facts.append(
            AnalysisFact((check.player_terms[step.player], own[step.action], by, str(step.round)), words)
        )
    return FactTable(tuple(facts), "" if dominance.complete else "The game is too large to try every mix.")


def _best_responses(
    check: ProgramCheck, matrix: Matrix, terms: Sequence[Sequence[str]], cancel: CancelToken
) -> Iterator[AnalysisFact]:
    phrases = [
        [move_phrase(player, action, actions[:_ACTIONS_THAT_SET_THE_WORDING]) for action in actions]
        for player, actions in zip(matrix.players, matrix.actions, strict=True)
    ]
    for player, term in enumerate(check.player_terms):
        for reply in best_replies(matrix, player, cancel=cancel):
            others = [(other, action) for other, action in enumerate(reply.against) if other != player]
            against = _list(terms[other][action] for other, action in others)
            condition = f"if {listed([phrases[other][action] for other, action in others])}, " * bool(others)
            for best in reply.best:
                words = f"{condition}at best {phrases[player][best]} and gets {show(reply.payoffs[best])}"
                yield AnalysisFact((term, terms[player][best], against), sentence(words))


def _action_terms(check: ProgramCheck, matrix: Matrix, simultaneous: bool) -> list[list[str]]:
    """As the program writes them. A tree's normal form has plans, and those are named."""
    assert check.game
    terms = [[name_term(action) for action in actions] for actions in matrix.actions]
    node = check.game.root
    while simultaneous and isinstance(node, Decision):
        terms[node.player] = [action_term(move) for move in check.node_moves[node]]
        node = node.children[0]
    return terms


def _list(terms: Iterable[str]) -> str:
    return f"[{','.join(terms)}]"
