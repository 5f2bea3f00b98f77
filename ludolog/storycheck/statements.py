"""Reads a sentence as statements: in these outcomes, these players get these amounts."""

from collections.abc import Sequence
from dataclasses import replace

from ludolog.english import related
from ludolog.english.words import NEGATIONS, word_set
from ludolog.storycheck.claims import Claim, Statement
from ludolog.storycheck.conditions import Condition, best_fit, is_sweeping, read_condition
from ludolog.storycheck.groups import Group, groups_in, is_full
from ludolog.storycheck.names import is_negated
from ludolog.storycheck.owners import Owner
from ludolog.storycheck.passages import CONDITIONALS, Passage
from ludolog.storycheck.placing import by_mentions
from ludolog.storycheck.scene import Names, Outcomes, Scene

_RELATIVES = word_set("who whoever that which")
_ANYONE = word_set("anyone anybody whoever any those")


def read_statements(
    scene: Scene,
    text: Passage,
    order: Sequence[int],
    context: Sequence[Outcomes],
    earlier: Sequence[Statement],
) -> list[Statement]:
    """`order` says whose payoffs a bare list gives.

    `context` holds the clues of a heading above, and `earlier` the last statements before this sentence.
    """
    statements: list[Statement] = []
    inherited = list(context)
    previous: tuple[Group, Condition] | None = None
    for group in groups_in(scene, text):
        condition, hints, lasting = _condition(scene, text, group)
        denial = _denied_condition(scene, text, group, [*earlier, *statements][-1:])
        if denial is not None and not condition.clues:
            condition = denial
        elif previous and not condition.clues and not hints and not is_full(scene, previous[0]):
            condition, hints = previous[1], [statements[-1].outcomes]  # "... Ann gets 1; Bo gets 2"
        claims = _settle_owners(scene, text, group, condition, order)
        found = _statements(
            scene, text, group, condition, claims, [] if condition.closed else hints + inherited
        )
        zone = range(group.lead.start, max(group.lead.stop, group.trailing.stop))
        found = found if condition.closed else [by_mentions(scene, one, text, zone) for one in found]
        statements += found
        inherited = [*lasting, *inherited]
        previous = group, condition
    return statements


def _denied_condition(
    scene: Scene, text: Passage, group: Group, last: Sequence[Statement]
) -> Condition | None:
    """ "If they don't", after "if they match". After any other condition, it says nothing that we can use."""
    zone = group.clause or group.trailing
    if not zone or "not" not in (text.text(zone[-1]).replace("n't", "not"), text.text(zone[0])):
        return None
    if last and last[0].sweeping and last[0].outcomes == scene.matching():
        return Condition((scene.everything - scene.matching(),), sweeping=True, closed=True)
    return Condition()


def _statements(
    scene: Scene,
    text: Passage,
    group: Group,
    condition: Condition,
    claims: list[Claim],
    hints: list[Outcomes],
) -> list[Statement]:
    sweeping = condition.sweeping or is_sweeping(text, range(group.lead.start, group.end))
    owners = [(claim, claim.owner.player) for claim in claims if claim.owner.player is not None]
    if condition.loose and (sweeping or condition.alone) and len(owners) == len(claims) > 0:
        # "The bridge costs Ann 20 and Bo 26, whoever else is on it": each when taking it themselves.
        return [
            Statement(
                text.span,
                (claim,),
                best_fit(scene, condition.clues, [scene.playing(player, condition.loose), *hints]),
                True,
                sweeping,
            )
            for claim, player in (owners if sweeping else owners[:1])
        ]
    roles = [claim.owner for claim in claims if claim.owner.role]
    if condition.loose and not sweeping and not roles and _pays_everyone(scene, group, claims):
        hints = [*hints, scene.everyone(condition.loose)]  # "meeting at the opera is worth ..."
    if len(roles) == len(claims) == 2:
        hints = [*hints, scene.someone(roles[0].role) & scene.someone(roles[1].role)]
    outcomes = best_fit(scene, condition.clues, hints)
    if scene.size > 2 and len(outcomes) > 1:  # "each" may be each of some
        claims = [replace(c, owner=Owner()) if c.owner.everyone and not c.owner.role else c for c in claims]
    placed = bool(condition.clues) or outcomes != scene.everything
    mirrored = bool(roles) and not text.players and len(outcomes) == 2 and not outcomes & scene.matching()
    for_anyone = (
        len(claims) == 1 and bool(roles) and roles[0].everyone and not (group.trailing or group.clause)
    )
    sweeping = placed and (sweeping or mirrored or for_anyone)
    anonymous = len(condition.halves) == 2 or mirrored
    return [Statement(text.span, tuple(claims), outcomes, placed, sweeping, anonymous)]


