"""How often a model makes the change that a sentence asks for.

    python -m benchmarks.revise held-out --model smollm3-3b --record revise.jsonl

A change is right if the game that results is the one that the listed calls give. Every reply is kept in the
record, so a run that is stopped goes on where it was.
"""

import argparse
import json
from contextlib import closing
from pathlib import Path

from ludolog.backends import open_backend
from ludolog.backends.llama.backend import LlamaBackend
from ludolog.backends.model_store.fetch import get_model
from ludolog.backends.protocol import Backend
from ludolog.backends.recording import RecordingBackend
from ludolog.files import load_example
from ludolog.formalize.revise import revise
from ludolog.formalize.revise.calls import read_calls
from ludolog.formalize.revise.grammar import CANNOT
from ludolog.formalize.revise.method import CALL_NAMES, apply_calls
from ludolog.game import Game
from ludolog.game.edits import same_game
from ludolog.records import RunRecord
from ludolog.settings import LocalOptions
from ludolog.solver import ProgramCheck, Solver

INSTRUCTIONS = Path(__file__).with_name("instructions")


def right_game(check: ProgramCheck, calls: str, solver: Solver) -> Game | None:
    """None where the right answer is to refuse."""
    wanted = read_calls(calls, CALL_NAMES)
    return None if wanted[0].name == CANNOT else apply_calls(check, wanted, solver)[0].check.game


def run(name: str, backend: Backend, solver: Solver) -> None:
    cases = [json.loads(line) for line in (INSTRUCTIONS / f"{name}.jsonl").read_text("utf-8").splitlines()]
    right = refused = 0
    for case in cases:
        project = load_example(case["game"])
        check = solver.check(project.program)
        wanted = right_game(check, case["right"], solver)
        revised = revise(check, case["words"], backend, solver, story=project.story)
        got = revised.patch.check.game if revised.patch else None
        is_right = (
            same_game(got, wanted, names=not case.get("any_names")) if got and wanted else got is wanted
        )
        right, refused = right + is_right, refused + (got is None and not is_right)
        mark = "right" if is_right else "WRONG"
        print(f"{mark} {revised.usage.seconds:5.1f} s  {case['words']} ->{revised.reply}", flush=True)
    print(f"{right} of {len(cases)} right; {refused} refused; {len(cases) - right - refused} changed wrongly")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=("development", "held-out"))
    parser.add_argument("--model")
    parser.add_argument("--api-base")
    parser.add_argument("--record", type=Path, default=Path("revise.jsonl"))
    parser.add_argument(
        "--threads", type=int, help="For a model of the library. On a busy machine, 1 is fastest."
    )
    options = parser.parse_args()
    opened = (
        LlamaBackend(options.model, get_model(options.model), LocalOptions(threads=options.threads))
        if options.threads
        else open_backend(options.model, api_base=options.api_base)
    )
    with (
        closing(opened) as backend,
        RunRecord(options.record) as record,
        Solver() as solver,
    ):
        run(options.set, RecordingBackend(backend, record, "revise"), solver)


if __name__ == "__main__":
    main()
