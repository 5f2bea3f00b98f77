"""The numbers in a story: their values, units and signs, and whether they could be payoffs at all."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import gcd

from ludolog.diagnostics import Span
from ludolog.english.plain_text import plain_text
from ludolog.english.sentences import sentences
from ludolog.english.signs import GAIN_WORDS, LOSS_WORDS, less_is_better, reads_as_loss, time_is_unwanted
from ludolog.english.words import FUNCTION_WORDS, NEGATIONS, Word, text_at, word_set, words

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_TEENS = "sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELLED = {word: value for value, word in enumerate(f"{_SMALL} {_TEENS}".split())}
_SPELLED |= {word: 20 + 10 * index for index, word in enumerate(_TENS.split())} | {"dozen": 12}
_SCALES = {"thousand": 10**3, "k": 10**3, "million": 10**6, "m": 10**6, "billion": 10**9, "bn": 10**9}
_CURRENCIES = word_set("$ £ € ¥ ₹")
_UNITS = word_set(
    "point points unit units util utils dollar dollars euro euros pound pounds cent cents coin coins token "
    "tokens credit credits year years month months week weeks day days hour hours minute minutes % percent"
)
_MEASURES = word_set("km kilometres kilometers miles metres meters feet years minutes hours")
_SMALLER_UNITS = {
    "month": (12, {"year"}),
    "minute": (60, {"hour"}),
    "cent": (100, {"$", "dollar", "€", "euro"}),
}
_MONTHS = word_set("january february march april june july august september october november december")
_LABELS = word_set(
    "question exercise problem lecture chapter section page figure table round stage step "
    "turn week day "
    "player firm team country company agent option action choice strategy plan route room number "
    "no # version level part example case item unit prisoner suspect driver bidder year grade "
    "note claim"
)
_VALUE_LEADS = GAIN_WORDS | LOSS_WORDS | word_set("pay pays paying worth minus plus only just")
_PAYOFF_CUES = _VALUE_LEADS | word_set(
    "each apiece both if when otherwise else or = -> → => | : ( take takes leave leaves mean means rates "
    "get between "
    "split share divide sum pot prize"
)
_AFTER_A_VALUE = word_set(
    "and each apiece for to while whereas but from if when in with against respectively by"
)
_IDIOM_FOR_ZERO = re.compile(
    r"break(s|ing)? even|(go|goes|going|walks?|set) free|is released"
    r"|no (points|payoff|profit|fine|penalty|cost|loss|delay)"
    r"|(nobody|neither) scores"
)
_BEFORE_A_YEAR = _MONTHS | word_set("in since from a the of by until dated founded built")
_BEFORE_A_PRONOUN = word_set("do does doing say says if when")
_AFTER_A_PRONOUN = word_set("beats is else about but of")
_LEAVES = word_set("leave leaves leaving")
_BOUNDS = word_set("least most")
_MAX_DIGITS = 60


@dataclass(frozen=True)
class Amount:
    span: Span
    sentence: Span
    value: Fraction
    """As written, with its own sign if it has one: 4.5 for "4.5 million", 3 for "loses 3"."""
    scale: int = 1
    """A million for "4.5 million"."""
    unit: str = ""
    signed: bool = False
    """Written with a plus or a minus."""
    loss: bool = False
    """Unsigned, but worded as a loss or a cost."""
    spelled: bool = False
    incidental: bool = False
    """A date, a time, a label or a count of things; most likely no payoff."""

    @property
    def is_idiom(self) -> bool:
        """A zero in words, such as "nothing" or "goes free", which may be only a manner of speaking."""
        return self.spelled and not self.value

    @property
    def payoff(self) -> Fraction:
        """The value as a payoff, without its scale: a loss is negative."""
        return -self.value if self.loss else self.value


def has_slashed_pairs(text: str) -> bool:
    """Whether it writes two payoffs as "3/3" or "5/0", so that its "5/2" is no fraction either."""
    return bool(re.search(r"(?<![\w./])(?:(\d)/\1|0/\d+|\d+/[01]|\d+/-\d+)(?![\w/]|\.\d)", text))


def _digits(tokens: Sequence[Word], index: int, pairs: bool) -> tuple[Fraction, int] | None:
    text = tokens[index].text
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text):
        text = text.replace(",", "")
    if len(text) > _MAX_DIGITS or not re.fullmatch(r"[0-9]+(\.[0-9]+)?", text):
        return None
    below = text_at(tokens, index + 2)
    if text_at(tokens, index + 1) == "/" and re.fullmatch(r"[1-9][0-9]{0,3}", below) and text.isdigit():
        tight = tokens[index].end + 1 == tokens[index + 2].start
        in_a_cell = any(token.text == "|" for token in tokens)
        is_proper = 0 < int(text) < int(below) and int(text) + int(below) != 100  # not so a split of 40/60
        is_reduced = gcd(int(text), int(below)) == 1 < int(below) <= 16 and not pairs
        if tight and (is_reduced or (is_proper and not (pairs and in_a_cell))):
            return Fraction(int(text), int(below)), index + 3
    return Fraction(text), index + 1


def _spelled(tokens: Sequence[Word], index: int) -> tuple[Fraction, int] | None:
    text = tokens[index].text
    if text in ("nothing", "none", "anything", "nil"):
        return Fraction(0), index + 1
    if _IDIOM_FOR_ZERO.fullmatch(f"{text} {text_at(tokens, index + 1)}"):
        return Fraction(0), index + 2
    three_words = " ".join(token.text for token in tokens[index : index + 3])
    if three_words == "half a dozen":
        return Fraction(6), index + 3
    if three_words in ("gains or loses", "gain or lose", "wins or loses", "no worse off"):
        return Fraction(0), index + 3
    if text not in _SPELLED:
        return None
    value, end = _SPELLED[text], index + 1
    for _ in range(4):
        step = 2 if text_at(tokens, end) == "-" or (text_at(tokens, end) == "and" and value >= 100) else 1
        following = _SPELLED.get(text_at(tokens, end + step - 1), 0)
        room = 100 if value % 100 == 0 else 10 if value % 10 == 0 and value % 100 > 10 else 0
        if text_at(tokens, end) == "hundred":
            value, end = value * 100, end + 1
        elif value and 0 < following < room:
            value, end = value + following, end + step
    rest = end + 1 + (text_at(tokens, end + 1) == "and")
    if text_at(tokens, end) == "thousand" and text_at(tokens, rest + 1) == "hundred":
        hundreds = _spelled(tokens[: rest + 6], rest)
        return (value * 1000 + hundreds[0], hundreds[1]) if hundreds else (Fraction(value), end)
    return Fraction(value), end


def _split_pairs(tokens: Sequence[Word]) -> list[Word]:
    """ "(3,4)" holds two numbers, where "1,200" is one."""
    result = []
    for index, token in enumerate(tokens):
        bracketed = (text_at(tokens, index - 1), text_at(tokens, index + 1)) == ("(", ")")
        thousands = re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", token.text)
        thousands = None if bracketed and re.fullmatch(r"\d\d+,[1-9]\d\d", token.text) else thousands
        if "," in token.text and len(token.text) > 1 and not thousands:
            for part in re.finditer(r"[^,]+|,", token.text):
                result.append(Word(part[0], token.start + part.start(), token.start + part.end()))
        else:
            result.append(token)
    return result


def _describes(tokens: Sequence[Word], index: int) -> bool:
    """ "A 14-storey tower", unlike "a 2-year sentence"."""
    joined = index < len(tokens) and tokens[index].start == tokens[index - 2].end + 1
    return joined and tokens[index].text.isalpha() and tokens[index].text not in _UNITS


def _figure_is_incidental(tokens: Sequence[Word], first: int, end: int) -> bool:
    text, before, after = tokens[first].text, text_at(tokens, first - 1), text_at(tokens, end)
    is_year = re.fullmatch(r"(1[5-9]|20)\d\d", text) and before in _BEFORE_A_YEAR
    is_label = before in _LABELS and re.fullmatch(r"\d{1,3}(\.\d+)?", text) and after not in _UNITS
    is_label = is_label and text_at(tokens, first - 2) not in ("each", "either", "the", "other", "every")
    is_date = after in _MONTHS | {"am", "pm", "marks", "x", "×"} or before in _MONTHS | {"x", "×"}
    is_date = is_date or any(t.text == "may" and t.capital for t in tokens[max(1, first - 1) : end + 1])
    is_time = (text_at(tokens, end + 1), text_at(tokens, end + 2)) == (".", "m")
    is_measure = after in _MEASURES and text_at(tokens, end + 1) in ("away", "long", "wide", "old", "apart")
    is_measure = is_measure or before == "aged" or (after == "-" and _describes(tokens, end + 1))
    is_scale = (text_at(tokens, first - 2), before) == ("out", "of")
    in_brackets = before == "(" and after.endswith("s") and text_at(tokens, end + 1) == ")"
    is_aside = in_brackets and text != "0" and (after not in _UNITS or first < 2 or tokens[0].text in _LABELS)
    return bool(is_year or is_label or is_date or is_time or is_measure or is_scale or is_aside)


def _is_incidental(tokens: Sequence[Word], first: int, end: int) -> bool:
    """For a number with no sign and no currency."""
    text, before, after = tokens[first].text, text_at(tokens, first - 1), text_at(tokens, end)
    led = before in _VALUE_LEADS or (before == "of" and text_at(tokens, first - 2) in _VALUE_LEADS)
    follows_word = first > 1 and tokens[first - 1].is_content and not before.endswith(("ly", "ing"))
    follows_word = follows_word or before in ("him", "her", "me", "us", "you", "them")
    led = led or (
        before == "with"
        and first > 2
        and (tokens[first - 2].capital or text_at(tokens, first - 3) in _LEAVES)
    )
    if text[0].isdigit():
        return not led and _figure_is_incidental(tokens, first, end)
    if (
        (text, after) == ("zero", "-")
        or (text == "one" and text_at(tokens, first - 2) == "the")
        or (text_at(tokens, first - 2), before) == ("count", "of")
    ):
        return True
    if text in ("nothing", "none"):
        owned = after == "of" and text_at(tokens, end + 1) in (
            "his",
            "hers",
            "mine",
            "yours",
            "theirs",
            "ours",
        )
        return first == 0 or (after in _AFTER_A_PRONOUN and not owned) or before in _BEFORE_A_PRONOUN
    if text == "anything":
        return not led or not any(token.text in NEGATIONS | {"nobody"} for token in tokens[:first])
    if text in _SPELLED and (
        before in _BOUNDS or (after, text_at(tokens, end + 1)) in (("or", "more"), ("or", "fewer"))
    ):
        return after not in _UNITS
    if text == "one" and after in _UNITS and not led and before in ("down", "up", "on", "pick", "picks"):
        return True
    if text not in _SPELLED or after in _UNITS or after in _SCALES:
        return False
    ends_phrase = not after.isalpha() or after in _AFTER_A_VALUE or text_at(tokens, end + 1) == "apiece"
    if text == "one":
        named = first > 1 and (tokens[first - 1].capital or before in ("at", "him", "her", "them"))
        in_a_list = after in ("for", "to") and before in (",", "and")
        return not ((led or named) and ends_phrase and after != "-") and not in_a_list
    counts = before in ("the", "these", "those", "all", "other") or before in _LABELS
    return counts or not (ends_phrase or led or follows_word or before in ("is", "are"))


def _amounts_in(story: str, sentence: Span, minimising: bool, bad_time: bool, pairs: bool) -> list[Amount]:
    tokens = _split_pairs(words(story, sentence))
    found, index = [], 0
    while index < len(tokens):
        number = _digits(tokens, index, pairs) or _spelled(tokens, index)
        if not number:
            index += 1
            continue
        (value, end), first, unit, sign = number, index, "", ""
        for _ in range(2):
            mark = text_at(tokens, first - 1)
            touches = first > 0 and tokens[first - 1].end == tokens[first].start
            joins_words = (
                first > 1
                and tokens[first - 2].end == tokens[first - 1].start
                and tokens[first - 2].text[-1].isalnum()
            )
            if mark in _CURRENCIES and not unit:
                unit, first = mark, first - 1
            elif not sign and (
                (mark in ("-", "+") and touches and not joins_words) or mark in ("minus", "negative")
            ):
                sign, first = mark, first - 1
        incidental = not (unit or sign) and _is_incidental(tokens, first, end)
        scale = _SCALES.get(text_at(tokens, end), 1)
        end += scale > 1
        if text_at(tokens, end) in _UNITS | _CURRENCIES and not text_at(tokens, end + 1)[:1].isdigit():
            unit = unit or text_at(tokens, end)
        cell = max((at + 1 for at in range(max(0, first - 60), first) if tokens[at].text == "|"), default=0)
        context = tokens[max(cell, first - 60) : first], tokens[end : end + 4]
        found.append(
            Amount(
                Span(tokens[first].start, tokens[end - 1].end),
                sentence,
                -value if sign not in ("", "+") else value,
                scale,
                unit,
                signed=bool(sign),
                loss=bool(value)
                and not sign
                and reads_as_loss(*context, minimising=minimising, bad_time=bad_time),
                spelled=tokens[index].text.isalpha(),
                incidental=incidental,
            )
        )
        index = end
    return found


def _is_restated(story: str, amount: Amount, following: Amount) -> bool:
    """As in "nothing (0 points)" or "nothing, a payoff of 0"."""
    between = story[amount.span.end : following.span.start]
    glossed = re.fullmatch(r"[^,;.()]{0,30}\(\s*|,\s*(?:\w+ing|for|or|with)?\s*(?:a \w+ of)?\s*", between)
    return amount.spelled and not following.spelled and bool(glossed) and amount.value in (0, following.value)


def _sets_the_scene(story: str, sentence: Span, found: Sequence[Amount]) -> bool:
    """A first or last sentence with a bare number and no word of a payoff: "Account 4470."."""
    inside = [amount for amount in found if amount.sentence == sentence and not amount.incidental]
    said = words(story, sentence)
    if (
        len(inside) > 2
        or len(found) - len(inside) < 2
        or any(a.signed or a.unit in _CURRENCIES for a in inside)
    ):
        return False
    near = [w.text for w in said for a in inside if a.span.start - 30 < w.start < a.span.end + 20]
    opening = sentence == found[0].sentence and not re.search(
        r"\b(or|if|when)\b", story[: sentence.start], re.IGNORECASE
    )
    cues = _PAYOFF_CUES.intersection(near if opening else (word.text for word in said))
    others = {
        text_at(words(story, Span(a.span.end, a.sentence.end)), 0) for a in found if a.sentence != sentence
    }
    counted = {text_at(words(story, Span(a.span.end, a.sentence.end)), 0) for a in inside}
    same_unit = any(word.isalpha() and word not in FUNCTION_WORDS for word in others & counted)
    pairs = len(inside) == 2 and not opening and not any(a.spelled for a in inside)
    return not (cues or same_unit or pairs or any(a.is_idiom for a in inside))


def amounts(story: str) -> list[Amount]:
    """Every number in the story, in digits or in words, in order. "Nothing" counts as zero."""
    plain = plain_text(story)
    found = amounts_in_plain_text(plain.text)
    if plain.text == story:
        return found
    spans = [plain.origin(amount.span) for amount in found]
    told = sentences(story) or [Span(0, len(story))]
    starts = [sentence.start for sentence in told]
    return [
        replace(amount, span=span, sentence=told[max(bisect_right(starts, span.start) - 1, 0)])
        for amount, span in zip(found, spans, strict=True)
    ]


def amounts_in_plain_text(story: str) -> list[Amount]:
    """For a text that is `readable` already."""
    style = less_is_better(story), time_is_unwanted(story), has_slashed_pairs(story)
    found = [amount for sentence in sentences(story) for amount in _amounts_in(story, sentence, *style)]
    outermost = {amount.sentence for amount in (*found[:1], *found[-1:])}
    scenery = {sentence for sentence in outermost if _sets_the_scene(story, sentence, found)}
    found = [replace(a, incidental=True) if a.sentence in scenery else a for a in found]
    return [
        amount
        for amount, following in zip(found, [*found[1:], None], strict=False)
        if not (following and _is_restated(story, amount, following))
    ]


def in_one_unit(found: list[Amount]) -> list[Amount]:
    """Months beside years count as twelfths, and so on."""
    units = {amount.unit.removesuffix("s") for amount in found if not amount.incidental}
    parts = {unit: count for unit, (count, larger) in _SMALLER_UNITS.items() if units & larger}
    return [replace(a, value=a.value / parts.get(a.unit.removesuffix("s"), 1)) for a in found]
