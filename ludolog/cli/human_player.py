"""A person's seat at the terminal."""

import sys
from collections.abc import Sequence
from typing import Any

import click

from ludolog.agents.deal.raw import read_move
from ludolog.agents.deal.referee import SIDES, describe_values, objection
from ludolog.agents.person import TurnToDeal, TurnToMove, TurnToSpeak, YourTurn
from ludolog.agents.play.model_player import describable, describe_rules
from ludolog.agents.play.referee import View, describe_moves
from ludolog.agents.transcript import Unreadable
from ludolog.backends.reply_parsing import match_option
from ludolog.cli.output import say
from ludolog.errors import InputError

_DEAL_FORMS = "`accept`, `walk away`, or such as `take 1 book, 2 balls; a message`"


def take_turn(turn: YourTurn[Any]) -> None:
    """Ask until the answer is a legal one: a slip of the hand should not lose the game."""
    if isinstance(turn, TurnToSpeak):
        _introduce(turn.view)
        turn.answer(_read("Say something, or press Enter"))
    elif isinstance(turn, TurnToMove):
        _introduce(turn.view)
        if known := describe_moves(turn.view.game, turn.view.known_moves()):
            say(f"So far: {known}.")
        turn.answer(_read_action(turn.view.node.actions))
    elif isinstance(turn, TurnToDeal):
        _deal(turn)


def _introduce(view: View) -> None:
    has_spoken = any(remark.player == view.player for remark in view.talk)
    if not view.past and not has_spoken and describable(view.game):
        say(f"{describe_rules(view.game)}\nYou are {view.game.players[view.player]}.")


def _read_action(actions: Sequence[str]) -> int:
    numbers = [str(number) for number in range(1, len(actions) + 1)]
    listed = ", ".join(f"{number}) {action}" for number, action in zip(numbers, actions, strict=True))
    while True:  # bounded by the person's input, whose end raises
        text = _read(f"Your move: {listed}")
        if text in numbers and text not in actions:
            return numbers.index(text)
        if action := match_option(text, actions):
            return actions.index(action)


def _deal(turn: TurnToDeal) -> None:
    say(f"You are {SIDES[turn.view.side]}, and value {describe_values(turn.view.values)}.")
    while True:  # bounded by the person's input, whose end raises
        move_text, _, message = _read(f"Your move ({_DEAL_FORMS})").partition(";")
        try:
            move = read_move(f"Move: {move_text}\nMessage: {message}")
        except Unreadable:
            say("That is not a move.")
            continue
        if complaint := objection(move, turn.view):
            say(complaint)
        else:
            turn.answer(move)
            return


def _read(prompt: str) -> str:
    click.echo(f"{prompt}\n> ", nl=False, err=True)
    line = sys.stdin.readline()
    if not line:
        raise InputError("The input ended before the game did. Type your moves, or seat another agent.")
    return line.strip()
