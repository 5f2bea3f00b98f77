"""Asks a model which edits a sentence means, and makes them in the program."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ludolog.analysis import read_back
from ludolog.analysis.phrases import action_name
from ludolog.backends.protocol import Backend, Grammar, Message, Request, Usage
from ludolog.english.sentences import sentences
from ludolog.english.words import stem, words
from ludolog.errors import InputError
from ludolog.formalize.revise import arguments
from ludolog.formalize.revise.calls import EditCall, read_calls
from ludolog.formalize.revise.grammar import CANNOT, MOST_ACTIONS_NAMED, SET_PARAMETER, grammar_for
from ludolog.formalize.revise.operations import OPERATIONS, apply_call
from ludolog.game import Decision, Game, as_matrix, show
from ludolog.prompts import render
from ludolog.solver import ProgramCheck, Solver
from ludolog.solver.parameters import parameters
from ludolog.solver.patching import Patch, patch_parameters, patch_program
from ludolog.tasks import NEVER, CancelToken, Event, Listener, Text, ignore
from ludolog.wording import listed

_LONGEST_REQUEST = 1_000
_LONGEST_STORY = 4_000
_LONGEST_QUOTE = 300
_OUTCOMES_TOLD = 64
_LOCAL_TOKENS, _HOSTED_TOKENS = 160, 4_096
CALL_NAMES = (*OPERATIONS, SET_PARAMETER, CANNOT)
_WHAT_CAN_BE_ASKED = (
    "Ask for a change of players, actions, payoffs, parameters, probabilities, the order of moves or who "
    "sees what, one at a time and in the game's own names."
)


@dataclass(frozen=True)
class RevisedProgram:
    patch: Patch | None
    steps: tuple[str, ...]
    """What was done, in words that code wrote."""
    refusal: str
    """Why there is no `patch`."""
    reply: str
    usage: Usage
    calls: tuple[EditCall, ...] = ()


def validate_request(request: str) -> None:
    if not request.strip():
        raise InputError('Say what should change, such as "make Bo move first".')
    if len(request) > _LONGEST_REQUEST:
        raise InputError(
            f"The request is longer than {_LONGEST_REQUEST:,} characters. Ask for one change at a time."
        )


def revise(
    check: ProgramCheck,
    request: str,
    backend: Backend,
    solver: Solver,
    *,
    story: str = "",
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> RevisedProgram:
    """A reply that gives no edit is a refusal. A call that fails raises `BackendError`."""
    validate_request(request)
    if check.game is None:
        raise InputError("Only a playable game can be changed in words. Mend the program's errors first.")

    def pass_on(event: Event) -> None:
        if not isinstance(event, Text):
            on_event(event)

    asking, usage = _request(check, check.game, request, story, backend.local), Usage()
    # Under its grammar a local model's calls are well formed, and a second try would only repeat them.
    for _ in range(1 if backend.local else 2):
        reply = backend.complete(asking, cancel=cancel, on_event=pass_on)
        usage += reply.usage
        try:
            calls = read_calls(reply.text, CALL_NAMES)
            if any(call.name == CANNOT for call in calls):
                refusal = "The model found no edit that does this."
                break
            patch, steps = apply_calls(check, calls, solver, cancel)
        except InputError as error:
            refusal = f"The model's edit could not be made. {error}"
            again = Message("assistant", reply.text), Message("user", render("revise/retry.j2", error=error))
            asking = replace(asking, messages=(*asking.messages, *again))
            continue
        if patch.program != check.program:
            return RevisedProgram(patch, steps, "", reply.text, usage, tuple(calls))
        refusal = f"The model read that as follows, which changes nothing: {' '.join(steps)}"
        break
    return RevisedProgram(None, (), f"{refusal} {_WHAT_CAN_BE_ASKED}", reply.text, usage)


def apply_calls(
    check: ProgramCheck, calls: Sequence[EditCall], solver: Solver, cancel: CancelToken = NEVER
) -> tuple[Patch, tuple[str, ...]]:
    steps: list[str] = []
    patch: Patch | None = None
    for call in calls:
        step, said = _apply(patch.check if patch else check, call, solver, cancel)
        patch = patch.then(step) if patch else step
        steps.append(f"{said}.")
    return patch or Patch(check), tuple(steps)


def _apply(check: ProgramCheck, call: EditCall, solver: Solver, cancel: CancelToken) -> tuple[Patch, str]:
    if call.name == SET_PARAMETER:
        if len(call.arguments) != 2:
            raise InputError(f"{SET_PARAMETER} takes a name and a number.")
        known = ((found.name, found.name) for found in parameters(check.program))
        name, value = (
            arguments.named(call.arguments[0], known, "parameter"),
            arguments.number(call.arguments[1]),
        )
        return patch_parameters(solver, check, {name: value}, cancel=cancel), f"Set {name} to {show(value)}"
    said = ""

    def edit(game: Game) -> Game:
        nonlocal said
        changed, said = apply_call(game, call)
        return changed

    return patch_program(solver, check, edit, cancel=cancel), said


def _request(check: ProgramCheck, game: Game, request: str, story: str, local: bool) -> Request:
    values = {found.name: found.value for found in parameters(check.program)}
    lines = [
        f"{'Chance picks' if mover is None else f'{arguments.mover_name(game, mover)} can'} "
        f"{listed([action_name(action) for action in actions[:MOST_ACTIONS_NAMED]], 'or') or 'only watch'}."
        for mover, actions in arguments.offers(game).items()
    ]
    if not local:
        lines += [line.text for line in read_back(game, _OUTCOMES_TOLD)]
    elif isinstance(game.root, Decision) and as_matrix(game) is None:
        lines.append(f"{arguments.mover_name(game, game.root.player)} moves first.")
    if values:
        lines.append(
            f"Parameters: {', '.join(f'{name} is {show(value)}' for name, value in values.items())}."
        )
    told = _sentence_about(request, story, " ".join(lines)) if local else story[:_LONGEST_STORY]
    question = render(
        "revise/request.j2", game=lines, story=" ".join(told.split()), words=" ".join(request.split())
    )
    instructions = render("revise/calls.j2")
    if not local:
        return Request(
            (Message("system", instructions), Message("user", question)), max_tokens=_HOSTED_TOKENS
        )
    return Request(
        (Message("user", instructions),),
        max_tokens=_LOCAL_TOKENS,
        stop=("\n",),
        constraint=Grammar(grammar_for(game, values, request)),
        prefill=question,
        fixed_messages=1,
    )


def _sentence_about(request: str, story: str, known: str) -> str:
    """A small model reads slowly, so it gets one sentence: the only one with a number and a word of the
    request that the game itself does not explain, as "fine" in "the fine is 5".
    """

    def stems(text: str) -> set[str]:
        return {stem(word.text) for word in words(text) if len(word.text) > 3 and word.text.isalpha()}

    told = [span.of(story) for span in sentences(story)]
    for word in sorted(stems(request) - stems(known)):
        using = [sentence for sentence in told if word in stems(sentence)]
        if len(using) == 1 and any(map(str.isdigit, using[0])):
            return using[0][:_LONGEST_QUOTE]
    return ""
