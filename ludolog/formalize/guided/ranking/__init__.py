"""Stories that say what each player prefers: "would rather X than Y", "Z is her worst"."""

from collections.abc import Sequence
from fractions import Fraction

from ludolog.formalize.guided.fitting import Staging
from ludolog.formalize.guided.ranking.levels import levels
from ludolog.formalize.guided.ranking.wishes import Wish, wishes
from ludolog.formalize.guided.reader import Asker, Reading
from ludolog.formalize.guided.reader.assembly import lay_out
from ludolog.formalize.guided.reader.facts import Fact
from ludolog.formalize.guided.reader.timing import timed_shape

__all__ = ["by_preference"]

_MOST_STAGINGS = 12
_LEAST_MERIT = 0.8


def _merit(staging: Staging, found: Sequence[Wish]) -> float:
    """More comparisons are better, so long as they can all hold."""
    size = len(staging.shape.leaves)
    ranked = [levels(size, [w for w in found if w.player == player]) for player in range(staging.script.size)]
    spread = min(len(set(rank.levels)) for rank in ranked)
    settled = sum(rank.settled - 0.15 * rank.conflicts for rank in ranked)
    return (settled if spread > 1 else -100) - 0.2 * staging.cost


def by_preference(stagings: Sequence[Staging], ask: Asker) -> Reading | None:
    products = [each for each in stagings if not each.shape.sequential and not each.script.cast.anonymous]
    read = [(each, list(wishes(each))) for each in products[:_MOST_STAGINGS] if each.script.size == 2]
    staging, found = max(read, key=lambda pair: _merit(*pair), default=(None, []))
    if staging is None or _merit(staging, found) < _LEAST_MERIT:
        return None
    script, facts = staging.script, []
    ask.doubt("The order of the outcomes was pieced together from the players' preferences.")
    for player in range(script.size):
        own = [wish for wish in found if wish.player == player]
        rank = levels(len(staging.shape.leaves), own)
        if rank.conflicts or rank.settled < 1:
            ask.doubt(f"The story seems to leave part of {script.cast.players[player].name}'s ranking open.")
        for at, pattern in enumerate(staging.shape.leaves.values()):
            about = min(own, key=lambda wish: (at not in wish.better, at not in wish.worse, len(wish.worse)))
            facts.append(Fact(pattern, player, Fraction(rank.levels[at]), about.span))
    return lay_out(script.cast, timed_shape(script.story, script.cast, facts, ask), facts)
