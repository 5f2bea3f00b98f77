"""All that Ludolog asks of litellm."""

import gc
import json
import logging
import os
import threading
import warnings
from collections.abc import Generator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from ludolog.backends import keys
from ludolog.backends.hosted.model_table import facts_of
from ludolog.errors import BackendError

_IMPORT_LOCK = threading.Lock()
_BEFORE_IMPORT = {
    "LITELLM_OFFLINE_MODE": "true",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",  # or it fetches a price table
    "LITELLM_MODE": "PRODUCTION",  # or it reads a .env file
}
_SERVER_PROGRAMS = frozenset(
    {"ollama", "ollama_chat", "lm_studio", "hosted_vllm", "vllm", "llamafile", "oobabooga", "xinference"}
    | {"docker_model_runner", "lemonade", "triton"}
)
_ANY_SERVER = ("openai", "openai_like", "custom_openai", "text-completion-openai", "huggingface")
_PROVIDER_DOMAINS = ("openai.com", "azure.com", "openrouter.ai", "anthropic.com", "googleapis.com")


@dataclass(frozen=True)
class Ending:
    """What is known of a reply once its text is over."""

    finish_reason: str | None
    model: str | None
    prompt_tokens: int | None
    completion_tokens: int | None
    thought: bool = False
    """The server reported thoughts, apart from the text."""


class ErrorInReply(Exception):
    """An error that came with status 200, in place of a reply."""


def library() -> Any:
    """Importing litellm takes seconds, so it waits until a hosted model is asked for."""
    with _IMPORT_LOCK:
        return _import()


@cache
def _import() -> Any:
    for name, value in _BEFORE_IMPORT.items():
        os.environ.setdefault(name, value)
    # It makes a great many lasting objects. Each collection that walked them would stall the window.
    collecting = gc.isenabled()
    gc.disable()
    try:
        import litellm

        gc.freeze()
    finally:
        if collecting:
            gc.enable()
    litellm.suppress_debug_info = True  # it prints advice on standard output
    litellm.telemetry = False
    litellm.disable_hf_tokenizer_download = True
    warnings.filterwarnings("ignore", category=UserWarning, module="pydantic")  # about litellm's own types
    for name in ("LiteLLM", "LiteLLM Router", "LiteLLM Proxy"):
        logging.getLogger(name).disabled = True  # its error logs quote the server, and so keys
    return litellm


def route(model: str, has_address: bool) -> tuple[str, str] | None:
    """The model's full litellm name and its provider; None if litellm knows of no such provider."""
    litellm = library()
    prefix, _, rest = model.partition("/")
    if has_address and model.startswith("openai/gpt-oss-"):  # here "openai" is the publisher
        return f"openai/{model}", "openai"
    if rest and prefix in litellm.provider_list:
        return model, prefix
    if has_address:
        return f"openai/{model}", "openai"
    if model.startswith("gemini") and _prefers_gemini_key():
        return f"gemini/{model}", "gemini"
    with suppress(Exception):
        return model, litellm.get_llm_provider(model)[1]
    return None


def _prefers_gemini_key() -> bool:
    """litellm sends a bare Gemini name to Vertex AI, which few have set up."""
    has_vertex = any(name.startswith(("VERTEX", "GOOGLE_APPLICATION_CREDENTIALS")) for name in os.environ)
    return not has_vertex or bool(keys.environment_key("gemini") or keys.stored_key("gemini"))


def is_self_hosted(model: str, provider: str, address: str | None) -> bool:
    """An address means a server of one's own, unless it is a provider's or serves a provider's model."""
    if provider in _SERVER_PROGRAMS:
        return True
    if provider == "openai":
        address = address or os.environ.get("OPENAI_BASE_URL") or os.environ.get("OPENAI_API_BASE")
    if not address or provider not in _ANY_SERVER:
        return False
    known = (
        urlsplit(url if "//" in url else f"//{url}").hostname for url in library().openai_compatible_endpoints
    )
    host = f".{urlsplit(address).hostname}"
    if any(
        host.endswith(f".{domain}") for domain in (*_PROVIDER_DOMAINS, *known) if domain and "." in domain
    ):
        return False
    maker = facts_of(model).get("litellm_provider")
    return maker not in ("openai", "anthropic", "vertex_ai-language-models")


