"""Downloads one file from Hugging Face, going on from where an earlier try ended."""

import hashlib
import os
import re
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import httpx
from socksio import SOCKSError

from ludolog.backends.background import call_cancellably, cancellable
from ludolog.backends.model_store.catalog import size_text
from ludolog.errors import BackendError
from ludolog.tasks import CancelToken, Listener, Progress

_TIMEOUT = httpx.Timeout(60, connect=8)
_HEADERS = {"Accept-Encoding": "identity"}
_CONNECTION_ERRORS = (httpx.HTTPError, SOCKSError)
_PROXY = re.compile("(all|https?)_proxy", re.IGNORECASE)
_TRIES = 4
_PROGRESS_STEPS = 500


@dataclass(frozen=True)
class Remote:
    url: str
    size: int
    etag: str
    """The hub gives the SHA-256 of a large file as its tag."""


def locate(repository: str, name: str, cancel: CancelToken) -> Remote:
    """Ask once, so that a model that cannot be had is passed over quickly."""
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "true", "yes", "on"):
        raise BackendError("HF_HUB_OFFLINE is set", "download")
    url = f"{hub}/{repository}/resolve/main/{name}"
    ask = partial(httpx.head, url, headers=_HEADERS, timeout=_TIMEOUT, follow_redirects=True)
    try:
        response = call_cancellably(ask, cancel).raise_for_status()
    except (*_CONNECTION_ERRORS, httpx.InvalidURL) as error:
        raise _failure(error, hub) from error
    except ValueError as error:  # httpx does not know the kind of proxy
        raise BackendError(
            f"{_proxy_variables() or 'the proxy setting'} cannot be used. "
            "Its address must start with http://, https://, socks5:// or socks5h://",
            "download",
        ) from error
    linked = (step.headers.get("X-Linked-Etag") for step in (*response.history, response))
    size = response.headers.get("Content-Length", "")
    if not size.isdecimal() or "html" in response.headers.get("Content-Type", ""):
        raise BackendError(f"{hub} sent something other than the file", "download")
    return Remote(url, int(size), next(filter(None, linked), "").strip('"'))


def partial_path(remote: Remote, target: Path) -> Path:
    """Named after the remote file, so that the halves of two revisions are never joined."""
    revision = hashlib.sha256(f"{remote.size} {remote.etag}".encode()).hexdigest()[:8]
    return target.with_name(f"{target.name}.{revision}.part")


def download(remote: Remote, target: Path, title: str, cancel: CancelToken, on_event: Listener) -> None:
    if target.is_file() and target.stat().st_size == remote.size:
        return
    part = partial_path(remote, target)
    part.touch()
    for tries_left in reversed(range(_TRIES)):
        try:
            _fetch_rest(remote, part, title, cancel, on_event)
            break
        except _CONNECTION_ERRORS as error:
            if not tries_left or (
                isinstance(error, httpx.HTTPStatusError) and error.response.is_client_error
            ):
                raise _failure(error, httpx.URL(remote.url).host) from error
            cancel.sleep(0.5 * 2 ** (_TRIES - 1 - tries_left))
    if not _intact(remote, part, cancel):
        part.unlink()
        raise BackendError(f"{target.name} arrived damaged", "download")
    part.replace(target)


def _fetch_rest(remote: Remote, part: Path, title: str, cancel: CancelToken, on_event: Listener) -> None:
    start = part.stat().st_size
    if start >= remote.size:
        return
    shown = -1
    with part.open("r+b") as file, closing(cancellable(lambda: _blocks(remote, start), cancel)) as blocks:
        for offset, block in blocks:
            file.seek(offset)
            file.write(block)
            done = offset + len(block)
            if done > remote.size:
                break
            if title and (step := done * _PROGRESS_STEPS // remote.size) != shown:
                shown = step
                on_event(Progress(f"Downloading {title} ({size_text(remote.size)})", done, remote.size))
    if part.stat().st_size < remote.size:
        raise httpx.ReadError("the connection ended early")


def _blocks(remote: Remote, start: int) -> Generator[tuple[int, bytes], None, None]:
    headers = {**_HEADERS, "Range": f"bytes={start}-"} if start else _HEADERS
    with httpx.stream(
        "GET", remote.url, headers=headers, timeout=_TIMEOUT, follow_redirects=True
    ) as response:
        response.raise_for_status()
        offset = start if response.status_code == httpx.codes.PARTIAL_CONTENT else 0
        for block in response.iter_bytes():
            yield offset, block
            offset += len(block)


def _intact(remote: Remote, part: Path, cancel: CancelToken) -> bool:
    if part.stat().st_size != remote.size:
        return False
    if not re.fullmatch("[0-9a-f]{64}", remote.etag):
        return True
    checksum = hashlib.sha256()
    with part.open("rb") as file:
        while block := file.read(2**22):
            cancel.check()
            checksum.update(block)
    return checksum.hexdigest() == remote.etag


def _failure(error: Exception, server: str) -> BackendError:
    if isinstance(error, httpx.HTTPStatusError):
        answer = error.response
        return BackendError(f"{server} answered {answer.status_code} {answer.reason_phrase}", "download")
    through = f" (with the proxy in {names})" if (names := _proxy_variables()) else ""
    return BackendError(
        f"the connection to {server}{through} failed: {str(error) or type(error).__name__}", "download"
    )


def _proxy_variables() -> str:
    """Only their names, since an address may hold a password."""
    names = (name for name, value in os.environ.items() if value and _PROXY.fullmatch(name))
    return " or ".join(sorted(names))
