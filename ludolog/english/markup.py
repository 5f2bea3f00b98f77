"""HTML, Markdown and reStructuredText as plain text. A table is redrawn with bars."""

import html
import re

from ludolog.english.rewriting import Rewritten

_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"]*"|'[^']*'|[^\s<>]+))*\s*/?>"""
_BLOCKS = "p|div|h[1-6]|blockquote|section|article|main|figure|figcaption|pre|hr|dl|dt|dd|center|details"
_INLINE = (
    "a|b|i|u|em|strong|span|code|tt|font|img|small|big|mark|sub|sup|var|abbr|cite|html|body|meta|link|li|"
    "summary|header|label|math|mi|mn|mo|mrow|o:p"
)
_UNREAD = (
    r"(?i)<!--(?:(?!<!--)[\s\S])*?-->|<!doctype[^>]*>"
    r"|<(script|style|head|nav|footer|del|s)(?:\s[^<>]*)?>[\s\S]*?</\1>"
)
_WIDEST = 50


def _table(found: re.Match[str]) -> str:
    from bs4 import BeautifulSoup

    table = BeautifulSoup(found[0], "lxml")
    cells: dict[tuple[int, int], str] = {}
    for down, row in enumerate(table.find_all("tr")):
        across = 0
        for cell in row.find_all(["td", "th"]):
            while (down, across) in cells:
                across += 1
            high, wide = (str(cell.get(name, "")) for name in ("rowspan", "colspan"))
            for below in range(min(int(high), _WIDEST) if high.isdecimal() else 1):
                for beside in range(min(int(wide), _WIDEST) if wide.isdecimal() else 1):
                    cells[down + below, across + beside] = ""
            for line_break in cell.find_all("br"):
                line_break.replace_with("; ")
            cells[down, across] = " ".join(cell.get_text().split())
    height, width = (max((place[axis] + 1 for place in cells), default=0) for axis in (0, 1))
    rows = [f"| {' | '.join(cells.get((r, c), '') for c in range(width))} |" for r in range(height)]
    caption = table.find("caption")
    return "\n".join(
        ["\n", *([caption.get_text().strip().rstrip(".:") + ":"] if caption else []), *rows, "\n"]
    )


def without_html(text: Rewritten) -> Rewritten:
    if "<" in text.text:
        text = text.sub(_UNREAD, "")
        if re.search(r"(?i)</(p|li|body)>", text.text):  # there, a line break in the source means nothing
            text = text.sub(r"(?i)<(p|li)\b[^<>]*>[^<]*(?:<(?!/?(?:p|li|[uo]l|pre)\b)[^<]*)*", _on_one_line)
        text = text.sub(r"(?i)<sup>([^<]*)</sup>(?:/|&frasl;|⁄)<sub>", r" \1/")
        text = text.sub(r"(?i)<sup>(?=[-−\d])", "^").sub(r"(?i)<sub>", "_")
        text = text.sub(r"(?i)<table\b[\s\S]*?</table>", _table)
        depth = 0

        def item(found: re.Match[str]) -> str:
            nonlocal depth
            if found[2].lower() == "li":
                return "" if found[1] else f"\n{'  ' * (depth - 1)}- "
            depth += -1 if found[1] else 1
            return "" if depth else "\n\n"

        text = text.sub(rf"(?i)\s*<(/?)(li|[uo]l){_ATTRIBUTES}(?:\s*<p>)?\s*", item)
        text = text.sub(rf"(?i)\s*</?(?:{_BLOCKS}){_ATTRIBUTES}[ \t]*", "\n\n")
        text = text.sub(r"(?i)<br\s*/?>(?=.*\|)", "; ").sub(r"(?i)<br\s*/?>\n?", "\n")
        text = text.sub(rf"(?i)</?(?:{_INLINE}){_ATTRIBUTES}", "")
    return text.sub(r"&(?:[a-zA-Z]+\d*|#\d{1,6}|#x[0-9a-fA-F]{1,5});", lambda found: html.unescape(found[0]))


def _on_one_line(found: re.Match[str]) -> str:
    return re.sub(r"\s*\n\s*", " ", found[0])


def without_markdown(text: Rewritten) -> Rewritten:
    text = text.sub(r"\A---\n(?:[\w-]+:.*\n(?:[ \t-].*\n)*?)+---\n", "")
    text = text.sub(r"^[ \t]*(?:(?:```|~~~|:::).*|\.\. [\w-]+::[ \t]*|\[[^\]\n]+\]: +http\S+)$\n?", "")
    text = text.sub(r"!\[[^\]\n]*\]\([^)\n]*\)|\[\^\w+\]|[ \t]*\[\w+\]_|~~[^~\n]+~~", "")
    text = text.sub(
        r"\[([^\[\]]{0,300})\]\((?![-\d$.]+[,)])(?=[^\s)]*[/.#:])(?:[^()\s]|\([^()\s]*\))+(?: \"[^\"]*\")?\)",
        r"\1",
    )
    text = text.sub(r"`([^`<]{1,300}?)\s*<[^<>`]+>`_+", r"\1").sub(r"<?https?://[^\s>]*[^\s>.,)]>?", "")
    for _ in range(2):  # the classes of remark slides, as in .red[Firm 1]
        text = text.sub(r"(?<![\w.])\.[a-z][\w-]*\[([^\[\]]*)\]", r"\1")
    text = text.sub(r"(?<![\w.])\.[a-z][\w-]*\[|^\][ \t]*$", _unless_closing_a_list)
    text = text.sub(r"(?::\w+:|\{\w+\})?(`+)([^`\n]+)\1", r"\2")
    text = text.sub(r"(?<=\d) ?\\\| ?(?=-?\d)", ", ")  # a bar between the payoffs of a cell
    text = text.sub(r"^#{1,6} +(.*?)[ #]*$", r"\1\n").sub(r"^(?:> ?)+", "")
    for mark in (r"\*\*\*", r"\*\*", r"\*", "__", "_"):
        text = text.sub(
            rf"(?<![\w*)]){mark}(?![\s*_,)])((?:[^*\n]|\n(?!\n)){{1,300}}?)(?<!\s){mark}(?![\w*])", r"\1"
        )
    return text.sub(r"^([ \t]*)[*+•·▪◦‣](?=[ \t])", r"\1-").sub(r"\\([*.\-\[\]])", r"\1")


def _unless_closing_a_list(found: re.Match[str]) -> str:
    return found[0] if found[0][0] == "]" and found.string[: found.start()].rstrip(", \n")[-1:] == "]" else ""
