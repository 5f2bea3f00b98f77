"""One round of betting, which code grows from what a scripted model says."""

from ludolog.formalize import formalize
from ludolog.game import Decision
from tests.guided.scripted import (
    CELLS,
    PLAYERS,
    STORY,
    cells,
    led,
    local,
    without_rules,
)

POKER = (
    "Ann and Bo each ante 2 and are dealt a card: an ace, a king or a jack. Ann checks or bets 3. After a "
    "check, Bo checks too, or folds. After a bet, Bo passes, calls, or raises 7, and Ann then folds or calls."
)


def poker(cards=' ["Ace", "King", "Jack"]\n', **likes):
    turns = [
        '{"check": 0, "bet": 3}',
        *['{"check": 0, "fold": 0}'] * ("then get to choose" in likes),
        '{"pass": 0, "call": 0, "raise": 7}',
        '{"fold": 4, "call": 7}',
    ]
    moves = [line for options in turns for line in (' "So it says"\n', f" {options})\n")]
    likes |= {"move first": "Yes", "dealt a card?": "Yes", "# Each starts": " Showdown\n"}
    return local([PLAYERS, " 2\n", *cards.splitlines(keepends=True), *moves], likes)


def endings(game):
    return {tuple(move.action for move in game.moves(history)): paid for history, paid in game.outcomes()}


def test_code_deals_and_keeps_the_accounts_of_a_betting_game(solver):
    game = formalize(POKER, poker(**{"then get to choose": "Yes"}), solver, attempts=1).game
    paid = {moves[2:]: ann for moves, (ann, _) in endings(game).items() if moves[:2] == ("Jack", "King")}
    assert paid == {
        ("check", "check"): -2,
        ("check", "fold"): 2,
        ("bet", "pass"): 2,
        ("bet", "call"): -5,
        ("bet", "raise", "fold"): -5,
        ("bet", "raise", "call"): -9,
    }
    assert endings(game)["Ace", "King", "bet", "raise", "call"] == (9, -9)
    assert len({node.information_set for node in game.nodes if isinstance(node, Decision)}) == 3 * 4


def test_one_player_may_hold_the_only_card_and_a_check_may_end_the_game(solver):
    card = '({"red": 1/4, "black": 3/4}, seen_by=["Ann"])\n 1 if card == "red" else -1\n'
    game = formalize(POKER, poker(card, **{"Is Bo dealt": "No"}), solver, attempts=1).game
    assert (endings(game)["red", "check"], endings(game)["black", "bet", "call"]) == ((2, -2), (-5, 5))


def test_a_pot_with_no_betting_is_an_ordinary_game(solver, monkeypatch):
    without_rules(monkeypatch)
    assert cells(formalize(f"{STORY} The coins come from the pot.", led(), solver)) == CELLS
