"""Keys come from the environment or the system keyring, and go nowhere but to their provider."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress

from ludolog.errors import InputError

_SERVICE = "ludolog"
_SHORTEST_SECRET = 6
_OTHER_VARIABLES = {
    "gemini": ("GOOGLE_API_KEY",),
    "together_ai": ("TOGETHERAI_API_KEY", "TOGETHER_API_KEY"),
    "perplexity": ("PERPLEXITYAI_API_KEY",),
    "huggingface": ("HF_TOKEN",),
    "cohere_chat": ("COHERE_API_KEY",),
}
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
_LOOKS_SECRET = re.compile(
    r"\bsk-[\w*.-]{6,}|(?<=Bearer )[^\s'\"]+|(?<=[?&]key=)[^\s&'\"]+|(?<=://)[^/\s@]+(?=@)"
)

PROVIDERS = {
    "openai": "OpenAI",
    "anthropic": "Anthropic",
    "gemini": "Google Gemini",
    "mistral": "Mistral",
    "deepseek": "DeepSeek",
    "groq": "Groq",
    "openrouter": "OpenRouter",
    "xai": "xAI",
}
"""Well-known providers that always need a key. Every other one of litellm's works too."""


def variable_of(provider: str) -> str:
    return f"{provider.upper()}_API_KEY"


def account_of(saved_backend: str) -> str:
    """Where the keyring holds the key of a saved back end. A provider's account is its own name."""
    return f"backend:{saved_backend}"


def environment_key(provider: str) -> str | None:
    values = (
        os.environ.get(name, "").strip()
        for name in (variable_of(provider), *_OTHER_VARIABLES.get(provider, ()))
    )
    return next(filter(None, values), None)


def stored_key(account: str) -> str | None:
    import keyring

    with suppress(Exception):  # a missing or locked keyring holds nothing; each system raises its own error
        return (keyring.get_password(_SERVICE, account) or "").strip() or None
    return None


def store_key(account: str, key: str) -> None:
    """An empty key removes the stored one."""
    import keyring

    key = key.strip()
    with suppress(Exception):
        if key:
            keyring.set_password(_SERVICE, account, key)
        elif stored_key(account):
            keyring.delete_password(_SERVICE, account)
    if stored_key(account) != (key or None):
        provider = account if account in PROVIDERS else "openai"
        raise InputError(
            "The system keyring is missing or locked, and Ludolog keeps keys nowhere else. "
            f"Unlock it, or set {variable_of(provider)} before starting Ludolog."
        )


def redact(text: str, keys: Iterable[str | None] = ()) -> str:
    """`text` without `keys`, without any secret of the environment, and without what looks like one."""
    secrets = [value.strip() for name, value in os.environ.items() if _SECRET_NAME.search(name)]
    secrets = [secret for secret in secrets if len(secret) >= 2 * _SHORTEST_SECRET]
    return _LOOKS_SECRET.sub("[key]", without_keys(text, [*keys, *secrets]))


def without_keys(text: str, keys: Iterable[str | None]) -> str:
    """Very short keys, such as the "none" that local servers take, are ordinary words and stay."""
    for key in sorted(filter(None, keys), key=len, reverse=True):
        if len(key) >= _SHORTEST_SECRET:
            text = text.replace(key, "[key]")
    return text
