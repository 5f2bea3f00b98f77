"""Whether a story that treats players alike has a game that does too."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations

from ludolog.analysis.phrases import payoff_phrase, player_name
from ludolog.english.words import word_set
from ludolog.game import Payoffs
from ludolog.storycheck.common_mistakes import swapped
from ludolog.storycheck.findings import where
from ludolog.storycheck.passages import CONDITIONALS, Passage
from ludolog.storycheck.reading import Reading
from ludolog.storycheck.results import Finding
from ludolog.storycheck.scene import Scene

_SINGLING = word_set("i me you he him she her first second row column former latter")
_UNEQUAL = word_set(
    "prefers prefer likes loves favors favours wants larger smaller bigger stronger weaker older younger "
    "richer poorer large small big"
)
_JOINING = word_set(", and & the a an")


def symmetry_findings(scene: Scene, reading: Reading, numeric: bool) -> list[Finding]:
    """Without numbers in the story, only each player's order of preference is compared."""
    if not scene.simultaneous or not scene.matching():
        return []
    payoffs = scene.payoffs if numeric else _ranks(scene.payoffs)
    for first, second in combinations(_interchangeable(scene, reading), 2):
        for outcome, mirror in enumerate(scene.mirrors(first, second)):
            if payoffs[mirror] != swapped(payoffs[outcome], first, second):
                return [_finding(scene, (first, second), sorted({outcome, mirror}))]
    return []


def _finding(scene: Scene, players: tuple[int, int], outcomes: Sequence[int]) -> Finding:
    first, second = (player_name(scene.game.players[player]) for player in players)
    cases = [f"{payoff_phrase(scene.game.players, scene.payoffs[o])} {where(scene, [o])}" for o in outcomes]
    message = (
        f"The story seems to treat {first} and {second} alike, but the game does not: {', yet '.join(cases)}."
    )
    return Finding("story-asymmetric", message, outcomes=tuple(scene.histories[o] for o in outcomes))


def _ranks(payoffs: Sequence[Payoffs]) -> list[Payoffs]:
    levels = [
        {value: Fraction(rank) for rank, value in enumerate(sorted(set(own)))}
        for own in zip(*payoffs, strict=True)
    ]
    return [tuple(ranks[value] for ranks, value in zip(levels, paid, strict=True)) for paid in payoffs]


def _interchangeable(scene: Scene, reading: Reading) -> list[int]:
    """The players whom the story never singles out."""
    anonymous = [s for s in reading.statements if s.anonymous]
    paying = [s for s in reading.statements if s.claims]
    mutual = [s for s in paying if s.claims[0].owner.everyone and s.outcomes <= scene.matching()]
    unequal = [
        s for s in anonymous if len(s.claims) == 2 and not any(c.owner.player is not None for c in s.claims)
    ]
    if scene.size == len(mutual) == 2 and len(unequal) == 1 and len(paying) == 3:  # both, both, one and other
        return [0, 1]
    if (
        len({frozenset(c.amount.payoff for c in s.claims) for s in unequal}) > 1
        and len(scene.matching()) == 2
    ):
        return []
    all_named = len(reading.named_players()) == scene.size
    spans = {statement.span for statement in anonymous}
    for text in reading.prose:
        if text.span in spans and text.find(CONDITIONALS, text.whole):
            continue
        one = text.find(word_set("one"), text.whole) and text.find(word_set("other"), text.whole)
        if one and (text.find(_UNEQUAL, text.whole) or not all_named):
            return []
        if text.find(_SINGLING, text.whole) or (not all_named and text.find(_UNEQUAL, text.whole[:12])):
            return []
    if any(
        len({c.amount.payoff for c in s.claims}) > 1 and not s.anonymous and not all_named
        for s in reading.statements
    ):
        return []
    if any(
        claim.owner.player is not None and not claim.owner.sure
        for s in reading.statements
        for claim in s.claims
    ):
        return []
    if not (anonymous or all_named) or any(
        s.span not in {t.span for t in reading.prose} for s in reading.statements
    ):
        return []
    singled = {player for text in reading.prose for player in _singled_out(scene, text)}
    return [player for player in range(scene.size) if player not in singled]


def _singled_out(scene: Scene, text: Passage) -> set[int]:
    """Everyone named in the sentence, unless it merely lists all the players."""
    named = {who.player for who in text.players}
    gaps = [text.texts(range(a.end, b.first)) for a, b in zip(text.players, text.players[1:], strict=False)]
    is_roll_call = len(named) == len(text.players) == scene.size and all(map(_JOINING.issuperset, gaps))
    return set() if is_roll_call and "respectively" not in text.texts(text.whole) else named


def unmarked_players(scene: Scene, reading: Reading) -> set[int]:
    """The players who have no number of their own, and whose names never stand apart from the others'."""
    has_names = any(word.capital for text in reading.prose for word in text.tokens[1:] if word.text != "i")
    if has_names and len(reading.named_players()) < scene.size:  # the program calls them otherwise
        return set()
    marked = {claim.owner.player for s in reading.statements for claim in s.claims if claim.amount.value}
    for text in reading.prose:
        named = {who.player for who in text.players if text.text(who.first) not in reading.cast.players}
        if len(named) < scene.size and len(named) == len({who.player for who in text.players}):
            marked.update(named)
    return set(range(scene.size)) - marked


def has_a_say(scene: Scene, reading: Reading) -> bool:
    """Whether a sentence gives one player a part of their own in the rules, such as a veto."""
    paying = {s.span for s in reading.statements if any(c.owner.player is not None for c in s.claims)}
    return any(
        _singled_out(scene, text) for text in reading.prose if text.span not in paying and not text.numbers
    )
