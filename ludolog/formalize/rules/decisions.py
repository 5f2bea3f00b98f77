"""Shares a story's listings out among given players: who chooses, and after what."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ludolog.english import stem
from ludolog.english.words import text_at, word_set
from ludolog.formalize.rules.asking import Guesser
from ludolog.formalize.rules.cases import condition_end
from ludolog.formalize.rules.cast import (
    Cast,
    Decision,
    Listing,
    Option,
    Pattern,
    Player,
    best_match,
    keys_of,
)
from ludolog.formalize.rules.listings import conjunct
from ludolog.formalize.rules.mentions import action_mentions, player_at
from ludolog.formalize.rules.options import option_from
from ludolog.formalize.rules.phrases import is_verb_like
from ludolog.formalize.rules.referents import Referents
from ludolog.formalize.rules.story import Story, Tokens
from ludolog.formalize.rules.vocabulary import CONDITION_OPENERS, SUBORDINATORS

_COLLECTIVE = word_set("each both they everyone everybody all two three four simultaneously")


def _main_clause(lead: Tokens) -> Tokens:
    """Pass over "If Ann enters, ..." and whatever comes before a semicolon."""
    start = max((at + 1 for at, token in enumerate(lead) if token.text == ";"), default=0)
    for at in range(start, len(lead)):
        opens = at == start or (
            lead[at - 1].text in (",", "and", "but") and lead[at].text in CONDITION_OPENERS
        )
        comma = next((i for i in range(at, len(lead)) if lead[i].text == ","), None)
        if opens and comma and (lead[at].text in SUBORDINATORS or lead[at].text.endswith("ed")):
            start = comma + 1
    return lead[start:]


def _are_joint_subjects(clause: Tokens, first: int, second: int) -> bool:
    between = clause[first + 1 : second]
    return any(t.text == "and" for t in between) and not any(
        is_verb_like(t) and t.text.endswith("s") for t in between
    )


def _chooser(cast: Cast, lead: Tokens, earlier: Tokens, pronoun: int | None) -> int | None:
    """The player whose options follow `lead`; None if they are everyone's."""
    clause = _main_clause(lead)
    texts = {token.text for token in clause}
    named = [(at, p) for at, token in enumerate(clause) if (p := player_at(cast, token)) is not None]
    subjects = [(at, p) for at, p in named if text_at(clause, at + 1) != "'s"] or named
    if relative := [p for at, p in subjects if "who" in (text_at(clause, at + 1), text_at(clause, at + 2))]:
        return relative[-1]
    if subjects:
        first, player = subjects[0]
        joint = any(_are_joint_subjects(clause, first, at) for at, other in subjects if other != player)
        return None if joint or "each" in texts else player
    if pronoun is not None and not texts & {"each", "both"}:
        return pronoun
    if texts & _COLLECTIVE:
        return None
    passed_over = lead[: len(lead) - len(clause)]
    known = [p for token in (*passed_over, *earlier) if (p := player_at(cast, token)) is not None]
    return known[0] if known and (len(set(known)) == 1 or "it" in texts) else None


def _trigger(known: Cast, lead: Tokens) -> Pattern:
    """The last choice that the words before a listing speak of, unless they speak of its rival too."""
    targets = [mention.targets[-1] for mention in action_mentions(known, lead)]
    clear = [t for t in targets if all(other[0] != t[0] or other == t for other in targets)]
    return frozenset(clear[-1:])


def listed_decisions(story: Story, players: tuple[Player, ...], found: Sequence[Listing]) -> list[Decision]:
    decisions: list[Decision] = []
    referents = Referents(story, Cast(players, ()), Guesser())
    for previous, listing in zip([None, *found], found, strict=False):
        floor = previous.end if previous and previous.sentence == listing.sentence else 0
        lead = [token for token in story.sentences[listing.sentence][: listing.first] if token.start >= floor]
        earlier = story.sentences[listing.sentence - (not floor)] if listing.sentence or floor else ()
        tokens = story.sentences[listing.sentence]
        pronouns = [
            tokens.index(token) for token in _main_clause(lead) if token.text in ("he", "she", "they")
        ]
        pronoun = referents.player(listing.sentence, pronouns[0]) if pronouns else None
        chooser = _chooser(Cast(players, ()), lead, earlier, pronoun)
        after = _trigger(Cast(players, tuple(decisions)), lead)
        choosers = range(len(players)) if chooser is None else [chooser]
        decisions += [Decision(player, listing.options, listing.position, after) for player in choosers]
    return decisions


