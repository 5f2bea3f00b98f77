"""Reads a tree drawn as an indented outline: a line for each move, with its payoffs or who is next."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ludolog.formalize.rules.assembly import Reading, Shape
from ludolog.formalize.rules.cast import Cast, Decision, Option, Pattern, Player
from ludolog.formalize.rules.conventions import payoff_order
from ludolog.formalize.rules.facts import Fact
from ludolog.formalize.rules.mentions import player_at
from ludolog.formalize.rules.story import Story
from ludolog.game import History

_LINE = re.compile(r"^([ \t|│├└─+`*•-]*)(\w[^\n]*?)[ \t]*$", re.MULTILINE)
_MOVE = re.compile(r"(.+?)\s*(?:-+>|=>|→|:|(?=[(\[]))\s*(.*)")
_MOVER = re.compile(
    r"(?:then )?(?:the )?(.+?)(?: (?:moves|chooses|decides|picks|plays)\b.*)?:?", re.IGNORECASE
)
_MOST_LINES = 200


@dataclass
class _Line:
    depth: int
    start: int
    text: str
    below: list["_Line"]


def _outline(text: str) -> _Line | None:
    """The first line that has at least two levels of lines under it."""
    roots: list[_Line] = []
    path: list[_Line] = []
    for found in list(_LINE.finditer(text))[:_MOST_LINES]:
        line = _Line(len(found[1].expandtabs(4)), found.start(2), found[2], [])
        path = [above for above in path if above.depth < line.depth]
        (path[-1].below if path else roots).append(line)
        path.append(line)
    return next((root for root in roots if any(len(line.below) > 1 for line in root.below)), None)


class _Tree:
    def __init__(self, story: Story) -> None:
        self._story = story
        self.movers: list[str] = []
        self.decisions: list[Decision] = []
        self.inner: dict[History, int] = {}
        self.ends: dict[History, tuple[Pattern, _Line]] = {}

    def grow(self, mover: str, lines: Sequence[_Line], history: History, taken: Pattern) -> bool:
        moves, name = [_MOVE.fullmatch(line.text) for line in lines], _MOVER.fullmatch(mover)
        actions = [move[1] for move in moves if move]
        if not name or len(name[1].split()) > 3 or len(set(actions)) < max(2, len(lines)):
            return False
        self.movers += [name[1]] * (name[1] not in self.movers)
        index = self.inner[history] = len(self.decisions)
        options = tuple(Option(action, ()) for action in actions)
        self.decisions.append(Decision(self.movers.index(name[1]), options))
        for at, (line, move) in enumerate(zip(lines, moves, strict=True)):
            if not line.below:
                self.ends[*history, at] = taken | {(index, at)}, line
            elif not (move and self.grow(move[2], line.below, (*history, at), taken | {(index, at)})):
                return False
        return True

    def reading(self) -> Reading | None:
        players = tuple(Player(name, tuple(name.lower().split())) for name in self.movers)
        cast, payoffs = Cast(players, tuple(self.decisions)), {}
        order = payoff_order(self._story, cast) or range(len(players))
        for leaf, (pattern, line) in self.ends.items():
            move = _MOVE.fullmatch(line.text)
            place = range(line.start + (move.start(2) if move else 0), line.start + len(line.text))
            tokens = [t for sentence in self._story.sentences for t in sentence if t.start in place]
            numbers = [token.amount for token in tokens if token.amount]
            named = list(dict.fromkeys(p for token in tokens if (p := player_at(cast, token)) is not None))
            if len(numbers) not in (0, len(players)):
                return None
            for player, amount in zip(named if len(named) == len(players) else order, numbers, strict=False):
                payoffs[leaf, player] = Fact(pattern, player, amount.value, amount.sentence, amount)
        leaves = {leaf: pattern for leaf, (pattern, _) in self.ends.items()}
        return Reading(cast, Shape(self.inner, leaves, sequential=True), payoffs) if payoffs else None


def outlined(story: Story) -> Reading | None:
    root, tree = _outline(story.text), _Tree(story)
    return tree.reading() if root and tree.grow(root.text, root.below, (), frozenset()) else None
