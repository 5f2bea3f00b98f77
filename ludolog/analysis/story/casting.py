"""Guesses at what the story calls players and actions that the program names p1 and p2, or C and D."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, permutations, product

from ludolog.analysis.story.matching import Matcher
from ludolog.analysis.story.names import Cast, name_words, text_at
from ludolog.analysis.story.reading import Reading, Story
from ludolog.analysis.story.scene import Scene
from ludolog.english import related
from ludolog.english.words import word_set

MAX_CASTS = 12

_SPEAKER = word_set("i me we us myself")
_HEARER = word_set("you yourself")
_HE, _SHE = word_set("he him himself"), word_set("she her herself")
_SELF_NAMES = _SPEAKER | word_set("self narrator speaker author user")
_CHOOSING = word_set(
    "choose chooses chose pick picks select selects decide decides opt opts try tries agree agrees go goes "
    "play plays use uses players parties sides"
)
_NOT_A_NAME = word_set("former latter first second winner loser game result outcome payoff payoffs")


def action_words(story: Story, scene: Scene, reading: Reading, matcher: Matcher) -> dict[str, str]:
    """The story's words for actions that it never calls by the program's name."""
    said = {name for text in reading.prose for what in text.actions for name in what.names}
    found: dict[str, str] = {}
    for menu in scene.menus:
        if not said.intersection(menu):
            found |= _by_initials(story, menu)
    for statement in reading.statements:  # "if both confess, each gets 1" names the action that pays that
        fitting = [
            outcome for outcome in statement.outcomes if statement.both and matcher.holds(statement, outcome)
        ]
        if len(fitting) == 1 and statement.claims:
            denied = (
                ["not"] if {"neither", "not", "n't", "nobody", "none"}.intersection(statement.both) else []
            )
            telling = _telling_words(story, statement.both)
            if telling:
                found.setdefault(scene.moves[fitting[0]][0].action, " ".join(denied + telling))
    return found


def _telling_words(story: Story, said: Sequence[str]) -> list[str]:
    """Leaves out the noun of "both firms", which the story also uses after "two" or "one"."""
    counted = [w.text for i, w in enumerate(story.words) if text_at(story.words, i - 1) in ("two", "each")]
    nouns = [word for word in said[:3] if word.endswith("s") and word != said[-1] and not word.endswith("ss")]
    content = {word.text for word in story.words if word.is_content} - _CHOOSING
    return [
        word
        for word in said
        if word in content
        and not (word in nouns and (word in counted or said[said.index(word) - 1] == "both"))
    ]


def _by_initials(story: Story, menu: Sequence[str]) -> dict[str, str]:
    """E and L, where the story offers "early or late". C and D are too often used for any two actions."""
    letters = [action.lower() for action in menu]
    if any(len(letter) > 1 for letter in letters) or sorted(letters) in (
        ["c", "d"],
        ["a", "b"],
        ["a", "b", "c"],
    ):
        return {}
    for index in (i for i, word in enumerate(story.words) if word.text == "or"):
        near = [w.text for w in story.words[max(index - 3 * len(menu), 0) : index + 4] if w.is_content]
        options = [{word for word in near if word[0] == letter} for letter in letters]
        if all(len(option) == 1 for option in options):
            return {action: min(option) for action, option in zip(menu, options, strict=True)}
    return {}


def casts(story: Story, scene: Scene, reading: Reading) -> Iterator[Cast]:
    """Every way of matching the story's own labels and pronouns to the players. The best fit is kept."""
    unnamed = [player for player in range(scene.size) if player not in reading.named_players()]
    persons = _persons(story, scene, reading, unnamed)
    labels = _labels(reading, len(unnamed))
    spare = [player for player in unnamed if player not in persons[0].values()]
    namings = [
        dict(zip(labels, players, strict=False))
        for players in permutations(spare, min(len(labels), len(spare)))
    ]
    orders = list(permutations(range(scene.size))) if len(spare) > 1 and len(labels) < len(spare) else [()]
    for pronouns, names, order in islice(product(persons, namings, orders), MAX_CASTS):
        yield replace(reading.cast, players={**names, **pronouns}, order=order)


def _persons(story: Story, scene: Scene, reading: Reading, unnamed: Sequence[int]) -> list[dict[str, int]]:
    """The ways in which I, you, he and she can be told apart."""
    spoken = story.vocabulary
    for group, names in ((_SPEAKER, _SELF_NAMES), (_HEARER, _HEARER)):
        called = [p for p, name in enumerate(scene.game.players) if names.intersection(name_words(name)[:1])]
        called = called if spoken & group else []
        player = next(iter(called), _introduced(reading, group))
        if player is None and len(unnamed) == 1 and spoken & group:
            player = unnamed[0]
        if player is not None:
            others = _HE | _SHE | (word_set("they them") if spoken & {"we", "us"} else frozenset())
            rest = dict.fromkeys(others, 1 - player) if scene.size == 2 else {}
            return [{**rest, **dict.fromkeys(group, player)}]
    if scene.size != 2 or not (spoken & _HE and spoken & _SHE):
        return [{}]
    he, she = _introduced(reading, _HE), _introduced(reading, _SHE)
    options = [he] if he is not None else [1 - she] if she is not None else [0, 1]
    return [{**dict.fromkeys(_HE, male), **dict.fromkeys(_SHE, 1 - male)} for male in options]


def _introduced(reading: Reading, pronouns: frozenset[str]) -> int | None:
    """As in "We (Harlow Bakery)" and "She, the goatherd,"."""
    for text in reading.prose:
        for index in text.find(pronouns - {"her", "him", "me", "us"}, text.whole):
            named = text.players_in(range(index + 2, index + 4))
            if named and text.text(index + 1) in ("(", ",", "at", "are", "am", "run", "own"):
                return named[0].player
    return None


def _labels(reading: Reading, wanted: int) -> list[str]:
    """Words that stand beside payoffs again and again, and never beside two of one outcome."""
    groups = [
        [set(claim.subject) - _NOT_A_NAME for claim in statement.claims if not claim.owner.known]
        for statement in reading.statements
        if not statement.anonymous
    ]
    subjects = [subject for group in groups for subject in group]
    uses = Counter(word for subject in subjects for word in sorted(subject))
    labels: list[str] = []
    for word, count in uses.most_common():
        doubled = any(sum(word in subject for subject in group) > 1 for group in groups)
        repeats = any(
            related(word, label) or {word, label} <= subject for label in labels for subject in subjects
        )
        if count > 1 and not doubled and not repeats:
            labels.append(word)
    return labels[:wanted]
