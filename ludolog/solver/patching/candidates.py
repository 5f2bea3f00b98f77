"""The texts that might play out to an edited game, from the smallest change to a whole rewrite."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from ludolog.errors import InputError
from ludolog.game import Game, History, Payoffs, as_matrix
from ludolog.game.edits import at_same_time, same_game
from ludolog.game.edits.grid import grid_of
from ludolog.game.edits.nodes import matching_outcomes, moves
from ludolog.game.edits.values import as_typed, formula_of, is_unset, origin_of
from ludolog.solver import edits
from ludolog.solver.lines import clause, term
from ludolog.solver.parameters import parameters
from ludolog.solver.patching.action_lists import patch_actions
from ludolog.solver.patching.listing import ListingEntry, listing_text, read_listing, replace_entries
from ludolog.solver.patching.merging import Reach, merge
from ludolog.solver.patching.tracing import ReadProgram
from ludolog.solver.terms import name_term, number_term
from ludolog.solver.writer import write_grid, write_tree

Forms = list[tuple[list[ListingEntry], list[ListingEntry]]]

_PAYING = frozenset({"finally", "payoff"})


@dataclass(frozen=True)
class CandidateText:
    program: str
    dropped: tuple[str, ...] = ()


def parameter_facts(values: Mapping[str, Fraction]) -> list[ListingEntry]:
    return [
        ListingEntry(clause(term("parameter", name_term(name), number_term(v)))) for name, v in values.items()
    ]


def candidates(read: ReadProgram, before: Game, after: Game) -> Iterator[CandidateText]:
    """`before` is the program's traced game, and `after` its edit."""
    return _Search(read, before, after, _renames(before, after)).candidates()


@dataclass(frozen=True)
class _Search:
    read: ReadProgram
    before: Game
    after: Game
    renames: Mapping[str, str]

    def candidates(self) -> Iterator[CandidateText]:
        yield from map(CandidateText, self._in_place())
        forms = self._forms()
        for reach in ("clauses", "predicates"):
            found = list(self._merges(forms, reach))
            yield from sorted(found, key=lambda one: (len(one.dropped), self._size(one.program)))
        base, theirs = forms[0][0], next(theirs for _, theirs in forms if theirs)
        if self.read.rows is None and self._payoffs_stay():
            yield self._candidate(merge(self.read.listing, base, theirs, "everything", _PAYING), forms)
        yield self._candidate(merge(self.read.listing, base, theirs, "everything"), forms)
        # Some other rule of the program no longer loads without those that went.
        yield self._candidate([*parameter_facts(self.read.values), *theirs], forms)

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

    def _merges(self, forms: Forms, reach: Reach) -> Iterator[CandidateText]:
        # A table shows which form the program has. Rules that compute the payoffs may suit either.
        for base, theirs in forms[:1] if self.read.rows else forms:
            for start, skip in self._starts(base, theirs):
                for listing in (start, *_with_players(start, base)):
                    merged = merge(listing, base if theirs else [], theirs, reach, skip)
                    yield self._candidate(merged, forms, skip)

    def _starts(
        self, base: list[ListingEntry], theirs: list[ListingEntry]
    ) -> Iterator[tuple[list[ListingEntry], frozenset[str]]]:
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
            is_unset(value)
            or ((origin := origin_of(value)) and as_typed(old[origin[0]][origin[1]]) == as_typed(value))
            for _, payoffs in self.after.outcomes()
            for value in payoffs
        )

    def _candidate(
        self, listing: list[ListingEntry], forms: Forms, tables: Collection[str] = ()
    ) -> CandidateText:
        """The clauses of `tables` are the edit's own subject, so none of them counts as dropped."""
        known = {entry.key for entry in (*listing, *(entry for base, _ in forms for entry in base))}
        tables = {*tables, self.read.rows.name} if self.read.rows else tables
        dropped = (
            e.text for e in self.read.listing if e.text and e.key not in known and e.name not in tables
        )
        return CandidateText(listing_text(listing), tuple(dropped))

    def _size(self, program: str) -> int:
        old, new = Counter(self.read.check.program.splitlines()), Counter(program.splitlines())
        return (old - new).total() + (new - old).total()


def _with_players(listing: list[ListingEntry], base: list[ListingEntry]) -> Iterator[list[ListingEntry]]:
    """Players who are not declared come in the order of their moves, which an edit may change."""
    starts = [entry for entry in listing if entry.name == "initially"]
    declared, own = (
        [e for e in base if e.name == "initially" and e.tokens[2].text == "player"],
        {e.key for e in starts},
    )
    if starts and own.isdisjoint(entry.key for entry in declared):
        yield replace_entries(
            listing, starts[:1], [*(ListingEntry(entry.text) for entry in declared), starts[0]]
        )


def _as_grid(game: Game, notes: Mapping[History, str]) -> str:
    """Empty for a game that this form cannot hold."""
    grid = grid_of(game)
    if grid is None or any(player not in grid.order for player in range(len(game.players))):
        return ""
    if any(len(history) != len(grid.order) for history, _ in game.outcomes()):
        return ""
    return write_grid(grid, notes) if same_game(grid.to_game(), game) else ""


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
