"""Several games at once."""

from dataclasses import replace

import psutil
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QMessageBox, QTabBar

from ludolog.files import ProjectFile, load_example, open_project, save_project
from ludolog.files.autosave import autosave_dir
from ludolog.gui.pages.edit.page import EditPage
from tests.loopback import Answer, Loopback

Button = QMessageBox.StandardButton
HUNT = load_example("stag_hunt")


def with_a_second_tab(user):
    first = user.window.games.current
    user.window.context.open_in_editor(HUNT)
    user.settle()
    return first, user.window.games.current


def captions(user):
    bar = user.window.games.bar
    return [bar.tabText(index) for index in range(bar.count())]


def test_each_tab_has_its_own_undo_verdict_and_game(user):
    user.focus(user.program)
    user.retype("3, 3", "7, 7")
    first, second = with_a_second_tab(user)
    assert captions(user) == ["Prisoner's dilemma •", "Stag hunt"]
    user.focus(user.program)
    user.program.insertPlainText("broken(")
    assert "Does not load" in user.settle().verdict and user.window.context.current_game() is None
    user.do("previous_tab")
    assert first.page.verdict.isVisible() and not second.page.verdict.isVisible()
    assert user.settle().window.context.current_game() is first.page.checker.game is not None
    user.do("undo")
    assert first.document.program.text() == load_example().program
    assert captions(user) == ["Prisoner's dilemma", "Stag hunt •"]


def test_what_is_already_open_is_not_opened_twice(user, tmp_path):
    first, _ = with_a_second_tab(user)
    first.storage.save_to(tmp_path / "first.ludolog")
    first.document.program.insertPlainText("% mine\n")
    user.window.files.opener.open_path(tmp_path / ".." / tmp_path.name / "first.ludolog")
    user.wait(lambda: user.window.games.current is first)
    user.window.context.open_in_editor(HUNT)
    assert captions(user) == ["first.ludolog •", "Stag hunt"] and user.story.text() == HUNT.story


def test_a_model_goes_on_writing_into_its_own_tab(user):
    with Loopback([Answer("initial(", stall=True), f"```prolog\n{HUNT.program}```"]) as server:
        user.use_server(server)
        user.do("formalize")
        user.wait(user.page.program_pane.streamed)
        first = user.window.games.current
        user.do("new_story")
        assert not user.window.commands["stop"].isEnabled()
        assert "Formalizing" in user.window.games.bar.tabToolTip(0)
        user.story.insertPlainText(HUNT.story)
        user.do("formalize")
        second = user.window.games.current
        user.do("previous_tab")
        user.wait(second.document.program.text)
        assert first.page.formalizer.running and not user.window.commands["formalize"].isEnabled()
        user.do("stop")
        assert user.settle().program.text() == load_example().program


def test_closing_a_tab_asks_about_it_alone_and_ends_its_process(user, qtbot):
    first, second = with_a_second_tab(user)
    pid, bar = first.page.checker.solver_pid, user.window.games.bar
    first.document.story.insertPlainText("Mine. ")
    second.document.story.insertPlainText("Also mine. ")
    user.wait(lambda: len(list(autosave_dir().glob("*.json"))) == 2)
    bar.moveTab(0, 1)
    user.when_asked(Button.Cancel)
    qtbot.mouseClick(bar, Qt.MouseButton.MiddleButton, pos=bar.tabRect(1).center())
    assert bar.count() == 2 and user.window.games.current is first
    user.when_asked(Button.Discard)
    bar.tabButton(1, QTabBar.ButtonPosition.RightSide).click()
    user.wait(lambda: not psutil.pid_exists(pid))
    (kept,) = autosave_dir().glob("*.json")
    assert "Also mine" in kept.read_text("utf-8") and user.window.games.current is second
    user.do("theme_dark")  # nothing of the closed tab may still listen
    user.when_asked(Button.Discard)
    user.do("close_tab")
    assert captions(user) == ["Untitled"] and user.document.project() == ProjectFile()


