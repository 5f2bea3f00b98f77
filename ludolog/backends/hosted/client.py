"""All that Ludolog asks of litellm."""

import difflib
import gc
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
    if rest and prefix in litellm.provider_list:
        return model, prefix
    if has_address:
        return f"openai/{model}", "openai"
    with suppress(Exception):
        return model, litellm.get_llm_provider(model)[1]
    return None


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
    return facts_of(model).get("litellm_provider") not in ("openai", "anthropic", "vertex_ai-language-models")


def similar_names(model: str, others: list[str]) -> list[str]:
    known = [name for name, facts in library().model_cost.items() if facts.get("mode") == "chat"]
    return difflib.get_close_matches(model.lower(), [*others, *known], 1, 0.75)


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


def facts_of(model: str) -> Mapping[str, Any]:
    """The model's row in the price table that comes with litellm, which has no row for most servers."""
    table = library().model_cost
    return table.get(model) or table.get(model.partition("/")[2]) or {}


def price(model: str, prompt_tokens: int, completion_tokens: int) -> float | None:
    facts = facts_of(model)
    rates = facts.get("input_cost_per_token"), facts.get("output_cost_per_token")
    if rates[0] is None or rates[1] is None:
        return None
    return float(prompt_tokens * rates[0] + completion_tokens * rates[1])


def call(arguments: Mapping[str, Any]) -> Generator[str | Ending, None, None]:
    """The pieces of the reply's text, then its ending. It raises whatever litellm raises."""
    response = library().completion(**arguments, max_retries=0, drop_params=True)
    if arguments["stream"]:
        yield from _streamed(response)
        return
    if not response.choices:
        raise BackendError("The server's answer holds no reply.", "bad-reply")
    choice, usage = response.choices[0], getattr(response, "usage", None)
    yield choice.message.content or ""
    yield Ending(choice.finish_reason, response.model, *_counts(usage))


def _streamed(stream: Any) -> Generator[str | Ending, None, None]:
    model = usage = None
    try:
        for chunk in stream:
            model, usage = chunk.model or model, getattr(chunk, "usage", None) or usage
            if chunk.choices:
                yield chunk.choices[0].delta.content or ""
    finally:
        with suppress(Exception):
            stream.completion_stream.close()  # so that the provider stops writing, and charging
    # The last chunk says "stop" even if the connection just ended; this is what the server said.
    reason = stream.received_finish_reason or getattr(stream, "intermittent_finish_reason", None)
    yield Ending(reason, model, *_counts(usage))


def _counts(usage: Any) -> tuple[int | None, int | None]:
    return getattr(usage, "prompt_tokens", None), getattr(usage, "completion_tokens", None)
