"""Plays one game: talk first, then the moves. The referee knows seats, and nothing of who sits there."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from ludolog.agents.transcript import MAX_TRIES, Entry, Seat, Unreadable, one_line
from ludolog.errors import InputError, TooLargeError
from ludolog.game import Chance, Decision, Game, History, Move, Outcome, Payoffs, Profile, show
from ludolog.tasks import NEVER, CancelToken, Listener, ignore

MAX_TALK = 4
MAX_OUTCOMES = 10_000


@dataclass(frozen=True)
class Remark:
    player: int
    text: str


@dataclass(frozen=True)
class View:
    """All that one player knows: the rules, what was said, and where in the game they may be."""

    game: Game
    player: int
    talk: tuple[Remark, ...] = ()
    positions: tuple[History, ...] = ()
    """The nodes that the player cannot tell apart. There are none while the players talk."""
    past: Sequence[Profile] = ()
    """The earlier rounds of a repeated game, oldest first."""
    complaint: str = ""
    """Why this player's last try at this move was not allowed."""

    @property
    def node(self) -> Decision:
        """The first of `positions`, which need not be where the game really is."""
        node = self.game.node_at(self.positions[0])
        assert isinstance(node, Decision)
        return node

    def known_moves(self) -> list[Move]:
        """The moves so far that are the same wherever the player may be."""
        first, *others = (self.game.moves(history) for history in self.positions)
        return [move for i, move in enumerate(first) if all(way[i : i + 1] == (move,) for way in others)]


class Player(Protocol):
    def speak(self, view: View) -> str:
        """A message to the other players; empty to say nothing."""

    def move(self, view: View) -> int:
        """An index into `view.node.actions`."""


@dataclass(frozen=True)
class Play:
    history: History
    payoffs: Payoffs | None
    """None if a player gave no legal move, which ends the game with no outcome."""
    illegal_tries: int


class Referee:
    def __init__(self, game: Game) -> None:
        if game.outcome_count > MAX_OUTCOMES:
            raise TooLargeError(
                f"The arena plays games of up to {MAX_OUTCOMES:,} outcomes. Use a smaller one."
            )
        self._game = game
        alike: dict[tuple[int, str], list[History]] = {}
        for history, node in game.walk():
            if isinstance(node, Decision) and node.information_set is not None:
                alike.setdefault((node.player, node.information_set), []).append(history)
        self._alike = {key: tuple(histories) for key, histories in alike.items()}
        self._hides_moves = any(len(histories) > 1 for histories in alike.values())

    def play(
        self,
        players: Sequence[Player],
        rng: random.Random,
        *,
        talk: int = 0,
        first: int = 0,
        past: Sequence[Profile] = (),
        cancel: CancelToken = NEVER,
        on_event: Listener = ignore,
    ) -> Play:
        """In each of `talk` rounds every player speaks once, beginning with `first`. `rng` plays chance."""
        game = self._game
        if not 0 <= talk <= MAX_TALK:
            raise InputError(f"There can be 0 to {MAX_TALK} rounds of talk. Choose a number in that range.")
        seats = [Seat(index, name, on_event) for index, name in enumerate(game.players)]
        remarks: tuple[Remark, ...] = ()
        for turn in range(first, first + talk * len(seats)):
            cancel.check()
            seat = seats[turn % len(seats)]
            if text := one_line(players[seat.index].speak(View(game, seat.index, remarks, past=past))):
                remarks = (*remarks, Remark(seat.index, text))
                seat.post("say", text)

        history: History = ()
        node, illegal_tries = game.root, 0
        while not isinstance(node, Outcome):
            if isinstance(node, Chance):
                index = rng.choices(range(len(node.actions)), [float(p) for p in node.probabilities])[0]
                on_event(Entry("move", None, "Chance", node.actions[index], self._hides_moves, (index,)))
            else:
                view = View(game, node.player, remarks, self._positions(history, node), past)
                chosen, failed = _legal_move(players[node.player], view, seats[node.player], cancel)
                illegal_tries += failed
                if chosen is None:
                    on_event(Entry("result", None, "", f"{game.players[node.player]} gave no legal move."))
                    return Play(history, None, illegal_tries)
                index = chosen
                seats[node.player].post("move", node.actions[index], (index,), private=self._hides_moves)
            history, node = (*history, index), node.children[index]
        text = f"{describe_moves(game, game.moves(history))}. {describe_payoffs(game, node.payoffs)}."
        on_event(Entry("result", None, "", text, data=history))
        return Play(history, node.payoffs, illegal_tries)

    def _positions(self, history: History, node: Decision) -> tuple[History, ...]:
        return (history,) if node.information_set is None else self._alike[node.player, node.information_set]


def _legal_move(player: Player, view: View, seat: Seat, cancel: CancelToken) -> tuple[int | None, int]:
    """The move, if there is one within `MAX_TRIES`, and how many tries failed."""
    actions = view.node.actions
    for failed in range(MAX_TRIES):
        cancel.check()
        try:
            index = player.move(view)
        except Unreadable as error:
            complaint = str(error)
        else:
            if 0 <= index < len(actions):
                return index, failed
            complaint = f"That is not one of: {', '.join(actions)}."
        seat.post("illegal", complaint, private=True)
        view = replace(view, complaint=complaint)
    return None, MAX_TRIES


def describe_moves(game: Game, moves: Sequence[Move]) -> str:
    """Such as "Ann plays stag, Bo plays hare"."""
    return ", ".join(
        f"chance picks {move.action}"
        if move.player is None
        else f"{game.players[move.player]} plays {move.action}"
        for move in moves
    )


def describe_payoffs(game: Game, payoffs: Payoffs) -> str:
    return ", ".join(
        f"{name} gets {show(payoff)}" for name, payoff in zip(game.players, payoffs, strict=True)
    )
