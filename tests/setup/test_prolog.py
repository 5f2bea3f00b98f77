"""Finding SWI-Prolog, fetching it, and getting it on the systems for which it cannot be fetched."""

import os
import platform
import shutil
import sys

import click
import pytest
from click.testing import CliRunner

from ludolog.cli import doctor
from ludolog.cli.prolog_offer import offer_to_install_prolog
from ludolog.errors import SetupError
from ludolog.solver import Solver, runtime, system_prolog

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-ins for programs are shell scripts")


@pytest.fixture(autouse=True)
def be(tmp_path, monkeypatch):
    """A machine whose only programs are those below `tmp_path`. Call it to change the system."""

    def change(system, machine="arm64"):
        monkeypatch.setattr(platform, "system", lambda: system)
        monkeypatch.setattr(platform, "machine", lambda: machine)

    def which(name):
        found = real_which(name)
        return found if found and found.startswith(str(tmp_path)) else None

    real_which = shutil.which
    monkeypatch.setattr(shutil, "which", which)
    monkeypatch.delenv("LUDOLOG_SWIPL")
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:/bin")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "python"))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    change("Linux", "x86_64")
    return change


def program(path, script="echo SWI-Prolog version 10.0.1 for arm64"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


@pytest.mark.parametrize(
    ("system", "place"),
    [
        ("Darwin", "Applications/SWI-Prolog.app/Contents/MacOS/swipl"),
        ("Darwin", "Applications/swipl.app/Contents/MacOS/swipl"),
        ("Windows", "Program Files/swipl/bin/swipl.exe"),
        ("Linux", "python/bin/swipl"),
    ],
)
def test_one_in_a_usual_place_is_preferred_to_an_old_one_on_the_path(
    be, tmp_path, monkeypatch, system, place
):
    be(system)
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path / "Program Files"))
    program(tmp_path / "bin/swipl", "echo version 9.0.4")
    with pytest.raises(SetupError, match=r"version 9\.0\.4, which is too old"):
        runtime.ensure_swipl()
    assert program(tmp_path / place) == runtime.ensure_swipl()


@pytest.mark.parametrize(
    ("system", "distribution", "manager", "words"),
    [
        ("Darwin", "", "brew", "`brew install swi-prolog`"),
        ("Darwin", "", "none", "later from https://www.swi-prolog.org"),
        ("Windows", "", "winget", "`winget install"),
        ("Linux", "debian", "apt-get", "`sudo apt-get update && sudo apt-get install"),
        ("Linux", "ubuntu", "apt-get", "ppa:swi-prolog/stable"),
    ],
)
def test_another_system_is_given_its_own_command(
    be, tmp_path, monkeypatch, system, distribution, manager, words
):
    be(system)
    monkeypatch.setattr(platform, "freedesktop_os_release", lambda: {"ID": distribution})
    program(tmp_path / "bin" / manager, "exit 1")
    with pytest.raises(SetupError, match=words):
        runtime.ensure_swipl()
    assert doctor._prolog().status == "broken" and words in doctor._prolog().fix


@pytest.mark.parametrize(
    ("terminal", "typed", "status"), [(True, "\n", 0), (True, "n\n", 1), (False, "y\n", 1)]
)
def test_the_command_is_run_only_if_the_user_agrees_and_then_all_goes_on(
    be, tmp_path, capfd, terminal, typed, status
):
    @click.command()
    def start():
        sys.stdin.isatty = lambda: terminal
        offer_to_install_prolog()
        runtime.ensure_swipl()

    be("Darwin")
    program(tmp_path / "bin/brew", f"cp {program(tmp_path / 'new')} {tmp_path}/bin/swipl")
    assert system_prolog.install_command() == "brew install swi-prolog"
    assert CliRunner().invoke(start, input=typed).exit_code == status
    assert (tmp_path / "bin/swipl").exists() == (status == 0)


def test_only_the_applications_own_prolog_is_told_its_home(tmp_path):
    for folder, told in (("python", True), ("elsewhere", False)):
        home = tmp_path / folder / "lib/swipl"
        swipl = program(home / "bin/x86_64-linux/swipl")
        (home / "boot.prc").touch()
        assert runtime.home_options(swipl) == [f"--home={home}"] * told


def test_a_wrong_override_is_explained(monkeypatch, tmp_path):
    monkeypatch.setenv("LUDOLOG_SWIPL", str(tmp_path / "absent"))
    with pytest.raises(SetupError, match="LUDOLOG_SWIPL"):
        runtime.find_swipl()


def test_a_fetch_that_breaks_off_leaves_nothing_that_counts_as_installed(monkeypatch):
    def break_off(specs, prefix, cancel):
        (prefix / "bin").mkdir(parents=True)
        (prefix / "bin" / "swipl").touch()
        raise OSError("No space left on device")

    monkeypatch.setattr(runtime, "install_packages", break_off)
    with pytest.raises(SetupError, match=r"No space left.*swi-prolog\.org"):
        runtime.ensure_swipl()
    assert runtime.find_swipl() is None


def test_a_fetched_prolog_that_has_moved_is_fetched_again(tmp_path, monkeypatch):
    fetched = []

    def install(specs, prefix, cancel):
        fetched.append(prefix / "bin" / "swipl")
        fetched[-1].parent.mkdir(parents=True)
        fetched[-1].write_text("#!/bin/sh\necho version 9.2.9")
        fetched[-1].chmod(0o755)

    monkeypatch.setattr(runtime, "install_packages", install)
    monkeypatch.setenv("LUDOLOG_HOME", str(tmp_path / "first"))
    assert [runtime.ensure_swipl()] == [runtime.ensure_swipl()] == fetched
    monkeypatch.setenv("LUDOLOG_HOME", str((tmp_path / "first").rename(tmp_path / "second")))
    assert runtime.ensure_swipl() == fetched[1]

    fetched[1].write_text("#!/bin/sh\necho no resources >&2")
    with (
        Solver(engine="swipl") as damaged,
        pytest.raises(SetupError, match=r"no resources\. Delete .*second"),
    ):
        damaged.start()
