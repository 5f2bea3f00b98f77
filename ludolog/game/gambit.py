"""What Gambit's .efg and .nfg formats share: tokens, the header, names and numbers."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

from ludolog.diagnostics import line_and_column
from ludolog.errors import InputError
from ludolog.game.numbers import exact, show
from ludolog.game.tree import Game, Outcome, Payoffs
from ludolog.wording import listed

MAX_PLAYERS = 100

# Commas are optional everywhere, so they count as white space. A lone quote is an unclosed string.
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}"]|[^\s,{}"\ufeff\x1a]+', re.DOTALL)
_ESCAPED = re.compile(r'\\(["\\])')
# Gambit keeps a backslash before a letter as it is, and comments often hold LaTeX.
_NEEDS_ESCAPE = re.compile(r'"|\\(?=["\\]|\Z)')
# No Gambit since 16.7 takes these in a label. Only 16.7 refuses all that is not ASCII too.
_BAD_SPACING = re.compile(r"^\s|\s\s|\s$|[\x00-\x1f\x7f-\x9f]")
_NAMES_SHOWN = 5
_WHOLE_NUMBER = re.compile(r"[0-9]{1,12}")


class Tokens:
    """A cursor over a Gambit file. `next` is the token ahead, and is empty at the end."""

    def __init__(self, text: str, file_name: str) -> None:
        self._text, self._file_name = text, file_name
        self._matches = _TOKEN.finditer(text)
        self._numbers: dict[str, Fraction] = {}
        self.next, self.offset = "", 0
        self.take()

    def take(self) -> str:
        taken, match = self.next, next(self._matches, None)
        self.next, self.offset = (match[0], match.start()) if match else ("", len(self._text))
        if self.next == '"':
            raise self.error("This quotation mark is never closed. Look for a missing one here or above.")
        return taken

    def error(self, message: str, offset: int | None = None) -> InputError:
        line, column = line_and_column(self._text, self.offset if offset is None else offset)
        return InputError(f"{self._file_name}, line {line}, column {column}: {message}")

    def unexpected(self, wanted: str) -> InputError:
        if not self.next:
            return self.error(f"The file ends where {wanted} should be. It may have been cut short.")
        hint = ' Use straight quotes (").' if self.next[0] in "“”„'‘" else ""
        return self.error(f"Expected {wanted}, but found {self.next[:30]!r}.{hint}")

    def skip(self, token: str) -> bool:
        found = self.next == token
        if found:
            self.take()
        return found

    def expect(self, token: str, wanted: str) -> None:
        if not self.skip(token):
            raise self.unexpected(wanted)

    def optional_string(self) -> str:
        return _ESCAPED.sub(r"\1", self.take()[1:-1]) if self.next.startswith('"') else ""

    def string(self, wanted: str) -> str:
        if not self.next.startswith('"'):
            raise self.unexpected(f"{wanted} in quotes")
        return self.optional_string()

    def whole_number(self, wanted: str) -> int:
        if not _WHOLE_NUMBER.fullmatch(self.next):
            raise self.unexpected(wanted)
        return int(self.take())

    def number(self, wanted: str) -> Fraction:
        if self.next not in self._numbers:
            try:
                self._numbers[self.next] = exact(self.next.replace("–", "-"))
            except InputError:
                raise self.unexpected(f"{wanted}, such as 3, -0.5 or 2/3") from None
        return self._numbers[self.take()]

    def names(self, what: str) -> list[str]:
        """A list in braces that is not empty."""
        self.expect("{", f"'{{' and the name of each {what}")
        found = [self.string(f"the name of the first {what}")]
        while not self.skip("}"):
            found.append(self.string(f"'}}' or the name of the next {what}"))
        return found

    def payoffs(self, player_count: int) -> Payoffs:
        """One number for each player, and the brace that closes them."""
        start, values = self.offset, []
        while not self.skip("}"):
            values.append(self.number("'}' or a payoff"))
        if len(values) != player_count:
            raise self.error(
                f"This outcome has {len(values)} payoffs, but there are {player_count} players. "
                "Give one each; a comma separates payoffs, so write 1200 and 0.5, not 1,200 and 0,5.",
                start,
            )
        return tuple(values)


def read_header(tokens: Tokens, kind: str, version: int) -> tuple[str, tuple[str, ...]]:
    """The title and the players."""
    if tokens.next.upper() != kind:
        raise tokens.unexpected(f"'{kind} {version} R', which starts a Gambit .{kind.lower()} file")
    tokens.take()
    tokens.expect(str(version), f"the format's version {version}, the only one that Ludolog reads")
    if not (tokens.skip("R") or tokens.skip("D")):
        raise tokens.unexpected("the letter R")
    title = tokens.string("the game's title")
    players = tokens.names("player")
    if len(players) > MAX_PLAYERS:
        raise tokens.error(f"The game has more than the limit of {MAX_PLAYERS} players.")
    return title, distinct_names(players, "Player ")


def distinct_names(names: Sequence[str], blank_prefix: str = "") -> tuple[str, ...]:
    """Gambit allows blank and repeated names; a program cannot tell them apart, so they are numbered."""
    taken, result = set(names), dict[str, None]()
    for position, name in enumerate(names, 1):
        if not name.strip() or name in result:
            name = f"{name} ({position})" if name.strip() else f"{blank_prefix}{position}"
            while name in taken:
                name += "'"
            taken.add(name)
        result[name] = None
    return tuple(result)


def name_warnings(game: Game, *, with_actions: bool = True) -> list[str]:
    """What Gambit would refuse in the names of a game that is written for it."""
    inner = (node for node in game.nodes if with_actions and not isinstance(node, Outcome))
    names = dict.fromkeys([*game.players, *(action for node in inner for action in node.actions)])

    def some(found: list[str]) -> str:
        more = [f"{len(found) - _NAMES_SHOWN:,} more"] * (len(found) > _NAMES_SHOWN)
        return listed([*map(repr, found[:_NAMES_SHOWN]), *more])

    warnings = []
    if spaced := [name for name in names if _BAD_SPACING.search(name)]:
        warnings.append(
            "Gambit 16.7 and later will refuse this file: a name may have only single spaces, "
            f"between words. Rename {some(spaced)}."
        )
    if accented := [name for name in names if not name.isascii()]:
        warnings.append(
            "Gambit 16.7 will refuse this file, since it takes only ASCII in names. "
            f"Rename {some(accented)}, or use Gambit 17."
        )
    return warnings


def quoted(text: str) -> str:
    return '"' + _NEEDS_ESCAPE.sub(r"\\\g<0>", text) + '"'


def name_list(names: Iterable[str]) -> str:
    return "{ " + " ".join(map(quoted, names)) + " }"


def payoff_list(payoffs: Payoffs, separator: str = ", ") -> str:
    return separator.join(map(show, payoffs))
