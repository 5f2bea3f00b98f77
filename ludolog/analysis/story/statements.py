"""Reads a sentence as statements: in these outcomes, these players get these amounts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ludolog.analysis.story.conditions import Condition, best_fit, is_sweeping, read_condition
from ludolog.analysis.story.names import is_negated
from ludolog.analysis.story.owners import Owner, owner_of
from ludolog.analysis.story.passages import CONDITIONALS, Number, Passage
from ludolog.analysis.story.scene import Names, Outcomes, Scene
from ludolog.diagnostics import Span
from ludolog.english import Amount, related
from ludolog.english.signs import GAIN_WORDS, LOSS_WORDS
from ludolog.english.words import word_set

_GETTING = GAIN_WORDS | word_set(
    "worth leave leaves leaving left mean means enrich enriches take takes end ends ending pay pays award "
    "awards awarded secure secures securing reap reaps achieve achieves achieving result results resulting"
)
_TRAILING = word_set("with against after from for in by at under on")
_AFTER_A_PAYOFF = word_set("each apiece respectively net profit payoff instead only too")
_LIST_MARKS = word_set(", and / ; ( ) &")


@dataclass(frozen=True)
class Claim:
    """One amount and its owner. `signed` is false where the wording may hide a loss."""

    amount: Amount
    owner: Owner
    signed: bool = True
    subject: tuple[str, ...] = ()


@dataclass(frozen=True)
class Statement:
    """`claims` hold in one of `outcomes`, or in all of them if it is `sweeping`.

    It is `placed` if the story's words chose the outcomes. `both` holds the words of an "if both ..."
    whose action was not recognised, and `anonymous` marks an "if one ... and the other ...".
    """

    span: Span
    claims: tuple[Claim, ...]
    outcomes: Outcomes
    placed: bool
    sweeping: bool = False
    both: tuple[str, ...] = ()
    anonymous: bool = False


@dataclass
class _Group:
    """The numbers of one statement, with the stretches of words around them."""

    lead: range
    clause: range | None
    trailing: range = range(0)
    end: int = 0
    numbers: list[Number] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    bare: bool = True
    """Nothing but commas and "and" stands between its numbers."""


def read_statements(
    scene: Scene, text: Passage, order: Sequence[int], context: Sequence[Outcomes] = ()
) -> list[Statement]:
    """`order` says whose payoffs a bare list gives; `context` holds the clues of a heading above."""
    statements = []
    inherited = list(context)
    previous: tuple[_Group, Condition, Outcomes] | None = None
    for group in _groups(scene, text):
        condition, hints, lasting = _condition(scene, text, group)
        if previous and not condition.clues and not hints and not _is_full(scene, previous[0]):
            condition, hints = previous[1], [previous[2]]  # "... Ann gets 1; Bo gets 2"
        claims = _settle_owners(scene, text, group, condition, order)
        sweeping = condition.sweeping or is_sweeping(text, range(group.lead.start, group.end))
        if not condition.closed:
            hints += inherited
            if condition.loose and not sweeping and _pays_everyone(scene, claims):
                hints.append(scene.everyone(condition.loose))  # "meeting at the opera is worth ..."
        outcomes = best_fit(scene, condition.clues, hints)
        if scene.size > 2 and len(outcomes) > 1:  # "each" may be each of some
            claims = [replace(c, owner=Owner(role=c.owner.role)) if c.owner.everyone else c for c in claims]
        placed = bool(condition.clues) or outcomes != scene.everything
        both = tuple(text.texts(condition.halves[0])) if len(condition.halves) == 1 else ()
        anonymous = len(condition.halves) == 2
        statements.append(
            Statement(text.span, tuple(claims), outcomes, placed, sweeping and placed, both, anonymous)
        )
        inherited = [*lasting, *inherited]
        previous = group, condition, outcomes
    return statements


def _groups(scene: Scene, text: Passage) -> list[_Group]:
    if not text.numbers:
        clause = _clause(text, text.whole)
        return [_Group(clause, clause)] if clause else []
    groups: list[_Group] = []
    cursor, signed = 0, True
    for number, following in zip(text.numbers, [*text.numbers[1:], None], strict=True):
        limit = following.first if following else len(text.tokens)
        lead = range(min(cursor, number.first), number.first)
        clause = _clause(text, lead)
        before = range(clause.stop if clause else lead.start, lead.stop)
        owner, end = owner_of(text, before, number, limit)
        signed = _states_sign(text, before, owner, signed)
        if not _may_be_payoff(scene, text, number, owner, before):
            continue
        trailing = _trailing(text, range(end, limit))
        if not groups or _starts_anew(scene, text, groups[-1], lead, clause, owner, trailing):
            groups.append(_Group(lead, clause))
        group = groups[-1]
        if group.numbers and not _LIST_MARKS.issuperset(text.texts(lead)[bool(number.amount.unit) :]):
            group.bare = False
        subject = tuple(text.tokens[i].text for i in owner.subject if text.tokens[i].is_content)
        group.numbers.append(number)
        group.claims.append(Claim(number.amount, owner, signed, subject))
        group.trailing = trailing or group.trailing
        group.end = next(iter(text.find(word_set("; ."), range(end, limit))), limit)
        cursor = trailing.stop if trailing else end
    return groups


def _states_sign(text: Passage, before: range, owner: Owner, so_far: bool) -> bool:
    """A verb that we do not know, as in "sets her back $5", may make the number a loss."""
    if text.find(_GETTING | LOSS_WORDS, before) or text.text(before.stop - 1) in (":", "=", "(", "->"):
        return True
    named = {
        i
        for found in (*text.players_in(before), *text.actions_in(before))
        for i in range(found.first, found.end)
    }
    strange = [
        i for i in before[1:] if text.tokens[i].is_content and i not in named and i not in owner.subject
    ]
    return so_far and not strange


def _may_be_payoff(scene: Scene, text: Passage, number: Number, owner: Owner, before: range) -> bool:
    """Set aside "412 throws" and "route 62". A number that the game pays gets the benefit of the doubt."""
    amount = number.amount
    after = text.tokens[number.end] if number.end < len(text.tokens) else None
    counts_things = (
        after is not None and after.is_content and not amount.unit and after.text not in _AFTER_A_PAYOFF
    )
    is_given = bool(text.find(_GETTING | LOSS_WORDS, before[-4:])) or owner.sure or amount.signed
    listed = any(abs(other.first - number.first) <= 4 for other in text.numbers if other is not number)
    if {amount.value, -amount.value, amount.value * amount.scale} & scene.magnitudes:
        return is_given or listed or not counts_things
    return is_given or (listed and not counts_things)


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


def _is_full(scene: Scene, group: _Group) -> bool:
    last = group.claims[-1].owner if group.claims else Owner()
    return len(group.claims) >= scene.size or (last.everyone and last.sure and len(group.claims) == 1)


def _starts_anew(
    scene: Scene,
    text: Passage,
    group: _Group,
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
        _is_full(scene, group)
        or clause
        or ";" in said
        or "otherwise" in said
        or (trailing and group.trailing)
    ):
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


def _condition(
    scene: Scene, text: Passage, group: _Group
) -> tuple[Condition, list[Outcomes], list[Outcomes]]:
    """The main condition; weaker clues from the other words; and what later statements may inherit."""
    lead = range(group.clause.stop if group.clause else group.lead.start, group.lead.stop)
    if group.claims and group.claims[0].owner.sure:  # in "the opera lover gets", opera is no action
        owners = [
            who.first for who in text.players_in(lead[-4:]) if text.actions_in(range(who.first, who.end))
        ]
        lead = range(lead.start, min([lead.stop, *owners]))
    parts = [read_condition(scene, text, group.clause, clause=True)] if group.clause else []
    is_clause = text.text(group.trailing.start) in CONDITIONALS
    trailing = [read_condition(scene, text, group.trailing, clause=is_clause)] if group.trailing else []
    leading = read_condition(scene, text, lead)
    parts += [*trailing, leading] if is_clause or group.clause else [leading, *trailing]
    main, *rest = [part for part in parts if part.clues] or [Condition()]
    lasting = [clue for part in (*parts[:1], leading) for clue in part.lasting if part not in trailing]
    if main.closed:
        return main, [], lasting
    if main.loose and any(part.loose for part in rest):  # "rock against scissors"
        return Condition((*main.clues, *(clue for part in rest for clue in part.clues))), [], lasting
    if group.clause:
        return main, [clue for part in rest for clue in part.lasting], lasting
    return (
        replace(main, loose=frozenset()) if rest else main,
        [c for part in rest for c in part.clues],
        lasting,
    )


def _settle_owners(
    scene: Scene, text: Passage, group: _Group, condition: Condition, order: Sequence[int]
) -> list[Claim]:
    claims = group.claims
    if len(claims) == scene.size > 1 and group.bare and not any(c.owner.sure for c in claims[1:]):
        listed = _listed_owners(scene, text, group, condition, order)
        return [replace(claim, owner=owner) for claim, owner in zip(claims, listed, strict=True)]
    settled = []
    for claim in claims:
        owner = claim.owner
        rivals = [c.owner for c in claims if c is not claim and c.owner.player == owner.player]
        if owner.player is not None and rivals and not (owner.sure and not any(r.sure for r in rivals)):
            owner = Owner()
        elif owner.everyone and len(claims) > 1:
            owner = Owner()
        elif not owner.known and condition.roles:
            owner = replace(owner, role=_role(text, owner.subject, condition))
        settled.append(replace(claim, owner=owner))
    if len(settled) == 2 and settled[0].owner.role and settled[0].owner.role == settled[1].owner.role:
        return [replace(claim, owner=Owner()) for claim in settled]
    return settled


def _listed_owners(
    scene: Scene, text: Passage, group: _Group, condition: Condition, order: Sequence[int]
) -> list[Owner]:
    """For "3 and 4" or "(3, 4)"."""
    unknown = [Owner()] * scene.size
    if len(condition.halves) == 2:
        respectively = "respectively" in text.texts(text.whole) and all(condition.roles)
        return [Owner(role=role) for role in condition.roles] if respectively else unknown
    lead = range(group.clause.stop if group.clause else group.lead.start, group.lead.stop)
    named = text.players_in(lead)[-scene.size :]
    if len({who.player for who in named}) == scene.size and not text.actions_in(
        range(named[0].first, lead.stop)
    ):
        return [Owner(who.player) for who in named]
    first = group.claims[0].owner
    if first.player is not None and first.sure and text.text(lead.stop - 1) not in (":", "(", "="):
        return [first, *unknown[1:]]
    return [Owner(player) for player in order] or unknown


def _role(text: Passage, subject: range, condition: Condition) -> Names:
    """The action of "the taker", "the non-signer" or "the former"."""
    said = text.texts(subject)
    for words, role in zip((("former", "first"), ("latter", "second")), condition.roles, strict=True):
        if set(words).intersection(said[:2]):
            return role
    for what in text.actions_in(subject):
        if what.names in condition.roles:
            return what.names
    for index in (i for i in subject if text.tokens[i].is_content):
        # The first word of a half may be a noun that fits both: "one firm cuts".
        fits = [
            any(related(text.text(index), word) for word in text.texts(half)) for half in condition.halves
        ]
        if sum(fits) == 1 and (index == subject.start + 1 or is_negated(text.tokens, index)):
            return condition.roles[fits.index(True) ^ is_negated(text.tokens, index)]
    return frozenset()


def _pays_everyone(scene: Scene, claims: Sequence[Claim]) -> bool:
    if len(claims) == 1:
        return claims[0].owner.everyone
    return len(claims) == scene.size and not any("other" in claim.subject for claim in claims)
