import io
from dataclasses import replace
from fractions import Fraction
from unicodedata import normalize

import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner
from pypdf import PdfReader

import ludolog
from ludolog.analysis import solve
from ludolog.cli import cli
from ludolog.files import ProjectFile, load_example, save_project
from ludolog.files.export import ExportOptions, exported
from ludolog.game import Decision, Game, Outcome
from ludolog.gui.widgets.printing import handout_pdf
from tests.files.test_convert import AWKWARD, svg_texts
from tests.helpers import matrix

MEETING = matrix(
    [[[2, 1], [0, 0]], [[0, 0], [1, 2]]], actions=(("go_north", "stay"),) * 2, players=("firm_a", "bo")
).to_game()


def page(game, story="", **options):
    return BeautifulSoup(exported(".html", ProjectFile(story), game, ExportOptions(**options)), "html.parser")


def pdf_pages(data):
    return [
        normalize("NFKC", " ".join(each.extract_text().split())) for each in PdfReader(io.BytesIO(data)).pages
    ]


@pytest.mark.parametrize("suffix", [".html", ".pdf"])
def test_a_handout_has_the_solution_and_an_exam_has_no_trace_of_it(qapp, tmp_path, suffix):
    def text(*flags):
        target = tmp_path / f"{len(flags)}{suffix}"
        assert CliRunner().invoke(cli, ["convert", "stag_hunt", str(target), *flags]).exit_code == 0
        if suffix == ".pdf":
            return " ".join(pdf_pages(target.read_bytes()))
        return " ".join(BeautifulSoup(target.read_text("utf-8"), "html.parser").get_text(" ").split())

    full, exam = text(), text("--plain")
    opening = " ".join(load_example("stag_hunt").story.split()[:6])
    assert all(opening in each and "Payoffs:" in each for each in (full, exam))
    assert "Nash equilibria (3)" in full and "with probability" in full
    assert not [word for word in ("Nash", "Solution", "response") if word in exam]


def test_the_page_needs_nothing_else_and_a_story_stays_text(qapp):
    story = '<script>alert(1)</script> <img src="x.png">\n\n- one\n- two\n\na | b\n1 | 2'
    found = page(AWKWARD, story)
    assert not found.select("script, link, img, [src], [href]") and len(found.select("svg")) == 1
    assert found.title.string == "</title>" and "<script>alert(1)" in found.p.get_text()
    assert found.pre.string == "a | b\n1 | 2" and found.select("p br")
    printed = exported(".pdf", ProjectFile(story), AWKWARD, ExportOptions(pdf=handout_pdf))
    assert "<script>alert(1)" in pdf_pages(printed)[0]


def test_a_tall_tree_goes_over_several_pages_and_a_huge_one_is_left_out(qapp):
    def choice(count):
        ends = tuple(Outcome((Fraction(n),)) for n in range(count))
        return Game(("Ann",), Decision(0, tuple(f"a{n}" for n in range(count)), ends))

    options = ExportOptions(view="tree", marks=False, pdf=handout_pdf)
    assert len(pdf_pages(exported(".pdf", ProjectFile(), choice(100), options))) in (3, 4)
    assert "too large to draw" in page(choice(700), view="tree", marks=False).get_text()


def test_a_handout_states_the_values_of_parameters(tmp_path):
    hunt = load_example("stag_hunt")
    save_project(replace(hunt, program=hunt.program + "\nparameter(entry_fee, 1).\n"), tmp_path / "a.ludolog")
    ludolog.convert(tmp_path / "a.ludolog", tmp_path / "a.html", parameters={"entry_fee": 2.5})
    assert "Here entry fee = 2.5." in (tmp_path / "a.html").read_text("utf-8")


@pytest.mark.parametrize("view", ["matrix", "tree"])
def test_pictures_spell_names_as_the_window_does(view):
    options = ExportOptions(view=view)
    assert {"Firm A", "Bo", "go north"} <= set(svg_texts(exported(".svg", ProjectFile(), MEETING, options)))
    latex = exported(".tex", ProjectFile(), MEETING, options)
    assert "Firm A" in latex and "go north" in latex


def test_a_matrix_shows_the_selected_equilibrium_alone():
    def texts(equilibrium):
        return svg_texts(exported(".svg", ProjectFile(), MEETING, ExportOptions(equilibrium=equilibrium)))

    pure, _, mixed = sorted(solve(MEETING).nash.equilibria, key=lambda found: not found.pure)
    assert [texts(each).count("Nash") for each in (None, pure, mixed)] == [2, 1, 0]
    assert {"go north (2/3)", "stay (2/3)"} <= set(texts(mixed))
