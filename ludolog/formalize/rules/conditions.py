"""Works out which outcomes a stretch of words is about."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from types import MappingProxyType

from ludolog.english.words import DETERMINERS, text_at, word_set
from ludolog.formalize.rules.cases import DIFFERENT, SAME, Case
from ludolog.formalize.rules.cast import Cast, Pattern
from ludolog.formalize.rules.mentions import ActionMention, Target
from ludolog.formalize.rules.story import Tokens, joined
from ludolog.formalize.rules.vocabulary import COUNTS

OTHERWISE = re.compile(
    r"\b(otherwise|(every|any|all) (the )?(other|remaining)|anything else|everything else|elsewhere"
    r"|if (it does |they do )?(not|n't)(?= ,)|failing that)\b"
)
REVERSED = re.compile(
    r"(?<!not the )(?<!not )\b((opposite|reverse|mirror) (case|situation)|other way a?round|(flip|turn"
    r"|switch|swap) (that|it|this|them)|vice versa|the (opposite|converse)(?= [,;.])|reverse[sd]?|(swap"
    r"|switch|flip|exchang)\w* (the |those |these |their )?(roles|choices|places)|(roles"
    r"|choices) (are )?(swapped|switched|flipped)|symmetric(ally)?)\b"
)
REGARDLESS = re.compile(
    r"\b(either way|regardless|whatever|whichever|whoever|no matter|however many|in (either|any|every) case"
    r"|however the|always|for sure|guarantee\w*)\b"
)
ALONE = re.compile(
    r"\b(alone|lone|sole|solo|unilateral\w*|(only|be the) one|(by|to) (it|her|him|them)sel(f|ves)|on (its"
    r"|her|his) own)\b"
)
_ALL = word_set("both mutual mutually all everyone everybody together jointly pair")
_NONE = word_set("neither nobody none")
_HEADCOUNT = re.compile(
    r"\b(?:exactly|only|just|if|when|with|for|where) (?:exactly |only |just )?(one|two|three|four)\b"
)

_BOUND = re.compile(
    r"\b(at least|at most|fewer than|more than) (one|two|three)\b|\b(one|two|three) or more\b"
)

PlayerAt = Callable[[int], int | None]
"""The player, if any, that the token at an index refers to."""


@dataclass(frozen=True)
class Condition:
    patterns: tuple[Pattern, ...]
    lead: int | None = None
    """Where players are told apart by what they do: the option of the one who is spoken of first."""
    private: bool = False
    """It speaks only of the own action of whoever is paid."""
    even: bool = False
    """It treats the players alike, as "if both ..." does."""
    complete: bool = True
    """It leaves no room for a further condition."""

    @property
    def by_role(self) -> bool:
        return self.lead is not None and not self.even


def _profile(options: Sequence[int]) -> Pattern:
    return frozenset(enumerate(options))


def headcount(cast: Cast, option: int, count: int, rest: int | None = None) -> Condition:
    """Exactly `count` players take `option`; the others take `rest`, or anything else."""
    size = len(cast.players)
    others = [o for o in range(len(cast.decisions[0].options)) if o != option and rest in (None, o)]
    patterns = tuple(
        _profile(options)
        for doers in combinations(range(size), count)
        for options in product(*([option] if player in doers else others for player in range(size)))
    )
    return Condition(patterns, lead=option, even=count in (0, size))


def headcounts(cast: Cast, option: int, counts: range) -> Condition:
    return Condition(
        tuple(p for count in counts for p in headcount(cast, option, count).patterns), lead=option
    )


def by_agreement(cast: Cast, same: bool) -> Condition:
    profiles = product(*(range(len(decision.options)) for decision in cast.decisions))
    return Condition(tuple(_profile(p) for p in profiles if (len(set(p)) == 1) == same), even=True)


def from_case(cast: Cast, case: Case, options: tuple[int, ...]) -> Condition:
    if case.kind in ("same", "different"):
        return by_agreement(cast, case.kind == "same")
    if case.kind == "lopsided":
        if options[0] == options[1]:
            return headcount(cast, options[0], len(cast.players))
        return headcount(cast, options[0], 1, options[1])
    return headcount(cast, options[0], len(cast.players) if case.kind == "both" else 0)


def swapped(pattern: Pattern) -> Pattern:
    return frozenset((1 - decision, option) for decision, option in pattern)


def mirrored(condition: Condition) -> Condition:
    return replace(condition, patterns=tuple(map(swapped, condition.patterns)), lead=None)


def actors(tokens: Tokens, mention: ActionMention, floor: int, player_at: PlayerAt) -> list[int]:
    """The players who are said to take the mentioned action. Only words from `floor` on count."""
    after = mention.end + (text_at(tokens, mention.end) in ("by", "from"))
    after += text_at(tokens, after) in DETERMINERS and after > mention.end
    behind = player_at(after) if after < len(tokens) else None
    found: list[int] = []
    for index in reversed(range(floor, mention.first)):
        player, text = player_at(index), tokens[index].text
        if player is not None:
            found += [] if player in found else [player]
        elif (
            text in (";", "while", "whereas", "but", "against", "when", "if")
            or tokens[index].amount
            or (found and text not in DETERMINERS | {"and", ",", "both"} and not tokens[index].capital)
        ):
            break
    if behind is not None and (
        after > mention.end or (not found and text_at(tokens, mention.first - 1) in ("a", "an"))
    ):
        return [behind]
    return found


def _target(
    cast: Cast, mention: ActionMention, who: list[int], taken: Mapping[int, int], offset: int
) -> Target:
    """Among decisions that share an option's name: the actor's, not yet settled, and the latest listed."""

    def rank(target: Target) -> tuple[bool, bool, bool, int]:
        decision = cast.decisions[target[0]]
        listed = decision.position <= offset
        return (
            decision.player in who,
            listed,
            target[0] not in taken,
            decision.position * (1 if listed else -1),
        )

    return max(mention.targets, key=rank)


def _unnamed(cast: Cast, tokens: Tokens, said: str, options: list[int]) -> Condition | None:
    """A condition of a game with shared options, in which no action has a named player."""
    size, texts = len(cast.players), {token.text for token in tokens if not token.amount}
    counted = _HEADCOUNT.search(said)
    if len(set(options)) == 1:
        option = options[0]
        if texts & _NONE or "no one" in said:
            return headcount(cast, option, 0)
        if ALONE.search(said):
            return headcount(cast, option, 1)
        if bound := _BOUND.search(said):
            count = COUNTS[bound[2] or bound[3]]
            low, high = {
                "at most": (0, count),
                "fewer than": (0, count - 1),
                "more than": (count + 1, size),
            }.get(bound[1], (count, size))
            return headcounts(cast, option, range(low, high + 1))
        if counted and COUNTS[counted[1]] <= size:
            return headcount(cast, option, COUNTS[counted[1]])
        counts = [COUNTS[t] for t in texts if t in COUNTS and COUNTS[t] <= size]
        if texts & _ALL or len(options) == size or (not counts and texts & {"they", "we"}):
            return headcount(cast, option, size)
        if len(counts) == 1:
            return headcount(cast, option, counts[0])
        patterns = tuple(frozenset({(player, option)}) for player in range(size))
        return Condition(patterns, lead=option, private=True, complete=False)
    if len(set(options)) == 2 and (size == 2 or len(options) == 2):
        count = next((COUNTS[t.text] for t in tokens if 0 < COUNTS.get(t.text, 0) < size), 1)
        return headcount(cast, options[0], count, next(o for o in options if o != options[0]))
    return None


def read_condition(
    cast: Cast,
    tokens: Tokens,
    extent: range,
    mentions: Sequence[ActionMention],
    player_at: PlayerAt,
    inherited: Mapping[int, int] = MappingProxyType({}),
    positional: bool = False,
) -> Condition | None:
    """The condition that the tokens in `extent` state. `inherited` fills in what they leave unsaid.

    With `positional`, actions that name no player go to the players in turn.
    """
    words = tokens[extent.start : extent.stop]
    said = joined(words)
    taken: dict[int, int] = {}
    loose: list[int] = []
    floor = extent.start
    if cast.by_turns:
        return None
    for mention in mentions:
        who = actors(tokens, mention, floor, player_at)
        floor = mention.end + (mention.end < len(tokens) and who == [player_at(mention.end)])
        if cast.shared and who:
            taken |= {player: mention.targets[0][1] for player in who if player not in taken or len(who) == 1}
        elif cast.shared:
            loose.append(mention.targets[0][1])
        else:
            everyone = any(token.text in _ALL for token in tokens[extent.start : mention.first][-3:])
            target = _target(cast, mention, who, taken, tokens[mention.first].start)
            taken |= dict(mention.targets if everyone else [target])
    if cast.shared and not taken and loose and not (positional and len(loose) == len(cast.players)):
        free = [player for player in range(len(cast.players)) if player not in inherited]
        unnamed = _unnamed(cast, words, said, loose)
        if not (unnamed and unnamed.private and len(loose) == len(free) == 1):
            return unnamed
    if cast.shared and (taken or loose):
        return _named(cast, words, said, taken, loose, inherited)
    if taken:
        return _of(cast, {**({} if REGARDLESS.search(said) else inherited), **taken})
    if cast.shared and (DIFFERENT.search(said) or SAME.search(said)):
        return by_agreement(cast, not DIFFERENT.search(said))
    return Condition((frozenset(),), even=True) if OTHERWISE.search(said) else None


def _named(
    cast: Cast,
    words: Tokens,
    said: str,
    taken: dict[int, int],
    loose: list[int],
    inherited: Mapping[int, int],
) -> Condition:
    size = len(cast.players)
    free = [player for player in range(size) if player not in taken]
    if len(loose) < len(free) and any(player not in inherited for player in free):
        free = [player for player in free if player not in inherited]
    taken = taken | dict(zip(free, loose + loose[-1:] * size if taken else loose, strict=False))
    options = set(taken.values())
    if len(taken) < size and len(options) == 1:
        option, texts = options.pop(), {token.text for token in words}
        if (ALONE.search(said) or "only" in texts) and len(cast.decisions[0].options) == 2:
            taken = dict.fromkeys(range(size), 1 - option) | taken
        elif (texts & _ALL or "two of" in said) and len(taken) == 1 and not inherited:
            return headcount(cast, option, size)
    return _of(cast, {**({} if REGARDLESS.search(said) else inherited), **taken})


def _of(cast: Cast, taken: Mapping[int, int]) -> Condition:
    even = cast.shared and len(taken) == len(cast.players) and len(set(taken.values())) == 1
    return Condition((frozenset(taken.items()),), even=even, complete=len(taken) == len(cast.decisions))
