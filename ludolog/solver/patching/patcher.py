"""Tries changes to the text, smallest first, and keeps the first that plays out to the edited game."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING

from ludolog.errors import InputError
from ludolog.game import Game, History, Payoffs, as_matrix
from ludolog.game.edits import Edit, Payoff, at_same_time, same_game
from ludolog.game.edits.grid import grid_of
from ludolog.game.edits.nodes import MAX_EDITED_OUTCOMES, matching_outcomes, moves, require_editable
from ludolog.game.edits.values import Origin, as_typed, formula_of, origin_of
from ludolog.solver import edits
from ludolog.solver.lines import clause, term
from ludolog.solver.parameters import parameters, with_parameters
from ludolog.solver.patching.action_lists import patch_actions
from ludolog.solver.patching.listing import Entry, heading, listing_text, read_listing, replace_entries
from ludolog.solver.patching.merging import Reach, merge
from ludolog.solver.patching.tracing import ReadProgram, linear_formulas, read_program
from ludolog.solver.results import ProgramCheck
from ludolog.solver.terms import name_term, number_term
from ludolog.solver.writer import write_grid, write_tree
from ludolog.tasks import NEVER, CancelToken

if TYPE_CHECKING:
    from ludolog.solver.service import Solver

Forms = list[tuple[list[Entry], list[Entry]]]

_PAYING = frozenset({"finally", "payoff"})


@dataclass(frozen=True, eq=False)
class Patch:
    check: ProgramCheck
    """Of the changed program."""
    origins: Mapping[Origin, Origin] = field(default_factory=dict)
    """For each payoff that was carried over, where it was before."""
    dropped: tuple[str, ...] = ()
    """The rules that had to give way. With any, the user should see the difference first."""
    loses_parameters: bool = False
    """Some payoffs that followed a parameter are plain numbers now."""

    @property
    def program(self) -> str:
        return self.check.program

    def then(self, later: "Patch") -> "Patch":
        """Both patches as one."""
        return Patch(
            later.check,
            {new: self.origins[old] for new, old in later.origins.items() if old in self.origins},
            (*self.dropped, *later.dropped),
            self.loses_parameters or later.loses_parameters,
        )


@dataclass(frozen=True)
class _Candidate:
    program: str
    dropped: tuple[str, ...] = ()


def patch_program(solver: "Solver", check: ProgramCheck, edit: Edit, *, cancel: CancelToken = NEVER) -> Patch:
    """The program that plays out to `edit(check.game)`. Raises `InputError` if the edit cannot be made.

    Where rules compute the payoffs, they also compute those of a new action.
    """
    read = read_program(check)
    formulas, complete = ({}, True) if read.rows else linear_formulas(solver, read, cancel)
    before = read.traced(formulas)
    after = edit(before)
    require_editable(after.outcome_count)
    renames, tried = _renames(before, after), set()
    for candidate in _Search(read, before, after, renames).candidates():
        if candidate.program in tried:
            continue
        tried.add(candidate.program)
        result = (
            check if candidate.program == check.program else solver.check(candidate.program, cancel=cancel)
        )
        origins = _origins(result, after, may_compute=after.players == before.players)
        if origins is not None and _warnings(result) <= _warnings(check):
            return Patch(result, origins, candidate.dropped, not complete and _repays(read, result))
    raise InputError("The changed game could not be written as a playable program. Edit the program by hand.")


def patch_parameters(
    solver: "Solver", check: ProgramCheck, values: Mapping[str, Fraction], *, cancel: CancelToken = NEVER
) -> Patch:
    """Set these parameters, and add those that the program lacks."""
    known = {found.name for found in parameters(check.program)}
    program = with_parameters(check.program, {name: values[name] for name in values if name in known})
    if facts := _parameter_facts({name: values[name] for name in values if name not in known}):
        listing = read_listing(program)
        if last := [entry for entry in listing if entry.name == "parameter"][-1:]:
            listing = replace_entries(listing, last, [*last, *facts])
        else:  # below the comment at the top, if a blank line sets that off
            top, blank, rest = ("" if listing[0].text else listing[0].above).rpartition("\n\n")
            listing = [heading(top + blank), *facts, heading("\n" + rest), *listing[not listing[0].text :]]
        program = listing_text(listing)
    result = solver.check(program, cancel=cancel)
    if result.game is None:
        raise InputError(f"The game would not be playable with that value. {result.errors[0].message}")
    kept: dict[Origin, Origin] = {}
    if check.game and result.game.outcome_count == check.game.outcome_count <= MAX_EDITED_OUTCOMES:
        for (history, new), (was, old) in zip(result.game.outcomes(), check.game.outcomes(), strict=True):
            kept |= {
                (history, p): (was, p)
                for p, pair in enumerate(zip(new, old, strict=False))
                if pair[0] == pair[1]
            }
    return Patch(result, kept)


def _parameter_facts(values: Mapping[str, Fraction]) -> list[Entry]:
    return [Entry(clause(term("parameter", name_term(name), number_term(v)))) for name, v in values.items()]


@dataclass(frozen=True)
class _Search:
    read: ReadProgram
    before: Game
    after: Game
    renames: Mapping[str, str]

    def candidates(self) -> Iterator[_Candidate]:
        yield from map(_Candidate, self._in_place())
        forms = self._forms()
        for reach in ("clauses", "predicates"):
            found = list(self._merges(forms, reach))
            yield from sorted(found, key=lambda one: (len(one.dropped), self._size(one.program)))
        base, theirs = forms[0][0], next(theirs for _, theirs in forms if theirs)
        if self.read.rows is None and self._payoffs_stay():
            yield self._candidate(merge(self.read.listing, base, theirs, "everything", _PAYING), forms)
        yield self._candidate(merge(self.read.listing, base, theirs, "everything"), forms)
        # Some other rule of the program no longer loads without those that went.
        yield self._candidate([*_parameter_facts(self.read.values), *theirs], forms)

    def _in_place(self) -> Iterator[str]:
        """Other names, or other numbers, where they stand."""
        program, pairs = self.read.check.program, matching_outcomes(self.before, self.after)
        try:
            if self.renames:
                yield edits.apply_edits(program, edits.rename_all(program, self.renames))
            elif pairs is not None and (numbers := self._numbers(pairs)) is not None:
                changes = edits.set_payoffs(self.read.check, numbers)
                if {change.span for change in changes}.isdisjoint(
                    found.span for found in parameters(program)
                ):
                    yield edits.apply_edits(program, changes)
        except InputError:
            return

    def _numbers(self, pairs: list[tuple[History, History]]) -> dict[History, Payoffs] | None:
        old, new = dict(self.before.outcomes()), dict(self.after.outcomes())
        changed = (pair for here, there in pairs for pair in zip(old[here], new[there], strict=True))
        if any(
            as_typed(was) != as_typed(now) and (formula_of(was) or formula_of(now)) for was, now in changed
        ):
            return None
        return {here: new[there] for here, there in pairs}

    def _forms(self) -> Forms:
        """The writer's programs before and after, in each form. The one most like the program is first."""
        notes: dict[History, str] = {}
        told: set[History] = set()
        for history, payoffs in self.after.outcomes():
            origin = next(filter(None, map(origin_of, payoffs)), None)
            if origin and origin[0] not in told:
                told.add(origin[0])
                notes[history] = self.read.comments(origin[0])
        grids = _as_grid(self.before, {}), _as_grid(self.after, notes)
        trees = write_tree(self.before, {}), write_tree(self.after, notes)
        forms = [(read_listing(old), read_listing(new)) for old, new in (grids, trees) if old]
        own = {entry.key for entry in self.read.listing}
        forms.sort(key=lambda form: -sum(entry.key in own for entry in form[0] if entry.text) / len(form[0]))
        return forms

    def _merges(self, forms: Forms, reach: Reach) -> Iterator[_Candidate]:
        base, theirs = forms[0]
        for start, skip in self._starts(base, theirs):
            for listing in (start, *_with_players(start, base)):
                yield self._candidate(
                    merge(listing, base if theirs else [], theirs, reach, skip), forms, skip
                )

    def _starts(self, base: list[Entry], theirs: list[Entry]) -> Iterator[tuple[list[Entry], frozenset[str]]]:
        """The program with its own tables changed, and the predicates that a merge must then leave alone."""
        listing, rows = self.read.listing, self.read.rows
        old, new, own = (
            {e.key for e in entries if e.name == "finally"} for entries in (base, theirs, listing)
        )
        repaid = rows.patched(listing, self.after) if rows else listing if self._payoffs_stay() else None
        # A program that pays as the writer's do goes on doing so, or later edits could not merge.
        if repaid and not (rows and own == old != new):
            skip = _PAYING | {rows.name} if rows else _PAYING
            if declared := patch_actions(repaid, self.before, self.after, skip):
                yield declared[0], skip | declared[1]
            yield repaid, skip
        yield listing, frozenset()

    def _payoffs_stay(self) -> bool:
        """Whether the rules that pay now would give every payoff its formula too."""
        old = dict(self.before.outcomes())
        return all(
            _is_unset(value)
            or ((origin := origin_of(value)) and as_typed(old[origin[0]][origin[1]]) == as_typed(value))
            for _, payoffs in self.after.outcomes()
            for value in payoffs
        )

    def _candidate(self, listing: list[Entry], forms: Forms, tables: Collection[str] = ()) -> _Candidate:
        """The clauses of `tables` are the edit's own subject, so none of them counts as dropped."""
        known = {entry.key for entry in (*listing, *(entry for base, _ in forms for entry in base))}
        tables = {*tables, self.read.rows.name} if self.read.rows else tables
        dropped = (
            e.text for e in self.read.listing if e.text and e.key not in known and e.name not in tables
        )
        return _Candidate(listing_text(listing), tuple(dropped))

    def _size(self, program: str) -> int:
        old, new = Counter(self.read.check.program.splitlines()), Counter(program.splitlines())
        return (old - new).total() + (new - old).total()


