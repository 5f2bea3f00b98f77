"""Keeps the evaluated state of recurring prompt openings on disk, in llama.cpp's own format.

A file is named KEY-CHECKSUM.state. It is only a cache: one that is missing, damaged or cannot be
written costs the time to evaluate the tokens again, and nothing else.
"""

import hashlib
import os
import shutil
import time
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ludolog.backends.llama.context import LlamaContext

MAX_BYTES = 4 * 2**30
_SHORTEST = 32
_ABANDONED_SECONDS = 3600


class StateStore:
    def __init__(self, folder: Path, identity: str, max_bytes: int = MAX_BYTES) -> None:
        """`identity` names all that a state depends on beside its tokens: model file, library, device."""
        self._folder = folder
        self._identity = identity
        self._max_bytes = max_bytes
        self._verified: set[Path] = set()
        self._saved: set[str] = set()

    def bring(self, context: LlamaContext, opening: Sequence[int]) -> None:
        """Get `opening` into the context by the quickest way, and onto the disk if it is not there."""
        if len(opening) < _SHORTEST:
            return
        key = hashlib.sha256(f"{self._identity}{list(opening)}".encode()).hexdigest()[:32]
        in_context = context.reusable(opening) == len(opening)
        if in_context and key in self._saved:
            return
        path = self._find(key)
        if path is None or not (in_context or self._restore(context, path, opening)):
            context.read(opening)
            self._save(context, key)
        self._saved.add(key)

    def _find(self, key: str) -> Path | None:
        with suppress(OSError):
            for path in self._folder.glob(f"{key}-*.state"):
                if path in self._verified or path.stem == f"{key}-{_checksum(path)}":
                    self._verified.add(path)
                    return path
                path.unlink()
        return None

    def _restore(self, context: LlamaContext, path: Path, opening: Sequence[int]) -> bool:
        restored = context.restore(path, opening)
        with suppress(OSError):
            if restored:
                os.utime(path)  # the least recently used go first
            else:
                path.unlink()
        return restored

    def _save(self, context: LlamaContext, key: str) -> None:
        draft = self._folder / f"{key}.{os.getpid()}.part"
        with suppress(OSError):
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                if context.save(draft):
                    self._verified.add(draft.replace(self._folder / f"{key}-{_checksum(draft)}.state"))
            finally:
                draft.unlink(missing_ok=True)
            self._trim()

    def _trim(self) -> None:
        for path in self._folder.glob("*.part"):
            if time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                path.unlink()
        files = [(path, path.stat()) for path in self._folder.glob("*.state")]
        held = sum(status.st_size for _, status in files)
        room = min(self._max_bytes, (shutil.disk_usage(self._folder).free + held) // 2)
        for path, status in sorted(files, key=lambda file: file[1].st_mtime):
            if held > room:
                path.unlink()
                held -= status.st_size


def _checksum(path: Path) -> str:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}"
