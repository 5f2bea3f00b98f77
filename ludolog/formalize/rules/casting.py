"""Proposes casts: each likely set of players, with each likely way for them to choose."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from ludolog.formalize.rules.cases import Case, condition_end, listings_from_cases
from ludolog.formalize.rules.cast import Cast, Decision, Listing, Player, keys_of
from ludolog.formalize.rules.decisions import decisions_of, listed_decisions, merged, untriggered
from ludolog.formalize.rules.listings import listings
from ludolog.formalize.rules.mentions import action_mentions, player_at
from ludolog.formalize.rules.options import options_from, without_strays
from ludolog.formalize.rules.phrases import crowd
from ludolog.formalize.rules.players import candidates
from ludolog.formalize.rules.story import Story, Tokens
from ludolog.formalize.rules.timing import first_mover
from ludolog.formalize.rules.vocabulary import ORDINALS, PAYOFF_WORDS

_MOST_GROUPS = 8
_THOROUGH_GROUPS = 3


def _has_numbers(story: Story, listing: Listing) -> bool:
    return any(token.amount for token in story.sentences[listing.sentence])


def _is_spoken_of(story: Story, listing: Listing) -> bool:
    """A real choice comes up again, or is listed along with its payoffs."""
    cast = Cast((Player(""),), (Decision(0, listing.options),))
    mentioned = sum(len(action_mentions(cast, sentence)) for sentence in story.sentences)
    return mentioned > len(listing.options) or _has_numbers(story, listing)


def without_players(story: Story, listing: Listing, players: tuple[Player, ...]) -> Listing:
    """A player's name before an option is its subject: the options begin after it."""
    cast = Cast(players, ())
    phrases: list[Tokens] = []
    for index, phrase in enumerate(listing.phrases):
        named = [at for at, t in enumerate(phrase) if t.is_content and player_at(cast, t) is not None]
        rest = phrase[named[-1] + 1 :] if named else phrase
        if named[:1] == [0] and index < len(listing.phrases) - 1:
            phrases.clear()
        phrases.append(rest if keys_of(rest) or not named else phrase[: named[0]])
    phrases = without_strays(story, [phrase for phrase in phrases if keys_of(phrase)])
    if len(phrases) < 2 or list(map(len, phrases)) == list(map(len, listing.phrases)):
        return listing
    first = story.sentences[listing.sentence].index(phrases[0][0])
    return replace(listing, options=options_from(story, phrases) or listing.options, first=first)


def in_player_order(cast: Cast) -> Cast:
    """With shared options, a player's index is also that of their decision."""
    ordered = replace(cast, decisions=tuple(untriggered(sorted(cast.decisions, key=lambda d: d.player))))
    return ordered if ordered.shared else cast


def _casts_with(story: Story, players: tuple[Player, ...], found: Sequence[Listing]) -> Iterator[Cast]:
    listed = decisions_of(story, players, found)
    paid_in_place = sum(_has_numbers(story, listing) for listing in found) > 1
    for decisions in (listed if paid_in_place else merged(listed), listed, untriggered(listed)):
        if {decision.player for decision in decisions} == set(range(len(players))):
            positions = Counter(decision.position for decision in decisions)
            mixed = (
                len(positions) > 1 and max(positions.values()) > 1 and len({d.options for d in decisions}) > 1
            )
            yield in_player_order(Cast(players, tuple(decisions), strained=mixed))


def shared_by(players: tuple[Player, ...], listing: Listing) -> Cast:
    return Cast(players, tuple(Decision(p, listing.options, listing.position) for p in range(len(players))))


def _taking_turns(story: Story, players: tuple[Player, ...], listing: Listing) -> Iterator[Cast]:
    """ "They take turns; on the third turn ...": the same options come round again and again."""
    said = {token.text for sentence in story.sentences for token in sentence}
    first = first_mover(story, Cast(players, ())) or 0
    in_turns = said & {"turn", "turns", "round", "rounds", "alternate", "alternately", "alternating"}
    for turns in range(3, len(ORDINALS) + 1) if in_turns and len(listing.options) == 2 else ():
        decisions = (Decision((first + turn) % len(players), listing.options) for turn in range(turns))
        yield Cast(players, tuple(decisions), by_turns=True)


def nameless_players(story: Story) -> tuple[Player, ...]:
    count, noun = crowd(story)
    return tuple(Player(f"{noun} {number + 1}") for number in range(count))


def acts_by_name(story: Story, people: Sequence[Player]) -> bool:
    """ "If Mia hikes and Leo swims" tells of one outcome. It must not be mirrored as "if one hikes" is."""
    cast = Cast(tuple(player for player in people if player.name[0].isupper() and player.salience > 0), ())
    for sentence in story.sentences:
        for name, verb, number in zip(sentence, sentence[1:], sentence[2:], strict=False):
            if (
                name.capital
                and player_at(cast, name) is not None
                and verb.text in PAYOFF_WORDS
                and number.amount
            ):
                return True
        for at in (at for at, token in enumerate(sentence) if token.text in ("if", "when")):
            clause = sentence[at + 1 : condition_end(sentence, at)]
            opens = any(player_at(cast, token) is not None for token in clause[:2])
            if opens and len({player_at(cast, token) for token in clause} - {None}) > 1:
                return True
    return False


def _same_again(story: Story) -> bool:
    """ "Bo has the same choice", "and so does Bo"."""
    return bool(
        re.search(
            r"\b(the same (choice|option|decision|two|pair)|so (does|do|can|must)|likewise|does the same)",
            story.text,
        )
    )


def casts_for(story: Story, players: tuple[Player, ...], *, thorough: bool = True) -> list[Cast]:
    """The ways to share the story's listings among `players`. If `thorough`, one may be left out."""
    found = [without_players(story, listing, players) for listing in listings(story)]
    spoken = [listing for listing in found if _is_spoken_of(story, listing)]
    fewer = combinations(spoken, len(spoken) - 1) if spoken and thorough else ()
    casts = [cast for some in (spoken, *fewer) for cast in _casts_with(story, players, some)]
    one_chooser = len(listed_decisions(story, players, found[:1])) == 1
    casts += [
        replace(shared_by(players, listing), strained=one_chooser and not _same_again(story))
        for listing in found[:1]
    ]
    return casts + [
        cast for listing in spoken[: int(thorough)] for cast in _taking_turns(story, players, listing)
    ]


def proposed_casts(story: Story, cases: Sequence[Case]) -> list[Cast]:
    people = candidates(story, listings(story))
    groups = [group for size in (2, 3, 4) for group in combinations(people, size)]
    groups.sort(key=lambda group: -sum(player.salience for player in group))
    from_cases = listings_from_cases(story, cases)
    for_all = () if acts_by_name(story, people) else (*listings(story)[:2], *from_cases)
    casts = [shared_by(nameless_players(story), listing) for listing in for_all]
    for rank, group in enumerate(groups[:_MOST_GROUPS]):
        casts += casts_for(story, group, thorough=rank < _THOROUGH_GROUPS)
        casts += [shared_by(group, listing) for listing in from_cases]
    return list(dict.fromkeys(casts))
