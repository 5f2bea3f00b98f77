"""Asks a hosted model in words for what a local one can be held to."""

import json
from collections.abc import Mapping
from itertools import groupby
from typing import Any

from ludolog.backends.protocol import Choices, JsonSchema, Request
from ludolog.backends.reply_parsing import json_in, match_option, without_thoughts


def messages_for(request: Request, *, system_as_user: bool = False) -> list[dict[str, str]]:
    messages = [{"role": message.role, "content": message.content} for message in request.messages]
    notes = []
    if request.prefill.strip():
        notes.append(
            f"Your reply has been started for you:\n{request.prefill}\n\n"
            "Write only what comes next, without repeating that start."
        )
    if isinstance(request.constraint, Choices):
        listed = "\n".join(option.strip() for option in request.constraint.options)
        notes.append(f"Reply with exactly one of these lines, and nothing else:\n{listed}")
    if isinstance(request.constraint, JsonSchema):
        schema = json.dumps(dict(request.constraint.schema), ensure_ascii=False)
        notes.append(f"Reply with JSON only, following this JSON schema:\n{schema}")
    if notes:
        if not messages or messages[-1]["role"] != "user":
            messages.append({"role": "user", "content": ""})
        messages[-1]["content"] = "\n\n".join([messages[-1]["content"], *notes]).lstrip("\n")
    return _without_system_role(messages) if system_as_user else messages


def _without_system_role(messages: list[dict[str, str]]) -> list[dict[str, str]]:
    turns = groupby(messages, lambda message: "assistant" if message["role"] == "assistant" else "user")
    return [
        {"role": role, "content": "\n\n".join(part["content"] for part in parts)} for role, parts in turns
    ]


def response_format(request: Request) -> Mapping[str, Any] | None:
    if not isinstance(request.constraint, JsonSchema) or request.constraint.schema.get("type") != "object":
        return None
    return {
        "type": "json_schema",
        "json_schema": {"name": "answer", "schema": dict(request.constraint.schema)},
    }


def answer_in(text: str, request: Request) -> str | None:
    """What the caller was promised. None if the reply names none of the options."""
    if not request.constraint and not request.prefill:
        return text
    answer, start = without_thoughts(text), request.prefill.strip()
    if start and answer.lstrip().startswith(start):
        answer = answer.lstrip().removeprefix(start)
    if isinstance(request.constraint, Choices):
        return match_option(answer, request.constraint.options)
    return json_in(answer) if isinstance(request.constraint, JsonSchema) else answer
