"""A solution in the game's own words, as sections that the command line and the window both show."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from math import prod

from ludolog.analysis.best_responses import Mix
from ludolog.analysis.dominance import Dominance, Elimination
from ludolog.analysis.equilibrium import Equilibria, NashEquilibrium, StrategyChoice
from ludolog.analysis.families import Family
from ludolog.analysis.phrases import (
    action_name,
    counted,
    does,
    history_phrase,
    listed,
    move_phrase,
    move_phrases,
    payoff_phrase,
    player_name,
    sentence,
    whose,
)
from ludolog.analysis.readback import outcome_sentence
from ludolog.analysis.solution import GameSolution
from ludolog.analysis.threats import Threat
from ludolog.game import Decision, Game, History, Matrix, Outcome, show
from ludolog.tasks import NEVER, CancelToken

MAX_ENTRIES = 100
_MAX_DETAILS = 12
_MAX_WAYS = 3
_MAX_NODES_SEARCHED = 1_000


@dataclass(frozen=True)
class SectionEntry:
    """One result. `outcomes` are the leaves that it is about, for a view to highlight."""

    text: str
    details: tuple[str, ...] = ()
    outcomes: tuple[History, ...] = ()


@dataclass(frozen=True)
class Section:
    """`total` counts the results, of which at most `MAX_ENTRIES` are worded; None where there is no list."""

    title: str
    note: str
    entries: tuple[SectionEntry, ...]
    total: int | None = None
    complete: bool = True

    @property
    def heading(self) -> str:
        if self.total is None:
            return self.title
        return f"{self.title} ({self.total:,}{'' if self.complete else ' found, may be incomplete'})"

    @property
    def left_out(self) -> str:
        hidden = (self.total or 0) - len(self.entries)
        return f"And {hidden:,} more, listed by ludolog solve --json." if hidden > 0 else ""


def overview(solution: GameSolution) -> str:
    game = solution.game
    names = listed([player_name(name) for name in game.players])
    return f"{counted(len(game.players), 'player')} ({names}), {counted(game.outcome_count, 'outcome')}."


def sections(solution: GameSolution, *, cancel: CancelToken = NEVER) -> tuple[Section, ...]:
    game, found = solution.game, []
    if solution.family and solution.matrix:
        found.append(_family(solution.family, solution.matrix))
    nash = _equilibria("Nash equilibria", solution.nash, solution, cancel)
    if solution.simultaneous:
        found.append(nash)
    else:
        found.append(_equilibria("Subgame-perfect equilibria", solution.subgame_perfect, solution, cancel))
        if solution.threats:
            threats = tuple(SectionEntry(threat_sentence(game, t)) for t in solution.threats[:MAX_ENTRIES])
            note = "Some Nash equilibria rest on these, and so are not subgame-perfect."
            found.append(Section("Threats that are not credible", note, threats, len(solution.threats)))
        if nash.entries and nash.entries == found[0].entries and nash.total == found[0].total:
            nash = Section(
                nash.title, f"Those found are the ones above. {nash.note}", (), None, nash.complete
            )
        found.append(nash)
    if solution.dominance and solution.matrix:
        found.append(_dominance(solution.dominance, solution.matrix, solution.simultaneous, cancel))
    found.append(_pareto(solution, cancel))
    return tuple(found)


def _equilibria(title: str, found: Equilibria, solution: GameSolution, cancel: CancelToken) -> Section:
    entries = []
    for equilibrium in found.equilibria[:MAX_ENTRIES]:
        cancel.check()
        entries.append(_equilibrium(solution.game, equilibrium, solution.simultaneous))
    return Section(title, found.note, tuple(entries), len(found.equilibria), found.complete)


def _equilibrium(game: Game, equilibrium: NashEquilibrium, simultaneous: bool) -> SectionEntry:
    outcomes = tuple(history for history, _ in equilibrium.plays)
    paid = payoff_phrase(game.players, equilibrium.payoffs)
    if len(outcomes) == 1 and outcomes[0]:
        play = outcomes[0]
        unplayed = [choice for choice in equilibrium.choices if choice.history != play[: len(choice.history)]]
        asides = [c for c in unplayed if not simultaneous and not _is_on(game, c, play)]
        return SectionEntry(sentence(f"{history_phrase(game, play)}: {paid}"), _plans(game, asides), outcomes)
    if simultaneous:
        mixes = tuple(sentence(_choice(game, choice)) for choice in equilibrium.choices)
        return SectionEntry(f"Mixed: on average {paid}.", mixes, outcomes)
    return SectionEntry(
        sentence(f"on average {paid}" if outcomes != ((),) else paid),
        _plans(game, equilibrium.choices),
        outcomes,
    )


def _is_on(game: Game, choice: StrategyChoice, play: History) -> bool:
    """Whether the play passes through the choice's information set, at any of its nodes."""
    nodes = (game.node_at(play[:depth]) for depth in range(len(play)))
    return choice.information_set is not None and any(
        isinstance(node, Decision)
        and (node.player, node.information_set) == (choice.player, choice.information_set)
        for node in nodes
    )


