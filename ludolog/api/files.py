"""The public functions on files."""

from os import PathLike
from pathlib import Path
from typing import Literal

from ludolog import files
from ludolog.api.results import Project
from ludolog.api.solving import log_notices, shared_solver
from ludolog.errors import InputError
from ludolog.services.load import ParameterValues, load_project


def load(path: str | PathLike[str]) -> Project:
    """A .pl, .ludolog, .efg, .nfg or .csv file. The last three become a program, and a comment the story."""
    return _public(load_project(Path(path)))


def example(name: str) -> Project:
    """A game of the gallery, such as "stag_hunt". The error for an unknown name lists them all."""
    return _public(files.load_example(name))


def convert(
    source: str | PathLike[str],
    target: str | PathLike[str],
    *,
    view: Literal["auto", "matrix", "tree"] = "auto",
    plain: bool = False,
    parameters: ParameterValues | None = None,
) -> None:
    """Write the game in `source` in the format that the name of `target` asks for, whole or not at all.

    `view` is for pictures, handouts and CSV. `plain` leaves out all that gives the solution away.
    A file that is there already is kept beside the new one.
    """
    from ludolog.files.export import NEEDS_QT, ExportOptions, format_to_write
    from ludolog.services.convert import convert_file

    source, target = Path(source), Path(target)
    suffix = format_to_write(target)
    if suffix in NEEDS_QT:
        raise InputError(
            f"A {suffix} file needs Qt, which the library never loads. "
            "Write .svg or .html, or run `ludolog convert`."
        )
    if view not in ("auto", "matrix", "tree"):
        raise InputError(f"There is no view called {view!r}. Choose auto, matrix or tree.")
    options = ExportOptions(view=view, marks=not plain)
    convert_file(source, target, shared_solver(), options, parameters=parameters, on_event=log_notices)


def _public(project: files.ProjectFile) -> Project:
    return Project(program=project.program, story=project.story, title=project.title)
