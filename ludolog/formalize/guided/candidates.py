"""Weighs the readings of a story, and picks one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ludolog.analysis.compare.games import GameComparison, compare_games
from ludolog.formalize.draft import Draft, Question
from ludolog.formalize.guided.drafting import Fault
from ludolog.formalize.guided.scripts import with_players, with_timing
from ludolog.game import Chance, Decision, Game
from ludolog.storycheck import check_story, cues
from ludolog.tasks import CancelToken

_DISPUTED = "Another reading of the story gave a different game."
_MOST_DISPUTES = 4


@dataclass(frozen=True)
class Candidate:
    draft: Draft
    faults: tuple[Fault, ...]
    method: str
    findings: tuple[str, ...]
    """Of the check against the story, which reports them itself."""
    agrees: bool
    mistimed: bool = False
    """The story's own words for its timing speak against the game."""
    unaccounted: int = 0
    """How many of the story's sentences the game leaves out."""

    @property
    def cost(self) -> float:
        return sum(fault.weight for fault in self.faults) + min(len(self.findings), 2) - 2 * self.agrees

    @property
    def is_clean(self) -> bool:
        return not (self.faults or self.findings or self.draft.missing)


def weighed(draft: Draft, faults: Sequence[Fault], method: str, story: str, cancel: CancelToken) -> Candidate:
    if draft.missing:
        return Candidate(draft, tuple(faults), method, (), False)
    check = check_story(story, draft.game, cancel=cancel)
    findings = tuple(finding.message for finding in check.findings)
    agrees = check.verdict == "agrees"
    mistimed = any(finding.code == "story-timing" for finding in check.findings) or (
        not agrees and _hides_nothing(draft.game) and bool(cues.HIDDEN.search(story))
    )
    return Candidate(draft, tuple(faults), method, findings, agrees, mistimed, len(check.unaccounted))


def _hides_nothing(game: Game) -> bool:
    """With chance, what the story hides may be a draw."""
    return not any(
        isinstance(node, Chance) or (isinstance(node, Decision) and node.information_set)
        for node in game.nodes
    )


def mended(script: str, candidate: Candidate) -> str | None:
    """The script without a fault that code can mend: a timing against the story's words, or an onlooker."""
    game = candidate.draft.game
    movers = {node.player for node in game.nodes if isinstance(node, Decision)}
    if 1 < len(movers) < len(game.players):
        return with_players(script, [name for at, name in enumerate(game.players) if at in movers])
    return with_timing(script, seen="choose_secretly" in script) if candidate.mistimed else None


def are_alike(comparison: GameComparison, ranked: bool) -> bool:
    return comparison.relation == "same" or (ranked and comparison.relation == "same_order")


def with_second_opinion(chosen: Candidate, other: Candidate, ranked: bool, cancel: CancelToken) -> Draft:
    """The chosen draft, confirmed by the other or with a question for each payoff in dispute."""
    draft = chosen.draft
    if draft.missing or other.draft.missing:
        return draft
    comparison = compare_games(draft.game, other.draft.game, cancel=cancel)
    if are_alike(comparison, ranked):
        return replace(draft, confirmed=True)
    if chosen.agrees or not other.is_clean:
        return draft
    cells = [found.first_history for found in comparison.differences if found.kind == "payoffs"]
    questions: list[Question] = []
    if not ranked and len(cells) <= _MOST_DISPUTES:
        questions = [q for cell in cells for q in draft.payoff_questions(cell, _DISPUTED)]
    return replace(draft, doubts=(*draft.doubts, _DISPUTED), questions=(*draft.questions, *questions))
