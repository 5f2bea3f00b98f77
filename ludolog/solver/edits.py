"""Changes to a program's text. Each function returns edits, and touches nothing else of the text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from fractions import Fraction
from itertools import accumulate

from ludolog.diagnostics import Span
from ludolog.errors import InputError
from ludolog.game import History, Outcome, Payoffs
from ludolog.solver.messages import plays
from ludolog.solver.results import MissingPayoff, PayoffClause, ProgramCheck
from ludolog.solver.terms import NATURE, name_term, number_term
from ludolog.solver.tokens import CLOSING, OPENING, Token, clauses, is_functor, tokens

_SYMBOL_CHARACTERS = "+-*/\\^<>=~:.?@#&$"
# An action may have one of these names, and Prolog's own use of the word must then stay.
_PROLOG_WORDS = frozenset({"true", "false", "fail", "is", "mod", "rem", "div", "xor", "count", "inf"})


@dataclass(frozen=True, order=True)
class TextEdit:
    span: Span
    text: str


class SharedPayoffError(InputError):
    """The number to change also pays elsewhere. Ask the user, then pass `everywhere=True`."""

    def __init__(self, message: str, uses: int) -> None:
        super().__init__(message)
        self.uses = uses


def apply_edits(program: str, edits: Iterable[TextEdit]) -> str:
    pieces, position = [], 0
    for edit in sorted(edits):
        pieces += [program[position : edit.span.start], edit.text]
        position = edit.span.end
    return "".join([*pieces, program[position:]])


def set_payoffs(
    check: ProgramCheck, payoffs: Mapping[History, Payoffs], *, everywhere: bool = False
) -> tuple[TextEdit, ...]:
    """Rewrite the numbers that differ from `payoffs`, in the order of the text.

    Raises `InputError` if one is computed, and `SharedPayoffError` if that would change other payoffs too.
    """
    wanted: defaultdict[PayoffClause, list[Fraction]] = defaultdict(list)
    changed: dict[PayoffClause, str] = {}
    for history, values in payoffs.items():
        outcome = check.game.node_at(history) if check.game else None
        if check.game is None or not isinstance(outcome, Outcome):
            raise InputError(
                "Only the payoffs of a playable game's outcomes can be set. Mend its errors first."
            )
        rows = zip(check.game.players, check.sources(history), outcome.payoffs, values, strict=True)
        for player, source, old, new in rows:
            wanted[source].append(new)
            if new != old:
                changed[source] = f"The payoff for {player} when {plays(check.moves(history))}"
    edits = []
    for source, which in changed.items():
        if source.number is None:
            raise InputError(f"{which} is computed by a rule. Edit the rule in the program.")
        uses, numbers = check.uses(source), wanted[source]
        old = _value_now(check, source, payoffs)
        new_numbers = set(numbers) - {old}
        if len(new_numbers) > 1:
            raise InputError(
                f"{which} shares one number with another that you changed. Write a fact for each."
            )
        if not everywhere and (len(numbers) < uses or old in numbers):
            raise SharedPayoffError(f"{which} is one number that gives {uses:,} payoffs.", uses)
        edits.append(_number_edit(check.program, source.number, new_numbers.pop()))
    return tuple(sorted(edits))


def _value_now(check: ProgramCheck, source: PayoffClause, histories: Iterable[History]) -> Fraction:
    assert check.game
    return next(
        outcome.payoffs[check.sources(history).index(source)]
        for history in histories
        if source in check.sources(history) and isinstance(outcome := check.game.node_at(history), Outcome)
    )


def _number_edit(program: str, span: Span, value: Fraction) -> TextEdit:
    joins = value < 0 and program[span.start - 1] in _SYMBOL_CHARACTERS  # `U=-1` would read as `U =- 1`
    return TextEdit(span, " " * joins + number_term(value))


def add_payoff_fact(check: ProgramCheck, missing: MissingPayoff, payoffs: Payoffs | None = None) -> TextEdit:
    """A new line after the other facts. `payoffs` has a number for each of `missing.players`; else 0."""
    values = payoffs or (Fraction(0),) * len(missing.players)
    parts = (number_term(values[part]) if isinstance(part, int) else part for part in missing.arguments)
    program, last = check.program, missing.after
    line_start = program.rfind("\n", 0, last.start) + 1
    indent = re.match(r"[ \t]*", program[line_start : last.start])
    rest_of_line = re.compile(r"[ \t]*(%[^\n]*)?(?=\n|\Z)").match(program, last.end)
    at = rest_of_line.end() if rest_of_line else last.end
    return TextEdit(Span(at, at), f"\n{indent[0] if indent else ''}{missing.predicate}({', '.join(parts)}).")


def rename(program: str, old: str, new: str) -> tuple[TextEdit, ...]:
    """Rename a player or an action wherever it is written. Both names are plain text, without quotes.

    Predicates and functors of the same name stay. An action that two players share is renamed for both.
    """
    new = new.strip()
    if not new:
        raise InputError("The new name is empty. Type one.")
    if new == old:
        return ()
    if NATURE in (old, new) and _is_mover(program, old):
        raise InputError("`nature` is the mover that stands for chance. Choose another name.")
    names = list(_constants(program))
    if any(token.name == new for token in names):
        raise InputError(
            f"The program already uses `{new}`, and the two would be mixed up. Choose another name."
        )
    if not any(token.name == old for token in names):
        raise InputError(
            f"`{old}` is a number, or is built by rules, so it cannot be renamed. Edit the text."
        )
    return rename_all(program, {old: new})


def rename_all(text: str, names: Mapping[str, str]) -> tuple[TextEdit, ...]:
    """As `rename`, for several names at once and with no check. `text` may also be a query or an answer."""
    edits, constants = [], list(_constants(text))
    for old, new in names.items():
        found = [token for token in constants if token.name == old]
        term = name_term(new)
        term = f"'{new}'" if term[0] in "-0123456789" else term  # or it could not be told from a payoff
        edits += [TextEdit(token.span, term) for token in found]
        edits += _in_comments(text, {token.text for token in found if token.kind == "quoted"}, term)
    return tuple(sorted(edits))


def edits_between(old: str, new: str) -> tuple[TextEdit, ...]:
    """The edits that turn one text into the other, each cut down to the characters that differ."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    starts, edits = list(accumulate(map(len, before), initial=0)), []
    for verdict, first, last, start, stop in SequenceMatcher(None, before, after).get_opcodes():
        gone, come = "".join(before[first:last]), "".join(after[start:stop])
        if verdict != "equal" and gone != come:
            head = _common_start(gone, come)
            tail = _common_start(gone[head:][::-1], come[head:][::-1])
            edits.append(
                TextEdit(Span(starts[first] + head, starts[last] - tail), come[head : len(come) - tail])
            )
    return tuple(edits)


