"""A hosted model or a server as a back end. Any number of threads may call it at once."""

import os
import time
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from ludolog.backends import keys
from ludolog.backends.background import call_cancellably, cancellable
from ludolog.backends.hosted import client, constraints, ollama
from ludolog.backends.hosted.failures import Failure, broken_off, explain
from ludolog.backends.model_store.catalog import CATALOG
from ludolog.backends.protocol import Choices, Message, Reply, Request, Usage
from ludolog.errors import BackendError, InputError
from ludolog.settings import SavedBackend
from ludolog.tasks import NEVER, CancelToken, Listener, Notice, Progress, Text, ignore

_OPTIONAL = ("temperature", "seed", "stop", "response_format", "stream_options")
_ROOM_FOR_A_CHOICE = 256
_ROOM_TO_REASON = 8192
_CUT_OFF = ("length", "max_tokens")


@dataclass(frozen=True)
class Patience:
    """How long a call goes on. A pause that the server asks for replaces the one in `pauses`."""

    pauses: Sequence[float] = (0.5, 1.5, 4)
    longest_pause: float = 60
    silence: float = 180
    """Seconds without a byte from the server."""
    whole_reply: float = 1800


def check_address(api_base: str) -> str:
    address = api_base.strip().rstrip("/").removesuffix("/chat/completions")
    try:
        parts = urlsplit(address)
        usable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise InputError("A server's address must look like http://localhost:8080/v1.")
    if parts.username or parts.password or parts.query:
        raise InputError("A server's address must not hold a key or a query. Set the key by itself.")
    return address


def open_hosted(
    name: str, saved: SavedBackend | None, api_base: str | None, cancel: CancelToken, on_event: Listener
) -> "HostedBackend":
    model = saved.model if saved else name
    api_base = api_base or (saved.api_base if saved else None)
    address = check_address(api_base) if api_base else None
    on_event(Progress(f"Preparing {name}"))
    route = call_cancellably(lambda: client.route(model, address is not None), cancel)
    if route is None:
        similar = "".join(f" Did you mean {other}?" for other in client.similar_names(model, list(CATALOG)))
        raise InputError(
            f"No model is called {model!r}.{similar} Give a name from `ludolog models list`, a .gguf file, "
            "or a litellm name with its provider, such as ollama/qwen3."
        )
    return HostedBackend(name, *route, address, saved=saved is not None)


