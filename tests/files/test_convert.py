import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from hypothesis import given

from ludolog.cli import cli
from ludolog.errors import TooLargeError
from ludolog.files import ProjectFile, load_example, load_program, open_project
from ludolog.files.desktop import HAS_DESKTOP_ENTRIES, install_desktop_entry
from ludolog.files.escaping import csv_cell, latex_text, markdown_text
from ludolog.files.export import ExportOptions, exported
from ludolog.files.opening import project_from_text, read_gambit
from ludolog.game import Decision, Game, Outcome, as_matrix, exact
from ludolog.game.efg import write_efg
from ludolog.solver.runtime import find_swipl
from ludolog.textfiles import read_text, write_atomically
from tests.games import seeded, shape, trees
from tests.helpers import SHARED, matrix, needs_shared

SAMPLES = Path(__file__).parents[1] / "samples"
CATALOG = sorted((SHARED / "games/gambit").glob("*.?fg"))
AWKWARD = matrix(
    [[[1, "-1/3"], [0, 5]], [[5, 0], [-2.5, 1]]],
    actions=(("=1+1", "<b>&"), ("\\input{x}", '50% "off"')),
    players=("@Zoë", "$B_o#"),
).to_game("</title>")


def convert(*arguments):
    return CliRunner().invoke(cli, ["convert", *map(str, arguments)])


def gambit(path):
    return read_gambit(path, read_text(path))[0]


def written(tmp_path, name, game, **options):
    write_atomically(
        tmp_path / name, exported(Path(name).suffix, ProjectFile(), game, ExportOptions(**options))
    )
    return read_text(tmp_path / name)


def svg_texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize(
    "path",
    [SAMPLES / "signal.efg", SAMPLES / "prices.nfg", *(pytest.param(p, marks=needs_shared) for p in CATALOG)],
    ids=lambda path: path.name,
)
def test_a_gambit_file_goes_to_prolog_and_back(solver, tmp_path, path):
    assert convert(path, tmp_path / "game.pl").exit_code == 0
    check = solver.check(load_program(tmp_path / "game.pl"))
    assert [found.message for found in check.diagnostics if found.severity != "note"] == []
    written(tmp_path, path.name, check.game)
    again, original = gambit(tmp_path / path.name), gambit(path)
    assert (shape(again), again.title) == (shape(original), original.title)


@seeded(30)
@given(game=trees())
def test_any_tree_goes_from_efg_to_prolog_and_back(solver, game):
    check = solver.check(project_from_text("game.efg", write_efg(game)).program)
    assert check.errors == ()
    assert shape(check.game) == shape(game)


def test_standalone_prolog_runs_in_stock_swi_prolog(tmp_path):
    convert(SAMPLES / "signal.efg", tmp_path / "game.pl")
    goal = "aggregate_all(count, distinct(F, game(s0, F)), N), print(N)"
    command = [find_swipl(), "-q", "-g", goal, "-t", "halt", tmp_path / "game.pl"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert (result.stdout, result.stderr) == ("6", "")


def test_a_project_becomes_a_table_with_its_story_as_the_comment(tmp_path):
    assert convert(SAMPLES / "project-v1.ludolog", tmp_path / "GAME.NFG").exit_code == 0
    assert as_matrix(gambit(tmp_path / "GAME.NFG")).payoffs[0, 1] == (0, 5)
    assert open_project(tmp_path / "GAME.NFG").story == load_example().story


def test_a_tree_as_nfg_is_its_strategic_form_and_says_so(tmp_path):
    result = convert(SAMPLES / "signal.efg", tmp_path / "game.nfg")
    assert "reduced strategic form" in result.stderr
    table = as_matrix(gambit(tmp_path / "game.nfg"))
    assert table.actions[0] == ("go/go", "go/stay", "stay/go", "stay/stay")
    assert table.payoffs[0, 0][0] == exact("11/4")


def test_failures_have_their_exit_status_and_write_nothing(tmp_path):
    broken = tmp_path / "broken.pl"
    broken.write_text("hello(world).")
    assert convert(broken, tmp_path / "out.efg").exit_code == 1
    assert convert(broken, tmp_path / "out.doc").exit_code == 2
    assert convert(tmp_path / "missing.efg", tmp_path / "out.pl").exit_code == 2
    assert "over itself" in convert(broken, broken).stderr
    assert list(tmp_path.iterdir()) == [broken]


def test_png_needs_no_display(tmp_path):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [sys.executable, "-m", "ludolog", "convert", SAMPLES / "signal.efg", tmp_path / "tree.png"]
    subprocess.run(command, env=environment, check=True, timeout=120)
    from PySide6.QtGui import QImage

    image = QImage(str(tmp_path / "tree.png"))
    middle = {image.pixel(x, image.height() // 2) for x in range(image.width())}
    assert image.width() > 600 and len(middle) > 3


@pytest.mark.parametrize("view", ["matrix", "tree"])
def test_names_stay_text_in_every_export(tmp_path, view):
    assert {"=1+1", "<b>&", "\\input{x}", "@Zoë", "-1/3"} <= set(
        svg_texts(written(tmp_path, "a.svg", AWKWARD, view=view))
    )
    latex = written(tmp_path, "a.tex", AWKWARD, view=view)
    assert r"\input" not in latex and r"50\% " in latex and r"-\frac{1}{3}" in latex
    rows = list(csv.reader(written(tmp_path, "a.csv", AWKWARD, view=view).splitlines()))
    assert "'=1+1" in rows[1] and rows[1][-2:] == ["1", "-1/3"] and rows[4][-2:] == ["-2.5", "1"]
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "@"))]


