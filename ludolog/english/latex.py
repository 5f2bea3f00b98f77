"""LaTeX as plain text, whether it is a whole document or a few formulas among other words."""

import re
from functools import cache
from typing import Any

from ludolog.english.rewriting import Rewritten

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*\}"
_OPTION = r"\[[^\[\]\n]*\]"
_GRID = (
    rf"\\begin\{{(?P<name>tabular[x*]?|longtable|array|[pbBvV]?matrix|smallmatrix|game)\}}"
    rf"(?P<arguments>(?:{_OPTION}|{_GROUP})*)(?P<body>[\s\S]{{0,20000}}?)\\end\{{(?P=name)\}}"
)
_RULES = rf"\\(?:hline|(?:top|mid|bottom)rule|(?:cline|hhline|cmidrule(?:\(\w+\))?){_GROUP})"
_DISPLAYED = r"(equation|align|aligned|gather|eqnarray|multline|displaymath|math)\*?"
_UNREAD = r"label|[a-z]*ref|cite[a-z]*|url|includegraphics|[vh]space|usepackage|documentclass|index|setlength"
_DEFINITION = rf"\\(?:re)?newcommand\*?\{{?\\([a-zA-Z]+)\}}?({_GROUP})"
# Pandoc's rule, which leaves "$3 and $5" alone.
_INLINE = r"(?<![\\\d$])\$(?![\s$])((?:\\.|[^$\\\n]|\n(?!\n)){1,600}?)(?<!\s)\$(?![-(]?\.?\d)"
_PADDED = r"(?<![\\\d$])\$( ?(?:\\[a-zA-Z$]+|[a-zA-Z](?![a-zA-Z])|[^$\\\na-zA-Z]){1,200}?)\$(?! ?[-(]?\.?\d)"
_SIGNS = str.maketrans({"·": "*", "⋅": "*", "×": "*", "∗": "*", "⋯": "...", "…": "...", "−": "-"})
# Stand-ins for escaped characters, so that no later step takes them for markup.
_ESCAPED, _HELD = "$%&#{}_", "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4\ufdd5\ufdd6"


@cache
def _converter() -> Any:
    from pylatexenc import latex2text, latexwalker, macrospec

    def fraction(node: Any, l2tobj: Any) -> str:
        parts = [l2tobj.nodelist_to_text([part]).strip() for part in node.nodeargd.argnlist]
        return " " + "/".join(part if re.fullmatch(r"-?[\w.]+", part) else f"({part})" for part in parts)

    fractions = ("frac", "dfrac", "tfrac", "nicefrac", "sfrac")
    second = ("textcolor", "href", "colorbox")
    words = {"sqrt": "sqrt(%(2)s)", "le": "≤", "ge": "≥", "ne": "≠", "euro": "€", "pounds": "£", "lt": "<"}
    words |= {"gt": ">", "color": "", "cellcolor": "", "backslashbox": "%s \\ %s", "diagbox": "%s \\ %s"}
    words |= {name: f"{name} " for name in ("max", "min", "log", "ln", "exp")}
    words |= dict.fromkeys(second, "%(2)s") | dict.fromkeys(("mathbf", "mathit", "mathbb", "mathcal"), "%s")
    arguments = dict.fromkeys((*fractions, *second, "backslashbox", "diagbox"), "{{")
    arguments |= {"color": "{", "cellcolor": "{"}
    parsing = latexwalker.get_default_latex_context_db()
    parsing.add_context_category(
        "stories", [macrospec.MacroSpec(*pair) for pair in arguments.items()], prepend=True
    )
    writing = latex2text.get_default_latex_context_db()
    written: dict[str, Any] = words | dict.fromkeys(fractions, fraction)
    writing.add_context_category(
        "stories", [latex2text.MacroTextSpec(*pair) for pair in written.items()], prepend=True
    )
    writer = latex2text.LatexNodes2Text(writing, strict_latex_spaces="based-on-source")
    return lambda source: writer.latex_to_text(source, latex_context=parsing)


