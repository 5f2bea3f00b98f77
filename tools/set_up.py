"""The first step of `./run`'s set-up: the environment and its Python packages. Standard library only.

`tools.native` then gets the rest of what the window needs, and `tools.finish_setup` what can wait. With
`--wait`, that last step runs here and not in the background.
"""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PIP = (sys.executable, "-m", "pip")
"""For the later steps, which run inside the environment."""


def extra(name: str) -> list[str]:
    """The requirements of one of the project's extras."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return list(project["optional-dependencies"][name])


def run(*command: str | Path, way_out: str) -> None:
    done = subprocess.run(
        command,
        cwd=ROOT,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if done.returncode:
        output = done.stdout + done.stderr
        if "SOCKS support" in output:
            way_out = "pip cannot use a SOCKS proxy. For the set-up, name an HTTP proxy or unset ALL_PROXY."
        sys.exit(f"{output[-3000:]}\nThe set-up stopped. {way_out}")


def run_step(*arguments: str, terminal: bool = False) -> None:
    """Only a step that asks a question gets the input, and never one that is piped in for Ludolog."""
    keyboard = None if terminal and sys.stdin and sys.stdin.isatty() else subprocess.DEVNULL
    if subprocess.run([PYTHON, "-m", *arguments], cwd=ROOT, stdin=keyboard, check=False).returncode:
        sys.exit(2)


def environment_is_usable() -> bool:
    checkout = VENV / "checkout.txt"
    if not PYTHON.exists() or (checkout.exists() and checkout.read_text("utf-8") != str(ROOT)):
        return False
    return (
        subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True, check=False).returncode == 0
    )


def main(wait: bool) -> None:
    (VENV / "installed.toml").unlink(missing_ok=True)
    if not environment_is_usable():
        print(f"Making a Python environment in {VENV}", flush=True)
        way_out = "On Debian or Ubuntu, install python3-venv and run this again."
        run(sys.executable, "-m", "venv", "--clear", VENV, way_out=way_out)
    (VENV / "checkout.txt").write_text(str(ROOT), "utf-8")
    print("Installing Ludolog and its Python packages (about a minute the first time)", flush=True)
    way_out = "Check the network and the free disk space, then run this again."
    install = (PYTHON, "-m", "pip", "install", "--quiet", "--no-compile")  # the last step compiles them
    run(*install, "pip>=23.1", way_out=way_out)
    run(*install, "--editable", ".", way_out=way_out)
    run_step("tools.native", terminal=True)
    run_step("tools.finish_setup", "run" if wait else "start")
    shutil.copyfile(ROOT / "pyproject.toml", VENV / "installed.toml")
    print("Ludolog is ready.", flush=True)


if __name__ == "__main__":
    try:
        main("--wait" in sys.argv)
    except KeyboardInterrupt:
        sys.exit("Stopped. Run this again to go on with the set-up.")
