"""Builds the wheel, installs it outside the checkout, and uses it as a stranger would.

The path holds no compiler and no `swipl`, and the home folder is new. The window has to fetch SWI-Prolog;
then a story is formalized, checked, solved and drawn.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
import venv
import zipfile
from pathlib import Path

from ludolog.solver import runtime
from tools.set_up import PIP, ROOT
from tools.trial import Trial, require


class WheelTrial(Trial):
    """In an empty Python environment."""

    def __init__(self, folder: Path) -> None:
        venv.create(folder / "env")
        self.scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
        super().__init__(self.scripts / "ludolog", folder)
        if not runtime.can_fetch():
            self.environment["LUDOLOG_SWIPL"] = str(runtime.ensure_swipl())

    def pip(self, *arguments: str | Path, path: str = "") -> None:
        """`path` is added to the bare path."""
        python = shutil.which("python", path=self.scripts) or "python"
        environment = {**self.environment, "PATH": os.pathsep.join(filter(None, [str(self.scripts), path]))}
        command = [*PIP, "--python", python, "install", "--quiet", "--no-compile"]
        subprocess.run([*command, *arguments], env=environment, cwd=self.folder, check=True)

    def add_extras(self, wheel: Path) -> None:
        """Both are compiled, unless PIP_FIND_LINKS names a folder with a build of llama-cpp-python."""
        path = os.pathsep.join([str(self.prolog_path().parent), os.environ["PATH"]])
        self.pip("--no-cache-dir", "--prefer-binary", f"{wheel}[local,janus]", path=path)
        require("(janus)" in self.prolog(), "janus-swi is not used")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--git", action="store_true", help="then install from the checkout's git URL too")
    parser.add_argument(
        "--extras", action="store_true", help="then add local and janus, and run a GGUF model"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(suffix=" é") as name:
        trial = WheelTrial(Path(name))
        subprocess.run([*PIP, "wheel", "-q", "--no-deps", "-w", name, ROOT], check=True)
        wheel = next(trial.folder.glob("*.whl"))
        require(zipfile.Path(wheel, "ludolog/resources/manual/installing.md").exists(), "it has no manual")
        trial.pip("--only-binary", ":all:", wheel)
        trial.open_window()
        trial.do_main_job()
        print("The wheel opens its window, and formalizes, checks, solves and draws a game.", flush=True)
        if options.extras:
            trial.add_extras(wheel)
            trial.run_local_model()
            print("With the extras, it runs janus-swi and a GGUF model.", flush=True)
        if options.git:
            trial.pip("--force-reinstall", "--no-deps", f"git+{ROOT.as_uri()}", path=os.environ["PATH"])
            trial.do_main_job()
            print("The install from the git URL does the main job too.")


if __name__ == "__main__":
    main()
