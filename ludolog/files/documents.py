"""The text of a Word file, a PDF or a web page. Lists keep their depth, and tables their cells."""

import io
import logging
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from ludolog.errors import InputError
from ludolog.textfiles import MAX_FILE_BYTES

MAX_PAGES = 60

_KEPT_TAGS = (
    "p div h1 h2 h3 h4 h5 h6 blockquote pre ul ol li br sub sup table caption tr td th dt dd figcaption"
)
_UNREAD_TAGS = "head script style nav footer aside noscript template svg button form del s"
_WAY_OUT = "Copy the story into a text file, or into the window."


def web_page_text(page: str) -> str:
    """The page's content, in the few tags that `readable` knows. A formula is given in TeX."""
    from bs4 import BeautifulSoup

    soup = BeautifulSoup(page, "lxml")
    for script in soup.select('script[type^="math/tex"]'):
        script.replace_with(f"\\({script.string}\\)")
    for formula in soup.select("math"):
        source = formula.select_one('annotation[encoding*="tex"]')
        for fraction in formula.select("mfrac"):
            fraction.replace_with(
                " " + "/".join(_bracketed(part.get_text()) for part in fraction.select(":scope > *"))
            )
        tex = source.get_text() if source else formula.get("alttext")
        formula.replace_with(f"\\({tex}\\)" if tex else formula.get_text().strip())
    for tag in soup.select(", ".join([*_UNREAD_TAGS.split(), "[hidden]", '[aria-hidden="true"]'])):
        tag.extract()
    content = soup.select_one("main") or soup
    for tag in content.select("*"):
        if tag.name not in _KEPT_TAGS.split() or (tag.name == "table" and tag.find("table")):
            tag.unwrap()
        else:
            tag.attrs = {name: value for name, value in tag.attrs.items() if name in ("colspan", "rowspan")}
    return content.decode_contents()


def word_text(data: bytes, name: str) -> str:
    import docx

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > 4 * MAX_FILE_BYTES:
                raise InputError(f"{name} is too large once unpacked. {_WAY_OUT}")
        body = docx.Document(io.BytesIO(data)).element.body
    except InputError:
        raise
    except Exception as error:  # the archive, its XML and the library each fail in their own ways
        raise InputError(f"{name} is damaged, locked with a password, or no Word file. {_WAY_OUT}") from error
    return "".join(_word_blocks(body))


def _tag(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _setting(element: Any, *path: str) -> str | None:
    """The value of a property such as pPr/numPr/ilvl; empty if it has none, and None if it is absent."""
    found = element.find("/".join(f"{{*}}{step}" for step in path))
    return None if found is None else str(next(iter(found.attrib.values()), ""))


def _word_blocks(parent: Any) -> Iterator[str]:
    for block in parent:
        if _tag(block) == "p":
            style, level = _setting(block, "pPr", "pStyle") or "", _setting(block, "pPr", "numPr", "ilvl")
            styled = re.fullmatch(r"List(?:Bullet|Number)(\d?)", style)
            text = _word_runs(block)
            if level or styled:
                depth = int(level[0]) if level and level.isdecimal() else 0
                depth += int(styled[1] or 1) - 1 if styled else 0
                yield f"{'  ' * depth}- {text}\n"
            else:
                yield f"{text}\n" if "\t" in text else f"\n{text}\n\n"
        elif _tag(block) == "tbl":
            for row in block.findall("{*}tr"):
                cells = []
                for cell in row.findall("{*}tc"):
                    lines = (line.strip() for line in "".join(_word_blocks(cell)).splitlines())
                    width = _setting(cell, "tcPr", "gridSpan") or "1"
                    cells += [
                        "; ".join(filter(None, lines)),
                        *[""] * (int(width[:2]) - 1 if width.isdecimal() else 0),
                    ]
                yield f"| {' | '.join(cells)} |\n"
            yield "\n"
        elif _tag(block) in ("sdt", "sdtContent"):
            yield from _word_blocks(block)


def _word_runs(element: Any) -> str:
    """python-docx's own `text` leaves out equations and tracked insertions, and so would lose payoffs."""
    tag = _tag(element)
    if tag == "t":
        return str(element.text or "")
    if tag in ("del", "moveFrom", "Fallback") or tag.endswith("Pr"):
        return ""
    if tag == "r" and any(
        _setting(element, "rPr", mark) in ("", "1", "true") for mark in ("vanish", "strike")
    ):
        return ""
    parts = [_word_runs(child) for child in element if not _tag(child).endswith("Pr")]
    text = "".join(parts)
    if (
        tag == "r"
        and _setting(element, "rPr", "vertAlign") == "superscript"
        and text.lstrip("-−").isdecimal()
    ):
        return f"^{text}"
    if tag == "d" and element.find("{*}e/{*}m") is None:
        opening, closing = (_setting(element, "dPr", side) for side in ("begChr", "endChr"))
        return f"{'(' if opening is None else opening}{', '.join(parts)}{')' if closing is None else closing}"
    joined = {
        "f": " " + "/".join(map(_bracketed, parts)),
        "sSup": "^".join(map(_bracketed, parts)),
        "sSub": "_".join(parts),
        "rad": f"sqrt({text})",
        "mr": f"\n| {' | '.join(parts)} |",
        "m": f"{text}\n",
        "tab": "\t",
        "br": "\n",
        "noBreakHyphen": "-",
    }
    return joined.get(tag, text)


def _bracketed(term: str) -> str:
    return term if re.fullmatch(r"[-−]?[\w.]+", term) else f"({term})"


def pdf_text(data: bytes, name: str) -> str:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it reports each flaw that it mends
    try:
        reader = PdfReader(io.BytesIO(data))
        if reader.is_encrypted and not reader.decrypt(""):
            raise InputError(f"{name} is locked with a password. {_WAY_OUT}")
        if len(reader.pages) > MAX_PAGES:
            raise InputError(
                f"{name} has {len(reader.pages)} pages, and the limit is {MAX_PAGES}. {_WAY_OUT}"
            )
        pages = [page.extract_text(extraction_mode="layout") for page in reader.pages if "/Contents" in page]
    except InputError:
        raise
    except Exception as error:  # pypdf lets many kinds of error through from a damaged file
        raise InputError(f"{name} is damaged, or no PDF. {_WAY_OUT}") from error
    pages = [re.sub(rf"\n\s*\n\s*{number}\s*\Z", "", page) for number, page in enumerate(pages, 1)]
    text = "\n".join(_without_justification(line) for page in pages for line in page.splitlines())
    if not re.search(r"\w", text):
        raise InputError(
            f"{name} holds no text, and may be a scan. Type the story, or run text recognition on it."
        )
    return re.sub(r"(?<=[a-z]{2})-\n *(?=[a-z]{2})", "", text)


def _without_justification(line: str) -> str:
    """Gaps in a line of prose only fill it out, while those in a table part its cells."""
    line = line.replace("\t", " ")
    is_prose = len(re.findall(r"\b[a-z]{2,}\b", line)) > 5 and not re.search(r"\S {6,}\S", line)
    return re.sub(r"(?<=\S) {2,}", " ", line) if is_prose else line
