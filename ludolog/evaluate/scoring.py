"""Marks a game against a story's label, and says what kind of error it makes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from ludolog.analysis.compare.games import (
    Difference,
    Overlay,
    cell_difference,
    closest_overlay,
    compare_games,
    count_unequal_payoffs,
)
from ludolog.analysis.phrases import does, history_phrase
from ludolog.errors import InputError
from ludolog.evaluate.units import in_other_units, scaled
from ludolog.files.story_sets.labels import Label, Preference, read_label
from ludolog.game import Chance, Game, History, Outcome, show
from ludolog.tasks import NEVER, CancelToken

_STRUCTURE = {
    "players": "wrong players",
    "timing": "wrong timing",
    "information": "wrong information",
    "actions": "wrong actions",
    "chance": "wrong odds",
}
_IN_WORDS = {
    ">": "more than",
    ">=": "at least as much as",
    "=": "the same as",
    "<=": "at most as much as",
    "<": "less than",
}


@dataclass(frozen=True)
class Score:
    correct: bool
    error: str | None = None
    """The kind of error, such as "flipped signs"."""
    differences: tuple[Difference, ...] = ()
    """From the label, which is their first game, to the game that was scored."""

    @property
    def wrong_history(self) -> History | None:
        """Where the scored game first goes wrong."""
        return self.differences[0].second_history if self.differences else None

    def explanation(self) -> str:
        return self.differences[0].sentence("the label", "the program") if self.differences else ""


def score(
    story: Mapping[str, Any], game: Game | None, refused: bool = False, *, cancel: CancelToken = NEVER
) -> Score:
    """Mark `game` against the label in `story`, one row of a labelled set.

    `refused` says that the method gave a reason why the text is no game. Only that is right for a text to
    refuse: a program that merely fails is not a refusal.
    """
    label = read_label(story)
    if label is None:
        raise InputError("The story has no label to score against. Give it `payoffs` or a `tree`.")
    if not label.games:
        if game is not None:
            return Score(False, "should have refused")
        return Score(True) if refused else Score(False, "no game")
    if game is None:
        return Score(False, "refused a game" if refused else "no game")
    if label.order:
        return _score_order(label, game, cancel)
    scores = []
    for expected in label.games:
        scores.append(_score_payoffs(expected, game, label.numeric, cancel))
        if scores[-1].correct:
            return scores[-1]
    for expected in label.games:
        for converted in in_other_units(expected, str(story.get("text", ""))):
            same_amounts = _amounts(converted) == _amounts(game)
            if same_amounts and compare_games(converted, game, cancel=cancel).relation == "same":
                return Score(True)
    return min(scores, key=lambda found: len(found.differences))


def _has_chance(*games: Game) -> bool:
    return any(isinstance(node, Chance) for game in games for node in game.nodes)


def _amounts(game: Game) -> set[Fraction]:
    return {paid for node in game.nodes if isinstance(node, Outcome) for paid in node.payoffs}


def _score_payoffs(expected: Game, game: Game, numeric: bool, cancel: CancelToken) -> Score:
    comparison = compare_games(expected, game, cancel=cancel)
    if comparison.relation == "same" or (comparison.relation == "same_order" and not numeric):
        return Score(True)
    differences = comparison.differences
    if differences and differences[0].kind != "payoffs":
        laid_out_otherwise = differences[0].kind in ("timing", "actions") and _has_chance(expected, game)
        if (
            laid_out_otherwise
            and compare_games(*(scaled(g, Fraction(0)) for g in (expected, game)), cancel=cancel).relation
            == "same"
        ):
            return Score(False, "wrong payoffs or odds")
        return Score(False, _STRUCTURE[differences[0].kind], differences)
    if comparison.relation == "same_order":
        return Score(False, "right order, wrong numbers", differences)
    cells = closest_overlay(expected, game, count_unequal_payoffs, cancel=cancel).cells
    if all(list(map(abs, cell.first)) == list(map(abs, cell.second)) for cell in cells):
        error = "flipped signs"
    elif all(sorted(cell.first) == sorted(cell.second) for cell in cells):
        error = "swapped payoffs"
    elif compare_games(expected, game, use_names=False, cancel=cancel).relation == "same":
        error = "swapped actions"
    else:
        error = "wrong payoffs"
    return Score(False, error, differences)


def _score_order(label: Label, game: Game, cancel: CancelToken) -> Score:
    """Any payoffs that keep the label's comparisons are right."""
    expected = label.games[0]

    def broken(overlay: Overlay, sign: int = 1) -> list[Preference]:
        paid = {cell.first_history: cell.second for cell in overlay.cells}
        return [
            wish
            for wish in label.order
            if not {wish.left, wish.right} <= paid.keys()
            or not wish.holds(sign * paid[wish.left][wish.player], sign * paid[wish.right][wish.player])
        ]

    def closest(*, use_names: bool) -> Overlay:
        return closest_overlay(
            expected, game, lambda found: len(broken(found)), use_names=use_names, cancel=cancel
        )

    overlay = closest(use_names=True)
    if overlay.structure:
        return Score(False, _STRUCTURE[overlay.structure[0].kind], tuple(overlay.structure))
    wishes = broken(overlay)
    if not wishes or any(_score_payoffs(other, game, False, cancel).correct for other in label.games[1:]):
        return Score(True)
    # In a dilemma without numbers, both causes give the same ordering.
    causes = {"flipped signs": broken(overlay, sign=-1), "swapped actions": broken(closest(use_names=False))}
    error = " or ".join(cause for cause, still_broken in causes.items() if not still_broken) or "wrong order"
    return Score(False, error, tuple(_broken_preference(expected, overlay, wish) for wish in wishes))


def _broken_preference(expected: Game, overlay: Overlay, wish: Preference) -> Difference:
    cells = {cell.first_history: cell for cell in overlay.cells}
    left, right = (show(cells[history].second[wish.player]) for history in (wish.left, wish.right))
    player = expected.players[wish.player]
    return replace(
        cell_difference(expected, cells[wish.left]),
        first=f"{does(player, 'get')} {_IN_WORDS[wish.sign]} when {history_phrase(expected, wish.right)}",
        second=f"{left} against {right}",
    )
