"""Faults of the whole window. Those of one file are in test_documents, and of a model in test_formalizing."""

import errno
import os
from pathlib import Path

import psutil
import pytest
from PySide6.QtGui import Qt, QTextDocumentFragment
from PySide6.QtWidgets import QAbstractItemView, QLabel, QMessageBox, QTextBrowser, QWidget

from ludolog.evaluate.answers import Contender
from ludolog.files import ProjectFile, load_example, open_project, save_project
from ludolog.runs.trials import earlier_run_folders
from ludolog.settings import load_settings, settings_path
from tests.evaluate.answering import right, scripted
from tests.helpers import ScriptedBackend


@pytest.fixture
def make_read_only(monkeypatch):
    """By hand, because permissions stop neither root nor, on a folder, Windows."""

    def lock(folder):
        def refusing(path, mode="r", *rest, opener=Path.open, **options):
            if mode[0] != "r" and path.parent == folder:
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
            return opener(path, mode, *rest, **options)

        monkeypatch.setattr(Path, "open", refusing)

    return lock


def test_work_from_a_read_only_folder_can_be_saved_elsewhere(open_window, make_read_only, tmp_path):
    hunt, locked = load_example("stag_hunt"), tmp_path / "locked" / "hunt.ludolog"
    save_project(hunt, locked)
    make_read_only(locked.parent)
    user = open_window(locked)
    user.wait(user.program.text)
    user.program.insertPlainText("% mine\n")
    user.do("save")
    assert "Cannot write" in user.dialog(QMessageBox).text()
    assert open_project(locked) == hunt and user.window.isWindowModified()
    assert user.window.files.storage.save_to(tmp_path / "mine.ludolog")
    assert open_project(tmp_path / "mine.ludolog").program.startswith("% mine")


def test_with_nowhere_to_keep_its_own_files_the_window_works_and_says_so(open_window, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("LUDOLOG_HOME", str(tmp_path / "file" / "home"))
    user = open_window().settle()
    user.retype("3, 3", "4, 4")
    user.wait(lambda: "Autosave is not working" in user.window.banner.message.text())
    assert user.settle().payoffs[0] == ("4", "4")
    assert list(user.every_view())
    user.window.show_page("Arena")
    arena = user.window.pages["Arena"].widget()
    arena.start()
    user.wait(lambda: not arena.running)
    assert str(tmp_path / "file") in arena.banner.message.text()
    assert user.window.files.storage.save_to(tmp_path / "mine.ludolog")


def test_damaged_settings_are_set_aside_and_the_user_is_told(open_window):
    junk = b'model = "half\n\xff\x00[['
    settings_path().parent.mkdir(parents=True)
    settings_path().write_bytes(junk)
    user = open_window().settle()
    user.wait(lambda: "settings could not be read" in user.window.banner.message.text())
    assert "Playable" in user.verdict
    assert junk in [file.read_bytes() for file in settings_path().parent.iterdir()]
    user.use_model("smollm2-135m", "auto")
    assert load_settings().model == "smollm2-135m"


def test_a_benchmark_cut_short_by_closing_is_resumed_in_the_next_window(open_window, monkeypatch):
    class Slow(ScriptedBackend):
        finishes = 2

        def complete(self, request, *, cancel, on_event):
            if len(self.requests) == self.finishes:
                stuck.append(request)
                cancel.sleep(60)
            return super().complete(request, cancel=cancel, on_event=on_event)

    def benchmark_page(user):
        monkeypatch.setattr(user.window.context.backends, "open", lambda *_, **__: model)
        user.window.show_page("Benchmark")
        return user.window.pages["Benchmark"].widget()

    model, stuck, before = Slow(scripted(right), "m"), [], set(psutil.Process().children())
    first = open_window().settle()
    page = benchmark_page(first)
    page.form.contenders.set_contenders([Contender("m", "repair")])
    page.form.limit.setValue(5)
    page.form.concurrency.setValue(1)
    page.start()
    first.wait(lambda: stuck)
    assert first.window.close() and set(psutil.Process().children()) <= before

    model.finishes, second = None, open_window()
    page = benchmark_page(second)
    page.open_run(earlier_run_folders("bench")[0])
    second.wait(lambda: not page.running)
    second.press(page.banner, "Resume")
    second.wait(lambda: not page.running)
    assert page.view.report.data["results"][0]["correct"] == len(model.requests) == 5


MARKUP = "<i>x</i>&amp;"


def texts_as_drawn(window):
    """Whatever Qt would read as markup is read so here."""

    def drawn(text):
        return QTextDocumentFragment.fromHtml(text).toPlainText() if Qt.mightBeRichText(text) else text

    for widget in window.findChildren(QWidget):
        yield drawn(widget.toolTip())
        if isinstance(widget, QLabel):
            text, kind = widget.text(), widget.textFormat()
            yield (
                text
                if kind == Qt.TextFormat.PlainText
                else QTextDocumentFragment.fromHtml(text).toPlainText()
            )
        elif isinstance(widget, QTextBrowser):
            yield widget.toPlainText()
        elif isinstance(widget, QAbstractItemView) and widget.model():
            for row in range(widget.model().rowCount()):
                yield drawn(widget.model().index(row, 0).data(Qt.ItemDataRole.ToolTipRole) or "")


def test_markup_in_a_story_or_a_name_stays_text_in_every_view(user):
    example = load_example()
    program = example.program.replace("cooperate", f"'={MARKUP}'").replace("(ann", f"('{MARKUP}'")
    user.load(ProjectFile(example.story.replace("cooperate", f"={MARKUP}"), program, MARKUP))
    assert "Playable" in user.verdict and MARKUP in user.window.windowTitle()
    user.click_cell(0, 0)
    texts = {text for _ in user.every_view() for text in texts_as_drawn(user.window)}
    assert sum(MARKUP in text for text in texts) > 5
    assert [text for text in texts if "x&" in text] == []
