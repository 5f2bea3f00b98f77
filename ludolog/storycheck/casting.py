"""Guesses at which players a story's pronouns stand for."""

from collections.abc import Iterator
from itertools import permutations

from ludolog.english.words import word_set
from ludolog.storycheck.names import Cast, name_words
from ludolog.storycheck.reading import ParsedStory, Reading
from ludolog.storycheck.scene import Scene

_I, _YOU = word_set("i me my myself"), word_set("you your yours yourself")
_WE, _THEY = word_set("we us our ours"), word_set("they them their theirs")
_HE, _SHE = word_set("he him his himself"), word_set("she her hers herself")


def casts(story: ParsedStory, scene: Scene, reading: Reading) -> Iterator[Cast]:
    """The plain one first. The one under which the story fits the game best is kept."""
    yield Cast()
    if scene.size != 2:
        return
    unnamed = [player for player in range(2) if player not in reading.named_players()]
    if len(unnamed) == 2:
        yield from (Cast(order=order) for order in permutations(range(2)))
    for pronouns in (_I, _YOU):
        called = [p for p, name in enumerate(scene.game.players) if pronouns.intersection(name_words(name))]
        for player in called or unnamed if story.vocabulary & pronouns else ():
            yield Cast(dict.fromkeys(_HE | _SHE, 1 - player) | dict.fromkeys(pronouns, player))
    for one, other in ((_HE, _SHE), (_WE, _THEY)):
        for player in range(2) if story.vocabulary & one - {"we"} and story.vocabulary & other else ():
            yield Cast(dict.fromkeys(one, player) | dict.fromkeys(other, 1 - player))
