"""Turns the name of a model into a back end."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from ludolog.backends.hosted.model_table import lasting_model
from ludolog.backends.model_store.catalog import CATALOG, DEFAULTS, installed_default, size_text
from ludolog.backends.protocol import Backend
from ludolog.backends.sampling import SamplingBackend
from ludolog.errors import InputError
from ludolog.settings import SamplingOptions, Settings, load_settings
from ludolog.tasks import NEVER, CancelToken, Listener, ignore


@dataclass(frozen=True)
class BackendChoice:
    name: str
    local: bool
    detail: str
    needs_download: bool = False


def open_backend(
    name: str | None = None,
    *,
    api_base: str | None = None,
    sampling: SamplingOptions | None = None,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> Backend:
    """`name` is a saved back end, a library model, a .gguf file or a litellm name; None is the default.

    A library model that is missing is downloaded now. A local model is loaded by its first call.
    What `sampling` sets takes the place of what the settings have for this back end.
    """
    settings = load_settings(on_event)
    name = (name or "").strip()
    if api_base and not name:
        raise InputError("A server's address needs a model too. Add --model openai/NAME.")
    saved = next((saved for saved in settings.backends if saved.name == name), None)
    # A server may name its model after a file. An address given for other models leaves local ones local.
    served_file = api_base and name.lower().endswith(".gguf") and not os.path.isfile(name)  # noqa: PTH113
    local = None if saved or served_file else _find_local(name, settings, cancel, on_event)
    name = local[0] if local else name
    options = replace(
        settings.sampling.get(name, SamplingOptions()), **(sampling.chosen() if sampling else {})
    )
    if local:
        from ludolog.backends.llama.backend import LlamaBackend

        if options.thinking is None and settings.local.thinking:
            options = replace(options, thinking=True)
        backend: Backend = LlamaBackend(*local, replace(settings.local, thinking=bool(options.thinking)))
    else:
        from ludolog.backends.hosted.backend import open_hosted

        backend = open_hosted(name, saved, api_base, options.thinking, cancel, on_event)
    return SamplingBackend(backend, options) if options.chosen() else backend


def _find_local(
    name: str, settings: Settings, cancel: CancelToken, on_event: Listener
) -> tuple[str, Path] | None:
    from ludolog.backends.hardware import require_llama
    from ludolog.backends.model_store.fetch import get_default, get_model
    from ludolog.backends.model_store.local_models import find_model

    if not name or name.lower() in CATALOG:
        require_llama()  # before gigabytes are fetched for it
        name = name.lower() or get_default(cancel=cancel, on_event=on_event).name
        path: Path | None = get_model(name, cancel=cancel, on_event=on_event)
    elif name.lower().endswith(".gguf") or os.path.isabs(name):  # noqa: PTH117
        path = Path(os.path.expanduser(name))  # noqa: PTH111 (an unknown ~user must not raise)
        if not os.path.isfile(path):  # noqa: PTH113
            raise InputError(f"There is no model file {name}. Check the name and its folder.")
    else:
        path = find_model(name, settings)
    return (name, path) if path else None


def default_model() -> str:
    """The name of the model that `open_backend()` tries first."""
    installed = installed_default()
    return installed.name if installed else DEFAULTS[0]


def available_backends(*, search: bool = True) -> list[BackendChoice]:
    """What to offer in a list: local models, saved back ends, a hosted one. Nothing touches the network.

    Without `search` it is instant, and lists only the catalog and the saved back ends.
    """
    settings = load_settings()
    choices = {
        name: BackendChoice(name, True, offer.summary)
        if offer.installed
        else BackendChoice(
            name, True, f"{offer.summary}. A download of {size_text(offer.download_size)}", True
        )
        for name, offer in CATALOG.items()
    }
    if search:
        from ludolog.backends.model_store.local_models import list_models

        for model in list_models(settings):
            detail = f"{model.source}, {size_text(model.size)} {model.quantization}"
            choices.setdefault(model.name, BackendChoice(model.name, True, detail))
        hosted = lasting_model()
        choices[hosted] = BackendChoice(hosted, False, "Hosted by OpenAI. It needs a key")
    for saved in settings.backends:
        choices[saved.name] = BackendChoice(
            saved.name, False, f"{saved.model} {saved.api_base or ''}".strip()
        )
    return sorted(choices.values(), key=lambda choice: (choice.needs_download, not choice.local))
