"""Servers that people run: their addresses, and the models that they list."""

import json
from dataclasses import dataclass
from urllib.parse import urlsplit

from ludolog.backends import keys
from ludolog.errors import BackendError, InputError

_SECONDS_TO_LIST = 15
_MOST_BYTES = 32 * 2**20


@dataclass(frozen=True)
class Preset:
    title: str
    provider: str
    """litellm's prefix for the server's models."""
    address: str


PRESETS = {
    "ollama": Preset("Ollama", "ollama", "http://localhost:11434"),
    "lm-studio": Preset("LM Studio", "lm_studio", "http://localhost:1234/v1"),
    "vllm": Preset("vLLM", "hosted_vllm", "http://localhost:8000/v1"),
    "llama-server": Preset("llama-server", "openai", "http://localhost:8080/v1"),
    "openrouter": Preset("OpenRouter", "openrouter", "https://openrouter.ai/api/v1"),
}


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


def provider_key(provider: str, address: str | None) -> str | None:
    """A key that was saved for a provider is not sent to some other server that speaks its protocol."""
    is_providers = address is None or (provider, address) == ("openrouter", PRESETS["openrouter"].address)
    return keys.environment_key(provider) or (keys.stored_key(provider) if is_providers else None)


def served_models(api_base: str, key: str | None = None) -> list[str]:
    """The names that the server lists, as it writes them."""
    address = check_address(api_base)
    if key and not (key.isascii() and key.isprintable()):
        raise BackendError("The key has characters that no key has. Copy it again.", "key")
    root = address.removesuffix("/v1")
    for url in (f"{root}/v1/models", f"{root}/models", f"{root}/api/tags"):
        match _get(url, address, key):
            case {"data": list(rows)} | {"models": list(rows)} | [*rows]:
                names = (row.get("id") or row.get("name") for row in rows if isinstance(row, dict))
                return sorted({name for name in names if isinstance(name, str) and name.isprintable()})
            case {"data": None}:  # Ollama with no model
                return []
    raise BackendError(
        f"{address} gave no list of models. Check the address, or name the model.", "bad-reply"
    )


def _get(url: str, address: str, key: str | None) -> object:
    import httpx

    headers = {"Authorization": f"Bearer {key}"} if key else {}
    body = bytearray()
    try:
        with httpx.stream("GET", url, headers=headers, timeout=_SECONDS_TO_LIST) as response:
            if response.status_code in (401, 403):
                verdict = "did not accept the key" if key else "wants a key"
                raise BackendError(f"{address} {verdict}. Give it the server's own.", "key")
            for piece in response.iter_bytes() if response.is_success else ():
                body += piece
                if len(body) > _MOST_BYTES:
                    return None
        return json.loads(body)
    except (httpx.HTTPError, httpx.InvalidURL):
        raise BackendError(
            f"Cannot connect to {address}. Check the network, the address, and that the server runs.",
            "outage",
        ) from None
    except (ValueError, RecursionError):
        return None
