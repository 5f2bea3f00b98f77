"""A strategy in English: when a choice comes, as far as its player can tell, and what is chosen."""

import re
from collections.abc import Callable, Sequence
from decimal import Context
from fractions import Fraction
from itertools import islice
from math import prod

from ludolog.analysis.best_responses import Mix
from ludolog.analysis.equilibrium import StrategyChoice
from ludolog.analysis.phrases import action_name, counted, does, listed, move_phrase, move_phrases, sentence
from ludolog.game import Decision, Game, History, Outcome, show

MAX_DETAILS = 12
_MAX_WAYS = 3
_MAX_NODES_SEARCHED = 1_000
_LONGEST_DENOMINATOR = 10_000


def about(value: Fraction) -> str:
    digits = 4 + len(str(abs(int(value))).lstrip("0"))
    rounded = Context(prec=digits).divide(value.numerator, value.denominator).normalize()
    return f"about {rounded:f}" if abs(value) > Fraction(1, 10**6) else f"about {rounded:.1e}"


def readable(value: Fraction, exactly: Callable[[Fraction], str] = show) -> str:
    """The number itself, unless it is too long a fraction to take in."""
    return exactly(value) if value.denominator <= _LONGEST_DENOMINATOR else about(value)


def plan_sentences(game: Game, choices: Sequence[StrategyChoice]) -> tuple[str, ...]:
    earliest = sorted(choices, key=lambda choice: len(choice.history))[:MAX_DETAILS]
    lines = [sentence(when_phrase(game, choice) + choice_phrase(game, choice)) for choice in earliest]
    if len(choices) > MAX_DETAILS:
        lines.append(f"And {counted(len(choices) - MAX_DETAILS, 'more choice')}.")
    return tuple(lines)


def when_phrase(game: Game, choice: StrategyChoice) -> str:
    """The moves before the choice, as far as its player can tell."""
    ways = [choice.history]
    if choice.information_set is not None:
        ways = [
            history
            for history, node in islice(game.walk(), _MAX_NODES_SEARCHED)
            if isinstance(node, Decision)
            and (node.player, node.information_set) == (choice.player, choice.information_set)
        ] or ways
    told = [move_phrases(game, way) for way in ways[:MAX_DETAILS]]
    known = [
        phrase for i, phrase in enumerate(told[0]) if all(other[i : i + 1] == [phrase] for other in told)
    ]
    if len(ways) > 1 and any(move.player is None for move in game.moves(choice.history)):
        if (choice.information_set or "").isdigit():  # a Gambit file only numbers its sets
            return f"if {_either_way(game, ways, told)}, "
        seen = f"seeing {_sight(game, choice)}, "
        if known and _sight(game, choice) in {
            move.action for move in game.moves(choice.history) if move.player is not None
        }:
            return f"if {listed(known)}, "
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
    moves = [game.moves(way) for way in ways[:MAX_DETAILS]]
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


def choice_phrase(game: Game, choice: StrategyChoice) -> str:
    player = game.players[choice.player]
    if choice.action is not None:
        return move_phrase(player, choice.actions[choice.action], choice.actions)
    return f"{does(player, 'choose')} {mix_phrase(choice.actions, choice.probabilities)}"


def mix_phrase(actions: Sequence[str], mix: Mix) -> str:
    shares = [(action_name(action), share) for action, share in zip(actions, mix, strict=True) if share]
    if len(shares) > MAX_DETAILS:
        likeliest = sorted(shares, key=lambda pair: -pair[1])[:_MAX_WAYS]
        return f"among {len(shares)} actions, most often {listed([name for name, _ in likeliest])}"
    (first, share), *rest = shares
    others = (f"{name} with {readable(share, str)}" for name, share in rest)
    return listed([f"{first} with probability {readable(share, str)}", *others])
