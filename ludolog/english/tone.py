"""Words that are plainly about misfortune. A small model tends to find almost anything good."""

from ludolog.english.words import NEGATIONS, stem, word_set, words

_MISFORTUNE = frozenset(
    map(
        stem,
        word_set(
            "lose loss suffer damage harm hurt injure injury ruin destroy wreck collapse crash fail failure "
            "waste exploit betray cheat embarrass humiliate shame disgrace resent frustrate frustration "
            "disappoint angry bitter miserable exhausted overburden vulnerable exposed weak weaken stranded "
            "hungry starve bankrupt debt deadlock stalemate gridlock stall stagnant stagnate decline worsen "
            "worse worst bad poor disaster catastrophe chaos conflict dispute quarrel tension hostility "
            "casualty penalty punish blame dent tarnish erode deplete pollute messy neglect miss behind "
            "negative negatively costly disadvantage unfinished abandon overshadow"
        ),
    )
)
_AVERTING = NEGATIONS | word_set(
    "avoid avoids avoiding prevent prevents escape escapes spared reduce reduces end ends"
)


def misfortunes(text: str) -> int:
    """How many words of misfortune the text's first clause has that are not denied or averted."""
    count, averted = 0, False
    for word in words(text):
        if word.text in ",;":
            break
        averted = averted or word.text in _AVERTING
        count += not averted and stem(word.text) in _MISFORTUNE
    return count
