"""Carries the difference between two written programs over to a third, as a three-way merge does."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Literal

from ludolog.solver.patching.listing import (
    DIRECTIVE,
    ListingEntry,
    Predicate,
    heading,
    reachable,
    replace_entries,
)

Reach = Literal["clauses", "predicates", "everything"]
"""What gives way: only clauses that are in the base; a whole predicate that has to change; all the rules."""

RULES: tuple[Predicate, ...] = (
    ("initial", 1),
    ("initially", 2),
    ("legal", 2),
    ("effect", 3),
    ("abnormal", 3),
    ("final", 1),
    ("finally", 2),
    ("probability", 3),
    ("view", 3),
)
_NEVER_REPLACED = frozenset({DIRECTIVE, "title", "parameter"})


def merge(
    ours: list[ListingEntry],
    base: Sequence[ListingEntry],
    theirs: Sequence[ListingEntry],
    reach: Reach,
    skip: Collection[str] = (),
) -> list[ListingEntry]:
    """`base` and `theirs` are the writer's programs before and after an edit. `skip` names what stays."""
    own, old, new = _by_name(ours), _by_name(base), _by_name(theirs)
    listing = ours
    for name in dict.fromkeys([*new, *old, *(name for name, _ in RULES)]):
        whole = reach == "everything" and name not in _NEVER_REPLACED
        if name in skip or (not whole and _keys(old[name]) == _keys(new[name])):
            continue
        mine = own[name]
        gone, there = set(_keys(old[name])) - set(_keys(new[name])), set(_keys(mine))
        if whole or (reach == "predicates" and not gone <= there):
            listing = _put(listing, mine, _reusing(mine, new[name]), theirs)
        elif gone <= there and (mine or not old[name]):
            known = set(_keys([*old[name], *new[name]]))
            shared = [entry for entry in mine if entry.key in known]
            absent = set(_keys(old[name])) - there
            merged = _reusing(shared, [entry for entry in new[name] if entry.key not in absent])
            listing = _put(listing, shared or mine[-1:], merged if shared else [*mine[-1:], *merged], theirs)
    return _with_headings(_without_unused(ours, _with_helpers(listing, ours, theirs)), base, theirs, skip)


def _by_name(listing: Iterable[ListingEntry]) -> defaultdict[str, list[ListingEntry]]:
    groups = defaultdict(list)
    for entry in listing:
        if entry.text:
            groups[entry.name].append(entry)
    return groups


def _keys(entries: Iterable[ListingEntry]) -> list[tuple[object, ...]]:
    return [entry.key for entry in entries]


def _reusing(mine: Sequence[ListingEntry], wanted: Sequence[ListingEntry]) -> list[ListingEntry]:
    """`wanted`, as the program spells it. A changed clause gets the comments of the one it replaces."""
    spelled, staying = {entry.key: entry for entry in mine}, set(_keys(wanted))
    entries = []
    for _, first, last, start, stop in SequenceMatcher(None, _keys(mine), _keys(wanted), False).get_opcodes():
        leaving = (entry for entry in mine[first:last] if entry.key not in staying)
        for entry in wanted[start:stop]:
            if entry.key in spelled and entry.comments.split() in ([], spelled[entry.key].comments.split()):
                entries.append(spelled.pop(entry.key))
            elif not entry.above and (before := next(leaving, None)) and before.name != "payoff":
                entries.append(before.reading(entry.text))
            else:
                entries.append(replace(entry, start=None))
    return entries


def _put(
    listing: list[ListingEntry],
    old: Sequence[ListingEntry],
    new: Sequence[ListingEntry],
    theirs: Sequence[ListingEntry],
) -> list[ListingEntry]:
    """In the place of `old`. With none, where the writer has them: after the predicate that comes before."""
    if old or not new:
        return replace_entries(listing, old, new) if old else listing
    first = next(index for index, entry in enumerate(theirs) if entry.name == new[0].name)
    ends = {entry.name: index + 1 for index, entry in enumerate(listing) if entry.text}
    at = next((ends[entry.name] for entry in reversed(theirs[:first]) if entry.name in ends), len(listing))
    has_heading = first > 0 and not theirs[first - 1].text
    above = [heading("\n" + theirs[first - 1].above.lstrip("\n"))] if has_heading else []
    return [*listing[:at], *above, *new, *listing[at:]]


def _with_helpers(
    listing: list[ListingEntry], ours: Sequence[ListingEntry], theirs: Sequence[ListingEntry]
) -> list[ListingEntry]:
    """Add the writer's predicates that a new rule calls."""
    helpers = {entry.predicate: entry.name for entry in theirs if entry.text}
    kept = set(ours)
    called = {call for entry in listing if entry not in kept for call in entry.calls}
    missing = (helpers.keys() & called) - {entry.predicate for entry in listing}
    for predicate, name in helpers.items():
        if predicate in missing:
            listing = _put(listing, [], _reusing([], _by_name(theirs)[name]), theirs)
    return _with_helpers(listing, ours, theirs) if missing else listing


def _without_unused(ours: Sequence[ListingEntry], listing: list[ListingEntry]) -> list[ListingEntry]:
    """Drop the helpers that only dropped rules called, and headings over nothing."""
    before = reachable(ours, RULES)
    extras = [entry.predicate for entry in ours if entry.predicate not in before]
    unused = before - reachable(listing, [*RULES, *extras])
    listing = [entry for entry in listing if entry.predicate not in unused or entry.name in _NEVER_REPLACED]
    names, emptied, below = {entry.name for entry in listing}, set(), set[str]()
    for entry in reversed(ours[1:]):
        if entry.text:
            below.add(entry.name)
        else:
            emptied |= {entry} if below and below.isdisjoint(names) else set()
            below = set()
    return [entry for entry in listing if entry not in emptied]


def _with_headings(
    listing: list[ListingEntry],
    base: Sequence[ListingEntry],
    theirs: Sequence[ListingEntry],
    skip: Collection[str],
) -> list[ListingEntry]:
    """A heading that is the writer's own follows the edit. A person's stays."""
    old, new = _headings(base), _headings(theirs)
    changed = list(listing)
    for index, name in _headed(listing).items():
        lines = listing[index].above
        if name not in skip and old.get(name) and new.get(name) and old[name] in lines:
            changed[index] = heading(lines.replace(old[name], new[name]))
    return changed


def _headings(listing: Sequence[ListingEntry]) -> dict[str, str]:
    return {name: listing[index].above.strip() for index, name in reversed(_headed(listing).items())}


def _headed(listing: Sequence[ListingEntry]) -> dict[int, str]:
    """The place of each heading, and the name of the clause below it."""
    return {i: listing[i + 1].name for i in range(len(listing) - 1) if not listing[i].text}
