"""A rule leaves a pattern in the payoffs. This finds a game that keeps to one everywhere but for a slip.

The rule itself is never read. A game that has no pattern, or is far from one, is left alone.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, product

from ludolog.analysis.phrases import player_name
from ludolog.game import Payoffs
from ludolog.storycheck.common_mistakes import MAX_OUTCOMES, slips, swapped
from ludolog.storycheck.evidence import Evidence
from ludolog.storycheck.findings import where
from ludolog.storycheck.matching import Matcher
from ludolog.storycheck.reading import ParsedStory, Reading
from ludolog.storycheck.results import Code, Finding, Fix
from ludolog.storycheck.scene import Scene
from ludolog.storycheck.symmetry import has_a_say, unmarked_players

_MIN_OUTCOMES_FOR_A_FORMULA = 6
_MAX_THRESHOLDS = 4

_Table = Mapping[int, Payoffs]
"""The payoffs of the outcomes that are looked at."""
_Pattern = Callable[[_Table], bool]
_Point = tuple[Fraction, Fraction]


def pattern_findings(
    story: ParsedStory, reading: Reading, evidence: Evidence, matcher: Matcher
) -> list[Finding]:
    scene = matcher.scene
    if len(scene.payoffs) > MAX_OUTCOMES:
        return []
    table = dict(enumerate(scene.payoffs))
    for code, claim, pattern in _patterns(story, scene, reading):

        def holds(payoffs: _Table, pattern: _Pattern = pattern) -> bool:
            matcher.budget.spend(len(payoffs))
            return pattern(payoffs)

        if holds(table):
            continue
        mends = [(label, change) for label, change in slips(scene) if holds({**table, **change})]
        odd = [o for o in table if holds({other: paid for other, paid in table.items() if other != o})]
        is_told = any(all((o, player) in evidence.confirmed for player in range(scene.size)) for o in odd)
        if not mends and (is_told or not odd):  # the story itself may make an exception
            continue
        outcomes = odd or list(mends[0][1])
        fitting = [(label, change) for label, change in mends if change.keys() <= set(outcomes)]
        fixes = [Fix(label, {scene.histories[o]: paid for o, paid in new.items()}) for label, new in fitting]
        message = f"{claim}, and the game keeps to that except {where(scene, outcomes)}."
        histories = tuple(scene.histories[outcome] for outcome in outcomes)
        return [Finding(code, message, None, histories, fixes[0] if len(fixes) == 1 else None)]
    return []


def _patterns(story: ParsedStory, scene: Scene, reading: Reading) -> Iterator[tuple[Code, str, _Pattern]]:
    if len(scene.payoffs) >= _MIN_OUTCOMES_FOR_A_FORMULA and (formula := _formula(story, scene)):
        yield "story-broken-pattern", "The payoffs seem to follow from the numbers chosen", formula
    if sum(map(any, scene.payoffs)) >= _MIN_OUTCOMES_FOR_A_FORMULA:
        claim = "One player's gain seems to be another's loss"
        yield "story-broken-pattern", claim, lambda table: not any(map(sum, table.values()))
    mirrors = {
        pair: images for pair in combinations(range(scene.size), 2) if (images := scene.mirrors(*pair))
    }
    unmarked = unmarked_players(scene, reading)
    for pair, images in mirrors.items():
        if unmarked.issuperset(pair):
            first, second = (player_name(scene.game.players[player]) for player in pair)
            claim = f"The story seems to treat {first} and {second} alike"
            yield "story-asymmetric", claim, _symmetric(pair, images)
    if scene.size > 2 and mirrors and not has_a_say(scene, reading):
        claim = "It seems to matter how many of the others choose an action, and not who does"
        yield "story-broken-pattern", claim, _anonymous(mirrors)


def _symmetric(pair: tuple[int, int], images: Sequence[int]) -> _Pattern:
    return lambda table: all(
        table[image] == swapped(paid, *pair) for o, paid in table.items() if (image := images[o]) in table
    )


def _anonymous(mirrors: Mapping[tuple[int, int], Sequence[int]]) -> _Pattern:
    """Nobody's payoff changes when two others exchange their actions."""
    return lambda table: all(
        table[image][player] == value
        for pair, images in mirrors.items()
        for outcome, paid in table.items()
        if (image := images[outcome]) in table
        for player, value in enumerate(paid)
        if player not in pair
    )


def _formula(story: ParsedStory, scene: Scene) -> _Pattern | None:
    """Where actions are numbers: a few cases, and in each a simple formula for each player's payoff."""
    chosen = [[scene.sizes[m.action] for m in moves if m.action in scene.sizes] for moves in scene.moves]
    if not any(chosen) or max(map(len, chosen)) > 2:
        return None
    points: list[_Point] = [((*own, Fraction(0))[0], (*own, Fraction(0), Fraction(0))[1]) for own in chosen]
    others = [tuple(m.action for m in moves if m.action not in scene.sizes) for moves in scene.moves]
    cases: list[list[object]] = [[None] * len(points)]
    if max(map(len, chosen)) == 2:
        totals = {x + y for x, y in points}
        limits = sorted(totals.intersection(amount.value for amount in story.amounts))[-_MAX_THRESHOLDS:]
        cases = [[(x > y) - (x < y) for x, y in points], [(x + y) % 2 for x, y in points]]
        cases += [[x + y <= limit for x, y in points] for limit in limits]
        cases.append([None] * len(points))
    divisions = [_divided(list(zip(case, others, strict=True))) for case in cases]
    return lambda table: any(
        all(
            _is_simple([(points[o], table[o][player]) for o in part if o in table])
            for part in division
            for player in range(scene.size)
        )
        for division in divisions
    )


def _divided(keys: Sequence[object]) -> list[list[int]]:
    parts: dict[object, list[int]] = {}
    for outcome, key in enumerate(keys):
        parts.setdefault(key, []).append(outcome)
    return list(parts.values())


def _is_simple(samples: Sequence[tuple[_Point, Fraction]]) -> bool:
    """Linear in the numbers chosen, perhaps times one of them, as a quantity times its price."""
    if _is_linear(samples):
        return True
    for factors in zip(*((x, y, x * y) for (x, y), _ in samples), strict=True):
        pairs = list(zip(samples, factors, strict=True))
        scaled = [(point, paid / factor) for (point, paid), factor in pairs if factor]
        is_zero_at_zero = not any(paid for (_, paid), factor in pairs if not factor)
        if scaled and is_zero_at_zero and _is_linear(scaled, sloping=len(scaled) > 3):
            return True
    return False


def _is_linear(samples: Sequence[tuple[_Point, Fraction]], *, sloping: bool = True) -> bool:
    """A few samples would fit any slope, so they may only have slopes of 1, 0 and -1."""
    if len(samples) < 2:
        return True
    ((x0, y0), first), *rest = samples
    slopes: list[set[Fraction | int]] = [{0, 1, -1} if sloping else {0} for _ in range(2)]
    if len(samples) >= _MIN_OUTCOMES_FOR_A_FORMULA:
        slopes[0].update([(paid - first) / (x - x0) for (x, y), paid in rest if y == y0 and x != x0][:1])
        slopes[1].update([(paid - first) / (y - y0) for (x, y), paid in rest if x == x0 and y != y0][:1])
    return any(
        all(paid - first == a * (x - x0) + b * (y - y0) for (x, y), paid in rest) for a, b in product(*slopes)
    )
