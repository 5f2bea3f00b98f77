"""Turns the name of a model into a back end."""

from pathlib import Path

from ludolog import paths
from ludolog.backends.llama.backend import LlamaBackend
from ludolog.backends.protocol import Backend
from ludolog.settings import load_settings
from ludolog.tasks import NEVER, CancelToken, Listener, ignore


def open_backend(
    name: str | None = None,
    *,
    api_base: str | None = None,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> Backend:
    name = name or "smollm2-1.7b"
    path = Path(name) if name.lower().endswith(".gguf") else paths.models_dir() / f"{name}.gguf"
    return LlamaBackend(name, path, load_settings(on_event).local)
