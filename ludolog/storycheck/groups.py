"""Divides a sentence's numbers into groups, each of which pays one outcome."""

from dataclasses import dataclass, field, replace

from ludolog.english.signs import LOSS_WORDS, PAYING
from ludolog.english.words import word_set
from ludolog.storycheck.claims import Claim
from ludolog.storycheck.owners import Owner, owner_of
from ludolog.storycheck.passages import CONDITIONALS, GETTING, Number, Passage
from ludolog.storycheck.scene import Scene

_TRAILING = word_set("with against after from for in by at under on")
_AFTER_A_PAYOFF = word_set("each apiece respectively net profit payoff instead only too")
_REACH_OF_A_LOSS = 6
_LIST_MARKS = word_set(", and / ; ( ) &")


@dataclass
class Group:
    """The numbers of one statement, with the stretches of words around them."""

    lead: range
    clause: range | None
    trailing: range = range(0)
    end: int = 0
    numbers: list[Number] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    bare: bool = True
    """Nothing but commas and "and" stands between its numbers."""


def groups_in(scene: Scene, text: Passage) -> list[Group]:
    if not text.numbers:
        clause = _clause(text, text.whole)
        return [Group(clause, clause)] if clause else []
    groups: list[Group] = []
    cursor = 0
    for number, following in zip(text.numbers, [*text.numbers[1:], None], strict=True):
        limit = following.first if following else len(text.tokens)
        lead = range(min(cursor, number.first), number.first)
        clause = _clause(text, lead)
        before = range(clause.stop if clause else lead.start, lead.stop)
        owner, end = owner_of(text, before, number, limit)
        if not _may_be_payoff(scene, text, number, owner, before):
            continue
        trailing = _trailing(text, range(end, limit))
        if not groups or _starts_anew(scene, text, groups[-1], lead, clause, owner, trailing):
            groups.append(Group(lead, clause))
        group = groups[-1]
        if group.numbers and not _LIST_MARKS.issuperset(text.texts(lead)[bool(number.amount.unit) :]):
            group.bare = False
        group.numbers.append(number)
        group.claims += _transfer(scene, text, before, number) or [
            Claim(number.amount, owner, _has_a_clear_sign(text, number))
        ]
        group.trailing = trailing or group.trailing
        group.end = next(iter(text.find(word_set("; ."), range(end, limit))), limit)
        cursor = trailing.stop if trailing else end
    return groups


def _has_a_clear_sign(text: Passage, number: Number) -> bool:
    """Only a word of gain or of loss nearby makes it so. "Pays" may be either."""
    amount = number.amount
    cues = text.find(GETTING | LOSS_WORDS, range(number.first))
    cue = text.text(cues[-1]) if cues else ""
    if amount.signed or not amount.value:
        return True
    if amount.loss:
        return cue in LOSS_WORDS and number.first - cues[-1] <= _REACH_OF_A_LOSS
    return cue not in LOSS_WORDS | PAYING and (
        bool(cue) or not text.tokens[number.first - 1].is_content or bool(text.players)
    )


def _transfer(scene: Scene, text: Passage, before: range, number: Number) -> list[Claim]:
    """In "Ann pays Bo 5", the number is a loss to one and a gain to the other."""
    verbs = text.find(PAYING, before[-5:])
    payers = [who.player for who in text.players if verbs and 0 <= verbs[-1] - who.end <= 1]
    if scene.size != 2 or number.amount.signed or len(payers) != 1:
        return []
    to = text.find(word_set("to"), range(number.end, number.end + 2))
    stop = to[0] + 3 if to else number.first
    payees = [who.player for who in text.players_in(range(verbs[-1], stop))]
    if payees != [1 - payers[0]] or len(text.numbers) > len(text.find(PAYING, text.whole)):
        return []
    return [
        Claim(replace(number.amount, loss=True), Owner(payers[0], sure=True)),
        Claim(replace(number.amount, loss=False), Owner(payees[0], sure=True)),
    ]


