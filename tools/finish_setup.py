"""The last step of `./run`'s set-up: llama.cpp, janus-swi and the developers' tools.

Editing and solving need none of them, so it usually runs in the background.

run      do it now, after any set-up that is running
start    the same, in the background
resume   start it again if it was interrupted
wait     return when it is complete, whatever that takes
"""

import os
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

from filelock import FileLock

from ludolog.backends.background_setup import (
    STARTING,
    lock_file,
    progress_file,
    publish,
    setup_running,
    wait_for_setup,
)
from ludolog.cli.output import progress_listener, say
from ludolog.errors import LudologError, SetupError
from ludolog.tasks import NEVER, Event, Listener, Notice, Progress
from tools.set_up import PIP, ROOT, extra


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
    folders = [str(ROOT / "ludolog"), sysconfig.get_path("purelib")]
    subprocess.run(
        [sys.executable, "-m", "compileall", "-qq", "-j0", *folders], capture_output=True, check=False
    )


def _for_local_models(on_event: Listener) -> None:
    from tools.llama_build import install_llama

    try:
        install_llama(on_event)
    except SetupError as error:
        on_event(Notice(str(error)))


def _the_rest(on_event: Listener) -> None:
    for step in (install_janus, install_tools, compile_python):
        step(on_event)


def run(listener: Listener) -> None:
    def tell(event: Event) -> None:
        if isinstance(event, Progress):
            publish(event)
        listener(event)

    wait_for_setup(NEVER, listener)
    with FileLock(lock_file()):
        publish(STARTING)
        _for_local_models(tell)
        publish(None)
        _the_rest(listener)
        progress_file().unlink()


def run_gently(listener: Listener) -> None:
    if sys.platform != "win32":  # there, `start` lowers the priority
        os.nice(10)
    run(listener)


def start(listener: Listener) -> None:
    """Return once commands can see that it is running. It outlives the window and the terminal."""
    log = Path(sys.prefix) / "setup.log"
    if not setup_running():
        publish(STARTING)
    flags = ("CREATE_NO_WINDOW", "CREATE_NEW_PROCESS_GROUP", "BELOW_NORMAL_PRIORITY_CLASS")
    with log.open("ab") as output:
        child = subprocess.Popen(
            [sys.executable, "-m", "tools.finish_setup", "run_gently"],
            cwd=ROOT,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            creationflags=sum(getattr(subprocess, flag, 0) for flag in flags),
        )
    while child.poll() is None and not setup_running():
        time.sleep(0.05)
    listener(Notice(f"Local models are being set up in the background. The log is {log}."))


def resume(listener: Listener) -> None:
    if not setup_running() and progress_file().exists():
        start(listener)


def wait(listener: Listener) -> None:
    wait_for_setup(NEVER, listener)
    with FileLock(lock_file()):
        interrupted = progress_file().exists()
    if interrupted:
        run(listener)


if __name__ == "__main__":
    try:
        with progress_listener() as shown:
            {action.__name__: action for action in (run, run_gently, start, resume, wait)}[sys.argv[1]](shown)
    except LudologError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        say("Stopped. The next `./run` goes on with the set-up.")
        sys.exit(130)
