"""Stories as files: which ones a folder holds, and the text of each."""

import re
import unicodedata
from pathlib import Path

from ludolog.errors import InputError
from ludolog.textfiles import MAX_FILE_BYTES, read_text

MAX_STORY_LENGTH = 100_000
STORY_SUFFIXES = (
    ".txt",
    ".md",
    ".markdown",
    ".rmd",
    ".qmd",
    ".rst",
    ".tex",
    ".html",
    ".htm",
    ".docx",
    ".pdf",
)

_MOST_MARKUP = 5
_UNSEEN = re.compile("[\u00ad\u200b\u2060\ufeff]")
_UNREAD_SUFFIXES = (".doc", ".odt", ".pages", ".rtf")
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
    """Text and Markdown as they are written; any other document as plain text, with its tables in bars."""
    suffix, name = path.suffix.lower(), str(path)
    if suffix in _UNREAD_SUFFIXES:
        raise _not_read(name)
    if suffix not in (".tex", ".html", ".htm", ".docx", ".pdf"):
        return story_in(read_text(path), name)
    from ludolog.english import readable  # slow to import
    from ludolog.files.documents import pdf_text, web_page_text, word_text

    if suffix in (".docx", ".pdf"):
        text = (word_text if suffix == ".docx" else pdf_text)(_bytes(path), name)
    elif suffix == ".tex":
        text = read_text(
            path
        )  # a fragment is marked as a document, so that % and $ are taken as TeX takes them
        text = text if "\\begin{document}" in text else f"\\begin{{document}}\n{text}"
    else:
        text = web_page_text(read_text(path))
    if len(text) > _MOST_MARKUP * MAX_STORY_LENGTH:
        validate_story(text)
    return story_in(readable(text), name)


def _bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the name and its folder.") from error
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES:,} bytes. Use a smaller file.")
    return data


def story_in(text: str, name: str) -> str:
    """Without what splits a word unseen: the soft hyphens of web pages, and accents that macOS sets apart."""
    if text.lstrip().startswith(_DOCUMENT_STARTS):
        raise _not_read(name)
    return unicodedata.normalize("NFC", _UNSEEN.sub("", text))


def story_files(folder: Path) -> list[Path]:
    """Its stories, with 2 before 10, and without those that editors and systems leave there."""

    def natural(file: Path) -> list[str]:
        return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", file.name.lower())]

    try:
        files = [
            file for file in folder.iterdir() if file.suffix.lower() in STORY_SUFFIXES and file.is_file()
        ]
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}. Check its permissions.") from error
    files = [
        file for file in files if not file.name.startswith((".", "~$")) and file.stem.lower() != "readme"
    ]
    # Of exam.tex and the exam.pdf that was made from it, only the source is read.
    files.sort(key=lambda file: STORY_SUFFIXES.index(file.suffix.lower()), reverse=True)
    return sorted({file.stem: file for file in files}.values(), key=natural)


def _not_read(name: str) -> InputError:
    return InputError(
        f"{name} is a formatted document that cannot be read as it is. "
        "Save it as plain text (.txt), .docx or .pdf."
    )
