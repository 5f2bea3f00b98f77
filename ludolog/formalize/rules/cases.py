"""Conditions that name no player: "if both X", "if one X while the other Y", "if their choices differ".

Their phrases need not repeat the options' words, so they are matched all together: by their words, then
by elimination, and last by asking the model.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ludolog.english.words import text_at, word_set
from ludolog.formalize.rules.asking import Asker
from ludolog.formalize.rules.cast import Key, Listing, Option, best_match, keys_of
from ludolog.formalize.rules.listings import conjunct
from ludolog.formalize.rules.options import denial, option_from
from ludolog.formalize.rules.phrases import crowd
from ludolog.formalize.rules.story import Story, Tokens, joined
from ludolog.formalize.rules.vocabulary import CONDITION_OPENERS, PAYOFF_WORDS

SAME = re.compile(
    r"\b(same(?! (time|instant|moment|as|payoff|amount|way))|match(es|ed|ing)?|coincides?|identical|alike"
    r"|tie|draw|agree(s|ment)?(?! (to|on|that|upon))|coordinate|align\w*)\b"
)
DIFFERENT = re.compile(
    r"\b(differ(s|ent|ing)?|(?<!it )(?<!things )differently|mismatch\w*|disagree\w*|split|apart"
    r"|separate \w+s|miscoordinat\w+|opposite (?!case|way)\w+|separate ways|diverge\w*|part ways"
    r"|(not|n't|fail to) (\w+ )?(the )?(match|agree|coincide|coordinate|same))\b"
)
_REMAINING: dict[tuple[str, ...], str] = {("same",): "different", ("different",): "same"}
"""After these cases, the kind of the one other that a story tells."""
_RESULT_STARTS = word_set(
    "the they both each it neither a an no their there then we you he she i one nobody everyone"
)
_EQUALS = word_set("is its thats 's worth means mean")
_SECOND_PARTY = re.compile(r"other|another|rival|opponent|competitor")


@dataclass(frozen=True, eq=False)
class Case:
    sentence: int
    first: int
    end: int
    """The condition's tokens; its consequence follows."""
    kind: str
    """both, neither, lopsided, same or different."""
    phrases: tuple[Tokens, ...] = ()


def condition_end(tokens: Tokens, opener: int) -> int:
    """Where the clause that `opener` begins gives way to its consequence."""
    commas: list[int] = []
    for index in range(opener + 2, len(tokens)):
        token = tokens[index]
        if token.text in ("then", ":", ";", ".", "=", "->", "→") or (token.amount and commas):
            return commas[0] if commas and token.text != "then" else index
        if token.amount and text_at(tokens, index - 1) in PAYOFF_WORDS | _EQUALS:  # the comma was left out
            subjects = [at for at in range(opener + 3, index) if tokens[at].text in _RESULT_STARTS - {"one"}]
            return subjects[-1] if subjects else index - 1
        if token.text == "," and index + 1 < len(tokens):
            commas.append(index)
            if tokens[index + 1].text in _RESULT_STARTS or tokens[index + 1].capital:
                return index
    return commas[0] if commas else len(tokens)


def _case(story: Story, number: int, opener: int, noun: str) -> Case | None:
    sentence = story.sentences[number]
    end = condition_end(sentence, opener)
    clause = [t for t in sentence[opener + 1 : end] if not (len(noun) > 2 and t.text.startswith(noun[:-1]))]
    while clause and clause[0].text in (",", "instead", "however", "only", "just", "exactly"):
        clause = clause[1:]
    texts = [token.text for token in clause]
    if not texts:
        return None

    def case(kind: str, *phrases: Tokens) -> Case:
        return Case(number, opener, end, kind, tuple(map(tuple, phrases)))

    if texts[0] == "one" and crowd(story)[0] == 2 and not DIFFERENT.search(joined(clause)):
        joints = [at for at, text in enumerate(texts) if text in ("and", "while", "but", "whereas", ",")]
        parties = [
            at for at, text in enumerate(texts) if _SECOND_PARTY.fullmatch(text) and joints and at > joints[0]
        ]
        if not parties:
            return case("lopsided", clause[1:], [])
        return case(
            "lopsided", clause[1 : max(at for at in joints if at < parties[0])], clause[parties[0] + 1 :]
        )
    if texts[0] != "both" and "matches" in texts:  # "if Bo's guess matches the throw"
        return case("different" if DIFFERENT.search(joined(clause)) else "same")
    if "or" in texts and texts.count("both") > 1:
        return case("same")
    consents = texts[:2] == ["both", "agree"] and re.search(
        r"\b(if|when) (only )?one\b", story.text, re.IGNORECASE
    )
    if not consents and texts[0] in ("both", "they", "their", "the", "neither", "each", "we", "you", "all"):
        for kind, pattern in (("different", DIFFERENT), ("same", SAME)):
            if pattern.search(joined(clause)) and texts[0] != "neither":
                return case(kind)
    if texts[0] in ("neither", "nobody", "none"):
        return case("neither", clause[1:])
    if texts[0] in ("both", "they", "each") or "both" in texts[:4] or texts[:2] == ["the", "two"]:
        return case("both", clause[texts.index("both") + 1 :] if "both" in texts[:4] else clause[1:])
    return None


