"""The command line under a kill, Ctrl+C and a full disk: nothing is lost, and no process is left."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from ludolog import paths
from ludolog.files import load_example

LUDOLOG = [sys.executable, "-m", "ludolog"]

pytestmark = pytest.mark.skipif(os.name == "nt", reason="it sends POSIX signals")


def eventually(condition):
    tick = threading.Event()
    return any(condition() or tick.wait(0.1) for _ in range(1200))


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def started(*arguments):
    with subprocess.Popen([*LUDOLOG, *arguments], stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def stop(process, how):
    """Returns the rest of its standard error, once its children have ended too."""
    children = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(how)
    said = process.communicate(timeout=120)[1]
    assert children and eventually(lambda: all(map(is_gone, children)))
    return said


@pytest.fixture
def game(tmp_path):
    (tmp_path / "game.pl").write_text(load_example().program, "utf-8")
    return tmp_path / "game.pl"


@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_the_fetch_of_swi_prolog_ends_with_the_application(game, tmp_path, monkeypatch, how):
    reached = tmp_path / "reached"
    (tmp_path / "janus_swi.py").write_text("raise ImportError('not built')")
    (tmp_path / "rattler.py").write_text(f"import time; open({str(reached)!r}, 'w'); time.sleep(600)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("LUDOLOG_SWIPL")
    with started("check", game) as process:
        assert eventually(lambda: reached.exists() or process.poll() is not None)
        if not reached.exists() and process.returncode == 0:
            pytest.skip("SWI-Prolog is installed in its usual place")
        assert "Traceback" not in stop(process, getattr(signal, how))
    assert not (paths.data_dir() / "swi-prolog" / "complete").exists()


@pytest.mark.gguf
@pytest.mark.parametrize(("how", "status"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_a_stopped_local_run_leaves_the_earlier_program_and_no_worker(game, tiny_gguf, tmp_path, how, status):
    (tmp_path / "story.txt").write_text(load_example().story, "utf-8")
    with started(
        "formalize", tmp_path / "story.txt", "--model", tiny_gguf, "--method=paper", "-o", game
    ) as process:
        assert any("Reading" in line for line in process.stderr)
        assert "Traceback" not in stop(process, getattr(signal, how))
    assert (process.returncode, game.read_text("utf-8")) == (status, load_example().program)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no device that is always full")
def test_a_full_disk_behind_the_output_is_explained(game):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*LUDOLOG, "solve", game], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n"), "No space left" in done.stderr) == (2, 1, True)
