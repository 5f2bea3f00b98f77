"""The child process that installs one conda-forge package. Rattler's threads can crash Python as it exits."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from ludolog.tasks import CancelToken
from ludolog.worker import Json, serve


async def _install(spec: str, prefix: Path, downloads: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        [spec],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)


def _handle(request: Json, emit: Callable[[Json], None], cancel: CancelToken) -> Json:
    try:
        asyncio.run(_install(request["spec"], Path(request["prefix"]), Path(request["downloads"])))
    except Exception as error:  # rattler's errors share no base class
        return {"error": " ".join(str(error).split()) or type(error).__name__}
    return {}


if __name__ == "__main__":
    serve(_handle)
