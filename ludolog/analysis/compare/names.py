"""Which of one game's names stand for which of another's, where that can be told with confidence."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce

from ludolog.english import related, stem
from ludolog.english.words import DETERMINERS, NEGATIONS, word_set

_PIECE = re.compile(r"(?<![^\W_])-\d+(?:\.\d+)?|\d+(?:\.\d+)?|[^\W\d_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_CONTRACTION = re.compile(r"\b(?:do|does|did|wo|ca)n['’]?t\b|\bcannot\b")
_NEGATING_PREFIX = re.compile(r"(?:non|not|no|un|dis|dont)(.{3,})")
_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: str(value) for value, word in enumerate(_COUNTING.split())}
_REFUSALS = word_set("refuse decline avoid skip refrain abstain forgo")
_FILLERS = DETERMINERS | word_set("to of for with from at by and it do")
_KEEPING = word_set("keep maintain remain stay stick hold")
_LIGHT_VERBS = _KEEPING | word_set("work go take make choose pick play use get set be give put run")
_STOCK_LETTERS = {"ab": "", "abc": "", "abcd": "", "xy": "", "cd": "cooperate defect", "dh": "hawk dove"}
"""Letters that programs use whatever the story says. They abbreviate only the words given here."""
_MOST_PAIRS = 10_000


@dataclass(frozen=True)
class NameLinks:
    same: Mapping[int, int]
    """From an index into the first names to one into the second."""
    opposite: frozenset[tuple[int, int]] = frozenset()
    """Pairs such as "sign" and "not sign"."""


@dataclass(frozen=True)
class _ParsedName:
    pieces: tuple[str, ...]
    words: frozenset[str]
    negated: bool


@lru_cache(maxsize=4096)
def link_names(first: tuple[str, ...], second: tuple[str, ...], *, players: bool = False) -> NameLinks:
    """Match by spelling, then by shared words, then by initials. What is left open may stand for anything."""
    same = _equal_keys(first, second)
    if len(same) < min(len(first), len(second)):
        same |= _equal_keys([_spelling(name) for name in first], [_spelling(name) for name in second])
    if len(same) == min(len(first), len(second)) or len(first) * len(second) > _MOST_PAIRS:
        return NameLinks(same)
    vocabulary = {stem(piece) for name in (*first, *second) for piece in _pieces(name)}
    ours, theirs = ([_read(name, vocabulary) for name in names] for names in (first, second))
    taken = set(same.values())
    open_pairs = [
        (i, j) for i in range(len(ours)) if i not in same for j in range(len(theirs)) if j not in taken
    ]
    common = _common_words(ours) | _common_words(theirs)
    same |= _mutual_best({(i, j): _likeness(ours[i], theirs[j], common, players) for i, j in open_pairs})
    if not same:
        same = _by_initials(ours, theirs) or {i: j for j, i in _by_initials(theirs, ours).items()}
    opposite = frozenset((i, j) for i, j in open_pairs if _are_opposite(ours[i], theirs[j]))
    return NameLinks(same, opposite)


def telling_words(names: Sequence[str]) -> list[frozenset[str]]:
    """The words of each name, less those that all the names have. "No rain" has the word "not rain"."""
    counts = []
    for name in names:
        pieces = _pieces(name)
        sign = "not " if NEGATIONS.intersection(pieces) else ""
        counts.append(Counter(sign + stem(piece) for piece in pieces if piece not in NEGATIONS | _FILLERS))
    common = reduce(Counter.__and__, counts)
    return [frozenset(count - common) for count in counts]


def _pieces(name: str) -> tuple[str, ...]:
    letters = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    text = _CONTRACTION.sub("not", _CAMEL_HUMP.sub(" ", letters).casefold().replace("_", " "))
    return tuple(_NUMBERS.get(piece, piece) for piece in _PIECE.findall(re.sub(r"['’]s\b", "", text)))


def _spelling(name: str) -> str:
    """What "Cold Brew", "cold_brew" and "coldbrew" have in common. Numbers stay apart."""
    return "".join(piece if piece.isalpha() else f"({piece})" for piece in _pieces(name)) or name


def _equal_keys(first: Sequence[str], second: Sequence[str]) -> dict[int, int]:
    def unique(keys: Sequence[str]) -> dict[str, int | None]:
        places: dict[str, int | None] = {}
        for index, key in enumerate(keys):
            places[key] = None if key in places else index
        return places

    theirs = unique(second)
    return {i: j for key, i in unique(first).items() if i is not None and (j := theirs.get(key)) is not None}


def _read(name: str, vocabulary: set[str]) -> _ParsedName:
    pieces = _pieces(name)
    words, negated = set(), False
    for position, piece in enumerate(pieces):
        prefixed = _NEGATING_PREFIX.fullmatch(piece)
        if piece in NEGATIONS or (piece in _REFUSALS and position == 0 and len(pieces) > 1):
            negated = not negated
        elif prefixed and stem(prefixed[1]) in vocabulary:
            negated = not negated
            words.add(prefixed[1])
        elif piece not in _FILLERS or (len(piece) == 1 and position == len(pieces) - 1):
            words.add(piece)
    return _ParsedName(pieces, frozenset(words), negated)


def _same_word(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return one == other or (
        short.isalpha() and (related(one, other) or (len(short) > 3 and long.startswith(short)))
    )


def _shared(name: _ParsedName, other: _ParsedName) -> set[str]:
    return {word for word in name.words if any(_same_word(word, theirs) for theirs in other.words)}


def _common_words(names: Sequence[_ParsedName]) -> frozenset[str]:
    """Words that all of a player's actions have, and that so tell nothing."""
    alike = len(names) > 1 and len({name.negated for name in names}) == 1
    return frozenset.intersection(*(name.words for name in names)) if alike else frozenset()