def _plans(game: Game, choices: Sequence[StrategyChoice]) -> tuple[str, ...]:
    earliest = sorted(choices, key=lambda choice: len(choice.history))[:_MAX_DETAILS]
    lines = [sentence(_when(game, choice) + _choice(game, choice)) for choice in earliest]
    if len(choices) > _MAX_DETAILS:
        lines.append(f"And {counted(len(choices) - _MAX_DETAILS, 'more choice')}.")
    return tuple(lines)


def _when(game: Game, choice: StrategyChoice) -> str:
    """The moves before the choice, as far as its player can tell."""
    ways = [choice.history]
    if choice.information_set is not None:
        ways = [
            history
            for history, node in islice(game.walk(), _MAX_NODES_SEARCHED)
            if isinstance(node, Decision)
            and (node.player, node.information_set) == (choice.player, choice.information_set)
        ] or ways
    told = [move_phrases(game, way) for way in ways[:_MAX_DETAILS]]
    known = [
        phrase for i, phrase in enumerate(told[0]) if all(other[i : i + 1] == [phrase] for other in told)
    ]
    if len(ways) > 1 and any(move.player is None for move in game.moves(choice.history)):
        if (choice.information_set or "").isdigit():  # a Gambit file only numbers its sets
            return f"if {_either_way(game, ways, told)}, "
        seen = f"seeing {_sight(game, choice)}, "
        return f"if {listed(known)}, then {seen}" if known else seen
    if len(ways) > 1 and not known and not _is_always_reached(game, ways):
        return f"if {_either_way(game, ways, told)}, "
    return f"if {listed(known)}, " if known else ""


def _is_always_reached(game: Game, ways: Sequence[History]) -> bool:
    """Whether every move on the way to one of these nodes leads to one of them too."""
    paths = {way[:depth] for way in ways for depth in range(len(way) + 1)}
    return all(
        (*path, index) in paths
        for path in paths.difference(ways)
        if not isinstance(node := game.node_at(path), Outcome)
        for index in range(len(node.children))
    )


def _either_way(game: Game, ways: Sequence[History], told: Sequence[Sequence[str]]) -> str:
    """ "chance picks red or black and Fred raises", where the ways differ move by move."""
    moves = [game.moves(way) for way in ways[:_MAX_DETAILS]]
    if len({tuple(move.player for move in way) for way in moves}) == 1:
        steps = [list({action_name(move.action): None for move in step}) for step in zip(*moves, strict=True)]
        if prod(map(len, steps)) == len(ways):
            return listed(
                [listed([first, *step[1:]], "or") for first, step in zip(told[0], steps, strict=True)]
            )
    if len(ways) > _MAX_WAYS:
        return f"{listed(told[0])}, or in {len(ways) - 1} cases that look the same"
    return ", or if ".join(listed(way) or "nothing has happened yet" for way in told)


def _sight(game: Game, choice: StrategyChoice) -> str:
    """What a view such as `seen(jack,[check])` adds to the moves that everyone saw."""
    view = choice.information_set or ""
    term = re.fullmatch(r"\w+\(([\w\[\], ]*)\)", view)
    public = {move.action for move in game.moves(choice.history) if move.player is not None}
    parts = [part for part in re.findall(r"\w+", term[1]) if part not in public] if term else []
    return action_name(parts[0]) if len(parts) == 1 and not parts[0].isdigit() else view


def _choice(game: Game, choice: StrategyChoice) -> str:
    player = game.players[choice.player]
    if choice.action is not None:
        return move_phrase(player, choice.actions[choice.action], choice.actions)
    return f"{does(player, 'choose')} {_mix(choice.actions, choice.probabilities)}"


