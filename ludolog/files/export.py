"""Writes a game in the format that a file's name asks for."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ludolog.errors import InputError
from ludolog.files.latex import matrix_latex, tree_latex
from ludolog.files.outcome_list import matrix_csv, tree_csv
from ludolog.files.pictures import drawn_tree, matrix_picture, tree_picture
from ludolog.files.project import PROJECT_SUFFIX, ProjectFile, write_project
from ludolog.files.svg import write_svg
from ludolog.files.table import matrix_of, payoff_table
from ludolog.game import Game, as_matrix
from ludolog.game.efg import write_efg
from ludolog.game.nfg import NfgForm, write_nfg
from ludolog.solver import standalone
from ludolog.solver.terms import comment
from ludolog.tasks import NEVER, CancelToken
from ludolog.textfiles import write_atomically

View = Literal["auto", "matrix", "tree"]

FORMATS = {
    ".pl": "Standalone Prolog",
    ".efg": "Gambit game tree",
    ".nfg": "Gambit payoff table",
    ".svg": "SVG picture",
    ".png": "PNG picture",
    ".tex": "LaTeX figure",
    ".csv": "CSV list of outcomes",
    PROJECT_SUFFIX: "Ludolog project",
}


@dataclass(frozen=True, kw_only=True)
class ExportOptions:
    view: View = "auto"
    marks: bool = True
    """Whether pictures show best responses and equilibria."""
    nfg_form: NfgForm = "outcomes"
    png: Callable[[str], bytes] | None = None
    """Turns SVG into PNG, which takes Qt."""


DEFAULT_OPTIONS = ExportOptions()


def format_to_write(path: Path | str) -> str:
    """The key in `FORMATS` for a file's name."""
    suffix = Path(path).suffix.lower()
    if suffix not in FORMATS:
        raise InputError(
            f"Cannot tell which format to give {path}. End its name in one of {' '.join(FORMATS)}."
        )
    return suffix


def export(
    path: Path | str,
    project: ProjectFile,
    game: Game | None,
    options: ExportOptions = DEFAULT_OPTIONS,
    *,
    cancel: CancelToken = NEVER,
) -> None:
    """Write `game`, which `project` plays out to. A .pl or a project needs no game."""
    suffix = format_to_write(path)
    content: str | bytes
    if suffix == PROJECT_SUFFIX:
        content = write_project(project)
    elif suffix == ".pl":
        content = _with_story(standalone(project.program), project.story)
    elif game is None:
        raise InputError(f"Only a playable game can be written as {suffix}. Mend the program's errors first.")
    else:
        if project.title and not game.title:
            game = Game(game.players, game.root, project.title)
        content = _text(suffix, game, project.story, options, cancel)
        if suffix == ".png":
            if options.png is None:
                raise InputError(
                    "Writing PNG needs `png=ludolog.gui.widgets.png.svg_to_png`. Or write .svg instead."
                )
            content = options.png(content)
    cancel.check()
    write_atomically(path, content)


def _with_story(program: str, story: str) -> str:
    """The story goes last: SWI-Prolog learns the file's encoding from its first line."""
    note = comment(story.strip())
    return f"{program}\n% The story:\n{note}\n" if note and note not in program else program


def _text(suffix: str, game: Game, story: str, options: ExportOptions, cancel: CancelToken) -> str:
    view, marks = options.view, options.marks
    if suffix == ".efg":
        return write_efg(game, story, cancel=cancel)
    if suffix == ".nfg":
        return write_nfg(matrix_of(game, cancel=cancel), game.title, story, options.nfg_form)
    as_tree = view == "tree" or (view == "auto" and as_matrix(game) is None)
    if suffix == ".csv":
        return tree_csv(game, cancel) if as_tree else matrix_csv(matrix_of(game, cancel=cancel))
    if as_tree:
        tree = drawn_tree(game, marks, cancel)
        return tree_latex(tree) if suffix == ".tex" else write_svg(tree_picture(tree), game.title)
    table = payoff_table(game, cancel=cancel)
    return (
        matrix_latex(table, marks)
        if suffix == ".tex"
        else write_svg(matrix_picture(table, marks), game.title)
    )