def test_quitting_asks_about_each_tab_and_the_files_come_back(open_window, tmp_path):
    files = [tmp_path / name for name in ("a.ludolog", "b.ludolog", "gone.ludolog")]
    for file in files:
        save_project(HUNT, file)
    user = open_window(files[0])
    user.window.files.opener.open_paths(files[1:])
    user.wait(lambda: captions(user) == [file.name for file in files])
    next(iter(user.window.games)).document.story.insertPlainText("Mine. ")
    user.when_asked(Button.Save)
    assert user.window.close() and open_project(files[0]).story.startswith("Mine.")
    files[2].unlink()
    user = open_window()
    user.wait(lambda: captions(user) == ["a.ludolog", "b.ludolog"])


def test_a_tab_that_was_built_ahead_stays_out_of_sight_until_it_is_needed(user):
    user.wait(lambda: len(user.window.findChildren(EditPage)) == 2)
    (spare,) = set(user.window.findChildren(EditPage)) - {user.page}
    assert not any(part.isVisible() for part in (spare, spare.toolbar, spare.verdict))
    user.page.toolbar.method.setCurrentText("repair")
    with_a_second_tab(user)
    assert spare.toolbar.method.currentText() == "repair"
    assert user.page is spare and spare.toolbar.isVisible() and "Playable" in user.verdict


def test_one_tab_shows_only_its_game_until_another_pane_is_needed(user):
    width, ticked = user.page.game_pane.width(), user.window.commands["game_only"].isChecked
    user.do("game_only")
    user.wait(lambda: user.page.game_pane.width() > 2 * width)
    with_a_second_tab(user)
    assert user.story.isVisible() and not ticked()
    user.do("previous_tab")
    assert not user.story.isVisible() and ticked()
    user.do("query")
    user.wait(lambda: user.page.game_pane.width() == width)
    assert user.page.query.isVisible() and not ticked()


def test_a_new_game_is_named_by_its_story_until_it_gets_a_title(user):
    def type_title(dialog):
        dialog.findChild(QLineEdit).setText("Problem 3: R&D")
        dialog.accept()

    user.do("new_story")
    user.story.insertPlainText("Two laboratories race for one patent.")
    assert captions(user)[1] == "Two laboratories race for… •"
    user.document.mark_saved(user.document.project())
    user.when_asked(type_title, QDialog)
    user.window.games.bar.tabBarDoubleClicked.emit(1)
    assert captions(user)[1] == "Problem 3: R&&D •"
    assert user.window.context.current_title() == user.document.project().title == "Problem 3: R&D"


def test_a_duplicate_cannot_be_saved_over_its_original(open_window, tmp_path):
    save_project(HUNT, tmp_path / "a.ludolog")
    user = open_window(tmp_path / "a.ludolog")
    user.wait(user.program.text)
    user.do("duplicate")
    assert user.document.project() == replace(HUNT, title="Stag hunt (copy)")
    assert user.window.files.storage.path() is None and user.window.isWindowModified()


def test_a_message_stays_with_its_tab(user, tmp_path):
    first, _ = with_a_second_tab(user)
    first.storage.save_to(tmp_path / "a.ludolog")
    (tmp_path / "a.ludolog").unlink()
    first.storage.look_at_disk()
    assert not first.banner.isVisible() and "moved or deleted" in user.window.games.bar.tabToolTip(0)
    user.do("next_tab")
    assert first.banner.isVisible()


def test_tabs_share_the_sizes_of_text_and_panes_and_the_bottom_tabs_stay_put(user):
    user.do("larger")
    size, tabs = user.program.font().pointSize(), user.page.tabs
    place = tabs.mapTo(user.window, tabs.pos())
    for index in range(tabs.count()):
        tabs.setCurrentIndex(index)
        user.qtbot.wait(20)
        assert tabs.mapTo(user.window, tabs.pos()) == place, tabs.tabText(index)
    with_a_second_tab(user)
    assert user.program.font().pointSize() == size
