"""The first half of `./run`'s set-up: the environment and its Python packages. Standard library only."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(*command: str | Path, way_out: str) -> None:
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        sys.exit(f"{(done.stdout + done.stderr)[-3000:]}\nThe set-up stopped. {way_out}")


def environment_is_usable() -> bool:
    checkout = VENV / "checkout.txt"
    if not PYTHON.exists() or (checkout.exists() and checkout.read_text("utf-8") != str(ROOT)):
        return False
    return (
        subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True, check=False).returncode == 0
    )


def main() -> None:
    (VENV / "installed.toml").unlink(missing_ok=True)
    if not environment_is_usable():
        print(f"Making a Python environment in {VENV}", flush=True)
        way_out = "On Debian or Ubuntu, install python3-venv and run this again."
        run(sys.executable, "-m", "venv", "--clear", VENV, way_out=way_out)
    (VENV / "checkout.txt").write_text(str(ROOT), "utf-8")
    print("Installing Ludolog and its Python packages (a minute or two the first time)", flush=True)
    way_out = "Check the network and the free disk space, then run this again."
    run(PYTHON, "-m", "pip", "install", "--quiet", "--upgrade", "pip>=23.1", way_out=way_out)
    run(PYTHON, "-m", "pip", "install", "--quiet", "--editable", ".[dev]", way_out=way_out)
    run(PYTHON, "-m", "compileall", "-q", "ludolog", way_out="The checkout is damaged: clone it again.")
    if subprocess.run([PYTHON, "-m", "tools.native"], cwd=ROOT, check=False).returncode:
        sys.exit(2)
    shutil.copyfile(ROOT / "pyproject.toml", VENV / "installed.toml")
    print("Ludolog is ready.", flush=True)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit("Stopped. Run this again to go on with the set-up.")
