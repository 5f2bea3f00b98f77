"""Completes a model's script, and changes one in the ways that an answer can call for."""

import ast
import keyword
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from ludolog.formalize.guided.python.interpreter import parse
from ludolog.formalize.guided.python.values import ScriptError
from ludolog.game import show


def identifiers(names: Sequence[str]) -> list[str]:
    """A Python name for each, no two alike."""
    unaccented = (unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode() for name in names)
    found = [re.sub("[^a-z0-9]+", "_", name.lower()).strip("_") for name in unaccented]
    usable = len(set(found)) == len(found) and all(
        n.isidentifier() and not keyword.iskeyword(n) for n in found
    )
    return found if usable else [f"player_{number}" for number in range(1, len(names) + 1)]


def with_play(script: str) -> str:
    """A script of simultaneous moves gives each player's options and payoff. This adds its `play`."""
    module = parse(script)
    functions = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
    if "play" in functions:
        return script
    assigned = [
        node.id
        for statement in module.body
        if isinstance(statement, ast.Assign | ast.AnnAssign)
        for node in ast.walk(statement)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    ]
    lists = [name for name in dict.fromkeys(assigned) if name.endswith("options")]
    names = [name.removesuffix("_gets") for name in functions if name.endswith("_gets")]
    by_name = identifiers(_players_in(module))
    names = by_name if set(by_name) == set(names) else names
    own = [f"{name}_options" if f"{name}_options" in lists or len(lists) != 1 else lists[0] for name in names]
    if not names or not set(own) <= set(lists):
        raise ScriptError("does not give each player's options and payoff")
    moves = (f"{name} = choose_secretly(players[{at}], {own[at]})" for at, name in enumerate(names))

    def call(name: str) -> str:
        wanted = [argument.arg for argument in functions[f"{name}_gets"].args.args]
        return f"{name}_gets({', '.join(wanted if set(wanted) <= set(names) else names)})"

    paid = f"return [{', '.join(map(call, names))}]\n"
    return "\n    ".join([f"{script.rstrip()}\ndef play():", *moves, paid])


def _players_in(module: ast.Module) -> list[str]:
    for statement in module.body:
        match statement:
            case ast.Assign([ast.Name("players")], ast.List(names)):
                return [str(name.value) for name in names if isinstance(name, ast.Constant)]
    return []


def _changed(script: str, change: Callable[[ast.AST], None]) -> str:
    module = parse(script)
    for node in ast.walk(module):
        change(node)
    return ast.unparse(module) + "\n"


def with_timing(script: str, *, seen: bool) -> str:
    def change(node: ast.AST) -> None:
        if isinstance(node, ast.Name) and node.id in ("choose", "choose_secretly"):
            node.id = "choose" if seen else "choose_secretly"

    return _changed(script, change)


def with_players(script: str, players: Sequence[str]) -> str:
    def change(node: ast.AST) -> None:
        match node:
            case ast.Assign([ast.Name("players")]):
                node.value = ast.List(list(map(ast.Constant, players)))

    return _changed(script, change)


def with_watchers(script: str, draw: str, players: Sequence[str]) -> str:
    """Just `players` see the draw that is assigned to the name `draw`."""

    def change(node: ast.AST) -> None:
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name("draw")) as call) if name == draw:
                call.args = call.args[:1]
                call.keywords = [ast.keyword("seen_by", ast.List(list(map(ast.Constant, players))))]

    return _changed(script, change)


def with_value(script: str, parameter: str, value: Fraction) -> str:
    def change(node: ast.AST) -> None:
        match node:
            case ast.Assign([ast.Name(name)]) if name == parameter:
                node.value = ast.parse(str(value), mode="eval").body

    return _changed(script, change)


def with_numbers(script: str, values: Mapping[Fraction, Fraction]) -> str:
    class Replacer(ast.NodeTransformer):
        def visit_Constant(self, node: ast.Constant) -> ast.expr:
            new = values.get(Fraction(str(node.value))) if type(node.value) in (int, float) else None
            return node if new is None else ast.parse(show(new), mode="eval").body

    return ast.unparse(Replacer().visit(parse(script))) + "\n"


def with_draws_compared(script: str) -> str:
    """A model draws "success" or "failure", and asks `if success:`, which would always hold."""
    meant: dict[str, str] = {}
    for node in ast.walk(parse(script)):
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name("draw"), [ast.Dict(keys), *_])):
                results = [key.value for key in keys if isinstance(key, ast.Constant)]
                for result in results:
                    if isinstance(result, str) and identifiers([result]) in ([name], ["yes"]):
                        meant[name] = result

    def change(node: ast.AST) -> None:
        if isinstance(node, ast.If | ast.IfExp) and isinstance(node.test, ast.Name) and node.test.id in meant:
            node.test = ast.Compare(node.test, [ast.Eq()], [ast.Constant(meant[node.test.id])])

    return _changed(script, change) if meant else script


def letters_without_value(script: str) -> list[str]:
    """The names that the script calculates with and never sets."""
    nodes = list(ast.walk(parse(script)))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    given = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    given |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    given |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    owners = {node.value for node in nodes if isinstance(node, ast.Attribute | ast.Subscript)}
    used = (name.id for name in names if name not in called and name not in owners)
    return [name for name in dict.fromkeys(used) if name not in given]


def idle_quantities(script: str) -> list[str]:
    """The names that the script sets and never uses, apart from its players and their options."""
    names = [node for node in ast.walk(parse(script)) if isinstance(node, ast.Name)]
    used = {name.id for name in names if isinstance(name.ctx, ast.Load)} | {"players"}
    return [name.id for name in names if name.id not in used and not name.id.endswith("_options")]


def draws_in(script: str) -> list[str]:
    """The names that draws are assigned to."""
    return list(dict.fromkeys(re.findall(r"^\s*(\w+) = draw\(", script, re.MULTILINE)))


def names_no_players(script: str) -> bool:
    return bool(re.search(r"^players\s*=\s*\[\s*\]", script, re.MULTILINE))


def numbers_in(script: str) -> set[Fraction]:
    """Those that the script writes outside its comments and names. 2/3 is one number."""
    written = re.findall(
        r"(?<![\w.])(\d{1,15}(?:\.\d{1,9})?)(?: / ([1-9]\d{0,8})\b)?", ast.unparse(parse(script))
    )
    pairs = ((Fraction(top), Fraction(bottom or 1)) for top, bottom in written)
    return {n for top, bottom in pairs for n in ([top / bottom] if top < bottom else [top, bottom])}
