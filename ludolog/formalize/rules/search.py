"""Reads the story under each proposed cast, and keeps the reading that explains most of it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from ludolog.english import Amount, tables
from ludolog.errors import TooLargeError
from ludolog.formalize.rules.asking import Asker, Guesser
from ludolog.formalize.rules.assembly import Reading, lay_out
from ludolog.formalize.rules.cases import Case, find_cases, settle
from ludolog.formalize.rules.cast import Cast, Decision, keys_of, likeness
from ludolog.formalize.rules.casting import proposed_casts
from ludolog.formalize.rules.conventions import payoff_order
from ludolog.formalize.rules.descriptions import described_facts
from ludolog.formalize.rules.facts import Fact
from ludolog.formalize.rules.frames import Settled
from ludolog.formalize.rules.inferences import with_inferences
from ludolog.formalize.rules.listings import conjunct
from ludolog.formalize.rules.mentions import action_mentions, player_at
from ludolog.formalize.rules.options import option_from
from ludolog.formalize.rules.phrases import crowd
from ludolog.formalize.rules.referents import Referents
from ludolog.formalize.rules.scene import Scene
from ludolog.formalize.rules.statements import stated_facts
from ludolog.formalize.rules.story import Story, read_story
from ludolog.formalize.rules.tabulated import tabulated
from ludolog.formalize.rules.timing import timed_shape
from ludolog.tasks import NEVER, CancelToken

FactFinder = Callable[[Scene, Settled], list[Fact]]
Attempt = Callable[[Asker], Reading]


def _unused(story: Story, cast: Cast, reading: Reading) -> tuple[Amount, ...]:
    """A number in a sentence with no player and no option is background."""
    placed = {fact.amount for fact in reading.payoffs.values()}
    unused = []
    for sentence in story.sentences:
        mentions = action_mentions(cast, sentence)
        spoken = {at for mention in mentions for at in range(mention.first, mention.end)}
        loose = [
            t.amount
            for at, t in enumerate(sentence)
            if t.amount and at not in spoken and t.amount not in placed
        ]
        if len(loose) > 1 or mentions or any(player_at(cast, token) is not None for token in sentence):
            unused += loose
    return tuple(amount for amount in unused if not amount.is_idiom)


def _assembled(story: Story, cast: Cast, facts: Sequence[Fact], ask: Asker) -> Reading:
    reading = lay_out(cast, timed_shape(story, cast, facts, ask), facts)
    reading = with_inferences(story, reading)
    return replace(reading, unused=_unused(story, cast, reading))


def _from_table(story: Story, cast: Cast, facts: Sequence[Fact], ask: Asker) -> Reading:
    """Numbers around a table only explain it."""
    reading, drawn = _assembled(story, cast, facts, ask), [table.span for table in tables(story.text)]
    inside = (a for a in reading.unused if any(span.start <= a.span.start < span.end for span in drawn))
    return replace(reading, unused=tuple(inside))


def _names_a_player(story: Story, case: Case, referents: Referents) -> bool:
    """ "If they open early while we open late" only looks like "if they both ..."."""
    clause = range(case.first, case.end)
    together = any(
        story.sentences[case.sentence][at].text in ("both", "neither", "one", "each") for at in clause
    )
    return (
        bool(case.phrases)
        and not together
        and any(referents.player(case.sentence, at) is not None for at in clause)
    )


def _renamed(story: Story, cast: Cast, settled: Settled) -> tuple[Decision, ...]:
    """An option that the story never lists is best named by what "both" do."""
    options = list(cast.decisions[0].options)
    for case, meant in settled.items():
        if case.kind == "both" and not cast.decisions[0].position and keys_of(case.phrases[0]):
            option = option_from(story, conjunct(case.phrases[0]))
            if not likeness(option.keys, options[meant[0]].keys) and all(
                option.name != o.name for o in options
            ):
                options[meant[0]] = option
    return tuple(replace(d, options=tuple(options)) for d in cast.decisions) if settled else cast.decisions


def _read(story: Story, cast: Cast, cases: Sequence[Case], find: FactFinder, ask: Asker) -> Reading:
    referents = Referents(story, cast, ask)
    nameless = [case for case in cases if cast.shared and not _names_a_player(story, case, referents)]
    settled, option_words = settle(story, nameless, cast.decisions[0].options, ask)
    order = payoff_order(story, cast) or tuple(range(len(cast.players)))
    facts = find(Scene(story, cast, ask, referents, option_words, order), settled)
    reading = _assembled(story, cast, facts, ask)
    players = tuple(
        replace(player, name=name) for player, name in zip(cast.players, referents.names, strict=True)
    )
    return replace(reading, cast=replace(cast, players=players, decisions=_renamed(story, cast, settled)))


def _attempts(story: Story) -> Iterator[Attempt]:
    for cast, facts in tabulated(story):
        yield partial(_from_table, story, cast, facts)
        if _from_table(story, cast, facts, Guesser()).coverage >= 0.75:
            return
    finders: list[FactFinder] = [partial(stated_facts, carry_over=carry) for carry in (False, True)]
    if sum(not amount.is_idiom for amount in story.amounts) < 2:
        story, finders = read_story(story.text, with_amounts=False), [described_facts]
    cases = find_cases(story)
    for cast in proposed_casts(story, cases):
        for find in finders if story.amounts or len(cast.players) == crowd(story)[0] else ():
            yield partial(_read, story, cast, cases, find)


@dataclass(frozen=True)
class Proposal:
    guess: Reading
    """The reading with every open question guessed."""
    read: Attempt
    """Reads again, putting those questions to an asker."""


def best_proposal(story: Story, *, cancel: CancelToken = NEVER) -> Proposal | None:
    proposals = []
    for attempt in _attempts(story):
        cancel.check()
        with suppress(TooLargeError):
            guesser = Guesser()
            reading = attempt(guesser)
            proposals.append(Proposal(replace(reading, guesses=guesser.guesses), attempt))
    count = crowd(story)[0]

    def merit(proposal: Proposal) -> float:
        as_counted = count > 2 and len(proposal.guess.cast.players) == count
        return proposal.guess.fit + 0.2 * as_counted

    return max(proposals, key=merit, default=None)
