"""Uses an installed `ludolog` as a stranger would: in a new home, with only its own folder on the path."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from ludolog.backends.model_store.fetch import get_model
from ludolog.game import Matrix, exact
from ludolog.solver import write_program
from tests.loopback import Loopback

STORY = "Ann and Bo each go left or right. If they match, both get 1. If they differ, both get 0."
_WINDOW_SECONDS = 600
_SETTLING_SECONDS = 5


def require(holds: object, failure: str) -> None:
    if not holds:
        sys.exit(f"The install failed: {failure}.")


class Trial:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.folder = program, folder
        self.environment = {
            "QT_QPA_PLATFORM": "offscreen",
            **{
                name: value
                for name, value in os.environ.items()
                if not name.startswith(("LUDOLOG", "PYTHON"))
            },
            "PATH": str(program.parent),
            "LUDOLOG_HOME": str(folder / "home"),
        }
        (folder / "story.txt").write_text(STORY, "utf-8")

    def start(self, *arguments: str | Path) -> subprocess.Popen[bytes]:
        command = [self.program, *arguments]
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

    def prolog_path(self) -> Path:
        return Path(self.prolog().partition(" at ")[2])

    def open_window(self) -> None:
        def descendants() -> list[psutil.Process]:
            return psutil.Process(window.pid).children(recursive=True)

        def is_working() -> bool:
            with suppress(psutil.Error):
                words = [word for child in descendants() for word in child.cmdline()]
                return any(word.endswith("server.pl") for word in words)
            return False

        with self.start() as window:
            try:
                deadline = time.monotonic() + _WINDOW_SECONDS
                while not is_working():
                    require(window.poll() is None, "the window closed by itself")
                    require(time.monotonic() < deadline, "the window did not start SWI-Prolog")
                    time.sleep(0.5)
                with suppress(subprocess.TimeoutExpired):  # SWI-Prolog starts before Qt does
                    window.wait(_SETTLING_SECONDS)
                require(window.poll() is None, "the window closed by itself")
                children = descendants()
            finally:
                # On Windows the program is a launcher, which does not pass the signal on.
                for child in descendants() if os.name == "nt" else ():
                    with suppress(psutil.Error):
                        child.terminate()
                window.terminate()
        require(not psutil.wait_procs(children, timeout=30)[1], "a process outlived the window")

    def do_main_job(self) -> None:
        cells = {(row, column): (exact(int(row == column)),) * 2 for row in (0, 1) for column in (0, 1)}
        program = write_program(
            Matrix(("Ann", "Bo"), (("left", "right"),) * 2, dict(cells.items())).to_game()
        )
        (self.folder / "game.pl").unlink(missing_ok=True)
        with Loopback(f"```prolog\n{program}```") as server:
            self.run(
                "formalize", "story.txt", "--model=openai/m", f"--api-base={server.url}", "-o", "game.pl"
            )
        require(json.loads(self.run("check", "game.pl", "--json"))["ok"], "the game is not playable")
        require(len(json.loads(self.run("solve", "game.pl", "--json"))["nash"]) == 3, "wrong equilibria")
        self.run("convert", "game.pl", "game.png")

    def run_local_model(self) -> None:
        """The smallest model may well get the game wrong: it only has to be asked."""
        options = [
            "--model",
            str(get_model("smollm2-135m")),
            "--method=zero-shot",
            "--attempts=1",
            "--seed=1",
        ]
        output = self.run("formalize", "story.txt", "--json", *options, statuses=(0, 1))
        require(json.loads(output)["usage"]["completion_tokens"], "the local model wrote nothing")
