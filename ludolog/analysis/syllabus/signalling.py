"""Signalling games: chance gives the sender a type, and the receiver sees only the move that follows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from ludolog.analysis.best_responses import Mix
from ludolog.analysis.unfolding import Unfolded, set_key
from ludolog.game import Chance, Decision, Outcome

SignallingKind = Literal["pooling", "separating", "semi-separating"]


@dataclass(frozen=True)
class Signalling:
    """`types` has the sender's information set for each type. If `basic`, one reply ends the game."""

    tree: Unfolded
    types: tuple[int, ...]
    basic: bool

    def kind(self, mixes: Sequence[Mix]) -> SignallingKind:
        sent = [
            {
                name: share
                for name, share in zip(self.tree.sets[i].node.actions, mixes[i], strict=True)
                if share
            }
            for i in self.types
        ]
        if all(signals == sent[0] for signals in sent):
            return "pooling"
        apart = all(first.keys().isdisjoint(second) for first, second in combinations(sent, 2))
        return "separating" if apart else "semi-separating"


def as_signalling(tree: Unfolded) -> Signalling | None:
    root = tree.root
    if not isinstance(root, Chance):
        return None
    senders = {
        i: node
        for i, node in enumerate(root.children)
        if isinstance(node, Decision) and root.probabilities[i]
    }
    types = tuple(tree.indices[set_key(node, (i,))] for i, node in senders.items())
    if (
        len(set(types)) != sum(map(bool, root.probabilities))
        or len({n.player for n in senders.values()}) != 1
    ):
        return None
    seen: dict[object, list[str]] = {}  # the signal on the way to each node of a receiver's set
    basic = True
    for i, sender in senders.items():
        for action, reply in enumerate(sender.children):
            if isinstance(reply, Decision) and reply.player != sender.player:
                seen.setdefault(set_key(reply, (i, action)), []).append(sender.actions[action])
                basic = basic and all(isinstance(end, Outcome) for end in reply.children)
            elif not isinstance(reply, Outcome):
                basic = False
    type_hidden = any(len(signals) > 1 for signals in seen.values())
    signal_seen = all(len(set(signals)) == 1 for signals in seen.values())
    return Signalling(tree, types, basic) if type_hidden and signal_seen else None
