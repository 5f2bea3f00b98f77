"""Stories as files: which ones a folder holds, and the text of each."""

import re
import unicodedata
from pathlib import Path

from ludolog.errors import InputError
from ludolog.textfiles import read_text

MAX_STORY_LENGTH = 100_000

_UNSEEN = re.compile("[\u00ad\u200b\u2060\ufeff]")
_DOCUMENT_SUFFIXES = (".doc", ".docx", ".odt", ".pages", ".pdf")
_DOCUMENT_STARTS = ("{\\rtf", "%PDF-")


def validate_story(story: str) -> None:
    if not story.strip():
        raise InputError("The story is empty. Say who plays, what each can do, and what each then gets.")
    if len(story) > MAX_STORY_LENGTH:
        raise InputError(
            f"The story has {len(story):,} characters, and the limit is {MAX_STORY_LENGTH:,}. "
            "Keep the part that describes the game."
        )


def read_story(path: Path) -> str:
    if path.suffix.lower() in _DOCUMENT_SUFFIXES:
        raise _not_plain(str(path))
    return story_in(read_text(path), str(path))


def story_in(text: str, name: str) -> str:
    """Without what splits a word unseen: the soft hyphens of web pages, and accents that macOS sets apart."""
    if text.lstrip().startswith(_DOCUMENT_STARTS):
        raise _not_plain(name)
    return unicodedata.normalize("NFC", _UNSEEN.sub("", text))


def story_files(folder: Path) -> list[Path]:
    """Its .txt files, with 2 before 10, and without those that editors and systems leave there."""

    def natural(file: Path) -> list[str]:
        return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", file.name.lower())]

    try:
        files = [file for file in folder.iterdir() if file.suffix.lower() == ".txt" and file.is_file()]
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}. Check its permissions.") from error
    return sorted((file for file in files if not file.name.startswith((".", "~$"))), key=natural)


def _not_plain(name: str) -> InputError:
    return InputError(f"{name} is a formatted document. Save the story as plain text (.txt).")
