"""Installs the programs that `.ci/run` needs from conda-forge, once, and prints their folder."""

import shutil
import sys
from pathlib import Path

from ludolog.solver.conda import install_packages
from ludolog.tasks import NEVER

_PACKAGES = ("llama.cpp * cpu*", "actionlint")
"""The first has llama-server, a real server for the tests of self-hosted models."""


def main() -> None:
    prefix = Path(sys.prefix) / "ci-programs"
    mark, wanted = prefix / "complete", repr((str(prefix), _PACKAGES))
    if not mark.exists() or mark.read_text("utf-8") != wanted:
        shutil.rmtree(prefix, ignore_errors=True)
        install_packages(_PACKAGES, prefix, NEVER)
        mark.write_text(wanted, "utf-8")
    print(prefix / "bin")


if __name__ == "__main__":
    main()
