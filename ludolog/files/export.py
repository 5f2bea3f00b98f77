"""A game in the format that a file's name asks for."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ludolog.analysis import NashEquilibrium, solve
from ludolog.analysis.phrases import action_name
from ludolog.analysis.report import Section
from ludolog.errors import InputError, TooLargeError
from ludolog.files.handout import Handout, handout_html
from ludolog.files.latex import matrix_latex, tree_latex
from ludolog.files.outcome_list import matrix_csv, tree_csv
from ludolog.files.pictures import (
    DrawnMatrix,
    DrawnTree,
    Picture,
    drawn_matrix,
    drawn_tree,
    matrix_picture,
    tree_picture,
)
from ludolog.files.project import PROJECT_SUFFIX, ProjectFile, write_project
from ludolog.files.svg import write_svg
from ludolog.files.table import matrix_of
from ludolog.game import Game, as_matrix, show
from ludolog.game.efg import write_efg
from ludolog.game.nfg import NfgForm, write_nfg
from ludolog.solver import standalone
from ludolog.solver.parameters import parameters
from ludolog.solver.terms import comment
from ludolog.tasks import NEVER, CancelToken
from ludolog.wording import listed

View = Literal["auto", "matrix", "tree"]

FORMATS = {
    ".pl": "Standalone Prolog",
    ".efg": "Gambit game tree",
    ".nfg": "Gambit payoff table",
    ".svg": "SVG picture",
    ".png": "PNG picture",
    ".tex": "LaTeX figure",
    ".csv": "CSV list of outcomes",
    ".pdf": "PDF handout",
    ".html": "Handout as a web page",
    PROJECT_SUFFIX: "Ludolog project",
}
HANDOUT_SUFFIXES = (".pdf", ".html")
NEEDS_QT = (".png", ".pdf")


@dataclass(frozen=True, kw_only=True)
class ExportOptions:
    view: View = "auto"
    marks: bool = True
    """Whether pictures show best responses and equilibria, and handouts the solution."""
    equilibrium: NashEquilibrium | None = None
    """The one to mark. With None, a matrix shows all the pure ones, and a tree the first that is found."""
    nfg_form: NfgForm = "outcomes"
    png: Callable[[str], bytes] | None = None
    """Turns SVG into PNG. This and `pdf` take Qt, so they come from `ludolog.gui.widgets`."""
    pdf: Callable[[Handout], bytes] | None = None


DEFAULT_OPTIONS = ExportOptions()


def format_to_write(path: Path | str) -> str:
    """The key in `FORMATS` for a file's name."""
    suffix = Path(path).suffix.lower()
    if suffix == ".htm":
        return ".html"
    if suffix not in FORMATS:
        raise InputError(
            f"Cannot tell which format to give {path}. End its name in one of {' '.join(FORMATS)}."
        )
    return suffix


def exported(
    suffix: str,
    project: ProjectFile,
    game: Game | None,
    options: ExportOptions = DEFAULT_OPTIONS,
    cancel: CancelToken = NEVER,
) -> str | bytes:
    """A file's content for `game`, which `project` plays out to. A .pl or a project needs no game."""
    if suffix == PROJECT_SUFFIX:
        return write_project(project)
    if suffix == ".pl":
        return _with_story(standalone(project.program), project.story)
    if game is None:
        raise InputError(f"Only a playable game can be written as {suffix}. Mend the program's errors first.")
    if project.title and not game.title:
        game = Game(game.players, game.root, project.title)
    match suffix:
        case ".efg":
            return write_efg(game, project.story, cancel=cancel)
        case ".nfg":
            return write_nfg(matrix_of(game, cancel=cancel), game.title, project.story, options.nfg_form)
        case ".csv" if _as_tree(game, options):
            return tree_csv(game, cancel)
        case ".csv":
            return matrix_csv(matrix_of(game, cancel=cancel))
        case ".tex":
            drawn = _drawn(game, options, cancel)
            return tree_latex(drawn) if isinstance(drawn, DrawnTree) else matrix_latex(drawn)
        case ".svg":
            return write_svg(_picture(game, options, cancel), game.title)
        case ".png" if options.png:
            return options.png(write_svg(_picture(game, options, cancel), game.title))
    return handout_file(suffix, make_handout(project, game, options, cancel), options)


def make_handout(project: ProjectFile, game: Game, options: ExportOptions, cancel: CancelToken) -> Handout:
    """The parameters are stated, since they may have been changed from the story's."""
    values = [f"{action_name(each.name)} = {show(each.value)}" for each in parameters(project.program)]
    remarks, figure = [f"Here {listed(values)}."] if values else [], None
    try:
        figure = _picture(game, options, cancel)
    except TooLargeError:
        remarks.append(f"With {game.outcome_count:,} outcomes, the game is too large to draw.")
    solution = _worked_solution(game, cancel) if options.marks else ()
    return Handout(game.title or project.title or "A game", project.story, tuple(remarks), figure, solution)


def _worked_solution(game: Game, cancel: CancelToken) -> tuple[Section, ...]:
    """Less the sections that are only a plot."""
    from ludolog.analysis.syllabus import work_out  # slow to import
    from ludolog.analysis.syllabus.report import syllabus_sections

    found = syllabus_sections(work_out(solve(game, cancel=cancel), cancel=cancel), cancel=cancel)
    return tuple(section for section in found if section.entries or not section.plots)


def handout_file(suffix: str, handout: Handout, options: ExportOptions) -> str | bytes:
    if suffix == ".html":
        return handout_html(handout)
    if suffix == ".pdf" and options.pdf:
        return options.pdf(handout)
    raise InputError(f"A handout cannot be written as {suffix} here. End its name in .pdf or .html.")


def _with_story(program: str, story: str) -> str:
    """The story goes last: SWI-Prolog learns the file's encoding from its first line."""
    note = comment(story.strip())
    return f"{program}\n% The story:\n{note}\n" if note and note not in program else program


def _as_tree(game: Game, options: ExportOptions) -> bool:
    return options.view == "tree" or (options.view == "auto" and as_matrix(game) is None)


def _drawn(game: Game, options: ExportOptions, cancel: CancelToken) -> DrawnTree | DrawnMatrix:
    draw = drawn_tree if _as_tree(game, options) else drawn_matrix
    return draw(game, options.marks, options.equilibrium, cancel)


def _picture(game: Game, options: ExportOptions, cancel: CancelToken) -> Picture:
    drawn = _drawn(game, options, cancel)
    return tree_picture(drawn) if isinstance(drawn, DrawnTree) else matrix_picture(drawn)
