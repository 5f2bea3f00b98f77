"""Plays a script's `play()` through every choice and draw, which gives the game and the rules behind it."""

import ast
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import prod

from ludolog.formalize.draft import Script
from ludolog.formalize.guided.moves import Reached, Step, Turn, Walk
from ludolog.formalize.guided.python.interpreter import Interpreter, parse
from ludolog.formalize.guided.python.values import (
    Condition,
    Formula,
    ScriptError,
    Term,
    Traced,
    Tracer,
    UnknownName,
    Value,
    folded,
    number,
    plain,
    term,
)
from ludolog.game import Chance, Decision, Game, History, Node, Outcome, Payoffs
from ludolog.tasks import NEVER, CancelToken

MAX_OUTCOMES = 12_000
_MAX_MOVES = 240
_MAX_VARIANTS = 8
_MAX_STEPS = 2_000_000
"""Of all runs together. Each run has its own bound, but a deep tree has very many of them."""
_NUMERAL = re.compile(r"-?\d{1,15}(\.\d{1,9})?")


class TooManyOutcomes(ScriptError):
    pass


@dataclass(frozen=True)
class Run:
    """One run of the script, as far as the next turn or to its end."""

    steps: tuple[Step, ...]
    conditions: tuple[Condition, ...]
    turn: Turn | None = None
    payoffs: Payoffs | None = None
    terms: tuple[Term, ...] = ()
    partial: tuple[Fraction | None, ...] = ()
    """In place of `payoffs`, where the script pays only some of the players."""


@dataclass
class Played:
    game: Game
    """It pays 0 where the script does not say."""
    parameters: dict[str, Fraction]
    runs: dict[History, Run]
    variants: list[Run] = field(default_factory=list)
    """Runs that only other values of the parameters would give."""
    unpaid: dict[History, ScriptError | None] = field(default_factory=dict)
    idle_numbers: set[Fraction] = field(default_factory=set)
    """Those that the script names and never uses."""


def play_script(script: Script, *, grid: int = 0, cancel: CancelToken = NEVER) -> Played:
    """With a `grid`, a longer range of numbers is thinned out to about that many."""
    module = parse(script.text)
    named = _named_numbers(module)
    while True:
        player = _Player(module, named, script.negated, grid, cancel)
        played = player.play()
        if not player.fixed:
            return played
        named = {node: value for node, value in named.items() if value.formula.parts[0] not in player.fixed}


def sketch(script: str) -> Game | None:
    """The script's game with its ranges thinned out, for a quick look. None if the script fails."""
    try:
        return play_script(Script(script), grid=6).game
    except ScriptError:
        return None


def _assignments(module: ast.Module) -> Counter[str]:
    return Counter(n.id for n in ast.walk(module) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))


def _named_numbers(module: ast.Module) -> dict[ast.AST, Traced]:
    """Each name that is given one number, once and for all, is a parameter."""
    stored = _assignments(module)
    bodies = (node.body for node in module.body if isinstance(node, ast.FunctionDef))
    named: dict[ast.AST, Traced] = {}
    for statement in (*module.body, *(line for body in bodies for line in body)):
        match statement:
            case ast.Assign([ast.Name(name)], value) if stored[name] == 1 and _is_number(value):
                interpreter = Interpreter(Tracer(), {})
                interpreter.define(ast.Module([statement], []))
                named[value] = Traced(interpreter.names[name], Formula("parameter", (name,)))
    return named


def _is_number(node: ast.expr) -> bool:
    match node:
        case ast.UnaryOp(ast.USub(), operand):
            return _is_number(operand)
        case ast.BinOp(left, ast.Div(), right):
            return _is_number(left) and _is_number(right)
    return isinstance(node, ast.Constant) and type(node.value) in (int, float)


