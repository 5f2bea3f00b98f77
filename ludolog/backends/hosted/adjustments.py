"""How a server's refusal changes the request.

Each rule reads a failed call, and gives the `Change` that should mend it. The back end sends the request
again with that change, and keeps it for later calls.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ludolog.backends.hosted.failures import Failure

ROOMS_FOR_THOUGHT = (8192, 32_768)
SHORTEST_LIMIT = 128
_OPTIONAL = {
    "stream_options": "stream_options",
    "temperature": "temperature",
    "seed": "seed",
    "stop": r"\bstop\b|stop_?sequences",
    "response_format": "response_format|schema",
    "think": "think",
    "reasoning_effort": "reasoning|thinking",
    "extra_body": "chat_template_kwargs|enable_thinking",
    "stream": r"stream(?!_options)",
}
"""The arguments that a call can do without, and what a server says when it refuses each."""
_NO_SYSTEM_ROLE = re.compile(
    r"system\W+(role|message|prompt|instruction)s?\b.{0,30}\b(not |un)(support|allow|enable)"
    r"|not (support|allow)\w*\W+(the )?\W?system|roles must alternate"
    r"|only user and assistant roles|developer instruction is not"
)
_WINDOW = re.compile(
    r"context (?:length|size|window)(?: is| of)?(?: only)?[ :(]+(\d+)|n_ctx\W+(\d+)|must be <= (\d+)"
    r"|\d \+ \d+ > (\d+)|max_model_len\D{1,20}(\d+)"
)
_PROMPT = re.compile(
    r"(?<!least )(?<!for )\b(\d+) (?:in (?:the|your) (?:messages|prompt)|input tokens|`inputs` tokens"
    r"|of text input|tokens from the input)"
    r"|(?:request \(|keep the first |resulted in |n_keep: )(\d+)|(\d+) \+ \d+ > "
)
_REPLY_LIMIT = re.compile(r"max_?(new_|completion_|output_?)?tokens|(in|for) the completion|output tokens")
_TOO_HIGH = re.compile(r"too (large|high|big)|exceed|at most|less than|range|maximum|<=")


@dataclass(frozen=True)
class Adjustments:
    """What a back end has learned of its server."""

    model: str
    address: str | None
    dropped: frozenset[str] = frozenset()
    limit_name: str = "max_tokens"
    system_as_user: bool = False
    room_for_thought: int = 0
    window: int | None = None
    """The most tokens that prompt and reply may have together."""
    tokens_per_character: float = 1 / 3
    longest_reply: int | None = None
    one_at_a_time: bool = False
    notes: Mapping[str, str] = field(default_factory=dict)
    """For each thing that was changed, a sentence for the user and the run record."""

    def after(self, change: "Change") -> "Adjustments":
        changed = replace(self, **change.values)
        notes = {**self.notes, change.subject: change.note} if change.note else dict(self.notes)
        notes.pop(change.restores, None)
        dropped = (self.dropped | change.drops) - {change.restores}
        return replace(changed, dropped=dropped, notes=notes)

    def limit(self, wanted: int, characters: int) -> int:
        """The reply limit to send, for `wanted` tokens of answer to a prompt of this many characters."""
        limit = wanted + self.room_for_thought
        if self.window:
            # The estimate may be too high, so it is left to the server to say that there is no room.
            limit = min(limit, max(self.window - self.prompt_tokens(characters), SHORTEST_LIMIT))
        return min(limit, self.longest_reply or limit)

    def prompt_tokens(self, characters: int) -> int:
        return int(characters * self.tokens_per_character * 1.02) + 16


@dataclass(frozen=True)
class Change:
    subject: str
    note: str
    values: Mapping[str, Any] = field(default_factory=dict)
    """New values for fields of `Adjustments`."""
    drops: frozenset[str] = frozenset()
    restores: str = ""
    limit: int | None = None
    """A reply limit for this request alone."""


@dataclass(frozen=True)
class FailedCall:
    failure: Failure
    known: Adjustments
    arguments: Mapping[str, Any]
    wanted: int
    """Tokens for the answer. `limit` is what was sent."""
    limit: int
    characters: int
    prompt_tokens: int
    """As the server counted them; 0 without a reply."""
    crowded: bool
    """Other calls to a self-hosted server were under way."""
    served: Callable[[], Sequence[str] | None]
    """Asks the server for its models. None if it lists none."""

    @property
    def said(self) -> str:
        return self.failure.detail.lower()

    @property
    def is_openai_style(self) -> bool:
        provider = self.known.model.partition("/")[0]
        return bool(self.known.address) and not provider.startswith(
            ("ollama", "azure", "anthropic", "gemini")
        )


def change_for(call: FailedCall) -> Change | None:
    return next(filter(None, (rule(call) for rule in _RULES)), None)


def more_room(known: Adjustments) -> Change | None:
    room = next((room for room in ROOMS_FOR_THOUGHT if room > known.room_for_thought), None)
    note = f"The model thinks before it answers, so a reply may have {room or 0:,} more tokens."
    return Change("thought", note, {"room_for_thought": room}) if room else None


def measured(prompt_tokens: int, characters: int) -> Change:
    return Change("rate", "", {"tokens_per_character": prompt_tokens / max(characters, 1)})


def _rest_of_window(call: FailedCall) -> Change | None:
    """Our estimate of the prompt left the reply less of the window than there is."""
    known = call.known
    if not known.window or not call.prompt_tokens:
        return None
    change = measured(call.prompt_tokens, call.characters)
    limit = known.after(change).limit(call.wanted, call.characters)
    return replace(change, limit=limit) if limit > 1.1 * call.limit else None


def _room_for_thought(call: FailedCall) -> Change | None:
    change = more_room(call.known) if call.failure.kind == "limit" else None
    limit = call.known.after(change).limit(call.wanted, call.characters) if change else 0
    return replace(change, limit=limit) if change and limit > call.limit else None


def _plain_reply(call: FailedCall) -> Change | None:
    """Asking plainly also shows what else a server with an empty stream may be."""
    return _without("stream") if call.failure.kind == "no-stream" else None


def _version_in_address(call: FailedCall) -> Change | None:
    address = call.known.address or ""
    if call.failure.kind not in ("not-found", "bad-reply") or not call.is_openai_style or "/v1" in address:
        return None
    return Change("address", f"The address is {address}/v1.", {"address": f"{address}/v1"}, restores="stream")


def _served_name(call: FailedCall) -> Change | None:
    """litellm takes the first part of a name for the provider, but a server may want the whole name."""
    if call.failure.kind != "not-found" or not call.is_openai_style or "model" in call.known.notes:
        return None
    model = call.known.model
    sent = model.partition("/")[2]
    served = call.served()
    if served is None:
        other = sent.removeprefix("openai/")
    else:
        other = next((name for name in (model, sent.partition("/")[2]) if name in served), sent)
    if other == sent:
        return None
    return Change("model", f"The server calls the model {other}.", {"model": f"openai/{other}"})


def _system_as_user(call: FailedCall) -> Change | None:
    if call.known.system_as_user or not _NO_SYSTEM_ROLE.search(call.said):
        return None
    note = "The server takes no system message, so its text opens the first user message."
    return Change("system", note, {"system_as_user": True})


def _name_of_limit(call: FailedCall) -> Change | None:
    is_asked_for = "max_completion_tokens" in call.said and re.search("instead|support", call.said)
    if "max_tokens" not in call.arguments or not is_asked_for or "too large" in call.said:
        return None
    name = "max_completion_tokens"
    return Change("limit name", f"The server wants {name} for max_tokens.", {"limit_name": name})


def _window(call: FailedCall) -> Change | None:
    window, prompt = _number(_WINDOW, call.said), _number(_PROMPT, call.said)
    if call.failure.kind != "context" or not window:
        return None
    values: dict[str, Any] = {"window": window}
    if prompt:
        values["tokens_per_character"] = prompt / max(call.characters, 1)
    room = window - (prompt or call.known.prompt_tokens(call.characters))
    if not prompt and _REPLY_LIMIT.search(call.said) and not SHORTEST_LIMIT <= room < call.limit:
        room = min(call.limit // 2, window // 4 if room < SHORTEST_LIMIT else room)  # the estimate is off
    if not SHORTEST_LIMIT <= room < call.limit:
        return None
    note = f"The server's context holds {window:,} tokens, so the reply limit is cut to fit."
    return Change("window", note, values, limit=room)


def _longest_reply(call: FailedCall) -> Change | None:
    if call.failure.kind not in ("bad-request", "context") or _number(_WINDOW, call.said):
        return None
    if not _REPLY_LIMIT.search(call.said) or not _TOO_HIGH.search(call.said):
        return None
    stated = (int(digits) for digits in re.findall(r"(?<![\w.-])\d{3,7}\b", call.said.replace(",", "")))
    longest = max((number for number in stated if 500 < number < call.limit), default=call.limit // 2)
    if longest < SHORTEST_LIMIT:
        return None
    return Change(
        "longest",
        f"The server allows replies of {longest:,} tokens.",
        {"longest_reply": longest},
        limit=longest,
    )


def _one_at_a_time(call: FailedCall) -> Change | None:
    """Calls wait in the server's queue, or share one context there."""
    shares_context = call.failure.kind == "context" and not _number(_PROMPT, call.said)
    if not call.crowded or call.known.one_at_a_time or not (shares_context or call.failure.timed_out):
        return None
    return Change("pace", "The server is given one call at a time.", {"one_at_a_time": True})


def _optional_argument(call: FailedCall) -> Change | None:
    if call.failure.kind != "bad-request":
        return None
    sent = (name for name in _OPTIONAL if name in call.arguments and name not in call.known.dropped)
    return next((_without(name) for name in sent if re.search(_OPTIONAL[name], call.said)), None)


def _without(name: str) -> Change:
    shown = "chat_template_kwargs" if name == "extra_body" else name
    return Change(name, f"The server does not take `{shown}`, so it is left out.", drops=frozenset({name}))


def _number(pattern: re.Pattern[str], text: str) -> int | None:
    found = pattern.search(re.sub(r"(?<=\d),(?=\d{3}\b)", "", text))
    return int(next(filter(None, found.groups()))[:9]) if found else None


_RULES = (
    _rest_of_window,
    _room_for_thought,
    _plain_reply,
    _version_in_address,
    _served_name,
    _system_as_user,
    _name_of_limit,
    _window,
    _longest_reply,
    _one_at_a_time,
    _optional_argument,
)