def _converted(source: str) -> str:
    if not re.search(r"[\\{~]", source):
        return source
    try:
        text: str = _converter()(source.replace("%", r"\%"))
    except (AttributeError, IndexError, KeyError, TypeError, ValueError, RecursionError):
        return source  # pylatexenc fails in these ways on a command that lacks its arguments
    return text.replace("\xa0", " ").translate(_SIGNS)


def _formula(source: str) -> str:
    source = re.sub(r"(?<=\d)(?:\\,|\{,\})(?=\d{3}(?!\d))", "", source).replace("{,}", ",")
    source = re.sub(r"\\(?:cdot|times|ast)(?![a-z])", "*", source)
    source = re.sub(r"([_^])\{([^{}]*[-+ =,\\][^{}]*)\}", r"\1(\2)", source)
    source = re.sub(r"\\(?:begin|end)\{[a-z]+\*?\}|\\(?:left|right)\.", "\n", source)
    source = re.sub(r"(?<=[\w}])\s*&\s*(?=\\text|\\mbox)", ", ", source).replace("&", " ")
    lines = (re.sub(r"[ \t]+", " ", _converted(line)).strip() for line in re.split(r"\\\\", source))
    text = "\n".join(line.strip() for line in "\n".join(lines).splitlines() if line.strip())
    text = re.sub(r"(?:(?<=\()|(?<=^-)|(?<=[ (,]-)) (?=\d+/)", "", text)
    return f"\n{text}\n" if "|\n|" in text else text


def _grid(found: re.Match[str]) -> str:
    rows = []
    body = found["body"] if "matrix" not in found["name"] else found["arguments"] + found["body"]
    for line in re.split(rf"\\\\(?:{_OPTION})?|\\cr\b", re.sub(_RULES, "", body)):
        cells = []
        for cell in re.split(r"&|\\>", line):
            wide = re.search(r"\\multicolumn\{(\d\d?)\}", cell)
            cell = re.sub(
                rf"\\multi(?:column|row){_GROUP}(?:{_GROUP}|\*)|\\rotatebox({_OPTION})?{_GROUP}", "", cell
            )
            cell = _formula(re.sub(r"\$|\\[()]", "", cell))
            cells += [" ".join(cell.split()), *[""] * (int(wide[1]) - 1 if wide else 0)]
        if any(cells):
            rows.append(cells)
    names = [_formula(name[1:-1].replace("$", "")) for name in re.findall(_OPTION, found["arguments"])]
    title = ""
    if found["name"] == "game" and rows:
        title = names.pop() if len(names) % 2 else ""
        if len(names) == 2:
            rows[0][0] = " \\ ".join(names)
    return "\n".join([f"\n{title}:" if title else "", *(f"| {' | '.join(row)} |" for row in rows), ""])


def _with_items(text: Rewritten) -> Rewritten:
    depth = 0

    def item(found: re.Match[str]) -> str:
        nonlocal depth
        depth += {"begin": 1, "end": -1}.get(found[1], 0)
        return "" if found[1] else f"\n{'  ' * (depth - 1)}- {found[2][1:-1] + ' ' if found[2] else ''}"

    lists = r"\\(begin|end)\{(?:itemize|enumerate|description)\}"
    return text.sub(rf"\n?[ \t]*(?:{lists}(?:{_OPTION})?|\\item\b({_OPTION})?\s*)", item)


