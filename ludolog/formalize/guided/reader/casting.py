"""Proposes casts: each likely set of players, with the story's listings shared out among them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from ludolog.english import stem
from ludolog.english.words import word_set
from ludolog.formalize.guided.reader.cases import Case, condition_end, listings_from_cases
from ludolog.formalize.guided.reader.cast import Cast, Decision, Listing, Option, Player, best_match, keys_of
from ludolog.formalize.guided.reader.conventions import first_mover
from ludolog.formalize.guided.reader.listings import conjunct, listings
from ludolog.formalize.guided.reader.mentions import action_mentions, player_at
from ludolog.formalize.guided.reader.options import option_from, options_from, without_strays
from ludolog.formalize.guided.reader.players import candidates, crowd
from ludolog.formalize.guided.reader.story import Story, Tokens, text_at
from ludolog.formalize.guided.reader.vocabulary import CONDITION_OPENERS, ORDINALS, SUBORDINATORS

_COLLECTIVE = word_set("each both they everyone everybody all two three four simultaneously")
_MOST_GROUPS = 8


def _chooser(story: Story, cast: Cast, listing: Listing, floor: int) -> int | None:
    """The player whose options these are; None if they are everyone's."""
    sentence = story.sentences[listing.sentence]
    start = max([floor, *(at + 1 for at in range(listing.first) if sentence[at].text == ";")])
    for at in range(start, listing.first):
        opens = at == start or sentence[at - 1].text in (",", "and", "but")
        comma = next((i for i in range(at, listing.first) if sentence[i].text == ","), None)
        if (
            sentence[at].text in SUBORDINATORS
            and opens
            and comma
            and (at == start or sentence[at].text in CONDITION_OPENERS)
        ):
            start = comma + 1
    lead = sentence[start : listing.first]
    named = [(at, p) for at, token in enumerate(lead) if (p := player_at(cast, token)) is not None]
    subjects = [(at, p) for at, p in named if text_at(lead, at + 1) != "'s"] or named
    relative = [p for at, p in subjects if "who" in (text_at(lead, at + 1), text_at(lead, at + 2))]
    texts = [token.text for token in lead]
    joint = any(
        text_at(lead, at - 1 - (text_at(lead, at - 1) in ("the", "a", "an"))) == "and"
        and at - subjects[0][0] < 8
        and not any(
            t.endswith("s") and t != "'s"
            for t in texts[subjects[0][0] + 1 : at]
            if t not in cast.players[subjects[0][1]].keys
        )
        for at, p in subjects
        if p != subjects[0][1]
    )
    if relative:
        return relative[-1]
    if subjects and not joint and "each" not in texts:
        return subjects[0][1]
    if joint or _COLLECTIVE.intersection(texts):
        return None
    earlier = [
        *reversed(sentence[:start]),
        *(t for s in story.sentences[listing.sentence - 1 : listing.sentence] for t in s),
    ]
    known = [p for token in earlier if (p := player_at(cast, token)) is not None]
    return known[0] if known and (len(set(known)) == 1 or word_set("he she it").intersection(texts)) else None


def _same_options(first: Sequence[Option], second: Sequence[Option]) -> bool:
    matches = {best_match(option.keys, [o.keys for o in first]) for option in second}
    stems = [{stem(word) for option in options for word, _ in option.keys} for options in (first, second)]
    return (
        len(first) == len(second)
        and None not in matches
        and len(matches) == len(first)
        and 2 * len(stems[0] & stems[1]) > min(map(len, stems))
    )


def _is_spoken_of(story: Story, listing: Listing) -> bool:
    """A real choice comes up again, or is listed along with its payoffs."""
    cast = Cast((Player(""),), (Decision(0, listing.options),))
    mentioned = sum(len(action_mentions(cast, sentence)) for sentence in story.sentences)
    return mentioned > len(listing.options) or any(
        token.amount for token in story.sentences[listing.sentence]
    )


