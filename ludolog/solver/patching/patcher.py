"""Tries changes to the text, smallest first, and keeps the first that plays out to the edited game."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING

from ludolog.errors import InputError
from ludolog.game import Game, History
from ludolog.game.edits import Edit
from ludolog.game.edits.nodes import MAX_EDITED_OUTCOMES, matching_outcomes, require_editable
from ludolog.game.edits.values import Origin, formula_of, is_unset, origin_of
from ludolog.solver.formulas import read_formula
from ludolog.solver.parameters import parameters, with_parameters
from ludolog.solver.patching.candidates import candidates, parameter_facts
from ludolog.solver.patching.listing import heading, listing_text, read_listing, replace_entries
from ludolog.solver.patching.tracing import ReadProgram, linear_formulas, read_program
from ludolog.solver.results import ProgramCheck
from ludolog.tasks import NEVER, CancelToken

if TYPE_CHECKING:
    from ludolog.solver.service import Solver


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


def patch_program(solver: "Solver", check: ProgramCheck, edit: Edit, *, cancel: CancelToken = NEVER) -> Patch:
    """The program that plays out to `edit(check.game)`. Raises `InputError` if the edit cannot be made.

    Where rules compute the payoffs, they also compute those of a new action.
    """
    read = read_program(check)
    formulas, complete = ({}, True) if read.rows else linear_formulas(solver, read, cancel)
    before = read.traced(formulas)
    after = edit(before)
    require_editable(after.outcome_count)
    tried = set()
    for candidate in candidates(read, before, after):
        if candidate.program in tried:
            continue
        tried.add(candidate.program)
        result = (
            check if candidate.program == check.program else solver.check(candidate.program, cancel=cancel)
        )
        origins = _origins(result, after, may_compute=after.players == before.players)
        if origins is None or result.game is None or not _warnings(result) <= _warnings(check):
            continue
        changed = ReadProgram(result, result.game)
        if not read.values or _has_formulas(changed, after):
            return Patch(result, origins, candidate.dropped, not complete and changed.rows is not None)
    raise InputError("The changed game could not be written as a playable program. Edit the program by hand.")


def patch_parameters(
    solver: "Solver", check: ProgramCheck, values: Mapping[str, Fraction], *, cancel: CancelToken = NEVER
) -> Patch:
    """Set these parameters, and add those that the program lacks."""
    known = {found.name for found in parameters(check.program)}
    program = with_parameters(check.program, {name: values[name] for name in values if name in known})
    if facts := parameter_facts({name: values[name] for name in values if name not in known}):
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


def _origins(result: ProgramCheck, wanted: Game, *, may_compute: bool) -> dict[Origin, Origin] | None:
    """None unless `result` is the game that was wanted."""
    pairs = matching_outcomes(result.game, wanted) if result.game else None
    if result.game is None or pairs is None:
        return None
    played, asked, origins = dict(result.game.outcomes()), dict(wanted.outcomes()), {}
    for here, there in pairs:
        for player, (value, target) in enumerate(zip(played[here], asked[there], strict=True)):
            by_rule = may_compute and is_unset(target) and result.sources(here)[player].number is None
            if value != target and not by_rule:
                return None
            if origin := origin_of(target):
                origins[here, player] = origin
    return origins


def _warnings(check: ProgramCheck) -> Counter[str]:
    return Counter(found.code for found in check.diagnostics if found.code in ("unused-payoff", "singleton"))


def _has_formulas(result: ReadProgram, wanted: Game) -> bool:
    """A formula may have the value of the number that it replaces, and one play cannot tell them apart."""
    asked = dict(wanted.outcomes())
    computed = {None, *(found.span for found in parameters(result.check.program))}

    def is_written(history: History, player: int, formula: str) -> bool:
        if result.rows is None:
            return not formula or result.check.sources(history)[player].number in computed
        tidied = formula and read_formula(formula, result.values).formula
        return formula_of(result.rows.written(history, player)) == tidied

    return all(
        is_written(here, player, formula_of(value))
        for here, there in matching_outcomes(result.played, wanted) or ()
        for player, value in enumerate(asked[there])
    )
