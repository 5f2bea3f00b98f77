"""How good a described outcome is. The model says good or bad; words of degree say how much."""

from ludolog.english import related
from ludolog.english.words import NEGATIONS, text_at, word_set
from ludolog.formalize.rules.asking import Asker
from ludolog.formalize.rules.story import Token, Tokens

_SIZES = {
    4.0: word_set("best highest greatest largest biggest maximum maximal ideal worst favorite favourite top"),
    3.0: word_set(
        "high higher large larger big bigger great greater huge massive major substantial significant "
        "enormous heavy heavier severe serious harsh long longer steep handsome generous hefty immense vast "
        "disastrous catastrophic devastating ruinous terrible excellent outstanding greatly significantly "
        "heavily severely full ample very strong deep"
    ),
    1.5: word_set(
        "moderate moderately modest medium middling decent reasonable intermediate partial respectable "
        "acceptable somewhat mildly fairly"
    ),
    0.7: word_set(
        "low lower small smaller minor minimal minimum slight slightly little limited lesser less meagre "
        "meager tiny marginal light lighter short shorter brief mild mediocre average lowest smallest "
        "least scant barely basic faint weak"
    ),
}
_SIZE_OF = {word: size for size, words in _SIZES.items() for word in words}
_SCARCE = word_set("low limited meagre meager scant mediocre")
"""These are said of something wanted."""
_NOTHING = word_set("nothing zero none empty neutral")
_GOODS = word_set("payoff reward gain benefit profit bonus return income revenue prize utility earnings")
_ILLS = word_set("sentence loss fine penalty cost punishment damage delay")
_EARNING = word_set("earn earns earning gain gains gaining win wins enjoy enjoys")
_VERDICTS = word_set("outcome result possible")


def _text(token: Token) -> str:
    return token.text


def _is_one_of(text: str, nouns: frozenset[str]) -> bool:
    return any(related(text, noun) for noun in nouns if noun[:3] == text[:3])


def _sign(tokens: Tokens) -> int:
    """Of the thing that these words begin with: 1 if plainly good, -1 if plainly bad."""
    for token in tokens:
        if token.text == "negative" or _is_one_of(token.text, _ILLS):
            return -1
        if _is_one_of(token.text, _GOODS):
            return 1
    return 0


def _graded(tokens: Tokens) -> tuple[float | None, int]:
    """The size that a word of degree gives, and the sign of what it grades."""
    grades = [
        (
            1.5 if "second" in map(_text, tokens[max(0, index - 2) : index]) else _SIZE_OF[token.text],
            1
            if _EARNING.intersection(map(_text, tokens[max(0, index - 3) : index]))
            else _sign(tokens[index + 1 : index + 4]),
        )
        for index, token in enumerate(tokens)
        if token.text in _SIZE_OF and text_at(tokens, index - 1) not in NEGATIONS
    ]
    for index, token in enumerate(tokens):  # a verdict on the whole outweighs any detail
        size, noun = _SIZE_OF.get(token.text), text_at(tokens, index + 1)
        judges = noun in ("reward", "payoff") or (noun in _VERDICTS and size == _SIZE_OF["best"])
        if size and judges and text_at(tokens, index - 1) != "-":
            return size, -1 if token.text == "worst" else 1
    return next((grade for grade in reversed(grades) if grade[1]), grades[-1] if grades else (None, 0))


def is_graded(tokens: Tokens) -> bool:
    return _graded(tokens)[0] is not None


def _is_nothing(tokens: Tokens) -> bool:
    denied = any(
        token.text in ("no", "neither", "nobody") and _sign(tokens[index + 1 : index + 4]) > 0
        for index, token in enumerate(tokens)
    )
    worse = any(token.text == "negative" or _is_one_of(token.text, _ILLS) for token in tokens)
    return (denied or any(token.text in _NOTHING for token in tokens)) and not worse


def standing(tokens: Tokens, ask: Asker, quote: str, *, contrasted: bool) -> float:
    """About 2 for plainly good, 0 for nothing and -2 for plainly bad.

    Where one player is said to gain at the other's expense, the gain is over what an even outcome would
    have brought, unless a word of degree holds it down.
    """
    size, sign = _graded(tokens)
    if size is not None and sign:
        return sign * size + (0.6 if contrasted and sign > 0 and size >= 3 else 0)
    if _is_nothing(tokens):
        return 0.0
    if size is not None and size < 1 and _SCARCE.intersection(map(_text, tokens)):
        return size
    pleasantness = ask.pleasantness(quote)
    if size is not None and size < 2:
        return size if pleasantness > -0.5 or (size > 1 and pleasantness > -0.9) else -size
    if pleasantness > 0:
        return (3.5 if contrasted else (size or 2.0)) + 0.2 * pleasantness
    return -(size or 2.0) + 0.2 * pleasantness
