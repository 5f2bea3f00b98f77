"""Diagnostics for what is found before a program runs."""

import difflib
from collections.abc import Iterator, Mapping, Sequence

from ludolog.diagnostics import Diagnostic, Severity, Span
from ludolog.solver.limits import MAX_NESTING, MAX_PROGRAM_CHARACTERS
from ludolog.solver.messages import shortened
from ludolog.solver.predicates import BUILT_INS, LANGUAGE
from ludolog.solver.syntax import CONSTRAINTS_HINT, syntax_diagnostics
from ludolog.solver.tokens import tokens
from ludolog.worker import Json

MAX_LOAD_DIAGNOSTICS = 200
Defined = Mapping[tuple[str, int], Span]
"""The first clause of each predicate."""

_ONLY_PURE = (
    "A program may call its own predicates and pure built-ins: comparison, arithmetic, lists, findall/3."
)
_LOWER_CASE = "Start a clause with a name in lower case, and end each clause with a full stop."
# `{}` stands for the text at the issue's place.
_FIXED: dict[str, tuple[Severity, str, str, str]] = {
    "singleton": (
        "warning",
        "singleton",
        "The variable `{}` appears only once in its clause.",
        "Check its spelling. If its value does not matter, write `_{}`; if it is a name, write `'{}'`.",
    ),
    "variable_goal": (
        "error",
        "forbidden",
        "`{}` is a variable, so nobody can tell what it would call.",
        "Call a predicate by its name.",
    ),
    "not_a_goal": (
        "error",
        "bad-clause",
        "`{}` is not a goal.",
        "Call a predicate, or compare with = or is.",
    ),
    "not_one_goal": ("error", "syntax", "A query is one goal.", "Join several with commas, not full stops."),
    "not_a_head": ("error", "bad-clause", "`{}` is neither a fact nor a rule.", _LOWER_CASE),
    "symbolic_head": (
        "error",
        "bad-clause",
        "`{}` is neither a fact nor a rule.",
        "End each fact with a full stop and a space or a new line, not a comma, and write rules with `:-`.",
    ),
    "built_in_head": (
        "error",
        "bad-clause",
        "`{}` would redefine one of Prolog's own predicates.",
        "Give it another name.",
    ),
    "single_sided": (
        "error",
        "bad-clause",
        "Rules with `=>` (single-sided unification) are not supported.",
        "Write `Head :- !, Body.` in place of `Head => Body.`, or one rule with `( Test -> Then ; Else )`.",
    ),
    "dict": (
        "error",
        "forbidden",
        "Dicts such as `{}` are not supported.",
        "Write a fact for each key, such as `price(high, 4).`, and call that in place of `Dict.key`.",
    ),
    "solver_repeated": (
        "note",
        "solver-clause",
        "Ludolog already supplies this clause of the solver, so the copy is left out.",
        "You can remove it.",
    ),
    "solver_redefined": (
        "warning",
        "solver-clause",
        "Ludolog supplies game/2, so this clause is left out.",
        "Remove it, or give it another name.",
    ),
}
_DIRECTIVES = {
    "table": (
        "Tabling (`:- table`) is not supported.",
        "Remove it, and make sure that no rule calls itself in a circle. "
        "For a symmetric relation, write `near(X, Y) :- link(X, Y) ; link(Y, X).`",
    ),
    "library(clpfd)": ("Constraints of library(clpfd) are not supported.", CONSTRAINTS_HINT),
    "op": (
        "This operator cannot be declared.",
        "Declare each new name in a directive of its own, and leave Prolog's own operators as they are.",
    ),
}
_UNREAD = ("syntax", "nesting", "single_sided")


def program_too_large(program: str) -> Diagnostic:
    message = f"The program has {len(program):,} characters; the limit is {MAX_PROGRAM_CHARACTERS:,}."
    return Diagnostic("error", "program-size", Span(0, 0), message, "Compute payoffs by a rule, not a table.")


def load_diagnostics(program: str, reply: Json) -> tuple[Diagnostic, ...]:
    """In the order of the text. `reply` has Prolog's issues, and the predicates that are defined."""
    issues: list[Json] = reply["issues"]
    if any(issue["kind"] in _UNREAD for issue in issues):
        # What seems to be missing may well be in a clause that could not be read.
        issues = [issue for issue in issues if issue["kind"] not in ("missing", "undefined")]
    issues = sorted(issues, key=lambda issue: issue["kind"] in ("singleton", "solver_repeated"))
    defined = {(name, arity): Span(start, end) for name, arity, start, end in reply["defined"]}
    found = [d for issue in issues[:MAX_LOAD_DIAGNOSTICS] for d in _diagnostics(program, issue, defined)]
    return tuple(sorted(found, key=lambda diagnostic: diagnostic.span.start))