def _likeness(one: _ParsedName, other: _ParsedName, common: frozenset[str], players: bool) -> float:
    ours, theirs = _shared(one, other), _shared(other, one)
    if one.negated != other.negated or not ours:
        return 0
    if players and not any(word.isalpha() and len(word) > 1 for word in ours):
        return 0  # a program numbers its players as it likes
    if ours != one.words and theirs != other.words:
        # "keep prices" is not "cut prices", and "work alone" is not "work together".
        only_one_keeps = bool(one.words & _KEEPING) != bool(other.words & _KEEPING)
        if only_one_keeps or not ours - _LIGHT_VERBS - common:
            return 0
    elif ours <= common and ours != one.words | other.words and len(one.words) != len(other.words):
        return 0
    return (len(ours) + len(theirs)) / (len(one.words) + len(other.words))


def _mutual_best(scores: Mapping[tuple[int, int], float]) -> dict[int, int]:
    """The pairs that are each other's best match, with no tie."""
    by_first: dict[int, list[float]] = {}
    by_second: dict[int, list[float]] = {}
    for (i, j), score in scores.items():
        by_first.setdefault(i, []).append(score)
        by_second.setdefault(j, []).append(score)
    return {
        i: j
        for (i, j), score in scores.items()
        if score and sum(rival >= score for rival in (*by_first[i], *by_second[j])) == 2
    }


def _are_opposite(one: _ParsedName, other: _ParsedName) -> bool:
    same_words = _shared(one, other) == one.words and _shared(other, one) == other.words
    return one.negated != other.negated and bool(one.words) and same_words


def _by_initials(short: Sequence[_ParsedName], full: Sequence[_ParsedName]) -> dict[int, int]:
    """One letter may fit by chance, so initials count only if every name fits exactly one other."""
    meanings = _STOCK_LETTERS.get("".join(sorted("".join(name.pieces) for name in short)))
    if meanings is not None and not any(
        _same_word(word, meaning) for name in full for word in name.words for meaning in meanings.split()
    ):
        return {}
    fits = [[j for j, name in enumerate(full) if _abbreviates(brief, name)] for brief in short]
    links = {i: found[0] for i, found in enumerate(fits) if len(found) == 1}
    return links if len(set(links.values())) == len(short) == len(full) else {}


def _abbreviates(brief: _ParsedName, name: _ParsedName) -> bool:
    if brief.negated:
        return name.negated and all(any(word.startswith(part) for word in name.words) for part in brief.words)
    letters = "".join(brief.pieces)
    telling = [piece for piece in name.pieces if piece not in _FILLERS | _LIGHT_VERBS]
    forms = (
        form
        for pieces in (name.pieces, telling)
        for form in ("".join(pieces), "".join(piece[0] if piece.isalpha() else piece for piece in pieces))
    )
    return 0 < len(letters) <= 4 and letters[0].isalpha() and any(form.startswith(letters) for form in forms)
