"""What litellm has to be told for an Ollama server to read a whole request, and to say how it ended."""

from collections.abc import Mapping
from typing import Any

PROVIDERS = ("ollama", "ollama_chat")

_LEAST_CONTEXT = 8192
_CHARACTERS_PER_TOKEN = 2.5  # fewer than in English, since Prolog has many short tokens


def adapted(arguments: Mapping[str, Any], limit: int) -> dict[str, Any]:
    needed = limit + sum(
        int(len(message["content"]) / _CHARACTERS_PER_TOKEN) for message in arguments["messages"]
    )
    changes = {
        # `ollama/` joins all messages into one prompt, and reports a reply that was cut off as finished.
        "model": f"ollama_chat/{arguments['model'].partition('/')[2]}",
        # Ollama silently drops what overflows its context. Each new size reloads the model, so they are few.
        "num_ctx": max(_LEAST_CONTEXT, 1 << (needed - 1).bit_length()),
    }
    if address := arguments.get("api_base"):
        changes["api_base"] = address.removesuffix("/v1")  # that is its OpenAI-style address
    return {**arguments, **changes}
