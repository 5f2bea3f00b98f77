"""What comes of a match between two Prolog strategies."""

from dataclasses import dataclass

from ludolog.solver.messages import error_words
from ludolog.worker import Json

LUCK_STEPS = 1_000_000
"""A strategy's `Luck` is a whole number below this, divided by it."""
NO_CHOICE = "select/4 gave none of the player's actions. Cover every case, the first round too."


@dataclass(frozen=True)
class PlayedMatch:
    """Each round is the index of each side's action. They stop early at a fault of the side `at_fault`."""

    rounds: tuple[tuple[int, ...], ...]
    at_fault: int | None = None
    reason: str = ""


def read_match(reply: Json) -> PlayedMatch:
    rounds, fault = tuple(map(tuple, reply["rounds"])), reply["fault"]
    if fault is None:
        return PlayedMatch(rounds)
    if "error" in fault:
        reason = "select/4 {}. {}".format(*error_words(fault)).strip()
    else:
        reason = "The strategy does not load." if "unloaded" in fault else NO_CHOICE
    return PlayedMatch(rounds, fault["side"], reason)
