"""A program's game with payoffs that know their formula and their place, ready for an edit."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from ludolog.errors import InputError
from ludolog.game import Game, History, Node, Outcome, Payoffs
from ludolog.game.edits.nodes import node_at, rebuilt, require_editable
from ludolog.game.edits.values import Origin, Payoff, formula_of
from ludolog.solver.parameters import parameters, with_parameters
from ludolog.solver.patching.listing import ListingEntry, read_listing
from ludolog.solver.patching.table import PayoffRows, find_rows
from ludolog.solver.results import ProgramCheck
from ludolog.solver.terms import name_term, number_term
from ludolog.tasks import CancelToken

if TYPE_CHECKING:
    from ludolog.solver.service import Solver

_MOST_PARAMETERS_PROBED = 8


@dataclass(frozen=True, eq=False)
class ReadProgram:
    check: ProgramCheck
    played: Game

    @cached_property
    def listing(self) -> list[ListingEntry]:
        return read_listing(self.check.program)

    @cached_property
    def values(self) -> dict[str, Fraction]:
        return {parameter.name: parameter.value for parameter in parameters(self.check.program)}

    @cached_property
    def rows(self) -> PayoffRows | None:
        return find_rows(self.check, self.listing, self.values)

    def comments(self, history: History) -> str:
        """Those of the clauses that pay this outcome and no other."""
        if self.rows:
            entries = [self.rows.places[history, player].entry for player in range(len(self.played.players))]
        else:
            starts = (source.clause.start for source in self.check.sources(history))
            entries = [self._own_clauses[start] for start in starts if start in self._own_clauses]
        return "\n".join(filter(None, (entry.comments for entry in dict.fromkeys(entries))))

    @cached_property
    def _own_clauses(self) -> dict[int | None, ListingEntry]:
        paying = (
            {source.clause.start for source in self.check.sources(at)} for at, _ in self.played.outcomes()
        )
        uses = Counter[int | None](start for starts in paying for start in starts)
        return {
            entry.start: entry
            for entry in self.listing
            if uses[entry.start] == 1 and entry.name != "parameter"
        }

    def traced(self, formulas: Mapping[Origin, str]) -> Game:
        """`formulas` stand in where the program has no table."""

        def trace(history: History, node: Node) -> Node:
            if isinstance(node, Outcome):
                return Outcome(tuple(payoff(v, (history, player)) for player, v in enumerate(node.payoffs)))
            return node

        def payoff(value: Fraction, origin: Origin) -> Payoff:
            return Payoff(
                value,
                formula_of(self.rows.written(*origin)) if self.rows else formulas.get(origin, ""),
                origin,
            )

        return rebuilt(self.played, trace)


@lru_cache(maxsize=1)
def read_program(check: ProgramCheck) -> ReadProgram:
    if check.game is None:
        raise InputError("Only a playable game can be changed this way. Mend the program's errors first.")
    require_editable(check.game.outcome_count)
    return ReadProgram(check, check.game)


def written_payoffs(check: ProgramCheck, history: History) -> Payoffs:
    """An outcome's payoffs, with the formulas that its own clause gives them."""
    read = read_program(check)
    outcome = node_at(read.played, history)
    if not isinstance(outcome, Outcome):
        raise InputError("Only an outcome has payoffs. Select one.")
    rows = read.rows if read.values else None
    return tuple(rows.written(history, p) for p in range(len(outcome.payoffs))) if rows else outcome.payoffs


def linear_formulas(
    solver: "Solver", read: ReadProgram, cancel: CancelToken
) -> tuple[dict[Origin, str], bool]:
    """Formulas for the payoffs that rules compute, found by playing the game with other parameter values.

    Only those that are linear in the parameters are found. The flag says that no other depends on them.
    """
    names = list(read.values)
    if not names or len(names) > _MOST_PARAMETERS_PROBED:
        return {}, not names
    # Small steps keep clear of the point where a rule takes another branch; the large ones look for it.
    step = Fraction(1, 1024)
    trials = [{name: step} for name in names]
    trials += [
        {name: sign * (abs(read.values[name]) + n) for n, name in enumerate(names, 2)} for sign in (1, -1)
    ]
    usual, changes = _paid(read.played), list[dict[Origin, Fraction]]()
    for trial in trials:
        program = with_parameters(read.check.program, {n: read.values[n] + by for n, by in trial.items()})
        game = solver.check(program, cancel=cancel).game
        paid = _paid(game) if game and game.outcome_count == read.played.outcome_count else {}
        if paid.keys() != usual.keys():
            if len(changes) < len(names):
                return {}, False
            paid = {}
        changes.append({origin: value - usual[origin] for origin, value in paid.items()})
    formulas, complete = {}, True
    for origin, value in usual.items():
        slopes = {name: change[origin] / step for name, change in zip(names, changes, strict=False)}
        tested = (pair for pair in zip(trials, changes, strict=True) if pair[1])
        if any(change[origin] != sum(slopes[n] * by for n, by in trial.items()) for trial, change in tested):
            complete = False
        elif any(slopes.values()):
            formulas[origin] = _linear(value - sum(slopes[n] * read.values[n] for n in names), slopes)
    return formulas, complete


def _paid(game: Game) -> dict[Origin, Fraction]:
    return {(history, p): value for history, payoffs in game.outcomes() for p, value in enumerate(payoffs)}


def _linear(constant: Fraction, slopes: Mapping[str, Fraction]) -> str:
    terms = [number_term(constant)] if constant else []
    for name, slope in slopes.items():
        factor = "" if slope == 1 else "-" if slope == -1 else f"{number_term(slope)} * "
        terms += [factor + name_term(name)] if slope else []
    return " + ".join(sorted(terms, key=lambda term: term.startswith("-"))).replace("+ -", "- ")
