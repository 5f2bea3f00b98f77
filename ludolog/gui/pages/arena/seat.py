"""Where the person at the window speaks, moves and makes offers."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QFrame, QHBoxLayout, QLineEdit, QSpinBox, QVBoxLayout, QWidget

from ludolog.agents.deal.referee import SIDES, DealMove, describe_values
from ludolog.agents.deal.rules import ITEMS, describe, worth
from ludolog.agents.person import TurnToDeal, TurnToMove, TurnToSpeak, YourTurn
from ludolog.agents.play.referee import describe_moves
from ludolog.agents.transcript import MAX_MESSAGE
from ludolog.analysis.phrases import counted
from ludolog.gui.widgets.basic import button, caption, label, set_role
from ludolog.gui.widgets.controls import DropDown, text_field

_MOST_BUTTONS = 4
_LONGEST_CAPTIONS = 48


class SeatPanel(QFrame):
    """Hidden until it is the person's turn. It offers legal moves only."""

    def __init__(self) -> None:
        super().__init__()
        set_role(self, "card")
        self.setAccessibleName("Your turn")
        self.turn: YourTurn[Any] | None = None
        self.prompt = label(role="heading", wrap=True)
        self._layout = QVBoxLayout(self)
        self._layout.addWidget(self.prompt)
        self._controls: QWidget | None = None
        self.hide()

    def ask(self, turn: YourTurn[Any]) -> None:
        self.dismiss()
        self.turn, self._controls = turn, QWidget()
        column = QVBoxLayout(self._controls)
        column.setContentsMargins(0, 0, 0, 0)
        if isinstance(turn, TurnToSpeak):
            first = self._ask_to_speak(turn, column)
        elif isinstance(turn, TurnToMove):
            first = self._ask_to_move(turn, column)
        else:
            assert isinstance(turn, TurnToDeal)
            first = self._ask_to_deal(turn, column)
        self._layout.addWidget(self._controls)
        self.show()
        first.setFocus()

    def dismiss(self) -> None:
        if self._controls:
            self._controls.setParent(None)
            self._controls.deleteLater()
        self.turn = self._controls = None
        self.hide()

    def _answering(self, answer: Callable[[], object]) -> Callable[[], None]:
        def send() -> None:
            if turn := self.turn:
                value = answer()
                self.dismiss()
                turn.answer(value)

        return send

    def _ask_to_speak(self, turn: TurnToSpeak, column: QVBoxLayout) -> QWidget:
        self.prompt.setText(f"You are {turn.view.game.players[turn.view.player]}. Talk binds nobody.")
        message = _message_box("Say something, or nothing")
        send = self._answering(message.text)
        message.returnPressed.connect(send)
        _add_row(column, message, button("Say", send, primary=True))
        return message

    def _ask_to_move(self, turn: TurnToMove, column: QVBoxLayout) -> QWidget:
        view, actions = turn.view, turn.view.node.actions
        known = describe_moves(view.game, view.known_moves())
        so_far = f" So far: {known}." if known else ""
        self.prompt.setText(f"You are {view.game.players[view.player]}.{so_far} Choose your move.")
        if len(actions) <= _MOST_BUTTONS and sum(map(len, actions)) <= _LONGEST_CAPTIONS:
            buttons = [button(caption(name), self._answering(_constant(i))) for i, name in enumerate(actions)]
            _add_row(column, *buttons)
            return buttons[0]
        choice = DropDown("Your move")
        choice.addItems(actions)
        _add_row(column, choice, button("Play", self._answering(choice.currentIndex), primary=True))
        return choice

    def _ask_to_deal(self, turn: TurnToDeal, column: QVBoxLayout) -> QWidget:
        view = turn.view
        offered = view.on_table.offer.shares[view.side] if view.on_table else None
        state = (
            f"You are offered {describe(offered)}: {counted(worth(offered, view.values), 'point')}."
            if offered
            else ""
        )
        who = f"You are {SIDES[view.side]}, and value {describe_values(view.values)}."
        self.prompt.setText(f"{who} {state or 'Make the first offer.'}")
        boxes = [QSpinBox() for _ in ITEMS]
        points = label(role="muted")

        def kept() -> tuple[int, ...]:
            return tuple(box.value() for box in boxes)

        def show_points() -> None:
            points.setText(counted(worth(kept(), view.values), "point"))

        for box, item, count, start in zip(boxes, ITEMS, view.counts, offered or view.counts, strict=True):
            box.setRange(0, count)
            box.setValue(start)
            box.setPrefix(f"{item}s: ")
            box.setAccessibleName(f"{item.capitalize()}s to keep")
            box.setEnabled(view.offers_left > 0)
            box.valueChanged.connect(show_points)
        show_points()
        message = _message_box("A message, if you like")
        offer = button(
            "Offer", self._answering(lambda: DealMove("offer", kept(), message.text())), primary=True
        )
        accept = button("Accept", self._answering(lambda: DealMove("accept", message=message.text())))
        leave = button("Walk away", self._answering(lambda: DealMove("leave", message=message.text())))
        offer.setEnabled(view.offers_left > 0)
        accept.setEnabled(offered is not None)
        _add_row(column, label("Keep"), *boxes, points)
        column.addWidget(message)
        _add_row(column, offer, accept, leave)
        return boxes[0] if view.offers_left else accept


def _constant(value: int) -> Callable[[], int]:
    return lambda: value


def _message_box(placeholder: str) -> QLineEdit:
    box = text_field("Your message", placeholder)
    box.setMaxLength(MAX_MESSAGE)
    return box


def _add_row(column: QVBoxLayout, *widgets: QWidget) -> None:
    row = QHBoxLayout()
    column.addLayout(row)
    for widget in widgets:
        row.addWidget(widget)
