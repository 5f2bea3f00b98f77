"""The whole analysis of a game in its own words, each result with its working."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from ludolog.analysis.choice_phrases import MAX_DETAILS, choice_phrase, mix_phrase, readable, when_phrase
from ludolog.analysis.dominance import Dominance
from ludolog.analysis.equilibrium import StrategyChoice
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
)
from ludolog.analysis.plots import best_response_plot, payoff_region_plot
from ludolog.analysis.report import (
    MAX_ENTRIES,
    Section,
    SectionEntry,
    dominance_section,
    rounding_remark,
    sections,
)
from ludolog.analysis.solution import GameSolution
from ludolog.analysis.syllabus import Syllabus
from ludolog.analysis.syllabus.beliefs import SetBelief
from ludolog.analysis.syllabus.correlated import Correlated
from ludolog.analysis.syllabus.maximin import Maximin
from ludolog.analysis.syllabus.repeated import Repetition, least_discount
from ludolog.analysis.syllabus.sequential import SequentialEquilibria, SequentialEquilibrium
from ludolog.game import Game, Matrix, Profile, history_of, with_action
from ludolog.tasks import NEVER, CancelToken

_MAX_NAMED = 4
_MAX_PLAYERS_WORKED = 4


def syllabus_sections(syllabus: Syllabus, *, cancel: CancelToken = NEVER) -> tuple[Section, ...]:
    """The sections of the solution, with the further ones each in its place."""
    solution = syllabus.solution
    *found, pareto = sections(solution, cancel=cancel)
    after_equilibria = len(found) - (solution.dominance is not None)
    if syllabus.sequential.beliefs_matter:
        found.insert(0, _sequential(solution.game, syllabus.sequential, cancel))
    elif responses := best_response_plot(solution):
        note = "Each player's best response to each choice of the other. The equilibria are where they meet."
        found.insert(after_equilibria, Section(responses.title, note, (), plots=(responses,)))
    weak, strict = syllabus.weak_dominance, solution.dominance
    if weak and strict and solution.matrix:
        if _removals(weak) != _removals(strict):
            found.append(dominance_section(weak, solution.matrix, solution.simultaneous, cancel))
        elif weak.complete and not strict.solution:
            found[-1] = replace(found[-1], note=f"{found[-1].note} Weak dominance removes nothing more.")
    found += [pareto, _maximin(solution, syllabus.maximin)]
    if solution.simultaneous and len(solution.game.players) > 1:
        found.append(_correlated(solution, syllabus.correlated))
    if region := payoff_region_plot(solution, syllabus.correlated.region if syllabus.correlated else ()):
        note = "All that the players can get on average, by agreeing how to play or by drawing lots."
        found.append(Section(region.title, note, (), plots=(region,)))
    if syllabus.repetition:
        found.append(_repetition(solution.game, syllabus.repetition, cancel))
    return tuple(found)


def _removals(dominance: Dominance) -> list[tuple[int, int, int]]:
    return [(step.round, step.player, step.action) for step in dominance.steps]


def _sequential(game: Game, found: SequentialEquilibria, cancel: CancelToken) -> Section:
    entries = []
    for each in found.equilibria[:MAX_ENTRIES]:
        cancel.check()
        profile = each.profile
        paid = f"on average {payoff_phrase(game.players, profile.payoffs, readable)}"
        text = sentence(f"{each.kind}: {paid}" if each.kind else paid)
        details = (*_choices_and_beliefs(game, each), *rounding_remark(profile))
        entries.append(SectionEntry(text, details, tuple(history for history, _ in profile.plays), profile))
    note = found.note
    if found.signalling and found.equilibria:
        note = (
            f"This is a signalling game: types pool if all send one signal, and separate if no two do. {note}"
        )
        kinds = {each.kind for each in found.equilibria}
        if found.complete and (lacking := [kind for kind in ("pooling", "separating") if kind not in kinds]):
            note += f" None is {listed(lacking, 'or')}."
    return Section(
        "Sequential equilibria", note, tuple(entries), len(found.equilibria) or None, found.complete
    )


def _choices_and_beliefs(game: Game, found: SequentialEquilibrium) -> Iterator[str]:
    pairs = sorted(
        zip(found.profile.choices, found.beliefs, strict=True), key=lambda pair: len(pair[0].history)
    )
    for choice, belief in pairs[:MAX_DETAILS]:
        line = sentence(when_phrase(game, choice) + choice_phrase(game, choice))
        yield f"{line} {_belief(game, choice, belief)}" if len(belief.histories) > 1 else line
    if len(pairs) > MAX_DETAILS:
        yield f"And {counted(len(pairs) - MAX_DETAILS, 'more choice')}."


def _belief(game: Game, choice: StrategyChoice, belief: SetBelief) -> str:
    told = [move_phrases(game, history) for history in belief.histories]
    cases = [
        listed(
            [move for i, move in enumerate(way) if any(other[i : i + 1] != [move] for other in told)] or way
        )
        or "nothing has happened yet"
        for way in told
    ]
    held = sorted(
        (pair for pair in zip(belief.probabilities, cases, strict=True) if pair[0]), key=lambda p: -p[0]
    )
    odds = [f"{readable(share, str)} that {case}" for share, case in held[:_MAX_NAMED]]
    odds += [f"the rest on {counted(len(held) - _MAX_NAMED, 'other case')}"] if len(held) > _MAX_NAMED else []
    source = "By Bayes' rule the belief is" if belief.reached else "Play never comes here; the belief is"
    worths = sorted(zip(belief.expected, choice.actions, strict=True), key=lambda pair: -pair[0])[:_MAX_NAMED]
    paying = listed([f"{action_name(action)} pays {readable(worth)}" for worth, action in worths])
    text = f"{source} {listed(odds)}, so {paying}."
    if not belief.reached and len(cases) == 2:
        low, high = _supporting(choice, belief)
        if low < high:
            span = f"from {readable(low, str)} to {readable(high, str)}"
            text += f" The choice is best at any belief {span} that {cases[0]}."
    return text


def _supporting(choice: StrategyChoice, belief: SetBelief) -> tuple[Fraction, Fraction]:
    """The least and the greatest probability of the first of two nodes at which the choice is best."""
    low, high = Fraction(0), Fraction(1)
    for played in (action for action, share in enumerate(choice.probabilities) if share):
        for rival in range(len(choice.actions)):
            first, second = (worths[played] - worths[rival] for worths in belief.worths)
            if first > second:
                low = max(low, second / (second - first))
            elif first < second:
                high = min(high, second / (second - first))
    return low, high


def _maximin(solution: GameSolution, values: Sequence[Maximin | None]) -> Section:
    entries = []
    for player, (name, found) in enumerate(zip(solution.game.players, values, strict=True)):
        if found is None:
            continue
        text = f"{player_name(name)} can be sure of {readable(found.value)}"
        details: tuple[str, ...] = ()
        if found.mix and solution.matrix:
            actions = solution.matrix.actions[player]
            if 1 in found.mix:
                text += f" with {action_name(actions[found.mix.index(Fraction(1))])}"
            else:
                text += f" on average, by choosing {mix_phrase(actions, found.mix)}"
            details = _worst_cases(actions, found) if len(values) <= _MAX_PLAYERS_WORKED else ()
        entries.append(SectionEntry(sentence(text), details))
    note = "The most that a player can be sure of, whatever anyone else does. Mixing is allowed."
    if None in values:
        note += " The game is too large to find it for everyone."
    return Section("Maximin", note, tuple(entries), None, None not in values)


def _worst_cases(actions: Sequence[str], found: Maximin) -> tuple[str, ...]:
    if len(actions) > MAX_DETAILS:
        return (
            ()
            if 1 in found.mix
            else (f"No single choice is sure of more than {readable(max(found.worst))}.",)
        )
    pairs = zip(actions, found.worst, strict=True)
    return (
        f"At worst, {listed([f'{action_name(action)} pays {readable(paid)}' for action, paid in pairs])}.",
    )


def _correlated(solution: GameSolution, found: Correlated | None) -> Section:
    title, game, matrix = "Correlated equilibria", solution.game, solution.matrix
    if found is None or matrix is None:
        return Section(title, "The game is too large to work them out.", (), None, False)
    note = "A lottery draws an outcome and tells each player only their part. Nobody gains by disobeying."
    draws = [
        sentence(f"with probability {readable(share, str)}, {_moves(matrix, cell)}")
        for cell, share in found.lottery
    ]
    if len(draws) > MAX_DETAILS:
        draws[MAX_DETAILS:] = [f"And {counted(len(draws) - MAX_DETAILS, 'more outcome')}."]
    working = list(_obedience(matrix, found)) if len(found.lottery) > 1 else []
    paid = payoff_phrase(game.players, found.payoffs, readable)
    text = f"The best total is {readable(found.best_total)}: {paid}."
    best_nash = max((sum(each.payoffs, Fraction(0)) for each in solution.nash.equilibria), default=None)
    if best_nash is not None and best_nash < found.best_total:
        text += f" The best Nash equilibrium listed has {readable(best_nash)}."
    outcomes = tuple(history_of(game, cell) for cell, _ in found.lottery)
    entries = [SectionEntry(text, (*draws, *(working if len(working) <= MAX_DETAILS else ())), outcomes)]
    if 1 < len(found.region) <= MAX_DETAILS:
        corners = listed([f"({readable(first)}, {readable(second)})" for first, second in found.region])
        entries.append(SectionEntry(f"Their payoffs fill the region with the corners {corners}."))
    return Section(title, note, tuple(entries))


def _moves(matrix: Matrix, profile: Profile) -> str:
    each = zip(matrix.players, matrix.actions, profile, strict=True)
    return listed([move_phrase(player, actions[action], actions) for player, actions, action in each])


def _obedience(matrix: Matrix, found: Correlated) -> Iterator[str]:
    for player, (name, actions) in enumerate(zip(matrix.players, matrix.actions, strict=True)):
        for told in sorted({cell[player] for cell, _ in found.lottery} if len(actions) > 1 else ()):
            draws = [(cell, share) for cell, share in found.lottery if cell[player] == told]
            total = sum(share for _, share in draws)
            worths = {
                action: sum(
                    (p * matrix.payoff(player, with_action(cell, player, action)) for cell, p in draws),
                    Fraction(0),
                )
                / total
                for action in range(len(actions))
            }
            obeying = worths.pop(told)
            rival = max(worths, key=worths.__getitem__)
            yield (
                f"Told {action_name(actions[told])}, {does(name, 'expect')} {readable(obeying)} from it and "
                f"{readable(worths[rival])} from {action_name(actions[rival])}."
            )


def _repetition(game: Game, found: Repetition, cancel: CancelToken) -> Section:
    entries = []
    for each in found.sustained[:MAX_ENTRIES]:
        cancel.check()
        outcome = (
            f"{history_phrase(game, each.history)}: {payoff_phrase(game.players, each.payoffs, readable)}"
        )
        least = readable(each.least_discount, str)
        needed = f"a discount factor of {least} or more" if each.least_discount else "any discount factor"
        working = []
        for name, *stake in zip(game.players, each.payoffs, each.temptations, found.punishments, strict=True):
            paid, tempting, punished = (f"({readable(x)})" if x < 0 else readable(x) for x in stake)
            if least_discount(*stake):
                working.append(
                    f"By straying, {does(name, 'get')} {readable(stake[1])} once and then "
                    f"{readable(stake[2])} a round. "
                    f"That does not pay from ({tempting} − {paid}) / ({tempting} − {punished}) = "
                    f"{readable(least_discount(*stake), str)} up."
                )
        details = tuple(working[:_MAX_PLAYERS_WORKED]) or ("Nobody gains by straying, even for one round.",)
        entries.append(SectionEntry(f"{sentence(outcome)} It lasts with {needed}.", details, (each.history,)))
    note = found.note
    if found.punishments and not entries:
        note += " It sustains no outcome: each pays someone no more than their punishment."
    return Section(
        "Repeated for ever",
        note,
        tuple(entries),
        len(found.sustained) if found.punishments else None,
        found.complete,
    )
