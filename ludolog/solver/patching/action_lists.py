"""Changes a player's actions where the program declares them: in one list, or with a clause for each."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import SequenceMatcher

from ludolog.game import Game
from ludolog.game.edits.nodes import mover_of, moves
from ludolog.solver.patching.listing import ListingEntry, name_in, replace_entries, separated
from ludolog.solver.terms import NATURE, name_term
from ludolog.solver.tokens import Token, is_functor

Offers = Mapping[str, tuple[str, ...]]
"""The actions of each mover who has the same ones at every point."""

_NOT_DECLARATIONS = frozenset({"finally", "probability"})


def patch_actions(
    listing: list[ListingEntry], before: Game, after: Game, skip: Collection[str]
) -> tuple[list[ListingEntry], set[str]] | None:
    """The listing, and the names of the predicates that changed. None if there is nothing to change."""
    offers, wanted, changed = _offers(before), _offers(after), set()
    for mover, actions in list(offers.items()):
        if wanted.get(mover, actions) == actions:
            continue
        predicates = defaultdict(list)
        for entry in listing:
            if entry.text and entry.name not in skip and entry.name not in _NOT_DECLARATIONS:
                predicates[entry.predicate].append(entry)
        for entries in predicates.values():
            own = [entry for entry in entries if mover in entry.names or entry.names.isdisjoint(offers)]
            change = _in_list(own, mover, offers, wanted[mover]) or _in_clauses(
                own, mover, offers, wanted[mover]
            )
            if change:
                listing = replace_entries(listing, *change)
                changed.add(entries[0].name)
        offers[mover] = wanted[mover]
    return (listing, changed) if changed else None


def _offers(game: Game) -> dict[str, tuple[str, ...]]:
    found = defaultdict(set)
    for _, node in moves(game):
        mover = mover_of(node)
        found[NATURE if mover is None else game.players[mover]].add(node.actions)
    return {name: lists.pop() for name, lists in found.items() if len(lists) == 1}


def _in_list(
    entries: Sequence[ListingEntry], mover: str, offers: Offers, actions: Sequence[str]
) -> tuple[list[ListingEntry], list[ListingEntry]] | None:
    for entry in entries:
        for opening, closing, items in _lists(entry.tokens):
            if tuple(map(name_in, items)) == offers[mover]:
                terms = {name_in(item): entry.text[item[0].start : item[-1].end] for item in items}
                listed = ", ".join(terms.get(action) or name_term(action) for action in actions)
                new = entry.reading(entry.text[: opening.end] + listed + entry.text[closing.start :])
                sharing = [] if mover in entry.names else [n for n in offers if offers[n] == offers[mover]]
                if len(sharing) < 2:
                    return [entry], [new]
                return [entry], _each_alone([(name, new if name == mover else entry) for name in sharing])
    return None


def _lists(found: Sequence[Token]) -> Iterator[tuple[Token, Token, list[list[Token]]]]:
    opened = []
    for index, token in enumerate(found):
        if token.text == "[":
            opened.append(index)
        elif token.text == "]" and opened:
            start = opened.pop()
            yield found[start], token, separated(found[start + 1 : index])


def _in_clauses(
    entries: Sequence[ListingEntry], mover: str, offers: Offers, actions: Sequence[str]
) -> tuple[list[ListingEntry], list[ListingEntry]] | None:
    old = offers[mover]
    declared = [(entry, named[0]) for entry in entries if len(named := _mentions(entry, old)) == 1]
    if tuple(token.name for _, token in declared) != old:
        return None

    def sharing(entry: ListingEntry, action: str) -> list[str]:
        return [] if mover in entry.names else [n for n in offers if n != mover and action in offers[n]]

    def declare(action: str) -> ListingEntry:
        entry, token = declared[old.index(action) if action in old else -1]
        text = entry.text[: token.start] + name_term(action) + entry.text[token.end :]
        return ListingEntry(_for(mover, ListingEntry(text)) if sharing(entry, token.name) else text)

    new: list[ListingEntry] = []
    for verdict, first, last, start, stop in SequenceMatcher(None, old, actions, False).get_opcodes():
        for entry, token in declared[first:last]:
            new += (
                [entry]
                if verdict == "equal"
                else _each_alone([(n, entry) for n in sharing(entry, token.name)])
            )
        new += [] if verdict == "equal" else map(declare, actions[start:stop])
    return [entry for entry, _ in declared], new


def _mentions(entry: ListingEntry, actions: Collection[str]) -> list[Token]:
    return [t for i, t in enumerate(entry.tokens) if t.name in actions and not is_functor(entry.tokens, i)]


def _each_alone(clauses: Sequence[tuple[str, ListingEntry]]) -> list[ListingEntry]:
    """A clause that served several movers, once for each. The first keeps the comments."""
    texts = [_for(mover, entry) for mover, entry in clauses]
    return [clauses[0][1].reading(texts[0]), *map(ListingEntry, texts[1:])] if clauses else []


def _for(mover: str, entry: ListingEntry) -> str:
    """The clause with the mover in the place of its first variable, which is where a move names them."""
    variables, text = [token for token in entry.tokens if token.kind == "variable"], entry.text
    same = [t for t in variables if t.text == variables[0].text and (t.text != "_" or t is variables[0])]
    for token in reversed(same):
        text = text[: token.start] + name_term(mover) + text[token.end :]
    return text