def _mix(actions: Sequence[str], mix: Mix) -> str:
    shares = [(action_name(action), share) for action, share in zip(actions, mix, strict=True) if share]
    first, *rest = shares
    return listed(
        [f"{first[0]} with probability {first[1]}", *(f"{name} with {share}" for name, share in rest)]
    )


def threat_sentence(game: Game, threat: Threat) -> str:
    return (
        f"{whose(game.players[threat.player])} threat to choose {action_name(threat.action)} "
        f"if {history_phrase(game, threat.history)} is not credible: it would pay {show(threat.payoff)}, "
        f"and {action_name(threat.better)} pays {show(threat.better_payoff)}."
    )


def elimination_sentence(matrix: Matrix, step: Elimination) -> str:
    actions = matrix.actions[step.player]
    by = (
        f"a mix of {_mix(actions, step.by)}"
        if step.by_action is None
        else action_name(actions[step.by_action])
    )
    dropped = f"{does(matrix.players[step.player], 'drop')} {action_name(actions[step.action])}"
    return f"Round {step.round}: {dropped}, because {by} always pays more."


def _comparisons(matrix: Matrix, step: Elimination) -> tuple[str, ...]:
    """What the better choice and the dropped one pay, for each thing that the others can still do."""
    if step.cases > _MAX_DETAILS:
        return ()
    lines = []
    for profile, better, worse in step.comparisons(matrix):
        others = [
            move_phrase(matrix.players[player], matrix.actions[player][action], matrix.actions[player])
            for player, action in enumerate(profile)
            if player != step.player
        ]
        condition = f"if {listed(others)}: " if others else ""
        lines.append(sentence(f"{condition}{show(better)} rather than {show(worse)}"))
    return tuple(lines)


def _dominance(dominance: Dominance, matrix: Matrix, simultaneous: bool, cancel: CancelToken) -> Section:
    entries = []
    for step in dominance.steps[: MAX_ENTRIES if simultaneous else _MAX_DETAILS]:
        cancel.check()
        entries.append(SectionEntry(elimination_sentence(matrix, step), _comparisons(matrix, step)))
    if not dominance.steps:
        note = "Nothing is strictly dominated." if dominance.complete else "No single action beats another."
    elif sum(map(len, dominance.remaining)) > _MAX_DETAILS:
        note = (
            f"Strict dominance leaves {' by '.join(str(len(left)) for left in dominance.remaining)} choices."
        )
    else:
        left = [
            f"{listed([action_name(names[a]) for a in own], 'or')} for {player_name(player)}"
            for player, names, own in zip(matrix.players, matrix.actions, dominance.remaining, strict=True)
        ]
        result = "solves the game, leaving" if dominance.solution else "leaves"
        note = f"Strict dominance {result} {listed(left)}."
    if dominance.steps and not simultaneous and any("/" in name for own in matrix.actions for name in own):
        note += " A name with slashes is a plan: one move for each turn that may come."
    if not dominance.complete:
        note += " The game is too large to try every mix."
    return Section("Dominated choices", note, tuple(entries), len(dominance.steps), dominance.complete)


def _pareto(solution: GameSolution, cancel: CancelToken) -> Section:
    game, pareto, entries = solution.game, solution.pareto, []
    for history in pareto.optimal[:MAX_ENTRIES]:
        cancel.check()
        entries.append(SectionEntry(outcome_sentence(game, history), outcomes=(history,)))
    note = "No other outcome is better for someone and as good for everyone else."
    if not pareto.complete:
        note += " The game is large, so these are examples."
    elif len(pareto.optimal) == game.outcome_count:
        note = "Every outcome is one: nobody can gain unless someone loses."
        entries = entries if len(pareto.optimal) <= _MAX_DETAILS else []
    total = len(pareto.optimal) if entries else None
    return Section("Pareto-optimal outcomes", note, tuple(entries), total, pareto.complete)


def _family(family: Family, matrix: Matrix) -> Section:
    def cell(profile: tuple[int, ...]) -> str:
        return f"({', '.join(action_name(own[a]) for own, a in zip(matrix.actions, profile, strict=True))})"

    entries = tuple(
        SectionEntry(
            sentence(f"{does(player, 'rank')} {' > '.join(' = '.join(map(cell, tied)) for tied in ordering)}")
        )
        for player, ordering in zip(matrix.players, family.orderings, strict=True)
    )
    return Section(f"Family: {family.name}", family.reason, entries)
