import errno
import json
import os
import subprocess
import sys

import psutil
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox

from ludolog.files import ProjectFile, Provenance, SavedQuery, load_example, open_project, save_project
from ludolog.files.autosave import autosave_dir
from ludolog.gui.documents.gallery import GalleryDialog
from ludolog.gui.documents.labelling import AddToSetDialog
from ludolog.gui.documents.new_game import NewGameDialog

Button = QMessageBox.StandardButton
HUNT = load_example("stag_hunt")


def name_file(user, path):
    def answer(dialog):
        dialog.findChild(QLineEdit).setText(str(path))
        dialog.accept()

    user.when_asked(answer, QFileDialog)


def opened(user, path):
    user.window.files.opener.open_path(path)
    user.wait(lambda: user.window.files.storage.path() == path)
    return user.settle()


@pytest.fixture
def hunt_file(tmp_path):
    path = tmp_path / "Jagd für zwei.ludolog"
    save_project(HUNT, path)
    return path


def test_a_project_is_saved_whole_and_comes_back_from_the_recent_files(user, tmp_path):
    queries, provenance = (SavedQuery("initial(s0)", ({},)),), Provenance("m", "paper", 2)
    project = ProjectFile("1\u00a0200 😀", HUNT.program, "Mine", queries, provenance)
    user.load(project)
    name_file(user, tmp_path / "mine")
    user.do("save")
    assert open_project(tmp_path / "mine.ludolog") == project
    user.do("close_tab")
    recent = user.window.commands.menus["recent"]
    recent.aboutToShow.emit()
    recent.actions()[0].trigger()
    user.wait(lambda: user.document.project() == project)
    assert user.window.windowTitle().startswith("mine.ludolog")


def test_unsaved_changes_are_asked_about(user, hunt_file):
    opened(user, hunt_file).program.insertPlainText("% mine\n")
    user.when_asked(Button.Cancel)
    assert not user.window.close()
    user.when_asked(Button.Save)
    user.do("close_tab")
    assert open_project(hunt_file).program.startswith("% mine") and "% mine" not in user.program.text()
    user.story.insertPlainText("Never mind.")
    user.wait(lambda: list(autosave_dir().glob("*.json")))
    user.when_asked(Button.Discard)
    assert user.window.close() and not list(autosave_dir().glob("*.json"))


def test_saving_a_plain_program_does_not_count_the_story_as_saved(user, tmp_path):
    path = tmp_path / "GAME.PL"
    path.write_bytes(HUNT.program.replace("\n", "\r\n").encode("utf-16"))
    assert opened(user, path).program.text() == HUNT.program
    user.story.insertPlainText("My story.")
    user.do("save")
    assert user.window.isWindowModified() and "program alone" in user.window.banner.message.text()
    user.when_asked(Button.Save)
    name_file(user, tmp_path / "whole")
    assert user.window.close()
    assert open_project(tmp_path / "whole.ludolog").story == "My story."


def test_a_full_disk_loses_neither_the_file_nor_the_edit(user, hunt_file, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    opened(user, hunt_file).program.insertPlainText("% mine\n")
    user.wait(lambda: "Autosave is not working" in user.window.banner.message.text())
    user.when_asked(Button.Save)
    assert not user.window.close()
    assert "Cannot write" in user.dialog(QMessageBox).text()
    assert open_project(hunt_file) == HUNT and user.window.isWindowModified()


def test_a_change_on_disk_is_loaded_unless_there_are_edits(user, hunt_file):
    opened(user, hunt_file)
    save_project(ProjectFile("Theirs.", "theirs."), hunt_file)
    user.wait(lambda: user.program.text() == "theirs.")
    assert not user.window.isWindowModified()
    user.program.insertPlainText("% mine\n")
    save_project(ProjectFile("Theirs.", "theirs_again."), hunt_file)
    user.window.files.storage.look_at_disk()
    assert "% mine" in user.program.text()
    user.press(user.window.banner, "Reload")
    user.wait(lambda: user.program.text() == "theirs_again.")
    user.program.undo()
    assert "% mine" in user.program.text()


def test_a_deleted_file_counts_as_unsaved(user, hunt_file):
    opened(user, hunt_file)
    hunt_file.unlink()
    user.window.files.storage.look_at_disk()
    assert user.window.isWindowModified()
    user.press(user.window.banner, "Save")
    assert open_project(hunt_file) == HUNT


def test_two_windows_on_one_file_do_not_overwrite_each_other(open_window, hunt_file):
    first = opened(open_window(), hunt_file)
    second = open_window(hunt_file)
    second.wait(lambda: "another window" in second.window.banner.message.text())
    second.program.insertPlainText("% second\n")
    first.program.insertPlainText("% first\n")
    first.do("save")
    second.when_asked(Button.Cancel)
    second.do("save")
    assert open_project(hunt_file).program.startswith("% first") and second.window.isWindowModified()


def test_a_project_from_a_newer_version_is_refused_and_the_open_one_stays(user, hunt_file):
    hunt_file.write_text(json.dumps({"format": "ludolog-project", "version": 99}))
    before = user.document.project()
    user.window.files.opener.open_path(hunt_file)
    assert "newer Ludolog" in user.dialog(QMessageBox).text()
    assert user.document.project() == before


def test_starting_on_a_file_that_is_not_there_leaves_a_page_that_says_what_to_do(open_window, tmp_path):
    user = open_window(tmp_path / "gone.ludolog")
    assert "gone.ludolog" in user.dialog(QMessageBox).text()
    assert user.settle().verdict == "No program yet"


def test_exports_come_back_by_drag_and_drop_without_owning_the_file(user, tmp_path):
    payoffs = user.payoffs
    name_file(user, tmp_path / "out")
    user.do("export")
    user.window.files.exporter.export(tmp_path / "out.png")
    user.wait(lambda: (tmp_path / "out.efg").exists() and (tmp_path / "out.png").exists())
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")
    user.load(ProjectFile())
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(tmp_path / "out.efg"))])
    assert not user.program.canInsertFromMimeData(data)
    drop = QDropEvent(
        QPointF(), Qt.DropAction.CopyAction, data, Qt.MouseButton.NoButton, Qt.KeyboardModifier(0)
    )
    user.window.dropEvent(drop)
    user.wait(lambda: user.page.checker.game)
    assert user.payoffs == payoffs and user.window.files.storage.path() is None