def _condition(scene: Scene, text: Passage, group: Group) -> tuple[Condition, list[Outcomes], list[Outcomes]]:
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
    scene: Scene, text: Passage, group: Group, condition: Condition, order: Sequence[int]
) -> list[Claim]:
    claims = group.claims
    if len(claims) == scene.size > 1 and group.bare and not any(c.owner.sure for c in claims[1:]):
        listed = _listed_owners(scene, text, group, condition, order)
        return [replace(claim, owner=owner) for claim, owner in zip(claims, listed, strict=True)]
    settled = []
    for claim in claims:
        owner = claim.owner
        rivals = [c.owner for c in claims if c is not claim and c.owner.player == owner.player]
        outranks = owner.sure and not any(rival.sure for rival in rivals)
        is_contested = owner.player is not None and bool(rivals) and not outranks
        if is_contested or (owner.everyone and not owner.role and len(claims) > 1):
            owner = Owner()
        elif not owner.known and condition.roles:
            is_the_one = claim is claims[0] and _is_the_one(text, claims)
            owner = replace(
                owner, role=condition.roles[0] if is_the_one else _role(text, owner.subject, condition)
            )
        elif not owner.known and (
            (not condition.closed and group.clause is None)
            or text.find(word_set("who whoever one"), owner.subject)
        ):
            owner = _doer(scene, text, owner, group.lead if claim is claims[0] else range(0))
        settled.append(replace(claim, owner=owner))
    if len(settled) > 1:
        settled = [replace(claim, owner=replace(claim.owner, everyone=False)) for claim in settled]
    if len(settled) == 2 and settled[0].owner.role and settled[0].owner.role == settled[1].owner.role:
        return [replace(claim, owner=Owner()) for claim in settled]
    return settled


def _listed_owners(
    scene: Scene, text: Passage, group: Group, condition: Condition, order: Sequence[int]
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
    ends = range(group.numbers[-1].end, group.numbers[-1].end + 3)
    if text.find(word_set("itself himself herself"), lead[-4:]) or text.find(word_set("him her"), ends):
        return unknown
    return [Owner(player) for player in order] or unknown


def _is_the_one(text: Passage, claims: Sequence[Claim]) -> bool:
    """After "if only one ...", as in "that firm makes 9" or "she gets 9 and the other 2"."""
    first, last = (text.texts(claim.owner.subject) for claim in (claims[0], claims[-1]))
    return first[:1] == ["that"] or (not first and last[:2] == ["the", "other"])


def _doer(scene: Scene, text: Passage, owner: Owner, lead: range) -> Owner:
    """As in "a hawk that meets a dove gets 8", and "anyone who waits while the other goes gets 4"."""
    if text.texts(owner.subject)[:2] == ["the", "other"] and text.text(owner.subject.start - 1) == "while":
        owner = (
            replace(owner, subject=range(lead.start, owner.subject.start))
            if len(lead) > 3 and text.find(_RELATIVES, lead[:4])
            else owner
        )
    said, actions = text.texts(owner.subject), text.actions_in(owner.subject)
    if not actions or not scene.is_shared(actions[0].names) or {"both", "two", "pair"}.intersection(said):
        return owner
    if not (
        _RELATIVES.intersection(said)
        or said[:2] == ["the", "one"]
        or actions[0].first == owner.subject.start + 1
    ):
        return owner
    return replace(owner, role=actions[0].names, everyone=said[0] in _ANYONE)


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
    # "The non-participant" did not do what was named first.
    if "non" in said and condition.halves and not text.find(NEGATIONS, condition.halves[0]):
        return condition.roles[1]
    return frozenset()


def _pays_everyone(scene: Scene, group: Group, claims: Sequence[Claim]) -> bool:
    if len(claims) == 1:
        return claims[0].owner.everyone and scene.size == 2
    if claims and group.bare and claims[0].owner.sure and not claims[-1].owner.known:  # "earns Ann 2 and 3"
        return False
    return len(claims) == scene.size
