"""Any `Game` as a readable program, which also runs in stock SWI-Prolog beside the paper's solver."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from ludolog.game import Chance, Decision, Game, History, Node, Outcome, Payoffs, as_matrix
from ludolog.game.edits import Mover
from ludolog.game.edits.grid import Grid
from ludolog.solver.formulas import formula_goals
from ludolog.solver.lines import clause, comment_lines, term
from ludolog.solver.terms import NATURE, distinct_terms, name_term, number_term

# Past this many outcomes or moves, a tree's points are numbered: lists of actions get long and slow to find.
_MAX_SPELLED_OUT = 200
_MAX_SPELLED_MOVES = 12
# Past this many, a subtree that the game shares is written once.
_MAX_UNFOLDED = 10_000

_DID = "effect(did(P, M), choice(P, M), _S)."
_REACHED_BY_ACTIONS = """\
% The actions that lead to a situation, in order.
reached(s0, []).
reached(do(choice(_P, M), S), Point) :-
    reached(S, Before),
    append(Before, [M], Point)."""
_REACHED_BY_NUMBER = """\
% The point of the tree that a situation has reached.
reached(s0, 0).
reached(do(choice(_P, M), S), Point) :-
    reached(S, Before),
    leads(Before, M, Point)."""
_REACHED_BY_FLUENT = """\
% The point that a situation has reached. Several plays may
% reach the same one.
reached(S, Point) :- holds(at(Point), S)."""
_HAND_OVER = f"""\
% A move is remembered, and hands control to whoever is next.
{_DID}
effect(control(Next), Move, S) :-
    reached(do(Move, S), Point),
    turn(Point, Next, _).
abnormal(control(_P), _Move, _S)."""
_MOVE_ALONG = """\
% A move leaves one point for the next.
effect(at(Point), choice(_P, M), S) :-
    reached(S, Before),
    leads(Before, M, Point).