def _with_players(listing: list[Entry], base: list[Entry]) -> Iterator[list[Entry]]:
    """Players who are not declared come in the order of their moves, which an edit may change."""
    starts = [entry for entry in listing if entry.name == "initially"]
    declared, own = (
        [e for e in base if e.name == "initially" and e.tokens[2].text == "player"],
        {e.key for e in starts},
    )
    if starts and own.isdisjoint(entry.key for entry in declared):
        yield replace_entries(listing, starts[:1], [*(Entry(entry.text) for entry in declared), starts[0]])


def _as_grid(game: Game, notes: Mapping[History, str]) -> str:
    """Empty for a game that this form cannot hold."""
    grid = grid_of(game)
    if grid is None or any(player not in grid.order for player in range(len(game.players))):
        return ""
    if any(len(history) != len(grid.order) for history, _ in game.outcomes()):
        return ""
    return write_grid(grid, notes) if same_game(grid.to_game(), game) else ""


def _is_unset(value: object) -> bool:
    return isinstance(value, Payoff) and value.unset


def _origins(result: ProgramCheck, wanted: Game, *, may_compute: bool) -> dict[Origin, Origin] | None:
    """None unless `result` is the game that was wanted."""
    pairs = matching_outcomes(result.game, wanted) if result.game else None
    if result.game is None or pairs is None:
        return None
    played, asked, origins = dict(result.game.outcomes()), dict(wanted.outcomes()), {}
    for here, there in pairs:
        for player, (value, target) in enumerate(zip(played[here], asked[there], strict=True)):
            by_rule = may_compute and _is_unset(target) and result.sources(here)[player].number is None
            if value != target and not by_rule:
                return None
            if origin := origin_of(target):
                origins[here, player] = origin
    return origins


def _warnings(check: ProgramCheck) -> Counter[str]:
    return Counter(found.code for found in check.diagnostics if found.code in ("unused-payoff", "singleton"))


def _repays(read: ReadProgram, result: ProgramCheck) -> bool:
    """Whether a table has taken the place of the rules that paid."""
    return (
        result is not read.check
        and replace(read, check=result, played=result.game or read.played).rows is not None
    )


def _renames(before: Game, after: Game) -> dict[str, str]:
    """The new names, if the edit changed nothing else."""
    reordered = before.players != after.players and sorted(before.players) == sorted(after.players)
    if reordered or not same_game(before, after, names=False):
        return {}
    if as_matrix(before):
        before, after = at_same_time(before), at_same_time(after)
    pairs = set(zip(before.players, after.players, strict=True))
    for (_, old), (_, new) in zip(moves(before), moves(after), strict=True):
        if sorted(old.actions) != sorted(new.actions):
            pairs |= set(zip(old.actions, new.actions, strict=True))
    return {old: new for old, new in sorted(pairs) if old != new}
