"""A text that is rewritten step by step, and remembers where each character came from."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from ludolog.diagnostics import Span

_LONGEST_ALIGNED = 1500


@dataclass(frozen=True)
class Rewritten:
    """Character `i` of `text` stands for the original's characters from `starts[i]` to `ends[i]`."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, original: str) -> "Rewritten":
        return cls(original, range(len(original)), range(1, len(original) + 1))

    def origin(self, span: Span) -> Span:
        """The part of the original that a span of `text` came from."""
        if span.start < span.end:
            return Span(self.starts[span.start], self.ends[span.end - 1])
        place = self.ends[span.start - 1] if span.start else 0
        return Span(place, place)

    def sub(self, pattern: str, replacement: str | Callable[[re.Match[str]], str]) -> "Rewritten":
        """As `re.sub`, with `^` and `$` matching at every line."""
        pieces: list[str] = []
        starts: list[int] = []
        ends: list[int] = []

        def keep(start: int, end: int) -> None:
            pieces.append(self.text[start:end])
            starts.extend(self.starts[start:end])
            ends.extend(self.ends[start:end])

        done = 0
        for found in re.finditer(pattern, self.text, re.MULTILINE):
            new = found.expand(replacement) if isinstance(replacement, str) else replacement(found)
            if new == found[0]:
                continue
            keep(done, found.start())
            for same, old, piece in _aligned(found[0], new):
                start, end = found.start() + old.start, found.start() + old.end
                if same:
                    keep(start, end)
                else:
                    source = self.origin(Span(start, end))
                    pieces.append(piece)
                    starts.extend([source.start] * len(piece))
                    ends.extend([source.end] * len(piece))
            done = found.end()
        if not pieces:
            return self
        keep(done, len(self.text))
        return Rewritten("".join(pieces), starts, ends)


def _aligned(old: str, new: str) -> list[tuple[bool, Span, str]]:
    """Each piece of `new`, with whether it is unchanged, and the part of `old` that it stands for."""
    if (place := old.find(new)) >= 0:
        return [(True, Span(place, place + len(new)), new)]
    if len(old) > _LONGEST_ALIGNED or re.fullmatch(r"\W*[\d.,/]+", new):
        return [(False, Span(0, len(old)), new)]
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [(step == "equal", Span(a, b), new[c:d]) for step, a, b, c, d in steps]
