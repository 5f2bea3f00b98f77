"""A page for a class: the story, the figure and the worked solution."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ludolog.analysis.report import Section
from ludolog.files.escaping import xml_text
from ludolog.files.pictures import Picture
from ludolog.files.svg import svg_element

# Only what Qt's rich text understands too, since it lays out the PDF.
STYLE = """
body { font-family: Helvetica, Arial, 'DejaVu Sans', sans-serif; font-size: 14px; color: #1d2330; }
.title { font-size: 24px; font-weight: bold; margin: 0 0 12px 0; }
.part { font-size: 19px; font-weight: bold; margin: 20px 0 6px 0; }
.section { font-size: 15px; font-weight: bold; margin: 14px 0 2px 0; }
p { margin: 0 0 8px 0; }
pre { font-size: 12px; white-space: pre-wrap; }
.note { color: #5f6878; margin: 0 0 2px 0; }
ul { margin: 5px 0 0 20px; padding: 0; -qt-list-indent: 0; }
.working { color: #4a5260; margin: 1px 0 0 34px; }
"""
_BROWSER_STYLE = """
body { max-width: 50em; margin: 2em auto; padding: 0 1em; line-height: 1.45; background: #fff; }
svg { max-width: 100%; height: auto; break-inside: avoid; }
h2, h3 { break-after: avoid; }
@media print { body { margin: 0; max-width: none; } }
"""
_TABLE_LINE = re.compile(r"\t|\||\S {3,}\S")
# A long line that no list item follows was broken by an editor, and not by the author.
_WRAPPED = re.compile(r"(?<=[^\n]{60})\n(?!\s*(?:[-*•]|\w{1,2}[.)])\s)")


@dataclass(frozen=True)
class Handout:
    """`remarks` stand between the story and the figure. Without a solution, it serves for an exam."""

    title: str
    story: str
    remarks: tuple[str, ...]
    figure: Picture | None
    solution: tuple[Section, ...]


def handout_html(handout: Handout) -> str:
    """One file that needs nothing else."""
    figure = f"<p>{svg_element(handout.figure, handout.title)}</p>" if handout.figure else ""
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{xml_text(handout.title)}</title>\n<style>{STYLE}{_BROWSER_STYLE}</style>\n"
        f"</head>\n{handout_body(handout, figure)}\n</html>\n"
    )


def handout_body(handout: Handout, figure: str) -> str:
    """`figure` is the markup that stands for the picture."""
    parts = [
        f'<h1 class="title">{xml_text(handout.title)}</h1>',
        *map(_paragraph, filter(None, re.split(r"\n\s*\n", handout.story.strip()))),
        *(f"<p>{xml_text(remark)}</p>" for remark in handout.remarks),
        figure,
    ]
    if handout.solution:
        parts.append('<h2 class="part">Solution</h2>')
        parts += [part for section in handout.solution for part in _section(section)]
    return "\n".join(["<body>", *parts, "</body>"])


def _paragraph(text: str) -> str:
    if sum(bool(_TABLE_LINE.search(line.strip())) for line in text.splitlines()) > 1:
        return f"<pre>{xml_text(text)}</pre>"
    return "<p>" + "<br>".join(map(xml_text, _WRAPPED.sub(" ", text).splitlines())) + "</p>"


def _section(section: Section) -> Iterator[str]:
    yield f'<h3 class="section">{xml_text(section.heading)}</h3>'
    yield f'<p class="note">{xml_text(section.note)}</p>'
    for entry in section.entries:
        yield f"<ul><li>{xml_text(entry.text)}</li></ul>"
        yield from (f'<p class="working">{xml_text(detail)}</p>' for detail in entry.details)
    if section.left_out:
        yield f'<p class="note">{xml_text(section.left_out)}</p>'
