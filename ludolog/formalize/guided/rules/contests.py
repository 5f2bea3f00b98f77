"""Games in which one option beats another, and the story says what a win, a loss and a draw are worth."""

import re
from fractions import Fraction
from itertools import pairwise

from ludolog.english import Amount
from ludolog.english.words import DETERMINERS
from ludolog.formalize.guided.fitting.script import Script
from ludolog.formalize.guided.fitting.staging import Staging
from ludolog.formalize.guided.reader import Reading
from ludolog.formalize.guided.reader.assembly import lay_out
from ludolog.formalize.guided.reader.facts import Fact
from ludolog.formalize.guided.reader.story import span_of

_BEATS = re.compile(r"(always )?(?!vs|versus|plus|meet|face)[a-z]+( over| against)?")
_LOSES = re.compile(r"loses (to|against)|is (beaten|defeated) by")
_RESULTS = {
    1: re.compile(r"\b(win\w*|victor\w*)\b"),
    -1: re.compile(r"\b(los(er|s|ing)|defeat\w*)\b"),
    0: re.compile(r"\b(ties?|tied|draws?|drawn|same|identical|match\w*)\b"),
}


def _wins(script: Script) -> dict[tuple[int, int], int]:
    """For a winning and a losing option, where the story says so."""
    found = {}
    for one, two in pairwise(m for m in script.mentions if not script.is_listed(m)):
        said = " ".join(t.text for t in script.tokens[one.end : two.first] if t.text not in DETERMINERS)
        options = one.targets[0][1], two.targets[0][1]
        if _LOSES.fullmatch(said):
            found[options[1], options[0]] = one.first
        elif _BEATS.fullmatch(said) and script.tokens[one.end].is_content:
            found[options] = one.first
    return found


def _stakes(script: Script) -> dict[int, Amount] | None:
    """The number for each result, or None if some number is for something else."""
    stakes: dict[int, Amount] = {}
    floor = 0
    for number in script.numbers:
        sentence, amount = script.sentence_of[number], script.tokens[number].amount
        before, after = script.said(max(floor, sentence.start), number), script.said(number, number + 5)
        ahead = {
            found.end(): result for result, words in _RESULTS.items() for found in words.finditer(before)
        }
        behind = [result for result, words in _RESULTS.items() if words.search(after)]
        result = behind[0] if behind and " for " in after[:16] else ahead[max(ahead)] if ahead else None
        if result is None and any(mention.first in sentence for mention in script.mentions):
            return None
        if result is not None and amount and stakes.setdefault(result, amount).value != amount.value:
            return None
        floor = number + 1
    return stakes


def contest(staging: Staging) -> Reading | None:
    script = staging.script
    count = len(script.cast.decisions[0].options)
    if not script.cast.shared or script.size != 2 or count < 3:
        return None
    wins, stakes = _wins(script), _stakes(script)
    if stakes is None or len({frozenset(pair) for pair in wins}) < count * (count - 1) // 2:
        return None

    def fact(options: tuple[int, int], player: int) -> Fact:
        mine, theirs = options[player], options[1 - player]
        result = ((mine, theirs) in wins) - ((theirs, mine) in wins)
        amount = stakes.get(result) or stakes.get(1)
        value = (
            Fraction(result)
            if amount is None
            else amount.payoff
            if result in stakes
            else amount.value * result
        )
        sentence = script.sentence_of[wins.get((mine, theirs)) or wins.get((theirs, mine)) or 0]
        span = amount.sentence if amount else span_of(script.tokens[sentence.start : sentence.stop])
        return Fact(frozenset(enumerate(options)), player, value, span, amount)

    facts = [fact((a, b), player) for a in range(count) for b in range(count) for player in (0, 1)]
    return lay_out(script.cast, staging.shape, facts)
