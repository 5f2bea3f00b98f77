"""The games that a story might be: its players, whose each list of options is, and the shape of the tree."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, permutations, product

from ludolog.english import related
from ludolog.english.words import text_at, word_set
from ludolog.formalize.guided.fitting.choices import choices
from ludolog.formalize.guided.fitting.script import Script
from ludolog.formalize.guided.fitting.troupes import main_clause, subject, troupes
from ludolog.formalize.guided.fitting.voting import voting_rule
from ludolog.formalize.guided.reader.asking import Asker
from ludolog.formalize.guided.reader.assembly import Shape
from ludolog.formalize.guided.reader.cases import find_cases, listings_from_cases
from ludolog.formalize.guided.reader.cast import Cast, Decision, Listing, Pattern, Player
from ludolog.formalize.guided.reader.casting import without_players
from ludolog.formalize.guided.reader.listings import listings
from ludolog.formalize.guided.reader.mentions import Target, action_mentions, player_at
from ludolog.formalize.guided.reader.story import Story, Tokens, joined
from ludolog.formalize.guided.reader.timing import first_mover, timing_cues
from ludolog.formalize.guided.reader.vocabulary import CHOOSING, FEMALE, MALE, MODALS
from ludolog.game import History

_BY_TURNS = re.compile(
    r"\b(turns|(in|a|each|\w+(st|nd|rd)) turn|alternat(e|es|ely|ing)|rounds|(first|each) round|round (one|1)"
    r"|back and forth)\b"
)
_ENDING = re.compile(r"\b(ends|stops|closes|finishes)\b")
_KINDS = word_set("same different each either any other one two opposite")
_MOST_CASTS = 6
_MOST_DECISIONS = 6
_MOST_LEAVES = 64


@dataclass(frozen=True)
class Staging:
    script: Script
    shape: Shape
    cost: float


def _repeats(listing: Listing, earlier: Listing) -> bool:
    return len(listing.options) == len(earlier.options) and all(
        any(related(word, other) for o in earlier.options for other, _ in o.keys for word, _ in option.keys)
        for option in listing.options
    )


def _has_payoffs(sentence: Tokens, listing: Listing) -> bool:
    return any(token.amount for token in sentence if token.start > listing.position)


def _echoes(story: Story, listing: Listing) -> list[int]:
    """For each option, how often it comes up again beside a payoff, or has one in its list."""
    cast = Cast((Player(""),), (Decision(0, listing.options),))
    later = story.sentences[listing.sentence :]
    counts = Counter(
        mention.targets[0][1]
        for sentence in later
        for mention in action_mentions(cast, sentence)
        if (sentence[mention.first].start >= listing.end or _has_payoffs(sentence, listing))
        and text_at(sentence, mention.first - 1) not in _KINDS
        and text_at(sentence, mention.end) not in ("that", "who")
    )
    return [counts[option] for option in range(len(listing.options))]


def _without_lead_in(story: Story, listing: Listing) -> Listing:
    """In "picks a colour, teal or coral", the first item names the kind, and does not come up again."""
    if len(listing.options) < 3 or _echoes(story, listing)[0] or len(listing.phrases[0]) < 2:
        return listing
    first = (
        story.sentences[listing.sentence].index(listing.phrases[1][0])
        if listing.phrases[1][0] in story.sentences[listing.sentence]
        else listing.first
    )
    return replace(listing, options=listing.options[1:], phrases=listing.phrases[1:], first=first)


def _selections(story: Story, found: Sequence[Listing]) -> Iterator[tuple[tuple[Listing, ...], float]]:
    """It costs to keep an option that never comes up again, and to leave out a list that does."""
    fresh = tuple(each for at, each in enumerate(found) if not any(_repeats(each, e) for e in found[:at]))
    echoes = {each: _echoes(story, each) for each in found}

    def keeping(listing: Listing) -> float:
        counts = echoes[listing]
        if all(phrase[0].amount for phrase in listing.phrases):
            return 0.0
        return 0.4 * counts.count(0) + 1.0 * (not any(counts)) + 1.5 * (len(counts) > 2 and not counts[0])

    def leaving(listing: Listing) -> float:
        offered = any(token.text in MODALS | CHOOSING for token in main_clause(story, listing))
        return min(0.5 + 1.5 * offered + 1.5 * min(echoes[listing]) + 0.5 * max(echoes[listing]), 5)

    def cost(some: Sequence[Listing]) -> float:
        return sum(map(keeping, some)) + sum(leaving(each) for each in fresh if each not in some)

    sizes = {1, 2, len(fresh) - 1} & set(range(1, len(fresh)))
    fewer = [some for size in sizes for some in combinations(fresh[: size + 2], size)]
    yield from ((some, cost(some)) for some in (tuple(found), fresh, *fewer))


def _chooser_costs(story: Story, players: tuple[Player, ...], listing: Listing) -> list[float]:
    """For each player, the cost of giving them a list: least for the subject of its clause."""
    cast, lead = Cast(players, ()), main_clause(story, listing)
    named = [player for token in lead if (player := player_at(cast, token)) is not None]
    if not named and subject(story, listing):
        return [2.0] * len(players)
    if not named:
        own = story.sentences[listing.sentence][listing.first :: -1]
        earlier = (t for sentence in (own, *story.sentences[listing.sentence :: -1]) for t in sentence)
        named = [p for t in earlier if t.start < listing.position and (p := player_at(cast, t)) is not None][
            :1
        ]
        return [0.5 if player in named else 0.8 for player in range(len(players))]
    costs = dict.fromkeys(named, 1.0) | {named[-1]: 0.3} | {named[0]: 0.0}
    return [costs.get(player, 2.5) for player in range(len(players))]


def _grown(cast: Cast, following: Sequence[Target | None]) -> Shape | None:
    """`following` gives the choice that leads to each decision, or None if every open one does."""
    inner: dict[History, int] = {}
    leaves: dict[History, Pattern] = {(): frozenset()}
    for index, (decision, parent) in enumerate(zip(cast.decisions, following, strict=True)):
        for history, taken in [
            (h, taken) for h, taken in leaves.items() if parent is None or parent in taken
        ]:
            inner[history] = index
            del leaves[history]
            leaves |= {(*history, o): taken | {(index, o)} for o in range(len(decision.options))}
        if len(leaves) > _MOST_LEAVES:
            return None
    return Shape(inner, dict(sorted(leaves.items())), sequential=any(following))


def _parents(script: Script) -> list[Target | None] | None:
    """Each later decision follows an option that is not paid: the one last spoken of, or else the first."""
    mentions, paid = script.mentions, set()
    for number in script.numbers:
        before = [m for m in mentions if script.sentence_of[number].start <= m.first < number]
        paid |= set(before[-1].targets if before else ())
    parents: list[Target | None] = [None]
    for index, listing in enumerate(script.listings[1:], 1):
        earlier = [(d, o) for d in range(index) for o in range(len(script.cast.decisions[d].options))]
        free = [target for target in earlier if target not in parents]
        open_options = [target for target in free if target not in paid]
        since = [
            target
            for mention in mentions
            for target in mention.targets
            if script.tokens[mention.first].start < listing.position and not script.is_listed(mention)
        ]
        spoken_of = [target for target in since if target in (open_options or free)]
        if not (spoken_of or open_options):
            return None
        parents.append(spoken_of[-1] if spoken_of else open_options[0])
    return parents


def _trees(
    some: Sequence[Listing], likely: Sequence[Target | None] | None
) -> Iterator[tuple[Sequence[Target | None], float]]:
    """The likely tree, and those in which one decision follows another option of the same list."""
    if not likely:
        return
    yield likely, 0.0
    for at, decision in ((at, parent[0]) for at, parent in enumerate(likely) if parent):
        for option in range(len(some[decision].options)):
            if (decision, option) not in likely:
                yield [*likely[:at], (decision, option), *likely[at + 1 :]], 1.0


def _cast(players: tuple[Player, ...], some: Sequence[Listing], movers: Sequence[int]) -> Cast:
    return Cast(
        players, tuple(Decision(p, each.options, each.position) for p, each in zip(movers, some, strict=True))
    )


def _taking_turns(story: Story, players: tuple[Player, ...], listing: Listing) -> Iterator[Staging]:
    """One choice comes round again and again, until someone takes the option that ends the game."""
    said = " ".join(map(joined, story.sentences))
    if len(listing.options) != 2 or Cast(players, ()).anonymous or not _BY_TURNS.search(said):
        return
    alone = Cast((Player(""),), (Decision(0, listing.options),))
    paying = [s for s in story.sentences[listing.sentence + 1 :] if any(token.amount for token in s)]
    ends = [s for s in story.sentences[listing.sentence + 1 :] if _ENDING.search(joined(s))]
    spoken = [
        m.targets[0][1]
        for s in sorted({*paying, *ends}, key=lambda s: s[0].start)
        for m in action_mentions(alone, s)
    ]
    ending_first = replace(listing, options=listing.options[:: -1 if spoken[:1] == [1] else 1])
    first = first_mover(story, Cast(players, ())) or 0
    for turns in range(3, _MOST_DECISIONS + 1):
        cast = _cast(
            players, [ending_first] * turns, [(first + turn) % len(players) for turn in range(turns)]
        )
        if shape := _grown(cast, [None, *((turn, 1) for turn in range(turns - 1))]):
            yield Staging(Script(story, replace(cast, by_turns=True), ()), shape, 0.0)


def _stagings_of(story: Story, players: tuple[Player, ...], some: tuple[Listing, ...]) -> Iterator[Staging]:
    everyone = range(len(players))
    if len(some) == 1:
        cast = _cast(players, some * len(players), everyone)
        if shape := _grown(cast, [None] * len(players)):
            script = Script(story, cast, some * len(players))
            yield Staging(script, shape, 0.0)
            if rule := voting_rule(script):
                yield Staging(replace(script, verdict=rule), shape, -0.5)
        yield from _taking_turns(story, players, some[0])
        return
    if Cast(players, ()).anonymous:
        return
    costs = [_chooser_costs(story, players, listing) for listing in some]

    def cost(movers: Sequence[int]) -> float:
        return sum(row[player] for row, player in zip(costs, movers, strict=True))

    for movers in sorted(permutations(everyone), key=cost)[:2] if len(some) == len(players) else ():
        cast = _cast(players, some, movers)
        if shape := _grown(cast, [None] * len(some)):
            yield Staging(Script(story, cast, some), shape, cost(movers))
    at_once = 3.0 * (timing_cues(story) == (True, False))
    parents = _parents(Script(story, _cast(players, some, [0] * len(some)), some))
    for tree, doubt in _trees(some, parents) if len(some) <= _MOST_DECISIONS else ():
        in_turn = [
            movers
            for movers in product(everyone, repeat=len(some))
            if set(movers) == set(everyone)
            and all(movers[at] != movers[p[0]] for at, p in enumerate(tree) if p)
        ]
        for movers in sorted(in_turn, key=cost)[:1]:
            cast = _cast(players, some, movers)
            if shape := _grown(cast, tree):
                yield Staging(Script(story, cast, some), shape, cost(movers) + doubt + at_once)


def _with_options(story: Story, players: tuple[Player, ...]) -> Iterator[Staging]:
    names = frozenset(key for player in players for key in player.keys) - MALE - FEMALE
    plain = [without_players(story, listing, players) for listing in listings(story)]
    selections: dict[tuple[Listing, ...], float] = {}
    trimmed = [_without_lead_in(story, listing) for listing in choices(story, names)]
    for found, extra in ((trimmed, 0.0), (choices(story, names), 0.05), (plain, 0.1)):
        for some, cost in _selections(story, found) if found else ():
            if all([each.options for each in some] != [e.options for e in known] for known in selections):
                selections[some] = cost + extra
    selections |= {(listing,): 2.0 for listing in listings_from_cases(story, find_cases(story))}
    for some, cost in selections.items():
        yield from (replace(s, cost=s.cost + cost) for s in _stagings_of(story, players, some))


def stagings(story: Story, ask: Asker) -> list[Staging]:
    """Cheapest first."""
    found = (
        replace(staging, cost=staging.cost + cost)
        for players, cost in troupes(story, ask)
        for staging in _with_options(story, players)
    )
    return sorted(found, key=lambda staging: staging.cost)


def likeliest_casts(staged: Sequence[Staging]) -> list[Cast]:
    """For the step-by-step reader, which finds a tree's shape by itself."""
    return [each.script.cast for each in staged if not each.shape.sequential][:_MOST_CASTS]
