"""Turns a tournament strategy from English into Prolog: ask, check, say what was wrong, ask again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ludolog.backends.extraction import extract_prolog
from ludolog.backends.protocol import Backend, Message, Request
from ludolog.errors import InputError
from ludolog.formalize.loop import DEFAULT_ATTEMPTS
from ludolog.prompts import render
from ludolog.tasks import NEVER, CancelToken, Listener, Progress, ignore

MAX_DESCRIPTION_LENGTH = 5_000
_FENCE = "```"
_EXAMPLE_BREAK = "\n---\n"


@dataclass(frozen=True)
class WrittenStrategy:
    """The first program that passed the check or, if none did, the last with its problems."""

    program: str
    problems: tuple[str, ...]
    attempts: int


def formalize_strategy(
    description: str,
    facts: str,
    backend: Backend,
    check: Callable[[str], Sequence[str]],
    *,
    attempts: int = DEFAULT_ATTEMPTS,
    seed: int = 0,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> WrittenStrategy:
    """`facts` are what the strategy will be told of the game, and `check` gives a program's problems."""
    if not description.strip():
        raise InputError(
            "The description is empty. Say what the strategy does first, and what it does later."
        )
    if len(description) > MAX_DESCRIPTION_LENGTH:
        raise InputError(
            f"A strategy's description can have {MAX_DESCRIPTION_LENGTH:,} characters. Shorten it."
        )
    system, *examples = render("arena/strategy.j2").split(_EXAMPLE_BREAK)
    opening = (
        Message("system", system),
        *(Message("assistant" if i % 2 else "user", text) for i, text in enumerate(examples)),
    )
    asked = Message("user", render("arena/strategy_task.j2", facts=facts, description=description.strip()))
    feedback: tuple[Message, ...] = ()
    written = WrittenStrategy("", (), 0)
    for number in range(1, attempts + 1):
        on_event(Progress(f"Writing the strategy, attempt {number} of {attempts}"))
        # A local model is started inside the code block and stopped at its end, since its tokens are slow.
        prefill = f"{_FENCE}prolog\n" if backend.local else ""
        request = Request(
            (*opening, asked, *feedback),
            temperature=0.5 if feedback else 0.0,
            max_tokens=400 if backend.local else 4096,
            seed=seed + number,
            stop=(_FENCE,) if backend.local else (),
            prefill=prefill,
            fixed_messages=len(opening),
            copies_prompt=True,
        )
        reply = backend.complete(request, cancel=cancel, on_event=on_event)
        found = extract_prolog(prefill + reply.text, ("select",))
        if reply.finish_reason == "length" and not found.closed:
            problems: Sequence[str] = ["The reply was cut off before the program ended. Write a shorter one."]
        else:
            problems = check(found.program) if found.program else ["The reply holds no Prolog program."]
        written = WrittenStrategy(found.program, tuple(problems), number)
        if not problems:
            break
        feedback = (
            Message("assistant", f"{_FENCE}prolog\n{found.program}{_FENCE}"),
            Message("user", render("arena/strategy_repair.j2", problems=problems)),
        )
    return written
