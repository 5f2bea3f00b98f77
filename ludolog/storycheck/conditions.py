"""Which outcomes a stretch of words is about."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ludolog.english.words import word_set
from ludolog.storycheck.names import What
from ludolog.storycheck.passages import Passage
from ludolog.storycheck.scene import Names, Outcomes, Scene

_MUTUAL = word_set("both two mutual mutually all neither everyone everybody nobody none joint pair")
_ALL_OF_THEM = word_set("each both together")
_OTHER = word_set("other others another rest opponent rival partner")
_SAME = word_set("same match matches matched matching identical alike coincide")
_DIFFERENT = word_set(
    "different differ differs differently differing mismatch mismatches mismatched split disagree "
    "unlike opposite separate unequal"
)
_DENIED = word_set("not n't no fail fails")
_ALONE = word_set("alone only lone sole solely")
_SWEEPING = word_set(
    "whatever whenever wherever whichever whoever regardless irrespective either any always matter however"
)
_NOT_THE_ACTOR = word_set("and while but , ; against versus vs facing faces meets meeting")


@dataclass(frozen=True)
class Condition:
    """Each of `clues` holds the outcomes that fit one thing said, nearest the end of the words first.

    `lasting` are the clues that still apply to later clauses of the sentence. A `sweeping` condition is
    about every outcome that fits it. `halves` and `roles` are the words and actions of "if one ... and the
    other ...". `loose` is an action that was named without saying who takes it.
    """

    clues: tuple[Outcomes, ...] = ()
    lasting: tuple[Outcomes, ...] = ()
    sweeping: bool = False
    closed: bool = False
    """It says what everyone does, so nothing is to be added from nearby words."""
    mutual: bool = False
    halves: tuple[range, ...] = ()
    roles: tuple[Names, ...] = ()
    loose: Names = frozenset()
    alone: bool = False


def best_fit(scene: Scene, clues: Sequence[Outcomes], hints: Iterable[Outcomes] = ()) -> Outcomes:
    """The outcomes that fit most `clues`, narrowed by each of `hints` that does not rule them all out."""
    fits = Counter(outcome for clue in clues for outcome in clue)
    most = max(fits.values(), default=0)
    chosen = frozenset(outcome for outcome, count in fits.items() if count == most) or scene.everything
    for hint in hints:
        chosen = chosen & hint or chosen
    return chosen


def is_sweeping(text: Passage, zone: range) -> bool:
    offers_a_choice = "or" in text.texts(text.whole)
    return bool(text.find(_SWEEPING - {"either"} if offers_a_choice else _SWEEPING, zone))


def read_condition(scene: Scene, text: Passage, zone: range, *, clause: bool = False) -> Condition:
    """`clause` says that the words follow an "if", and so can be nothing but a condition."""
    actions = text.actions_in(zone)
    if not clause and _offers_a_choice(scene, text, actions):
        return Condition()
    named = {what.names for what in actions}
    if scene.matching():
        found = _one_and_other(scene, text, zone) if scene.size == 2 else None
        found = found or _compared(scene, text, zone, actions, clause)
        if found:
            return found
        before = range(zone.start, actions[-1].first if actions else zone.stop)
        together = bool(text.find(_MUTUAL, before) or (clause and text.find(_ALL_OF_THEM, zone)))
        after = text.texts(range(actions[-1].end, actions[-1].end + 2)) if actions else []
        together = together or after[:1] == ["together"] or after in (["from", "both"], ["by", "both"])
        if together and len(named) == 1 and scene.is_shared(actions[0].names):
            return Condition((scene.everyone(actions[0].names),), closed=True, mutual=True)
        if together and clause and (not named or not text.players_in(zone)):
            return Condition((scene.matching(),), closed=True, mutual=True, halves=(zone,))
    if not actions and _is_the_rest(text, zone):
        return Condition((scene.everything,), sweeping=True, closed=True)
    return _moves(scene, text, zone, actions)


def _offers_a_choice(scene: Scene, text: Passage, actions: Sequence[What]) -> bool:
    """ "Each plays hawk or dove for a prize of 50" is about no outcome."""
    if len(actions) != 2 or text.texts(range(actions[0].end, actions[1].first)) != ["or"]:
        return False
    return scene.is_shared(actions[0].names) and scene.alternatives(actions[0].names) == actions[1].names


def _is_the_rest(text: Passage, zone: range) -> bool:
    said = " ".join(text.texts(zone))
    return any(
        phrase in said for phrase in ("otherwise", "every other", "all other", "any other", "thing else")
    )


def _one_and_other(scene: Scene, text: Passage, zone: range) -> Condition | None:
    ones = [i for i in text.find(word_set("one"), zone) if text.text(i - 1) not in ("the", "no")]
    if not ones or any(who.first < ones[0] for who in text.players_in(zone)):
        return None
    others = text.find(_OTHER | {"one"}, range(ones[0] + 1, zone.stop))
    alone = text.text(ones[0] - 1) in ("only", "just", "exactly")
    if not (others or alone):
        return None
    middle = others[0] if others else zone.stop
    halves = (range(ones[0] + 1, middle), range(middle + 1, zone.stop))
    first, second = (_only_action(text, half) for half in halves)
    if first == second or not scene.is_shared(first or second):
        first = second = frozenset()
    first, second = first or scene.alternatives(second), second or scene.alternatives(first)
    unequal = scene.everything - scene.matching()
    fitting = unequal & scene.someone(first) & scene.someone(second) or unequal
    exact = len(fitting) == 2
    return Condition((fitting,), sweeping=exact, closed=True, halves=halves, roles=(first, second))


def _only_action(text: Passage, zone: range) -> Names:
    """The first action named; what follows it is most often its object or its purpose."""
    return next((what.names for what in text.actions_in(zone)), frozenset())


def _compared(
    scene: Scene, text: Passage, zone: range, actions: Sequence[What], clause: bool
) -> Condition | None:
    """As in "if they choose the same" and "if their choices differ"."""
    for index in text.find(_SAME | _DIFFERENT | {"agree", "coordinate", "equal"}, zone):
        names_it = len(actions) == 1 and "on" in text.texts(
            range(index, index + 3)
        )  # "matching them on radio"
        if text.text(index) in _SAME and names_it and scene.is_shared(actions[0].names):
            return Condition((scene.everyone(actions[0].names),), closed=True, mutual=True)
        if actions or text.text(index + 1) in ("time", "as", "instant", "moment"):
            continue
        if text.text(index + 1) in ("way", "day") and not clause:
            continue
        denied = bool(text.find(_DENIED, range(zone.start, index))) or text.text(zone.start - 1) == "unless"
        if text.text(index) in ("agree", "coordinate") and (not denied or "neither" in text.texts(zone)):
            continue
        if text.text(index) == "equal" and text.text(index - 1) not in ("are", "not"):
            continue
        same = (text.text(index) not in _DIFFERENT) != denied
        clue = scene.matching() if same else scene.everything - scene.matching()
        return Condition((clue,), sweeping=True, closed=True)
    return None


def _moves(scene: Scene, text: Passage, zone: range, actions: Sequence[What]) -> Condition:
    clues, lasting, loose = [], [], []
    alone = bool(text.find(_ALONE, range(zone.start, zone.stop - 1)))
    for what, actor in zip(actions, actors(text, zone, actions), strict=True):
        if not scene.is_shared(what.names):
            lasting.append(scene.someone(what.names))
        elif actor is not None and alone and len(actions) == 1:
            clues.append(scene.only(actor, what.names))
            continue
        elif actor is not None:
            lasting.append(scene.playing(actor, what.names))
        else:
            loose.append(what.names)
            clues.append(
                scene.exactly(1, what.names) if alone and len(actions) == 1 else scene.someone(what.names)
            )
            continue
        clues.append(lasting[-1])
    for who in text.players_in(zone):  # "... but Bo does not"
        earlier = [what for what in actions if what.first < who.first]
        denied = text.find(word_set("not n't"), range(who.end, min(who.end + 2, zone.stop)))
        if denied and earlier and earlier[-1] is actions[-1]:
            clues.append(scene.playing(who.player, scene.alternatives(earlier[-1].names)))
    if "unless" in text.texts(range(max(zone.start - 1, 0), zone.start + 1)) and clues:
        return Condition((scene.everything - scene.everything.intersection(*clues),))
    single = loose[0] if len(loose) == len(actions) == 1 else frozenset()
    return Condition(tuple(reversed(clues)), tuple(reversed(lasting)), loose=single, alone=alone)


def actors(text: Passage, zone: range, actions: Sequence[What]) -> list[int | None]:
    """Who takes each action: the player named just before it, or else just after it."""
    free = [w for w in text.players_in(zone) if not any(a.first <= w.first < a.end for a in actions)]
    found: list[int | None] = []
    for number, what in enumerate(actions):
        floor = actions[number - 1].end if number else zone.start
        ceiling = actions[number + 1].first if number + 1 < len(actions) else zone.stop
        before = [w for w in free if floor <= w.first and 0 <= what.first - w.end <= 4]
        before = [w for w in before if not text.find(_NOT_THE_ACTOR, range(w.end, what.first))]
        # A name at the very end of the words is the owner of the number that follows.
        after = [
            w
            for w in free
            if what.end <= w.first < ceiling
            and w.end < zone.stop
            and text.texts(range(what.end, w.first))
            in ([], ["by"], ["from"], ["by", "the"], ["from", "the"], ["for"])
        ]
        chosen = next(iter(before[-1:] + after), None)
        found.append(chosen.player if chosen else None)
        if chosen:
            free.remove(chosen)
    return found
