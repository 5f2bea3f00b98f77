"""Commands on a node of the tree."""

from functools import partial
from itertools import islice

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from ludolog.analysis.phrases import action_name, player_name
from ludolog.errors import InputError
from ludolog.game import Chance, Decision, Game, History, Outcome, edits, show
from ludolog.game.edits import Edit, Mover
from ludolog.game.edits.names import player_as_written
from ludolog.game.edits.nodes import move_at
from ludolog.game.layout import shortened
from ludolog.gui.pages.edit.origins import actions_to
from ludolog.gui.pages.edit.structure.editor import GameEditor, actions_in, filled, probabilities_in
from ludolog.gui.pages.edit.structure.game_commands import ask_for_action
from ludolog.gui.pages.edit.structure.menus import GameCommand, Item, Submenu, action_text, mover_text
from ludolog.gui.pages.edit.structure.renaming import NamedAction, ask_for_names
from ludolog.gui.views.marks import moves_in_words
from ludolog.gui.widgets.controls import text_field

_MOST_LISTED = 40


def tree_commands(editor: GameEditor, game: Game, at: History) -> list[Item]:
    node = game.node_at(at)
    ends = isinstance(node, Outcome)
    verb, where = ("Add", "") if ends else ("Insert", " before this")
    items: list[Item] = [
        *([GameCommand("Edit the payoffs", editor.pane.tree.edit_selected, "Return")] if ends else []),
        GameCommand("Rename…", partial(rename_at, editor, game, at), "F2"),
        None,
        GameCommand(f"{verb} a move{where}…", partial(_ask_for_move, editor, game, at), "Ins"),
        GameCommand(f"{verb} a chance move{where}…", partial(_ask_for_chance, editor, game, at), "C"),
    ]
    if not isinstance(node, Outcome):
        items += _on_move(editor, game, at, node)
    return [
        *items,
        None,
        *_on_branch(editor, game, at),
        GameCommand("Copy the subtree", partial(_copy, editor, game, at), "Ctrl+C"),
        GameCommand(
            "Paste the subtree here", partial(_paste, editor, at), "Ctrl+V", editor.copied is not None
        ),
    ]


def rename_at(editor: GameEditor, game: Game, at: History) -> None:
    """A move's player and actions. At an outcome, the action that leads to it."""
    node = game.node_at(at)
    if isinstance(node, Outcome):
        last = [NamedAction(at[:-1], move.action) for move in game.moves(at)[-1:]]
        ask_for_names(editor, game, last or range(len(game.players)))
    else:
        player = [node.player] if isinstance(node, Decision) else []
        ask_for_names(
            editor, game, [*player, *(NamedAction(at, name) for name in node.actions[:_MOST_LISTED])]
        )


def _on_move(editor: GameEditor, game: Game, at: History, node: Decision | Chance) -> list[Item]:
    def step(text: str, done: str, edit: Edit, key: str = "", *, enabled: bool = True) -> GameCommand:
        return GameCommand(text, partial(editor.change, done, edit), key, enabled)

    movers: list[Mover] = [*range(len(game.players)), None]
    who = [
        step(
            mover_text(game, m),
            "Changed who moves.",
            partial(edits.set_mover, history=at, mover=m),
            enabled=m != edits.mover_of(node),
        )
        for m in movers
    ]
    kept = [
        step(
            f"Keep what follows {action_text(name)}",
            "Deleted the move.",
            partial(edits.delete_move, history=at, keep=index),
        )
        for index, name in enumerate(node.actions[:_MOST_LISTED])
    ]
    end = step("End the game here", "Deleted the subtree.", partial(edits.end_at, history=at), "Alt+Del")
    items: list[Item] = [
        GameCommand("Add an action…", partial(ask_for_action, editor, game, at), "Alt+Ins"),
        Submenu("Who moves", who),
        Submenu("Delete the move", [*kept, end]),
        None,
    ]
    if isinstance(node, Chance):
        return [*items, GameCommand("Probabilities…", partial(_ask_for_probabilities, editor, at, node), "P")]
    joined = set(edits.information_set(game, at))
    others = (
        other
        for other in edits.moves_of(game, node.player)
        if other not in joined and len(move_at(game, other).actions) == len(node.actions)
    )
    joins = [
        step(
            shortened(moves_in_words(game, other), 80) or "The start",
            "Joined them.",
            partial(edits.join, places=[at, other]),
        )
        for other in islice(others, _MOST_LISTED)
    ]
    split = partial(edits.split, places=[at])
    return [
        *items,
        Submenu("Join into an information set with", joins),
        step("Split from its information set", "Split it off.", split, "S", enabled=len(joined) > 1),
    ]


