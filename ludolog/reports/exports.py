"""Writes a report as CSV, JSON, Markdown or one self-contained HTML page."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

from ludolog.errors import InputError
from ludolog.files.escaping import csv_text, for_spreadsheets, markdown_text, xml_text
from ludolog.reports.charts import chart_svg
from ludolog.reports.report import Block, Cases, Cell, Listing, Report, Table, cell_text
from ludolog.reports.stats import Mean, PairedDifference, Rate
from ludolog.textfiles import write_atomically

REPORT_VERSION = 1

_NOTHING_BUT_STYLES = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1d2330; background: #fff;
       max-width: 70rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.6rem; } h2 { font-size: 1.15rem; margin: 2rem 0 .5rem; } h3 { font-size: 1rem; }
.table { overflow-x: auto; } .note { color: #5f6878; font-size: .9rem; }
svg { max-width: 100%; height: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { text-align: left; padding: .3rem .8rem; border-bottom: 1px solid #d5d9e0; }
th { background: #f7f8fa; } mark { background: #fff0b3; font-weight: 600; padding: .15rem .3rem; }
pre { background: #f7f8fa; padding: .8rem; white-space: pre-wrap; overflow-wrap: anywhere; }
details { border-bottom: 1px solid #d5d9e0; padding: .4rem 0; } summary { cursor: pointer; }
"""


def report_json(report: Report) -> str:
    tables = [*report.tables, *([report.trials] if report.trials else [])]
    content = {
        "format": "ludolog-report",
        "version": REPORT_VERSION,
        "title": report.title,
        "summary": list(report.summary),
        **report.data,
        "tables": [
            {"title": table.title, "header": list(table.header), "rows": [list(row) for row in table.rows]}
            for table in tables
        ],
    }
    return json.dumps(content, indent=1, ensure_ascii=False, default=_json_value) + "\n"


def _json_value(value: object) -> Any:
    if isinstance(value, Rate | Mean | PairedDifference):
        count = {"successes": value.successes} if isinstance(value, Rate) else {}
        return {"value": value.value, **count, "total": value.total, "interval": value.interval}
    if isinstance(value, Fraction):
        return str(value)
    raise TypeError(f"{type(value).__name__} is not JSON")


def report_csv(report: Report) -> str:
    if report.trials:
        return csv_text([report.trials.header, *report.trials.rows])
    rows: list[Sequence[Cell]] = []
    for table in report.tables:
        rows += [[table.title], table.header, *table.rows, []]
    return csv_text(rows)


def report_markdown(report: Report) -> str:
    """Charts are left out: they show nothing that the tables lack."""
    parts = [f"# {markdown_text(report.title)}", *map(markdown_text, report.summary)]
    for block in report.blocks:
        parts += _markdown_block(block, "##")
    return "\n\n".join(parts) + "\n"


def _markdown_block(block: Block | Listing, level: str) -> Iterator[str]:
    if not isinstance(block, Table | Listing | Cases):
        return
    yield f"{level} {markdown_text(block.title)}"
    if isinstance(block, Listing):
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
        yield f"{fence}text\n{block.text.rstrip()}\n{fence}"
        return
    if isinstance(block, Table):
        rows = [[markdown_text(name) for name in block.header], ["---"] * len(block.header)]
        rows += _cells(block, markdown_text, "**{}**")
        yield "\n".join(f"| {' | '.join(row)} |" for row in rows)
    if block.note:
        yield markdown_text(block.note)
    for case in block.cases if isinstance(block, Cases) else ():
        yield f"### {markdown_text(case.summary)}"
        for part in case.parts:
            yield from _markdown_block(part, "####")


def report_html(report: Report) -> str:
    title = xml_text(report.title)
    lines = [
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_NOTHING_BUT_STYLES}">',
        f"<title>{title}</title>\n<style>{_STYLE}</style>\n</head>\n<body>\n<h1>{title}</h1>",
        *(f"<p>{xml_text(sentence)}</p>" for sentence in report.summary),
    ]
    for block in report.blocks:
        lines += _html_block(block, "h2")
    return "\n".join([*lines, "</body>\n</html>\n"])


def _html_block(block: Block | Listing, heading: str) -> Iterator[str]:
    yield f"<{heading}>{xml_text(block.title)}</{heading}>"
    if isinstance(block, Listing):
        yield f"<pre>{xml_text(block.text)}</pre>"
    elif isinstance(block, Table):
        header = "".join(f'<th scope="col">{xml_text(name)}</th>' for name in block.header)
        yield f'<div class="table"><table>\n<tr>{header}</tr>'
        for row in _cells(block, xml_text, "<mark>{}</mark>"):
            yield f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>"
        yield "</table></div>"
    elif isinstance(block, Cases):
        for case in block.cases:
            yield f"<details><summary>{xml_text(case.summary)}</summary>"
            for part in case.parts:
                yield from _html_block(part, "h3")
            yield "</details>"
    else:
        yield chart_svg(block)
    if isinstance(block, Table | Cases) and block.note:
        yield f'<p class="note">{xml_text(block.note)}</p>'


def _cells(table: Table, escape: Callable[[str], str], marking: str) -> Iterator[list[str]]:
    for row, cells in enumerate(table.rows):
        texts = [escape(cell_text(cell)) for cell in cells]
        yield [marking.format(text) if (row, i) in table.marked else text for i, text in enumerate(texts)]


FORMATS: dict[str, Callable[[Report], str]] = {
    ".html": report_html,
    ".md": report_markdown,
    ".csv": lambda report: for_spreadsheets(report_csv(report)),
    ".json": report_json,
}


def export_report(report: Report, path: Path) -> None:
    """Write the format that `path`'s extension names."""
    write = FORMATS.get(path.suffix.lower())
    if write is None:
        raise InputError(f"Cannot tell the format of {path.name}. End the name in {', '.join(FORMATS)}.")
    write_atomically(path, write(report))


def write_reports(report: Report, folder: Path) -> None:
    """Write report.html, report.md, report.csv and report.json."""
    for suffix in FORMATS:
        export_report(report, folder / f"report{suffix}")
