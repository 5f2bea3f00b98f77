"""One player names a number, and the other takes it or leaves it. Taken, it divides a given sum."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ludolog.english import Amount, amounts
from ludolog.formalize.guided.fitting.payees import PayeeReader
from ludolog.formalize.guided.fitting.script import Script
from ludolog.formalize.guided.fitting.staging import Staging
from ludolog.formalize.guided.fitting.troupes import main_clause
from ludolog.formalize.guided.reader import Reading, Story
from ludolog.formalize.guided.reader.assembly import lay_out, shape_of
from ludolog.formalize.guided.reader.cast import Cast, Decision, Option
from ludolog.formalize.guided.reader.facts import Fact
from ludolog.formalize.guided.reader.mentions import player_at
from ludolog.game import show

_YES = re.compile(r"accept|agree|buy|take|sign|approve|yes|hire|pay")
_KEPT = re.compile(
    r"\b(price|ask\w*|demand\w*|keep|claim\w*|charg\w+|quot\w+|fee|rent|for (him|her|it)self)\b"
)
_OTHER_SUMS = re.compile(r"\b(doubl\w+|tripl\w+|times|twice|multipl\w+|half|counter\w*)\b")
_SEPARATOR = re.compile(r"([a-z%]+ |[a-z%]*, )?or |[a-z%]*, ")


def numbers_to_choose_from(story: Story) -> list[Amount]:
    """The first list such as "10, 20 or 30"."""
    run: list[Amount] = []
    for amount in amounts(story.text):
        gap = " ".join(story.text[run[-1].span.end : amount.span.start].split()) + " " if run else ""
        run = [*run, amount] if _SEPARATOR.fullmatch(gap) else [amount]
        if len(run) > 1 and gap.endswith("or "):
            return run
    return []


def _on_refusal(script: Script, refusal: int, since: int) -> Iterator[Fact]:
    payees = PayeeReader(script, range(2))
    for number in (number for number in script.numbers if script.tokens[number].start > since):
        spoken = [
            m.targets[-1] for m in script.mentions if script.sentence_of[number].start <= m.first < number
        ]
        amount = script.tokens[number].amount
        if amount and (spoken[-1:] == [(1, refusal)] or (not spoken and not amount.value)):
            for player in min(payees.candidates([number]), key=lambda payee: payee.cost).players:
                yield Fact(frozenset({(1, refusal)}), player, amount.payoff, amount.sentence, amount)


def offer(offers: Sequence[Amount], staging: Staging) -> Reading | None:
    story, players = staging.script.story, staging.script.cast.players
    answers = [each for each in staging.script.listings if each.position > offers[-1].span.end]
    if len(players) != 2 or not answers or len({each.position for each in answers}) > 1:
        return None
    sentence = next(s for s in story.sentences if s[0].start <= offers[0].span.start < s[-1].end)
    lead = [token for token in sentence if token.start < offers[0].span.start]
    earlier = [a for a in amounts(story.text) if a.span.start < answers[0].position and a not in offers]
    sums = [a for a in earlier if a.value >= max(amount.value for amount in offers)]
    sums = [amount for amount in sums if not amount.incidental] or sums[-1:]
    if len(answers[0].options) != 2 or len(sums) != 1 or _OTHER_SUMS.search(story.text.lower()):
        return None
    named = (player_at(staging.script.cast, token) for token in (*lead, *story.sentences[0]))
    answering = (player_at(staging.script.cast, token) for token in main_clause(story, answers[0]))
    proposer = next((player for player in named if player is not None), 0)
    proposer = next((1 - player for player in answering if player is not None), proposer)
    options = tuple(Option(show(amount.value), ()) for amount in offers)
    cast = Cast(
        players,
        (Decision(proposer, options), Decision(1 - proposer, answers[0].options, answers[0].position)),
    )
    yes = next((at for at, option in enumerate(answers[0].options) if _YES.match(option.name)), 0)
    receiver = proposer if _KEPT.search(" ".join(token.text for token in lead)) else 1 - proposer
    script = Script(story, cast, [replace(answers[0], phrases=()), answers[0]])
    facts = list(_on_refusal(script, 1 - yes, answers[0].position))
    for at, amount in enumerate(offers):
        taken = frozenset({(0, at), (1, yes)})
        facts.append(Fact(taken, receiver, amount.value, amount.sentence, amount))
        facts.append(Fact(taken, 1 - receiver, sums[0].value - amount.value, sums[0].sentence, sums[0]))
    reading = lay_out(cast, shape_of(cast, (), sequential=True), facts)
    return None if reading.gaps or reading.clashes else reading
