"""Names the formats that Ludolog does not read, so that none is parsed as Prolog."""

import re

from ludolog.errors import InputError

_RETYPE = "Give the game as a Gambit .efg or .nfg file, or its payoff matrix as CSV."
_REWRITE = "Describe the game in English and formalize that, or write it in Ludolog's game language."
_AS_STORY = "If it tells a story, `ludolog formalize` makes a game from it."
_XML = r"(?:<[?!][^>]*+>\s*+)*+"
_LISP = r"(?:(?:;|//)[^\n]*+\s*+)*+\(\s*"

# Each is matched at the start of the text.
_FORMATS = (
    (_XML + r"<(?:gte|extensiveForm|strategicForm)\b", "in Game Theory Explorer's XML format", _RETYPE),
    (_XML + r"<gambit\b", "a workbook of Gambit's window (.gbt)", "Export it there as .efg or .nfg."),
    (_XML + r"<svg\b", "an SVG picture", "Open the file that it was drawn from."),
    (r"<!doctype html|" + _XML + r"<html\b", "a web page", _AS_STORY),
    (_XML + r"<[a-z]", "an XML file", _RETYPE),
    (_LISP + r"(?:role|init|base|input|<=)\s", "in GDL, the Game Description Language", _REWRITE),
    (_LISP + r'(?:game|define|match)\s+"', "in Ludii's game language", _REWRITE),
    (_LISP + r"define\s*\(", "in PDDL, the planning language", _REWRITE),
    (r"#B?AGG\b", "an action-graph game", "Write it from Gambit as .nfg."),
    (r"(?:#[^\n]*+\s*+)*+GAMEDEF\b", "a poker game in the ACPC's format", _RETYPE),
    (r"(?://[^\n]*+\s*+)*+(?:smg|csg|tptg)\s*\n", "a model for PRISM-games", _RETYPE),
    (r"%PDF-", "a PDF document", _AS_STORY),
    (r"\{\\rtf", "an RTF document", _AS_STORY),
    (r"(?:%[^\n]*+\s*+)*+\\(?:documentclass|begin|usepackage|section)\b", "a LaTeX document", _AS_STORY),
    (r'\{\s*"(?:cells|nbformat)"', "a Jupyter notebook", _RETYPE),
    (r"(?:#[^\n]*+\s*+)*+(?:import \w[\w., ]*\n|from [\w.]+ import )", "a Python program", _RETYPE),
)
_PREFIX_LENGTH = 20_000


def refuse_other_format(text: str, name: str) -> None:
    """Raises `InputError` if `text` is in a known format that is not read."""
    start = text[:_PREFIX_LENGTH].lstrip()
    for pattern, kind, way_out in _FORMATS:
        if re.match(pattern, start, re.IGNORECASE):
            raise InputError(f"{name} is {kind}, which Ludolog does not read as a game. {way_out}")
    if not name.lower().endswith(".pl") and _is_infix_gdl(text):
        raise InputError(
            f"{name} is in GDL, the Game Description Language, which Ludolog does not read. {_REWRITE}"
        )


def _is_infix_gdl(text: str) -> bool:
    """It looks like Prolog, so a .pl file is left to open, and be rewritten in the editor."""
    heads = set(re.findall(r"^[a-z]+", text, re.MULTILINE))
    return {"role", "next", "terminal"} <= heads and "finally" not in heads
