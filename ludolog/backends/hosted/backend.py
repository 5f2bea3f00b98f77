"""A hosted model or a server as a back end. Any number of threads may call it at once."""

import os
import threading
import time
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any

from ludolog.backends import keys
from ludolog.backends.background import call_cancellably, cancellable
from ludolog.backends.hosted import client, constraints, model_table, ollama, servers
from ludolog.backends.hosted.adjustments import (
    ROOMS_FOR_THOUGHT,
    Adjustments,
    Change,
    FailedCall,
    change_for,
    measured,
    more_room,
)
from ludolog.backends.hosted.failures import Failure, ending_failure, explain
from ludolog.backends.hosted.turns import Turns
from ludolog.backends.model_store.catalog import CATALOG
from ludolog.backends.protocol import Choices, Message, Reply, Request, Usage
from ludolog.backends.reply_parsing import without_thoughts
from ludolog.errors import BackendError, InputError
from ludolog.settings import SavedBackend
from ludolog.tasks import NEVER, CancelToken, Listener, Notice, Progress, Text, ignore

MAX_CHANGES = 12
_ROOM_FOR_A_CHOICE = 256
_CUT_OFF = ("length", "max_tokens")
_MODELS_NAMED = 8


@dataclass(frozen=True)
class Patience:
    """How long a call goes on. A pause that the server asks for replaces the one in `pauses`."""

    pauses: Sequence[float] = (0.5, 1.5, 4)
    longest_pause: float = 90
    silence: float = 180
    """Seconds without a byte from the server."""
    whole_reply: float = 1800


_SELF_HOSTED_PATIENCE = Patience(silence=900, whole_reply=3600)
"""Such a server says nothing while it loads its model, or while a call waits in its queue."""


def open_hosted(
    name: str,
    saved: SavedBackend | None,
    api_base: str | None,
    thinking: bool | None,
    cancel: CancelToken,
    on_event: Listener,
) -> "HostedBackend":
    model = saved.model if saved else name
    api_base = api_base or (saved.api_base if saved else None)
    address = servers.check_address(api_base) if api_base else None
    on_event(Progress(f"Preparing {name}"))
    route = call_cancellably(lambda: client.route(model, address is not None), cancel)
    if route is None:
        similar = "".join(
            f" Did you mean {other}?" for other in model_table.similar_names(model, list(CATALOG))
        )
        raise InputError(
            f"No model is called {model!r}.{similar} Give a name from `ludolog models list`, a .gguf file, "
            "or a litellm name with its provider, such as ollama/qwen3."
        )
    backend = HostedBackend(name, *route, address, saved=saved is not None, thinking=thinking)
    if not backend.self_hosted and (warning := model_table.retirement_warning(backend.model)):
        on_event(Notice(warning))
    return backend


