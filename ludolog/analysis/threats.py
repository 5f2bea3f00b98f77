"""Threats that hold up a Nash equilibrium, but that their maker would not carry out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from ludolog.analysis.best_responses import Mix, best_indices, even_mix
from ludolog.analysis.equilibrium import NashEquilibrium
from ludolog.analysis.unfolding import average, set_key, subgame_roots
from ludolog.game import Chance, Decision, Game, History, Node, Outcome, Payoffs
from ludolog.tasks import NEVER, CancelToken

MAX_NODES_VISITED = 100_000


@dataclass(frozen=True)
class Threat:
    """At `history`, `player` threatens `action` for `payoff`, though `better` pays `better_payoff`.

    It deters the player `deters` in the Nash equilibria whose indices are `equilibria`.
    """

    player: int
    history: History
    action: str
    payoff: Fraction
    better: str
    better_payoff: Fraction
    deters: int
    equilibria: tuple[int, ...]


def incredible_threats(
    game: Game,
    nash: Sequence[NashEquilibrium],
    perfect: Sequence[NashEquilibrium],
    *,
    cancel: CancelToken = NEVER,
) -> tuple[Threat, ...]:
    """The threats behind those pure equilibria of `nash` that end differently from all of `perfect`."""
    credible = {equilibrium.plays for equilibrium in perfect}
    suspects = [i for i, found in enumerate(nash) if found.pure and found.plays not in credible]
    suspects = suspects[: MAX_NODES_VISITED // (2 * game.outcome_count)]
    if not suspects or not perfect:
        return ()
    roots = subgame_roots(game, cancel)
    threats: dict[tuple[History, str], Threat] = {}
    for index in suspects:
        for threat in _Replay(game, nash[index], perfect[0], cancel).threats(roots):
            known = threats.get((threat.history, threat.action), threat)
            threats[threat.history, threat.action] = replace(known, equilibria=(*known.equilibria, index))
    return tuple(threats.values())


class _Replay:
    """One equilibrium followed from every node. Where it is silent, play goes on as in `fallback`."""

    def __init__(
        self, game: Game, found: NashEquilibrium, fallback: NashEquilibrium, cancel: CancelToken
    ) -> None:
        self._nodes, self._cancel = dict(game.walk()), cancel
        self._planned, self._fallback = self._mixes(found), self._mixes(fallback)
        self._values: dict[History, Payoffs] = {}
        for history, node in reversed(self._nodes.items()):
            cancel.check()
            if isinstance(node, Outcome):
                self._values[history] = node.payoffs
            else:
                shares = enumerate(self._mix(node, history))
                self._values[history] = average([(p, self._values[*history, i]) for i, p in shares if p])

    def _mixes(self, equilibrium: NashEquilibrium) -> dict[object, Mix]:
        places = ((self._nodes[choice.history], choice) for choice in equilibrium.choices)
        return {set_key(node, c.history): c.probabilities for node, c in places if isinstance(node, Decision)}

    def _mix(self, node: Decision | Chance, history: History) -> Mix:
        if isinstance(node, Chance):
            return node.probabilities
        key = set_key(node, history)
        return self._planned.get(key) or self._fallback.get(key) or even_mix(len(node.actions), [0])

    def threats(self, roots: set[Node]) -> list[Threat]:
        """Look at each information set in a subgame that one other player could bring about alone."""
        arrivals: dict[tuple[object, int], list[tuple[History, Fraction]]] = {}
        # Each entry: a node, who left the expected play, and its probability within its own subgame.
        waiting: list[tuple[History, int | None, Fraction]] = [((), None, Fraction(1))]
        while waiting:
            self._cancel.check()
            history, strayed, reach = waiting.pop()
            node = self._nodes[history]
            if isinstance(node, Outcome):
                continue
            reach = Fraction(1) if node in roots else reach
            mover = node.player if isinstance(node, Decision) else None
            if isinstance(node, Decision) and reach and strayed is not None and strayed != mover:
                arrivals.setdefault((set_key(node, history), strayed), []).append((history, reach))
            for index, share in reversed(list(enumerate(self._mix(node, history)))):
                if share or (mover is not None and strayed in (None, mover)):
                    waiting.append(((*history, index), strayed if share else mover, reach * share))
        found = (
            self._threat(ways, strayed) for (key, strayed), ways in arrivals.items() if key in self._planned
        )
        return [threat for threat in found if threat]

    def _threat(self, ways: list[tuple[History, Fraction]], deters: int) -> Threat | None:
        history = ways[0][0]
        node = self._nodes[history]
        assert isinstance(node, Decision)
        total = sum(reach for _, reach in ways)
        values = [
            average([(reach / total, self._values[*way, action]) for way, reach in ways])
            for action in range(len(node.actions))
        ]
        planned = self._mix(node, history).index(Fraction(1))
        better = best_indices([value[node.player] for value in values])[0]
        kept, dropped = values[planned], values[better]
        if dropped[node.player] == kept[node.player] or dropped[deters] <= kept[deters]:
            return None
        own, names = node.player, node.actions
        return Threat(own, history, names[planned], kept[own], names[better], dropped[own], deters, ())
