"""The bounded search for ways to lay one game over another.

An alignment pairs the players, and pairs the actions wherever a choice is made. Names that match fix their
pair. The rest are tried in turn, but one list of actions is paired with another in the same way wherever
the two meet: `C` cannot stand for "opera" in the rows and for "football" in the columns.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ludolog.analysis.compare.names import NameLinks, link_names
from ludolog.analysis.compare.stages import CHANCE, ComparedStage, Mover, Staged
from ludolog.game import History, Outcome
from ludolog.tasks import CancelToken

Part = ComparedStage | Outcome
Values = Mapping[Outcome, tuple[int, ...]]
"""Each outcome's payoffs as integers, equal where the payoffs are to count as equal."""
Pairing = Mapping[int, int]
MismatchKind = Literal["timing", "information", "actions", "chance"]
_Choice = tuple[frozenset[str], frozenset[str]]


@dataclass(frozen=True, slots=True)
class Meeting:
    """A part of the first game, and the part of the second that lies over it."""

    first_history: History
    first: Part
    second_history: History
    second: Part


@dataclass(frozen=True)
class Mismatch:
    kind: MismatchKind
    at: Meeting
    movers: tuple[Mover, Mover] | None = None


@dataclass(frozen=True)
class Alignment:
    players: tuple[int, ...]
    """For each player of the first game, the player of the second."""
    outcomes: list[Meeting] = field(default_factory=list)
    mismatches: list[Mismatch] = field(default_factory=list)


class _Spent(Exception):
    """The search has taken all the steps that it may."""


