"""What a story says of the game as a whole: the order of its payoffs, and a constant sum."""

import re
from fractions import Fraction

from ludolog.english.words import text_at
from ludolog.formalize.rules.cast import Cast
from ludolog.formalize.rules.mentions import player_at
from ludolog.formalize.rules.story import Story, joined
from ludolog.formalize.rules.vocabulary import PAYOFF_NOUNS

_ORDER_CUE = re.compile(
    r"\b(order|first|then|lists?|listed|written|shows?|given as|respectively|format|read as)\b"
    r"|\( \w[\w ']* , |/"
)
_ZERO_SUM = re.compile(
    r"(?<!not )(?<!non - )(?<!not a )zero - sum|(loses?|pays?) (exactly )?(the same|that (amount|much)|what)"
    r"|the (negative|opposite) of|'s (gain|win) is \w+( \w+)? 's loss|whatever .{0,40} (loses|pays)"
    r"|minus (that|this|it)"
)
_CHANCE_AS_PAYOFF = re.compile(r"\b(chance|probability) of \w+ing")
_COMPLEMENT = re.compile(
    r"\b(one|1|100) (% )?minus\b|\b(the (rest|remainder|complement|remaining)|all the other"
    r"|whatever .{0,30} not get)\b"
)


def payoff_order(story: Story, cast: Cast) -> tuple[int, ...] | None:
    """The order of the players in a bare list of payoffs, if a sentence lays it down."""
    everyone = range(len(cast.players))
    for sentence in story.sentences:
        said = joined(sentence)
        stop = next((at for at, token in enumerate(sentence) if token.amount), len(sentence))
        nouns = [at for at, token in enumerate(sentence[:stop]) if token.text in PAYOFF_NOUNS]
        listed = [p for t in sentence[nouns[0] :] if (p := player_at(cast, t)) is not None] if nouns else []
        listed = list(dict.fromkeys(listed))
        plain = not {"first", "second", "last"}.intersection(token.text for token in sentence)
        if len(listed) == len(everyone) and plain and (stop == len(sentence) or "cell" in said):
            return tuple(listed)
        if "column" in said and "row" in said and "before" in said and len(everyone) == 2:
            return (1, 0) if said.index("column") < said.index("row") else (0, 1)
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
    values = [
        value for value in values if value.denominator > 1 or not (values and min(values) % 1 and value > 10)
    ]
    found = _COMPLEMENT.search(said)
    if found and values and min(values) >= 0:
        if found[1]:
            return Fraction(100 if found[1] == "100" else 1)
        if max(values) <= 1 or "%" in said or "percent" in said:
            return Fraction(1 if max(values) <= 1 else 100)
    if values and min(values) >= 0 and max(values) <= 1 and _CHANCE_AS_PAYOFF.search(said):
        return Fraction(1)
    return Fraction(0) if _ZERO_SUM.search(said) else None
