"""A matrix as a `tabular`, or a tree in TikZ, inside a document that compiles as it is."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ludolog.files.escaping import latex_text
from ludolog.files.pictures import DrawnMatrix, DrawnTree
from ludolog.files.table import PayoffTable
from ludolog.game import Chance, Decision, Outcome, Profile, show
from ludolog.game.layout import Placed

_TREE_STYLES = r"""\begin{tikzpicture}[x=0.68pt, y=-0.68pt, font=\small,
  mover/.style={draw, rounded corners=7pt, minimum height=15pt, anchor=west},
  leaf/.style={anchor=west},
  action/.style={above right, inner sep=2pt, at start, text depth=1pt},
  odds/.style={below right, inner sep=2pt, at start, font=\scriptsize},
  chosen/.style={line width=0.9pt},
  played/.style={line width=1.8pt}]"""


def matrix_latex(drawn: DrawnMatrix) -> str:
    table, caption = drawn.table, drawn.caption
    if table.equilibria:
        caption += ("A star marks a Nash equilibrium.",)
    return _document(["\n".join(_tabular(table, rest)) for rest in table.slices()], caption, "")


def tree_latex(tree: DrawnTree) -> str:
    names = {placed: f"n{number}" for number, placed in enumerate(tree.layout.nodes.values())}
    lines = [_TREE_STYLES]
    for placed, name in names.items():
        style = "leaf" if isinstance(placed.node, Outcome) else "mover"
        lines.append(rf"\node[{style}] ({name}) at ({placed.x:.0f}, {placed.y:.0f}) {{{_words(placed)}}};")
        if placed.parent:
            lines.append(_edge(tree, placed.parent, placed, names))
        if placed.folded:
            lines.append(rf"\node[right] at ({name}.east) {{$\cdots$}};")
    for link in tree.layout.links:
        first, second = names[link.first], names[link.second]
        if link.direct:
            lines.append(rf"\draw[dashed] ({first}) -- ({second});")
        else:
            lines.append(rf"\draw[dashed] ({first}.south west) to[bend right=20] ({second}.north west);")
    return _document(["\n".join([*lines, r"\end{tikzpicture}"])], tree.caption, "\\usepackage{tikz}\n")


def _document(figures: Sequence[str], caption: Sequence[str], packages: str) -> str:
    return (
        "\\documentclass[border=8pt]{standalone}\n"
        "\\usepackage{iftex}\n"
        "\\ifPDFTeX\\usepackage[T1]{fontenc}\\fi\n"
        f"{packages}"
        "\\begin{document}\n"
        "\\begin{tabular}{@{}l@{}}\n"
        + "".join(f"\n{figure}\n\\\\ \\\\\n" for figure in figures)
        + "\n"
        + "".join(f"\\footnotesize {latex_text(line)} \\\\\n" for line in caption)
        + "\\end{tabular}\n\\end{document}\n"
    )


def _number(value: Fraction) -> str:
    if "/" not in show(value):
        return show(value)
    return rf"{'-' if value < 0 else ''}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"


def _tabular(table: PayoffTable, rest: Profile) -> Iterator[str]:
    players, columns = [latex_text(name) for name in table.matrix.players], len(table.columns)
    rule = rf"\cline{{3-{columns + 2}}}"
    yield rf"{{\renewcommand{{\arraystretch}}{{1.5}}\begin{{tabular}}{{rr|{'c|' * columns}}}"
    if rest:
        yield rf"\multicolumn{{{columns + 2}}}{{l}}{{\emph{{{latex_text(table.slice_name(rest))}}}}} \\"
    if len(players) > 1:
        yield rf"\multicolumn{{2}}{{c}}{{}} & \multicolumn{{{columns}}}{{c}}{{\textbf{{{players[1]}}}}} \\"
        heads = (rf"\multicolumn{{1}}{{c}}{{{latex_text(name)}}}" for name in table.columns)
        yield rf"\multicolumn{{2}}{{c}}{{}} & {' & '.join(heads)} \\"
    yield rule
    for row, name in enumerate(table.rows):
        player = rf"\textbf{{{players[0]}}}" if row == (len(table.rows) - 1) // 2 else ""
        cells = (_cell(table, table.profile(row, column, rest)) for column in range(columns))
        yield rf"{player} & {latex_text(name)} & {' & '.join(cells)} \\ {rule}"
    yield r"\end{tabular}}"


def _cell(table: PayoffTable, profile: Profile) -> str:
    numbers = [
        rf"\underline{{{_number(value)}}}" if profile in best else _number(value)
        for value, best in zip(table.matrix.payoffs[profile], table.best, strict=True)
    ]
    star = r"\,^{\star}" if profile in table.equilibria else ""
    return f"${', '.join(numbers)}{star}$"


def _words(placed: Placed) -> str:
    if isinstance(placed.node, Outcome):
        return f"$({', '.join(map(_number, placed.node.payoffs))})$"
    return latex_text(placed.text) + (rf"$_\mathrm{{{placed.set_tag}}}$" if placed.set_tag else "")


def _edge(tree: DrawnTree, parent: Placed, child: Placed, names: dict[Placed, str]) -> str:
    odds = tree.emphasis.odds.get(child.history)
    chosen = odds is not None and isinstance(parent.node, Decision)
    style = "[played]" if child.history in tree.emphasis.reached else "[chosen]" if chosen else ""
    if isinstance(parent.node, Chance):
        odds = parent.node.probabilities[child.history[-1]]
    below = "" if odds is None or (chosen and odds == 1) else f" node[odds] {{${odds}$}}"
    return (
        rf"\draw{style} ({names[parent]}.east) -- ({child.label_x:.0f}, {child.y:.0f}) "
        rf"-- node[action] {{{latex_text(child.action)}}}{below} ({names[child]}.west);"
    )
