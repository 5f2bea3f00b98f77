"""The one place where users' text files are read and written."""

import errno
import os
import shutil
import uuid
from codecs import BOM_UTF8
from contextlib import suppress
from itertools import count
from math import inf
from pathlib import Path
from typing import BinaryIO

from ludolog.errors import InputError
from ludolog.tasks import Listener, Notice

MAX_FILE_BYTES = 64 * 2**20

_DRAFT = ".ludolog-{}.tmp"
_LONGEST_SAVE_SECONDS = 120

_WIDE_ENCODINGS = ["utf_32", "utf_16", "utf_16_le", "utf_16_be"]
_SPREADSHEETS = (".xlsx", ".xls", ".ods", ".numbers")


def decode(data: bytes, name: str) -> str:
    """Return the text in `data`, with every kind of line end turned into a line feed."""
    text = _unicode(data)
    if text is not None and "\0" not in text:
        return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if name.lower().endswith(_SPREADSHEETS):
        raise InputError(f"{name} is a spreadsheet, and not a text file. Save the sheet as CSV.")
    raise InputError(f"{name} is not a text file in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 text.")


def _unicode(data: bytes) -> str | None:
    if b"\0" not in data:
        try:
            return data.decode("utf-8-sig")  # certain, so there is nothing to detect
        except UnicodeDecodeError:
            if data.startswith(BOM_UTF8):
                return None
    from charset_normalizer import from_bytes

    # Zero bytes mean wide characters. Left to choose, a detector takes short Western text for Chinese.
    encodings = _WIDE_ENCODINGS if b"\0" in data else ["utf_16", "cp1252"]
    matches = from_bytes(data, cp_isolation=encodings, threshold=inf, preemptive_behaviour=False)
    return next((str(match) for match in matches if match.bom or _is_western(str(match))), None)


def _is_western(text: str) -> bool:
    """Any even number of bytes is UTF-16 of some kind, in either order."""
    return 2 * len(text[:4096].encode("cp1252", "ignore")) > len(text[:4096])


def _keep_old_file(path: Path | str, content: str | bytes) -> Path | None:
    """Before `content` replaces `path`, copy what is there to `NAME.old1.SUFFIX` or the next free number.

    Returns the copy, which may be from an earlier time. None if the write would lose nothing.
    """
    target = Path(path)
    try:
        old = target.read_bytes() if target.is_file() else b""
        if not old or old == _as_bytes(content) or not os.access(target, os.W_OK):
            return None
        for number in count(1):
            copy = target.with_name(f"{target.stem}.old{number}{target.suffix}")
            if not os.path.lexists(copy) or (copy.is_file() and copy.read_bytes() == old):
                break
        write_atomically(copy, old)
        shutil.copymode(target, copy)
    except (OSError, InputError) as error:
        raise InputError(
            f"Cannot write {path}: no copy of what is there could be kept beside it. "
            "It is unchanged; save somewhere else."
        ) from error
    return copy


def write_keeping_old(path: Path | str, content: str | bytes, on_event: Listener) -> None:
    """For a write that nobody was asked about. `on_event` hears where the old file went."""
    copy = _keep_old_file(path, content)
    write_atomically(path, content)
    if copy:
        on_event(Notice(f"{path} was there already. The old file is kept as {copy}."))


def _as_bytes(content: str | bytes) -> bytes:
    return content.encode("utf-8", "replace") if isinstance(content, str) else content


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
    data = _as_bytes(content)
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
