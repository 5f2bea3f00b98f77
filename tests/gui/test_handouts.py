import pytest
from pypdf import PdfReader
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QApplication, QDialog, QMessageBox

from ludolog.files import ProjectFile, load_example
from ludolog.game import Decision, Game, Outcome, exact
from ludolog.gui.documents.handout_dialog import HandoutDialog
from ludolog.solver import write_program
from tests.gui.test_documents import name_file


@pytest.fixture
def dialog(user):
    user.do("handout")
    found = user.dialog(HandoutDialog)
    user.wait(lambda: found.handout)
    return found


def test_an_exam_is_saved_without_the_solution(user, dialog, tmp_path):
    assert dialog.handout.solution and "page" in dialog.status.text()
    dialog.with_solution.click()
    user.wait(lambda: dialog.handout)
    name_file(user, tmp_path / "exam")
    dialog.save_button.click()
    user.wait((tmp_path / "exam.pdf").exists)
    (text,) = (page.extract_text() for page in PdfReader(tmp_path / "exam.pdf").pages)
    assert "cooperate" in text and "Nash" not in text


def test_printing_goes_to_the_chosen_printer(user, dialog, tmp_path):
    def to_file(choice):
        choice.printer().setOutputFormat(QPrinter.OutputFormat.PdfFormat)
        choice.printer().setOutputFileName(str(tmp_path / "printed.pdf"))
        QDialog.done(choice, QDialog.DialogCode.Accepted)

    user.when_asked(to_file, QPrintDialog)
    dialog.print_button.click()
    user.wait(lambda: "to the printer" in user.window.statusBar().message.text())
    assert "Solution" in PdfReader(tmp_path / "printed.pdf").pages[0].extract_text()


def test_a_program_with_errors_gives_no_handout_and_says_why(user):
    user.load(ProjectFile(program="hello("))
    user.do("handout")
    dialog = user.dialog(HandoutDialog)
    user.wait(lambda: "not a playable game" in dialog.status.text())
    assert not dialog.save_button.isEnabled()


def test_the_picture_is_copied_as_pixels_and_as_svg(user):
    clipboard = QApplication.clipboard()
    user.do("copy_picture")
    user.wait(lambda: not clipboard.image().isNull())
    assert b"Nash" in clipboard.mimeData().data("image/svg+xml").data()
    clipboard.clear()


def test_an_export_warns_of_a_name_that_gambit_refuses(user, tmp_path):
    user.load(ProjectFile(program=load_example().program.replace("defect", "'dénoncer'")))
    user.window.files.exporter.export(tmp_path / "game.efg")
    assert "dénoncer" in user.dialog(QMessageBox).text() and (tmp_path / "game.efg").exists()


def test_an_export_shows_the_equilibrium_that_is_selected(user, tmp_path):
    entry = Decision(
        0, ("stay_out", "enter"), (end(0, 2), Decision(1, ("fight", "share"), (end(-1, 1), end(1, 1))))
    )
    user.load(ProjectFile(program=write_program(Game(("entrant", "incumbent"), entry))))
    box = user.page.game_pane.tree.equilibrium_box
    user.wait(lambda: box.count() > 1)
    for index in range(2):
        box.setCurrentIndex(index)
        user.window.files.exporter.export(path := tmp_path / f"{index}.svg")
        user.wait(path.exists)
        assert f"pays ({box.currentText().rpartition(': ')[2]})" in path.read_text("utf-8")


def end(*payoffs):
    return Outcome(tuple(map(exact, payoffs)))