def supports_schema(model: str) -> bool:
    with suppress(Exception):
        return bool(library().supports_response_schema(model))
    return False


def applied_temperature(model: str, provider: str, temperature: float) -> float | None:
    """None where litellm drops it, since the model takes none."""
    with suppress(Exception):
        applied = library().utils.get_optional_params(
            model=model.removeprefix(f"{provider}/"),
            custom_llm_provider=provider,
            temperature=temperature,
            drop_params=True,
        )
        return temperature if "temperature" in applied else None
    return temperature


def call(arguments: Mapping[str, Any]) -> Generator[str | Ending, None, None]:
    """The pieces of the reply's text, then its ending. It raises whatever litellm raises."""
    litellm, model = library(), arguments["model"]
    if model.startswith("ollama"):
        _add_ollama_row(model.partition("/")[2])
    if arguments["stream"]:
        yield from _streamed(litellm.completion(**arguments, max_retries=0, drop_params=True))
        return
    bodies: list[object] = []
    try:
        response = litellm.completion(
            **arguments,
            max_retries=0,
            drop_params=True,
            logger_fn=lambda logged: bodies.append(logged.get("original_response")),
        )
    except Exception:
        if said := next(filter(None, map(_error_in, bodies)), None):
            raise ErrorInReply(said) from None
        raise
    if not response.choices:
        raise BackendError("The server's answer holds no reply.", "bad-reply")
    choice, usage = response.choices[0], getattr(response, "usage", None)
    yield choice.message.content or ""
    native = (getattr(choice, "provider_specific_fields", None) or {}).get("native_finish_reason")
    reason = native if choice.finish_reason == "stop" and native else choice.finish_reason
    yield _ending(reason, response.model, usage, bool(getattr(choice.message, "reasoning_content", None)))


def _add_ollama_row(name: str) -> None:
    """Without a row, litellm asks Ollama about the model again and again, and at the default address."""
    library().model_cost.setdefault(
        f"ollama_chat/{name}", {"litellm_provider": "ollama_chat", "mode": "chat"}
    )


def _error_in(body: object) -> str | None:
    """litellm drops the words of an error that is only a string."""
    with suppress(ValueError, RecursionError):
        match json.loads(body) if isinstance(body, str) else body:
            case {"error": str(said)}:
                return said
    return None


def _streamed(stream: Any) -> Generator[str | Ending, None, None]:
    model = usage = None
    thought = False
    native_reasons = _watch_chunks(stream.completion_stream)
    try:
        for chunk in stream:
            model, usage = chunk.model or model, getattr(chunk, "usage", None) or usage
            if chunk.choices:
                thought = thought or bool(getattr(chunk.choices[0].delta, "reasoning_content", None))
                yield chunk.choices[0].delta.content or ""
    finally:
        with suppress(Exception):
            stream.completion_stream.close()  # so that the provider stops writing, and charging
    # The last chunk says "stop" even if the connection just ended; this is what the server said.
    reason = stream.received_finish_reason or getattr(stream, "intermittent_finish_reason", None)
    yield _ending(
        native_reasons[-1] if reason == "stop" and native_reasons else reason, model, usage, thought
    )


def _watch_chunks(source: Any) -> list[str]:
    """Keep what litellm's parsers lose: a finish reason that it does not know, and Ollama's thought tags."""
    reasons: list[str] = []
    parse = getattr(source, "chunk_parser", None)

    def watch(chunk: Any) -> Any:
        match chunk:
            case {"choices": [{"finish_reason": str(reason)}, *_]} if reason:
                reasons.append(reason)
            case {"message": {"content": str(text)}, "model": str(name)}:
                _add_ollama_row(name)
                chunk["message"]["content"] = text.replace("think>", "thinking>")
        return parse(chunk) if parse else chunk

    if parse:
        source.chunk_parser = watch
    return reasons


def _ending(reason: str | None, model: str | None, usage: Any, thought: bool) -> Ending:
    counted = getattr(getattr(usage, "completion_tokens_details", None), "reasoning_tokens", None)
    tokens = getattr(usage, "prompt_tokens", None), getattr(usage, "completion_tokens", None)
    return Ending(reason, model, *tokens, thought or bool(counted))