abnormal(at(_Point), _Move, _S)."""
_LEGAL_IN_TURN = """\
% Whoever's turn it is may play one of their actions.
legal(choice(P, M), S) :-
    reached(S, Point),
    turn(Point, P, Actions),
    member(M, Actions)."""
_FINAL_WITHOUT_TURN = """\
% The game is over when it is nobody's turn.
final(S) :- reached(S, Point), \\+ turn(Point, _, _)."""
_LEGAL_WITH_CONTROL = """\
% Whoever has control may play one of their actions.
legal(choice(P, M), S) :-
    possible(choice(P, M), S),
    holds(control(P), S)."""
_FINAL_WITHOUT_CONTROL = """\
% The game is over when nobody has control.
final(S) :- \\+ holds(control(_), S)."""


def write_program(game: Game, *, header: str = "", comments: Mapping[History, str] | None = None) -> str:
    """A program that plays out to `game`, with one payoff fact for each outcome.

    `header` becomes a comment at the top, and `comments[history]` one above that outcome's fact.
    """
    matrix = as_matrix(game)
    if matrix and _moves_in_order(game):
        grid = Grid(game, dict(enumerate(matrix.actions)), (), tuple(range(len(game.players))), frozenset())
        return _program(game, header, _grid_sections(grid, comments or {}))
    return _program(game, header, _tree_sections(game, comments or {}))


def write_grid(grid: Grid, comments: Mapping[History, str]) -> str:
    """In the form of a simultaneous game, with lines that hand control over and say who sees what."""
    return _program(grid.game, "", _grid_sections(grid, comments))


def write_tree(game: Game, comments: Mapping[History, str]) -> str:
    """In the form of a tree, even if the players move at the same time."""
    return _program(game, "", _tree_sections(game, comments))


def _program(game: Game, header: str, body: Iterable[str]) -> str:
    title = clause(term("title", name_term(game.title))) if game.title else ""
    return "\n\n".join(section for section in (comment_lines(header), title, *body) if section) + "\n"


def _moves_in_order(game: Game) -> bool:
    first_play = game.moves((0,) * len(game.players))
    return all(move.player == index for index, move in enumerate(first_play))


def _section(heading: str, lines: Iterable[str]) -> str:
    body = "\n".join(lines)
    # A blank line keeps the heading apart from a comment on the first clause.
    return f"{comment_lines(heading)}\n{chr(10) * body.startswith('%')}{body}" if body else ""


def _payoff_fact(keys: Iterable[str], payoffs: Payoffs, note: str) -> str:
    amounts, goals = formula_goals(payoffs)
    fact = clause(term("payoff", *keys, *amounts), *goals)
    return f"{comment_lines(note)}\n{fact}" if note else fact


def _start(players: Iterable[str], fluents: Iterable[str]) -> str:
    at_start = [*(f"player({player})" for player in players), *fluents]
    return _section(
        "The players, and how the game starts.",
        ["initial(s0).", *(clause(f"initially({fluent}, s0)") for fluent in at_start)],
    )


def _grid_sections(grid: Grid, comments: Mapping[History, str]) -> list[str]:
    players = distinct_terms(grid.game.players, taken=[NATURE])
    everyone: dict[Mover, str] = {None: NATURE, **dict(enumerate(players))}
    movers = {mover: name for mover, name in everyone.items() if mover in grid.actions}
    actions = {mover: distinct_terms(grid.actions[mover]) for mover in movers}
    facts = []
    for cell in product(*(range(len(own)) for own in actions.values())):
        chosen = dict(zip(movers, cell, strict=True))
        note = comments.get(tuple(chosen[mover] for mover in grid.order), "")
        keys = (actions[mover][index] for mover, index in chosen.items())
        facts.append(_payoff_fact(keys, grid.outcome(chosen).payoffs, note))
    possible = (
        clause(f"possible(choice({NATURE}, {action}), _S)")
        if mover is None
        else clause(f"possible(choice({name}, {action}), S)", f"holds(player({name}), S)")
        for mover, name in movers.items()
        for action in actions[mover]
    )
    odds = (
        clause(f"probability(choice({NATURE}, {action}), {number_term(share)}, _S)")
        for action, share in zip(actions.get(None, ()), grid.probabilities, strict=True)
    )
    at_once = not grid.sight and None not in movers
    in_order = [movers[mover] for mover in grid.order]
    handed_over = (
        clause(f"effect(control({later}), choice({first}, _M), _S)")
        for first, later in pairwise(() if at_once else in_order)
    )
    legend = term("payoff", *(f"{p} plays" for p in movers.values()), *(f"{p} gets" for p in players))
    return [
        _section(legend, facts),
        _start(players, (f"control({name})" for name in (movers.values() if at_once else in_order[:1]))),
        _section("What each player can choose.", possible),
        _section("How likely each move of chance is.", odds),
        _LEGAL_WITH_CONTROL,
        _section(
            "Each player moves once, without seeing another's move."
            if at_once
            else "Each moves once, and hands control to the next.",
            [_DID, *handed_over, "abnormal(control(P), choice(P, _M), _S)."],
        ),
        _FINAL_WITHOUT_CONTROL,
        _section("What a player sees, if not every earlier move.", () if at_once else _views(grid, movers)),
        _section("What each player did and gets.", _grid_results(movers, players)),
    ]


def _move_variable(mover: Mover) -> str:
    return "Chance" if mover is None else f"M{mover + 1}"


def _did(movers: Mapping[Mover, str], those: Iterable[Mover]) -> list[str]:
    return [f"holds(did({movers[mover]}, {_move_variable(mover)}), S)" for mover in those]


def _views(grid: Grid, movers: Mapping[Mover, str]) -> Iterator[str]:
    for place, mover in enumerate(grid.order):
        seen = [other for other in grid.order[:place] if (mover, other) in grid.sight]
        if mover is not None and len(seen) < place:
            view = f"{term('saw', *map(_move_variable, seen))}, S" if seen else "nothing, _S"
            yield clause(f"view({movers[mover]}, {view})", *_did(movers, seen))


def _grid_results(movers: Mapping[Mover, str], players: Sequence[str]) -> Iterator[str]:
    gains = [f"U{number}" for number in range(1, len(players) + 1)]
    rows = (f"{name}, {_move_variable(index)}, {gains[index]}" for index, name in enumerate(players))
    paid = term("payoff", *map(_move_variable, movers), *gains)
    yield clause(f"finally({term('outcome', *rows)}, S)", "final(S)", *_did(movers, movers), paid)
    for player in players:
        parts = (f"{other}, _, U" if other == player else "_, _, _" for other in players)
        yield clause(f"finally(goal({player}, U), S)", f"finally({term('outcome', *parts)}, S)")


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


def _tree_sections(game: Game, comments: Mapping[History, str]) -> list[str]:
    players = distinct_terms(game.players, taken=[NATURE])
    start = [] if isinstance(game.root, Outcome) else [f"control({_mover(game.root, players)})"]
    if game.outcome_count <= _MAX_SPELLED_OUT and all(
        len(h) <= _MAX_SPELLED_MOVES for h, _ in game.outcomes()
    ):
        points, where = _spelled_out_points(game, comments), "actions so far"
        rules = [_REACHED_BY_ACTIONS, _LEGAL_IN_TURN, _HAND_OVER]
    elif game.outcome_count <= _MAX_UNFOLDED:
        points, where = _numbered_points(game, comments), "point"
        rules = [_REACHED_BY_NUMBER, _LEGAL_IN_TURN, _HAND_OVER]
    else:
        points, where, start = _shared_points(game, comments), "point", ["at(0)"]
        rules = [_REACHED_BY_FLUENT, _LEGAL_IN_TURN, _MOVE_ALONG]
    facts = (_payoff_fact([p.term], p.node.payoffs, p.note) for p in points if isinstance(p.node, Outcome))
    return [
        _section(term("payoff", where, *(f"{player} gets" for player in players)), facts),
        *_tree_tables(points, players, where),
        _start(players, start),
        *rules,
        _FINAL_WITHOUT_TURN,
        _section("What each player gets.", (_tree_goal(player, players) for player in players)),
    ]


def _mover(node: Decision | Chance, players: tuple[str, ...]) -> str:
    return players[node.player] if isinstance(node, Decision) else NATURE


def _tree_goal(player: str, players: tuple[str, ...]) -> str:
    payoff = term("payoff", "Point", *("U" if other == player else "_" for other in players))
    return clause(f"finally(goal({player}, U), S)", "reached(S, Point)", payoff)


def _tree_tables(points: list[_Point], players: tuple[str, ...], where: str) -> list[str]:
    turns, leads, odds, looks = [], [], [], []
    for point in points:
        node = point.node
        if isinstance(node, Outcome):
            continue
        actions = distinct_terms(node.actions)
        turns.append(clause(f"turn({point.term}, {_mover(node, players)}, [{', '.join(actions)}])"))
        leads += [
            clause(f"leads({point.term}, {actions[i]}, {child})") for i, child in enumerate(point.children)
        ]
        if isinstance(node, Chance):
            shares = zip(actions, node.probabilities, strict=True)
            odds += [clause(term("odds", point.term, action, number_term(share))) for action, share in shares]
        elif node.information_set is not None:
            looks.append(
                clause(term("looks", point.term, players[node.player], name_term(node.information_set)))
            )
    if odds:
        odds.append(clause("probability(choice(nature, M), P, S)", "reached(S, Point)", "odds(Point, M, P)"))
    if looks:
        looks.append(clause("view(P, View, S)", "reached(S, Point)", "looks(Point, P, View)"))
    return [
        _section(f"turn({where}, who moves, what they can choose)", turns or [":- dynamic turn/3."]),
        _section("leads(point, action, next point)", leads),
        _section(f"odds({where}, what chance picks, its probability)", odds),
        _section(f"looks({where}, player, view): a player cannot tell equal views apart.", looks),
    ]