def without_latex(text: Rewritten) -> Rewritten:
    if "\\" not in text.text and text.text.count("$") < 2:
        return text
    document = bool(re.search(r"\\(documentclass|begin\{document\}|(sub)*section\*?\{)", text.text))
    text = text.sub(r"\\\\([()\[\]])(?<=[()])", r"\\\1")  # doubled for Markdown
    text = text.sub(r"(?<!\\)\\([$%&#{}_])", lambda found: _HELD[_ESCAPED.index(found[1])])
    if re.search(r"\\[a-z]+[{ ]", text.text):
        text = text.sub(r"^[ \t]*%.*\n?", "").sub(r"%.*" if document else r"(?<=[^\d\s])[ \t]+% .*", "")
    for name, meaning in re.findall(_DEFINITION, text.text)[:50]:
        plain = meaning[1:-1][:200].replace("\\", "\\\\")
        text = text.sub(rf"(?<!command\{{)(?<!command)\\{name}(?![a-zA-Z])(?:\{{\}})?", plain)
    text = text.sub(r"\A[\s\S]*?\\begin\{document\}|\\end\{document\}[\s\S]*", "").sub(_DEFINITION, "")
    text = text.sub(r"\\begin\{(comment|tikzpicture)\}[\s\S]*?\\end\{\1\}|\\iffalse\b[\s\S]*?\\fi\b", "")
    text = text.sub(rf"~?\\(?:{_UNREAD})(?<!href)\*?(?:{_OPTION})?(?:{_GROUP})+", "")
    text = text.sub(r"\\left\s*[(\[]\s*(?=\\begin)|(?<=\})\s*\\right\s*[)\]](?<=array\}\\right.)", "")
    text = text.sub(
        rf"\\k?bordermatrix({_GROUP})", lambda found: f"\\begin{{matrix}}{found[1][1:-1]}\\end{{matrix}}"
    )
    text = _with_items(text.sub(_GRID, _grid))
    text = text.sub(r"\$\$([\s\S]{1,5000}?)\$\$", lambda found: _formula(found[1].replace("$", "")))
    text = text.sub(r"\\\[([\s\S]{1,5000}?)\\\]", lambda found: _formula(found[1].replace("$", "")))
    text = text.sub(
        rf"\\begin\{{{_DISPLAYED}\}}([\s\S]{{1,5000}}?)\\end\{{\1\*?\}}", lambda found: _formula(found[2])
    )
    text = text.sub(r"\\\(([\s\S]{1,600}?)\\\)", lambda found: _formula(found[1]))
    for inline in (r"\$([^$]{1,600})\$",) if document else (_INLINE, _PADDED):
        text = text.sub(inline, lambda found: _formula(found[1]) if document else _unless_money(found))
    text = text.sub(rf"\\(?:begin|end)\{{[a-zA-Z]+\*?\}}(?:{_OPTION})?", "")
    text = text.sub(rf"\\(?:(?:sub)*section|paragraph|chapter|caption|title)\*?({_GROUP})", _heading)
    text = text.sub(r"(?<=\d)(?:\\,|\{,\})(?=\d{3}(?!\d))", "").sub(r"\\[,;!]", " ")
    command = rf"\{{\\[a-z]+ [^{{}}]*\}}|\\[a-zA-Z]+\*?(?:{_GROUP})*|\\['\"^`~](?:\w|\{{\w\}})"
    text = text.sub(command, lambda found: _command(found, document))
    text = text.sub(r"\\\\[ \t]*$", "")
    if document:
        text = text.sub(r"~|\\ ", " ").sub(r"``|''", '"').sub(r"[{}]", "").sub(r"(?<!-)--(?=\d)", "-")
    return text.sub(f"[{_HELD}]", lambda found: _ESCAPED[_HELD.index(found[0])])


def _unless_money(found: re.Match[str]) -> str:
    return found[0] if re.fullmatch(r"\d[^\\]* [a-z]{2,} [^\\]*", found[1]) else _formula(found[1])


def _heading(found: re.Match[str]) -> str:
    return f"\n{found[1][1:-1]}\n\n"


def _command(found: re.Match[str], document: bool) -> str:
    """Outside a document, "Ann\\Bo" is the corner of a table and no command."""
    text = _converted(found[0])
    if found.start() and not found.string[found.start() - 1].isdigit():
        text = text.lstrip(" ")
    return text if text or document or not re.fullmatch(r"\\[A-Z]\w*|\\col\w*", found[0]) else found[0]
