"""Every local model, by name: downloaded, added by the user, or held by another application."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ludolog import paths
from ludolog.backends.model_store import discovery
from ludolog.backends.model_store.catalog import CATALOG, CatalogEntry
from ludolog.backends.model_store.header import model_files, read_header
from ludolog.errors import BackendError, InputError
from ludolog.settings import Settings, load_settings, update_settings

DOWNLOADED, ADDED, NOT_DOWNLOADED = "Downloaded", "Added", "Not downloaded"


@dataclass(frozen=True)
class LocalModel:
    name: str
    source: str
    """One of the three constants above, or the name of the application that holds the file."""
    path: Path | None
    size: int
    quantization: str
    context: int
    memory: int
    """Roughly what it takes to run, in bytes."""
    summary: str = ""
    thinks: bool = False

    @property
    def installed(self) -> bool:
        return self.path is not None


def list_models(settings: Settings | None = None) -> list[LocalModel]:
    """The catalog, then each other usable model once."""
    models = {name: _offered(entry) for name, entry in CATALOG.items()}
    seen: set[tuple[int, int] | str] = set()
    for source, (name, path) in _candidates(settings or load_settings()):
        with suppress(BackendError, OSError):
            header, identity = read_header(path), _identity(path)
            if identity in seen or not header.is_chat_model or header.needs_ollama:
                continue
            seen.add(identity)
            entry = CATALOG.get(name) if source == DOWNLOADED else None
            if not (entry and entry.path == path):
                entry = None
                spellings = (name, *(f"{name}-{number}" for number in range(2, len(models) + 3)))
                name = next(spelling for spelling in spellings if spelling not in models)
            models[name] = LocalModel(
                name,
                source,
                path,
                header.size,
                header.quantization,
                header.context,
                header.memory,
                entry.summary if entry else f"A {header.architecture} model",
                header.thinks,
            )
    return list(models.values())


def find_model(name: str, settings: Settings) -> Path | None:
    """Opens no file unless one has a name like this, since `name` may well be a hosted model."""
    name = name.lower()
    similar = [(found, path) for _, (found, path) in _candidates(settings) if name.startswith(found)]
    if not similar:
        return None
    listed = next((model.path for model in list_models(settings) if model.name == name), None)
    # A file that cannot run is not listed, but whoever names it is told why.
    return listed or next((path for found, path in similar if found == name), None)


def add_models(path: Path) -> list[LocalModel]:
    """Remember a GGUF file, or a folder of them, where it is. Return the usable models in it."""
    path = path.expanduser().absolute()
    if not os.path.isdir(path):  # noqa: PTH112 (it must not raise)
        try:
            require_chat_model(path)
        except BackendError as error:
            raise InputError(str(error)) from error
    inside = set()
    for _, file in discovery.in_place(path):
        with suppress(OSError):
            inside.add(_identity(file))

    def with_path(settings: Settings) -> Settings:
        return replace(settings, model_paths=tuple(dict.fromkeys((*settings.model_paths, str(path)))))

    added = [m for m in list_models(with_path(load_settings())) if m.path and _identity(m.path) in inside]
    if not added:
        raise InputError(f"{path} holds no usable .gguf model. Choose a folder that does, or a file.")
    update_settings(with_path)
    return added


def only_for_ollama(name: str) -> BackendError:
    return BackendError(
        "Ollama wrote this file for its own engine, and llama.cpp cannot load it. "
        f"Start Ollama, and choose the model ollama/{name}.",
        "architecture",
    )


def require_chat_model(path: Path) -> None:
    header = read_header(path)
    if header.needs_ollama:
        raise only_for_ollama(next((name for name, file in discovery.in_ollama() if file == path), "NAME"))
    if not header.is_chat_model:
        raise BackendError(
            f"{path.name} is not a model that writes text: it is a vision projector, an adapter, an "
            "embedding model or a later part of a split file. Choose the model's main file.",
            "bad-file",
        )


def added_paths_of(model: LocalModel, settings: Settings) -> list[str]:
    """The added files and folders through which `model` is listed."""
    return [added for added in settings.model_paths if model.path and model.path.is_relative_to(added)]


def remove_model(model: LocalModel) -> None:
    """Delete a downloaded model. An added file or folder is only forgotten."""
    if model.source == DOWNLOADED and model.path:
        try:
            for file in model_files(model.path):
                file.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"Cannot delete {model.path}: {error.strerror}. Is it in use?") from error
    elif model.source == ADDED:
        update_settings(
            lambda old: replace(
                old, model_paths=tuple(p for p in old.model_paths if p not in added_paths_of(model, old))
            )
        )


def _offered(entry: CatalogEntry) -> LocalModel:
    return LocalModel(
        entry.name,
        NOT_DOWNLOADED,
        None,
        entry.size,
        entry.quantization,
        entry.context,
        entry.memory,
        entry.summary,
    )


def _candidates(settings: Settings) -> Iterator[tuple[str, discovery.Found]]:
    places = [(DOWNLOADED, discovery.in_place(paths.models_dir()))]
    places += [(ADDED, discovery.in_place(Path(added))) for added in settings.model_paths]
    places += [(application, search()) for application, search in discovery.APPLICATIONS.items()]
    for source, place in places:
        with suppress(OSError):
            yield from ((source, found) for found in place)


def _identity(path: Path) -> tuple[int, int] | str:
    """The same for every link to one file. Some network drives give no file a number."""
    status = path.stat()
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)