class HostedBackend:
    local = False

    def __init__(
        self,
        name: str,
        model: str,
        provider: str,
        address: str | None,
        *,
        saved: bool = False,
        thinking: bool | None = None,
    ) -> None:
        self.name, self.model, self.address = name, model, address
        self.self_hosted = client.is_self_hosted(model, provider, address)
        self.patience = _SELF_HOSTED_PATIENCE if self.self_hosted else Patience()
        self._provider, self._saved, self._thinking = provider, saved, thinking
        self._where = address or keys.PROVIDERS.get(provider, provider)
        self._advice = f"Set {keys.variable_of(provider)}, or save a key in the window's settings."
        self._key: str | None = None
        facts = model_table.facts_of(model)
        self._known = Adjustments(
            model,
            address,
            room_for_thought=ROOMS_FOR_THOUGHT[0] if thinking or facts.get("supports_reasoning") else 0,
            longest_reply=None if self.self_hosted else facts.get("max_output_tokens"),
        )
        self._mutex = threading.Lock()
        self._turns = Turns()

    def close(self) -> None:
        self._key = None

    def complete(
        self, request: Request, *, cancel: CancelToken = NEVER, on_event: Listener = ignore
    ) -> Reply:
        choosing = isinstance(request.constraint, Choices)
        reply = self._with_retries(request, cancel, _without_text(on_event) if choosing else on_event)
        answer = constraints.answer_in(reply.text, request)
        if answer is None:
            again = (
                Message("assistant", without_thoughts(reply.text).strip() or "?"),
                Message("user", "That is not one of the answers."),
            )
            second = self._with_retries(
                replace(request, messages=request.messages + again), cancel, _without_text(on_event)
            )
            reply, answer = (
                replace(second, usage=reply.usage + second.usage),
                constraints.answer_in(second.text, request),
            )
        if answer is None:
            raise BackendError(
                f"{self.name} twice gave none of the allowed answers. Try another model.", "no-choice"
            )
        if choosing:
            on_event(Text(answer))
        return replace(reply, text=answer)

    def _with_retries(self, request: Request, cancel: CancelToken, on_event: Listener) -> Reply:
        """A change is kept only once the server has answered with it, since until then it is a guess."""
        self._find_key()
        pauses, spent = list(self.patience.pauses), Usage()
        changes: list[Change] = []
        wanted = _answer_tokens(request)
        characters = sum(len(message["content"]) for message in constraints.messages_for(request))
        while True:  # each turn uses up a change or a pause
            known = reduce(Adjustments.after, changes, self._known)
            fitted = known.limit(wanted, characters)
            limit = next((change.limit for change in reversed(changes) if change.limit), fitted)
            arguments = self._arguments(request, known, limit)
            with self._turns.taken(cancel, alone=known.one_at_a_time) as turn:
                reply, failure, thought = self._try(request, arguments, cancel, on_event)
            used = reply.usage if reply else Usage()
            spent += used
            if failure is None:
                break
            crowded = turn.shared and self.self_hosted
            served = partial(self._served, known.address, cancel)
            change = change_for(
                FailedCall(
                    failure, known, arguments, wanted, limit, characters, used.prompt_tokens, crowded, served
                )
            )
            if change and len(changes) < MAX_CHANGES:
                changes.append(change)
            elif not self._pause(failure, pauses, cancel, on_event):
                break
        if thought and not known.room_for_thought:
            changes += filter(None, [more_room(known)])
        if known.window and used.prompt_tokens:
            changes.append(measured(used.prompt_tokens, characters))
        if reply or (failure and failure.kind == "context"):
            self._keep(changes, on_event)
        if reply and (failure is None or _has_answer(reply, request)):
            return replace(
                reply, usage=spent, max_tokens=limit, adjustments=tuple(self._known.notes.values())
            )
        assert failure
        raise self._error(failure, known, cancel)  # outside any `except`, so no traceback leads to a key

    def _pause(self, failure: Failure, pauses: list[float], cancel: CancelToken, on_event: Listener) -> bool:
        """Wait, if the failure may pass and a try is left."""
        if not failure.passing or not pauses or (failure.retry_after or 0) > self.patience.longest_pause:
            return False
        planned = pauses.pop(0)
        pause = planned if failure.retry_after is None else failure.retry_after
        on_event(Notice(f"{failure.message.partition('. ')[0]}. Trying again in {pause:.2g} s."))
        cancel.sleep(pause)
        return True

    def _keep(self, changes: Sequence[Change], on_event: Listener) -> None:
        with self._mutex:
            before = self._known.notes.values()
            self._known = reduce(Adjustments.after, changes, self._known)
            news = [note for note in self._known.notes.values() if note not in before]
        for note in news:
            on_event(Notice(f"{self.name}: {note}"))

    def _error(self, failure: Failure, known: Adjustments, cancel: CancelToken) -> BackendError:
        more = ""
        if failure.kind == "key":
            self._key = None  # the user may mend it in the keyring
        elif (failure.retry_after or 0) > self.patience.longest_pause:
            more = f" It asks for a wait of {failure.retry_after:.0f} s."
        elif failure.kind == "not-found" and (served := self._served(known.address, cancel)):
            more = f" It serves {', '.join(served[:_MODELS_NAMED])}"
            more += " and more." if len(served) > _MODELS_NAMED else "."
        elif failure.kind in ("context", "limit") and self.self_hosted:
            more = " Or give the model a larger context on the server."
        return replace(failure, message=failure.message + more).error()

    def _served(self, address: str | None, cancel: CancelToken) -> list[str] | None:
        with suppress(BackendError):
            if address:
                return call_cancellably(lambda: servers.served_models(address, self._key), cancel)
        return None

    def _find_key(self) -> None:
        self._key = (
            self._key
            or (keys.stored_key(keys.account_of(self.name)) if self._saved else None)
            or servers.provider_key(self._provider, self.address)
        )
        redirected = any(
            os.environ.get(f"{self._provider.upper()}_{end}") for end in ("API_BASE", "BASE_URL")
        )
        if not self._key and not self.address and not redirected and self._provider in keys.PROVIDERS:
            raise BackendError(f"{self.name} needs a key for {self._where}. {self._advice}", "key")
        if self._key and not (self._key.isascii() and self._key.isprintable()):
            self._key = None
            raise BackendError(
                f"The key for {self.name} has characters that no key has. {self._advice}", "key"
            )

    def _arguments(self, request: Request, known: Adjustments, limit: int) -> dict[str, Any]:
        takes_schema = self.self_hosted or self.address is not None or client.supports_schema(self.model)
        stream = "stream" not in known.dropped
        arguments = {
            "model": known.model,
            "messages": constraints.messages_for(request, system_as_user=known.system_as_user),
            "api_base": known.address,
            # With none, litellm would look for OpenAI's.
            "api_key": self._key or ("none" if "openai" in (self._provider, known.model[:6]) else None),
            "timeout": self.patience.silence,
            known.limit_name: limit,
            "temperature": client.applied_temperature(self.model, self._provider, request.temperature),
            "seed": request.seed,
            "stop": None
            if known.room_for_thought
            else list(request.stop[:4]) or None,  # it would end a thought
            "response_format": constraints.response_format(request) if takes_schema else None,
            "stream_options": {"include_usage": True} if stream else None,
            **self._thinking_argument(),
        }
        kept = {name: value for name, value in arguments.items() if value is not None}
        kept = {name: value for name, value in kept.items() if name not in known.dropped}
        return {
            **(ollama.adapted(kept, limit) if self._provider in ollama.PROVIDERS else kept),
            "stream": stream,
        }

    def _thinking_argument(self) -> dict[str, Any]:
        if self._provider in ollama.PROVIDERS:  # it thinks unless it is told not to
            return {"think": bool(self._thinking)}
        if self._thinking is None:
            return {}
        if self.self_hosted:
            return {"extra_body": {"chat_template_kwargs": {"enable_thinking": self._thinking}}}
        return {"reasoning_effort": "medium" if self._thinking else "none"}

    def _try(
        self, request: Request, arguments: dict[str, Any], cancel: CancelToken, on_event: Listener
    ) -> tuple[Reply | None, Failure | None, bool]:
        """The reply, what went wrong, and whether the model thought. A reply that was cut off has both."""
        started = time.monotonic()
        try:
            text, ending = self._read(arguments, cancel, on_event)
        except _CallFailed as failed:
            return None, failed.failure, False
        cut_off = (ending.finish_reason or "").lower() in _CUT_OFF
        if failure := ending_failure(self._where, text, ending.finish_reason, streamed=arguments["stream"]):
            return None, failure, False
        if not text and not cut_off and not request.stop:
            empty = Failure("bad-reply", f"{self._where} sent an empty reply. Try again.", passing=True)
            return None, empty, False
        seconds = time.monotonic() - started
        asked, written = ending.prompt_tokens or 0, ending.completion_tokens or 0
        answer = without_thoughts(text)
        # Far more tokens than characters means thoughts that the server keeps to itself.
        thought = ending.thought or answer != text or written > 2 * len(text) + 64
        for stop in filter(None, request.stop):
            text = answer = answer.partition(stop)[0]
        reply = Reply(
            keys.without_keys(text, [self._key]),
            "length" if cut_off else "stop",
            Usage(asked, written, model_table.price(self.model, asked, written) if asked else None, seconds),
            ending.model or self.model,
            temperature=arguments.get("temperature"),
            tokens_per_second=written / seconds if written and seconds else None,
        )
        if not cut_off:
            return reply, None, thought
        had_its_room = not thought or len(answer) > 2 * _answer_tokens(request)
        kind = "cut-off" if had_its_room and _has_answer(reply, request) else "limit"
        message = f"{self.name} reached the limit on a reply's length before it had answered."
        return reply, Failure(kind, f"{message} Turn its thinking off, or allow longer replies."), thought

    def _read(
        self, arguments: dict[str, Any], cancel: CancelToken, on_event: Listener
    ) -> tuple[str, client.Ending]:
        pieces: list[str] = []
        deadline = time.monotonic() + self.patience.whole_reply
        with closing(cancellable(lambda: self._explained_call(arguments), cancel)) as items:
            for item in items:
                if isinstance(item, client.Ending):
                    return "".join(pieces), item
                if time.monotonic() > deadline:
                    break
                if item:
                    pieces.append(item)
                    on_event(Text(keys.without_keys(item, [self._key])))
        raise _CallFailed(Failure("outage", f"{self._where} never finished its reply. Try again later."))

    def _explained_call(self, arguments: dict[str, Any]) -> Generator[str | client.Ending, None, None]:
        try:
            yield from client.call(arguments)
        except Exception as error:
            key = arguments.get("api_key") if self._key else None
            raise _CallFailed(explain(error, self.name, self._where, key, self._advice)) from None


class _CallFailed(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


def _answer_tokens(request: Request) -> int:
    return _ROOM_FOR_A_CHOICE if isinstance(request.constraint, Choices) else request.max_tokens


def _has_answer(reply: Reply, request: Request) -> bool:
    """Of a reply that was cut off. An option that is named in unfinished reasoning is no choice."""
    answer = without_thoughts(reply.text).strip()
    if isinstance(request.constraint, Choices):
        return constraints.answer_in(answer.partition("\n")[0][:80], request) is not None
    return bool(answer)


def _without_text(on_event: Listener) -> Listener:
    return lambda event: None if isinstance(event, Text) else on_event(event)
