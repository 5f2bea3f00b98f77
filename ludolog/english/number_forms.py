"""The many ways to write a number, brought to one: digits, then a decimal point or a fraction bar."""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction

from ludolog.english.rewriting import Rewritten
from ludolog.english.signs import GAIN_WORDS

CURRENCY = "[$£€¥₹]"
_START = r"(?<![\w.,/^])"
_END = r"(?![\w/]|[.,]\d)"
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
BEFORE_A_VALUE = "|".join(sorted(GAIN_WORDS - {"payoff", "profit", "reward", "bonus", "value", "revenue"}))

_COUNTS = {
    word: n
    for n, word in enumerate(
        ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 1
    )
}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_COUNT = "|".join(_COUNTS)


def written(value: Fraction) -> str:
    """As a decimal where that is exact and short, and as a fraction otherwise."""
    if value.denominator == 1 or 10**12 % value.denominator:
        return str(value)
    return format(Decimal(value.numerator) / value.denominator, "f")


def _mixed(found: re.Match[str]) -> str:
    whole, above, below = map(int, found.groups())
    return written(whole + Fraction(above, below)) if 0 < above < below else found[0]


def _power(found: re.Match[str]) -> str:
    return written(Fraction(found[1] or 1) * Fraction(10) ** int(found[2]))


def _bracketed(found: re.Match[str]) -> str:
    """Accountants bracket a loss. After a noun, as in "the prize ($10)", brackets are only an aside."""
    line = found.string[found.string.rfind("\n", 0, found.start()) + 1 : found.start()][-80:]
    leads = rf"(?:\b(?:{BEFORE_A_VALUE}|of|is|are|be|with)\s+|[|\t:=(]\s*|\d\)?(?:,| and| or)\s*|  )$"
    return f"-{found[1] or found[2]}{found[3]}" if re.search(leads, line) else found[0]


def with_plain_numbers(text: Rewritten) -> Rewritten:
    text = text.sub(r"(?![0-9])\d|[．－＋＄％]", _ascii).sub("⁄", "/")
    text = text.sub("(?<=[0-9])[¼-¾⅐-⅞]", r" \g<0>").sub("[¼-¾⅐-⅞]", _ascii)
    text = text.sub("⁻?[⁰¹²³⁴-⁹]+", lambda found: "^" + found[0].translate(_RAISED))
    text = text.sub(
        rf"(?<![\w.)\]])\.\d+{_END}|(?<=[\s(]\.\d,)\.\d+|(?<![\w.)\]])\.\d+(?=, ?-?\.\d)", r"0\g<0>"
    )
    grouped = rf"{_START}[1-9]\d{{0,2}}"
    text = text.sub(rf"{grouped}(?:['’]\d{{3}})+(?!\d)|{grouped}(?:,\d\d)+,000(?!\d)", _digits)
    text = text.sub(rf"{grouped}(?:\.\d{{3}}){{2,}}{_END}", _digits)
    text = text.sub(rf"({grouped}(?:\.\d{{3}})+),(\d\d){_END}", lambda f: f"{f[1].replace('.', '')}.{f[2]}")
    text = text.sub(rf"{grouped}(?: \d{{3}})* 0\d\d(?: \d{{3}})*(?!\d)", _digits)
    text = text.sub(rf"(?<={CURRENCY})[1-9]\d{{0,2}}(?: \d{{3}})+(?!\d)", _digits)
    text = text.sub(rf"(?<=€)(\d+),(\d\d){_END}", r"\1.\2")
    text = text.sub(rf"{_START}(\d+),(\d\d)(?= ?(?:€|euros?\b|EUR\b))(?<![1-9]\d,\d\d)", r"\1.\2")
    text = text.sub(rf"{_START}(\d{{1,9}}(?:\.\d{{1,9}})?)[eE]([-+]?\d\d?){_END}", _power)
    times_ten = r"(?:(\d{1,9}(?:\.\d{1,9})?) ?[x×*·] ?)?10\^\(?(-?\d\d?)(?:(?<=\(-\d)\))?"
    text = text.sub(rf"{_START}{times_ten}{_END}", _power)
    named = r"(?<![Pp]layer )(?<![Ff]irm )(?<![Tt]ype )(?<![Ss]tate )"
    text = text.sub(rf"{_START}{named}(\d{{1,9}})(?: |-| and )(\d\d?)/(\d\d?){_END}", _mixed_unless_a_row)
    text = text.sub(rf"(?:\(({CURRENCY}) ?|({CURRENCY})\()(\d+(?:,\d{{3}})*(?:\.\d+)?[kKmM]?)\)", _bracketed)
    text = text.sub(rf"({CURRENCY}) ?([-+])(?=\d)", r"\2\1")
    text = text.sub(rf"\b((?:{BEFORE_A_VALUE})(?: of)?) [-–] (?={CURRENCY}?\d)", r"\1 -")
    text = text.sub(rf"(?<![\w-])(\d{{1,9}}|{_COUNT})[ -]and[ -]a[ -](half|quarter)\b", _and_a_part)
    text = text.sub(
        r"\bhalf an? (?=(?:point|unit|dollar|euro|pound|coin|token|year|million|billion)\b)", "0.5 "
    )
    text = text.sub(
        rf"\b({_COUNT})(?:-|(?= third| \w+ths| \w+ of\b) )({'|'.join(_PARTS)})s?\b(?![- ]part)", _parts
    )
    text = text.sub(r"\ba (?=(?:hundred|thousand|million|billion)\b)", "one ")
    return text.sub(rf"(?:(?<=[(|=])|(?<=[,|=] ))- (?={CURRENCY}?\d)", "-")


def _mixed_unless_a_row(found: re.Match[str]) -> str:
    """ "1 1/2 1/4" is three numbers, and "1-1/2" may be a subtraction in a formula."""
    before, after = found.string[: found.start()][-3:], found.string[found.end() :][:3]
    in_a_row = re.search(r"\d $|\($" if "-" in found[0] else r"\d $", before) or re.match(r" -?\d", after)
    return found[0] if in_a_row or (" and " in found[0] and found[1] in ("0", "1")) else _mixed(found)


def _and_a_part(found: re.Match[str]) -> str:
    return written((_COUNTS.get(found[1]) or int(found[1])) + Fraction(1, _PARTS[found[2]]))


def _parts(found: re.Match[str]) -> str:
    return f"{_COUNTS[found[1]]}/{_PARTS[found[2]]}"


def _ascii(found: re.Match[str]) -> str:
    if found[0].isdecimal():
        return str(int(found[0]))
    return unicodedata.normalize("NFKC", found[0]).replace("⁄", "/")


def _digits(found: re.Match[str]) -> str:
    return re.sub(r"\D", "", found[0])