def _may_be_payoff(scene: Scene, text: Passage, number: Number, owner: Owner, before: range) -> bool:
    """Set aside "412 throws" and "route 62". A number that the game pays gets the benefit of the doubt."""
    amount = number.amount
    after = text.tokens[number.end] if number.end < len(text.tokens) else None
    counts_things = (
        after is not None and after.is_content and not amount.unit and after.text not in _AFTER_A_PAYOFF
    )
    is_given = bool(text.find(GETTING | LOSS_WORDS, before[-4:])) or owner.sure or amount.signed
    named = {index for who in text.players for index in range(who.first, who.end)}
    gaps = [
        range(min(number.end, o.end), max(number.first, o.first)) for o in text.numbers if o is not number
    ]
    listed = any(len(gap) < 4 and all(i in named or text.text(i) in _LIST_MARKS for i in gap) for gap in gaps)
    if {amount.value, -amount.value, amount.value * amount.scale} & scene.magnitudes:
        return is_given or listed or not counts_things or bool(text.actions)
    is_an_option = "or" in (text.text(number.first - 1), text.text(number.end))
    return not is_an_option and (is_given or (listed and not counts_things))


def _clause(text: Passage, lead: range) -> range | None:
    """The words from the last "if" to the end of its condition."""
    opening = [i for i in text.find(CONDITIONALS, lead) if text.text(i) != "should" or i == lead.start]
    if not opening:
        return None
    start = opening[-1] + 1
    stops = text.find(word_set(", : ; then = ->"), range(start, lead.stop))
    if not stops:
        actions = text.actions_in(range(start, lead.stop))
        return range(start, actions[-1].end if actions else lead.stop)
    stop = stops[0]
    for further in stops[1:]:  # "if Ann holds, Bo yields and Cy waits,"
        piece = range(stop + 1, further)
        goes_on = text.players_in(piece[:3]) or text.find(word_set("other"), piece[:3])
        if len(piece) > 9 or not (goes_on and text.actions_in(piece)):
            break
        stop = further
    return range(start, stop)


def _trailing(text: Passage, rest: range) -> range:
    """A condition that comes after its number: "$700 with cans", "3 if Bo fights"."""
    rest = rest[text.text(rest.start) in (")", "]") :]
    if text.text(rest.start) in _TRAILING and text.text(rest.start + 1) == "(":  # "(3, 1) at (up, left)"
        closed = range(rest.start, next(iter(text.find(word_set(")"), rest)), rest.start))
        return closed if text.actions_in(closed) else range(0)
    stop = next(iter(text.find(word_set(", ; . ("), rest)), rest.stop)
    for index in range(rest.start, min(stop, rest.start + 4)):
        word = text.text(index)
        if word in CONDITIONALS | {"otherwise"}:
            actions = text.actions_in(range(index, stop))
            return range(index, actions[-1].end if actions and stop == rest.stop < len(text.tokens) else stop)
        if word in _TRAILING:
            stop = next(iter(text.find(word_set("and but while or whereas"), range(index, stop))), stop)
            actions = text.actions_in(range(index, min(stop, index + 5)))
            return range(index, stop if stop < rest.stop else actions[-1].end) if actions else range(0)
        if word in ("and", "but", "while", "or"):
            break
    return range(0)


def is_full(scene: Scene, group: Group) -> bool:
    last = group.claims[-1].owner if group.claims else Owner()
    return len(group.claims) >= scene.size or (last.everyone and last.sure and len(group.claims) == 1)


def _starts_anew(
    scene: Scene,
    text: Passage,
    group: Group,
    lead: range,
    clause: range | None,
    owner: Owner,
    trailing: range,
) -> bool:
    said = text.texts(lead)
    if (
        len(group.claims) < scene.size
        and _LIST_MARKS.issuperset(said)
        and not group.trailing
        and not owner.known
    ):
        return bool(trailing) and group.claims[-1].owner.player is not None  # "Bo gets 3 if ... and 4 if ..."
    if (
        is_full(scene, group)
        or clause
        or {";", "otherwise", "except", "apart", "whose"}.intersection(said)
        or (trailing and group.trailing)
    ):
        return True
    is_another_case = "but" in said[-2:] or (group.trailing and _LIST_MARKS.issuperset(said))
    if is_another_case and not (owner.known or owner.subject):
        return True
    if owner.sure and any(c.owner.sure and c.owner.player == owner.player for c in group.claims):
        return True
    named = {i for who in text.players_in(lead) for i in range(who.first, who.end)}
    moves = [
        what for what in text.actions_in(lead) if what.first not in named and what.first not in owner.subject
    ]
    return (
        bool(moves)
        and (group.clause is None or "or" in said)
        and not (owner.sure and len(moves) == 1 and "or" not in said and group.claims[-1].owner.sure)
    )
