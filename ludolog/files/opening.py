"""Opens and saves a game's file, whichever format it has."""

import re
from pathlib import Path

from ludolog.errors import InputError
from ludolog.files.project import PROJECT_SUFFIX, ProjectFile, read_project, write_project
from ludolog.game import Game
from ludolog.textfiles import read_text, write_atomically

GAMBIT_SUFFIXES = (".efg", ".nfg")
SAVE_SUFFIXES = (PROJECT_SUFFIX, ".pl")
OPEN_SUFFIXES = (*SAVE_SUFFIXES, *GAMBIT_SUFFIXES)

_GAMBIT_START = re.compile(r'\s*(EFG|NFG)\s+\d+\s+[RD]\s*"')
_PROJECT_START = re.compile(r'\s*\{\s*"')


def format_of(path: Path | str, text: str) -> str:
    """One of `OPEN_SUFFIXES`. The content decides where it can, since files get renamed and piped."""
    if header := _GAMBIT_START.match(text):
        return "." + header[1].lower()
    if _PROJECT_START.match(text):
        return PROJECT_SUFFIX
    suffix = Path(path).suffix.lower()
    if suffix == ".txt" and "{" not in text and ":-" not in text:
        raise InputError(f"{path} seems to be a story. `ludolog formalize` makes a game from it.")
    return suffix if suffix in OPEN_SUFFIXES else ".pl"


def read_gambit(path: Path | str, text: str) -> tuple[Game, str]:
    """The game in the text of an .efg or .nfg file, and the file's comment."""
    from ludolog.game.efg import read_efg
    from ludolog.game.nfg import read_nfg

    read = read_efg if format_of(path, text) == ".efg" else read_nfg
    return read(text, str(path))


def open_project(path: Path | str) -> ProjectFile:
    """Any game file as a project. A Gambit file becomes a program, with its comment as the story."""
    return project_from_text(path, read_text(path))


def project_from_text(path: Path | str, text: str) -> ProjectFile:
    """What `open_project` gives for a file at `path` that holds `text`."""
    suffix = format_of(path, text)
    if suffix == PROJECT_SUFFIX:
        return read_project(text, str(path))
    if suffix == ".pl":
        return ProjectFile(program=text, title=Path(path).stem)
    from ludolog.solver import write_program

    game, comment = read_gambit(path, text)
    return ProjectFile(
        story=comment.strip(), program=write_program(game), title=game.title or Path(path).stem
    )


def load_program(path: Path | str) -> str:
    """The Prolog program in a .pl, .efg, .nfg or project file."""
    return open_project(path).program


def save_project(project: ProjectFile, path: Path | str) -> str:
    """Write all of it to a `.ludolog` file, or the program alone to a `.pl`. Returns the text written."""
    suffix = Path(path).suffix.lower()
    if suffix in GAMBIT_SUFFIXES:
        raise InputError(
            f"A {suffix} file cannot hold a program. Save as {PROJECT_SUFFIX} or .pl, or export."
        )
    text = write_project(project) if suffix == PROJECT_SUFFIX else project.program
    write_atomically(path, text)
    return text
