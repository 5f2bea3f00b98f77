"""The solver as the rest of Ludolog uses it."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, Self

from ludolog.diagnostics import Diagnostic
from ludolog.errors import InputError
from ludolog.solver import messages
from ludolog.solver.answers import as_clause, query_result, supplied_calls
from ludolog.solver.engine import EngineName, Overrun, PrologEngine
from ludolog.solver.faults import fault_words
from ludolog.solver.graph import Graph, legal_move
from ludolog.solver.limits import (
    FULL_SIZE,
    MAX_ANSWERS,
    MAX_PROGRAM_CHARACTERS,
    MAX_QUERY_STEPS,
    PLAY_LIMITS,
    PLAY_STEPS_PER_CHARACTER,
    GameSize,
)
from ludolog.solver.match import PlayedMatch, read_match
from ludolog.solver.predicates import EACH_OUTCOME
from ludolog.solver.reading import load_diagnostics, program_too_large
from ludolog.solver.results import ProgramCheck, QueryResult, Situation
from ludolog.solver.rules import EACH_OUTCOME_RULE
from ludolog.solver.verdict import judge
from ludolog.tasks import NEVER, CancelToken, Listener, ignore
from ludolog.worker import Json

Playout = Literal["auto", "paper", "carried"]


class Solver:
    """Owns one SWI-Prolog process, started on first use and again whenever it has to be killed.

    Any thread may call it; calls take turns. Nothing of one program is left for the next.
    `on_event` hears of it if SWI-Prolog has to be fetched first.
    """

    def __init__(self, *, engine: EngineName | None = None, on_event: Listener = ignore) -> None:
        self._engine = PrologEngine(engine, on_event)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """End the process, from any thread. A call in progress raises `Cancelled`."""
        self._engine.close()

    @property
    def pid(self) -> int | None:
        return self._engine.pid

    def start(self, *, cancel: CancelToken = NEVER) -> str:
        """Start now, not on first use. Returns what runs, such as "SWI-Prolog 9.2.9 (janus)"."""
        self._engine.request({"do": "hello"}, cancel)
        return f"SWI-Prolog {self._engine.version} ({self._engine.name})"

    def check(
        self,
        program: str,
        *,
        cancel: CancelToken = NEVER,
        on_event: Listener = ignore,
        size: GameSize = FULL_SIZE,
        playout: Playout = "auto",
    ) -> ProgramCheck:
        """Read `program` and play it out. Whatever is wrong with it comes back as diagnostics.

        A game larger than `size` is refused. `on_event` hears the `Progress` of a long play-out.
        `playout` is for tests and benchmarks: "paper" keeps to the paper's holds/2 even in a large game,
        and "carried" carries fluents forward even in a small game.
        """
        steps = size.steps + PLAY_STEPS_PER_CHARACTER * len(program)
        request = {"do": "check", "playout": playout, "play_steps": steps, "max_situations": size.situations}
        reply = self._load(program, request, cancel, on_event)
        if isinstance(reply, Diagnostic):
            return ProgramCheck(program, (reply,))
        found = load_diagnostics(program, reply)
        if "play" not in reply:
            return ProgramCheck(program, found)
        return judge(program, found, Graph(reply, size), cancel)

    def vet(
        self, program: str, required: Sequence[tuple[str, int]] = (), *, cancel: CancelToken = NEVER
    ) -> tuple[Diagnostic, ...]:
        """Read a program that need not be a game, and must define each (name, arity) in `required`."""
        reply = self._load(program, {"do": "vet", "required": list(required)}, cancel)
        return (reply,) if isinstance(reply, Diagnostic) else load_diagnostics(program, reply)

    def query(
        self, program: str, goal: str, *, max_answers: int = MAX_ANSWERS, cancel: CancelToken = NEVER
    ) -> QueryResult:
        """The answers to `goal`. The program need not be a playable game, but it must load."""
        return self.query_many(program, [goal], max_answers=max_answers, cancel=cancel)[0]

    def query_many(
        self,
        program: str,
        goals: Sequence[str],
        *,
        max_answers: int = MAX_ANSWERS,
        max_steps: int = MAX_QUERY_STEPS,
        cancel: CancelToken = NEVER,
    ) -> list[QueryResult]:
        """One result for each goal, from one load. Each goal may take `max_steps` inferences."""
        goals = [as_clause(goal) for goal in goals]
        if any(supplied_calls(program, goal, EACH_OUTCOME) for goal in goals):
            program = f"{program}\n{EACH_OUTCOME_RULE}"
        request = {"do": "query", "goals": goals, "max_answers": max_answers, "max_steps": max_steps}
        reply = self._load(program, request, cancel)
        if isinstance(reply, Diagnostic):
            return [QueryResult("limit", message=f"{reply.message} {reply.hint}")] * len(goals)
        if "results" not in reply:
            return [QueryResult("error", message=_why_not_loaded(program, reply))] * len(goals)
        return [
            query_result(goal, r, reply["defined"]) for goal, r in zip(goals, reply["results"], strict=True)
        ]

    def situation(self, program: str, moves: Sequence[str] = (), *, cancel: CancelToken = NEVER) -> Situation:
        """What holds and what is legal after `moves`, each the `term` of a `LegalMove`.

        Raises `InputError` if the program does not load, its rules fail, or a move is not legal.
        """
        reply = self._load(program, {"do": "situation", "moves": list(moves)}, cancel)
        if isinstance(reply, Diagnostic):
            raise InputError(f"{reply.message} {reply.hint}")
        if "situation" not in reply:
            raise InputError(_why_not_loaded(program, reply))
        found = reply["situation"]
        if "fault" in found:
            raise InputError(" ".join(fault_words(found)[2:]))
        return Situation(
            found["term"],
            found["final"],
            tuple(map(legal_move, found["legal"])),
            tuple(found["fluents"]),
            tuple((player, Fraction(value)) for player, value in found["payoffs"]),
        )

    def play_match(
        self,
        programs: Sequence[str],
        actions: Sequence[Sequence[str]],
        lucks: Sequence[Sequence[int]],
        *,
        cancel: CancelToken = NEVER,
    ) -> PlayedMatch | None:
        """Play two select/4 strategies for one round for each pair in `lucks`. `actions` are terms.

        None if Prolog had to be stopped, which leaves open whose fault it was.
        """
        request = {"do": "match", "opponent": _loadable(programs[1]), "actions": actions, "lucks": lucks}
        reply = self._load(programs[0], request, cancel)
        return None if isinstance(reply, Diagnostic) else read_match(reply)

    def _load(
        self, program: str, request: Json, cancel: CancelToken, on_event: Listener = ignore
    ) -> Json | Diagnostic:
        """Prolog's reply, or the reason why there is none."""
        if len(program) > MAX_PROGRAM_CHARACTERS:
            return program_too_large(program)
        try:
            reply = self._engine.request(
                {**request, **PLAY_LIMITS, "program": _loadable(program)}, cancel, on_event
            )
        except Overrun as overrun:
            return messages.overrun(overrun.resource)
        return messages.overrun(reply["overrun"]) if "overrun" in reply else reply


def _loadable(program: str) -> str:
    """Replaced one for one, so that offsets stay true: a byte-order mark, and what Prolog cannot hold."""
    return program.replace("\ufeff", " ", program.startswith("\ufeff")).replace("\0", "\ufffd")


def _why_not_loaded(program: str, reply: Json) -> str:
    first = next(found for found in load_diagnostics(program, reply) if found.severity == "error")
    place = first.to_json(program)["line"]
    return f"The program has an error on line {place}: {first.message} {first.hint}".rstrip()
