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

_PLACES = word_set("i me first second third row column former latter respectively")
_SINGLING = _PLACES - {"third", "respectively"} | word_set("you he him she her")
_UNEQUAL = word_set(
    "prefers prefer likes loves favors favours wants larger smaller bigger older younger "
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
    if (scene.sizes or scene.size > 2) and not any(s.tabled for s in reading.statements):
        return [] if any(_tells_apart(scene, text) for text in reading.prose) else list(range(scene.size))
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


def _tells_apart(scene: Scene, text: Passage) -> bool:
    """Whether a sentence of a rule may give one player something that another lacks, if only by a name."""
    named = {index for who in text.players for index in range(who.first, who.end)}
    has_other_names = any(
        word.capital and len(word.text) > 1 and at not in named for at, word in enumerate(text.tokens) if at
    )
    one_and_other = text.find(word_set("one"), text.whole) and text.find(
        word_set("other another"), text.whole
    )
    return bool(
        _singled_out(scene, text)
        or has_other_names
        or text.find(_PLACES, text.whole)
        or (one_and_other and not text.find(CONDITIONALS, text.whole) and len(text.numbers) > 1)
    )


def _singled_out(scene: Scene, text: Passage) -> set[int]:
    """Everyone named in the sentence, unless it merely lists all the players."""
    named = {who.player for who in text.players}
    gaps = [text.texts(range(a.end, b.first)) for a, b in zip(text.players, text.players[1:], strict=False)]
    is_roll_call = len(named) == len(text.players) == scene.size and all(map(_JOINING.issuperset, gaps))
    return set() if is_roll_call and "respectively" not in text.texts(text.whole) else named
