"""The last step of `./run`'s set-up: llama.cpp, janus-swi and the developers' tools.

Editing and solving need none of them, so it usually runs in the background.

run      do it now, after any set-up that is running
start    the same, in the background
resume   start it again if it was interrupted
wait     return when it is complete, whatever that takes
"""

import json
import os
import subprocess
import sys
import sysconfig
import time
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock

from ludolog.backends.background_setup import lock_file, progress_file, setup_progress, wait_for_setup
from ludolog.cli.output import progress_listener, say
from ludolog.errors import LudologError, SetupError
from ludolog.tasks import NEVER, Event, Listener, Notice, Progress
from tools.set_up import PIP, ROOT, extra

_FIRST = Progress("Setting up local models")


def janus_works() -> bool:
    from ludolog.solver import Solver

    try:
        with Solver(engine="janus") as solver:
            solver.start()
    except LudologError:
        return False
    return True


def install_janus(on_event: Listener) -> None:
    from ludolog.solver.runtime import ensure_swipl

    if janus_works():
        return
    on_event(Progress("Building janus-swi"))
    # The build is tied to this SWI-Prolog's path, so it must never come from pip's cache.
    options = ["--no-cache-dir", "--force-reinstall", "--no-deps", "--no-binary", "janus-swi"]
    environment = {**os.environ, "PATH": f"{ensure_swipl().parent}{os.pathsep}{os.environ.get('PATH', '')}"}
    subprocess.run(
        [*PIP, "install", *options, *extra("janus")], env=environment, capture_output=True, check=False
    )
    if not janus_works():
        needs = "it needs a C compiler and Python's headers"
        on_event(Notice(f"janus-swi did not build; {needs}. Plain swipl serves instead."))


def install_tools(on_event: Listener) -> None:
    on_event(Progress("Installing the test tools"))
    if subprocess.run([*PIP, "install", "--quiet", "--no-compile", *extra("dev")], check=False).returncode:
        on_event(Notice("The test tools could not be installed. `./run setup` tries again."))


def compile_python(on_event: Listener) -> None:
    on_event(Progress("Preparing the Python packages"))
    folders = [ROOT / "ludolog", sysconfig.get_path("purelib")]
    subprocess.run(
        [sys.executable, "-m", "compileall", "-qq", "-j0", *folders], capture_output=True, check=False
    )


def _publish(progress: Progress) -> None:
    progress_file().write_text(json.dumps(asdict(progress)), "utf-8")


def _steps(on_event: Listener) -> None:
    from tools.llama_build import install_llama

    for step in (install_janus, install_llama, install_tools, compile_python):
        try:
            step(on_event)
        except SetupError as error:
            on_event(Notice(str(error)))


def run(listener: Listener) -> None:
    def tell(event: Event) -> None:
        if isinstance(event, Progress):
            _publish(event)
        listener(event)

    wait_for_setup(NEVER, listener)
    with FileLock(lock_file()):
        _publish(_FIRST)
        _steps(tell)
        progress_file().unlink()


def start(listener: Listener) -> None:
    """Return once commands can see that it is running. It outlives the window and the terminal."""
    log = Path(sys.prefix) / "setup.log"
    _publish(setup_progress() or _FIRST)
    flags = ("CREATE_NO_WINDOW", "CREATE_NEW_PROCESS_GROUP", "BELOW_NORMAL_PRIORITY_CLASS")
    with log.open("ab") as output:
        child = subprocess.Popen(
            [*(["nice"] if os.name == "posix" else []), sys.executable, "-m", "tools.finish_setup", "run"],
            cwd=ROOT,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            creationflags=sum(getattr(subprocess, flag, 0) for flag in flags),
        )
    while child.poll() is None and not setup_progress():
        time.sleep(0.05)
    listener(Notice(f"Local models are being set up in the background. The log is {log}."))


def resume(listener: Listener) -> None:
    if not setup_progress() and progress_file().exists():
        start(listener)


def wait(listener: Listener) -> None:
    wait_for_setup(NEVER, listener)
    if progress_file().exists():
        run(listener)


if __name__ == "__main__":
    try:
        with progress_listener() as shown:
            {action.__name__: action for action in (run, start, resume, wait)}[sys.argv[1]](shown)
    except KeyboardInterrupt:
        say("Stopped. The next `./run` goes on with the set-up.")
        sys.exit(130)
