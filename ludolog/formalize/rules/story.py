"""A story as sentences of tokens, in which each number that could be a payoff is one token."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ludolog.diagnostics import Span
from ludolog.english import Amount, amounts, sentences, with_bars, words
from ludolog.english.words import FUNCTION_WORDS
from ludolog.formalize.rules.vocabulary import CHOOSING


@dataclass(frozen=True, eq=False)
class Token:
    text: str
    start: int
    end: int
    capital: bool = False
    amount: Amount | None = None
    is_content: bool = False


_DECORATION = frozenset('"*_`')
_ROUND = {"[": "(", "]": ")", "{": "(", "}": ")"}
Tokens = Sequence[Token]


@dataclass(frozen=True, eq=False)
class Story:
    text: str
    sentences: tuple[tuple[Token, ...], ...]

    @property
    def amounts(self) -> list[Amount]:
        return [token.amount for sentence in self.sentences for token in sentence if token.amount]

    def quote(self, tokens: Tokens) -> str:
        return " ".join(span_of(tokens).of(self.text).split()) if tokens else ""


def span_of(tokens: Tokens) -> Span:
    return Span(tokens[0].start, tokens[-1].end)


def joined(tokens: Tokens) -> str:
    """The tokens in lower case with a space between them, for matching set phrases."""
    return " ".join(token.text for token in tokens)


def _payoff_candidates(text: str) -> list[Amount]:
    found = [amount for amount in amounts(text) if not amount.incidental]
    in_digits = sum(not amount.spelled for amount in found)
    if in_digits >= 3 and 2 * in_digits > len(found):  # a story in digits spells out only its counts
        return [amount for amount in found if not (amount.spelled and amount.value and not amount.unit)]
    return found


def _is_a_letter_label(token: Token, position: int) -> bool:
    return token.text == "a" and token.capital and position > 0


def _slashes_as_or(tokens: Sequence[Token]) -> tuple[Token, ...]:
    """ "Picks left/right"."""
    return tuple(
        replace(token, text="or")
        if token.text == "/" and at > 1 and tokens[at - 2].text in CHOOSING | {"either", "between"}
        else token
        for at, token in enumerate(tokens)
    )


def read_story(text: str, *, with_amounts: bool = True) -> Story:
    text = with_bars(text)
    starts = {amount.span.start: amount for amount in _payoff_candidates(text) if with_amounts}
    result = []
    for sentence in sentences(text):
        tokens: list[Token] = []
        for word in words(text, sentence):
            inside = [starts[at] for at in range(word.start, word.end) if at in starts]
            for amount in inside:  # "3,4" is one word and two amounts
                digits = amount.span.of(text).lower().lstrip("$£€¥₹")
                tokens.append(
                    Token(digits, amount.span.start, amount.span.end, amount=amount, is_content=True)
                )
            if not inside and word.text not in _DECORATION and not (tokens and word.start < tokens[-1].end):
                token = Token(_ROUND.get(word.text, word.text), word.start, word.end, word.capital)
                is_word = word.text[0].isalnum() and word.text not in FUNCTION_WORDS
                tokens.append(replace(token, is_content=is_word or _is_a_letter_label(token, len(tokens))))
        result.append(_slashes_as_or(tokens))
    return Story(text, tuple(result))
