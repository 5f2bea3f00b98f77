"""Whether two games mean the same, whatever their names and the order of their players and actions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from ludolog.analysis.compare.plays import same_plays
from ludolog.analysis.compare.search import Alignment, AlignmentSearch, Meeting, Mismatch, Part, Values
from ludolog.analysis.compare.stages import CHANCE, Mover, Staged, staged
from ludolog.analysis.phrases import history_phrase, listed, player_name
from ludolog.game import Chance, Decision, Game, History, Outcome, Payoffs, show
from ludolog.tasks import NEVER, CancelToken

Relation = Literal["same", "same_order", "different"]
DifferenceKind = Literal["players", "timing", "information", "actions", "chance", "payoffs"]

MAX_DIFFERENCES = 1000
_STEPS_TO_DECIDE = 100_000
_STEPS_TO_EXPLAIN = 5_000


@dataclass(frozen=True)
class Difference:
    kind: DifferenceKind
    first_history: History
    second_history: History
    """Where it is in each game: an outcome for "payoffs", and otherwise the node at which they part."""
    where: str
    first: str
    second: str

    def sentence(self, first_name: str = "the first game", second_name: str = "the second") -> str:
        return f"{self.where}: {self.first} in {first_name}, but {self.second} in {second_name}."


@dataclass(frozen=True)
class GameComparison:
    relation: Relation
    """With "same_order", each player ranks the outcomes alike in both games, with other numbers."""
    differences: tuple[Difference, ...] = ()
    """Under the closest alignment found; at most `MAX_DIFFERENCES`."""
    certain: bool = True
    """False if the search was cut short, so that the games might be more alike than `relation` says."""


@dataclass(frozen=True)
class Cell:
    """An outcome of both games. Both payoffs are in the order of the first game's players."""

    first_history: History
    second_history: History
    first: Payoffs
    second: Payoffs


@dataclass(frozen=True)
class Overlay:
    """One way to lay the second game over the first."""

    cells: Sequence[Cell]
    structure: Sequence[Difference]
    """The differences that are not in payoffs."""
    players: Sequence[int] = ()
    """For each player of the first game, the player of the second."""


def compare_games(
    first: Game, second: Game, *, use_names: bool = True, cancel: CancelToken = NEVER
) -> GameComparison:
    """Names count where they can be matched, so that cooperate and defect exchanged is a difference."""
    by_stages = _compare_stages(first, second, use_names, cancel)
    nodes = (*first.nodes, *second.nodes)
    has_chance = any(isinstance(node, Chance) for node in nodes)
    hides_moves = any(isinstance(node, Decision) and node.information_set is not None for node in nodes)
    if not has_chance and (by_stages.relation != "different" or not hides_moves):
        return by_stages
    # Such games can be laid out in many ways, and stages see only one.
    same = same_plays(first, second, use_names=use_names, cancel=cancel)
    if same:
        return GameComparison("same")
    if same is False and by_stages.relation == "same":
        draws = "each draw has its own results", "the draws are exchanged"
        return GameComparison("different", (Difference("chance", (), (), "By their names", *draws),))
    return by_stages


def _compare_stages(first: Game, second: Game, use_names: bool, cancel: CancelToken) -> GameComparison:
    certain = True
    if len(first.players) == len(second.players):
        games = staged(first), staged(second)
        relations: tuple[Relation, ...] = ("same", "same_order")
        for relation in relations:
            values = _amounts(games) if relation == "same" else (_ranks(games[0]), _ranks(games[1]))
            search = AlignmentSearch(
                games, values, exact=True, use_names=use_names, spare_steps=_STEPS_TO_DECIDE, cancel=cancel
            )
            if found := next(search.alignments(), None):
                differences = (
                    () if relation == "same" else _differences(first, _overlay(first, second, found))
                )
                return GameComparison(relation, differences, certain)
            certain = certain and not search.exhausted
    closest = closest_overlay(first, second, count_unequal_payoffs, use_names=use_names, cancel=cancel)
    return GameComparison("different", _differences(first, closest), certain)


def closest_overlay(
    first: Game,
    second: Game,
    count_faults: Callable[[Overlay], int],
    *,
    use_names: bool = True,
    cancel: CancelToken = NEVER,
) -> Overlay:
    """Of the overlays that a bounded search finds, the one closest in structure, then with fewest faults."""
    best, fewest = None, (0, 0)
    for overlay in _overlays(first, second, use_names, cancel):
        faults = (len(overlay.structure), count_faults(overlay))
        if best is None or faults < fewest:
            best, fewest = overlay, faults
        if faults == (0, 0):
            break
    names = (", ".join(game.players) for game in (first, second))
    return best or Overlay((), [Difference("players", (), (), "Players", *names)])


def count_unequal_payoffs(overlay: Overlay) -> int:
    return sum(a != b for cell in overlay.cells for a, b in zip(cell.first, cell.second, strict=True))


