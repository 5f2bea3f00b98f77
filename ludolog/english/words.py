"""Words with their places in the story, and whether two words are forms of one."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

from ludolog.diagnostics import Span

SOFT_HYPHEN = "\xad"
_PLAIN = str.maketrans("‘’‚′“”„″\u00a0\u202f\u2009\u2007−‐‑‒", "''''\"\"\"\"    ----")
_DASH_AS_MINUS = re.compile(r"(?<![\w%)])[–—](?=[$£€¥]?\d)")
_TOKEN = re.compile(
    r"\d+(?:[.,:]\d+)*(?:st|nd|rd|th)?|n't|'s\b|[^\W\d_]+?(?=n't)|\b(?:do|does|did|is|ca|wo)(?=nt\b)"
    r"|[^\W\d_]+(?:\xad[^\W\d_]+)*\d*|->|=>|\S"
)


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEGATIONS = word_set("not n't no non never neither nor without")
DETERMINERS = word_set("a an the their his her its our my your this that these those some any own")
PREPOSITIONS = word_set(
    "to of in on at for with by from into onto as about against over under than via after before upon"
)
AUXILIARIES = word_set(
    "is are was were be been being am do does did doing has have had having will would can could may "
    "might must shall should wo ca ll d m re ve"
)
PRONOUNS = word_set("i me we us you he him she her it they them themselves itself who which what 's")
CONJUNCTIONS = word_set("and or but while whereas if when whenever then so because since whether either")
FUNCTION_WORDS = (NEGATIONS | DETERMINERS | PREPOSITIONS | AUXILIARIES | PRONOUNS | CONJUNCTIONS) | word_set(
    "both each one other also just only all there too still instead however two"
)

_IRREGULAR = dict(
    pair.split(":")
    for pair in word_set(
        "held:hold kept:keep sold:sell bought:buy built:build fought:fight went:go gone:go goes:go took:take "
        "taken:take made:make chose:choose chosen:choose paid:pay stood:stand stuck:stick sent:send "
        "spent:spend told:tell gave:give given:give drove:drive flew:fly hid:hide hidden:hide stole:steal "
        "ran:run won:win lost:lose met:meet struck:strike threw:throw withheld:withhold upheld:uphold "
        "caught:catch fled:flee lent:lend broke:break broken:break said:say got:get lying:lie entry:enter "
        "entrant:enter withdrew:withdraw wore:wear spoke:speak denial:deny sale:sell "
        "trial:try theft:steal flight:fly loan:lend choice:choose"
    )
)
_INFLECTION = re.compile(r"(?<=...)(?:ies|ied|ing|ed|(?<=[sxz])es|(?<=[cs]h)es|(?<![su])s)$|(?<=^go)ing$")
_DERIVED = re.compile(
    r"|e?r|or|ist|ee|i?(?:an|en)(?:t|c)(?:ly)?|ly|i?al|ment|ness|(?:at|it|t|s)?(?:ion|iv(?:ely)?|or)|at|is"
    r"|iz|ur|i|ful|t|c"
)


def plain(text: str) -> str:
    """The text with typographic quotes, spaces and minus signs made plain. Offsets do not move."""
    return _DASH_AS_MINUS.sub("-", text.translate(_PLAIN))


@dataclass(frozen=True)
class Word:
    """A word, a number or one mark of punctuation. `text` is in lower case."""

    text: str
    start: int
    end: int
    capital: bool = False

    @property
    def is_content(self) -> bool:
        return self.text[0].isalnum() and self.text not in FUNCTION_WORDS


class _Said(Protocol):
    @property
    def text(self) -> str: ...


def text_at(tokens: Sequence[_Said], index: int) -> str:
    """Empty before the first token and after the last."""
    return tokens[index].text if 0 <= index < len(tokens) else ""


def words(text: str, span: Span | None = None) -> list[Word]:
    start = span.start if span else 0
    piece = plain(span.of(text) if span else text)
    return [
        Word(
            "n't" if found[0] == "nt" else found[0].lower().replace(SOFT_HYPHEN, "") or SOFT_HYPHEN,
            start + found.start(),
            start + found.end(),
            found[0][0].isupper(),
        )
        for found in _TOKEN.finditer(piece)
    ]


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """A key that "share", "shares", "shared" and "sharing" have in common."""
    word = "".join(c for c in unicodedata.normalize("NFKD", word.lower()) if not unicodedata.combining(c))
    if not word.isalpha():
        return word
    word = _IRREGULAR.get(word, word)
    if len(word) > 6 and not word.endswith(("ply", "mily")):
        word = word.removesuffix("ly")
    base = _INFLECTION.sub(lambda ending: "y" if ending[0] in ("ies", "ied") else "", word)
    if len(base) > 2:
        base = re.sub(r"(.)\1$", r"\1", base).removesuffix("e")
    return re.sub(r"(?<=..)y$", "i", base)


@lru_cache(maxsize=65536)
def related(first: str, second: str) -> bool:
    """Whether the words share a root, as "confess" and "confessor" or "defend" and "defensive" do."""
    one, two = sorted((stem(first), stem(second)), key=len)
    if one == two:
        return True
    shared = next((i for i, (a, b) in enumerate(zip(one, two, strict=False)) if a != b), len(one))
    for length in range(shared, 2, -1):
        endings = [word[length:].removeprefix(word[length - 1]) for word in (one, two)]
        if length > 4 and endings[0] == "d" and endings[1].startswith("s"):
            endings = ["", endings[1][1:]]
        long_enough = length > 4 or (not endings[0] and (length > 3 or endings[1] == "er"))
        if long_enough and all(_DERIVED.fullmatch(ending) for ending in endings):
            return True
    return False
