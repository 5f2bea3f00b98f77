"""Commands on the whole game: its players, their timing, and patterns in the payoffs."""

from collections.abc import Sequence
from functools import partial

from ludolog.analysis.phrases import action_name
from ludolog.game import Game, History, as_matrix, edits
from ludolog.game.edits import Edit, Mover
from ludolog.game.edits.names import action_as_written, player_as_written
from ludolog.game.edits.nodes import move_at
from ludolog.gui.pages.edit.structure.editor import GameEditor, actions_in, check_box, filled
from ludolog.gui.pages.edit.structure.menus import GameCommand, Item, Submenu, mover_text
from ludolog.gui.pages.edit.structure.renaming import ask_for_names
from ludolog.gui.widgets.controls import text_field


def game_commands(editor: GameEditor, game: Game) -> list[Item]:
    def step(text: str, edit: Edit, *, enabled: bool = True) -> GameCommand:
        return GameCommand(text, partial(editor.change, f"{text}: done.", edit), enabled=enabled)

    names = [mover_text(game, player) for player in range(len(game.players))]
    several, each = len(names) > 1, list(enumerate(names))
    players: list[Item] = [
        GameCommand("Add a player…", partial(_add_player, editor, game)),
        GameCommand("Rename the players…", partial(ask_for_names, editor, game, range(len(names)))),
        None,
        *(
            step(f"List {name} before {names[p - 1]}", partial(edits.move_player, player=p, position=p - 1))
            for p, name in each[1:]
        ),
        None,
        *(
            step(f"Remove {name}", partial(_remove_player, editor.pane.tree.selected, p), enabled=several)
            for p, name in each
        ),
    ]
    timing: list[Item] = [
        step("At the same time", edits.at_same_time, enabled=several),
        step("In turn", edits.in_turn, enabled=several),
        *(
            step(f"{name} moves first", partial(edits.move_first, player=p), enabled=several)
            for p, name in each
        ),
        None,
        GameCommand("Who sees what…", partial(_ask_who_sees_what, editor, game)),
    ]
    payoffs: list[Item] = [
        step("Negate all, since they are costs", partial(edits.negate, players=range(len(names)))),
        *(step(f"Negate those of {name}", partial(edits.negate, players=[p])) for p, name in each if several),
        None,
        *(
            step(f"Make symmetric, as for {name}", partial(edits.make_symmetric, model=p))
            for p, name in each
            if several
        ),
        *(
            step(f"Make zero-sum, at the cost of {name}", partial(edits.make_zero_sum, payer=p))
            for p, name in each
            if several
        ),
        *(
            step(f"Swap those of {names[p - 1]} and {name}", partial(edits.swap_payoffs, one=p - 1, other=p))
            for p, name in each[1:]
        ),
        None,
        GameCommand("Add a parameter…", editor.add_parameter),
    ]
    return [Submenu("Players", players), Submenu("Timing", timing), Submenu("Payoffs", payoffs)]


def ask_for_action(editor: GameEditor, game: Game, place: History) -> None:
    name, alike = text_field("Name"), edits.moves_like(game, place)
    who = mover_text(game, edits.mover_of(move_at(game, place)))
    everywhere = check_box(f"Wherever {who} has the same choice", True)
    elsewhere = len(alike) > len(edits.information_set(game, place))

    def read() -> Edit:
        places = alike if everywhere.isChecked() else [place]
        return partial(edits.add_action, places=places, name=action_as_written(name.text()))

    editor.ask(f"Add an action for {who}", [("Name", name), *[("", everywhere)] * elsewhere], read)


def _remove_player(selected: History | None, player: int, game: Game) -> Game:
    """The game goes on as if they had played their part of the selected outcome."""
    own = [move.action for move in game.moves(selected or ()) if move.player == player]
    return edits.remove_player(game, player, *own[:1])


def _add_player(editor: GameEditor, game: Game) -> None:
    matrix = as_matrix(game)
    shared: Sequence[str] = matrix.actions[0] if matrix and len(set(matrix.actions)) == 1 else ()
    name, actions = text_field("Name"), filled("Actions", ", ".join(map(action_name, shared)))
    actions.setPlaceholderText("yes, no")

    def read() -> Edit:
        return partial(
            edits.add_player, name=player_as_written(name.text()), actions=actions_in(actions.text())
        )

    when = "at the same time as the others" if matrix else "last"
    advice = f"They move {when}, and get 0 to begin with. With no actions, they only get payoffs."
    editor.ask("Add a player", [("Name", name), ("Actions", actions)], read, advice)


def _ask_who_sees_what(editor: GameEditor, game: Game) -> None:
    movers: list[Mover] = [None, *range(len(game.players))]
    seen = {
        (observer, mover): sees
        for observer in range(len(game.players))
        for mover in movers
        if mover != observer and (sees := edits.sees(game, observer, mover)) is not None
    }
    boxes = {
        pair: check_box(f"{mover_text(game, pair[0])} sees what {mover_text(game, pair[1])} did", sees)
        for pair, sees in seen.items()
    }

    def read() -> Edit:
        changed = {pair: box.isChecked() for pair, box in boxes.items() if box.isChecked() != seen[pair]}

        def edit(game: Game) -> Game:
            for (observer, mover), visible in changed.items():
                game = edits.set_sight(game, observer, mover, visible)
            return game

        return edit

    advice = "Only earlier moves can be seen. To hide just some, join nodes in the tree."
    editor.ask("Who sees what", [("", box) for box in boxes.values()], read, advice)
