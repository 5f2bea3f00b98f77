"""Syntax errors, with the likely cause. Prolog says where it gave up, which is often past the slip."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ludolog.diagnostics import Diagnostic, Span
from ludolog.solver.messages import shortened
from ludolog.solver.tokens import CLOSING, OPENING, Token, tokens

_MAX_TOKENS = 20_000
_MAX_SLIPS = 20
_REASONS = {
    "operator_expected": ("a comma or an operator is missing", "Separate arguments and goals with commas."),
    "operator_clash": ("two operators clash", "Add brackets, or end the clause before with a full stop."),
    "operator_balance": ("an operator has nothing on one side", "Remove it, or add what is missing."),
    "end_of_clause": (
        "the clause ends too early",
        "Remove a comma before the full stop, or finish the clause.",
    ),
    "end_of_file": ("the last clause is not finished", "End it with a full stop."),
    "cannot_start_term": ("a term is missing", "Look for a doubled comma or a stray bracket."),
    "quoted_punctuation": ("a term is missing", "Look for a doubled comma or a stray bracket."),
    "spaced_digits": ("two numbers have only a space between them", "Put a comma between them."),
    "illegal_number": ("this is not a number", "Write numbers such as 3, -0.5 or 1r3."),
    "quasi_quotation": ("quasi quotations are not allowed", "Remove it."),
    "undefined_char_escape": ("a backslash starts an unknown escape", "Double the backslash."),
}
CONSTRAINTS_HINT = "Compute with `is`, compare with <, =< or =:=, and list a range with between/3."
_CONSTRAINTS = ("#=", "#\\=", "#<", "#>", "#=<", "#>=")
_UNKNOWN = ("Prolog cannot read this", "Check the brackets, commas and full stop of this clause.")
_STRAY = {
    **dict.fromkeys("‘’“”«»", ("a curly quote", "Use straight quotes: 'like this'.")),
    **dict.fromkeys("−–—", ("a dash in place of a minus sign", "Type the keyboard's minus: -3.")),
    **dict.fromkeys(
        "'\"", ("a quote is never closed", "Close it. Inside quotes, write an apostrophe as \\'.")
    ),
    **dict.fromkeys("$€£", ("a currency sign", "Write payoffs as plain numbers.")),
    "//": ("`//` does not start a comment in Prolog", "Start comments with %."),
    "#": ("`#` does not start a comment in Prolog", "Start comments with %."),
    "`": ("a code fence is not Prolog", "Remove the ``` lines."),
    "#=": ("constraints of library(clpfd) are not supported", CONSTRAINTS_HINT),
    "@": ("a stray `@`", "Remove it."),
    "<=": ("Prolog has no `<=`", "Write =<."),
    "!": ("Prolog has no `!=`", "Write \\= for terms, or =\\= for numbers."),
}
_NO_STOP = (
    "a full stop is missing",
    "End each clause with a full stop, and join a rule's goals with commas.",
)

Slip = tuple[Span, tuple[str, str]]


def syntax_diagnostics(program: str, region: Span, at: int, reason: str) -> Iterator[Diagnostic]:
    """`region` is the text that Prolog skipped, and `at` the place where it gave up."""
    text = region.of(program)
    found = [token for token, _ in zip(tokens(text, comments=True), range(_MAX_TOKENS), strict=False)]
    code = [token for token in found if token.kind != "comment"]
    slips = [] if reason in ("spaced_digits", "quasi_quotation") else _slips(text, found, code)
    for span, (what, hint) in slips[:_MAX_SLIPS] or [_as_reported(code, at - region.start, reason)]:
        place = Span(region.start + span.start, region.start + span.end)
        yield Diagnostic("error", "syntax", place, f"Syntax error: {what}.", hint)


def _as_reported(code: Sequence[Token], at: int, reason: str) -> Slip:
    what, hint = _REASONS.get(reason, _UNKNOWN)
    if not code:
        return Span(0, 0), (what, hint)
    token = code[-1] if reason == "end_of_file" else next((t for t in code if t.end > at), code[-1])
    return token.span, (f"{what}, near `{shortened(token.text, 30)}`", hint)


def _slips(text: str, found: Sequence[Token], code: Sequence[Token]) -> list[Slip]:
    last = found[-1] if found else None
    if last and last.text.startswith("/*") and not last.text[2:].endswith("*/"):
        return [(Span(last.start, last.start + 2), ("a comment is never closed", "Close it with */."))]
    return _stray_marks(text, code) or _missing_stops(text, code) or _bracket_slips(code) or _name_slips(code)


def _stray_marks(text: str, code: Sequence[Token]) -> list[Slip]:
    """The first on each line."""
    slips: list[Slip] = []
    line_end = -1
    for before, token in pairwise([None, *code]):
        assert token
        if token.start < line_end or token.kind not in ("mark", "symbol", "string"):
            continue
        mark = "//" if token.text.startswith("//") else "#" if token.text[0] == "#" else token.text
        mark = "#=" if token.text in _CONSTRAINTS else mark
        mark = "`" if text.startswith("```", token.start) else mark
        divides = mark == "//" and before and before.kind != "end" and before.text not in (",", ":-")
        if divides and before and "\n" not in text[before.end : token.start]:
            continue
        cause = _STRAY.get(mark) or _invisible(mark)
        if cause and (mark != "!" or text.startswith("!=", token.start)):
            slips.append((token.span, cause))
            line_end = text.find("\n", token.start) % (len(text) + 1)
    return slips


def _invisible(mark: str) -> tuple[str, str] | None:
    """Web pages, terminals and joined files leave these behind."""
    if len(mark) > 1 or mark.isprintable():
        return None
    return f"an invisible character (U+{ord(mark):04X})", "Delete it, or type the line again."


def _missing_stops(text: str, code: Sequence[Token]) -> list[Slip]:
    slips, depth = [], 0
    for token, following in pairwise([*code, None]):
        assert token
        depth += (token.text in OPENING) - (token.text in CLOSING)
        complete = token.text in (*CLOSING, "!") or token.kind in ("number", "variable", "quoted")
        if depth or not (complete or (token.kind == "atom" and following is None)):
            continue
        starts_anew = following and (following.kind == "atom" or following.text == ":-")
        apart = following and ("\n" in text[token.end : following.start] or token.text == ")")
        if following is None or (starts_anew and apart and not _continues(text, token, following)):
            slips.append((token.span, _NO_STOP))
    return slips


def _continues(text: str, token: Token, following: Token) -> bool:
    if following.text == ":-":
        return "\n" not in text[token.end : following.start]
    return following.text in ("is", "mod", "rem", "div", "rdiv", "xor")


def _bracket_slips(code: Sequence[Token]) -> list[Slip]:
    opened: list[Token] = []
    for token in code:
        if token.text in OPENING:
            opened.append(token)
        elif token.text in CLOSING and (
            not opened or OPENING.index(opened.pop().text) != CLOSING.index(token.text)
        ):
            return [(token.span, (f"this `{token.text}` closes nothing", "Remove it, or open it earlier."))]
    return [(t.span, (f"this `{t.text}` is never closed", "Add the closing bracket.")) for t in opened[-1:]]


def _name_slips(code: Sequence[Token]) -> list[Slip]:
    if len(code) > 3 and all(token.kind in ("atom", "variable") for token in code[:3]):
        return [(Span(code[0].start, code[2].end), ("these words are not Prolog", "Start a comment with %."))]
    for token, following in pairwise(code):
        touching = token.end == following.start
        if token.kind == "variable" and following.text == "(" and touching:
            return [
                (
                    token.span,
                    (f"`{token.text}` starts with a capital", "Start a predicate's name in lower case."),
                )
            ]
        if token.kind == "atom" and following.text == "(" and token is code[0] and not touching:
            return [(token.span, ("there is a space before the bracket", f"Write `{token.text}(`."))]
    return []
