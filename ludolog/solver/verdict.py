"""From what Prolog found in play to a `ProgramCheck`: the checks that need the whole graph, then the game."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator

from ludolog.diagnostics import Diagnostic, Span
from ludolog.solver.causes import Cause, misspellings
from ludolog.solver.faults import doubling_cause, fault_diagnostic, payoff_diagnostics, rounding_note
from ludolog.solver.graph import NO_VIEW, Graph, TreeBuilder
from ludolog.solver.messages import after, plays
from ludolog.solver.results import MissingPayoff, ProgramCheck
from ludolog.tasks import CancelToken
from ludolog.wording import listed

_MAX_OF_A_KIND = 20
_BROKEN = -1
_THOUSANDS = re.compile(r", -?\d{1,3},\d{3}\b")


def judge(program: str, found: tuple[Diagnostic, ...], graph: Graph, cancel: CancelToken) -> ProgramCheck:
    errors: list[Diagnostic] = []
    missing: list[MissingPayoff] = []
    causes: dict[Span, Cause] = {}
    for fault in graph.play["faults"]:
        if fault["fault"] != "payoffs":
            errors.append(fault_diagnostic(fault, graph))
        elif cause := doubling_cause(program, fault, graph):
            errors.append(causes.setdefault(cause[0].span, cause)[0])
        else:
            diagnostics, facts = payoff_diagnostics(fault, graph)
            errors += diagnostics
            missing += facts
    errors = errors or [*_player_errors(graph), *_order_errors(graph), *_view_errors(graph)]
    faulty = any(error.code != "too-large" for error in errors)
    typos = misspellings(program, list(graph.definitions), "error" if faulty else "warning")
    explained = [fact.diagnostic for fact in missing if (fact.predicate, len(fact.arguments)) in typos]
    errors = [error for error in errors if error not in explained]
    found += tuple(typo for typo, _ in typos.values())
    fixes = {diagnostic: fix for diagnostic, fix in (*causes.values(), *typos.values()) if fix}
    builder = None if errors or faulty else TreeBuilder(graph)
    if builder and builder.size > graph.limit.tree_nodes:
        builder, errors = None, [_tree_too_large(graph)]
    diagnostics = [*found, *_few_of_each([*errors, *_warnings(program, graph)])]
    if builder is None:
        shown = tuple(fact for fact in missing if fact.diagnostic in diagnostics)
        return ProgramCheck(program, tuple(diagnostics), missing_payoffs=shown, fixes=fixes)
    return ProgramCheck(
        program,
        tuple(diagnostics),
        builder.build(cancel),
        initial=graph.play["initial"],
        player_terms=tuple(term for term, _ in graph.play["players"]),
        node_moves=builder.node_moves,
        node_sources=builder.node_sources,
        fixes=fixes,
    )


def _few_of_each(diagnostics: Iterable[Diagnostic]) -> Iterator[Diagnostic]:
    counts: Counter[str] = Counter()
    for diagnostic in dict.fromkeys(diagnostics):
        counts[diagnostic.code] += 1
        if counts[diagnostic.code] <= _MAX_OF_A_KIND:
            yield diagnostic


def _warnings(program: str, graph: Graph) -> Iterator[Diagnostic]:
    if any(fault["fault"] != "payoffs" for fault in graph.play["faults"]):
        return  # play broke off, so of course some facts were not reached
    if graph.size - 1 in graph.finals and graph.play["players"]:
        message, hint = "The game is over before anyone moves.", "Make final/1 true only after the last move."
        yield Diagnostic("warning", "over-at-once", graph.definition("final", 1), message, hint)
    if graph.play["rounded"]:
        yield rounding_note(graph.play["rounded"], graph)
    for start, end in graph.play["unused"]:
        yield Diagnostic(
            "warning",
            "unused-payoff",
            Span(start, end),
            f"No play reaches the payoff fact `{' '.join(program[start:end].split())[:120]}`",
            "A comma separates arguments, so write 1200, not 1,200."
            if _THOUSANDS.search(program[start:end])
            else "Check its spelling against the legal moves, or remove it.",
        )


def _player_errors(graph: Graph) -> Iterator[Diagnostic]:
    if not graph.play["players"]:
        yield Diagnostic(
            "error",
            "no-legal-move",
            graph.definition("final", 1),
            "Nobody moves or is paid in this game.",
            "Make final/1 true only after the last move, and give each player a legal move.",
        )


def _shapes(graph: Graph) -> list[int]:
    """A number for each situation, equal where the rest of the game is the same."""
    numbers: dict[Hashable, int] = {}
    shapes: list[int] = []
    for index in range(graph.size):
        shape: Hashable = None
        if index in graph.finals:
            shape = tuple((row[0], row[1]) for row in graph.finals[index])
        elif (stage := graph.stages.get(index)) and all(shapes[c] != _BROKEN for c in stage.children):
            branches = zip(map(frozenset, stage.combinations()), stage.children, strict=True)
            odds = (zip(turn.moves, map(tuple, turn.odds), strict=False) for turn in stage.turns)
            shape = (frozenset((moves, shapes[child]) for moves, child in branches), frozenset().union(*odds))
        shapes.append(_BROKEN if shape is None else numbers.setdefault(shape, len(numbers)))
    return shapes


def _order_errors(graph: Graph) -> Iterator[Diagnostic]:
    stages = {i: graph.stages[i] for i in graph.ways_in if i in graph.stages and graph.stages[i].others}
    shapes = _shapes(graph) if stages else []
    for situation, stage in stages.items():
        for index, order, other in stage.others:
            usual = stage.children[index]
            if shapes[other] == shapes[usual]:
                continue
            moves = graph.combination(situation, index)
            by_player = {move.player_term: move for move in moves}
            reordered = [by_player[graph.moves[move].player_term] for move in order]
            if shapes[other] == _BROKEN:
                effect, place = "the play cannot be finished or has no payoff", ("final", 1)
            elif other in graph.finals and usual in graph.finals:
                effect, place = "the payoffs are different", ("finally", 2)
            else:
                effect, place = "the rest of the game is different", ("legal", 2)
            yield Diagnostic(
                "error",
                "order",
                graph.definition(*place),
                f"{after(graph.route(situation))}, {listed([m.player for m in moves])} move at the same "
                f"time, but {effect} if the order is that {plays(reordered)}.",
                "Read moves with holds(did(Player, Action), S), not by their place in the history. "
                "If the players take turns, give control to one at a time.",
            )
            break


def _view_errors(graph: Graph) -> Iterator[Diagnostic]:
    first_seen: dict[tuple[str, int], tuple[int, list[int]]] = {}
    for situation in graph.ways_in:
        for turn in graph.stages[situation].turns if situation in graph.stages else ():
            if turn.view == NO_VIEW:
                continue
            mover = graph.moves[turn.moves[0]]
            earlier, moves = first_seen.setdefault((mover.player_term, turn.view), (situation, turn.moves))
            if set(moves) != set(turn.moves):
                here, there = (
                    listed([graph.moves[m].action for m in own], "or") for own in (moves, turn.moves)
                )
                yield Diagnostic(
                    "error",
                    "view",
                    graph.definition("view", 3),
                    f"{mover.player} has the view `{graph.play['terms'][turn.view]}` in two situations with "
                    f"different moves. {after(graph.route(earlier))}, they can play {here}. "
                    f"{after(graph.route(situation))}, they can play {there}.",
                    "Players always know their own choices: put into the view what tells the two apart.",
                )
                return


def _tree_too_large(graph: Graph) -> Diagnostic:
    return Diagnostic(
        "error",
        "too-large",
        graph.definition("final", 1),
        f"The game's tree has more than {graph.limit.tree_nodes:,} nodes.",
        "Play fewer rounds, or offer fewer actions. Queries still work.",
    )