def _without_players(story: Story, listing: Listing, players: tuple[Player, ...]) -> Listing:
    """A player's name before an option is its subject, and no part of it."""
    cast, phrases = Cast(players, ()), []
    for phrase in listing.phrases:
        named = [
            at for at, token in enumerate(phrase) if token.is_content and player_at(cast, token) is not None
        ]
        rest = phrase[named[-1] + 1 :] if named else phrase
        phrases.append(rest if keys_of(rest) else phrase[: named[0]] if named else phrase)
    phrases = without_strays(story, [phrase for phrase in phrases if keys_of(phrase)])
    if len(phrases) < 2 or list(map(len, phrases)) == list(map(len, listing.phrases)):
        return listing
    first = story.sentences[listing.sentence].index(phrases[0][0])
    return replace(listing, options=options_from(story, phrases) or listing.options, first=first)


def _decisions(story: Story, players: tuple[Player, ...], found: Sequence[Listing]) -> list[Decision]:
    cast, decisions = Cast(players, ()), []
    for previous, listing in zip([None, *found], found, strict=False):
        floor = previous.first + 1 if previous and previous.sentence == listing.sentence else 0
        chooser = _chooser(story, cast, listing, floor)
        lead = story.sentences[listing.sentence][floor : listing.first]
        known = Cast(players, tuple(decisions))
        led_by = (
            {d: o for mention in action_mentions(known, lead) for d, o in mention.targets[-1:]}
            if not floor or any(t.text in SUBORDINATORS for t in lead)
            else {}
        )
        after = frozenset(list(led_by.items())[-1:])
        decisions += [
            Decision(p, listing.options, listing.position, after)
            for p in (range(len(players)) if chooser is None else [chooser])
        ]
    idle = [p for p in range(len(players)) if all(d.player != p for d in decisions)]
    if len(idle) == 1 and len(decisions) == len(players):
        twice = next(
            at for at, d in enumerate(decisions) if any(e.player == d.player for e in decisions[:at])
        )
        decisions[twice] = replace(decisions[twice], player=idle[0])
    return decisions


def _merged(decisions: Sequence[Decision]) -> list[Decision]:
    """A player's options that are listed twice count once, and equal options get equal names."""
    kept: list[Decision] = []
    for decision in decisions:
        twins = [at for at, other in enumerate(kept) if _same_options(other.options, decision.options)]
        own = [at for at in twins if kept[at].player == decision.player]
        if own:
            kept[own[0]] = replace(kept[own[0]], after=frozenset())
        else:
            kept.append(replace(decision, options=kept[twins[0]].options) if twins else decision)
    if len(kept) < len(decisions):
        kept = [
            replace(
                decision,
                after=frozenset(
                    c
                    for c in decision.after
                    if c[0] < at and c[0] < len(kept) and kept[c[0]] == decisions[c[0]]
                ),
            )
            for at, decision in enumerate(kept)
        ]
    return kept


def _if_clause_phrases(story: Story, cast: Cast) -> Iterator[tuple[int, Tokens, int]]:
    for sentence in story.sentences:
        for first in (at for at, token in enumerate(sentence) if token.text in CONDITION_OPENERS):
            end = condition_end(sentence, first)
            starts = [
                at
                for at in range(first, end - 1)
                if player_at(cast, sentence[at]) is not None and player_at(cast, sentence[at + 1]) is None
            ]
            for at in starts:
                stop = next(
                    (i for i in range(at + 2, end) if sentence[i].text in ("and", "while", "but")), end
                )
                phrase = conjunct(sentence[at + 1 : stop])
                if keys_of(phrase):
                    yield player_at(cast, sentence[at]) or 0, phrase, sentence[at].start


