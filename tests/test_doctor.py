import json
import sys

import pytest
from click.testing import CliRunner

from ludolog import paths
from ludolog.backends import hardware, keys
from ludolog.cli import cli, doctor
from tests.backends.gguf_files import write_gguf

KEY = "secret-Key-0123456789"


@pytest.fixture(autouse=True)
def bare_machine(monkeypatch, other_applications):
    monkeypatch.setattr(keys, "environment_key", lambda provider: None)
    monkeypatch.setattr(hardware, "find_gpu", lambda: None)
    monkeypatch.setattr(hardware, "llama_build", lambda: None)


def examine():
    done = CliRunner().invoke(cli, ["doctor", "--json"], catch_exceptions=False)
    return done.exit_code, {check["name"]: check for check in json.loads(done.stdout)["checks"]}


def test_what_is_there_is_named_and_a_key_is_not_shown(monkeypatch, keyring_in_memory):
    monkeypatch.setattr(hardware, "llama_build", lambda: hardware.LlamaBuild("0.3.99", gpu=False))
    keyring_in_memory["anthropic"] = KEY
    write_gguf(paths.models_dir() / "smollm2-360m.gguf")
    done = CliRunner().invoke(cli, ["doctor"], catch_exceptions=False)
    assert (done.exit_code, {line.split()[0] for line in done.stdout.splitlines()[1:]}) == (0, {"ok"})
    assert all(words in done.stdout for words in ("SWI-Prolog 9.", "0.3.99", "smollm2-360m", "Anthropic"))
    assert KEY not in done.output


def test_what_is_missing_comes_with_its_command_and_nothing_is_fetched(monkeypatch, tmp_path):
    (tmp_path / "PySide6.py").write_text("raise ImportError('libEGL.so.1: cannot open shared object file')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(doctor, "find_swipl", lambda: None)
    monkeypatch.setattr(hardware, "find_gpu", lambda: hardware.Gpu("A card", "CUDA"))
    status, checks = examine()
    commands = {
        "SWI-Prolog": "-m ludolog.solver.runtime",
        "Window": "apt install libegl1",
        "llama.cpp": "pip install llama-cpp-python",
        "GPU": "-DGGML_CUDA=ON",
        "Local models": "ludolog models get",
        "Keys": "OPENAI_API_KEY",
    }
    for name, command in commands.items():
        assert (checks[name]["status"], command in checks[name]["fix"]) == ("missing", True), name
    assert (status, list(paths.data_dir().iterdir())) == (0, [])


@pytest.mark.skipif(sys.platform in ("win32", "darwin"), reason="this system always has a display")
def test_what_stops_the_main_job_fails_and_the_rest_is_still_examined(monkeypatch, tmp_path):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LUDOLOG_SWIPL", str(tmp_path / "absent"))
    paths.data_dir().write_text("in the way")
    status, checks = examine()
    broken = [name for name, check in checks.items() if check["status"] == "broken"]
    assert (status, broken) == (2, ["SWI-Prolog", "Data folder"])
    assert "no display" in checks["Window"]["detail"]
