"""Builds the wheel, installs it outside the checkout, and uses it as a stranger would.

The path holds no compiler and no `swipl`, and the home folder is new. The window has to fetch SWI-Prolog;
then a story is formalized, checked, solved and drawn.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import venv
from contextlib import suppress
from pathlib import Path

import psutil

from ludolog.backends.model_store.fetch import get_model
from ludolog.game import Matrix, exact
from ludolog.solver import write_program
from tests.loopback import Loopback

ROOT = Path(__file__).resolve().parents[1]
STORY = "Ann and Bo each go left or right. If they match, both get 1. If they differ, both get 0."
_WINDOW_SECONDS = 600


class Install:
    """An empty Python environment and home in `folder`."""

    def __init__(self, folder: Path) -> None:
        venv.create(folder / "env")
        self.folder = folder
        self.scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("LUDOLOG")},
            "PATH": str(self.scripts),
            "LUDOLOG_HOME": str(folder / "home"),
            "QT_QPA_PLATFORM": "offscreen",
        }

    def pip(self, *arguments: str | Path, path: str = "") -> None:
        """`path` is added to the bare path."""
        python = shutil.which("python", path=self.scripts) or "python"
        environment = {**self.environment, "PATH": os.pathsep.join(filter(None, [str(self.scripts), path]))}
        command = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-compile"]
        subprocess.run([*command, *arguments], env=environment, cwd=self.folder, check=True)

    def start(self, *arguments: str | Path) -> subprocess.Popen[bytes]:
        command = [self.scripts / "ludolog", *arguments]
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, stdout=subprocess.PIPE)

    def run(self, *arguments: str | Path, statuses: tuple[int, ...] = (0,)) -> str:
        with self.start(*arguments) as process:
            output = process.communicate()[0].decode()
        require(process.returncode in statuses, f"`ludolog {arguments[0]}` ended with {process.returncode}")
        return output

    def prolog(self) -> str:
        """What `doctor` says of SWI-Prolog."""
        checks = json.loads(self.run("doctor", "--json"))["checks"]
        return str(next(check["detail"] for check in checks if check["name"] == "SWI-Prolog"))


def require(holds: object, failure: str) -> None:
    if not holds:
        sys.exit(f"The installed package failed: {failure}.")


def open_window(install: Install) -> None:
    def runs_prolog() -> bool:
        with suppress(psutil.Error):
            children = psutil.Process(window.pid).children(recursive=True)
            return any(word.endswith("server.pl") for child in children for word in child.cmdline())
        return False

    with install.start() as window:
        try:
            deadline = time.monotonic() + _WINDOW_SECONDS
            while not runs_prolog():
                require(window.poll() is None, "the window closed by itself")
                require(time.monotonic() < deadline, "the window did not get SWI-Prolog")
                time.sleep(0.5)
            children = psutil.Process(window.pid).children(recursive=True)
        finally:
            window.terminate()
    require(not psutil.wait_procs(children, timeout=30)[1], "a process outlived the window")


def do_main_job(install: Install) -> None:
    cells = {(row, column): (exact(int(row == column)),) * 2 for row in (0, 1) for column in (0, 1)}
    program = write_program(Matrix(("Ann", "Bo"), (("left", "right"),) * 2, dict(cells.items())).to_game())
    (install.folder / "story.txt").write_text(STORY, "utf-8")
    (install.folder / "game.pl").unlink(missing_ok=True)
    with Loopback(f"```prolog\n{program}```") as server:
        install.run("formalize", "story.txt", "--model=openai/m", f"--api-base={server.url}", "-o", "game.pl")
    require(json.loads(install.run("check", "game.pl", "--json"))["ok"], "the game is not playable")
    require(len(json.loads(install.run("solve", "game.pl", "--json"))["nash"]) == 3, "wrong equilibria")
    install.run("convert", "game.pl", "game.png")


def run_local_model(install: Install, wheel: Path) -> None:
    """Both extras are compiled, unless PIP_FIND_LINKS names a folder with a build of llama-cpp-python."""
    swipl = Path(install.prolog().partition(" at ")[2])
    path = os.pathsep.join([str(swipl.parent), os.environ["PATH"]])
    install.pip("--no-cache-dir", "--prefer-binary", f"{wheel}[local,janus]", path=path)
    require("(janus)" in install.prolog(), "janus-swi is not used")
    options = ["--method=zero-shot", "--attempts=1", "--seed=1", "--json"]
    output = install.run(
        "formalize", "story.txt", "--model", get_model("smollm2-135m"), *options, statuses=(0, 1)
    )
    require(json.loads(output)["usage"]["completion_tokens"], "the local model wrote nothing")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--git", action="store_true", help="then install from the checkout's git URL too")
    parser.add_argument(
        "--extras", action="store_true", help="then add local and janus, and run a GGUF model"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(suffix=" é") as name:
        install = Install(Path(name))
        subprocess.run(
            [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", name, ROOT], check=True
        )
        wheel = next(install.folder.glob("*.whl"))
        install.pip("--only-binary", ":all:", wheel)
        open_window(install)
        do_main_job(install)
        print("The wheel opens its window, and formalizes, checks, solves and draws a game.", flush=True)
        if options.extras:
            run_local_model(install, wheel)
            print("With the extras, it runs janus-swi and a GGUF model.", flush=True)
        if options.git:
            install.pip("--force-reinstall", "--no-deps", f"git+{ROOT.as_uri()}", path=os.environ["PATH"])
            do_main_job(install)
            print("The install from the git URL does the main job too.")


if __name__ == "__main__":
    main()