def _if_clause_phrases(story: Story, cast: Cast, idle: int) -> Iterator[tuple[int, Tokens]]:
    """A pronoun is taken for the `idle` player."""
    for sentence in story.sentences:
        for first in (at for at, token in enumerate(sentence) if token.text in CONDITION_OPENERS):
            end = condition_end(sentence, first)
            for at in range(first, end - 1):
                player = (
                    idle
                    if at == first + 1 and sentence[at].text in ("it", "he", "she")
                    else player_at(cast, sentence[at])
                )
                if player is not None and player_at(cast, sentence[at + 1]) is None:
                    joints = (i for i in range(at + 2, end) if sentence[i].text in ("and", "while", "but"))
                    yield player, conjunct(sentence[at + 1 : next(joints, end)])


def _stems(option: Option) -> set[tuple[str, bool]]:
    return {(stem(word), affirmed) for word, affirmed in option.keys}


def _from_if_clauses(
    story: Story, players: tuple[Player, ...], player: int, listed: Sequence[Decision]
) -> Decision | None:
    """For a player with no listing: the things that the if-clauses have them do."""
    phrases = [
        phrase
        for doer, phrase in _if_clause_phrases(story, Cast(players, ()), player)
        if doer == player and keys_of(phrase)
    ]
    phrases = [phrase for phrase in phrases if not action_mentions(Cast(players, tuple(listed)), phrase)]
    options: list[Option] = []
    for option in (option_from(story, phrase) for phrase in phrases):
        if not any(
            _stems(option) <= _stems(o) or _stems(o) <= _stems(option) or o.name == option.name
            for o in options
        ):
            options.append(option)
    return Decision(player, tuple(options), phrases[0][0].start) if len(options) > 1 else None


def decisions_of(story: Story, players: tuple[Player, ...], found: Sequence[Listing]) -> list[Decision]:
    decisions = listed_decisions(story, players, found)
    idle = [player for player in range(len(players)) if all(d.player != player for d in decisions)]
    if len(idle) == 1 and len(decisions) == len(players):  # one listing went to the wrong player
        twice = next(
            at for at, d in enumerate(decisions) if any(e.player == d.player for e in decisions[:at])
        )
        decisions[twice] = replace(decisions[twice], player=idle[0])
        return decisions
    more = [decision for player in idle if (decision := _from_if_clauses(story, players, player, decisions))]
    if not more:
        return decisions
    return untriggered(sorted(decisions + more, key=lambda decision: decision.position))


def _same_options(first: Sequence[Option], second: Sequence[Option]) -> bool:
    matches = {best_match(option.keys, [o.keys for o in first]) for option in second}
    one, two = ({key for option in options for key in _stems(option)} for options in (first, second))
    return len(second) == len(first) == len(matches - {None}) and 2 * len(one & two) > min(len(one), len(two))


def merged(decisions: Sequence[Decision]) -> list[Decision]:
    """A player's options that are listed twice count once, and equal options get equal names."""
    kept: list[Decision] = []
    for decision in decisions:
        twins = [other for other in kept if _same_options(other.options, decision.options)]
        if all(twin.player != decision.player for twin in twins):
            kept.append(replace(decision, options=twins[0].options) if twins else decision)
    return kept if len(kept) == len(decisions) else untriggered(kept)


def untriggered(decisions: Sequence[Decision]) -> list[Decision]:
    return [replace(decision, after=frozenset()) for decision in decisions]
