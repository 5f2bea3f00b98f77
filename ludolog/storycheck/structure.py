"""Holds what a story says of timing, knowledge, chance and repetition against the game's tree."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from ludolog.analysis.phrases import listed
from ludolog.diagnostics import Span
from ludolog.english import Amount
from ludolog.english.words import NEGATIONS, word_set
from ludolog.game import Chance, show
from ludolog.storycheck import cues
from ludolog.storycheck.information import Information, information
from ludolog.storycheck.passages import Passage
from ludolog.storycheck.reading import ParsedStory
from ludolog.storycheck.results import Finding
from ludolog.storycheck.scene import Scene

_FIGURE = r"\d{1,9}(?:\.\d{1,9})?"
_LISTING = re.compile(
    rf"\{{{_FIGURE}(?:, ?{_FIGURE})+\}}|(?<![\d.])(?:{_FIGURE}, \W?)+{_FIGURE},? or \W?{_FIGURE}"
)
_NOBODY = word_set("neither nobody")


@dataclass
class Structure:
    findings: list[Finding] = field(default_factory=list)
    unmet: set[Span] = field(default_factory=set)
    """Sentences that speak of something that the tree was not found to have."""
    met: set[Span] = field(default_factory=set)
    """Sentences that speak of something that it has, and the numbers that are its probabilities."""
    gaps: list[str] = field(default_factory=list)
    """What the tree has, and the story was not found to say."""

    def note(self, span: Span, holds: bool) -> None:
        (self.met if holds else self.unmet).add(span)


def compare_structure(story: ParsedStory, prose: Sequence[Passage], scene: Scene) -> Structure:
    told = [(text, text.span.of(story.text)) for text in prose]
    told = [(text, said) for text, said in told if not (cues.TASK.search(said) or _is_comment(text, said))]
    result, seen = Structure(), information(scene.game)
    _timing(result, story, told, scene, seen)
    _chance(result, story, told, scene)
    result.findings += _missing_numbers(story, scene)
    if not scene.simultaneous:
        result.gaps += _doubtful_movers([text for text, _ in told], scene)
    if seen.missing_draws or seen.seeing_draws:
        _private_information(result, told, seen)
    for text, said in told:
        if cues.REPEATED.search(said) and scene.simultaneous:
            message = "The story seems to repeat the game, but here it is played only once."
            result.findings.append(Finding("story-timing", message, text.span))
        if cues.REPEATED.search(said) or (cues.RECURRING.search(said) and not scene.repeats):
            result.unmet.add(text.span)
    return result


def _is_comment(text: Passage, said: str) -> bool:
    return bool(cues.THEORY.search(said)) and not (text.players or text.actions or cues.REPEATED.search(said))


def _subject(text: Passage, cue: re.Match[str]) -> int | None:
    """The player who is named last before the cue, or inside it."""
    named = [who for who in text.players if text.tokens[who.first].start < text.span.start + cue.end()]
    return named[-1].player if named else None


def _is_about_a_move(text: Passage, said: str, learning: re.Match[str]) -> bool:
    """Not so "both know the prize", nor "to see why"."""
    return _subject(text, learning) is not None or bool(cues.MOVE.search(said))


def _is_a_later_choice(text: Passage, said: str) -> bool:
    is_a_choice = bool(text.actions and cues.OPTION.search(said))
    return is_a_choice and bool(cues.LATER.search(said)) and not cues.CONDITION.search(said)


def _timing(
    result: Structure,
    story: ParsedStory,
    told: Sequence[tuple[Passage, str]],
    scene: Scene,
    seen: Information,
) -> None:
    together: list[Span] = []
    hiding: list[Span] = []
    ordered: list[Span] = []
    for text, said in told:
        if cues.SIMULTANEOUS.search(said):
            together.append(text.span)
            result.note(text.span, bool(seen.missing_moves))
        elif cues.HIDDEN.search(said):
            hiding.append(text.span)
            result.note(text.span, bool(seen.missing_moves or seen.missing_draws))
        elif (learning := cues.LEARNING.search(said)) and _is_about_a_move(text, said, learning):
            who, informed = _subject(text, learning), seen.seeing_moves | seen.seeing_draws
            result.note(text.span, bool(informed) if who is None else who in informed)
            ordered += [text.span] * (not scene.has_chance or who in seen.seeing_moves)
        first = None if cues.KEY.search(said) else cues.FIRST.search(said)
        if not first and cues.MAYBE_FIRST.search(said) and text.players and not cues.KEY.search(said):
            ordered.append(text.span)
            result.note(text.span, bool(seen.seeing_moves))
        if first or (cues.IN_TURNS.search(said) and not text.numbers):
            ordered.append(text.span)
            starts = not first or len(ordered) > 2 or _subject(text, first) in (None, seen.first)
            result.note(text.span, starts and (bool(seen.seeing_moves) or text.span in hiding + together))
            if not (together or hiding) and scene.simultaneous and not cues.HIDDEN.search(story.text):
                message = "The story seems to have the players move in turn, but here they move at once."
                result.findings.append(Finding("story-timing", message, text.span))
        elif text.span not in together + hiding and _is_a_later_choice(text, said):
            ordered.append(text.span)
            result.note(text.span, bool(seen.seeing_moves))
    if together:  # then "first" was said of something else
        result.findings.clear()
    if together and seen.seeing_moves and not seen.missing_moves and not scene.has_chance:
        message = "The story seems to have the players move at once, but here each sees the earlier moves."
        result.findings.append(Finding("story-timing", message, together[0]))
    if scene.simultaneous and min(map(len, scene.menus)) < 2:
        result.gaps.append("that a player has only one action")
    is_matrix = any(not table.actions for table in story.tables)
    if seen.seeing_moves and seen.could_be_simultaneous and not ordered:
        result.gaps.append("that one player sees another's move")
    elif seen.missing_moves and not (
        scene.simultaneous or together or is_matrix or (hiding and not scene.has_chance)
    ):
        result.gaps.append("that a move is hidden")
    elif seen.missing_moves and seen.seeing_moves and seen.could_be_simultaneous:
        result.gaps.append("which moves are seen")


def _doubtful_movers(told: Sequence[Passage], scene: Scene) -> Iterator[str]:
    """The choices that the story only ever brings up after the name of another player than their maker."""
    for menu in scene.menus:
        named = set()
        for text in told:
            start = min((what.first for what in text.actions if what.names <= set(menu)), default=0)
            named.update([who.player for who in text.players if who.first < start][-1:])
        if named and named.isdisjoint(scene.movers(menu)):
            yield f"who chooses between {listed(menu)}"


def _missing_numbers(story: ParsedStory, scene: Scene) -> Iterator[Finding]:
    """Where actions are numbers: a list of them, as in "bid 10, 20 or 30", that the game has only part of."""
    menus = [{scene.sizes[a] for a in menu} for menu in scene.menus if set(menu) <= scene.sizes.keys()]
    listings = list(_LISTING.finditer(story.text))
    for listing in listings:
        offered = {Fraction(number) for number in re.findall(_FIGURE, listing[0])}
        part = next((menu for menu in menus if menu < offered), None)
        if part and (offered not in menus or (scene.simultaneous and len(listings) == 1)):
            message = (
                f"The story seems to offer {show(min(offered - part))} too, but the game has no such action."
            )
            yield Finding("story-missing-action", message, Span(*listing.span()))


def probability(amount: Amount) -> Fraction | None:
    value = amount.value / 100 if amount.unit in ("%", "percent") else amount.value
    return value if 0 < value < 1 else None


def _chance(result: Structure, story: ParsedStory, told: Sequence[tuple[Passage, str]], scene: Scene) -> None:
    draws = {(n.actions, n.probabilities) for n in scene.game.nodes if isinstance(n, Chance)}
    odds = {chance for _, probabilities in draws for chance in probabilities}
    stated: set[Fraction] = set()
    even = False
    for text, said in told:
        if not cues.CHANCE.search(said):
            continue
        even = even or bool(cues.EVEN_ODDS.search(said))
        given = [a for a in story.amounts if a.sentence == text.span and probability(a)]
        if draws:
            result.note(text.span, all(probability(amount) in odds for amount in given))
        elif not given and not cues.KEY.search(said):  # with numbers, the chances may be the payoffs
            result.unmet.add(text.span)
        for amount in given if draws else ():
            chance = probability(amount)
            if chance in odds and any(_fits(text, amount, dict(zip(*draw, strict=True))) for draw in draws):
                stated.add(chance or Fraction(0))
                result.met.add(amount.span)
            elif chance not in odds and len(draws) == 1 and len(odds) <= 2 and len(min(draws)[0]) == 2:
                has = " and ".join(map(show, min(draws)[1]))
                told_as = show(chance or Fraction(0))
                message = f"The story seems to give a probability of {told_as}, but the game has {has}."
                result.findings.append(Finding("story-probability", message, text.span))
    for _, probabilities in draws:
        if sum(chance not in stated for chance in probabilities) > 1 and not (
            even and len(set(probabilities)) == 1
        ):
            result.gaps.append("the probabilities of a move of chance")
            break


def _fits(text: Passage, amount: Amount, draw: dict[str, Fraction]) -> bool:
    """Whether the draw gives the probability to the result that is named last before it, or else next."""
    if set(draw.values()) == {probability(amount)}:
        return True
    named = [what for what in text.actions if len(what.names & draw.keys()) == 1]
    before = [what for what in named if text.tokens[what.first].start < amount.span.start]
    return any(
        draw[min(what.names & draw.keys())] == probability(amount) for what in before[-1:] or named[:1]
    )


def _private_information(result: Structure, told: Sequence[tuple[Passage, str]], seen: Information) -> None:
    """Those who miss a draw must be the ones of whom the story denies some knowledge."""
    about = [text for text, said in told if cues.LEARNING.search(said) and not cues.SIMULTANEOUS.search(said)]
    claims = [claim for text in about for claim in _knowing(text, seen.missing_draws | seen.seeing_draws)]
    ignorant = {player for player, knows in claims if not knows}
    informed = {player for player, knows in claims if knows} - ignorant
    if (
        not informed >= seen.seeing_draws
        or (ignorant or seen.missing_draws) != seen.missing_draws
        or informed & seen.missing_draws
    ):
        result.gaps.append("who knows the result of a move of chance")
        result.unmet.update(text.span for text in about)


def _knowing(text: Passage, everyone: frozenset[int]) -> Iterator[tuple[int, bool]]:
    if text.find(_NOBODY, text.whole):
        yield from ((player, False) for player in everyone)
    for who, following in zip(text.players, [*text.players[1:], None], strict=False):
        stretch = range(who.end, following.first if following else len(text.tokens))
        yield who.player, not text.find(NEGATIONS | {"cannot"}, stretch)