def test_a_text_file_opens_as_a_story(open_window, tmp_path):
    (tmp_path / "tale.TXT").write_bytes("Ann’s café.\r\n".encode("cp1252"))
    user = open_window(tmp_path / "tale.TXT")
    user.wait(user.story.text)
    assert user.document.project() == ProjectFile("Ann’s café.", title="tale")


def test_the_gallery_and_new_game_need_no_model(user, qtbot):
    def pick_the_second(dialog):
        qtbot.keyClick(dialog.list, Qt.Key.Key_Down)
        stories.append(dialog.story.text())
        dialog.accept()

    def three_players(dialog):
        dialog.focusNextChild()
        focused.append(dialog.focusWidget() in (dialog.kind, dialog.players))
        dialog.players.setValue(3)
        dialog.action_counts[0].setValue(3)
        dialog.accept()

    first, stories, focused = user.story.text(), [], []
    user.when_asked(pick_the_second, GalleryDialog)
    user.do("examples")
    assert user.story.text() == stories[0] != first
    user.when_asked(three_players, NewGameDialog)
    user.do("new_game")
    assert "Playable: 3 players, 12 outcomes" in user.settle().verdict and focused == [True]
    user.type_in_cell(0, 0, "1, 2, 3")
    assert user.settle().payoffs[0] == ("1", "2", "3")


def test_the_game_becomes_its_storys_label(user, tmp_path):
    user.do("add_to_set")
    dialog = user.dialog(AddToSetDialog)
    dialog.path.setText(str(tmp_path / "set.jsonl"))
    dialog.add()
    user.wait(lambda: "label" in user.window.status.message.text())
    row = json.loads((tmp_path / "set.jsonl").read_text("utf-8"))
    assert row["text"] == user.story.text() and row["payoffs"][0][1] == [0, 5] and row["numeric"]
    user.do("page_Benchmark")
    assert user.window.pages["Benchmark"].widget().form.source() == str(tmp_path / "set.jsonl")


TYPE_AND_WAIT = """
import sys
from pathlib import Path
from ludolog.gui.app import main as app

application = app.create_application()
window = app.open_window(Path(sys.argv[1]))
window.document.loaded.connect(lambda: window.document.program.insertPlainText("% not saved\\n"))
application.exec()
"""


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_work_is_restored_after_a_kill(open_window, hunt_file, qtbot):
    with subprocess.Popen([sys.executable, "-c", TYPE_AND_WAIT, str(hunt_file)]) as killed:
        try:
            qtbot.waitUntil(lambda: any(autosave_dir().glob("*.json")), timeout=90_000)
            children = psutil.Process(killed.pid).children(recursive=True)
        finally:
            killed.kill()
    user = open_window()
    assert user.program.text() == "% not saved\n" + HUNT.program
    assert user.window.isWindowModified() and "unsaved work" in user.window.banner.message.text()
    user.do("save")
    assert open_project(hunt_file).program == user.program.text()
    user.wait(lambda: not any(autosave_dir().glob("*.json")))
    user.wait(lambda: not any(map(alive, children)))
