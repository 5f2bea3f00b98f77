"""The methods that put the whole game in one context: compiled prompts, their ablations and the baselines."""

from ludolog.agents.reasoning.compiler import ALL_PARTS, NO_PARTS, Parts, compile_demonstration
from ludolog.agents.reasoning.frames import Frame
from ludolog.agents.reasoning.problem_text import problem_text
from ludolog.agents.reasoning.suites import Suite
from ludolog.backends.protocol import Choices, Message, Request
from ludolog.prompts import render

SHOWN: dict[str, Parts | None] = {
    "compiled": ALL_PARTS,
    "no-search": Parts(search=False),
    "no-values": Parts(values=False),
    "no-beliefs": Parts(beliefs=False),
    "two-shot": NO_PARTS,
    "zero-shot": None,
    "chain-of-thought": None,
}
"""What each method's two demonstrations show; None where it has none."""

_HOSTED_TOKENS = 4096
_LOCAL_TOKENS = 400
_TOKENS_PER_OUTCOME = 40


def request_for(root: Frame, method: str, examples: Suite, *, local: bool) -> Request:
    game, parts = root.setting.problem.game, SHOWN[method]
    thinks = method not in ("two-shot", "zero-shot")
    opening = [Message("system", render("reasoning/one_context.j2", method=method, thinks=thinks))]
    if parts:
        for example in examples.examples(other_than=game):
            shown = compile_demonstration(example, parts)
            opening += [Message("user", shown.question), Message("assistant", shown.answer)]
    messages = (*opening, Message("user", problem_text(root)))
    if local and not thinks:
        options = Choices(tuple(f" {action}" for action in root.setting.position.actions))
        return Request(messages, constraint=options, prefill="Answer:", fixed_messages=len(opening))
    room = min(_LOCAL_TOKENS + _TOKENS_PER_OUTCOME * game.outcome_count, _HOSTED_TOKENS)
    return Request(
        messages,
        max_tokens=room if local else _HOSTED_TOKENS,
        fixed_messages=len(opening),
        copies_prompt=parts is not None,
    )