def _from_if_clauses(story: Story, players: tuple[Player, ...], listed: Sequence[Decision]) -> list[Decision]:
    """For players with no listing: the things that the if-clauses have them do."""
    options: dict[int, list[Option]] = {}
    positions: dict[int, int] = {}
    for player, phrase, position in _if_clause_phrases(story, Cast(players, ())):
        option, known = option_from(story, phrase), options.setdefault(player, [])
        positions.setdefault(player, position)
        said = {(stem(word), affirmed) for word, affirmed in option.keys}
        if not any(
            said <= (theirs := {(stem(w), a) for w, a in other.keys}) or theirs <= said for other in known
        ):
            known.append(option)
    busy = {decision.player for decision in listed}
    return [
        Decision(p, tuple(found), positions[p])
        for p, found in options.items()
        if p not in busy and len(found) > 1
    ]


def in_player_order(cast: Cast) -> Cast:
    """With shared options, a player's index is also that of their decision."""
    ordered = sorted(cast.decisions, key=lambda decision: decision.player)
    sorted_cast = replace(cast, decisions=tuple(replace(decision, after=frozenset()) for decision in ordered))
    return sorted_cast if sorted_cast.shared else cast


def _casts_with(story: Story, players: tuple[Player, ...], found: Sequence[Listing]) -> Iterator[Cast]:
    listed = _decisions(story, players, found)
    listed = (
        sorted(listed + _from_if_clauses(story, players, listed), key=lambda decision: decision.position)
        if not any(d.after for d in listed)
        else listed + _from_if_clauses(story, players, listed)
    )
    paid_in_place = sum(any(t.amount for t in story.sentences[listing.sentence]) for listing in found) > 1
    for decisions in (listed,) if paid_in_place else (_merged(listed), listed):
        if {decision.player for decision in decisions} == set(range(len(players))):
            yield in_player_order(Cast(players, tuple(decisions)))


def shared_by(players: tuple[Player, ...], listing: Listing) -> Cast:
    return Cast(players, tuple(Decision(p, listing.options, listing.position) for p in range(len(players))))


def _taking_turns(story: Story, players: tuple[Player, ...], listing: Listing) -> Iterator[Cast]:
    """ "They take turns; on the third turn ...": the same options come round again and again."""
    said = [token.text for sentence in story.sentences for token in sentence]
    turns = max((ORDINALS[text] for text in said if text in ORDINALS), default=0) + 1
    if turns > 2 and {"turn", "turns", "round", "rounds", "move", "stage"}.intersection(said):
        first = first_mover(story, Cast(players, ())) or 0
        decisions = (Decision((first + turn) % len(players), listing.options) for turn in range(turns))
        yield Cast(players, tuple(decisions), by_turns=True)


def nameless_players(story: Story) -> tuple[Player, ...]:
    count, noun = crowd(story)
    return tuple(Player(f"{noun} {number + 1}") for number in range(count))


def casts_for(story: Story, players: tuple[Player, ...], *, thorough: bool = True) -> list[Cast]:
    """The ways to share the story's listings among `players`. If `thorough`, one may be left out."""
    found = [_without_players(story, listing, players) for listing in listings(story)]
    spoken = [listing for listing in found if _is_spoken_of(story, listing)]
    fewer = combinations(spoken, len(spoken) - 1) if spoken and thorough else ()
    casts = [cast for some in (spoken, *fewer) for cast in _casts_with(story, players, some)]
    casts += [shared_by(players, listing) for listing in found[:1]]
    return casts + [cast for listing in spoken[:1] for cast in _taking_turns(story, players, listing)]


def proposed_casts(story: Story, cases: Sequence[Case]) -> list[Cast]:
    people = candidates(story, listings(story))
    groups = [group for size in (2, 3, 4) for group in combinations(people, size)]
    groups.sort(key=lambda group: -sum(player.salience for player in group))
    from_cases = listings_from_cases(story, cases)
    casts = [shared_by(nameless_players(story), listing) for listing in (*listings(story)[:2], *from_cases)]
    for rank, group in enumerate(groups[:_MOST_GROUPS]):
        casts += casts_for(story, group, thorough=rank < 3) + [
            shared_by(group, listing) for listing in from_cases
        ]
    return list(dict.fromkeys(casts))
