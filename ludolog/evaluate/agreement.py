"""Which of several answers to one story define the same game, and where the others differ."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from string import ascii_uppercase

from ludolog.analysis.compare.alignment import aligned
from ludolog.analysis.compare.games import GameComparison, compare_games, group_games
from ludolog.analysis.phrases import counted
from ludolog.game import Game, History
from ludolog.tasks import NEVER, CancelToken, Event


@dataclass(frozen=True)
class Agreement(Event):
    groups: Sequence[Sequence[int]] = ()
    """The columns that have the same game, the group with most support first."""
    games: Mapping[int, Game] = field(default_factory=dict)
    """Each column's game, with players and actions in the first group's order. Histories are of these."""
    contrasts: Mapping[int, GameComparison] = field(default_factory=dict)
    """For each column outside the first group, its game compared with that group's."""
    disputed: Mapping[int, frozenset[History]] = field(default_factory=dict)
    """For each column, the outcomes at which it and the other side pay differently."""
    has_majority: bool = False
    """Two or more answers, and most of the back ends that gave a game, are for the first group."""

    def letters(self) -> dict[int, str]:
        return {c: letter for letter, group in zip(ascii_uppercase, self.groups, strict=False) for c in group}

    def summary(self, answers: int) -> str:
        playable = len(self.games)
        if playable < 2:
            return f"{'One' if playable else 'No'} playable game from {counted(answers, 'answer')}."
        if len(self.groups) == 1:
            who = f"All {answers} answers" if playable == answers else f"{playable} of the {answers} answers"
            return f"{who} define the same game. They could still all be wrong."
        sizes = ", ".join(
            f"{size} for game {name}" for name, size in Counter(self.letters().values()).items()
        )
        return (
            f"The answers disagree: {sizes}{f', {answers - playable} with no game' * (playable < answers)}."
        )


def agreement(games: Mapping[int, Game], models: Sequence[str], *, cancel: CancelToken = NEVER) -> Agreement:
    """`models` has each column's back end. A back end has one vote, which its answers share."""
    columns = sorted(games)
    answers = Counter(models[column] for column in columns)

    def votes(group: Sequence[int]) -> Fraction:
        return sum((Fraction(1, answers[models[column]]) for column in group), Fraction(0))

    found = group_games([games[column] for column in columns], cancel=cancel)
    groups = sorted(([columns[index] for index in group] for group in found), key=votes, reverse=True)
    first = groups[0][0]
    shown = {c: games[c] if c == first else aligned(games[c], games[first], cancel=cancel) for c in columns}
    contrasts, disputed = {}, {}
    for group in groups:
        rivals = groups[1:] if group is groups[0] else groups[:1]
        for column in group:
            comparisons = [compare_games(shown[column], shown[rival[0]], cancel=cancel) for rival in rivals]
            differences = (found for comparison in comparisons for found in comparison.differences)
            disputed[column] = frozenset(d.first_history for d in differences if d.kind == "payoffs")
            if group is not groups[0]:
                contrasts[column] = comparisons[0]
    has_majority = len(groups[0]) > 1 and 2 * votes(groups[0]) > len(answers)
    return Agreement(groups, shown, contrasts, disputed, has_majority)
