"""The query form: questions about a game, the goals that ask them, and the answers in words.

    question = PayoffQuestion(player=0, comparison="more than", amount=Fraction(50))
    result = solver.query(check.program, goal_for(check, question))
    summary(check, result, question), sentences(check, result, question)

"Some moves" are a `History` of `check.game`; `options` fills the drop-down for the next one.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from ludolog.game import History, Outcome
from ludolog.solver.messages import after, plays
from ludolog.solver.results import LegalMove, ProgramCheck, QueryResult
from ludolog.solver.terms import name_term, number_term
from ludolog.solver.tokens import CLOSING, OPENING, arguments, tokens
from ludolog.wording import counted, listed

Comparison = Literal["more than", "less than", "exactly", "at least", "at most"]
COMPARISONS: Mapping[Comparison, str] = {
    "more than": ">",
    "less than": "<",
    "exactly": "=:=",
    "at least": ">=",
    "at most": "=<",
}


@dataclass(frozen=True)
class PayoffQuestion:
    """In which outcomes does `player`, an index into the game's players, get such a payoff?"""

    player: int
    comparison: Comparison
    amount: Fraction


@dataclass(frozen=True)
class OutcomeQuestion:
    """What happens after these moves? If the game is not over by then: every way that it can end."""

    history: History


@dataclass(frozen=True)
class LegalMovesQuestion:
    history: History = ()


@dataclass(frozen=True)
class FactsQuestion:
    history: History = ()


@dataclass(frozen=True)
class AnalysisQuestion:
    """Asks a `predicate` of `ANALYSIS_QUESTIONS`, which `services.query` supplies."""

    predicate: str
    player: int | None = None


class AnalysisWords(NamedTuple):
    title: str
    goal: str
    """`{}` stands for the player."""
    no_answer: str


Question = PayoffQuestion | OutcomeQuestion | LegalMovesQuestion | FactsQuestion | AnalysisQuestion

QUESTION_TITLES: Mapping[type[Question], str] = {
    PayoffQuestion: "Outcomes where a player gets…",
    OutcomeQuestion: "What happens if…",
    LegalMovesQuestion: "Legal moves after…",
    FactsQuestion: "Facts that hold after…",
}
ANALYSIS_QUESTIONS = {
    "nash": AnalysisWords("Nash equilibria", "nash(E, Payoffs)", "There is none."),
    "subgame_perfect": AnalysisWords(
        "Subgame-perfect equilibria", "subgame_perfect(E, Payoffs)", "There is none."
    ),
    "best_response": AnalysisWords(
        "Best responses of…", "best_response({}, Action, Others)", "There is none."
    ),
    "dominated": AnalysisWords(
        "Strictly dominated actions",
        "dominated(Player, Action, By, Round)",
        "No action is strictly dominated.",
    ),
    "weakly_dominated": AnalysisWords(
        "Weakly dominated actions",
        "weakly_dominated(Player, Action, By, Round)",
        "No action is weakly dominated.",
    ),
}


def options(check: ProgramCheck, history: History) -> tuple[LegalMove, ...]:
    """One mover's moves after `history`, by the index that extends it. None where the game is over."""
    return check.node_moves.get(check.game.node_at(history), ()) if check.game else ()


def situation_term(check: ProgramCheck, history: History) -> str:
    situation = check.initial
    for move in check.moves(history):
        situation = f"do({move.term}, {situation})"
    return situation


def action_term(move: LegalMove) -> str:
    """What follows the player in a move such as `choice(ann,0.5)`. Any other move goes by its name."""
    parts = arguments(list(tokens(move.term)), 0)
    if len(parts) == 2 and move.action.partition("(")[0] != move.term.partition("(")[0]:
        return move.term[parts[1][0].start : parts[1][-1].end]
    return name_term(move.action)


def goal_for(check: ProgramCheck, question: Question) -> str:
    """The Prolog goal that asks `question` of a playable game."""
    if isinstance(question, AnalysisQuestion):
        return ANALYSIS_QUESTIONS[question.predicate].goal.format(check.player_terms[question.player or 0])
    if isinstance(question, PayoffQuestion):
        test = f"U {COMPARISONS[question.comparison]} {number_term(question.amount)}"
        player = check.player_terms[question.player]
        return f"each_outcome({check.initial}, F), finally(goal({player}, U), F), {test}"
    situation = situation_term(check, question.history)
    if isinstance(question, FactsQuestion):
        return f"holds(Fact, {situation})"
    if isinstance(question, LegalMovesQuestion):
        return rf"_S = {situation}, \+ final(_S), legal(Move, _S)"
    payoffs = (f"finally(goal({player}, U{n}), F)" for n, player in enumerate(check.player_terms, 1))
    return ", ".join([f"each_outcome({situation}, F)", *payoffs])


