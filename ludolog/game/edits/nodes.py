"""Finds nodes, and builds the changed tree around them."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from ludolog.errors import InputError
from ludolog.game.matrix import as_matrix, history_of
from ludolog.game.tree import Chance, Decision, Game, History, Node, Outcome

Edit = Callable[[Game], Game]
Mover = int | None
"""A player's index, or None for chance."""
SetKey = tuple[int, str]

MAX_EDITED_OUTCOMES = 5_000


def require_editable(outcomes: int) -> None:
    if outcomes > MAX_EDITED_OUTCOMES:
        raise InputError(
            f"A game with {outcomes:,} outcomes is too large to change this way: the limit is "
            f"{MAX_EDITED_OUTCOMES:,}. Change its rules in the program."
        )


def node_at(game: Game, history: History) -> Node:
    try:
        return game.node_at(history)
    except IndexError:
        raise InputError("That point is no longer in the game. Select it again.") from None


def move_at(game: Game, history: History) -> Decision | Chance:
    node = node_at(game, history)
    if isinstance(node, Outcome):
        raise InputError("Nobody moves at an outcome. Select a move.")
    return node


def mover_of(node: Decision | Chance) -> Mover:
    return node.player if isinstance(node, Decision) else None


def set_key(node: Node) -> SetKey | None:
    if isinstance(node, Decision) and node.information_set is not None:
        return node.player, node.information_set
    return None


def moves(game: Game) -> Iterator[tuple[History, Decision | Chance]]:
    require_editable(game.outcome_count)
    return ((history, node) for history, node in game.walk() if not isinstance(node, Outcome))


def moves_of(game: Game, mover: Mover) -> list[History]:
    return [history for history, node in moves(game) if mover_of(node) == mover]


def moves_like(game: Game, history: History) -> list[History]:
    """Every point at which the same mover has the same actions."""
    model = move_at(game, history)
    return [at for at in moves_of(game, mover_of(model)) if move_at(game, at).actions == model.actions]


def information_set(game: Game, *places: History) -> list[History]:
    """`places`, and the points that their movers cannot tell from them."""
    keys, given = {set_key(move_at(game, history)) for history in places} - {None}, set(places)
    return [history for history, node in moves(game) if history in given or set_key(node) in keys]


def rebuilt(game: Game, change: Callable[[History, Node], Node]) -> Game:
    """Pass each node to `change`, children first, with its history in `game`."""
    require_editable(game.outcome_count)
    return replace(game, root=rebuilt_below(game.root, change))


def rebuilt_below(root: Node, change: Callable[[History, Node], Node]) -> Node:
    done: dict[History, Node] = {}
    for history, node in reversed(list(Game((), root).walk())):
        if not isinstance(node, Outcome):
            node = replace(node, children=tuple(done.pop((*history, i)) for i in range(len(node.children))))
        done[history] = change(history, node)
    return done[()]


def changed_at(game: Game, places: Iterable[History], change: Callable[[Node], Node]) -> Game:
    wanted = set(places)
    for history in wanted:
        node_at(game, history)
    return tidy(rebuilt(game, lambda history, node: change(node) if history in wanted else node))


def tidy(game: Game) -> Game:
    """A point that is alone in its information set needs no label."""
    sizes = Counter(set_key(node) for _, node in moves(game))
    return rebuilt(game, lambda _, node: labelled(node, None) if sizes[set_key(node)] == 1 else node)


def labelled(node: Node, label: str | None) -> Node:
    return replace(node, information_set=label) if isinstance(node, Decision) else node


def unused_labels(game: Game) -> Iterator[str]:
    used = {node.information_set for node in game.nodes if isinstance(node, Decision)}
    return (label for number in count(1) if (label := f"set{number}") not in used)


def copier(game: Game, roots: Collection[History], labels: Iterator[str]) -> Callable[[Node], Node]:
    """Copies the subtrees at `roots`. An information set that lies wholly in them becomes a new one.

    Any other is joined by the copies, since its player could not tell this branch from others before.
    """
    outside = {
        set_key(node)
        for history, node in moves(game)
        if not any(history[:depth] in roots for depth in range(len(history) + 1))
    }
    fresh: dict[SetKey, str] = {}

    def relabel(_: History, node: Node) -> Node:
        key = set_key(node)
        if key is None or key in outside:
            return node
        if key not in fresh:
            fresh[key] = next(labels)
        return labelled(node, fresh[key])

    return lambda root: rebuilt_below(root, relabel)


def new_name(name: str, taken: Collection[str], kind: str) -> str:
    name = name.strip()
    if not name:
        raise InputError(f"The {kind} has no name. Type one.")
    if name in taken:
        raise InputError(
            f"There is already {'an' if kind == 'action' else 'a'} {kind} `{name}`. Choose another name."
        )
    return name


def new_actions(names: Sequence[str]) -> tuple[str, ...]:
    if not names:
        raise InputError("A move needs at least one action. Type their names, with commas between them.")
    actions: list[str] = []
    for name in names:
        actions.append(new_name(name, actions, "action"))
    return tuple(actions)


def outline(game: Game, *, names: bool = True) -> list[object]:
    """Equal for games that differ only in their payoffs, and in how information sets are labelled."""
    first: dict[SetKey, History] = {}
    rows: list[object] = [game.players if names else len(game.players)]
    for history, node in moves(game):
        key = set_key(node)
        detail = (
            node.probabilities
            if isinstance(node, Chance)
            else first.setdefault(key, history)
            if key
            else history
        )
        rows.append((history, mover_of(node), node.actions if names else len(node.actions), detail))
    return rows


def matching_outcomes(one: Game, other: Game, *, names: bool = True) -> list[tuple[History, History]] | None:
    """Each outcome of `one` with its place in `other`; None unless they differ only in payoffs.

    The order in which a tree lists the movers of a simultaneous game makes no difference.
    """
    if one.outcome_count != other.outcome_count:
        return None
    first, second = as_matrix(one), as_matrix(other)
    if first and second:
        if outline(first.to_game(), names=names) != outline(second.to_game(), names=names):
            return None
        return [(history_of(one, cell), history_of(other, cell)) for cell in first.profiles()]
    if outline(one, names=names) != outline(other, names=names):
        return None
    return [(history, history) for history, _ in one.outcomes()]


def same_game(one: Game, other: Game, *, names: bool = True) -> bool:
    pairs = matching_outcomes(one, other, names=names)
    if pairs is None:
        return False
    mine, theirs = dict(one.outcomes()), dict(other.outcomes())
    return all(mine[here] == theirs[there] for here, there in pairs)
