"""The sets of players that a story might have."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, permutations

from ludolog.english import related
from ludolog.english.words import text_at, word_set
from ludolog.formalize.guided.fitting.choices import choices
from ludolog.formalize.guided.reader.asking import Asker
from ludolog.formalize.guided.reader.cast import Cast, Listing, Player
from ludolog.formalize.guided.reader.casting import acts_by_name, nameless_players
from ludolog.formalize.guided.reader.listings import listings
from ludolog.formalize.guided.reader.phrases import crowd, noun_phrase
from ludolog.formalize.guided.reader.players import candidates
from ludolog.formalize.guided.reader.referents import votes_for_he
from ludolog.formalize.guided.reader.story import Story, Tokens
from ludolog.formalize.guided.reader.vocabulary import (
    CHOOSING,
    FEMALE,
    FIRST_PERSON,
    MALE,
    MODALS,
    SECOND_PERSON,
    SUBORDINATORS,
)

_MOST_ASKED = 9
_MOST_PEOPLE = 6
_MOST_TROUPES = 6
_LEADS_IN = word_set(", and but then first next finally meanwhile simultaneously")


def main_clause(story: Story, listing: Listing) -> Tokens:
    """The words of a list's own clause that come before it."""
    lead = story.sentences[listing.sentence][: listing.first]
    start = (
        max((at for at, token in enumerate(lead) if token.text in ("or", ";", "while", ":")), default=-1) + 1
    )
    if lead[start:] and (lead[start].text in SUBORDINATORS or lead[start].text.endswith("ed")):
        start = next((at for at in range(start, len(lead)) if lead[at].text == ","), start)
    return lead[start:]


def subject(story: Story, listing: Listing) -> Tokens:
    """ "The gift shop" in "the gift shop must order ...", if the clause has such a subject."""
    lead, sentence = main_clause(story, listing), story.sentences[listing.sentence]
    for at, token in enumerate(lead[:-1]):
        if token.text in ("the", "a", "an"):
            phrase, opens = noun_phrase(lead, at + 1), at == 0 or lead[at - 1].text in _LEADS_IN
            verb = text_at(sentence, sentence.index(phrase[-1]) + 1) if phrase else ""
            if verb in MODALS | CHOOSING | {"either", "then"} or (opens and verb.endswith(("s", ","))):
                return phrase
    return []


def _judged(player: Player, ask: Asker) -> Player:
    agency = 0.0 if player.keys[0] in FIRST_PERSON | SECOND_PERSON else ask.agency(player.name)
    if agency < 0:
        return replace(player, salience=player.salience + agency * (2 + max(0.0, player.salience)))
    return replace(player, salience=player.salience + agency * max(0.0, 1 - player.salience) * 0.8)


def _people(story: Story, ask: Asker) -> list[Player]:
    """Whoever any way of finding the options suggests, in the order in which the story brings them in."""
    found = [
        p for some in (choices(story), listings(story), ()) for p in candidates(story, some, widely=True)
    ]
    best = {player.name: player for player in sorted(found, key=lambda player: player.salience)}
    for phrase in filter(None, (subject(story, listing) for listing in (*choices(story), *listings(story)))):
        new = Player(story.quote(phrase).lower(), tuple(token.text for token in phrase if token.is_content))
        known = next((player for player in best.values() if phrase[-1].text in player.keys), new)
        best[known.name] = replace(known, salience=max(known.salience, 1.5))
    options = [option for listing in listings(story) for option in listing.options]
    despite_options = candidates(story, listings(story))
    people = [
        player
        for player in best.values()
        if not any(all(any(related(word, key) for key in player.keys) for word, _ in o.keys) for o in options)
        or player in despite_options
    ]
    likely = sorted(people, key=lambda player: -player.salience)[:_MOST_ASKED]
    likely = sorted((_judged(player, ask) for player in likely), key=lambda p: -p.salience)[:_MOST_PEOPLE]
    said = [token.text for sentence in story.sentences for token in sentence]
    return sorted(
        likely, key=lambda p: next((at for at, text in enumerate(said) if text in p.keys), len(said))
    )


def _with_genders(story: Story, players: tuple[Player, ...]) -> Iterator[tuple[tuple[Player, ...], float]]:
    """Each way for "he" and "she" to be one player's own. With only one of them, also no way at all."""
    said = {token.text for sentence in story.sentences for token in sentence}
    genders = [words for words in (MALE, FEMALE) if words & said]
    two_others = Cast(players, ()).third_party is None and len(players) == 2
    if not two_others or len(genders) < 2:
        yield players, 0.0
    if two_others and genders:
        votes = votes_for_he(story, Cast(players, ()))
        for owners in permutations(range(2), len(genders)):
            words = dict(zip(owners, genders, strict=True))
            he = owners[0] ^ (genders[0] is FEMALE)
            gendered = (
                replace(p, keys=(*p.keys, *sorted(words.get(at, ())))) for at, p in enumerate(players)
            )
            yield tuple(gendered), min(1.0, max(0.0, 0.3 * (votes[1 - he] - votes[he])))


def troupes(story: Story, ask: Asker) -> Iterator[tuple[tuple[Player, ...], float]]:
    """The likeliest sets of players, each at a cost."""
    people, (count, noun) = _people(story, ask), crowd(story)
    stated = noun != "player"
    groups = [group for size in (2, 3, 4) for group in combinations(people, size)]

    def cost(group: tuple[Player, ...]) -> float:
        doubtful = sum(max(0.0, 1.5 - player.salience) for player in group)
        passed_over = sum(max(0.0, player.salience - 1) for player in people if player not in group)
        return 0.4 * (doubtful + passed_over) + (4 if count > 2 else 1.5 * stated) * (len(group) != count)

    cheapest = min(map(cost, groups), default=1.0)
    for group in sorted(groups, key=cost)[:_MOST_TROUPES]:
        extra = cost(group) - 0.7 * cheapest
        yield from ((players, extra + doubt) for players, doubt in _with_genders(story, group))
    if acts_by_name(story, people):
        return
    nameless = nameless_players(story)
    for players in dict.fromkeys([nameless, *(players for players, _ in _with_genders(story, nameless))]):
        yield players, 1.0 + 1.0 * (cheapest < 0.5)
