"""What the editor knows of Prolog's surface: colours, brackets and comments.

It reads a line at a time, so a keystroke costs the same in a program of any length.
"""

import re
from collections.abc import Iterator

from PySide6.QtGui import QColor, QFont, QSyntaxHighlighter, QTextBlock, QTextCharFormat, QTextDocument

from ludolog.diagnostics import Span
from ludolog.gui import theme
from ludolog.gui.code_editor.offsets import Offsets
from ludolog.solver.tokens import CLOSING, OPENING, Token, tokens

_OPERATORS = frozenset((*";!|", "is", "mod", "rem", "rdiv", "div", "xor", "dynamic", "discontiguous"))
_PAIRS = dict(zip(OPENING, CLOSING, strict=True))
_IN_COMMENT = 1
_MAX_LINE = 2_000
_MAX_BRACKET_LINES = 200


def line_tokens(line: str, in_comment: bool) -> Iterator[tuple[str, int, int]]:
    """The kind, start and end of each token. A comment that runs on past the line is "open_comment"."""
    opening = "/*" if in_comment else ""
    text = opening + (line if "*/" in line[_MAX_LINE:] else line[:_MAX_LINE])
    for token in tokens(text, comments=True):
        start, end = max(token.start - len(opening), 0), token.end - len(opening)
        if token.text in ("'", '"'):  # the quote is still being typed
            yield "string", start, len(line)
            return
        yield _kind(token, text), start, end


def _kind(token: Token, line: str) -> str:
    match token.kind:
        case "comment" if token.text.startswith("/*") and not token.text[2:].endswith("*/"):
            return "open_comment"
        case "quoted":
            return "string"
        case "mark" if token.text in (*OPENING, *CLOSING):
            return "bracket"
        case "symbol" | "mark" | "atom" if token.kind == "symbol" or token.text in _OPERATORS:
            return "operator"
        case "atom" if token.start == 0:
            return "predicate"
        case "atom" if line.startswith("(", token.end):
            return "builtin"
        case _:
            return token.kind


def _starts_in_comment(block: QTextBlock) -> bool:
    return block.previous().userState() == _IN_COMMENT


class Highlighter(QSyntaxHighlighter):
    """Colours a line only once it has been seen, so that a long program opens at once."""

    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self._styles = _styles()
        self._seen = range(0, 60)
        theme.signals().changed.connect(self._restyle)

    def look_at(self, first: int, count: int) -> None:
        """These lines are on the screen."""
        if first in self._seen and first + count in self._seen:
            return
        self._seen = range(max(first - 20, 0), first + count + 20)
        self._colour_seen()

    def highlightBlock(self, text: str) -> None:
        in_comment = self.previousBlockState() == _IN_COMMENT
        seen = self.currentBlock().blockNumber() in self._seen
        found = list(line_tokens(text, in_comment)) if seen or in_comment or "/*" in text else []
        self.setCurrentBlockState(_IN_COMMENT if found and found[-1][0] == "open_comment" else 0)
        if seen:
            offsets = Offsets(text)
            for kind, start, end in found:
                if kind in self._styles:
                    position = offsets.to_qt(start)
                    self.setFormat(position, offsets.to_qt(end) - position, self._styles[kind])

    def _restyle(self) -> None:
        self._styles = _styles()
        self._colour_seen()

    def _colour_seen(self) -> None:
        document = self.document()
        blocked = document.blockSignals(True)  # each line would be announced as an edit
        for number in range(self._seen.start, min(self._seen.stop, document.blockCount())):
            self.rehighlightBlock(document.findBlockByNumber(number))
        document.blockSignals(blocked)


def _styles() -> dict[str, QTextCharFormat]:
    styles = {}
    for kind in ("comment", "predicate", "builtin", "variable", "number", "string", "operator"):
        styles[kind] = QTextCharFormat()
        styles[kind].setForeground(QColor(getattr(theme.colors(), kind)))
    styles["predicate"].setFontWeight(QFont.Weight.Bold)
    return {**styles, "open_comment": styles["comment"]}


def in_comment_or_quotes(block: QTextBlock, column: int) -> bool:
    return any(
        kind in ("comment", "open_comment", "string") and start < column <= end
        for kind, start, end in line_tokens(block.text(), _starts_in_comment(block))
    )


def _brackets(block: QTextBlock) -> list[tuple[int, str]]:
    """Each bracket outside comments and quotes, with its position in Qt's units."""
    line = block.text()
    offsets = Offsets(line)
    found = line_tokens(line, _starts_in_comment(block))
    return [(block.position() + offsets.to_qt(at), line[at]) for kind, at, _ in found if kind == "bracket"]


def matching_brackets(block: QTextBlock, position: int) -> tuple[int, int | None] | None:
    """The bracket beside `position`, if any, and its partner, if it has one."""
    brackets = dict(_brackets(block))
    origin = next((at for at in (position - 1, position) if at in brackets), None)
    if origin is None:
        return None
    forward, depth = brackets[origin] in _PAIRS, 0
    for _ in range(_MAX_BRACKET_LINES):
        for at, bracket in sorted(_brackets(block), reverse=not forward):
            if at >= origin if forward else at <= origin:
                depth += 1 if (bracket in _PAIRS) == forward else -1
                if depth == 0:
                    left, right = (brackets[origin], bracket) if forward else (bracket, brackets[origin])
                    return origin, at if _PAIRS[left] == right else None
        block = block.next() if forward else block.previous()
        if not block.isValid():
            return origin, None
    return None


def line_starts(text: str, span: Span) -> list[int]:
    """Where each line that `span` touches begins. A selection that ends at a line's start leaves it out."""
    first = text.rfind("\n", 0, span.start) + 1
    return [first, *(at + 1 for at in range(span.start, span.end - 1) if text[at] == "\n")]


def toggle_comments(text: str, span: Span) -> list[tuple[Span, str]]:
    """Edits that comment the lines out, or back in if all of them are comments."""
    line = re.compile(r"([ \t]*)(% ?)?([^\n]*)")
    matches = (line.match(text, start) for start in line_starts(text, span))
    lines = [match for match in matches if match and match.group().strip()]
    if all(match.group(2) for match in lines):
        return [(Span(*match.span(2)), "") for match in lines]
    indent = min(len(match.group(1)) for match in lines)
    return [(Span(match.start() + indent, match.start() + indent), "% ") for match in lines]
