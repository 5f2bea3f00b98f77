"""A program as a list of clauses and headings, which joins back to the very same text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property
from itertools import groupby

from ludolog.solver.tokens import CLOSING, OPENING, Token, arguments, clauses, is_functor, tokens

Predicate = tuple[str, int]
DIRECTIVE = ":-"

_CALLERS = frozenset({"call", "maplist", "foldl", "include", "exclude", "partition"})


@dataclass(frozen=True, eq=False)
class ListingEntry:
    """A clause with its own comments. With no `text`, a heading: the lines between two groups of clauses."""

    text: str
    above: str = ""
    """Whole lines, and then the clause's indentation."""
    after: str = "\n"
    """Up to the end of the line, unless another clause follows on it."""
    start: int | None = None
    """Where `text` stands in the program that was read."""

    @cached_property
    def tokens(self) -> list[Token]:
        return list(tokens(self.text))

    @cached_property
    def name(self) -> str:
        return self.tokens[0].name if self.text else ""

    @cached_property
    def predicate(self) -> Predicate:
        return self.name, len(arguments(self.tokens, 0)) if self.text else 0

    @cached_property
    def key(self) -> tuple[object, ...]:
        """Equal for clauses that differ only in spaces, needless quotes and the names of variables."""
        found = [token.text for token in self.tokens if token.kind == "variable"]
        numbers = {name: found.index(name) for name in found if name != "_" and found.count(name) > 1}
        order = sorted(numbers.values())
        return tuple(
            (order.index(numbers[token.text]) if token.text in numbers else None)
            if token.kind == "variable"
            else (token.name,)
            if token.is_atom
            else token.text
            for token in self.tokens
        )

    @cached_property
    def calls(self) -> frozenset[tuple[str, int | None]]:
        """What the body may call. The arity is None where a built-in adds arguments."""
        found = self.tokens
        neck = next((index for index, token in enumerate(found) if token.text in (":-", "=>")), len(found))
        return frozenset(
            (token.name, None if found[index - 2].text in _CALLERS else len(arguments(found, index)))
            for index, token in enumerate(found)
            if index > neck and token.is_atom and found[index - 2].text not in ("finally", "holds")
        )

    @cached_property
    def names(self) -> frozenset[str]:
        """The atoms that are data."""
        return frozenset(
            t.name for i, t in enumerate(self.tokens) if t.is_atom and not is_functor(self.tokens, i)
        )

    @property
    def comments(self) -> str:
        """Their words, without the marks."""
        found = tokens(self.above + self.after, comments=True)
        return "\n".join(
            t.text.lstrip("%").strip() if t.text[0] == "%" else t.text[2:-2].strip() for t in found
        )

    def reading(self, text: str) -> "ListingEntry":
        """Another clause in this one's place, with its comments."""
        return self if text == self.text else replace(self, text=text)


def read_listing(program: str) -> list[ListingEntry]:
    spans = [(found[0].start, found[-1].end) for found in clauses(program.replace("\ufeff", " "))]
    entries, position = [], 0
    for (start, end), (following, _) in zip(spans, [*spans[1:], (len(program), 0)], strict=False):
        stop = _line_end(program, end, following)
        entries.append(ListingEntry(program[start:end], program[position:start], program[end:stop], start))
        position = stop
    listing = [entry for _, run in groupby(entries, lambda e: e.name) for entry in _with_headings(list(run))]
    return [*listing, heading(program[position:])] if program[position:] else listing


def heading(lines: str) -> ListingEntry:
    return ListingEntry("", lines, "")


def listing_text(listing: Sequence[ListingEntry]) -> str:
    """Only a clause that was read so shares its line with the next, or lacks a line end."""
    pieces = []
    for entry, following in zip(listing, [*listing[1:], None], strict=False):
        piece = entry.above + entry.text + entry.after
        open_line = bool(piece) and not piece.endswith("\n") and following is not None
        shares_line = bool(entry.text and following and following.start) and "%" not in entry.after
        pieces.append(piece + "\n" * (open_line and not (shares_line and piece[-1].isspace())))
    return "".join(pieces)


def replace_entries(
    listing: list[ListingEntry], old: Sequence[ListingEntry], new: Sequence[ListingEntry]
) -> list[ListingEntry]:
    """`new` takes the places of `old`, which is not empty. An entry that is in both moves only if it must."""
    places: dict[ListingEntry, list[ListingEntry]] = {entry: [] for entry in old}

    def identities(entries: Sequence[ListingEntry]) -> list[object]:
        return [entry if entry.start is None else entry.start for entry in entries]

    for _, first, last, start, stop in SequenceMatcher(
        None, identities(old), identities(new), False
    ).get_opcodes():
        for offset, entry in enumerate(new[start:stop]):
            places[old[max(min(first + offset, last - 1), 0)]].append(entry)
    return [placed for entry in listing for placed in places.get(entry, [entry])]


def reachable(listing: Iterable[ListingEntry], roots: Iterable[Predicate]) -> set[Predicate]:
    """`roots` and the predicates that they call, however indirectly."""
    calls: dict[Predicate, set[tuple[str, int | None]]] = {}
    for entry in listing:
        if entry.text and entry.name != DIRECTIVE:
            calls.setdefault(entry.predicate, set()).update(entry.calls)
    found, waiting = set(), [root for root in roots if root in calls]
    while waiting:
        if (predicate := waiting.pop()) not in found:
            found.add(predicate)
            called = calls[predicate]
            waiting += [other for other in calls if other in called or (other[0], None) in called]
    return found


def name_in(part: Sequence[Token]) -> str:
    """The name that a game shows for a term."""
    return part[0].name if len(part) == 1 else "".join(token.text for token in part)


def separated(found: Sequence[Token]) -> list[list[Token]]:
    """At the commas that are in no bracket."""
    parts: list[list[Token]] = [[]]
    depth = 0
    for token in found:
        depth += (token.text in OPENING) - (token.text in CLOSING)
        if token.text == "," and depth == 0:
            parts.append([])
        else:
            parts[-1].append(token)
    return [part for part in parts if part]


def _line_end(program: str, end: int, following: int) -> int:
    position = end
    for token in tokens(program[end:following], comments=True):
        if "\n" in program[position : end + token.start]:
            break
        position = end + token.end
    newline = program.find("\n", position, following)
    return following if newline < 0 else newline + 1


def _with_headings(run: Sequence[ListingEntry]) -> Iterator[ListingEntry]:
    """A comment directly above a clause is its own. The first clause of a run has one only if others do."""
    longest = max((_split(entry.above, None)[1].count("\n") for entry in run[1:]), default=0)
    for index, entry in enumerate(run):
        before, own = _split(entry.above, None if index else longest)
        if before:
            yield heading(before)
        yield replace(entry, above=own) if before else entry


def _split(above: str, most: int | None) -> tuple[str, str]:
    """Before the comment lines that touch the clause, of which it takes `most`."""
    *lines, indent = above.split("\n")
    if "*/" in above:
        return above, ""
    own = 0
    while own < len(lines) and own != most and lines[-1 - own].strip():
        own += 1
    ended = [f"{line}\n" for line in lines]
    return "".join(ended[: len(lines) - own]), "".join(ended[len(lines) - own :]) + indent
