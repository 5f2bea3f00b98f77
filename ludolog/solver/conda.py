"""Installs one conda-forge package: `python -m ludolog.solver.conda SPEC PREFIX`."""

import asyncio
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


async def _install(spec: str, prefix: Path, downloads: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        [spec],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)


def _main(spec: str, prefix: Path) -> None:
    status = 0
    with TemporaryDirectory(prefix="downloads-", dir=prefix.parent, ignore_cleanup_errors=True) as downloads:
        try:
            asyncio.run(_install(spec, prefix, Path(downloads)))
        except Exception as error:  # rattler's errors share no base class
            sys.stderr.write(" ".join(str(error).split()) + "\n")
            status = 1
    sys.stderr.flush()
    os._exit(status)  # without waiting for rattler's threads


if __name__ == "__main__":
    _main(sys.argv[1], Path(sys.argv[2]))
