"""Diagnostics for what goes wrong in play. Each names the moves that lead there."""

from collections import defaultdict
from collections.abc import Sequence

from ludolog.diagnostics import Diagnostic, Span
from ludolog.solver.causes import Cause, catch_all, same_role
from ludolog.solver.graph import Graph, legal_move
from ludolog.solver.limits import MAX_PLAY_MOVES
from ludolog.solver.messages import LIMIT_ERRORS, after, error_words, plays, shortened
from ludolog.solver.results import LegalMove, MissingPayoff
from ludolog.wording import listed
from ludolog.worker import Json

_HAND_OVER = "If the players take turns, give control to one at the start, and hand it over with effect/3."


def fault_diagnostic(fault: Json, graph: Graph) -> Diagnostic:
    if fault["fault"] == "too_large":
        return _too_large(fault, graph)
    code, predicate, message, hint = fault_words(fault)
    span = Span(*fault["places"]) if fault.get("places") else graph.definition(*predicate)
    return Diagnostic("error", code, span, message, hint)


def _too_large(fault: Json, graph: Graph) -> Diagnostic:
    hint = "Make the game smaller. Queries still work."
    if fault["level"] != "opaque":
        hint += " Equal situations count once only if the rules read them through holds/2 alone."
    message = f"The game has more than {graph.limit.situations:,} situations."
    if fault["measure"] == "steps":
        message = f"The game is too large to play out: it takes more than {graph.limit.steps:,} steps."
    return Diagnostic("error", "too-large", graph.definition("legal", 2), message, hint)


def fault_words(fault: Json) -> tuple[str, tuple[str, int], str, str]:
    """The code, the predicate to point at, the message and the hint."""
    moves = [legal_move(row) for row in fault["moves"]]
    where = after(moves)
    match fault["fault"]:
        case "bad_start":
            starts = listed([f"`{shortened(start)}`" for start in fault["starts"][:4]]) or "none"
            message = f"initial/1 must give one situation, without variables, but it gives {starts}."
            return "initial", ("initial", 1), message, "Write `initial(s0).` once."
        case "dead_end" if not moves:
            hint = "Check that legal/2 matches the fluents that initially/2 gives, such as control(Player)."
            return "no-legal-move", ("legal", 2), "Nobody has a legal move at the start.", hint
        case "dead_end":
            message = f"{where}, nobody has a legal move, but the game is not over."
            hint = "Make final/1 true there, or hand control to the next player with effect/3."
            return "dead-end", ("final", 1), message, hint
        case "cycle":
            message = f"A play never ends: when {plays(moves)}, the game is back where it was before."
            return (
                "endless",
                ("final", 1),
                message,
                "End the game with final/1, for example after some rounds.",
            )
        case "endless":
            message = (
                f"A play never ends: it is still going after {MAX_PLAY_MOVES:,} moves, when {plays(moves)}."
            )
            hint = "End the game with final/1, and take control from a player who has moved with abnormal/3."
            return "endless", ("final", 1), message, hint
        case "no_mover":
            message = f"{where}, the legal move `{shortened(fault['move'])}` does not say who makes it."
            return "bad-move", ("legal", 2), message, "Write moves as choice(Player, Action)."
        case "open_move":
            message = f"{where}, the legal move `{shortened(fault['move'])}` still has a variable in it."
            return "bad-move", ("legal", 2), message, "Name each action in lower case, or in quotes: 'Stag'."
        case "illegal":
            message = f"{where}, `{shortened(fault['move'])}` is not a legal move."
            return "bad-move", ("legal", 2), message, "Choose one of the legal moves."
        case "order":
            return "order", ("legal", 2), *_order_words(moves, legal_move(fault["move"]), fault["change"])
        case "open_view":
            message = f"{where}, the view of {fault['player']} still has a variable in it."
            return "view", ("view", 3), message, "Give every part of the view a value."
        case "odds_total":
            total = fault["total"].replace("r", "/")
            message = f"{where}, the probabilities of nature's moves add up to {total}, not 1."
            return (
                "probability",
                ("probability", 3),
                message,
                "Write exact fractions, such as 1r3 for a third.",
            )
        case "bad_odds":
            values = listed([f"`{shortened(value)}`" for value in fault["values"][:4]]) or "nothing"
            message = f"{where}, probability/3 gives {values} for `{legal_move(fault['move']).action}`."
            return (
                "probability",
                ("probability", 3),
                message,
                "Give each of nature's moves one number from 0 to 1.",
            )
        case _:
            did, hint = error_words(fault)
            code = "limit" if fault["error"] in LIMIT_ERRORS else "runtime"
            return (
                code,
                (fault["name"], fault["arity"]),
                f"{where}, {fault['name']}/{fault['arity']} {did}.",
                hint,
            )