def _on_branch(editor: GameEditor, game: Game, at: History) -> list[Item]:
    if not at:
        return []
    parent, index = at[:-1], at[-1]
    actions = move_at(game, parent).actions
    text, removal = (
        action_text(actions[index]),
        partial(edits.remove_action, places=[parent], name=actions[index]),
    )
    remove = partial(editor.change, f"Removed {text}.", removal, lambda _: parent)
    items: list[Item] = [GameCommand(f"Remove the branch {text}", remove, "Del", len(actions) > 1)]
    for way, position in (("Up", index - 1), ("Down", index + 1)):
        move = partial(edits.move_action, places=[parent], name=actions[index], position=position)
        run = partial(editor.change, f"Moved {text}.", move, partial(_sibling, at, position))
        items.append(
            GameCommand(f"Move the branch {way.lower()}", run, f"Alt+{way}", 0 <= position < len(actions))
        )
    return items


def _sibling(at: History, position: int, _: Game) -> History:
    return (*at[:-1], position)


def _where(game: Game, at: History) -> tuple[QCheckBox, list[tuple[str, QWidget]]]:
    every = QCheckBox("After every outcome, not only this one")
    return every, [("", every)] if isinstance(game.node_at(at), Outcome) and at else []


def _places(game: Game, at: History, everywhere: bool) -> list[History]:
    return [history for history, _ in game.outcomes()] if everywhere else [at]


def _ask_for_move(editor: GameEditor, game: Game, at: History) -> None:
    names, who = [player_name(name) for name in game.players], QComboBox(editable=True)
    who.addItems(names)
    earlier = [move.player for move in game.moves(at) if move.player is not None]
    who.setCurrentIndex((earlier[-1] + 1) % len(names) if earlier else 0)
    actions, (every, scope) = text_field("Actions", "accept, refuse"), _where(game, at)

    def read() -> Edit:
        name, own, everywhere = who.currentText().strip(), actions_in(actions.text()), every.isChecked()

        def edit(game: Game) -> Game:
            mover = next(
                (p for p, known in enumerate(names) if known.casefold() == name.casefold()), len(names)
            )
            paid = edits.add_player(game, player_as_written(name)) if mover == len(names) else game
            return edits.insert_move(paid, _places(game, at, everywhere), mover, own)

        return edit

    advice = "Each action leads to a copy of what is here. Type a new name to add a player."
    editor.ask("A new move", [("Actions", actions), ("Who moves", who), *scope], read, advice)


def _ask_for_chance(editor: GameEditor, game: Game, at: History) -> None:
    actions, odds = text_field("Chance picks", "sun, rain"), text_field("Probabilities", "equally likely")
    every, scope = _where(game, at)

    def read() -> Edit:
        places, own = _places(game, at, every.isChecked()), actions_in(actions.text())
        return partial(
            edits.insert_move,
            places=places,
            mover=None,
            actions=own,
            probabilities=probabilities_in(odds.text()),
        )

    advice = "Each leads to a copy of what is here. Write probabilities such as 0.9, 0.1 or 1/3, 2/3."
    editor.ask(
        "A new chance move", [("Chance picks", actions), ("Probabilities", odds), *scope], read, advice
    )


def _ask_for_probabilities(editor: GameEditor, at: History, node: Chance) -> None:
    odds = filled("Probabilities", ", ".join(map(show, node.probabilities)))

    def read() -> Edit:
        return partial(edits.set_probabilities, places=[at], probabilities=probabilities_in(odds.text()))

    advice = f"One for each of: {shortened(', '.join(map(action_name, node.actions)), 400)}."
    editor.ask("Probabilities", [("Probabilities", odds)], read, advice)


def _copy(editor: GameEditor, game: Game, at: History) -> None:
    editor.copied = actions_to(game, at)


def _paste(editor: GameEditor, at: History) -> None:
    """The source is known by its actions, which still lead there after other edits."""
    actions = editor.copied or ()

    def edit(game: Game) -> Game:
        source: History = ()
        for action in actions:
            node = game.node_at(source)
            if isinstance(node, Outcome) or action not in node.actions:
                raise InputError("The subtree that was copied is no longer there. Copy it again.")
            source = (*source, node.actions.index(action))
        return edits.copy_subtree(game, source, at)

    editor.change("Pasted the subtree.", edit)
