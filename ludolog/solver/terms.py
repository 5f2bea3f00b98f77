"""Names and numbers as Prolog text. Whatever a name holds, it stays one atom."""

import re
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction

from ludolog.game import show

NATURE = "nature"

_BARE = re.compile(r"[a-z][a-zA-Z0-9_]*|0|-?[1-9][0-9]{0,17}")
# Words that Prolog reads as operators, or as the end of the file.
_SPECIAL_WORDS = re.compile(
    "as|discontiguous|div|divmod|dynamic|end_of_file|initialization|is|meta_predicate|mod|module_transparent"
    "|multifile|public|rdiv|rem|table|tdiv|thread_initialization|thread_local|tnot|volatile|xor"
)


def name_term(name: str) -> str:
    """The term that a game shows as `name`: `hold`, `'Ann'` or `3`."""
    if _BARE.fullmatch(name) and not _SPECIAL_WORDS.fullmatch(name):
        return name
    return "'" + "".join(map(_escaped, name)) + "'"


def _escaped(character: str) -> str:
    if character in "'\\":
        return "\\" + character
    if "\ud800" <= character <= "\udfff":  # half a character, which Prolog cannot hold
        return "\ufffd"
    # SWI-Prolog 9.2 refuses some escapes above U+FFFF, and nothing there can end a line.
    return character if character.isprintable() or character > "\uffff" else f"\\x{ord(character):x}\\"


def distinct_terms(names: Iterable[str], *, taken: Iterable[str] = ()) -> tuple[str, ...]:
    """A term for each name. A name that is taken or repeated becomes `namesake(Name, N)`."""
    seen = Counter(taken)
    terms = []
    for name in names:
        seen[name] += 1
        terms.append(name_term(name) if seen[name] == 1 else f"namesake({name_term(name)}, {seen[name]})")
    return tuple(terms)


def number_term(value: Fraction | int) -> str:
    """`3`, `-0.5` or `1r3`. Stock Prolog would take `1/3` for a term, not a number."""
    return show(Fraction(value)).replace("/", "r")


def comment(text: str) -> str:
    """`text` as comment lines, whatever line ends and control characters it holds."""
    lines = ("".join(c if c.isprintable() else " " for c in line) for line in text.splitlines())
    return "\n".join(f"% {line}".rstrip() for line in lines)
