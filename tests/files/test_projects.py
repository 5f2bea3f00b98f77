import contextlib
import errno
import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given

from ludolog.errors import InputError
from ludolog.files import (
    Autosave,
    ChangedOnDisk,
    ProjectFile,
    TrackedFile,
    load_program,
    open_project,
    save_project,
)
from ludolog.files.autosave import autosave_dir, recover_all
from ludolog.files.project import read_project
from tests.games import damaged, seeded

SAMPLES = Path(__file__).parents[1] / "samples"
SAMPLE = SAMPLES / "project-v1.ludolog"
DRAFT = ProjectFile("Zoë’s story", "initial(s0).\n")


def test_version_1_opens_and_saves_without_loss(tmp_path):
    project = open_project(SAMPLE)
    assert project.queries[0].expected == ({"U": "1"},)
    assert (project.provenance.method, project.provenance.hand_edited) == ("guided", True)
    assert project.provenance.sources[0].words == "1 coin"
    save_project(project, tmp_path / "Copy.LUDOLOG")
    assert open_project(tmp_path / "Copy.LUDOLOG") == project and project.attempts == ()
    assert '"version": 2' in (tmp_path / "Copy.LUDOLOG").read_text("utf-8")


def test_version_2_keeps_each_question_and_answer_of_an_attempt(tmp_path):
    project = open_project(SAMPLES / "project-v2.ludolog")
    (attempt,) = project.attempts
    assert [message.role for message in attempt.messages] == ["system", *["user", "assistant"] * 2]
    assert (attempt.result, attempt.program) == ("playable", project.program)
    save_project(project, tmp_path / "copy.ludolog")
    assert open_project(tmp_path / "copy.ludolog") == project


def test_non_breaking_spaces_count_as_spaces_only_outside_the_text():
    project = read_project(SAMPLE.read_text("utf-8").replace(" ", "\xa0"))
    assert project.title == "Prisoner's\xa0dilemma"


def test_a_pl_file_holds_the_program_alone(tmp_path):
    save_project(DRAFT, tmp_path / "game.pl")
    assert (tmp_path / "game.pl").read_text() == DRAFT.program == load_program(tmp_path / "game.pl")
    with pytest.raises(InputError, match="cannot hold a program"):
        save_project(DRAFT, tmp_path / "game.efg")


@pytest.mark.parametrize("sample", ["project-v1.ludolog", "signal.efg", "prices.nfg"])
@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\r"), ("utf-16", "\r\n"), ("cp1252", "\r\n")]
)
def test_files_open_alike_however_they_were_saved(tmp_path, sample, encoding, line_end):
    path = tmp_path / f"mon été {sample.upper()}"
    path.write_bytes((SAMPLES / sample).read_text("utf-8").replace("\n", line_end).encode(encoding))
    assert open_project(path) == open_project(SAMPLES / sample)


def test_the_content_decides_the_format(tmp_path):
    assert load_program(shutil.copy(SAMPLES / "prices.nfg", tmp_path / "x.efg.txt")) == load_program(
        SAMPLES / "prices.nfg"
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 3}, "newer Ludolog"),
        ({"version": "1"}, "whole number"),
        ({"format": "other"}, "not a Ludolog project"),
        ({"queries": [{"goal": 5}]}, "queries.0.goal"),
    ],
)
def test_a_project_that_cannot_be_read_says_why(change, cause):
    with pytest.raises(InputError, match=cause):
        read_project(json.dumps(json.loads(SAMPLE.read_text("utf-8")) | change))


@pytest.mark.parametrize("text", ["", "[" * 100_000, "9" * 10_000, '{"format": "ludolog-project", '])
def test_broken_json_is_our_own_error(text):
    with pytest.raises(InputError):
        read_project(text)


@seeded(100)
@given(
    damaged((SAMPLES / "project-v1.ludolog").read_text("utf-8")[::-1], ['"', "llun", "][", "}{", "008du\\"])
)
def test_any_text_gives_a_project_or_our_own_error(backwards):
    # Damage falls mostly near the start of a text, and a project's structure is at its end.
    with contextlib.suppress(InputError):
        assert isinstance(read_project(backwards[::-1]).program, str)


