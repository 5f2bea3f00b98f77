"""Has the model place the numbers that the reader could not, on the payoffs that are still open."""

from dataclasses import replace
from itertools import product

from ludolog.english import Amount
from ludolog.formalize.guided.questions import ModelAsker
from ludolog.formalize.guided.reader import Reading
from ludolog.formalize.guided.reader.facts import Fact

MOST_GAPS = 4


def can_be_placed(reading: Reading) -> bool:
    return 0 < len(reading.unused) <= len(reading.gaps) <= MOST_GAPS and reading.coverage >= 0.5


def place_leftovers(reading: Reading, ask: ModelAsker) -> Reading:
    """Choose the likeliest whole assignment in which every leftover number is used."""
    cast, numbers = reading.cast, reading.unused
    scores = []
    for leaf, player in reading.gaps:
        decisions = [(cast.decisions[d], option) for d, option in sorted(reading.shape.leaves[leaf])]
        moves = [f"{cast.players[d.player].name} chooses {d.options[option].name}" for d, option in decisions]
        scores.append(ask.payoff_scores(" and ".join(moves), cast.players[player].name, numbers))
    whole = (
        choice
        for choice in product(range(len(numbers)), repeat=len(scores))
        if len(set(choice)) == len(numbers)
    )
    best = max(whole, key=lambda choice: sum(row[index] for row, index in zip(scores, choice, strict=True)))

    def fact(leaf_and_player: tuple[tuple[int, ...], int], amount: Amount) -> Fact:
        leaf, player = leaf_and_player
        return Fact(reading.shape.leaves[leaf], player, amount.payoff, amount.sentence, amount, unsure=True)

    ask.doubt("Some numbers were placed by elimination. Their payoffs are marked as unsure.")
    placed = {gap: fact(gap, numbers[index]) for gap, index in zip(reading.gaps, best, strict=True)}
    return replace(reading, payoffs={**reading.payoffs, **placed}, unused=())