class HostedBackend:
    local = False

    def __init__(
        self, name: str, model: str, provider: str, address: str | None, *, saved: bool = False
    ) -> None:
        self.name = name
        self.patience = Patience()
        self._model, self._provider, self._address, self._saved = model, provider, address, saved
        self._where = address or keys.PROVIDERS.get(provider, provider)
        self._advice = f"Set {keys.variable_of(provider)}, or save a key in the window's settings."
        self._key: str | None = None
        self._refused: set[str] = set()
        """The optional parameters that this server turned out not to take."""

    @property
    def self_hosted(self) -> bool:
        return client.is_self_hosted(self._model, self._provider, self._address)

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
                Message("assistant", reply.text or "?"),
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
        self._find_key()
        pauses = list(self.patience.pauses)
        for _ in range(len(pauses) + len(_OPTIONAL) + 2):
            arguments = self._arguments(request)
            outcome = self._try(arguments, request.stop, cancel, on_event)
            if isinstance(outcome, Reply):
                return outcome
            if outcome.kind == "bad-request" and self._give_up_parameter(arguments, outcome):
                continue
            if outcome.kind == "key":
                self._key = None  # the user may mend it in the keyring
            if not outcome.passing or not pauses:
                break
            planned = pauses.pop(0)
            pause = planned if outcome.retry_after is None else outcome.retry_after
            if pause > self.patience.longest_pause:
                outcome = replace(outcome, message=f"{outcome.message} It asks for a wait of {pause:.0f} s.")
                break
            on_event(Notice(f"{outcome.message.partition('. ')[0]}. Trying again in {pause:.2g} s."))
            cancel.sleep(pause)
        assert isinstance(outcome, Failure)
        raise outcome.error()  # outside any `except`, so no traceback can lead to litellm's, and a key

    def _find_key(self) -> None:
        # A key that was saved for a provider is not sent to some other server that speaks its protocol.
        self._key = (
            self._key
            or (keys.stored_key(keys.account_of(self.name)) if self._saved else None)
            or keys.environment_key(self._provider)
            or (None if self._address else keys.stored_key(self._provider))
        )
        redirected = any(
            os.environ.get(f"{self._provider.upper()}_{end}") for end in ("API_BASE", "BASE_URL")
        )
        if not self._key and not self._address and not redirected and self._provider in keys.PROVIDERS:
            raise BackendError(f"{self.name} needs a key for {self._where}. {self._advice}", "key")
        if self._key and not (self._key.isascii() and self._key.isprintable()):
            self._key = None
            raise BackendError(
                f"The key for {self.name} has characters that no key has. {self._advice}", "key"
            )

    def _arguments(self, request: Request) -> dict[str, Any]:
        facts = client.facts_of(self._model)
        max_tokens = request.max_tokens
        if isinstance(request.constraint, Choices):
            max_tokens = _ROOM_FOR_A_CHOICE
        if facts.get("supports_reasoning") and (request.constraint or request.prefill):
            max_tokens += _ROOM_TO_REASON  # hidden thoughts count, and would leave none for a short answer
        takes_schema = self._address is not None or client.supports_schema(self._model)
        stream = "stream" not in self._refused
        arguments = {
            "model": self._model,
            "messages": constraints.messages_for(request),
            "api_base": self._address,
            "api_key": self._key or ("none" if self._provider == "openai" else None),
            "timeout": self.patience.silence,
            "max_tokens": min(max_tokens, facts.get("max_output_tokens") or max_tokens),
            "temperature": client.applied_temperature(self._model, self._provider, request.temperature),
            "seed": request.seed,
            "stop": list(request.stop[:4]) or None,
            "response_format": constraints.response_format(request) if takes_schema else None,
            "stream_options": {"include_usage": True} if stream else None,
        }
        kept = {
            name: value
            for name, value in arguments.items()
            if value is not None and name not in self._refused
        }
        return {**(ollama.adapted(kept) if self._provider in ollama.PROVIDERS else kept), "stream": stream}

    def _give_up_parameter(self, arguments: dict[str, Any], failure: Failure) -> bool:
        said = failure.detail.lower().replace("schema", "response_format")
        named = {
            name
            for name in (*_OPTIONAL, "stream")
            if arguments.get(name, False) is not False and name in said
        }
        self._refused |= named - {"stream"} if "stream_options" in named else named
        return bool(named)

    def _try(
        self, arguments: dict[str, Any], stops: Sequence[str], cancel: CancelToken, on_event: Listener
    ) -> Reply | Failure:
        started = time.monotonic()
        try:
            text, ending = self._read(arguments, cancel, on_event)
            if arguments["stream"] and not text and not ending.finish_reason:
                # Some servers cannot stream. Asking plainly also shows what else this one may be.
                plain = {name: value for name, value in arguments.items() if name != "stream_options"}
                text, ending = self._read({**plain, "stream": False}, cancel, on_event)
                self._refused.add("stream")
        except _CallFailed as failed:
            return failed.failure
        if not ending.finish_reason:
            return broken_off(self._where)
        if ending.finish_reason == "content_filter":
            return Failure(
                "filtered", f"{self._where} withheld the reply under its content rules. Reword the text."
            )
        cut_off = ending.finish_reason.lower() in _CUT_OFF
        if not text and not cut_off and not stops:
            return Failure("bad-reply", f"{self._where} sent an empty reply. Try again.", passing=True)
        for stop in filter(None, stops):
            text = text.partition(stop)[0]
        seconds = time.monotonic() - started
        asked, written = ending.prompt_tokens or 0, ending.completion_tokens or 0
        return Reply(
            keys.without_keys(text, [self._key]),
            "length" if cut_off else "stop",
            Usage(asked, written, client.price(self._model, asked, written) if asked else None, seconds),
            ending.model or self._model,
            temperature=arguments.get("temperature"),
            tokens_per_second=written / seconds if written and seconds else None,
        )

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


def _without_text(on_event: Listener) -> Listener:
    return lambda event: None if isinstance(event, Text) else on_event(event)
