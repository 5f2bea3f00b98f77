"""Where a story's sentences, list items and table rows begin and end."""

import re

from ludolog.diagnostics import Span
from ludolog.english.words import plain

_BULLET = re.compile(r"[ \t]*(?:[-*•·–—>]+|\(?\d{1,2}[.)]|\(?[a-h]\))[ \t]+")
_END = re.compile(r"[.!?]+[\"')\]]*(?=\s)")
_ABBREVIATION = re.compile(r"\b(?:mr|mrs|ms|dr|prof|st|vs|e\.g|i\.e|approx|fig|cf|[ap]\.m)$", re.IGNORECASE)
_INITIAL = re.compile(r"\b[A-Z]\. (?:[A-Z]\.|[a-z])")
_LABELLED = re.compile(r"[^.!?:=]{1,70}(?::|=|->|→)\s*\S")


def _starts_anew(previous: str, line: str, widest: int) -> bool:
    """Tell a line that was meant from one that hard wrapping made."""
    if _BULLET.match(line) or any(mark in text for mark in "|\t" for text in (previous, line)):
        return True
    if "   " in previous.strip() or previous.rstrip().endswith(":"):
        return True
    had_room = len(previous.rstrip()) + len(line.split()[0]) + 12 < widest
    opens = not line.lstrip()[0].islower() and not line.lstrip()[0].isdigit()
    return (had_room and opens) or all(_LABELLED.match(text) for text in (previous, line))


def _blocks(text: str) -> list[Span]:
    lines = list(re.finditer(r"[^\n]*\S[^\n]*", text))
    widest = max((len(line[0]) for line in lines), default=0)
    blocks: list[Span] = []
    for previous, line in zip([None, *lines], lines, strict=False):
        if previous and previous.end() + 1 == line.start() and not _starts_anew(previous[0], line[0], widest):
            blocks[-1] = Span(blocks[-1].start, line.end())
        else:
            bullet = _BULLET.match(line[0])
            blocks.append(Span(line.start() + (bullet.end() if bullet else 0), line.end()))
    return blocks


def trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return Span(start, start + len(piece.strip()))


def sentences(story: str) -> list[Span]:
    """Each sentence, heading, list item (less its bullet) and table row, in order."""
    text = plain(story)
    spans = []
    for block in _blocks(text):
        start = block.start
        for end in _END.finditer(text, block.start, block.end):
            if not _ABBREVIATION.search(text, max(start, end.start() - 7), end.start()) and not (
                _INITIAL.match(text, max(0, end.start() - 1))
            ):
                spans.append(trimmed(text, start, end.end()))
                start = end.end()
        spans.append(trimmed(text, start, block.end))
    return [span for span in spans if span.start < span.end]