def find_cases(story: Story) -> list[Case]:
    noun = crowd(story)[1]
    openers = [
        (number, index)
        for number, sentence in enumerate(story.sentences)
        for index, token in enumerate(sentence)
        if token.text in CONDITION_OPENERS and not any(t.amount for t in _clause_before(sentence, index))
    ]
    read = {place: _case(story, *place, noun) for place in openers}
    cases, unread = [case for case in read.values() if case], [place for place in read if not read[place]]
    remaining = _REMAINING.get(tuple(case.kind for case in cases))
    if remaining and len(unread) == 1 and unread[0][1] == 0:
        number = unread[0][0]
        cases.append(Case(number, 0, condition_end(story.sentences[number], 0), remaining))
    return sorted(cases, key=lambda case: (case.sentence, case.first))


def _clause_before(sentence: Tokens, index: int) -> Tokens:
    start = max((at for at in range(index) if sentence[at].text in (";", ",", "but", "and")), default=0)
    return sentence[start:index]


def listings_from_cases(story: Story, cases: Sequence[Case]) -> list[Listing]:
    """The options of a story that never lists them, taken from its conditions."""
    together = [
        conjunct(case.phrases[0]) for case in cases if case.kind == "both" and keys_of(case.phrases[0])
    ]
    denied = [
        conjunct(case.phrases[0]) for case in cases if case.kind == "neither" and keys_of(case.phrases[0])
    ]
    lopsided = [tuple(map(conjunct, case.phrases)) for case in cases if case.kind == "lopsided"]
    choices: list[tuple[Option, ...]] = []
    if len(together) > 1:
        choices.append(tuple(option_from(story, phrase) for phrase in together))
    for first, second in lopsided[:1]:
        if keys_of(first):
            one = option_from(story, first)
            choices.append((one, option_from(story, second) if keys_of(second) else denial(one)))
    if denied:
        one = option_from(story, (together or denied)[0])
        choices.insert(0, (one, denial(one)))
    distinct = [options for options in choices if len({option.name for option in options}) == len(options)]
    return [Listing(options, (), 0, 0, 0) for options in distinct]


def _matched(phrase: Tokens, bags: list[list[Key]]) -> int | None:
    keys = keys_of(phrase)
    return best_match(keys, bags) if keys else None


def _asked(story: Story, slot: tuple[Case, int], names: Sequence[str], ask: Asker) -> int:
    """Two contrasted phrases are judged together, which is surer than either alone."""
    case, index = slot
    if case.kind == "lopsided" and len(names) == 2 and all(map(keys_of, case.phrases)):
        return index ^ ask.role_meant([story.quote(phrase) for phrase in case.phrases], names)
    return ask.option_meant(story.quote(case.phrases[index]), names)


def settle(
    story: Story, cases: Sequence[Case], options: Sequence[Option], ask: Asker
) -> tuple[dict[Case, tuple[int, ...]], list[list[Key]]]:
    """The option that each phrase means, and all the words that the story uses for each option."""
    bags = [list(option.keys) for option in options]
    slots = [(case, index) for case in cases for index in range(len(case.phrases))]
    meaning: dict[tuple[Case, int], int] = {}

    def learn(slot: tuple[Case, int], option: int) -> None:
        meaning[slot] = option
        bags[option] += [key for key in keys_of(slot[0].phrases[slot[1]]) if key not in bags[option]]

    for _ in slots:
        open_slots = [slot for slot in slots if slot not in meaning]
        found = [(slot, _matched(slot[0].phrases[slot[1]], bags)) for slot in open_slots]
        found = [(slot, option) for slot, option in found if option is not None]
        forced = [(slot, _by_elimination(slot, meaning, slots)) for slot in open_slots if len(options) == 2]
        forced = [(slot, option) for slot, option in forced if option is not None]
        slot, option = next(
            iter([f for f in forced if f[0][0].kind == "lopsided"] + found + forced), (open_slots[0], None)
        )
        if option is None:
            option = _asked(story, slot, [each.name for each in options], ask)
        learn(slot, option)
    return {case: tuple(meaning[case, index] for index in range(len(case.phrases))) for case in cases}, bags


def _by_elimination(
    slot: tuple[Case, int], meaning: dict[tuple[Case, int], int], slots: list[tuple[Case, int]]
) -> int | None:
    """Of two options: "one" and "the other" differ, and no case is told twice."""
    case, index = slot
    if case.kind == "lopsided":
        partner = meaning.get((case, 1 - index))
        return None if partner is None else 1 - partner
    even = [other for other in slots if other[0].kind != "lopsided"]
    settled = [other for other in even if other in meaning]
    if len(even) == 2 and settled:
        return meaning[settled[0]] ^ (settled[0][0].kind == case.kind)
    return None
