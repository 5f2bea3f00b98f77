"""Marks where a sentence speaks of a player or of an option."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from ludolog.english import related, stem
from ludolog.english.words import AUXILIARIES, DETERMINERS, NEGATIONS, PRONOUNS, text_at, word_set
from ludolog.formalize.rules.cast import Cast, Key, agreement
from ludolog.formalize.rules.story import Token, Tokens
from ludolog.formalize.rules.vocabulary import CLAUSE_BREAKS, LIGHT_VERBS, PAYOFF_WORDS

Target = tuple[int, int]
"""A decision and one of its options."""

_DOER_ENDINGS = ("er", "ers", "or", "ors", "ant", "ants", "ist", "ists")
_REFUSALS = NEGATIONS - {"neither", "nor"} | word_set("refuses refuse refusing fails fail declines decline")
_CARRIERS = LIGHT_VERBS | DETERMINERS | word_set("to - been be")


@dataclass(frozen=True)
class ActionMention:
    first: int
    end: int
    targets: tuple[Target, ...]
    """At most one option of each decision that it could mean."""
    names_doer: bool = False
    """As "the hoarder" does."""


def within(mentions: Sequence[ActionMention], extent: range) -> list[ActionMention]:
    return [mention for mention in mentions if mention.first in extent]


def player_at(cast: Cast, token: Token) -> int | None:
    """The one player that this word refers to."""
    if token.amount or (token.text == "a" and not token.is_content):
        return None
    found = [index for index, player in enumerate(cast.players) if token.text in player.keys]
    return found[0] if len(found) == 1 else None


def opposite(cast: Cast, targets: tuple[Target, ...]) -> tuple[Target, ...]:
    return tuple((d, 1 - o) for d, o in targets if len(cast.decisions[d].options) == 2)


def _is_denied(tokens: Tokens, index: int) -> bool:
    at = index - 1
    while at >= 0 and index - at < 4 and tokens[at].text in _CARRIERS:
        at -= 1
    return text_at(tokens, at) in _REFUSALS


@lru_cache(maxsize=2**14)
def _signs(word: Key, options: tuple[tuple[Key, ...], ...]) -> list[int]:
    return [max((agreement(word, key) for key in keys), key=abs, default=0) for keys in options]


def _leads_to_a_number(cast: Cast, tokens: Tokens, index: int) -> bool:
    """In "gives Ann 3" the verb pays, though an option may be to "give in"."""
    if index == 0 or tokens[index].text not in PAYOFF_WORDS | {"take", "takes", "taking"}:
        return False
    for token in tokens[index + 1 : index + 5]:
        if token.amount:
            return True
        if token.text not in PRONOUNS | DETERMINERS | {"each", "both"} and player_at(cast, token) is None:
            return False
    return False


def _targets(cast: Cast, tokens: Tokens, index: int, denied: bool) -> set[Target]:
    token = tokens[index]
    if token.amount and (text_at(tokens, index - 1) in PAYOFF_WORDS or text_at(tokens, index + 1) == "each"):
        return set()
    if _leads_to_a_number(cast, tokens, index):
        return set()
    found = set()
    for d, decision in enumerate(cast.decisions):
        signs = _signs((token.text, not denied), tuple(option.keys for option in decision.options))
        found |= {(d, o) for o, sign in enumerate(signs) if sign > 0}
        if len(signs) == 2 and max(signs) == 0 and signs.count(-1) == 1:
            found.add((d, signs.index(0)))
    return found


def _narrowed(cast: Cast, found: set[Target], said: Tokens, following: str) -> set[Target]:
    """Tell "stay in" from "stay out" by the particle, and "spray" from "skip spraying" by its fullness."""
    options = {(d, o): cast.decisions[d].options[o] for d, o in found}
    by_particle = {
        target for target, option in options.items() if option.name.lower().split()[-1:] == [following]
    }
    in_full = {
        target
        for target, option in options.items()
        if all(any(related(word, token.text) for token in said) for word, _ in option.keys)
    }
    is_ambiguous = len({decision for decision, _ in found}) < len(found)
    return (by_particle or in_full or found) if is_ambiguous else found


def _elliptical(cast: Cast, tokens: Tokens, index: int, previous: ActionMention) -> ActionMention | None:
    """ "... and Bo does not", "... and Bo does too"."""
    if tokens[index].text not in AUXILIARIES:
        return None
    following, beyond = text_at(tokens, index + 1), text_at(tokens, index + 2)
    if following in ("not", "n't") and (beyond in CLAUSE_BREAKS | PAYOFF_WORDS | {"", "and", "then"}):
        return ActionMention(index, index + 2, opposite(cast, previous.targets))
    if tokens[index].text in ("do", "does") and (following in ("too", "likewise") or beyond == "same"):
        return ActionMention(index, index + 2 + (beyond == "same"), previous.targets)
    return None


def _is_doer(cast: Cast, tokens: Tokens, index: int, targets: tuple[Target, ...]) -> bool:
    text = tokens[index].text
    keys = [word for d, o in targets for word, _ in cast.decisions[d].options[o].keys if related(word, text)]
    return text.endswith(_DOER_ENDINGS) and all(stem(word) != stem(text) for word in keys)


def action_mentions(cast: Cast, tokens: Tokens) -> list[ActionMention]:
    mentions: list[ActionMention] = []
    index = 0
    while index < len(tokens):
        token, denied = tokens[index], _is_denied(tokens, index)
        is_action = token.is_content and player_at(cast, token) is None
        found = _targets(cast, tokens, index, denied) if is_action else set()
        if not found:
            echo = _elliptical(cast, tokens, index, mentions[-1]) if mentions else None
            mentions += [echo] if echo and echo.targets else []
            index += 1
            continue
        end = index + 1
        for ahead in range(index + 1, min(len(tokens), index + 7)):
            if (
                tokens[ahead].text in DETERMINERS | word_set("- to of on for with 's")
                and not tokens[ahead].is_content
            ):
                continue
            more = (
                _targets(cast, tokens, ahead, denied or _is_denied(tokens, ahead))
                if tokens[ahead].is_content
                else set()
            )
            says_again = any(related(tokens[ahead].text, t.text) for t in tokens[index:ahead] if t.is_content)
            if not more & found or says_again:
                break
            found, end = found & more, ahead + 1
        found = _narrowed(cast, found, tokens[index:end], text_at(tokens, end))
        targets = tuple(sorted(t for t in found if sum(d == t[0] for d, _ in found) == 1))
        if targets:
            mentions.append(ActionMention(index, end, targets, _is_doer(cast, tokens, end - 1, targets)))
        index = end
    return mentions
