"""Guesses at what the story calls players and actions that the program names p1 and p2, or C and D."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise, permutations, product
from string import ascii_lowercase

from ludolog.english import related
from ludolog.english.signs import GAIN_WORDS, LOSS_WORDS
from ludolog.english.words import word_set
from ludolog.storycheck.claims import Statement
from ludolog.storycheck.matching import Matcher
from ludolog.storycheck.names import Cast, name_words
from ludolog.storycheck.reading import ParsedStory, Reading
from ludolog.storycheck.scene import Scene

MAX_CASTS = 12

_I, _WE = word_set("i me my mine myself"), word_set("we us our ours ourselves")
_HEARER, _THEY = word_set("you your yours yourself"), word_set("they them their theirs")
_HE, _SHE = word_set("he him his himself"), word_set("she her hers herself")
_MEN = word_set("father grandfather son brother uncle husband boyfriend nephew man boy king duke prince mr")
_WOMEN = word_set("mother grandmother daughter sister aunt wife girlfriend niece woman girl queen mrs ms")
_SELF_NAMES = _I | _WE | word_set("self narrator speaker author user")
_OWN_SIDES = word_set("firm company business team side shop practice client club")
_CHOOSING = word_set(
    "choose chooses chose pick picks select selects decide decides opt opts try tries agree agrees go goes "
    "play plays use uses players parties sides"
)
_DENYING = word_set("neither not n't nobody none")
_NOT_A_NAME = (
    GAIN_WORDS
    | LOSS_WORDS
    | word_set("mutual former latter first second winner loser lover fan game result outcome payoff payoffs")
)


def action_words(story: ParsedStory, scene: Scene, reading: Reading, matcher: Matcher) -> dict[str, str]:
    """The story's words for actions that it never calls by the program's name."""
    said = {name for text in reading.prose for what in text.actions for name in what.names}
    found: dict[str, str] = {}
    for menu in scene.menus:
        if not said.intersection(menu):
            found |= _by_initials(story, menu)
    for statement in reading.statements:  # "if both confess, each gets 1" names the action that pays that
        if not (statement.both and statement.claims):
            continue
        fitting = [o for o in statement.outcomes & scene.matching() if matcher.holds(statement, o)]
        telling = _telling_words(story, statement) if len(fitting) == 1 else []
        if telling and (
            scene.moves[fitting[0]][0].action not in said or (statement.placed and scene.size == 2)
        ):
            denied = ["not"] if _DENYING.intersection(statement.both[:4]) else []
            found.setdefault(scene.moves[fitting[0]][0].action, " ".join(denied + telling))
    return found


def _telling_words(story: ParsedStory, statement: Statement) -> list[str]:
    """The words that name an action. Outside an "if both", they must be near an "or" in the story."""
    content = {word.text for word in story.words if word.is_content} - _CHOOSING - _DENYING
    said = statement.both
    if not statement.placed:
        choices = [i for i, word in enumerate(story.words) if word.text == "or"]
        offered = {word.text for i in choices for word in story.words[max(i - 2, 0) : i + 4]}
        return [word for word in said if word in content and any(related(word, other) for other in offered)][
            :1
        ]
    plurals = [word for word in said[1:2] if len(said) > 2 and said[0] == "both" and word.endswith("s")]
    return [word for word in said if word in content and (word not in plurals or word.endswith("ss"))]


def _by_initials(story: ParsedStory, menu: Sequence[str]) -> dict[str, str]:
    """E and L, where the story offers "early or late". Letters in a row, as C and D, are mere labels."""
    letters = [action.lower() for action in menu]
    if any(len(letter) > 1 for letter in letters) or "".join(sorted(letters)) in ascii_lowercase:
        return {}
    for index in (i for i, word in enumerate(story.words) if word.text == "or"):
        near = [w.text for w in story.words[max(index - 3 * len(menu), 0) : index + 4] if w.is_content]
        options = [{word for word in near if word[0] == letter} for letter in letters]
        if all(len(option) == 1 for option in options):
            return {action: min(option) for action, option in zip(menu, options, strict=True)}
    return {}


def casts(story: ParsedStory, scene: Scene, reading: Reading) -> Iterator[Cast]:
    """Ways of matching the story's own labels and pronouns to the players. The best fit is kept."""
    return islice(_casts(story, scene, reading), MAX_CASTS)


