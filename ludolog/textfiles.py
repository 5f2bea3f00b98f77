"""The one place where users' text files are read and written."""

import codecs
import errno
import os
import shutil
import uuid
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from ludolog.errors import InputError

MAX_FILE_BYTES = 64 * 2**20

_DRAFT = ".ludolog-{}.tmp"
_LONGEST_SAVE_SECONDS = 120

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def _encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return (encoding,)
    head = data[:4096]
    if head.count(0) * 4 > len(head):
        return ("utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be",)
    return ("utf-8", "cp1252")


def decode(data: bytes, name: str) -> str:
    """Return the text in `data`, with every kind of line end turned into a line feed."""
    for encoding in _encodings(data):
        with suppress(UnicodeDecodeError):
            text = data.decode(encoding)
            if "\0" not in text:
                return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(f"{name} is not a text file in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 text.")


def read_text(path: Path | str, *, limit: int = MAX_FILE_BYTES) -> str:
    try:
        with Path(path).open("rb") as file:
            return read_stream(file, str(path), limit)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the name and its folder.") from error


def read_stream(file: BinaryIO, name: str, limit: int = MAX_FILE_BYTES) -> str:
    data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{name} is larger than the limit of {limit:,} bytes. Use a smaller file.")
    return decode(data, name)


def write_atomically(path: Path | str, content: str | bytes) -> None:
    """Replace `path` whole or not at all, keeping its permissions and any link to it."""
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    target = Path(os.path.realpath(path))
    draft = target.with_name(_DRAFT.format(uuid.uuid4().hex[:12]))
    try:
        if Path(path).exists() and not Path(path).is_file():
            Path(path).write_bytes(data)  # a device or a pipe must not be replaced
            return
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "the file is read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
        _remove_abandoned_drafts(target)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror}. What was there is unchanged; save somewhere else."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _remove_abandoned_drafts(saved: Path) -> None:
    """Those that a kill left. Their age is taken from `saved`, since a network drive has its own clock."""
    with suppress(OSError):
        now = saved.stat().st_mtime
        for draft in saved.parent.glob(_DRAFT.format("[0-9a-f]" * 12)):
            with suppress(OSError):
                if now - draft.stat().st_mtime > _LONGEST_SAVE_SECONDS:
                    draft.unlink()