def group_games(games: Sequence[Game], *, cancel: CancelToken = NEVER) -> list[list[int]]:
    """The indices of games that are the same as each other, the largest group first."""
    groups: list[list[int]] = []
    for index, game in enumerate(games):
        for group in groups:
            if compare_games(games[group[0]], game, cancel=cancel).relation == "same":
                group.append(index)
                break
        else:
            groups.append([index])
    return sorted(groups, key=len, reverse=True)


def payoffs_in_words(payoffs: Payoffs) -> str:
    return f"({', '.join(map(show, payoffs))})"


def _overlays(first: Game, second: Game, use_names: bool, cancel: CancelToken) -> Iterator[Overlay]:
    if len(first.players) == len(second.players):
        games = staged(first), staged(second)
        search = AlignmentSearch(
            games,
            _amounts(games),
            exact=False,
            use_names=use_names,
            spare_steps=_STEPS_TO_EXPLAIN,
            cancel=cancel,
        )
        for alignment in search.alignments():
            yield _overlay(first, second, alignment)


def _outcomes(game: Staged) -> list[Outcome]:
    return [part for part in game.parts if isinstance(part, Outcome)]


def _amounts(games: tuple[Staged, Staged]) -> tuple[Values, Values]:
    numbers: dict[tuple[int, int], int] = {}

    def number(payoff: Fraction) -> int:
        return numbers.setdefault(payoff.as_integer_ratio(), len(numbers))

    first, second = ({end: tuple(map(number, end.payoffs)) for end in _outcomes(game)} for game in games)
    return first, second


def _ranks(game: Staged) -> Values:
    ends = _outcomes(game)
    columns = []
    for player in range(len(game.game.players)):
        ratios = [end.payoffs[player].as_integer_ratio() for end in ends]
        ordered = sorted(set(ratios), key=lambda ratio: ratio[0] if ratio[1] == 1 else Fraction(*ratio))
        rank = {ratio: place for place, ratio in enumerate(ordered)}
        columns.append([rank[ratio] for ratio in ratios])
    return dict(zip(ends, zip(*columns, strict=True), strict=True))


def _overlay(first: Game, second: Game, alignment: Alignment) -> Overlay:
    def cell(at: Meeting) -> Cell:
        assert isinstance(at.first, Outcome) and isinstance(at.second, Outcome)
        theirs = tuple([at.second.payoffs[player] for player in alignment.players])
        return Cell(at.first_history, at.second_history, at.first.payoffs, theirs)

    structure = [_explained(first, second, mismatch) for mismatch in alignment.mismatches[:MAX_DIFFERENCES]]
    return Overlay([cell(at) for at in alignment.outcomes], structure, alignment.players)


def cell_difference(first: Game, cell: Cell) -> Difference:
    where = f"When {history_phrase(first, cell.first_history)}" if cell.first_history else "At the end"
    payoffs = map(payoffs_in_words, (cell.first, cell.second))
    return Difference("payoffs", cell.first_history, cell.second_history, where, *payoffs)


def _differences(first: Game, overlay: Overlay) -> tuple[Difference, ...]:
    unequal = [cell for cell in overlay.cells if cell.first != cell.second]
    room = MAX_DIFFERENCES - len(overlay.structure)
    return (*overlay.structure, *(cell_difference(first, cell) for cell in unequal[:room]))


def _explained(first: Game, second: Game, mismatch: Mismatch) -> Difference:
    at, kind = mismatch.at, mismatch.kind
    if mismatch.movers:
        ours, theirs = _choice(first, mismatch.movers[0], kind), _choice(second, mismatch.movers[1], kind)
    else:
        ours, theirs = _turn(first, at.first), _turn(second, at.second)
    if ours == theirs and kind == "information":
        theirs = "other histories look alike"
    where = f"After {history_phrase(first, at.first_history)}" if at.first_history else "At the start"
    return Difference(kind, at.first_history, at.second_history, where, ours, theirs)


def _who(game: Game, player: int) -> str:
    return "chance" if player == CHANCE else player_name(game.players[player])


def _turn(game: Game, part: Part) -> str:
    if isinstance(part, Outcome):
        return "the game ends"
    names = [_who(game, mover.player) for mover in part.movers]
    return f"{listed(names)} move at the same time" if len(names) > 1 else f"{names[0]} moves alone"


def _choice(game: Game, mover: Mover, kind: DifferenceKind) -> str:
    who = _who(game, mover.player)
    if kind == "information":
        return f"{who} {'knows' if mover.information_set is None else 'does not know'} all that has happened"
    if kind == "chance":
        odds = zip(mover.actions, mover.probabilities, strict=True)
        return "the odds are " + ", ".join(f"{action} {show(probability)}" for action, probability in odds)
    shown = ", ".join(mover.actions[:12]) + (
        f" and {len(mover.actions) - 12} more" if mover.actions[12:] else ""
    )
    return f"{who} chooses from {shown}"
