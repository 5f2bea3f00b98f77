"""What a back end's name stands for, as a run record keeps it."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from ludolog import paths
from ludolog.backends.model_store.header import read_header
from ludolog.backends.protocol import Backend, innermost
from ludolog.backends.sampling import sampling_of
from ludolog.errors import InputError, LudologError
from ludolog.records import digest
from ludolog.tasks import CancelToken
from ludolog.textfiles import write_atomically

_BLOCK = 2**22


def describe_backend(backend: Backend, cancel: CancelToken) -> dict[str, Any]:
    """`sampling`; with `model` and `address` for a server, or `file`, `sha256` and `quantization`."""
    inner = innermost(backend)
    facts: dict[str, Any] = {name: getattr(inner, name, None) for name in ("model", "address")}
    if path := getattr(inner, "path", None):
        facts = {"file": path.name, "quantization": read_header(path).quantization}
        facts["sha256"] = _file_hash(path, cancel)
    return {**{name: fact for name, fact in facts.items() if fact}, "sampling": sampling_of(backend).chosen()}


def _file_hash(path: Path, cancel: CancelToken) -> str:
    """Gigabytes take seconds, so the hash is kept until the file changes."""
    checksum = hashlib.sha256()
    try:
        status = path.stat()
        kept = paths.cache_dir() / "hashes" / digest(str(path.resolve()), status.st_size, status.st_mtime_ns)
        with suppress(OSError, ValueError):
            if len(known := kept.read_text("ascii")) == 2 * checksum.digest_size:
                return known
        with path.open("rb") as file:
            while block := file.read(_BLOCK):
                cancel.check()
                checksum.update(block)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error
    with suppress(LudologError):
        write_atomically(kept, checksum.hexdigest())
    return checksum.hexdigest()