def _order_words(moves: Sequence[LegalMove], changed: LegalMove, change: str) -> tuple[str, str]:
    where = after(moves)
    if change == "gained" and changed.player_term == moves[-1].player_term:
        message = f"{where}, {changed.player} can move again before the others of that stage have moved."
        return message, "Take control away after a move: abnormal(control(P), choice(P, _), _)."
    what = {
        "ended": f"the game is over, though {changed.player} was to move at the same time",
        "lost": f"{changed.player} can no longer play `{changed.action}`, though they move at the same time",
        "gained": f"{changed.player} can newly play `{changed.action}` before that stage is over",
    }[change]
    return f"{where}, {what}. So the order within a stage matters.", _HAND_OVER


def rounding_note(rounded: Json, graph: Graph) -> Diagnostic:
    when = plays([legal_move(row) for row in rounded["moves"]]) or "the game starts"
    message = f"Some payoffs are rounded: {rounded['player']} gets about {rounded['text']} when {when}."
    hint = "Functions such as sqrt and log give no exact fraction, so a near tie may count as a tie."
    return Diagnostic("note", "rounded", _place(rounded, graph), message, hint)


def doubling_cause(program: str, fault: Json, graph: Graph) -> Cause | None:
    """What makes an outcome pay twice, if that is not the payoff facts themselves."""
    when = plays([legal_move(row) for row in fault["moves"]]) or "the game starts"
    for account in fault["accounts"]:
        values = account["values"]
        if len(values) > 1 and all(value["number"] for value in values):
            doubled = _doubled(account, f"when {when}")
            if account["clash"]:
                return same_role(program, account["clash"], doubled)
            if cause := catch_all(program, [_place(value, graph) for value in values], doubled):
                return cause
    return None


def payoff_diagnostics(fault: Json, graph: Graph) -> tuple[list[Diagnostic], list[MissingPayoff]]:
    moves = tuple(legal_move(row) for row in fault["moves"])
    when = f"when {plays(moves)}" if moves else "at the start, where the game is already over"
    accounts: list[Json] = fault["accounts"]
    found = [_wrong_amount(account, when, graph) for account in accounts if account["values"]]
    diagnostics = list({(d.code, d.span): d for d in reversed(found) if d}.values())[::-1]

    unpaid = defaultdict(list)  # by the fact that would pay them
    for index, account in enumerate(accounts):
        if not account["values"]:
            fact = account["fact"]
            unpaid[(fact["name"], *fact["arguments"]) if fact else None].append(index)
    players = tuple(account["player"] for account in accounts)
    missing = []
    for indices in unpaid.values():
        who = "" if len(indices) == len(players) else f" for {listed([players[i] for i in indices])}"
        message, fact = f"No payoff{who} {when}.", accounts[indices[0]]["fact"]
        if fact is None:
            hint = _unpaid_hint(players, moves)
            diagnostics.append(
                Diagnostic("error", "missing-payoff", graph.definition("finally", 2), message, hint)
            )
            continue
        slots = {accounts[index]["fact"]["slot"]: index for index in indices}
        arguments = tuple(slots.get(place, text or "0") for place, text in enumerate(fact["arguments"]))
        shown = ", ".join(text or "_" for text in fact["arguments"])
        hint = f"Add the fact `{fact['name']}({shown}).` with a number for each `_`."
        diagnostics.append(Diagnostic("error", "missing-payoff", Span(*fact["after"]), message, hint))
        missing.append(
            MissingPayoff(diagnostics[-1], moves, players, fact["name"], arguments, Span(*fact["after"]))
        )
    return diagnostics, missing


def _unpaid_hint(players: Sequence[str], moves: Sequence[LegalMove]) -> str:
    hint = "Make finally(goal(Player, Payoff), S) give each player a number there."
    if idle := [player for player in players if all(move.player != player for move in moves)]:
        hint += f" If {listed(idle)} should have moved by then, check final/1"
        hint += ", and hand over control with effect/3."
    return hint


def _place(value: Json, graph: Graph) -> Span:
    return Span(*value["places"][:2]) if value["places"] else graph.definition("finally", 2)


def _doubled(account: Json, when: str) -> str:
    amounts = listed([value["text"].replace("r", "/") for value in account["values"]])
    return f"{account['player']} gets more than one payoff, {amounts}, {when}."


def _wrong_amount(account: Json, when: str, graph: Graph) -> Diagnostic | None:
    player, values = account["player"], account["values"]
    for value in values:
        if not value["number"]:
            what = (
                "has no value" if value["text"] == "_" else f"is `{shortened(value['text'])}`, not a number,"
            )
            hint = "Write a number, where more is better. Work out a sum with `is`."
            message = f"The payoff for {player} {what} {when}."
            return Diagnostic("error", "non-numeric-payoff", _place(value, graph), message, hint)
    if len(values) == 1:
        return None
    last = max(_place(value, graph) for value in values)
    hint = "Keep one payoff for each outcome: remove a fact, or make the rules exclude each other."
    return Diagnostic("error", "doubled-payoff", last, _doubled(account, when), hint)