def _common_start(one: str, other: str) -> int:
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _is_mover(program: str, name: str) -> bool:
    found = list(tokens(program))
    return any(
        token.name == name
        and [t.text for t in found[index - 2 : index]] in (["choice", "("], ["player", "("])
        for index, token in enumerate(found)
    )


def _constants(program: str) -> Iterator[Token]:
    """The atoms that stand alone as data."""
    for clause in clauses(program):
        if clause[0].text in (":-", "?-"):
            continue
        in_data = [False]
        for index, token in enumerate(clause):
            if token.text in OPENING:
                in_data.append(token.text == "[" or (index > 0 and _opens_arguments(clause, index - 1)))
            elif token.text in CLOSING and len(in_data) > 1:
                in_data.pop()
            elif token.is_atom and not is_functor(clause, index):
                before = clause[index - 1].text if index else ""
                is_data = before in ("=", "==", "\\=", "\\==") or (in_data[-1] and before in ("(", "[", ","))
                if is_data or token.text not in _PROLOG_WORDS:
                    yield token


def _opens_arguments(clause: Sequence[Token], index: int) -> bool:
    return clause[index].is_atom and is_functor(clause, index) and clause[index].text != "aggregate_all"


def _in_comments(program: str, quoted: set[str], term: str) -> Iterator[TextEdit]:
    """Only a quoted name is surely the name there, and not an ordinary word."""
    for token in tokens(program, comments=True):
        for old in quoted if token.kind == "comment" and "*/" not in term else ():
            for match in re.finditer(re.escape(old), token.text):
                yield TextEdit(Span(token.start + match.start(), token.start + match.end()), term)