def sentences(check: ProgramCheck, result: QueryResult, question: Question | None = None) -> list[str]:
    """One sentence for each answer. Without a `question`, as for a typed goal, it names the variables."""
    return [_sentence(check, answer, question) for answer in result.answers]


def summary(check: ProgramCheck, result: QueryResult, question: Question | None = None) -> str:
    """One line that tells answers, no answers, an error and a limit apart."""
    count = len(result.answers)
    answers = counted(count, "answer")
    if not result.complete:
        return f"{answers} so far. {result.message}" if count else result.message
    if not count:
        return _no_answer(check, question)
    if not result.variables:
        return "Yes."
    if isinstance(question, PayoffQuestion | OutcomeQuestion):
        return f"{counted(count, 'outcome')}."
    endings = {term for answer in result.answers for term in answer.values() if term.startswith("do(")}
    outcomes = {outcome_of(check, {"F": term}) for term in endings}
    if None not in outcomes and len(outcomes) < len(endings):
        return f"{answers}. To list each outcome once, write each_outcome in place of game."
    return f"{answers}."


def outcome_of(check: ProgramCheck, answer: Mapping[str, str]) -> History | None:
    """The outcome that a final situation in `answer` stands for, to select it in a view."""
    for term in answer.values():
        moves = _moves_in(check, term)
        if moves and (history := _history(check, moves)) is not None:
            return history
    return None


def _no_answer(check: ProgramCheck, question: Question | None) -> str:
    match question:
        case PayoffQuestion(player, comparison, amount) if check.game:
            return (
                f"No outcome gives {check.game.players[player]} {comparison} {_number(number_term(amount))}."
            )
        case LegalMovesQuestion(history):
            return f"{after(check.moves(history))}, no move is legal: the game is over."
        case AnalysisQuestion(predicate):
            return ANALYSIS_QUESTIONS[predicate].no_answer
        case FactsQuestion(history):
            return f"{after(check.moves(history))}, no fact holds."
        case _:
            return "No: the goal has no answers."


def _sentence(check: ProgramCheck, answer: Mapping[str, str], question: Question | None) -> str:
    players = check.game.players if check.game else ()
    moves = _moves_in(check, answer.get("F", ""))
    opening = f"If {plays(moves)}, " if moves else ""
    match question:
        case PayoffQuestion(player=player) if "U" in answer:
            return f"{opening}{players[player]} gets {_number(answer['U'])}."
        case OutcomeQuestion() if all(f"U{n}" in answer for n in range(1, len(players) + 1)):
            gains = [f"{player} gets {_number(answer[f'U{n}'])}" for n, player in enumerate(players, 1)]
            return f"{opening}{listed(gains)}."
        case LegalMovesQuestion() if move := _known_moves(check).get(answer.get("Move", "")):
            return (
                f"Chance can pick `{move.action}`."
                if move.chance
                else f"{move.player} can play `{move.action}`."
            )
        case FactsQuestion() if "Fact" in answer:
            return f"`{answer['Fact']}` holds."
    parts = [f"{variable} is {_value(check, term)}" for variable, term in answer.items()]
    return "; ".join(parts) + "." if parts else "Yes."


def _value(check: ProgramCheck, term: str) -> str:
    if moves := _moves_in(check, term):
        return f"the situation after {plays(moves)}"
    if move := _known_moves(check).get(term):
        return f"the move in which {plays([move])}"
    return "anything" if term == "_" else _number(term)


def _number(term: str) -> str:
    return term.replace("r", "/") if term.lstrip("-").replace("r", "", 1).isdecimal() else term


@lru_cache(maxsize=1)
def _known_moves(check: ProgramCheck) -> Mapping[str, LegalMove]:
    return {move.term: move for moves in check.node_moves.values() for move in moves}


def _moves_in(check: ProgramCheck, term: str) -> list[LegalMove]:
    """The moves of a situation such as `do(M2,do(M1,s0))`, first to last; none for any other term."""
    if not term.startswith("do("):
        return []
    known, moves = _known_moves(check), list[LegalMove]()
    depth, start = 0, len("do(")
    for token in tokens(term):
        depth += (token.text in OPENING) - (token.text in CLOSING)
        if token.text == "," and depth == len(moves) + 1:
            if term[start : token.start] not in known:
                return []
            moves.append(known[term[start : token.start]])
            if not term.startswith("do(", token.end):
                break
            start = token.end + len("do(")
    return moves[::-1]


def _history(check: ProgramCheck, moves: Sequence[LegalMove]) -> History | None:
    """The tree has a stage's moves in the players' order, so each node takes its mover's next move."""
    assert check.game
    node, left, history = check.game.root, list(moves), []
    while not isinstance(node, Outcome):
        choices = check.node_moves[node]
        move = next((move for move in left if move.player_term == choices[0].player_term), None)
        if move is None or move not in choices:
            return None
        left.remove(move)
        history.append(choices.index(move))
        node = node.children[history[-1]]
    return None if left else tuple(history)