def test_a_full_disk_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    file = TrackedFile(tmp_path / "game.ludolog")
    file.save(DRAFT)

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        file.save(ProjectFile())
    assert (open_project(file.path), file.disk_state()) == (DRAFT, "same")
    assert list(tmp_path.iterdir()) == [file.path]


def test_two_windows_are_told_and_cannot_overwrite_each_other(tmp_path):
    first = TrackedFile(tmp_path / "game.ludolog")
    first.save(DRAFT)
    assert not first.open_elsewhere()
    second = TrackedFile(tmp_path / "." / "game.ludolog")
    second.save(replace(second.load(), story="theirs"))
    assert first.open_elsewhere() and second.open_elsewhere()
    assert first.disk_state() == "changed"
    with pytest.raises(ChangedOnDisk):
        first.save(DRAFT)
    assert open_project(first.path).story == "theirs"
    first.save(DRAFT, overwrite=True)
    second.close()
    assert (first.open_elsewhere(), first.disk_state()) == (False, "same")


def test_only_other_text_is_a_change(tmp_path):
    file = TrackedFile(tmp_path / "game.pl")
    file.save(ProjectFile(program="a.\r\n"))
    os.utime(file.path, (1, 1))
    assert file.disk_state() == "same"
    file.path.unlink()
    assert file.disk_state() == "missing"
    file.save(DRAFT)
    assert file.disk_state() == "same"


KILLED_WHILE_SAVING = """
import os, sys, time
from ludolog.files import Autosave, ProjectFile, TrackedFile
file, edited = TrackedFile(sys.argv[1]), ProjectFile("unsaved", "b.")
Autosave().write(edited, file.path)
os.fsync = lambda _: (print("saving", flush=True), time.sleep(120))
file.save(edited)
"""


def test_a_kill_during_a_save_loses_nothing(tmp_path):
    file = TrackedFile(tmp_path / "game.ludolog")
    file.save(DRAFT)
    with subprocess.Popen(
        [sys.executable, "-c", KILLED_WHILE_SAVING, file.path], stdout=subprocess.PIPE
    ) as child:
        try:
            assert child.stdout.readline().strip() == b"saving"
            assert file.open_elsewhere()
            assert not recover_all(), "the work of a running window is its own"
        finally:
            child.kill()
    assert open_project(file.path) == DRAFT
    assert not file.open_elsewhere()
    ((unsaved, slot),) = recover_all()
    assert (unsaved.project.story, unsaved.path) == ("unsaved", str(file.path))
    assert not recover_all()
    assert len(list(autosave_dir().iterdir())) == 1, "it stays on disk in case of another kill"
    slot.clear()
    assert not list(autosave_dir().iterdir())


def test_autosave_reads_version_1_and_leaves_what_it_cannot_read():
    autosave_dir().mkdir(parents=True)
    shutil.copy(SAMPLES / "autosave-v1.json", autosave_dir() / "1-1-aa.json")
    (autosave_dir() / "1-1-bb.json").write_text('{"format": "ludolog-autosave", "version": 9}')
    assert [unsaved.project.story for unsaved, _ in recover_all()] == ["A draft."]
    assert not recover_all()
    assert (autosave_dir() / "1-1-bb.json").exists()


def test_the_work_of_every_tab_is_recovered_oldest_first_whatever_its_version():
    autosave_dir().mkdir(parents=True)
    for name, sample in (("1-1-aa.json", "autosave-v2.json"), ("1-1-bb.json", "autosave-v1.json")):
        shutil.copy(SAMPLES / sample, autosave_dir() / name)
    assert [len(unsaved.project.attempts) for unsaved, _ in recover_all()] == [0, 1]
    assert len(list(autosave_dir().iterdir())) == 2


def test_a_home_that_cannot_be_written_does_not_stop_a_file_from_opening(tmp_path, monkeypatch):
    (tmp_path / "in the way").touch()
    monkeypatch.setenv("LUDOLOG_HOME", str(tmp_path / "in the way"))
    file = TrackedFile(SAMPLE)
    assert file.load().title and not file.open_elsewhere()
    assert not recover_all()
    with pytest.raises(InputError, match="Cannot write"):
        Autosave().write(DRAFT)
