"""Whose payoff a number is, from the words on either side of it."""

from dataclasses import dataclass

from ludolog.english.signs import GAIN_WORDS, LOSS_WORDS
from ludolog.english.words import AUXILIARIES, DETERMINERS, word_set
from ludolog.storycheck.names import Who
from ludolog.storycheck.passages import GETTING, Number, Passage
from ludolog.storycheck.scene import Names

_EVERYONE = word_set("each both apiece everyone everybody all neither nobody")
_SOMEONE = word_set("the a an any anyone anybody someone somebody whoever that those")
_LINKING = (
    GAIN_WORDS
    | LOSS_WORDS
    | AUXILIARIES
    | DETERMINERS
    | word_set(
        "'s : = ( only just of with up end ends left take takes pay pays back still then also about mere"
    )
)
_PRONOUNS = word_set(
    "i me we us you he him she her it they them itself himself herself themselves myself yourself ourselves "
    "former latter other rival opponent"
)
_POSSESSIVES = word_set("my our your his her their")
_PARTIES = word_set("of one side party player firm company team person")
_NOT_A_SUBJECT = word_set("against than from by versus vs of")
_NEW_SUBJECT = word_set("while whereas and but then ; , : (")
_GIVING = GAIN_WORDS | word_set("leaves leaving leave costs costing pays paying")
_PHRASE_ENDS = word_set("and but while whereas or , ; : . ( ) if when")


@dataclass(frozen=True)
class Owner:
    """A `player`, `everyone`, whoever takes the action `role`, or unknown.

    `sure` says that the name stood right beside the number. `subject` holds the words that may name
    someone whom the program calls otherwise.
    """

    player: int | None = None
    everyone: bool = False
    role: Names = frozenset()
    sure: bool = False
    subject: range = range(0)

    @property
    def known(self) -> bool:
        return self.player is not None or self.everyone or bool(self.role)


def owner_of(text: Passage, before: range, number: Number, limit: int) -> tuple[Owner, int]:
    """The owner, and where the words about this number end. `limit` is where the next number starts."""
    earlier = _owner_before(text, before)
    later, end = _owner_after(text, number, limit)
    paid_out = number.amount.loss and earlier.sure and "to" in text.texts(range(number.end, end))
    if later is None or paid_out or (later.subject and earlier.player is not None and earlier.sure):
        return earlier, number.end
    return later, end


def _owner_after(text: Passage, number: Number, limit: int) -> tuple[Owner | None, int]:
    """As in "3 points each" and "$450 for them"."""
    for index in range(number.end, min(limit, number.end + 5)):
        word = text.text(index)
        if word in ("each", "apiece") or (word, text.text(index + 1)) == ("per", "player"):
            return Owner(everyone=True, sure=True), index + 1
        if word in ("for", "to") and text.text(index - 1) not in ("due", "owing", "thanks"):
            is_pronoun = text.text(index + 1) == "her" or index + 2 == limit
            start = index + 1 + (text.text(index + 1) in DETERMINERS and not is_pronoun)
            if text.text(start) == "either" and text.text(start + 1).isalpha():
                if text.text(start + 1) not in _PARTIES:  # "for either route"
                    break
            elif text.text(start) in _POSSESSIVES and start + 1 == limit < len(text.tokens):  # "7 to her 2"
                break
            if text.text(start) == "both" and text.players_in(
                range(start + 1, start + 3)
            ):  # perhaps of three
                return Owner(), start + 1
            if text.text(start) in _EVERYONE | {"either"}:
                return Owner(everyone=True, sure=True), start + 1
            stop = next(iter(text.find(_PHRASE_ENDS, range(start, limit))), limit)
            named = text.players_in(range(start, min(stop, start + 2)))
            if named and text.text(named[0].end) != "'s":
                return Owner(named[0].player, sure=True), named[0].end
            if named or text.text(start) == "" or text.text(stop - 1) == "'s":
                break
            if stop - start <= 3 and (start > index + 1 or text.tokens[start].capital or stop - start == 1):
                return Owner(subject=range(start, stop)), stop
            break
        if word in _PHRASE_ENDS | {"with", "thanks", "compared", "next"} or not word.isalpha():
            break
    return None, number.end


