"""Whether two games have the same plays, however their trees are laid out.

A play is the choices that the players make on the way to an outcome, with its payoffs and its probability.
Plays do not show where in the tree chance moves, or in how many steps, so two deals in a row are the same
as one deal of pairs. The games are the same if players, information sets and actions can be paired so that
the plays are.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from ludolog.analysis.compare.names import NameLinks, link_names, telling_words
from ludolog.game import Chance, Game, Node, Outcome, Payoffs
from ludolog.tasks import CancelToken

MAX_OUTCOMES = 20_000
_MAX_STEPS = 3_000_000
_MAX_GUESSES = 200

_Names = tuple[str, ...]
_Words = frozenset[Hashable]
_Kinds = tuple[list[int], list[int]]
"""A number for each action of each game. Only actions with equal numbers can stand for each other."""
_Chosen = dict[tuple[frozenset[str], frozenset[str]], Mapping[str, str]]


@dataclass(frozen=True)
class _NumberedSet:
    player: int
    names: _Names
    actions: range
    """The numbers of its actions, among all those of the game."""


@dataclass
class _Play:
    actions: tuple[int, ...]
    payoffs: Payoffs
    probability: Fraction = Fraction(0)
    drawn: set[Hashable] = field(default_factory=set)
    offered: set[Hashable] = field(default_factory=set)
    """The words of the chance moves that lead here, and of all that chance could have made on the way."""


@dataclass(frozen=True)
class _Plays:
    sets: Sequence[_NumberedSet]
    plays: Sequence[_Play]


class _OutOfSteps(Exception):
    """The search has taken all the steps that it may."""


def same_plays(first: Game, second: Game, *, use_names: bool, cancel: CancelToken) -> bool | None:
    """None if the games are too large to tell."""
    count = len(first.players)
    if count != len(second.players):
        return False
    if max(first.outcome_count, second.outcome_count) > MAX_OUTCOMES:
        return None
    ours, theirs = map(_plays, (first, second), _chance_words(first, second))
    search = _PlaySearch(ours, theirs, use_names, cancel)
    links = link_names(first.players, second.players, players=True) if use_names else NameLinks({})
    paid = [
        [frozenset(play.payoffs[player] for play in side.plays) for player in range(count)]
        for side in (ours, theirs)
    ]
    try:
        return any(search.succeeds(players) for players in search.pairings(links, paid[0], paid[1]))
    except _OutOfSteps:
        return None


def _chance_words(first: Game, second: Game) -> list[dict[_Names, list[_Words]]]:
    """For each list of chance moves in each game, the words that tell each move from the others."""
    sides: list[dict[_Names, list[_Words]]] = [{}, {}]
    for side, game in zip(sides, (first, second), strict=True):
        for names in {node.actions for node in game.nodes if isinstance(node, Chance)}:
            side[names] = list(telling_words(names))
    if len(sides[0]) == len(sides[1]) == 1:  # the moves answer one to one, so initials count too
        (ours,), (theirs,) = sides
        for i, j in link_names(ours, theirs).same.items() if len(ours) == len(theirs) else ():
            sides[0][ours][i] |= {i}
            sides[1][theirs][j] |= {i}
    return sides


def _plays(game: Game, words: Mapping[_Names, Sequence[_Words]]) -> _Plays:
    sets: dict[Hashable, _NumberedSet] = {}
    plays: dict[Hashable, _Play] = {}
    action_count = 0
    waiting: list[tuple[Node, tuple[int, ...], Fraction, _Words, _Words]] = [
        (game.root, (), Fraction(1), frozenset(), frozenset())
    ]
    while waiting:
        node, taken, probability, drawn, offered = waiting.pop()
        if isinstance(node, Outcome):
            actions = tuple(sorted(taken))
            play = plays.setdefault((actions, node.payoffs), _Play(actions, node.payoffs))
            play.probability += probability
            play.drawn |= drawn
            play.offered |= offered
        elif isinstance(node, Chance):
            offered = offered.union(*words[node.actions])
            for child, odds, own in zip(node.children, node.probabilities, words[node.actions], strict=True):
                if odds:
                    waiting.append((child, taken, probability * odds, drawn | own, offered))
        elif len(node.children) == 1:
            waiting.append((node.children[0], taken, probability, drawn, offered))
        else:
            key = len(sets) if node.information_set is None else (node.player, node.information_set)
            if key not in sets:
                numbers = range(action_count, action_count := action_count + len(node.actions))
                sets[key] = _NumberedSet(node.player, node.actions, numbers)
            for action, child in zip(sets[key].actions, node.children, strict=True):
                waiting.append((child, (*taken, action), probability, drawn, offered))
    return _Plays(list(sets.values()), list(plays.values()))


class _PlaySearch:
    """Sorts actions into kinds by the plays that they are part of, and guesses only within a kind."""

    def __init__(self, first: _Plays, second: _Plays, use_names: bool, cancel: CancelToken) -> None:
        self._sides = first, second
        self._use_names = use_names
        self._cancel = cancel
        self._steps = _MAX_STEPS
        self._numbers: dict[Hashable, int] = {}
        self._results: list[list[int]] = []

    def succeeds(self, players: Sequence[int]) -> bool:
        """`players` has the second game's player for each of the first's."""
        seats = list(range(len(players))), list(players)
        self._results = [
            [self._number((play.probability, *(play.payoffs[p] for p in order))) for play in side.plays]
            for side, order in zip(self._sides, seats, strict=True)
        ]
        ours, theirs = (
            [order.index(known.player) for known in side.sets for _ in known.actions]
            for side, order in zip(self._sides, seats, strict=True)
        )
        return self._pair_sets((ours, theirs), list(self._sides[0].sets), {}, 0)

    def pairings(
        self, links: NameLinks, ours: Sequence[Hashable], theirs: Sequence[Hashable]
    ) -> Iterator[tuple[int, ...]]:
        """Each way to pair things of equal kind that keeps to what their names say."""
        linked = set(links.same.values())
        free: dict[Hashable, list[int]] = {}
        for j, kind in enumerate(theirs):
            if j not in linked:
                free.setdefault(kind, []).append(j)
        if Counter(ours) != Counter(theirs) or any(ours[i] != theirs[j] for i, j in links.same.items()):
            return
        waiting: list[tuple[int, ...]] = [()]
        while waiting:
            picks = waiting.pop()
            i = len(picks)
            if i == len(ours):
                yield picks
                continue
            options = [links.same[i]] if i in links.same else free[ours[i]]
            self._spend(len(options))
            waiting.extend((*picks, j) for j in options if j not in picks and (i, j) not in links.opposite)

    def _pair_sets(self, kinds: _Kinds, unpaired: list[_NumberedSet], chosen: _Chosen, guesses: int) -> bool:
        if guesses > _MAX_GUESSES:
            raise _OutOfSteps
        while refined := self._refined(kinds):
            kinds = refined
            if not unpaired:
                return not self._use_names or self._chance_names_agree(kinds)
            alike: dict[Hashable, list[_NumberedSet]] = {}
            for other in self._sides[1].sets:
                alike.setdefault(_signature(kinds[1], other), []).append(other)
            undecided = []
            for known in unpaired:
                options = self._options(known, alike, kinds, chosen)
                if (only := next(options, None)) is None:
                    return False
                if next(options, None) is None:
                    self._pair(known, *only, kinds, chosen)
                else:
                    undecided.append(known)
            if len(undecided) == len(unpaired):
                for option in self._options(unpaired[0], alike, kinds, chosen):
                    guessed, agreed = (kinds[0].copy(), kinds[1].copy()), chosen.copy()
                    self._pair(unpaired[0], *option, guessed, agreed)
                    if self._pair_sets(guessed, unpaired[1:], agreed, guesses + 1):
                        return True
                return False
            unpaired = undecided
        return False

    def _options(
        self,
        known: _NumberedSet,
        alike: Mapping[Hashable, Sequence[_NumberedSet]],
        kinds: _Kinds,
        chosen: _Chosen,
    ) -> Iterator[tuple[_NumberedSet, tuple[int, ...]]]:
        """One list of actions is paired with another in the same way wherever the two meet."""
        for other in alike.get(_signature(kinds[0], known), ()):
            self._spend(1)
            if earlier := chosen.get((frozenset(known.names), frozenset(other.names))):
                links = NameLinks({i: other.names.index(earlier[name]) for i, name in enumerate(known.names)})
            else:
                links = link_names(known.names, other.names) if self._use_names else NameLinks({})
            ours, theirs = [kinds[0][a] for a in known.actions], [kinds[1][a] for a in other.actions]
            yield from ((other, pairing) for pairing in self.pairings(links, ours, theirs))

    def _pair(
        self,
        known: _NumberedSet,
        other: _NumberedSet,
        pairing: Sequence[int],
        kinds: _Kinds,
        chosen: _Chosen,
    ) -> None:
        for action, j in zip(known.actions, pairing, strict=True):
            kinds[0][action] = kinds[1][other.actions[j]] = self._number(("paired", action))
        names = {name: other.names[j] for name, j in zip(known.names, pairing, strict=True)}
        chosen[frozenset(known.names), frozenset(other.names)] = names

    def _refined(self, kinds: _Kinds) -> _Kinds | None:
        """Split the kinds until they split no more. None if the games turn out to have different plays."""
        while True:
            plays = [self._play_kinds(side, kinds[side]) for side in (0, 1)]
            ours, theirs = (self._action_kinds(side, kinds[side], plays[side]) for side in (0, 1))
            if Counter(plays[0]) != Counter(plays[1]) or Counter(ours) != Counter(theirs):
                return None
            if len(set(ours)) == len(set(kinds[0])):
                return ours, theirs
            kinds = ours, theirs

    def _play_kinds(self, side: int, kinds: Sequence[int]) -> list[int]:
        self._spend(len(self._sides[side].plays))
        return [
            self._number((result, *sorted(kinds[action] for action in play.actions)))
            for play, result in zip(self._sides[side].plays, self._results[side], strict=True)
        ]

    def _action_kinds(self, side: int, kinds: Sequence[int], plays: Sequence[int]) -> list[int]:
        part_of: list[list[int]] = [[] for _ in kinds]
        for play, kind in zip(self._sides[side].plays, plays, strict=True):
            for action in play.actions:
                part_of[action].append(kind)
        refined = []
        for known in self._sides[side].sets:
            siblings = self._number(_signature(kinds, known))
            refined += [self._number((kinds[a], siblings, *sorted(part_of[a]))) for a in known.actions]
        return refined

    def _chance_names_agree(self, kinds: _Kinds) -> bool:
        """A play in which one game deals the ace cannot be one in which the other passes it over."""
        theirs = dict(zip(self._play_kinds(1, kinds[1]), self._sides[1].plays, strict=True))
        for kind, play in zip(self._play_kinds(0, kinds[0]), self._sides[0].plays, strict=True):
            other = theirs[kind]
            if (play.drawn ^ other.drawn) & play.offered & other.offered:
                return False
        return True

    def _number(self, value: Hashable) -> int:
        return self._numbers.setdefault(value, len(self._numbers))

    def _spend(self, steps: int) -> None:
        self._cancel.check()
        self._steps -= steps
        if self._steps < 0:
            raise _OutOfSteps


def _signature(kinds: Sequence[int], known: _NumberedSet) -> tuple[int, ...]:
    return tuple(sorted(kinds[action] for action in known.actions))
