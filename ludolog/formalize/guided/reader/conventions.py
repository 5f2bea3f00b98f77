"""What a story says of the game as a whole: its timing, the order of its payoffs, a constant sum."""

import re
from fractions import Fraction

from ludolog.formalize.guided.reader.cast import Cast
from ludolog.formalize.guided.reader.mentions import player_at
from ludolog.formalize.guided.reader.story import Story, joined, text_at
from ludolog.formalize.guided.reader.vocabulary import PAYOFF_NOUNS

_KNOWING = r"(see|sees|seeing|seen|know|knows|knowing|observ\w+|learn\w*|hear\w*|talk\w*|consult\w*|communicat\w+|look\w*|told)"
_SIMULTANEOUS = re.compile(
    r"\b(simultaneous\w*|same (time|instant|moment)|at once|independently|sealed|secret\w*|separately|blind\w*"
    r"|privately|unaware|no idea|unseen|in private|in the dark|count of three|"
    + rf"(without|not|n't|neither|never|before|cannot|nobody) (\w+ ){{0,2}}{_KNOWING})\b"
)
_SEQUENTIAL = re.compile(
    r"\b((moves?|go(es)?|chooses?|decides?|acts?|speaks?|picks?|plays?|commits?) first|first (chooses|decides|picks|announces)"
    r"|sees?|seeing|seen|observ\w+|watch(es|ing)|hears?|hearing|learns?|learning|having \w+|responds?|replies|take turns|alternate|in turn"
    r"|(who|,|and|\w+) then (chooses?|decides?|picks?|either|must|can|may)|sequential\w*|leader|follower|followed by|full view|public(ly)?|knowing)\b"
)
_ORDER_CUE = re.compile(
    r"\b(order|first|then|lists?|listed|written|shows?|given as|respectively|format|read as)\b|\( \w[\w ']* , |/"
)
_ZERO_SUM = re.compile(
    r"zero - sum|(loses?|pays?) (exactly )?(the same|that (amount|much)|what)|the (negative|opposite) of|'s (gain|win) is \w+( \w+)? 's loss|whatever .{0,40} (loses|pays)|minus (that|this|it)"
)
_COMPLEMENT = re.compile(r"\b(one|1|100) (% )?minus\b|\bthe (rest|remainder|complement|remaining)\b")


def timing_cues(story: Story) -> tuple[bool, bool]:
    """Whether the story has words for moving unseen, and words for moving in view of another."""
    said = " ".join(joined(sentence) for sentence in story.sentences)
    return bool(_SIMULTANEOUS.search(said)), bool(_SEQUENTIAL.search(_SIMULTANEOUS.sub(" ", said)))


def first_mover(story: Story, cast: Cast) -> int | None:
    for sentence in story.sentences:
        for index, token in enumerate(sentence):
            if token.text in ("first", "leads", "starts", "starting", "begins", "leader"):
                before = () if text_at(sentence, index + 1) == "with" else sentence[max(0, index - 5) : index]
                near = [*reversed(before), *sentence[index : index + 4]]
                return next((player for t in near if (player := player_at(cast, t)) is not None), None)
    return None


def payoff_order(story: Story, cast: Cast) -> tuple[int, ...] | None:
    """The order of the players in a bare list of payoffs, if a sentence lays it down."""
    everyone = range(len(cast.players))
    for sentence in story.sentences:
        said = joined(sentence)
        stop = next((at for at, token in enumerate(sentence) if token.amount), len(sentence))
        nouns = [at for at, token in enumerate(sentence[:stop]) if token.text in PAYOFF_NOUNS]
        if not nouns or not _ORDER_CUE.search(said):
            continue
        start = max(0, nouns[0] - 4)
        named = [
            (at, player) for at in range(start, stop) if (player := player_at(cast, sentence[at])) is not None
        ]
        order = list(dict.fromkeys(player for _, player in named))
        if not order:
            continue
        ordinals = [token.text for token in sentence[start:stop] if token.text in ("first", "second", "last")]
        order += [player for player in everyone if player not in order]
        if len(order) == 2 and ordinals[:1] in (["second"], ["last"]) and text_at(sentence, 0) != "second":
            order.reverse()
        return tuple(order)
    return None


def constant_sum(story: Story) -> Fraction | None:
    """The total that two players' payoffs are said to have."""
    said = " ".join(joined(sentence) for sentence in story.sentences)
    values = [amount.value for amount in story.amounts]
    found = _COMPLEMENT.search(said)
    if found and values and min(values) >= 0:
        if found[1]:
            return Fraction(100 if found[1] == "100" else 1)
        if max(values) <= 1 or "%" in said or "percent" in said:
            return Fraction(1 if max(values) <= 1 else 100)
    return Fraction(0) if _ZERO_SUM.search(said) else None
