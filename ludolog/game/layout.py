"""Where each node of a tree stands when it is drawn, root on the left and one row for each leaf."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from string import ascii_lowercase

from ludolog.game.numbers import show
from ludolog.game.tree import Chance, Decision, Game, History, Node, Outcome

# Lengths are in pixels, for text that is FONT_SIZE high.
FONT_SIZE = 13
MARGIN = 16
ROW_HEIGHT = 42
NODE_HEIGHT = 24
NODE_PADDING = 10
BEND = 26
PAYOFF_GAP = 10
FOLD_WIDTH = 130
_LABEL_PADDING = 16
_NARROWEST_LABEL = 24
_LONGEST_NAME = 28

Measure = Callable[[str], float]
"""The width of a text."""


@dataclass(eq=False, slots=True)
class Placed:
    """One node on show. `x` is its left edge and `y` its middle; `action` is the move that leads to it."""

    history: History
    node: Node
    parent: "Placed | None"
    action: str
    text: str
    width: float
    children: list["Placed"] = field(default_factory=list)
    x: float = 0
    y: float = 0
    label_x: float = 0
    set_tag: str = ""

    @property
    def folded(self) -> bool:
        return not self.children and not isinstance(self.node, Outcome)


@dataclass(frozen=True)
class Link:
    """Joins two nodes of one information set. It is `direct` when no other node stands between them."""

    first: Placed
    second: Placed
    direct: bool


@dataclass(frozen=True)
class TreeLayout:
    """`nodes` has parents first. `payoff_widths` has the width of each player's column in a leaf."""

    nodes: Mapping[History, Placed]
    links: tuple[Link, ...]
    payoff_widths: tuple[float, ...]
    width: float
    height: float


def shortened(name: str, limit: int = _LONGEST_NAME) -> str:
    line = " ".join(name.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


@lru_cache(maxsize=4)
def leaf_counts(root: Node, budget: int) -> dict[Node, int] | None:
    """The number of outcomes below each node, or None if that would take more than `budget` steps."""
    counts: dict[Node, int] = {}
    stack = [(root, False)]
    while stack:
        node, expanded = stack.pop()
        if isinstance(node, Outcome):
            counts[node] = 1
        elif expanded:
            counts[node] = sum([counts[child] for child in node.children])
        elif node not in counts:
            budget -= len(node.children)
            if budget < 0:
                return None
            stack.append((node, True))
            stack.extend([(child, False) for child in node.children if child not in counts])
    return counts


def first_levels(game: Game, budget: int) -> set[History]:
    """The nodes to open so that as many whole levels show as fit in `budget` nodes. The root always opens."""
    opened: set[History] = set()
    level: list[tuple[History, Node]] = [((), game.root)]
    while level:
        inner = [(history, node) for history, node in level if not isinstance(node, Outcome)]
        budget -= sum(len(node.children) for _, node in inner)
        if budget < 0 and opened:
            break
        opened.update(history for history, _ in inner)
        level = [((*history, i), child) for history, node in inner for i, child in enumerate(node.children)]
    return opened


def lay_out(
    game: Game, measure: Measure, opened: Collection[History] | None = None, spell: Callable[[str], str] = str
) -> TreeLayout:
    """Place the nodes whose ancestors are all in `opened`, or the whole tree. `spell` words an action."""
    nodes = _visible_nodes(game, measure, opened, spell)
    ends = [placed for placed in nodes if not placed.children]
    leaves = [placed.node.payoffs for placed in ends if isinstance(placed.node, Outcome)]
    payoff_widths = tuple(
        max(measure(show(value)) for value in column) for column in zip(*leaves, strict=True)
    )
    for row, placed in enumerate(ends):
        placed.y = MARGIN + (row + 0.5) * ROW_HEIGHT
        if isinstance(placed.node, Outcome):
            placed.width = sum(payoff_widths) + PAYOFF_GAP * (len(payoff_widths) - 1) + 2 * NODE_PADDING
    for placed in reversed(nodes):
        if placed.children:
            placed.y = (placed.children[0].y + placed.children[-1].y) / 2
    _set_columns(nodes, measure)
    right = max(placed.x + placed.width + (FOLD_WIDTH if placed.folded else MARGIN) for placed in ends)
    by_history = {placed.history: placed for placed in nodes}
    height = 2 * MARGIN + len(ends) * ROW_HEIGHT
    return TreeLayout(by_history, _links(nodes), payoff_widths, right + MARGIN, height)


def _visible_nodes(
    game: Game, measure: Measure, opened: Collection[History] | None, spell: Callable[[str], str]
) -> list[Placed]:
    names = [shortened(player) for player in game.players]

    def place(history: History, node: Node, parent: Placed | None, action: str) -> Placed:
        text = names[node.player] if isinstance(node, Decision) else "chance" * isinstance(node, Chance)
        width = max(measure(text) + 2 * NODE_PADDING, NODE_HEIGHT)
        return Placed(history, node, parent, shortened(spell(action)), text, width)

    nodes, stack = [], [place((), game.root, None, "")]
    while stack:
        placed = stack.pop()
        nodes.append(placed)
        node = placed.node
        if not isinstance(node, Outcome) and (opened is None or placed.history in opened):
            moves = enumerate(zip(node.actions, node.children, strict=True))
            placed.children = [place((*placed.history, i), child, placed, name) for i, (name, child) in moves]
            stack.extend(reversed(placed.children))
    return nodes


def _set_columns(nodes: list[Placed], measure: Measure) -> None:
    levels: dict[int, list[Placed]] = defaultdict(list)
    for placed in nodes:
        levels[len(placed.history)].append(placed)
    label_x = x = float(MARGIN)
    for depth, level in sorted(levels.items()):
        if depth:
            x = (
                label_x
                + max(_NARROWEST_LABEL, *(measure(placed.action) for placed in level))
                + _LABEL_PADDING
            )
        for placed in level:
            placed.x, placed.label_x = x, label_x
        label_x = x + max((placed.width for placed in level if placed.children), default=0) + BEND


def _links(nodes: list[Placed]) -> tuple[Link, ...]:
    """Also tags the members of each set with a letter, which tells crossing links apart."""
    sets: dict[tuple[int, str], list[Placed]] = defaultdict(list)
    above: dict[Placed, Placed | None] = {}
    last_in_column: dict[int, Placed] = {}
    for placed in nodes:
        above[placed] = last_in_column.get(len(placed.history))
        last_in_column[len(placed.history)] = placed
        if isinstance(placed.node, Decision) and placed.node.information_set is not None:
            sets[placed.node.player, placed.node.information_set].append(placed)
    shared = [members for members in sets.values() if len(members) > 1]
    links = [
        Link(first, second, above[second] is first)
        for members in shared
        for first, second in pairwise(members)
    ]
    if not all(link.direct for link in links):
        for number, members in enumerate(shared):
            for placed in members:
                placed.set_tag = _letters(number)
    return tuple(links)


def _letters(number: int) -> str:
    """a to z, then aa, ab and so on."""
    letters: deque[str] = deque()
    while number >= 0:
        number, digit = divmod(number, len(ascii_lowercase))
        letters.appendleft(ascii_lowercase[digit])
        number -= 1
    return "".join(letters)
