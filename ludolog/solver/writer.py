"""Any `Game` as a readable program, which also runs in stock SWI-Prolog beside the paper's solver."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ludolog.game import Chance, Decision, Game, History, Matrix, Node, Outcome, Payoffs, as_matrix
from ludolog.solver.terms import NATURE, comment, distinct_terms, name_term, number_term

# Past this many outcomes or moves, a tree's points are numbered: lists of actions get long and slow to find.
_MAX_SPELLED_OUT = 200
_MAX_SPELLED_MOVES = 12
# Past this many, a subtree that the game shares is written once.
_MAX_UNFOLDED = 10_000

_DID = "effect(did(P, M), choice(P, M), _S)."
_REACHED_BY_ACTIONS = """\
% The actions that lead to a situation, in order.
reached(s0, []).
reached(do(choice(_P, M), S), Point) :- reached(S, Before), append(Before, [M], Point)."""
_REACHED_BY_NUMBER = """\
% The point of the tree that a situation has reached.
reached(s0, 0).
reached(do(choice(_P, M), S), Point) :- reached(S, Before), leads(Before, M, Point)."""
_REACHED_BY_FLUENT = """\
% The point that a situation has reached. Several plays may reach the same one.
reached(S, Point) :- holds(at(Point), S)."""
_HAND_OVER = f"""\
% A move is remembered, and hands control to whoever is next.
{_DID}
effect(control(Next), Move, S) :- reached(do(Move, S), Point), turn(Point, Next, _).
abnormal(control(_P), _Move, _S)."""
_MOVE_ALONG = """\
% A move leaves one point for the next.
effect(at(Point), choice(_P, M), S) :- reached(S, Before), leads(Before, M, Point).
abnormal(at(_Point), _Move, _S)."""


def write_program(game: Game, *, header: str = "", comments: Mapping[History, str] | None = None) -> str:
    """A program that plays out to `game`, with one payoff fact for each outcome.

    `header` becomes a comment at the top, and `comments[history]` one above that outcome's fact.
    """
    players = distinct_terms(game.players, taken=[NATURE])
    matrix = as_matrix(game)
    if matrix and _moves_in_order(game):
        body = _matrix_sections(matrix, players, comments or {})
    else:
        body = _tree_sections(game, players, comments or {})
    title = f"title({name_term(game.title)})." if game.title else ""
    return "\n\n".join(section for section in (comment(header), title, *body) if section) + "\n"


def _moves_in_order(game: Game) -> bool:
    first_play = game.moves((0,) * len(game.players))
    return all(move.player == index for index, move in enumerate(first_play))


def _term(name: str, *arguments: str) -> str:
    return f"{name}({', '.join(arguments)})"


def _section(heading: str, lines: Iterable[str]) -> str:
    body = "\n".join(lines)
    return f"{comment(heading)}\n{body}" if body else ""


def _payoff_fact(keys: Iterable[str], payoffs: Payoffs, note: str) -> str:
    fact = _term("payoff", *keys, *map(number_term, payoffs)) + "."
    return f"{comment(note)}\n{fact}" if note else fact


def _start(players: Iterable[str], fluents: Iterable[str]) -> str:
    at_start = [*(f"player({player})" for player in players), *fluents]
    return _section(
        "The players, and how the game starts.",
        ["initial(s0).", *(f"initially({fluent}, s0)." for fluent in at_start)],
    )


def _matrix_sections(matrix: Matrix, players: tuple[str, ...], comments: Mapping[History, str]) -> list[str]:
    actions = [distinct_terms(names) for names in matrix.actions]
    moves = [f"M{number}" for number in range(1, len(players) + 1)]
    gains = [f"U{number}" for number in range(1, len(players) + 1)]
    facts = (
        _payoff_fact(
            (actions[p][a] for p, a in enumerate(cell)), matrix.payoffs[cell], comments.get(cell, "")
        )
        for cell in matrix.profiles()
    )
    possible = (
        f"possible(choice({player}, {action}), S) :- holds(player({player}), S)."
        for player, own in zip(players, actions, strict=True)
        for action in own
    )
    outcome = _term("outcome", *(part for row in zip(players, moves, gains, strict=True) for part in row))
    results = [
        f"finally({outcome}, S) :-",
        "    final(S),",
        *(f"    holds(did({player}, {move}), S)," for player, move in zip(players, moves, strict=True)),
        f"    {_term('payoff', *moves, *gains)}.",
    ]
    for player in players:
        parts = (f"{other}, _, U" if other == player else "_, _, _" for other in players)
        results.append(f"finally(goal({player}, U), S) :- finally({_term('outcome', *parts)}, S).")
    legend = _term("payoff", *(f"{p} plays" for p in players), *(f"{p} gets" for p in players))
    return [
        _section(legend, facts),
        _start(players, (f"control({player})" for player in players)),
        _section("What each player can choose.", possible),
        _section(
            "Each player moves once, without seeing another's move.",
            [
                "legal(choice(P, M), S) :- possible(choice(P, M), S), holds(control(P), S).",
                _DID,
                "abnormal(control(P), choice(P, _M), _S).",
                r"final(S) :- \+ holds(control(_), S).",
            ],
        ),
        _section("What each player did and gets.", results),
    ]


@dataclass(frozen=True)
class _Point:
    """A node as the program names it: by the actions that lead there, or by a number."""

    term: str
    node: Node
    note: str = ""
    children: tuple[int, ...] = ()


def _spelled_out_points(game: Game, comments: Mapping[History, str]) -> list[_Point]:
    points, paths = [], dict[History, tuple[str, ...]]({(): ()})
    for history, node in game.walk():
        path = paths.pop(history)
        points.append(_Point(f"[{', '.join(path)}]", node, comments.get(history, "")))
        if not isinstance(node, Outcome):
            paths.update({(*history, i): (*path, a) for i, a in enumerate(distinct_terms(node.actions))})
    return points


def _numbered_points(game: Game, comments: Mapping[History, str]) -> list[_Point]:
    nodes = dict(game.walk())
    numbers = {history: number for number, history in enumerate(nodes)}
    return [
        _Point(
            str(numbers[history]),
            node,
            comments.get(history, ""),
            tuple(numbers[(*history, index)] for index in range(len(_children(node)))),
        )
        for history, node in nodes.items()
    ]


def _shared_points(game: Game, comments: Mapping[History, str]) -> list[_Point]:
    numbers = {node: number for number, node in enumerate(reversed(game.nodes))}
    notes = {game.node_at(history): note for history, note in comments.items()}
    return [
        _Point(str(number), node, notes.get(node, ""), tuple(numbers[child] for child in _children(node)))
        for node, number in numbers.items()
    ]


def _children(node: Node) -> tuple[Node, ...]:
    return () if isinstance(node, Outcome) else node.children


def _tree_sections(game: Game, players: tuple[str, ...], comments: Mapping[History, str]) -> list[str]:
    start = [] if isinstance(game.root, Outcome) else [f"control({_mover(game.root, players)})"]
    if game.outcome_count <= _MAX_SPELLED_OUT and all(
        len(h) <= _MAX_SPELLED_MOVES for h, _ in game.outcomes()
    ):
        points, where = _spelled_out_points(game, comments), "actions so far"
        rules = [_REACHED_BY_ACTIONS, _HAND_OVER]
    elif game.outcome_count <= _MAX_UNFOLDED:
        points, where = _numbered_points(game, comments), "point"
        rules = [_REACHED_BY_NUMBER, _HAND_OVER]
    else:
        points, where, start = _shared_points(game, comments), "point", ["at(0)"]
        rules = [_REACHED_BY_FLUENT, _MOVE_ALONG]
    facts = (_payoff_fact([p.term], p.node.payoffs, p.note) for p in points if isinstance(p.node, Outcome))
    return [
        _section(_term("payoff", where, *(f"{player} gets" for player in players)), facts),
        *_tree_tables(points, players, where),
        _start(players, start),
        *rules,
        _section(
            "The game goes on while it is someone's turn.",
            [
                "legal(choice(P, M), S) :- reached(S, Point), turn(Point, P, Actions), member(M, Actions).",
                r"final(S) :- reached(S, Point), \+ turn(Point, _, _).",
            ],
        ),
        _section("What each player gets.", (_tree_goal(player, players) for player in players)),
    ]


def _mover(node: Decision | Chance, players: tuple[str, ...]) -> str:
    return players[node.player] if isinstance(node, Decision) else NATURE


def _tree_goal(player: str, players: tuple[str, ...]) -> str:
    payoff = _term("payoff", "Point", *("U" if other == player else "_" for other in players))
    return f"finally(goal({player}, U), S) :- reached(S, Point), {payoff}."


def _tree_tables(points: list[_Point], players: tuple[str, ...], where: str) -> list[str]:
    turns, leads, odds, looks = [], [], [], []
    for point in points:
        node = point.node
        if isinstance(node, Outcome):
            continue
        actions = distinct_terms(node.actions)
        turns.append(f"turn({point.term}, {_mover(node, players)}, [{', '.join(actions)}]).")
        leads += [f"leads({point.term}, {actions[i]}, {child})." for i, child in enumerate(point.children)]
        if isinstance(node, Chance):
            shares = zip(actions, node.probabilities, strict=True)
            odds += [f"odds({point.term}, {action}, {number_term(share)})." for action, share in shares]
        elif node.information_set is not None:
            looks.append(f"looks({point.term}, {players[node.player]}, {name_term(node.information_set)}).")
    if odds:
        odds.append("probability(choice(nature, M), P, S) :- reached(S, Point), odds(Point, M, P).")
    if looks:
        looks.append("view(P, View, S) :- reached(S, Point), looks(Point, P, View).")
    return [
        _section(f"turn({where}, who moves, what they can choose)", turns or [":- dynamic turn/3."]),
        _section("leads(point, action, next point)", leads),
        _section(f"odds({where}, what chance picks, its probability)", odds),
        _section(f"looks({where}, player, view): a player cannot tell equal views apart.", looks),
    ]