class AlignmentSearch:
    """An `exact` search finds only the alignments under which the games are equal in `values`.

    Any other finds them all, starting with those under which `values` look most alike.
    """

    def __init__(
        self,
        games: tuple[Staged, Staged],
        values: tuple[Values, Values],
        *,
        exact: bool,
        use_names: bool,
        spare_steps: int,
        cancel: CancelToken,
    ) -> None:
        self.exhausted = False
        self._games = games
        self._values = values
        self._exact = exact
        self._use_names = use_names
        self._cancel = cancel
        self._steps = spare_steps + 4 * (games[0].size + games[1].size)
        self._bounded = exact  # the first inexact alignment is always finished, to have something to show
        self._signatures: tuple[dict[Part, int], dict[Part, int]] = ({}, {})
        self._players: dict[int, int] = {}
        self._chosen: dict[_Choice, Mapping[str, str]] = {}
        self._untried: list[tuple[_Choice, Iterator[Mapping[str, str]]]] = []

    def alignments(self) -> Iterator[Alignment]:
        """`exhausted` is set if the steps ran out before the alignments did."""
        first, second = self._games
        count = len(first.game.players)
        marks = [
            [hash(frozenset(v[p] for v in values.values())) for p in range(count)] for values in self._values
        ]
        try:
            ours = self._sign(0, range(count))
            links = self._links(first.game.players, second.game.players, players=True)
            for pairing in self._pairings(links, marks[0], marks[1]):
                players = tuple(pairing[player] for player in range(count))
                self._players = {**pairing, CHANCE: CHANCE}
                self._signatures = ours, self._sign(1, players)
                yield from self._alignments_of(players)
        except _Spent:
            self.exhausted = True

    def _alignments_of(self, players: tuple[int, ...]) -> Iterator[Alignment]:
        more = True
        while more:
            alignment = Alignment(players)
            if self._walk(alignment):
                yield alignment
                self._bounded = True
            more = self._advance()

    def _advance(self) -> bool:
        """Take the next pairing for the latest choice that has one left."""
        while self._untried:
            choice, pairings = self._untried[-1]
            if (pairing := next(pairings, None)) is not None:
                self._chosen[choice] = pairing
                return True
            del self._chosen[choice]
            self._untried.pop()
        return False

    def _spend(self, steps: int) -> None:
        self._cancel.check()
        self._steps -= steps
        if self._steps < 0 and self._bounded:
            raise _Spent

    def _sign(self, side: int, players: Sequence[int]) -> dict[Part, int]:
        """A number for each part that does not depend on names, or on the order of actions."""
        self._spend(self._games[side].size)
        seat = {CHANCE: CHANCE} | {player: place for place, player in enumerate(players)}
        signatures: dict[Part, int] = {}
        for part in self._games[side].parts:
            if isinstance(part, Outcome):
                values = self._values[side][part]
                signatures[part] = hash(tuple([values[player] for player in players]))
            else:
                shape = sorted((seat[mover.player], len(mover.actions)) for mover in part.movers)
                signatures[part] = hash((*shape, *sorted(signatures[c] for _, c in part.branches.values())))
        return signatures

    def _walk(self, alignment: Alignment) -> bool:
        first, second = self._games
        waiting = [Meeting(first.start, first.parts[-1], second.start, second.parts[-1])]
        seen: set[tuple[Part, Part]] = set()
        sets: tuple[dict[object, object], dict[object, object]] = ({}, {})
        while waiting:
            at = waiting.pop()
            if self._exact and self._signatures[0][at.first] != self._signatures[1][at.second]:
                return False
            if isinstance(at.first, Outcome) and isinstance(at.second, Outcome):
                ours, theirs = self._values[0][at.first], self._values[1][at.second]
                if self._exact and list(ours) != [theirs[player] for player in alignment.players]:
                    return False
                alignment.outcomes.append(at)
            elif (at.first, at.second) not in seen:
                seen.add((at.first, at.second))
                waiting.extend(reversed(self._descend(at, alignment.mismatches, sets)))
                if self._exact and alignment.mismatches:
                    return False
        return True

    def _descend(
        self, at: Meeting, mismatches: list[Mismatch], sets: tuple[dict[object, object], dict[object, object]]
    ) -> list[Meeting]:
        ours, theirs = at.first, at.second
        places = self._places(ours, theirs)
        if places is None or isinstance(ours, Outcome) or isinstance(theirs, Outcome):
            self._spend(1)
            mismatches.append(Mismatch("timing", at))
            return []
        self._spend(len(ours.branches))
        pairings: list[Pairing] = []
        for mover, place in zip(ours.movers, places, strict=True):
            other = theirs.movers[place]
            pairing = self._pair_actions(ours, theirs, places, pairings)
            pairings.append(pairing)
            if kind := _mover_mismatch(mover, other, pairing, sets):
                mismatches.append(Mismatch(kind, at, (mover, other)))
        order = sorted(range(len(places)), key=places.__getitem__)
        meetings = []
        for choice, (way, child) in ours.branches.items():
            if branch := theirs.branches.get(tuple([pairings[i].get(choice[i], -1) for i in order])):
                meetings.append(
                    Meeting(at.first_history + way, child, at.second_history + branch[0], branch[1])
                )
        return meetings

    def _places(self, ours: Part, theirs: Part) -> list[int] | None:
        """Where each of our movers stands among theirs, if the same players move."""
        if isinstance(ours, Outcome) or isinstance(theirs, Outcome):
            return None
        places = {mover.player: place for place, mover in enumerate(theirs.movers)}
        players = [self._players[mover.player] for mover in ours.movers]
        return [places[player] for player in players] if set(players) == places.keys() else None

    def _pair_actions(
        self, ours: ComparedStage, theirs: ComparedStage, places: list[int], earlier: list[Pairing]
    ) -> Pairing:
        """The pairing in force for the next mover of the stage, chosen now if it is the first of its kind."""
        names, other_names = ours.movers[len(earlier)].actions, theirs.movers[places[len(earlier)]].actions
        links = self._links(names, other_names)
        if len(names) != len(other_names) or len(links.same) == len(names):
            return links.same
        choice = frozenset(names), frozenset(other_names)
        if choice not in self._chosen:
            unchanged = [{j: j for j in pairing.values()} for pairing in earlier]
            marks = (
                self._marks(0, ours, range(len(places)), earlier),
                self._marks(1, theirs, places, unchanged),
            )
            named = ({names[i]: other_names[j] for i, j in p.items()} for p in self._pairings(links, *marks))
            self._chosen[choice] = next(named, {})
            self._untried.append((choice, named))
        chosen, index = self._chosen[choice], {name: j for j, name in enumerate(other_names)}
        return {i: index[chosen[name]] for i, name in enumerate(names) if name in chosen}

    def _marks(
        self, side: int, stage: ComparedStage, places: Sequence[int], earlier: Sequence[Pairing]
    ) -> list[int]:
        """A number for what each action of the next mover leads to, given the movers paired so far."""
        place = places[len(earlier)]
        mover = stage.movers[place]
        results: list[list[tuple[int, ...]]] = [[] for _ in mover.actions]
        for choice, (_, child) in stage.branches.items():
            before = [pairing.get(choice[places[i]], -1) for i, pairing in enumerate(earlier)]
            results[choice[place]].append((*before, self._signatures[side][child]))
        return [hash((mover.probabilities[i : i + 1], *sorted(found))) for i, found in enumerate(results)]

    def _links(self, first: tuple[str, ...], second: tuple[str, ...], *, players: bool = False) -> NameLinks:
        return link_names(first, second, players=players) if self._use_names else NameLinks({})

    def _pairings(self, links: NameLinks, ours: list[int], theirs: list[int]) -> Iterator[Pairing]:
        """Each way to pair what the names leave open, those with equal marks first."""
        taken = set(links.same.values())
        free = [j for j in range(len(theirs)) if j not in taken]
        alike: dict[int, list[int]] = {}
        for j in free:
            alike.setdefault(theirs[j], []).append(j)
        unpaired = sorted(
            (i for i in range(len(ours)) if i not in links.same), key=lambda i: ours[i] not in alike
        )
        if self._exact and Counter(ours) != Counter(theirs):
            return

        def options(i: int) -> Iterator[int]:
            yield from alike.get(ours[i], ())
            if not self._exact:
                yield from (j for j in free if theirs[j] != ours[i])

        picks: list[int] = []
        stack = [options(i) for i in unpaired[:1]]
        if not unpaired:
            yield links.same
        while stack:
            self._spend(1)
            i = unpaired[len(stack) - 1]
            if len(picks) == len(stack):
                taken.remove(picks.pop())
            pick = next((j for j in stack[-1] if j not in taken and (i, j) not in links.opposite), None)
            if pick is None:
                stack.pop()
                continue
            picks.append(pick)
            taken.add(pick)
            if len(picks) == len(unpaired):
                yield {**links.same, **dict(zip(unpaired, picks, strict=True))}
            else:
                stack.append(options(unpaired[len(picks)]))


def _mover_mismatch(
    ours: Mover, theirs: Mover, pairing: Pairing, sets: tuple[dict[object, object], dict[object, object]]
) -> MismatchKind | None:
    """`sets` pairs the information sets met so far, in both directions."""
    if not len(pairing) == len(ours.actions) == len(theirs.actions):
        return "actions"
    if any(
        probability != theirs.probabilities[pairing[i]] for i, probability in enumerate(ours.probabilities)
    ):
        return "chance"
    if ours.information_set is None or theirs.information_set is None:
        return None if ours.information_set == theirs.information_set else "information"
    one, other = (ours.player, ours.information_set), (theirs.player, theirs.information_set)
    paired = sets[0].setdefault(one, other) == other and sets[1].setdefault(other, one) == one
    return None if paired else "information"
