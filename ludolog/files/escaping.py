"""Keeps a name, a story or a reply as text in CSV, Markdown, LaTeX and XML."""

import csv
import html
import io
import re
from collections.abc import Iterable
from fractions import Fraction

from ludolog.game import show

_PLAIN_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?([eE][-+]?\d+)?%?")
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>|#~&$!]")
_MARKDOWN_BLOCK_START = re.compile(r"^(\d*)([-+=.)])(?=\s|$|[-=])")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_LATEX = str.maketrans(
    {
        **{sign: "\\" + sign for sign in "&%$#_{}"},
        # Braces keep a bracket or a star from being read as an argument of the line break before it.
        **{sign: "{" + sign + "}" for sign in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "`": r"\textasciigrave{}",
        "−": "$-$",
        "×": r"$\times$",
        "≈": r"$\approx$",
        "±": r"$\pm$",
        "→": r"$\rightarrow$",
        "≤": r"$\le$",
        "≥": r"$\ge$",
    }
)


def one_line(text: str) -> str:
    """`text` with each run of white space as one space, and no control characters."""
    return _UNPRINTABLE.sub("", " ".join(text.split()))


def csv_cell(value: object) -> str:
    """A cell that no spreadsheet runs as a formula. Numbers stay numbers."""
    if not isinstance(value, str):
        if isinstance(value, Fraction):
            return show(value)
        return "" if value is None else csv_cell(str(value))
    is_formula = value.startswith(("\t", "\r")) or value.lstrip().startswith(_FORMULA_STARTS)
    return "'" + value if is_formula and not _PLAIN_NUMBER.fullmatch(value) else value


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """A whole CSV file, with every cell passed through `csv_cell`."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows([csv_cell(value) for value in row] for row in rows)
    return buffer.getvalue()


def for_spreadsheets(text: str) -> str:
    """Excel reads accents as UTF-8 only after a byte-order mark."""
    return text if text.isascii() else "\ufeff" + text


def markdown_text(text: str) -> str:
    """One line that is safe in a paragraph, a heading or a table cell."""
    return _MARKDOWN_BLOCK_START.sub(r"\1\\\2", _MARKDOWN_SIGNS.sub(r"\\\g<0>", one_line(text)))


def latex_text(text: str) -> str:
    """One line that is safe in LaTeX's text mode."""
    return one_line(text).translate(_LATEX)


def xml_text(text: str) -> str:
    """Safe between tags and in a quoted attribute, in SVG and in HTML."""
    return html.escape(_UNPRINTABLE.sub("", text))
