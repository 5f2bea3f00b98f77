"""Where each payoff came from: the words that the model read it in, or the story check's sentence."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from ludolog.analysis.phrases import listed, player_name
from ludolog.diagnostics import Span
from ludolog.files import PayoffSource
from ludolog.game import Game, History, Payoffs
from ludolog.gui.views import Note
from ludolog.solver import LegalMove, ProgramCheck

if TYPE_CHECKING:
    from ludolog.formalize.draft import Draft
    from ludolog.storycheck import StoryCheck

MAX_MARKED_OUTCOMES = 1_500
"""Past this, outcomes carry no notes and cannot be edited in the views."""


def marked_outcomes(game: Game) -> Iterator[tuple[History, Payoffs]]:
    return islice(game.outcomes(), MAX_MARKED_OUTCOMES if game.outcome_count <= MAX_MARKED_OUTCOMES else 0)


def actions_to(game: Game, history: History) -> tuple[str, ...]:
    return tuple(move.action for move in game.moves(history))


def history_after(check: ProgramCheck, played: Sequence[LegalMove]) -> History:
    """The tree takes the movers of a stage in one order; a play by hand may take them in any."""
    assert check.game is not None
    history: History = ()
    left = [move.term for move in played]
    for _ in played:
        options = [move.term for move in check.node_moves.get(check.game.node_at(history), ())]
        term = next((term for term in left if term in options), None)
        if term is None:
            break
        left.remove(term)
        history = (*history, options.index(term))
    return history


def sources_of(draft: Draft, game: Game) -> tuple[PayoffSource, ...]:
    """`game` is what the draft's program plays out to."""
    return tuple(
        PayoffSource(
            actions_to(game, history),
            player,
            source.words,
            source.assumed,
            source.unsure,
            source.span.start if source.span else None,
        )
        for history, _ in marked_outcomes(game)
        for player, source in zip(game.players, draft.sources.get(history, ()), strict=False)
    )


def still_true(sources: Iterable[PayoffSource], before: Game, after: Game) -> tuple[PayoffSource, ...]:
    """A payoff that has been changed by hand no longer comes from the words that the model read."""
    old, new = _payoffs_by_name(before), _payoffs_by_name(after)
    return tuple(s for s in sources if old.get((s.actions, s.player)) == new.get((s.actions, s.player)))


def _payoffs_by_name(game: Game) -> dict[tuple[tuple[str, ...], str], object]:
    return {
        (actions_to(game, history), player): payoff
        for history, payoffs in marked_outcomes(game)
        for player, payoff in zip(game.players, payoffs, strict=True)
    }


def place_in(story: str, source: PayoffSource) -> Span | None:
    """If the story has been edited, the nearest place where the words still stand."""
    if not source.words or source.start is None:
        return None
    before = story.rfind(source.words, 0, source.start + len(source.words))
    places = [at for at in (before, story.find(source.words, source.start)) if at >= 0]
    start = min(places, key=lambda at: abs(at - (source.start or 0)), default=None)
    return None if start is None else Span(start, start + len(source.words))


def source_notes(sources: Iterable[PayoffSource]) -> list[Note]:
    """Players whose payoffs come from the same words share a note."""
    alike: dict[PayoffSource, list[str]] = defaultdict(list)
    for source in sources:
        alike[replace(source, player="")].append(player_name(source.player))
    return [_note(listed(players), source) for source, players in alike.items()]


def _note(players: str, source: PayoffSource) -> Note:
    words = " ".join(source.words.split())
    quoted = f"“{words}”" if source.start is not None else words
    if source.assumed:
        text = f"assumed, from {quoted}" if words else "assumed, as the story gives no number"
    else:
        text = quoted or "no words were kept"
    if source.unsure:
        return Note(f"{players} (unsure): {text}", "unsure")
    return Note(f"{players}: {text}", "assumed" if source.assumed else "info")


def notes_for(
    game: Game, sources: Iterable[PayoffSource], story: StoryCheck | None
) -> dict[History, list[Note]]:
    read: dict[tuple[str, ...], list[PayoffSource]] = defaultdict(list)
    for source in sources:
        read[source.actions].append(source)
    assumed = [Note("Assumed: the story gives no numbers.", "assumed")] if story and story.assumed else []
    notes: dict[History, list[Note]] = defaultdict(list)
    if read or assumed:
        for history, _ in marked_outcomes(game):
            notes[history] += source_notes(read.get(actions_to(game, history), ())) or assumed
    for finding in story.findings if story else ():
        for history in finding.outcomes:
            notes[history].append(Note(finding.message, "warning"))
    return dict(notes)
