"""Builds the wheel, installs it outside the checkout, and formalizes and checks a game with it.

The path holds no compiler and no `swipl`, and the home folder is new, as for a stranger. With `--git`,
the package comes from the checkout's git URL instead.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from ludolog.game import Matrix, exact
from ludolog.solver import write_program
from tests.loopback import Loopback

ROOT = Path(__file__).resolve().parents[1]
STORY = "Ann and Bo each go left or right. If they match, both get 1. If they differ, both get 0."


def install(folder: Path, from_git: bool) -> Path:
    source = f"git+{ROOT.as_uri()}"
    if not from_git:
        subprocess.run(
            [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT], check=True
        )
        source = str(next(folder.glob("*.whl")))
    venv.create(folder / "env")
    scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    binaries_only = (
        ["--only-binary", ":all:", "--no-binary", "ludolog"] if from_git else ["--only-binary", ":all:"]
    )
    pip = [sys.executable, "-m", "pip", "--python", str(scripts / "python"), "install", "-q", "--no-compile"]
    subprocess.run([*pip, *binaries_only, source], check=True)
    return scripts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--git", action="store_true")
    cells = {(row, column): (exact(int(row == column)),) * 2 for row in (0, 1) for column in (0, 1)}
    program = write_program(Matrix(("Ann", "Bo"), (("left", "right"),) * 2, dict(cells.items())).to_game())
    with tempfile.TemporaryDirectory() as name, Loopback(f"```prolog\n{program}```") as server:
        folder = Path(name)
        scripts = install(folder, parser.parse_args().git)
        environment = {key: value for key, value in os.environ.items() if not key.startswith("LUDOLOG")}
        environment |= {
            "PATH": str(scripts),
            "LUDOLOG_HOME": str(folder / "home"),
            "QT_QPA_PLATFORM": "offscreen",
        }

        def ludolog(*arguments: str) -> str:
            command = [str(scripts / "ludolog"), *arguments]
            return subprocess.run(
                command, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE
            ).stdout.decode()

        (folder / "story.txt").write_text(STORY, "utf-8")
        ludolog("formalize", "story.txt", "--model", "openai/m", "--api-base", server.url, "-o", "game.pl")
        ludolog("convert", "game.pl", "game.png")
        equilibria = json.loads(ludolog("solve", "game.pl", "--json"))["nash"]
        if not json.loads(ludolog("check", "game.pl", "--json"))["ok"] or len(equilibria) != 3:
            sys.exit("The installed package gave a wrong result.")
    print("The installed package formalizes, checks, solves and draws a game.")


if __name__ == "__main__":
    main()
