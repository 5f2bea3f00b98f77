"""One kind of finding for the editor, the command line and the repair prompt."""

from dataclasses import dataclass
from typing import Any, Literal

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True, order=True)
class Span:
    """Offsets in code points from the start of a text; `end` is not included."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


def line_and_column(text: str, offset: int) -> tuple[int, int]:
    """Both count characters from 1; a tab is one character."""
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)


@dataclass(frozen=True)
class Diagnostic:
    """`span` lies in the program. A finding about the whole program has the empty span at its start."""

    severity: Severity
    code: str
    span: Span
    message: str
    hint: str = ""

    def to_json(self, program: str) -> dict[str, Any]:
        line, column = line_and_column(program, self.span.start)
        end_line, end_column = line_and_column(program, self.span.end)
        return {
            "severity": self.severity,
            "code": self.code,
            "line": line,
            "column": column,
            "end_line": end_line,
            "end_column": end_column,
            "message": self.message,
            "hint": self.hint,
        }

    def describe(self, program: str) -> str:
        line, column = line_and_column(program, self.span.start)
        return f"{line}:{column}: {self.severity}: {self.message} {self.hint}".rstrip() + f" [{self.code}]"