class _Player:
    def __init__(
        self,
        module: ast.Module,
        named: Mapping[ast.AST, Traced],
        negated: bool,
        grid: int,
        cancel: CancelToken,
    ) -> None:
        self.fixed: set[str] = set()
        self._module, self._named, self._grid, self._cancel = module, named, grid, cancel
        self._negated, self._assigned = negated, _assignments(module)
        self._players: tuple[str, ...] = ()
        self._steps = 0
        self._runs: dict[History, Run] = {}
        self._variants: list[Run] = []
        self._unpaid: dict[History, ScriptError | None] = {}

    def play(self) -> Played:
        self._explore()
        if self._runs[()].turn is None:
            raise self._unpaid.get(()) or ScriptError("lets nobody choose")
        runs = (*self._runs.values(), *self._variants)
        terms = {t for run in runs for t in (*run.terms, *dict(run.conditions), *_option_terms(run))}
        used = {name for found in terms if isinstance(found, Formula) for name in found.leaves("parameter")}
        values = {value.formula.parts[0]: number(value.value) for value in self._named.values()}
        parameters = {name: value for name, value in values.items() if name in used}
        idle = {abs(value) for name, value in values.items() if name not in used}
        game = Game(self._players, self._tree())
        return Played(game, parameters, self._runs, self._variants, self._unpaid, idle)

    def _explore(self) -> None:
        waiting: list[tuple[History, tuple[Step, ...]]] = [((), ())]
        outcomes = 1
        while waiting:
            self._cancel.check()
            history, steps = waiting.pop()
            run, error, answers = self._run(steps, ())
            self._runs[history] = run
            self._vary(steps, answers)
            if run.turn is None:
                if run.payoffs is None:
                    self._unpaid[history] = error
                continue
            outcomes += len(run.turn.options) - 1
            if len(history) > _MAX_MOVES:
                raise ScriptError("never ends")
            ranges = (turn for turn in (*(step.turn for step in steps), run.turn) if turn.range_terms)
            if max(outcomes, prod(len(turn.options) for turn in ranges) // 2) > MAX_OUTCOMES:
                raise TooManyOutcomes(f"has over {MAX_OUTCOMES:,} outcomes")
            for index in reversed(range(len(run.turn.options))):
                waiting.append(((*history, index), (*steps, Step(run.turn, index))))

    def _vary(self, steps: tuple[Step, ...], answers: Sequence[bool]) -> None:
        waiting = [(*answers[:at], not answers[at]) for at in range(len(answers))]
        for _ in range(_MAX_VARIANTS):
            if not waiting:
                return
            forced = waiting.pop(0)
            run, _, answers = self._run(steps, forced)
            self._variants.append(run)
            waiting += [(*answers[:at], not answers[at]) for at in range(len(forced), len(answers))]

    def _run(
        self, steps: tuple[Step, ...], forced: Sequence[bool]
    ) -> tuple[Run, ScriptError | None, list[bool]]:
        tracer = Tracer(forced)
        walk = Walk(tracer, steps, self._grid)
        interpreter = Interpreter(tracer, walk.functions(), self._named)
        walk.assigning = lambda: interpreter.assigning
        walk.players = lambda: _players(interpreter.names.get("players"))
        turn = None
        error: ScriptError | None = None
        paid: list[Value] = []
        try:
            interpreter.define(self._module)
            self._players = walk.players()
            paid = self._paid(tracer, interpreter.call("play"))
        except Reached as reached:
            turn, self._players = reached.turn, walk.players()
        except UnknownName as failure:
            # A name that no branch has set means that the script has no case for this outcome.
            error = None if steps and failure.name in self._assigned else failure
        except ScriptError as failure:
            if isinstance(failure.__cause__, RecursionError):  # every other branch would run as deep
                raise ScriptError("never ends") from None
            error = failure
        self._steps += tracer.steps
        if self._steps > _MAX_STEPS:
            thinnable = any(step.turn.range_terms for step in steps)
            raise (TooManyOutcomes if thinnable else ScriptError)("has too many plays to follow")
        self.fixed |= tracer.fixed_parameters
        payoffs, conditions = tuple(map(plain, paid)), tuple(tracer.conditions.items())
        if None in payoffs:
            return Run(steps, conditions, partial=payoffs), error, tracer.on_parameters
        run = Run(steps, conditions, turn, payoffs or None, tuple(map(term, paid)))
        return run, error, tracer.on_parameters

    def _paid(self, tracer: Tracer, result: Value) -> list[Value]:
        if result is None:
            return []
        if isinstance(result, dict):
            by_name = {folded(name): value for name, value in result.items()}
            names = [folded(name) for name in self._players]
            strangers, unpaid = by_name.keys() - set(names), set(names) - by_name.keys()
            if len(strangers) == len(unpaid) == 1:  # such as "opponent"
                by_name[unpaid.pop()] = by_name[strangers.pop()]
            result = list(map(by_name.get, names))
        if not isinstance(result, list | tuple) or len(result) != len(self._players):
            raise ScriptError("does not return one payoff for each player")
        result = [Fraction(x) if isinstance(x, str) and _NUMERAL.fullmatch(x) else x for x in result]
        operation = ("negate",) if self._negated else ("+", Fraction(0))
        return [None if value is None else tracer.calculate(*operation, value) for value in result]

    def _tree(self) -> Node:
        views = {
            h: run.turn.view for h, run in self._runs.items() if run.turn and run.turn.player is not None
        }
        sharing = Counter(views.values())
        labels = {view: f"set {n}" for n, view in enumerate((v for v in sharing if sharing[v] > 1), 1)}
        nodes: dict[History, Node] = {}
        for history, run in reversed(self._runs.items()):
            if not (turn := run.turn):
                paid = run.payoffs or run.partial or (None,) * len(self._players)
                nodes[history] = Outcome(tuple(payoff or Fraction(0) for payoff in paid))
                continue
            children = tuple(nodes.pop((*history, index)) for index in range(len(turn.options)))
            nodes[history] = (
                Chance(turn.names, turn.probabilities, children)
                if turn.player is None
                else Decision(turn.player, turn.names, children, labels.get(views[history]))
            )
        return nodes[()]


def _option_terms(run: Run) -> tuple[Term, ...]:
    return (*run.turn.range_terms, *run.turn.option_terms, *run.turn.odds_terms) if run.turn else ()


def _players(names: Value) -> tuple[str, ...]:
    if not isinstance(names, list | tuple) or not names or not all(isinstance(n, str) for n in names):
        raise ScriptError("names no players")
    if len(set(map(folded, names))) < len(names):
        raise ScriptError("names one player twice")
    return tuple(names)
