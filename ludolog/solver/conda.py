"""Installs conda-forge's packages in a folder, from a child process: rattler's threads can crash Python."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import closing
from fnmatch import fnmatch
from pathlib import Path

from ludolog.errors import SetupError
from ludolog.tasks import CancelToken
from ludolog.worker import Json, Worker, python_command, serve

_SECONDS = 900


def install_packages(
    specs: Sequence[str], prefix: Path, cancel: CancelToken, without: Sequence[str] = ()
) -> None:
    """`without` holds patterns for the names of dependencies to leave out.

    The child ends with this process: one that outlived it would spoil the next try.
    """
    downloads = prefix.with_name(f"{prefix.name}-downloads")
    request = {"specs": specs, "without": without, "prefix": str(prefix), "downloads": str(downloads)}
    shutil.rmtree(downloads, ignore_errors=True)
    try:
        command = python_command("ludolog.solver.conda")
        with closing(Worker("The download", command)) as worker:
            result = worker.request(request, timeout=_SECONDS, cancel=cancel)
    finally:
        shutil.rmtree(downloads, ignore_errors=True)
    if "error" in result:
        raise SetupError(result["error"])


async def _install(request: Json) -> None:
    import rattler

    downloads = Path(request["downloads"])
    records = await rattler.solve(
        ["conda-forge"],
        request["specs"],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    kept = [r for r in records if not any(fnmatch(r.name.normalized, name) for name in request["without"])]
    await rattler.install(
        kept, Path(request["prefix"]), cache_dir=downloads / "packages", show_progress=False
    )


def _handle(request: Json, emit: Callable[[Json], None], cancel: CancelToken) -> Json:
    import asyncio

    try:
        asyncio.run(_install(request))
    except Exception as error:  # rattler's errors share no base class
        return {"error": " ".join(str(error).split()) or type(error).__name__}
    return {}


if __name__ == "__main__":
    serve(_handle)
