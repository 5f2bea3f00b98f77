"""Gambit's format for game trees."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from operator import add

from ludolog.errors import TooLargeError
from ludolog.game.gambit import Tokens, distinct_names, name_list, payoff_list, quoted, read_header
from ludolog.game.tree import Chance, Decision, Game, Node, Outcome, Payoffs
from ludolog.tasks import NEVER, CancelToken

MAX_NODES = 1_000_000
MAX_DEPTH = 2_000

_ROUNDING = Fraction(1, 100_000)
_LARGEST_ROUNDED_DENOMINATOR = 100


@dataclass(eq=False)
class _InformationSet:
    """`player` is None for chance."""

    player: int | None
    number: int
    actions: tuple[str, ...]
    probabilities: tuple[Fraction, ...]
    members: int = 0


@dataclass
class _Reader:
    tokens: Tokens
    player_count: int
    sets: dict[tuple[int | None, int], _InformationSet] = field(default_factory=dict)
    outcomes: dict[int, Payoffs] = field(default_factory=dict)

    def nodes(self) -> list[_InformationSet | Payoffs]:
        """The tree with parents first. Outcomes of inner nodes are added to the leaves below them."""
        found: list[_InformationSet | Payoffs] = []
        pending: list[tuple[int, Payoffs | None]] = [(0, None)]
        while pending:
            depth, earned = pending.pop()
            if len(found) >= MAX_NODES or depth > MAX_DEPTH:
                raise self.tokens.error(
                    f"The tree is past the limit of {MAX_NODES:,} nodes or {MAX_DEPTH:,} moves in a row."
                )
            information_set = self._node()
            if paid := self._outcome():
                earned = tuple(map(add, earned, paid)) if earned else paid
            if information_set:
                pending.extend([(depth + 1, earned)] * len(information_set.actions))
            found.append(information_set or earned or (Fraction(0),) * self.player_count)
        if self.tokens.next:
            raise self.tokens.unexpected("the end of the file, since every action has its node")
        return found

    def _node(self) -> _InformationSet | None:
        kind = self.tokens.next.lower()
        if kind not in ("p", "c", "t"):
            raise self.tokens.unexpected("a node (p, c or t)")
        self.tokens.take()
        self.tokens.string("the node's name")
        if kind == "t":
            return None
        if kind == "c":
            return self._information_set(None)
        start = self.tokens.offset
        player = self.tokens.whole_number("the number of a player")
        if not 1 <= player <= self.player_count:
            raise self.tokens.error(f"There is no player {player}. Use 1 to {self.player_count}.", start)
        return self._information_set(player - 1)

    def _information_set(self, player: int | None) -> _InformationSet:
        start = self.tokens.offset
        number = self.tokens.whole_number("the number of an information set")
        self.tokens.optional_string()
        known = self.sets.get((player, number))
        if self.tokens.next == "{":
            actions, probabilities = self._lottery() if player is None else (self.tokens.names("action"), ())
            given = _InformationSet(player, number, distinct_names(actions), probabilities)
            known = self.sets.setdefault((player, number), given)
            if (known.actions, known.probabilities) != (given.actions, given.probabilities):
                raise self.tokens.error(
                    f"Information set {number} had other actions above. List the same, or use a new number.",
                    start,
                )
        if known is None:
            raise self.tokens.error(f"Information set {number} is new here, so list its actions.", start)
        known.members += 1
        return known

    def _lottery(self) -> tuple[list[str], tuple[Fraction, ...]]:
        start, actions, written = self.tokens.offset, [], []
        self.tokens.take()
        while not self.tokens.skip("}"):
            actions.append(self.tokens.string("'}' or the name of a move of chance"))
            written.append(self.tokens.number("a probability"))
        for probabilities in (written, map(_unrounded, written)):
            values = tuple(probabilities)
            if sum(values) == 1 and min(values) >= 0:
                return actions, values
        raise self.tokens.error(
            "These probabilities must add up to 1, and none may be negative. Write thirds as 1/3.", start
        )

    def _outcome(self) -> Payoffs | None:
        start = self.tokens.offset
        number = self.tokens.whole_number("the number of an outcome, or 0 for none")
        self.tokens.optional_string()
        if self.tokens.skip("{"):
            payoffs = self.tokens.payoffs(self.player_count)
            if number == 0 and any(payoffs):
                raise self.tokens.error("Outcome 0 means no payoffs. Number this one from 1.", start)
            if self.outcomes.setdefault(number, payoffs) != payoffs:
                raise self.tokens.error(f"Outcome {number} had other payoffs above. Use a new number.", start)
        if number and number not in self.outcomes:
            raise self.tokens.error(f"Outcome {number} is new here, so give its payoffs in braces.", start)
        return self.outcomes.get(number)


def _unrounded(probability: Fraction) -> Fraction:
    """Older Gambit saved a third as 0.333333."""
    simple = probability.limit_denominator(_LARGEST_ROUNDED_DENOMINATOR)
    return simple if abs(simple - probability) <= _ROUNDING else probability


def read_efg(text: str, file_name: str = "The .efg file") -> tuple[Game, str]:
    """The game and the file's comment."""
    tokens = Tokens(text, file_name)
    title, players = read_header(tokens, "EFG", 2)
    comment = tokens.optional_string()
    built: list[Node] = []
    for entry in reversed(_Reader(tokens, len(players)).nodes()):
        if isinstance(entry, tuple):
            built.append(Outcome(entry))
            continue
        children = tuple(built.pop() for _ in entry.actions)
        if entry.player is None:
            built.append(Chance(entry.actions, entry.probabilities, children))
        else:
            name = str(entry.number) if entry.members > 1 else None
            built.append(Decision(entry.player, entry.actions, children, name))
    return Game(players, built[0], title), comment


def write_efg(game: Game, comment: str = "", *, cancel: CancelToken = NEVER) -> str:
    _check_size(game)
    lines = [f"EFG 2 R {quoted(game.title)} {name_list(game.players)}", quoted(comment), ""]
    counts: Counter[int | str] = Counter()
    set_numbers: dict[tuple[int, str | None], int] = {}

    def next_number(series: int | str) -> int:
        counts[series] += 1
        return counts[series]

    for _, node in game.walk():
        cancel.check()
        if isinstance(node, Outcome):
            lines.append(f't "" {next_number("outcome")} "" {{ {payoff_list(node.payoffs)} }}')
        elif isinstance(node, Chance):
            moves = zip(node.actions, node.probabilities, strict=True)
            listed = " ".join(f"{quoted(action)} {probability}" for action, probability in moves)
            lines.append(f'c "" {next_number("chance")} "" {{ {listed} }} 0')
        else:
            key = (node.player, node.information_set)
            if node.information_set is None or key not in set_numbers:
                set_numbers[key] = next_number(node.player)
            lines.append(f'p "" {node.player + 1} {set_numbers[key]} "" {name_list(node.actions)} 0')
    return "\n".join(lines) + "\n"


def _check_size(game: Game) -> None:
    sizes: dict[Node, int] = {}
    for node in game.nodes:
        sizes[node] = 1 if isinstance(node, Outcome) else 1 + sum(sizes[child] for child in node.children)
    if sizes[game.root] > MAX_NODES:
        raise TooLargeError(
            f"The tree has {sizes[game.root]:,} nodes, and an .efg file is limited to {MAX_NODES:,}. "
            "Share the .pl program instead."
        )
