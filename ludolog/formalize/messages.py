"""Fills the prompts of the methods in which the model writes the program."""

from ludolog.backends.protocol import Message
from ludolog.backends.reply_parsing import without_thoughts
from ludolog.diagnostics import line_and_column
from ludolog.formalize.result import Attempt
from ludolog.prompts import render
from ludolog.solver import SOLVER_RULES

EXAMPLES = {"zero-shot": (), "paper": ("dilemma",), "repair": ("costs", "turns", "three_players")}
"""Each is a story and a program in prompts/formalize/examples."""

_MAX_PROBLEMS = 10
_MAX_QUOTED = 160


def opening_messages(story: str, method: str) -> tuple[Message, ...]:
    """All but the last are the same for every story."""
    task = "formalize/repair.j2" if method == "repair" else "formalize/paper.j2"
    messages = [Message("system", render(task, solver_rules=SOLVER_RULES.strip()))]
    for name in EXAMPLES[method]:
        messages.append(_asking(render(f"formalize/examples/{name}.txt")))
        messages.append(_answering(render(f"formalize/examples/{name}.pl")))
    return (*messages, _asking(story))


def feedback_messages(attempt: Attempt, method: str) -> tuple[Message, ...]:
    """The last attempt and what was wrong with it. Earlier ones are left out, so the prompt stays short."""
    diagnostics = attempt.diagnostics
    reason = next((found.code for found in diagnostics if found.code in ("cut-off", "no-program")), None)
    if method != "repair" and attempt.check:
        diagnostics = attempt.check.load_diagnostics
    ordered = sorted((d for d in diagnostics if d.severity != "note"), key=lambda d: d.severity != "error")
    lines = attempt.program.split("\n")
    problems = []
    for found in ordered[:_MAX_PROBLEMS]:
        line, _ = line_and_column(attempt.program, found.span.start)
        code = lines[line - 1].strip()[:_MAX_QUOTED] if found.span.end else ""
        problems.append({"line": line, "code": code, "found": found})
    said = without_thoughts(attempt.reply.text).strip()[:_MAX_QUOTED] or "(no answer)"
    return (
        _answering(attempt.program) if attempt.program else Message("assistant", said),
        Message(
            "user",
            render(
                "formalize/feedback.j2", reason=reason, problems=problems, more=len(ordered) - len(problems)
            ),
        ),
    )


def _asking(story: str) -> Message:
    return Message("user", render("formalize/story.j2", story=story.strip()))


def _answering(program: str) -> Message:
    return Message("assistant", f"```prolog\n{program.strip()}\n```")
