"""Opens and saves a game's file, whichever format it has."""

import re
from contextlib import suppress
from pathlib import Path

from ludolog.errors import InputError
from ludolog.files.other_formats import refuse_other_format
from ludolog.files.project import PROJECT_SUFFIX, ProjectFile, read_project, write_project
from ludolog.files.stories import STORY_SUFFIXES
from ludolog.game import Game
from ludolog.textfiles import read_text, write_atomically

GAMBIT_SUFFIXES = (".efg", ".nfg")
SAVE_SUFFIXES = (PROJECT_SUFFIX, ".pl")
TABLE_SUFFIXES = (".csv", ".tsv")
IMPORT_SUFFIXES = (*GAMBIT_SUFFIXES, *TABLE_SUFFIXES)
"""These hold a game and no program."""
OPEN_SUFFIXES = (*SAVE_SUFFIXES, *IMPORT_SUFFIXES)

_GAMBIT_START = re.compile(r'\s*(EFG|NFG)\s+\d+\s+[RD]\s*"')
_PROJECT_START = re.compile(r'\s*\{\s*"')
_ENDS_A_CLAUSE_OR_SENTENCE = re.compile(r"\.[ \t]*(?:%|$)", re.MULTILINE)


def format_of(path: Path | str, text: str) -> str:
    """One of `OPEN_SUFFIXES`. The content decides where it can, since files get renamed and piped.

    Raises `InputError` for a story, or a game in a format that is not read.
    """
    if header := _GAMBIT_START.match(text):
        return "." + header[1].lower()
    refuse_other_format(text, str(path))
    if _PROJECT_START.match(text):
        return PROJECT_SUFFIX
    suffix = Path(path).suffix.lower()
    if suffix in OPEN_SUFFIXES:
        return suffix
    if _is_matrix(text):
        return ".csv"
    if suffix in STORY_SUFFIXES and "{" not in text and ":-" not in text:
        raise _a_story(path)
    return ".pl"


def read_game_text(path: Path | str) -> str:
    try:
        return read_text(path)
    except InputError as error:
        is_document = Path(path).suffix.lower() in STORY_SUFFIXES and not isinstance(error.__cause__, OSError)
        raise (_a_story(path) if is_document else error) from error.__cause__


def _a_story(path: Path | str) -> InputError:
    return InputError(f"{path} seems to be a story. `ludolog formalize` makes a game from it.")


def _is_matrix(text: str) -> bool:
    from ludolog.files.matrix_text import read_matrix

    if not _ENDS_A_CLAUSE_OR_SENTENCE.search(text):
        with suppress(InputError):
            return len(read_matrix(text).payoffs) >= 4
    return False


def import_game(path: Path | str, text: str) -> tuple[Game, str]:
    """The game in a file with one of `IMPORT_SUFFIXES`, and the file's comment."""
    from ludolog.files.matrix_text import read_matrix

    if format_of(path, text) in TABLE_SUFFIXES:
        return read_matrix(text, str(path)).to_game(), ""
    return read_gambit(path, text)


def read_gambit(path: Path | str, text: str) -> tuple[Game, str]:
    """The game in the text of an .efg or .nfg file, and the file's comment."""
    from ludolog.game.efg import read_efg
    from ludolog.game.nfg import read_nfg

    read = read_efg if format_of(path, text) == ".efg" else read_nfg
    return read(text, str(path))


def open_project(path: Path | str) -> ProjectFile:
    """Any game file as a project. A matrix or a Gambit file becomes a program, its comment the story."""
    return project_from_text(path, read_game_text(path))


def project_from_text(path: Path | str, text: str) -> ProjectFile:
    """What `open_project` gives for a file at `path` that holds `text`."""
    suffix = format_of(path, text)
    if suffix == PROJECT_SUFFIX:
        return read_project(text, str(path))
    if suffix == ".pl":
        return ProjectFile(program=text, title=Path(path).stem)
    from ludolog.solver import write_program

    game, comment = import_game(path, text)
    return ProjectFile(
        story=comment.strip(), program=write_program(game), title=game.title or Path(path).stem
    )


def load_program(path: Path | str) -> str:
    """The Prolog program in any game file."""
    return open_project(path).program


def save_project(project: ProjectFile, path: Path | str) -> str:
    """Write all of it to a `.ludolog` file, or the program alone to a `.pl`. Returns the text written."""
    suffix = Path(path).suffix.lower()
    if suffix in IMPORT_SUFFIXES:
        raise InputError(
            f"A {suffix} file cannot hold a program. Save as {PROJECT_SUFFIX} or .pl, or export."
        )
    text = write_project(project) if suffix == PROJECT_SUFFIX else project.program
    write_atomically(path, text)
    return text
