"""If-clauses that settle an outcome by themselves, with the words that give their consequence."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from ludolog.formalize.rules.cases import Case, condition_end
from ludolog.formalize.rules.conditions import Condition, from_case, read_condition
from ludolog.formalize.rules.mentions import ActionMention, within
from ludolog.formalize.rules.scene import Scene
from ludolog.formalize.rules.story import Tokens
from ludolog.formalize.rules.vocabulary import CONDITION_OPENERS

Settled = Mapping[Case, tuple[int, ...]]
"""The option that each phrase of each case means."""


@dataclass(frozen=True)
class Frame:
    first: int
    consequence: range
    condition: Condition


def _leads(tokens: Tokens, opener: int) -> bool:
    """ "If ..., 3" rather than "3 if ..."."""
    if opener == 0 or tokens[opener - 1].text in (
        ",",
        ";",
        ":",
        "but",
        "and",
        "while",
        "whereas",
        "so",
        "that",
    ):
        return True
    return not any(token.amount for token in tokens[:opener]) and any(
        token.amount for token in tokens[opener:]
    )


def frames(scene: Scene, number: int, mentions: Sequence[ActionMention], settled: Settled) -> Iterator[Frame]:
    tokens = scene.story.sentences[number]
    cases = {case.first: case for case in settled if case.sentence == number}
    stops = [at for at, token in enumerate(tokens) if token.text in CONDITION_OPENERS | {"otherwise"}]
    for first, stop in pairwise([*stops, len(tokens)]):
        if tokens[first].text == "otherwise" or not _leads(tokens, first):
            continue
        clause = range(first, condition_end(tokens, first))
        if first in cases:
            condition: Condition | None = from_case(scene.cast, cases[first], settled[cases[first]])
        else:
            player_at = partial(scene.referents.player, number)
            condition = read_condition(scene.cast, tokens, clause, within(mentions, clause), player_at)
        if condition and condition.complete and clause.stop < stop:
            yield Frame(first, range(clause.stop, stop), condition)
