"""Leads a local model through one round of betting between two players.

Left to itself, a small model pays the winner the whole pot and charges the loser nothing. So it names the
cards and the options, with what each adds to the pot. Code deals, orders the moves and keeps the accounts.
"""

import ast
from collections.abc import Sequence
from fractions import Fraction

from ludolog.formalize.guided.asking import Questioner
from ludolog.formalize.guided.python.values import ScriptError
from ludolog.formalize.guided.scripts import identifiers
from ludolog.formalize.guided.skeleton import Skeleton, literal, quoted
from ludolog.game import show

Stake = tuple[Fraction, ...]
"""All that one player has put in, amount by amount."""

_LINE = r'[^\n]{1,300} "\n"'
_AMOUNT = '\namount ::= ("0" | [1-9] [0-9]{0,8}) ("." [0-9]{1,2})?'
_CARDS = r'" [" (name (", " name){1,12} | amount (", " amount){1,12}) "]\n"' + _AMOUNT
_OPTIONS = '" {" name ": " amount (", " name ": " amount){1,4} "})\\n"' + _AMOUNT
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh")
_MOST_TURNS = 12
_COURT = {
    name: rank for rank, card in enumerate(("jack", "queen", "king", "ace")) for name in (card, card[0])
}


def betting_script(ask: Questioner) -> str:
    skeleton = Skeleton(ask.conversation, "betting", ask.text)
    players = skeleton.players()
    if len(players) != 2:
        raise ScriptError("has a pot for more than two players")
    said = skeleton.write("def play():\n    # Each starts by putting in", f'" " amount "\\n"{_AMOUNT}')
    ante = (Fraction(said.strip()),)
    betting = _Betting(skeleton, ask, players)
    betting.deal()
    betting.turn(None, (ante, ante), 0)
    return skeleton.text


class _Betting:
    def __init__(self, skeleton: Skeleton, ask: Questioner, players: Sequence[str]) -> None:
        self._skeleton, self._ask, self._players = skeleton, ask, players
        self._names = identifiers(players)
        self._wins = f"{self._names[0]}_wins"

    def deal(self) -> None:
        skeleton = self._skeleton
        if not all(self._ask.odds("dealt", player=name) > 0 for name in self._players):
            skeleton.write("    card = draw", _LINE)
            skeleton.write(f"    {self._wins} =", _LINE)
            return
        opening = skeleton.text
        cards = list(dict.fromkeys(ast.literal_eval(skeleton.write("    low_to_high =", _CARDS).strip())))
        if all(str(card).casefold() in _COURT for card in cards):  # a model lists them in the story's order
            cards.sort(key=lambda card: _COURT[card.casefold()])
        skeleton.text = f"{opening}    low_to_high = {quoted(cards)}\n"
        (one, two), (first, second) = map(literal, self._players), (f"{name}_card" for name in self._names)
        skeleton.add(
            f"    {first} = draw(low_to_high, seen_by=[{one}])\n"
            f"    {second} = draw([card for card in low_to_high if card != {first}], seen_by=[{two}])\n"
            f"    {self._wins} = 1 if low_to_high.index({first}) > low_to_high.index({second}) else -1\n"
        )

    def turn(self, mover: int | None, stakes: tuple[Stake, Stake], depth: int) -> None:
        """With no `mover`, the model says who opens."""
        skeleton = self._skeleton
        if depth == len(_ORDINALS) or skeleton.text.count("choose(") > _MOST_TURNS:
            raise ScriptError("never ends")
        indent, move = "    " * (depth + 1), _ORDINALS[depth]
        skeleton.write(f"{indent}#", r'" \"" ' + _LINE, limit=200)
        start, seats = f'{indent}{move} = choose("', [f"{literal(name)[1:]}," for name in self._players]
        mover = skeleton.pick(start, seats) if mover is None else mover
        options = ast.literal_eval(skeleton.write(start + seats[mover], _OPTIONS).strip()[:-1])
        owed = sum(stakes[1 - mover]) - sum(stakes[mover])
        for option, amount in options.items():
            skeleton.add(f"{indent}if {move} == {literal(option)}:\n")
            added = _added(option, Fraction(str(amount)), owed)
            own = stakes[mover] + (added,) * bool(added)
            after = (stakes[0], own) if mover else (own, stakes[1])
            self._after(mover, option, after, depth + 1, owed=owed > 0)

    def _after(self, mover: int, option: str, stakes: tuple[Stake, Stake], depth: int, *, owed: bool) -> None:
        indent, other = "    " * (depth + 1), 1 - mover
        lead = sum(stakes[mover]) - sum(stakes[other])
        folds = lead < 0 or option.casefold() == "fold"
        # Only the story says what follows an opening check. A second check ends the round.
        if lead > 0 or (depth == 1 and not folds and self._goes_on(mover, option)):
            self.turn(other, stakes, depth)
            return
        endings = (f" {self._players[other]} takes the pot\n", " Showdown\n")
        shown = not folds and (owed or bool(self._skeleton.pick(f"{indent}#", endings)))
        amount = _total(stakes[mover]) + f" * {self._wins}" * shown
        paid = f"{amount}, -{amount}" if shown or mover else f"-{amount}, {amount}"
        self._skeleton.add(f"{indent}#{endings[shown]}{indent}return [{paid}]\n")

    def _goes_on(self, mover: int, option: str) -> bool:
        """Asked both ways, since the model leans to yes."""
        player, other = self._players[mover], self._players[1 - mover]
        goes_on = self._ask.odds("goes_on", player=player, option=option, other=other)
        return goes_on > self._ask.odds("ends", player=player, option=option)


def _added(option: str, amount: Fraction, owed: Fraction | int) -> Fraction:
    """To fold and to call mean what they always do, whatever amount the model gives them."""
    name = option.casefold()
    return Fraction(0) if name == "fold" else Fraction(owed) if name == "call" and owed else amount


def _total(stake: Stake) -> str:
    return f"({' + '.join(map(show, stake))})" if len(stake) > 1 else show(stake[0])