def _owner_before(text: Passage, zone: range) -> Owner:
    """As in "Ann gets", "leaves Bo with" and "each receiving"."""
    named = [who for who in text.players_in(zone) if _may_own(text, who, zone)]
    start = named[-1].end if named else zone.start
    for index in reversed(text.find(_EVERYONE, range(start, zone.stop))):
        if _means_everyone(text, index, zone):
            heads_a_list = bool(
                text.find(word_set(": = -> ,"), range(index, zone.stop))
            )  # "both wait: Ann 3"
            return Owner(everyone=True, sure=zone.stop - index <= 5 and not heads_a_list)
    if not named:
        return Owner(subject=_subject(text, zone))
    last, gap = named[-1], text.texts(range(start, zone.stop))
    if len(named) > 1 and text.texts(range(named[-2].end, last.first)) in (["and"], ["and", "the"]):
        joined_subject = gap and named[-2].player != last.player and text.text(named[-2].first - 1) != "than"
        if joined_subject:
            return Owner(everyone=True)
    is_left_over = gap in ([","], ["and"], [";"], [",", "and"])  # the name ends the phrase before
    if is_left_over or _PRONOUNS.intersection(gap[-5:]):  # a pronoun may stand for anyone
        return Owner(subject=_subject(text, range(start, zone.stop)))
    # One stray word is allowed, for the rest of a title or a verb that we do not know.
    if sum(word not in _LINKING for word in gap) <= 1 and not {"and", ",", ";"}.intersection(gap):
        return Owner(last.player, sure=True)
    subject = _subject(text, zone)
    if len({who.player for who in named}) == 1 and subject.start <= last.end:
        return Owner(last.player)
    return Owner(subject=subject)


def _means_everyone(text: Passage, index: int, zone: range) -> bool:
    """Not so "each other", "both confess" or "all afternoon"."""
    following = text.text(index + 1)
    if following == "other" or text.actions_in(range(index + 1, min(index + 3, zone.stop))):
        return False
    if text.text(index) != "all" or index + 1 == zone.stop:
        return True
    return following in GETTING | LOSS_WORDS | word_set("three four five six of players") and (
        text.text(index + 2) not in DETERMINERS or following != "of"
    )


def _may_own(text: Passage, who: Who, zone: range) -> bool:
    """Not so the player in "against Bo", nor in "Bo's threat"."""
    lead = text.text(who.first - 1 - (text.text(who.first - 1) in DETERMINERS))
    following = text.texts(range(who.end, zone.stop))
    possesses = following[:1] == ["'s"] and not _LINKING.issuperset(following[1:3])
    if text.text(who.first) in _POSSESSIVES and following[:1] and following[0] not in _LINKING:
        return False
    is_a_move = not _LINKING.issuperset(following) and lead in _NOT_A_SUBJECT
    return not possesses and not is_a_move


def _subject(text: Passage, zone: range) -> range:
    """The noun phrase that the number is most likely said of: "the taker" in "while the taker gains"."""
    nouns = [index for index in zone if text.text(index) in _SOMEONE or text.tokens[index].capital]
    named = [i for i in nouns if text.text(i) not in ("a", "an", "any")]
    objects = [i for i in named if text.text(i - 1) in _GIVING and zone.stop - i <= 4]
    subjects = [i for i in nouns if i == zone.start or text.text(i - 1) in _NEW_SUBJECT]
    # "..., a payoff of 8" goes on about the same subject.
    subjects = [i for i in subjects if i in named or text.text(i - 1) != ","]
    if not (objects or subjects):
        return range(zone.start, zone.start)
    start = (objects or subjects)[-1]
    verbs = text.find(GAIN_WORDS | LOSS_WORDS | _PHRASE_ENDS, range(start + 1, zone.stop))
    verbs = [i for i in verbs if text.text(i - 1) not in ("the", "who", "that", "which", "whoever", "-")]
    return range(start, min([*verbs, zone.stop, start + 6]))