def _diagnostics(program: str, issue: Json, defined: Defined) -> Iterator[Diagnostic]:
    kind, span = issue["kind"], Span(min(issue["from"], len(program)), min(issue["to"], len(program)))
    name, arity = issue.get("name", ""), issue.get("arity", 0)
    if kind == "syntax":
        yield from syntax_diagnostics(program, span, issue["at"], issue["reason"])
    elif kind == "nesting":
        first = next(tokens(span.of(program)), None)
        start = span.start + (first.start if first else 0)
        message = f"This clause is nested more than {MAX_NESTING:,} deep."
        yield Diagnostic(
            "error", "program-size", Span(start, span.end), message, "Split it into smaller ones."
        )
    elif kind == "undefined":
        hint = (
            _suggestion(name, arity, [*defined, ("game", 2), ("holds", 2), *BUILT_INS])
            or "Define it, or remove the call."
        )
        yield Diagnostic("error", "undefined", span, f"{shortened(name)}/{arity} is not defined.", hint)
    elif kind == "missing":
        yield _missing(name, arity, defined)
    elif kind == "forbidden":
        yield Diagnostic(
            "error", "forbidden", span, f"{name}/{arity} is not allowed.", _instead(name, arity, defined)
        )
    elif kind == "directive":
        yield Diagnostic("error", "directive", span, *_directive_words(name, span.of(program)))
    elif kind == "lambda":
        names = ", ".join(Span(*place).of(program) for place in issue["variables"])
        message = f"This lambda uses its rule's `{names}`, which stock SWI-Prolog takes for a new variable."
        hint = f"It would give another game there. To share the variable, start it with `{{{names}}}/`."
        yield Diagnostic("warning", "lambda", span, message, hint)
    elif kind == "sandbox":
        message = f"SWI-Prolog's sandbox does not allow `{shortened(name)}`."
        yield Diagnostic("error", "forbidden", span, message, _ONLY_PURE)
    else:
        severity, code, message, hint = _FIXED[kind]
        text = shortened(span.of(program))
        yield Diagnostic(severity, code, span, message.replace("{}", text), hint.replace("{}", text))


def _directive_words(subject: str, text: str) -> tuple[str, str]:
    if subject in _DIRECTIVES:
        return _DIRECTIVES[subject]
    if subject.startswith("library("):
        return f"A game cannot load {shortened(subject)}.", f"Remove the line. {_ONLY_PURE}"
    hint = "Remove it. A program holds facts, rules, and `discontiguous`, `dynamic` or `op` declarations."
    return f"The directive `{shortened(text)}` is not allowed, and was not run.", hint


def _nearest(name: str, arity: int, known: Sequence[tuple[str, int]]) -> tuple[str, int] | None:
    names = {other.lower() for other, _ in known}
    close = difflib.get_close_matches(name.lower()[:100], names, n=1, cutoff=0.7)
    matches = [entry for entry in known if [entry[0].lower()] == close and entry != (name, arity)]
    return min(matches, key=lambda entry: abs(entry[1] - arity), default=None)


def _suggestion(name: str, arity: int, known: Sequence[tuple[str, int]]) -> str:
    near = _nearest(name, arity, known)
    if near is None:
        return ""
    return f"Did you mean {near[0]}/{near[1]}?" + (" Count the arguments." if near[0] == name else "")


def _missing(name: str, arity: int, defined: Defined) -> Diagnostic:
    about = LANGUAGE.get((name, arity))
    hint = f"Add it, for example: {about.example}" if about else "Add a fact or a rule for it."
    if near := _nearest(name, arity, [entry for entry in defined if entry not in LANGUAGE]):
        hint = f"Did you mean {near[0]}/{near[1]} to be that? If not: {hint}"
    span = defined[near] if near else Span(0, 0)
    return Diagnostic(
        "error", "missing-predicate", span, f"The program does not define {name}/{arity}.", hint
    )


def _instead(name: str, arity: int, defined: Defined) -> str:
    if name.startswith(("random", "maybe")):
        return "For chance, give the player `nature` legal moves, and their odds with probability/3."
    if name.startswith(("assert", "retract", "nb_", "b_")):
        return "Keep what changes in fluents, with effect/3 and abnormal/3."
    if (name, arity) in (("format", 3), ("term_to_atom", 2), ("with_output_to", 2)):
        return "To build a name from parts, write `atomic_list_concat([A, B], Name)`."
    if name.startswith(("catch", "throw", "must_be")):
        return "Test the value first, with `( Test -> Then ; Else )` or assertion/1."
    if name.endswith("_dict"):
        return _FIXED["dict"][3]
    if name.startswith(("write", "print", "format")) or name == "nl":
        return "Remove it: a game prints nothing. Use a query to look at values."
    return f"{_suggestion(name, arity, list(defined))} {_ONLY_PURE}".lstrip()
