"""Statements that take their outcomes from earlier ones: "the other way round", "7 and 8, respectively"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ludolog.storycheck.claims import Statement
from ludolog.storycheck.conditions import Condition
from ludolog.storycheck.groups import Group
from ludolog.storycheck.owners import Owner
from ludolog.storycheck.passages import Passage
from ludolog.storycheck.scene import Outcomes, Scene

_REVERSAL = re.compile(
    r"other way (a?round|about)|vice versa|\bthe (reverse|opposite|converse)\b"
    r"|\b(revers|swap|switch|flip)\w* (that|this|it|them|(the )?roles|places)\b"
    r"|\b(roles|places|choices) (\w+ )?(reversed|swapped|switched)"
)


def is_reversal(text: Passage, zone: range) -> bool:
    return bool(_REVERSAL.search(" ".join(text.texts(zone))))


def reversal(scene: Scene, statement: Statement, last: Statement) -> Statement:
    """`statement`, placed where the two players exchange the actions of `last`."""
    mirror = scene.mirror(min(last.outcomes), 0, 1) if scene.size == 2 and len(last.outcomes) == 1 else None
    if mirror is None or mirror in last.outcomes:
        return statement
    return replace(statement, outcomes=frozenset({mirror}), placed=True)


def denied_condition(
    scene: Scene, text: Passage, group: Group, last: Sequence[Statement]
) -> Condition | None:
    """ "If they don't", after "if they match". After any other condition, it says nothing that we can use."""
    zone = group.clause or group.trailing
    if not zone or text.text(zone[-1]) not in ("not", "n't"):
        return None
    if last and last[0].sweeping and last[0].outcomes == scene.matching():
        return Condition((scene.everything - scene.matching(),), sweeping=True, closed=True)
    return Condition()


def in_parallel(
    scene: Scene, statement: Statement, before: Sequence[Statement], *, same_sentence: bool
) -> list[Statement]:
    """After "3 against this and 4 against that", a bare "7 and 8" is one player's payoff in those cases."""
    if not (len(statement.claims) == len(before) == 2 <= len(statement.outcomes)) or statement.sweeping:
        return []
    first, second = before
    if not all(len(other.claims) == 1 for other in before) or first.span != second.span:
        return []
    cases = [statement.outcomes & _apart(scene, a, b) for a, b in ((first, second), (second, first))]
    if not all(len(case) == 1 for case in cases) or cases[0] == cases[1]:
        cases = [statement.outcomes] * 2
    owner = Owner(first.claims[0].owner.player if same_sentence else None)
    return [
        replace(statement, claims=(replace(claim, owner=owner),), outcomes=case)
        for claim, case in zip(statement.claims, cases, strict=True)
    ]


def _apart(scene: Scene, statement: Statement, other: Statement) -> Outcomes:
    """The outcomes with the moves that tell `statement` from `other`."""
    moves = scene.common_moves(statement.outcomes) - scene.common_moves(other.outcomes)
    return frozenset(o for o in scene.everything if moves and moves <= scene.common_moves(frozenset({o})))