@pytest.mark.skipif(
    not shutil.which("kpsewhich")
    or subprocess.call(["kpsewhich", "standalone.cls"], stdout=subprocess.DEVNULL),
    reason="LaTeX is not installed",
)
@pytest.mark.parametrize("view", ["matrix", "tree"])
def test_latex_compiles(tmp_path, view):
    written(tmp_path, "a.tex", AWKWARD, view=view)
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "a.tex"]
    assert subprocess.call(command, cwd=tmp_path, timeout=120) == 0


def test_marks_can_be_left_off(tmp_path):
    dilemma = matrix([[[3, 3], [0, 5]], [[5, 0], [1, 1]]]).to_game()
    assert svg_texts(written(tmp_path, "a.svg", dilemma)).count("Nash") == 1
    assert "Nash" not in written(tmp_path, "a.svg", dilemma, marks=False)
    assert r"$\underline{1}, \underline{1}\,^{\star}$" in written(tmp_path, "a.tex", dilemma)


def test_a_tree_in_csv_gives_moves_and_chances(tmp_path):
    lines = written(tmp_path, "a.csv", gambit(SAMPLES / "signal.efg")).splitlines()
    assert lines[0] == "player 1,action 1,player 2,action 2,player 3,action 3,chance,Zoë payoff,Bo payoff"
    assert lines[3] == "chance,sun,Zoë,stay,,,0.25,-1,0.1"


def test_a_huge_tree_is_folded_in_a_picture_and_refused_as_a_list(tmp_path):
    node = Outcome((exact(1),))
    for _ in range(25):
        node = Decision(0, ("l", "r"), (node, node))
    game = Game(("Ann",), node)
    assert "1,048,576 outcomes" in svg_texts(written(tmp_path, "a.svg", game))
    for name in ("a.csv", "a.nfg", "a.efg"):
        with pytest.raises(TooLargeError):
            written(tmp_path, name, game)


def test_a_list_of_very_long_plays_is_refused(tmp_path):
    end = node = Outcome((exact(1),))
    for _ in range(19):
        node = Decision(0, ("l", "r"), (node, node))
    for _ in range(100):
        node = Decision(0, ("stop", "go"), (end, node))
    with pytest.raises(TooLargeError, match="524,388 rows of 239 cells"):
        written(tmp_path, "a.csv", Game(("Ann",), node))


def test_escaping():
    assert [csv_cell(text) for text in ("-3.5", "-3+A1", " =A1", "ok", None)] == [
        "-3.5",
        "'-3+A1",
        "' =A1",
        "ok",
        "",
    ]
    assert markdown_text("- a|b\n<i>*c*") == r"\- a\|b \<i\>\*c\*"
    assert latex_text("[a]_\\") == r"{[}a{]}\_\textbackslash{}"


@pytest.mark.skipif(not HAS_DESKTOP_ENTRIES, reason="this system has no desktop entries")
def test_the_desktop_entry_starts_this_install(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(sys, "executable", "/my apps/100%/python")
    assert 'Exec="/my apps/100%%/python" -P -m ludolog gui %f' in install_desktop_entry().read_text()
    assert (tmp_path / "icons/hicolor/scalable/apps/ludolog.svg").is_file()