def _casts(story: ParsedStory, scene: Scene, reading: Reading) -> Iterator[Cast]:
    unnamed = [player for player in range(scene.size) if player not in reading.named_players()]
    for teller, pronouns in _persons(story, scene, reading, unnamed):
        spare = [player for player in unnamed if player != teller]
        labels = _labels(story, reading, len(spare))
        labels = labels if scene.size == 2 or len(labels) == len(spare) else []
        is_open = len(spare) - len(labels) > 1 or (len(unnamed) > 1 and scene.size == 2)
        orders = list(permutations(range(scene.size))) if is_open else [()]
        for players, order in product(permutations(spare, len(labels)), orders):
            names = dict(zip(labels, players, strict=True))
            yield replace(reading.cast, players={**names, **pronouns}, order=order)


def _persons(
    story: ParsedStory, scene: Scene, reading: Reading, unnamed: Sequence[int]
) -> list[tuple[int | None, dict[str, int]]]:
    """Who "I" or "you" may be, each with the way in which the pronouns then fall."""
    spoken = story.vocabulary
    is_a_firm = bool(spoken & _WE) and not spoken & {"i", "me"}  # beside an "I", "we" are both players
    others = _HE | _SHE | (_THEY if is_a_firm else frozenset())
    for group, names in ((_WE if is_a_firm else _I, _SELF_NAMES), (_HEARER, _HEARER)):
        called = [p for p, name in enumerate(scene.game.players) if names.intersection(name_words(name)[:1])]
        introduced = _introduced(reading, group)
        is_paid = any(
            text.find(group, range(number.first - 2, number.end + 3))
            for text in reading.prose
            for number in text.numbers
        )
        tellers = called or (
            [introduced] if introduced is not None else unnamed if is_paid or len(unnamed) == 1 else []
        )
        if tellers and spoken & group - {"mine"}:
            return [
                (
                    teller,
                    dict.fromkeys(others if scene.size == 2 else (), 1 - teller)
                    | dict.fromkeys(group, teller),
                )
                for teller in tellers
            ]
    if scene.size != 2 or not (spoken & _HE and spoken & _SHE):
        return [(None, {})]
    he, she = _introduced(reading, _HE), _introduced(reading, _SHE)
    for player, name in enumerate(scene.game.players):
        he = player if _MEN.intersection(name_words(name)) else he
        she = player if _WOMEN.intersection(name_words(name)) else she
    options = [he] if he is not None else [1 - she] if she is not None else [0, 1]
    return [(None, dict.fromkeys(_HE, male) | dict.fromkeys(_SHE, 1 - male)) for male in options]


def _introduced(reading: Reading, pronouns: frozenset[str]) -> int | None:
    """As in "We (Harlow Bakery)", "She, the goatherd," and "Our firm, Harlow,"."""
    for text in reading.prose:
        for index in text.find(pronouns & {"our", "my"}, text.whole):
            named = text.players_in(range(index + 3, index + 4))
            if named and text.text(index + 1) in _OWN_SIDES and text.text(index + 2) in (",", "(", "is"):
                return named[0].player
        for who in text.players:
            if (
                text.text(who.end) == "("
                and text.text(who.end + 1) in pronouns
                and text.text(who.end + 2) == ")"
            ):
                return who.player
        for index in text.find(pronouns - {"her", "him", "me", "us"}, text.whole):
            named = text.players_in(range(index + 2, index + 4))
            if named and text.text(index + 1) in ("(", ",", "at", "are", "am", "run", "own"):
                return named[0].player
    return None


def _labels(story: ParsedStory, reading: Reading, wanted: int) -> list[str]:
    """Words that stand beside payoffs again and again, and never beside two of one outcome."""
    groups = [
        # In "cafe lover" it is the first word that tells who is meant.
        [set(c.subject[:-1] or c.subject) - _NOT_A_NAME for c in statement.claims if not c.owner.known]
        for statement in reading.statements
        if not statement.anonymous
    ]
    subjects = [subject for group in groups for subject in group]
    uses = Counter(word for subject in subjects for word in sorted(subject))
    nouns = {word.text for before, word in pairwise(story.words) if before.text in ("the", "a", "an")}
    nouns.update(word.text for word in story.words if word.capital)
    labels: list[str] = []
    for word, count in uses.most_common():
        doubled = any(sum(word in subject for subject in group) > 1 for group in groups)
        repeats = any(
            related(word, label) or {word, label} <= subject for label in labels for subject in subjects
        )
        if count > 1 and word in nouns and not doubled and not repeats:
            labels.append(word)
    return labels[:wanted]
