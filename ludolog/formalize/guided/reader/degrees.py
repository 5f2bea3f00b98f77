"""How good a described outcome is. The model says good or bad; words of degree say how much."""

from ludolog.english import related
from ludolog.english.words import word_set
from ludolog.formalize.guided.reader.asking import Asker
from ludolog.formalize.guided.reader.story import Tokens, text_at

_SUPERLATIVES = word_set("best highest greatest largest biggest maximum maximal most ideal worst")
_GREAT = word_set(
    "high higher large larger big bigger great greater huge massive major substantial significant enormous "
    "heavy severe serious harsh long steep handsome generous hefty immense vast disastrous catastrophic "
    "devastating ruinous terrible excellent outstanding greatly significantly badly heavily"
)
_MIDDLING = word_set(
    "moderate moderately modest medium middling decent reasonable intermediate partial respectable adequate"
)
_SLIGHT = word_set(
    "low lower small smaller minor minimal minimum slight slightly little limited lesser less meagre meager "
    "tiny marginal light lighter short brief mild mediocre average lowest smallest least scant barely basic"
)
_NOTHING = word_set("nothing zero none empty")
_GOODS = word_set(
    "payoff reward gain benefit profit bonus return success recognition income revenue prize utility "
    "satisfaction happiness yield earnings advantage meal catch harvest sales share"
)
_ILLS = word_set("sentence loss fine penalty cost punishment damage delay injury term bill fee harm")
_EDGE = word_set("advantage edge dominate dominates dominance free upper wins win prevails more extra better")


def _is_one_of(text: str, nouns: frozenset[str]) -> bool:
    return any(related(text, noun) for noun in nouns if noun[:3] == text[:3])


def _graded(tokens: Tokens) -> tuple[float, int] | None:
    """The size that a word of degree gives, and 1 or -1 if it grades a plainly good or bad thing."""
    graded = []
    for index, token in enumerate(tokens):
        size = next(
            (
                s
                for words, s in ((_SUPERLATIVES, 4.0), (_GREAT, 3.0), (_MIDDLING, 1.5), (_SLIGHT, 0.7))
                if token.text in words
            ),
            None,
        )
        if size is not None and text_at(tokens, index - 1) not in ("no", "not", "without"):
            nouns = [t.text for t in tokens[index + 1 : index + 4] if t.is_content]
            sign = next(
                (s for noun in nouns for kind, s in ((_GOODS, 1), (_ILLS, -1)) if _is_one_of(noun, kind)), 0
            )
            graded.append((size, sign))
    return next((grade for grade in reversed(graded) if grade[1]), graded[-1] if graded else None)


def _is_nothing(tokens: Tokens) -> bool:
    return any(
        token.text in _NOTHING or (token.text == "no" and _is_one_of(text_at(tokens, index + 1), _GOODS))
        for index, token in enumerate(tokens)
    )


def standing(tokens: Tokens, ask: Asker, quote: str, *, contrasted: bool) -> float:
    """About 2 for plainly good, 0 for nothing and -2 for plainly bad.

    Where one player is said to gain at the other's expense, the gain is over what an even outcome would
    have brought, unless a word of degree holds it down.
    """
    size, sign = _graded(tokens) or (None, 0)
    if size is not None and sign:
        return sign * size + (0.6 if contrasted and sign > 0 and size >= 3 else 0)
    if _is_nothing(tokens) and not any(_is_one_of(token.text, _ILLS) for token in tokens):
        return 0.0
    pleasantness = ask.pleasantness(quote)
    if size is not None and size < 2:
        return size if pleasantness > -0.9 else -size
    if pleasantness > 0:
        edge = any(token.text in _EDGE for token in tokens)
        return (3.5 + 0.5 * edge if contrasted else (size or 2.0)) + 0.2 * pleasantness
    return -(size or 2.0) + 0.2 * pleasantness
