"""Whether the players move at once or in turn."""

import re
from collections.abc import Sequence

from ludolog.english.words import text_at
from ludolog.formalize.rules.asking import Asker
from ludolog.formalize.rules.assembly import Shape, shape_of
from ludolog.formalize.rules.cast import Cast
from ludolog.formalize.rules.facts import Fact
from ludolog.formalize.rules.mentions import player_at
from ludolog.formalize.rules.story import Story, joined
from ludolog.formalize.rules.vocabulary import PAYOFF_NOUNS

_KNOWING = (
    r"(see|sees|seeing|seen|know|knows|knowing|observ\w+|learn\w*|hear\w*|talk\w*|consult\w*|communicat\w+"
    r"|look\w*|told|tell\w*|respond|react|confer\w*|discuss\w*|sight|watch\w*|reveal\w*)"
)
_SIMULTANEOUS = re.compile(
    r"\b(simultaneous\w*|same (time|instant|moment)|at once|independently|sealed|secret\w*|separately"
    r"|blind\w*|privately|unaware|no idea|unseen|in private|in the dark|count of three|closed doors"
    r"|face down|ignoran\w+|"
    rf"(without|not|n't|neither|never|before|cannot|nobody|no|too \w+ to|unable) (\w+ ){{0,2}}{_KNOWING})\b"
)
_SEQUENTIAL = re.compile(
    r"\b((moves?|go(es)?|chooses?|decides?|acts?|speaks?|picks?|plays?|commits?) first"
    r"|first (chooses|decides|picks|announces)|first , \w+( \w+)? or"
    r"|then (chooses?|decides?|picks?)|sequential\w*|(sees|observes|seeing|observing) (this|that|wh\w+))\b"
)
_HINT_OF_TURNS = re.compile(
    r"\b(sees?|seeing|seen|observ\w+|watch(es|ing)|hears?|hearing|learns?|learning|having \w+|responds?"
    r"|replies|take turns|alternate|in turn|afterwards|in (plain|full) (view|sight)|then (either|must|can"
    r"|may)"
    r"|then \w+s [\w ]{1,30} or|leader|follower|followed by|public(ly)?|knowing)\b"
)
_JOINTLY = re.compile(r"\b((if|when) (they|one|neither|their)|both \w+)\b")


def timing_cues(story: Story, *, alike: bool = False) -> tuple[bool, bool]:
    """Whether the story has words for moving unseen, and words for moving in view of another.

    Players who are told of `alike` move at once unless the story plainly says otherwise.
    """
    said = " ".join(joined(sentence) for sentence in story.sentences)
    rest = _SIMULTANEOUS.sub(" ", said)
    unseen = bool(_SIMULTANEOUS.search(said))
    hinted = _HINT_OF_TURNS.search(rest) and not (alike and (unseen or _JOINTLY.search(said)))
    return unseen, bool(_SEQUENTIAL.search(rest) or hinted)


def first_mover(story: Story, cast: Cast) -> int | None:
    for sentence in story.sentences:
        for index, token in enumerate(sentence):
            if token.text in PAYOFF_NOUNS:  # "Ann's payoff comes first"
                break
            if token.text in ("first", "leads", "starts", "starting", "begins", "leader"):
                before = () if text_at(sentence, index + 1) == "with" else sentence[max(0, index - 5) : index]
                near = [*reversed(before), *sentence[index : index + 4]]
                return next((player for t in near if (player := player_at(cast, t)) is not None), None)
    return None


def _is_sequential(story: Story, cast: Cast, facts: Sequence[Fact], ask: Asker) -> bool:
    if len(cast.decisions) > len(cast.players) or cast.by_turns:
        return True
    unseen, seen = timing_cues(story, alike=cast.shared)
    if unseen and seen and not cast.anonymous:
        return ask.takes_turns([player.name for player in cast.players])
    if unseen or cast.anonymous:
        return False
    shape = shape_of(cast, facts, sequential=True)
    ends_early = any(len(leaf) < len(cast.decisions) for leaf in shape.leaves) and not cast.shared
    return seen or ends_early


def timed_shape(story: Story, cast: Cast, facts: Sequence[Fact], ask: Asker) -> Shape:
    sequential = _is_sequential(story, cast, facts, ask)
    return shape_of(cast, facts, sequential=sequential, first=first_mover(story, cast))
