"""A solution in the game's own words, as sections that the command line and the window both show."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ludolog.analysis.choice_phrases import (
    MAX_DETAILS,
    about,
    choice_phrase,
    mix_phrase,
    plan_sentences,
    readable,
)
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
    payoff_phrase,
    player_name,
    sentence,
    whose,
)
from ludolog.analysis.plots import Plot
from ludolog.analysis.readback import outcome_sentence
from ludolog.analysis.solution import GameSolution
from ludolog.analysis.threats import Threat
from ludolog.game import Decision, Game, History, Matrix, show
from ludolog.tasks import NEVER, CancelToken

MAX_ENTRIES = 100


@dataclass(frozen=True)
class SectionEntry:
    """One result. `outcomes` are the leaves that it is about, for a view to highlight."""

    text: str
    details: tuple[str, ...] = ()
    outcomes: tuple[History, ...] = ()
    equilibrium: NashEquilibrium | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Section:
    """`total` counts the results, of which at most `MAX_ENTRIES` are worded; None where there is no list."""

    title: str
    note: str
    entries: tuple[SectionEntry, ...]
    total: int | None = None
    complete: bool = True
    plots: tuple[Plot, ...] = ()

    @property
    def heading(self) -> str:
        if self.total is None:
            return self.title
        return f"{self.title} ({self.total:,}{'' if self.complete else ' found, may be incomplete'})"

    @property
    def left_out(self) -> str:
        hidden = (self.total or 0) - len(self.entries)
        return f"And {hidden:,} more, listed by ludolog solve --json." if hidden > 0 else ""

    def lines(self) -> Iterator[str]:
        """As plain text, to go under the heading."""
        yield f"  {self.note}"
        for entry in self.entries:
            yield f"  - {entry.text}"
            yield from (f"      {detail}" for detail in entry.details)
        if self.left_out:
            yield f"  {self.left_out}"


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
        found.append(dominance_section(solution.dominance, solution.matrix, solution.simultaneous, cancel))
    found.append(_pareto(solution, cancel))
    return tuple(found)


def _equilibria(title: str, found: Equilibria, solution: GameSolution, cancel: CancelToken) -> Section:
    entries = []
    for equilibrium in found.equilibria[:MAX_ENTRIES]:
        cancel.check()
        entries.append(equilibrium_entry(solution.game, equilibrium, solution.simultaneous))
    note = (
        f"{found.note} Some payoffs are irrational, and were rounded."
        if solution.game.rounded
        else found.note
    )
    return Section(title, note, tuple(entries), len(found.equilibria), found.complete)


def equilibrium_entry(game: Game, equilibrium: NashEquilibrium, simultaneous: bool) -> SectionEntry:
    outcomes = tuple(history for history, _ in equilibrium.plays)
    paid = payoff_phrase(game.players, equilibrium.payoffs, readable if len(outcomes) > 1 else show)
    if len(outcomes) == 1 and outcomes[0]:
        play = outcomes[0]
        unplayed = [choice for choice in equilibrium.choices if choice.history != play[: len(choice.history)]]
        asides = [c for c in unplayed if not simultaneous and not _is_on(game, c, play)]
        text, details = sentence(f"{history_phrase(game, play)}: {paid}"), plan_sentences(game, asides)
    elif simultaneous:
        text = f"Mixed: on average {paid}."
        details = tuple(sentence(choice_phrase(game, choice)) for choice in equilibrium.choices)
    else:
        text = sentence(f"on average {paid}" if outcomes != ((),) else paid)
        details = plan_sentences(game, equilibrium.choices)
    return SectionEntry(text, (*details, *rounding_remark(equilibrium)), outcomes, equilibrium)


def rounding_remark(equilibrium: NashEquilibrium) -> tuple[str, ...]:
    if equilibrium.exact:
        return ()
    return (
        f"Not exact: the probabilities are approximate, so a change could gain {about(equilibrium.regret)}.",
    )


def _is_on(game: Game, choice: StrategyChoice, play: History) -> bool:
    """Whether the play passes through the choice's information set, at any of its nodes."""
    nodes = (game.node_at(play[:depth]) for depth in range(len(play)))
    return choice.information_set is not None and any(
        isinstance(node, Decision)
        and (node.player, node.information_set) == (choice.player, choice.information_set)
        for node in nodes
    )


def threat_sentence(game: Game, threat: Threat) -> str:
    return (
        f"{whose(game.players[threat.player])} threat to choose {action_name(threat.action)} "
        f"if {history_phrase(game, threat.history)} is not credible: it would pay {show(threat.payoff)}, "
        f"and {action_name(threat.better)} pays {show(threat.better_payoff)}."
    )


def elimination_sentence(matrix: Matrix, step: Elimination, weak: bool) -> str:
    actions = matrix.actions[step.player]
    by = (
        f"a mix of {mix_phrase(actions, step.by).removeprefix('among ')}"
        if step.by_action is None
        else action_name(actions[step.by_action])
    )
    dropped = f"{does(matrix.players[step.player], 'drop')} {action_name(actions[step.action])}"
    reason = "never pays less and sometimes pays more" if weak else "always pays more"
    return f"Round {step.round}: {dropped}, because {by} {reason}."


def _comparisons(matrix: Matrix, step: Elimination) -> tuple[str, ...]:
    """What the better choice and the dropped one pay, for each thing that the others can still do."""
    if step.cases > MAX_DETAILS:
        return ()
    lines = []
    for profile, better, worse in step.comparisons(matrix):
        others = [
            move_phrase(matrix.players[player], matrix.actions[player][action], matrix.actions[player])
            for player, action in enumerate(profile)
            if player != step.player
        ]
        condition = f"if {listed(others)}: " if others else ""
        lines.append(
            sentence(
                f"{condition}{readable(better)} "
                + ("either way" if better == worse else f"rather than {show(worse)}")
            )
        )
    return tuple(lines)


def dominance_section(
    dominance: Dominance, matrix: Matrix, simultaneous: bool, cancel: CancelToken
) -> Section:
    entries = []
    for step in dominance.steps[: MAX_ENTRIES if simultaneous else MAX_DETAILS]:
        cancel.check()
        entries.append(
            SectionEntry(elimination_sentence(matrix, step, dominance.weak), _comparisons(matrix, step))
        )
    kind = "Weak" if dominance.weak else "Strict"
    if not dominance.steps:
        note = (
            f"Nothing is {kind.lower()}ly dominated."
            if dominance.complete
            else "No single action beats another."
        )
    elif sum(map(len, dominance.remaining)) > MAX_DETAILS:
        note = (
            f"{kind} dominance leaves {' by '.join(str(len(left)) for left in dominance.remaining)} choices."
        )
    else:
        left = [
            f"{listed([action_name(names[a]) for a in own], 'or')} for {player_name(player)}"
            for player, names, own in zip(matrix.players, matrix.actions, dominance.remaining, strict=True)
        ]
        result = "solves the game, leaving" if dominance.solution else "leaves"
        note = f"{kind} dominance {result} {listed(left)}."
    if dominance.steps and not simultaneous and any("/" in name for own in matrix.actions for name in own):
        note += " A name with slashes is a plan: one move for each turn that may come."
    if not dominance.complete:
        note += " The game is too large to try every mix."
    if dominance.weak:
        note += " It can remove equilibria, and another order of removal may leave something else."
    title = "Weakly dominated choices" if dominance.weak else "Dominated choices"
    return Section(title, note, tuple(entries), len(dominance.steps), dominance.complete)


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
        entries = entries if len(pareto.optimal) <= MAX_DETAILS else []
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
