"""Turns a tournament strategy from English into Prolog: ask, check, say what was wrong, ask again.

A local model fills in a Python function, and code writes the Prolog. A hosted model writes it itself.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ludolog.backends.extraction import extract_prolog
from ludolog.backends.protocol import Backend, Message, Request
from ludolog.errors import InputError
from ludolog.formalize.loop import DEFAULT_ATTEMPTS
from ludolog.formalize.strategy.function import strategy_program
from ludolog.formalize.strategy.values import FunctionError
from ludolog.prompts import render
from ludolog.solver.terms import distinct_terms
from ludolog.tasks import NEVER, CancelToken, Listener, Progress, ignore

MAX_DESCRIPTION_LENGTH = 5_000
SIGNATURE = "def strategy(round_number, my_moves, their_moves, my_payoffs, their_payoffs):"
_OPENING = f"{SIGNATURE}\n    #"
"""A small model reads the description better if it quotes it first, which it does only when started off."""
_FENCE = "```"
_EXAMPLE_BREAK = "\n---\n"
_CUT_OFF = "The reply was cut off before the program ended. Write a shorter one."


@dataclass(frozen=True)
class WrittenStrategy:
    """The first program that passed the check or, if none did, the last with its problems."""

    program: str
    problems: tuple[str, ...]
    attempts: int


def formalize_strategy(
    description: str,
    actions: Sequence[Sequence[str]],
    backend: Backend,
    check: Callable[[str], Sequence[str]],
    *,
    attempts: int = DEFAULT_ATTEMPTS,
    seed: int = 0,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> WrittenStrategy:
    """`actions` has those of each seat, and `check` gives a program's problems."""
    _validate(description)
    in_python = backend.local
    language = "python" if in_python else "prolog"
    template = "arena/strategy_function.j2" if in_python else "arena/strategy.j2"
    system, *examples = render(template, signature=SIGNATURE).split(_EXAMPLE_BREAK)
    opening = (
        Message("system", system),
        *(Message("assistant" if i % 2 else "user", text) for i, text in enumerate(examples)),
    )
    terms = [distinct_terms(own) for own in actions]
    names = (
        [[json.dumps(name, ensure_ascii=False) for name in own] for own in actions] if in_python else terms
    )
    first, second = map(", ".join, names)
    task = render("arena/strategy_task.j2", first=first, second=second, description=description.strip())
    # A local model is started inside the code block and stopped at its end, since its tokens are slow.
    prefill = f"{_FENCE}python\n{_OPENING}" if in_python else ""
    feedback: tuple[Message, ...] = ()
    written = WrittenStrategy("", (), 0)
    for number in range(1, attempts + 1):
        on_event(Progress(f"Writing the strategy, attempt {number} of {attempts}"))
        request = Request(
            (*opening, Message("user", task), *feedback),
            temperature=0.5 if feedback else 0.0,
            max_tokens=400 if in_python else 4096,
            seed=seed + number,
            stop=(_FENCE,) if in_python else (),
            prefill=prefill,
            fixed_messages=len(opening),
            copies_prompt=True,
        )
        reply = backend.complete(request, cancel=cancel, on_event=on_event)
        if in_python and "select(" not in reply.text:
            code = f"{_OPENING}{reply.text.partition(_FENCE)[0].rstrip()}\n"
            program, problem = _translated(code, actions, terms)
            problem = _CUT_OFF if reply.finish_reason == "length" else problem
        else:
            found = extract_prolog(reply.text, ("select",))
            code = program = found.program
            problem = "" if program else "The reply holds no Prolog program."
            problem = _CUT_OFF if reply.finish_reason == "length" and not found.closed else problem
        problems = [problem] if problem else check(program)
        written = WrittenStrategy(program, tuple(problems), number)
        if not problems:
            break
        feedback = (
            Message("assistant", f"{_FENCE}{language}\n{code}{_FENCE}"),
            Message("user", render("arena/strategy_repair.j2", problems=problems)),
        )
    return written


def _validate(description: str) -> None:
    if not description.strip():
        raise InputError(
            "The description is empty. Say what the strategy does first, and what it does later."
        )
    if len(description) > MAX_DESCRIPTION_LENGTH:
        raise InputError(
            f"A strategy's description can have {MAX_DESCRIPTION_LENGTH:,} characters. Shorten it."
        )


def _translated(
    function: str, actions: Sequence[Sequence[str]], terms: Sequence[Sequence[str]]
) -> tuple[str, str]:
    """The program, or else the reason why there is none."""
    named = {
        name: term for seat in zip(actions, terms, strict=True) for name, term in zip(*seat, strict=True)
    }
    try:
        return strategy_program(function, named), ""
    except FunctionError as error:
        return "", f"The function cannot be used. {error}"
