"""Turns one statement's numbers into facts: who gets each, and with which sign."""

from collections.abc import Sequence
from fractions import Fraction

from ludolog.english import Amount, less_is_better
from ludolog.english.signs import LOSS_WORDS
from ludolog.english.words import text_at, word_set
from ludolog.formalize.rules.conditions import Condition
from ludolog.formalize.rules.facts import Fact, paid
from ludolog.formalize.rules.owners import ALL, Owner, owners_of, role_of
from ludolog.formalize.rules.phrases import crowd
from ludolog.formalize.rules.scene import Scene
from ludolog.formalize.rules.story import span_of
from ludolog.formalize.rules.vocabulary import EVERYONE, RIVALS

_PAYS = word_set("pays pay owes owe hands loses lose")
_TAKES = word_set("wins win takes take collects collect gets receives")
_PERSONS = EVERYONE | RIVALS | word_set("they one who he she will must would to and , only then")


def _value(scene: Scene, sentence: int, number: int, amount: Amount) -> Fraction:
    """A person who "pays" loses the amount; where an option "pays" it, a player gains."""
    tokens = scene.story.sentences[sentence]
    verbs = [at for at in range(1, number) if tokens[at].text in ("pay", "pays")]
    if (
        not (amount.loss and verbs)
        or less_is_better(scene.story.text)
        or any(t.text in LOSS_WORDS for t in tokens)
    ):
        return amount.payoff
    subject = tokens[verbs[-1] - 1].text
    is_person = subject in _PERSONS or subject.endswith(("er", "or")) or subject == crowd(scene.story)[1]
    return (
        amount.payoff
        if is_person or scene.referents.player(sentence, verbs[-1] - 1) is not None
        else amount.value
    )


def _party(scene: Scene, sentence: int, at: int, condition: Condition) -> Owner | None:
    tokens, player = scene.story.sentences[sentence], scene.referents.player(sentence, at)
    if player is not None:
        return Owner("player", player)
    return (
        role_of(scene, tokens[at : at + 1], condition) if text_at(tokens, at) in ("winner", "loser") else None
    )


def _transfer(scene: Scene, sentence: int, number: int, condition: Condition) -> list[Owner]:
    """The gainer and the loser in "Ann pays Bo 3" or "Bo wins 3 from Ann"."""
    tokens = scene.story.sentences[sentence]
    verb = next(
        (at for at in range(number - 1, number - 5, -1) if text_at(tokens, at) in _PAYS | _TAKES), None
    )
    if verb is None or not (subject := _party(scene, sentence, verb - 1, condition)):
        return []
    links = [at for at in range(number + 1, number + 4) if text_at(tokens, at) in ("to", "from")]
    for at in (*range(verb + 1, number), *(link + step for link in links[:1] for step in (1, 2))):
        if (other := _party(scene, sentence, at, condition)) and other != subject:
            return [other, subject] if tokens[verb].text in _PAYS else [subject, other]
    return []


def payments(
    scene: Scene,
    sentence: int,
    extent: range,
    numbers: Sequence[int],
    condition: Condition,
    default: Owner | None,
) -> tuple[list[Owner], list[Fact]]:
    """`numbers` are token indices in `extent`. `default` is whoever the sentence has been paying."""
    tokens = scene.story.sentences[sentence]
    amounts = {at: amount for at in numbers if (amount := tokens[at].amount)}
    in_figures = [at for at in numbers if not amounts[at].is_idiom]
    if 0 < len(in_figures) < len(numbers):
        owners = owners_of(scene, sentence, extent, in_figures, condition, default)
        says_each = owners == [ALL] and any(tokens[at].text in EVERYONE for at in extent)
        numbers = in_figures if len(in_figures) >= scene.size or says_each else numbers
    if len(numbers) == 1 and (owners := _transfer(scene, sentence, numbers[0], condition)):
        amount = amounts[numbers[0]]
        values = [(amount, amount.value), (amount, -amount.value)]
    else:
        owners = owners_of(scene, sentence, extent, numbers, condition, default)
        values = [(amounts[at], _value(scene, sentence, at, amounts[at])) for at in numbers]
    places = list(paid(scene.size, condition, owners))
    facts = []
    for index, pattern, player in places:
        breadth = sum(place[0] == index for place in places) if condition.private else len(condition.patterns)
        facts.append(Fact(pattern, player, values[index][1], span_of(tokens), values[index][0], breadth))
    return owners, facts
