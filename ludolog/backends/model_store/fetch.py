"""Puts a model of the catalog into the models folder."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ludolog.backends.hardware import require_llama
from ludolog.backends.model_store.catalog import CATALOG, DEFAULTS, CatalogEntry, installed_default, size_text
from ludolog.backends.model_store.header import read_header
from ludolog.errors import BackendError, InputError
from ludolog.tasks import NEVER, CancelToken, Listener, Notice, Progress, ignore


def get_model(name: str, *, cancel: CancelToken = NEVER, on_event: Listener = ignore) -> Path:
    """The model's file, fetched if it is missing or damaged. A stopped download goes on where it ended."""
    entry = CATALOG.get(name.lower())
    if entry is None:
        raise InputError(f"The model library has no {name!r}. It has {', '.join(CATALOG)}.")
    try:
        _provide(entry, cancel, on_event)
    except BackendError as error:
        if error.kind == "setup":
            raise
        raise BackendError(
            f"{entry.name} could not be fetched: {error}. Try again (a download goes on where it ended), "
            "or add a GGUF file of your own with `ludolog models add PATH`.",
            error.kind,
        ) from error
    return entry.path


def get_default(*, cancel: CancelToken = NEVER, on_event: Listener = ignore) -> CatalogEntry:
    """The best default that is installed, with no use of the network; or else the first that can be had."""
    if installed := installed_default():
        return installed
    first, second = (CATALOG[name] for name in DEFAULTS)
    try:
        _provide(first, cancel, on_event)
    except BackendError as error:
        on_event(Notice(f"The default model, {first.name}, cannot be fetched: {error}. Using {second.name}."))
        get_model(second.name, cancel=cancel, on_event=on_event)
        return second
    return first


def _provide(entry: CatalogEntry, cancel: CancelToken, on_event: Listener) -> None:
    if _usable(entry.path):
        return
    folder = entry.path.parent / ".downloads" / entry.name
    try:
        with _only_downloader(folder, cancel, on_event):
            if not _usable(entry.path):
                _fetch(entry, folder, cancel, on_event)
            shutil.rmtree(folder, ignore_errors=True)
    except OSError as error:
        raise BackendError(
            f"{entry.path.parent} cannot be written ({error.strerror or error})", "disk"
        ) from error


def _usable(path: Path) -> bool:
    try:
        read_header(path)
    except BackendError:
        return False
    return True


@contextmanager
def _only_downloader(folder: Path, cancel: CancelToken, on_event: Listener) -> Iterator[None]:
    """Two windows may want the same model. The lock ends with its holder, however that ends."""
    import filelock

    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(f"{folder}.lock")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.3)
        except filelock.Timeout:
            on_event(Progress(f"Waiting for another download of {folder.name}"))
            cancel.check()
    try:
        folder.mkdir(exist_ok=True)
        yield
    finally:
        lock.release()


def _fetch(entry: CatalogEntry, folder: Path, cancel: CancelToken, on_event: Listener) -> None:
    from ludolog.backends.model_store.download import download, locate

    if entry.needs_quantizer:
        require_llama()  # before gigabytes are fetched for it
    names = (entry.file,) if entry.file else entry.checkpoint
    remotes = {name: locate(entry.repository, name, cancel) for name in names}
    total = sum(remote.size for remote in remotes.values())
    held = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    converted = 0 if entry.file else entry.size * (3 if entry.needs_quantizer else 1)
    needed = total - held + converted
    if (free := shutil.disk_usage(folder).free) < needed:
        raise BackendError(f"it needs {size_text(needed)} of disk, and {size_text(free)} are free", "disk")
    verb = "Resuming the download of" if held else "Downloading"
    on_event(Notice(f"{verb} {entry.name}: {size_text(total)}, once, into {entry.path.parent}."))
    for name, remote in remotes.items():
        is_weights = name.endswith((".gguf", ".safetensors"))
        download(remote, folder / name, entry.name if is_weights else "", cancel, on_event)
    finished = folder / (entry.file or entry.path.name)
    try:
        if not entry.file:
            from ludolog.backends.model_store.convert import convert

            convert(folder, finished, entry.quantization, cancel=cancel, on_event=on_event)
        read_header(finished)
    except BackendError as error:
        if error.kind in ("setup", "disk", "crashed"):  # the download itself is sound, and is kept
            raise
        shutil.rmtree(folder, ignore_errors=True)
        raise BackendError("what arrived is not a usable model", "download") from error
    finished.replace(entry.path)
