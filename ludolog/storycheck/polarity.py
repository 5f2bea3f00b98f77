"""Whether a number is a gain or a loss, and whether the wording leaves room for doubt."""

from dataclasses import replace

from ludolog.english import Amount
from ludolog.english.signs import LOSS_WORDS, PAYING
from ludolog.english.words import word_set
from ludolog.storycheck.names import What, Who
from ludolog.storycheck.passages import GETTING, Number, Passage

_LOSING = LOSS_WORDS | word_set("down back")
_LOSS_AFTER = LOSS_WORDS | word_set("down worse poorer behind out less short lighter")
_PERSONS = word_set("i we you he she they each both who other everyone everybody anyone whoever one")
_OBJECTS = word_set("me us you him her them it each both")
_HELPING = word_set("will would must then also only still has have had to just simply shall")
_PHRASE_ENDS = word_set("and but while or if when for to , ; . ( )")


def read_sign(text: Passage, before: range, number: Number, so_far: bool) -> tuple[Amount, bool]:
    """The amount with its sign, and whether that is sure. `so_far` is whether the last number's was."""
    amount = number.amount
    if amount.signed or not amount.value or (text.tenor == "costs" and amount.loss):
        return amount, True
    named = _named(text)
    cues = [i for i in text.find(GETTING | _LOSING, range(number.first)) if _is_cue(text, i, named)]
    cue = text.text(cues[-1]) if cues else ""
    end = next(iter(text.find(_PHRASE_ENDS, range(number.end, number.end + 4))), number.end + 4)
    if set(text.find(_LOSS_AFTER, range(number.end, end))) - named:
        return amount, amount.loss
    if cue in PAYING:
        if text.tenor == "costs" or (pays_out := _pays_out(text, cues[-1], number)) is None:
            return amount, False
        return replace(amount, loss=pays_out), True
    if cue in _LOSING:
        # "Loses the sale and comes away 3 ahead": the further the word, the less it says.
        words_between = [i for i in range(cues[-1] + 1, number.first) if i not in named]
        is_near = len(words_between) <= 6 or (cues[-1] < before.start and not _strange(text, before, named))
        return amount, amount.loss and is_near
    if amount.loss:
        return amount, False
    if text.tenor == "signed" or (cues and cues[-1] in before[-6:]):
        return amount, True
    strange = _strange(text, before, named)
    if cues and cues[-1] in before:
        return amount, len(strange) < 2
    is_subject = strange and text.text(strange[0] - 1) == "the"
    return amount, so_far and text.tenor != "costs" and not (strange[1:] if is_subject else strange)


def _named(text: Passage) -> set[int]:
    mentions: list[Who | What] = [*text.players, *text.actions]
    return {index for found in mentions for index in range(found.first, found.end)}


def _is_cue(text: Passage, index: int, named: set[int]) -> bool:
    """Not so an action that is called "fine" or "pay", nor the "down" of "backs down"."""
    if text.text(index) in ("down", "back"):
        return any(0 <= number.first - index <= 2 for number in text.numbers) and index not in named
    return index not in named or any(number.first == index + 1 for number in text.numbers)


def _strange(text: Passage, before: range, named: set[int]) -> list[int]:
    """The last phrase's words that we do not know. Any of them may make the number a loss."""
    opened = text.find(word_set(", : = ( [ ->"), before)
    last_words = range(opened[-1] + 1 if opened else before.start + 1, before.stop)
    return [index for index in last_words if text.tokens[index].is_content and index not in named]


def payer(text: Passage, verb: int) -> int:
    """Where the subject of `verb` ends."""
    return next((i for i in reversed(range(verb)) if text.text(i) not in _HELPING), -1)


def _pays_out(text: Passage, verb: int, number: Number) -> bool | None:
    """ "Ann pays 3" is a loss, and "waiting pays Ann 3" a gain. None where it may be either."""
    subject = payer(text, verb)
    is_person = text.text(subject) in _PERSONS or any(who.end == subject + 1 for who in text.players)
    has_object = bool(text.players_in(range(verb + 1, verb + 3))) or text.text(verb + 1) in _OBJECTS
    receives = has_object or text.text(number.end) in ("to", "each", "apiece")
    if is_person:
        return None if receives else True
    is_thing = text.text(subject) in ("it", "this", "that", "which", "always") or any(
        what.end == subject + 1 for what in text.actions
    )
    return False if receives and is_thing else None
