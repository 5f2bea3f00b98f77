"""Ranks outcomes that a story only describes: "a modest bonus", "left exposed", "a higher payoff"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations

from ludolog.english import related, stem
from ludolog.english.words import text_at, word_set
from ludolog.formalize.rules.conditions import REVERSED, Condition, headcount
from ludolog.formalize.rules.degrees import is_graded, standing
from ludolog.formalize.rules.facts import Fact, paid
from ludolog.formalize.rules.frames import Settled, frames
from ludolog.formalize.rules.mentions import action_mentions
from ludolog.formalize.rules.owners import (
    ALL,
    Owner,
    clauses,
    complete,
    role_of,
    subject_phrase,
)
from ludolog.formalize.rules.phrases import crowd, is_verb_like
from ludolog.formalize.rules.scene import Scene
from ludolog.formalize.rules.story import Tokens, joined, span_of
from ludolog.formalize.rules.vocabulary import EVERYONE, RIVALS

_RESULT_WORDS = word_set(
    "resulting results result leading leads lead earning yielding giving bringing means would could "
    "producing creating"
)
_IMPLIED = -0.5
"""The standing of a player who goes unmentioned where the other gains."""
_TOO_CLOSE = 0.3


@dataclass(frozen=True)
class Description:
    condition: Condition
    owner: Owner
    words: Tokens
    contrasted: bool
    """One player fares differently from the other here."""
    others: tuple[Owner, ...] = ()
    implied: bool = False
    """The words are about the other player."""


def _named(scene: Scene, number: int, clause: range, phrase: Tokens) -> int | None:
    opening = scene.story.sentences[number][clause.start].text
    participle = opening.endswith("ing") and opening not in _RESULT_WORDS
    return next(
        (
            p
            for at in clause[: max(len(phrase) + 2, 4 * participle)]
            if (p := scene.referents.player(number, at)) is not None
        ),
        None,
    )


def _parts(scene: Scene, number: int, extent: range, condition: Condition) -> list[tuple[range, Tokens]]:
    """Split a consequence wherever a clause turns to another player."""
    tokens, noun = scene.story.sentences[number], crowd(scene.story)[1]
    found = clauses(tokens, extent, lambda at: scene.referents.player(number, at) is not None)
    subjects = [subject_phrase(tokens, clause) for clause in found]
    verbs = [text_at(tokens, tokens.index(phrase[-1]) + 1) if phrase else "" for phrase in subjects]
    opening = {token.text for token in scene.story.sentences[0]}
    starts: list[tuple[int, Tokens]] = []
    for clause, phrase, verb in zip(found, subjects, verbs, strict=True):
        person = bool(phrase) and any(related(token.text, noun) or token.text in RIVALS for token in phrase)
        introduced = len(phrase) > 1 and all(token.text in opening for token in phrase)
        person = person or (introduced and condition.lead is None)
        parallel = bool(verb) and verbs.count(verb) > 1 and is_verb_like(tokens[tokens.index(phrase[-1]) + 1])
        contrast = (
            condition.by_role
            and bool(phrase)
            and text_at(tokens, clause.start - 1) in ("while", "whereas", ";")
        )
        named = _named(scene, number, clause, phrase) is not None
        parallel = parallel or (
            len(found) == 2 and all(subjects) and all(is_graded(tokens[c.start : c.stop]) for c in found)
        )
        together = any(tokens[at].text in EVERYONE for at in clause[:3])
        if not together and (
            person
            or parallel
            or contrast
            or named
            or role_of(scene, phrase, condition)
            or (condition.by_role and phrase and not starts)
        ):
            starts.append((clause.start, phrase or tokens[clause.start : clause.start + 1]))
    stops = [start for start, _ in starts[1:]] + [extent.stop]
    return [(range(start, stop), phrase) for (start, phrase), stop in zip(starts, stops, strict=False)][:2]


def _describe(scene: Scene, number: int, extent: range, condition: Condition) -> Iterator[Description]:
    tokens = scene.story.sentences[number]
    parts = _parts(scene, number, extent, condition) if len(scene.cast.players) == 2 else []
    if not parts or (len(parts) == 1 and condition.lead is not None and condition.even):
        yield Description(condition, ALL, tokens[extent.start : extent.stop], contrasted=False)
        return
    if len(parts) == 2 and len(parts[1][1]) == 1 and parts[1][1][0].text.endswith("ing"):
        parts.pop()  # "..., hurting the other" is what the first one's success implies
    phrases = [phrase for _, phrase in parts]
    named = [_named(scene, number, part, phrase) for part, phrase in parts]
    found = [
        role_of(scene, p, condition) if n is None else Owner("player", n)
        for p, n in zip(phrases, named, strict=True)
    ]
    if found == [None] and not condition.by_role:
        found = [Owner("player", scene.referents.described(phrases)[0])]
    owners = complete(scene, [*found, None][:2], [*phrases, []][:2], condition, None)
    for index, owner in enumerate(owners):
        part, phrase = parts[min(index, len(parts) - 1)]
        said = [token for token in tokens[part.start : part.stop] if token.start > phrase[-1].start] or phrase
        yield Description(
            condition, owner, said, contrasted=True, others=tuple(owners), implied=index >= len(parts)
        )


def _opens_a_result(tokens: Tokens, at: int) -> bool:
    return tokens[at].text in _RESULT_WORDS and (
        tokens[at].text[:4] != "lead" or text_at(tokens, at + 1) == "to"
    )


def _told_in_passing(scene: Scene, told: Sequence[Description], framed: set[int]) -> Iterator[Description]:
    """ "Working together would lead to ..." tells of an outcome that gets no if-clause of its own."""
    size = len(scene.cast.players)
    covered = {pattern for description in told for pattern in description.condition.patterns}
    options = range(len(scene.cast.decisions[0].options))
    open_cases = [
        c for option in options if (c := headcount(scene.cast, option, size)).patterns[0] not in covered
    ]
    for number, tokens in enumerate(scene.story.sentences):
        result = next((at for at in range(len(tokens)) if _opens_a_result(tokens, at)), None)
        if result is None and number:
            tails = (at for at, token in enumerate(tokens) if token.text.endswith("ing"))
            result = next((at for at in tails if text_at(tokens, at - 1) == ","), None)
        if len(open_cases) == 1 and number not in framed and result is not None:
            stop = next((at for at in range(result, len(tokens)) if tokens[at].text == "or"), len(tokens))
            yield Description(open_cases[0], ALL, tokens[result:stop], contrasted=False)
            return


def _trimmed(tokens: Tokens) -> Tokens:
    content = [at for at, token in enumerate(tokens) if token.is_content]
    start = next((at for at, token in enumerate(tokens) if token.text.isalpha()), 0)
    return tokens[start : content[-1] + 1] if content else tokens


def _sentence_of(scene: Scene, words: Tokens) -> Tokens:
    return next(sentence for sentence in scene.story.sentences if words[0] in sentence)


def _say_the_same(first: Tokens, second: Tokens) -> bool:
    one, two = ({stem(token.text) for token in tokens if token.is_content} for tokens in (first, second))
    return one == two or (stem("same") in two and len(one & two) > 1)


def _standings(scene: Scene, told: Sequence[Description]) -> list[float]:
    quotes = [scene.story.quote(_trimmed(description.words)) for description in told]
    scores = [
        standing(d.words, scene.ask, quote, contrasted=d.contrasted)
        for d, quote in zip(told, quotes, strict=True)
    ]
    scores = [
        (_IMPLIED if score > 0 else -_IMPLIED) if d.implied else score
        for d, score in zip(told, scores, strict=True)
    ]
    for first, second in combinations(range(len(told)), 2):
        one, two = told[first], told[second]
        rivals = one.owner.kind == two.owner.kind == "player" and one.owner != two.owner
        if _say_the_same(one.words, two.words) and one.implied == two.implied and not rivals:
            scores[second] = scores[first]
        elif (
            abs(scores[first] - scores[second]) < _TOO_CLOSE
            and not rivals
            and not (one.implied or two.implied)
        ):
            middle = (scores[first] + scores[second]) / 2
            lean = 0.05 if scene.ask.better(quotes[first], quotes[second]) == 0 else -0.05
            scores[first], scores[second] = middle + lean, middle - lean
        elif scores[first] == scores[second] and one.implied != two.implied:
            scores[first if one.implied else second] += 0.01
    return scores


def described_facts(scene: Scene, settled: Settled) -> list[Fact]:
    told: list[Description] = []
    framed = set()
    for number, tokens in enumerate(scene.story.sentences):
        for frame in frames(scene, number, action_mentions(scene.cast, tokens), settled):
            if (
                REVERSED.search(joined(tokens[frame.consequence.start :]))
                and [d.owner.kind for d in told[-2:]] == ["player"] * 2
            ):
                told += [
                    replace(d, condition=frame.condition, owner=o.owner)
                    for d, o in zip(told[-2:], told[:-3:-1], strict=True)
                ]
            else:
                told += _describe(scene, number, frame.consequence, frame.condition)
            framed.add(number)
    if scene.cast.shared and told:
        told += _told_in_passing(scene, told, framed)
    facts = []
    for description, score in zip(told, _standings(scene, told), strict=True):
        owners = description.others or (description.owner,)
        for index, pattern, player in paid(len(scene.cast.players), description.condition, owners):
            if owners[index] == description.owner:
                breadth = len(description.condition.patterns)
                facts.append(
                    Fact(
                        pattern,
                        player,
                        Fraction(round(score * 1000)),
                        span_of(_sentence_of(scene, description.words)),
                        None,
                        breadth,
                        unsure=any(
                            scene.story.quote(_trimmed(description.words)) in d for d in scene.ask.doubts
                        ),
                    )
                )
    return facts
