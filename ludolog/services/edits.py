"""What follows from a patch of a program: the project that results, and the difference to show."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import unified_diff

from ludolog.files import PayoffSource, ProjectFile
from ludolog.game import Game, History
from ludolog.game.edits.nodes import MAX_EDITED_OUTCOMES
from ludolog.solver import ProgramCheck
from ludolog.solver.patching import Patch
from ludolog.solver.renaming import renamed, renamings
from ludolog.wording import counted


def patched_project(project: ProjectFile, before: ProgramCheck, patch: Patch) -> ProjectFile:
    """Saved queries follow new names, and each payoff keeps its words in the story."""
    names = renamings(before, patch.check)
    queries = tuple(
        replace(
            query,
            goal=renamed(query.goal, names),
            expected=tuple(
                {name: renamed(term, names) for name, term in row.items()} for row in query.expected
            ),
        )
        for query in project.queries
    )
    sources = carried_sources(project.provenance.sources, before, patch)
    provenance = replace(project.provenance, hand_edited=True, sources=sources)
    return replace(project, program=patch.program, queries=queries, provenance=provenance)


def carried_sources(
    sources: Iterable[PayoffSource], before: ProgramCheck, patch: Patch
) -> tuple[PayoffSource, ...]:
    """Each at the place that its payoff has moved to. A payoff that was replaced loses its source."""
    old, new, filed = before.game, patch.check.game, {(s.actions, s.player): s for s in sources}
    if not (old and new and filed):
        return ()
    return tuple(
        replace(source, actions=_actions(new, here), player=new.players[player])
        for (here, player), (there, was) in patch.origins.items()
        if (source := filed.get((_actions(old, there), old.players[was])))
    )


def cautions(patch: Patch) -> list[str]:
    """What the user should know before they take the patch."""
    lines = []
    if patch.dropped:
        lines.append(
            "The program's rules cannot be changed that way where they stand, so this rewrites "
            f"{counted(len(patch.dropped), 'clause')}."
        )
    if patch.loses_parameters:
        lines.append("Some payoffs become plain numbers, and no longer follow the parameters.")
    return lines


def text_difference(old: str, new: str) -> list[str]:
    """Lines that start with -, + or a space, and an ellipsis for the lines between."""
    lines = list(unified_diff(old.splitlines(), new.splitlines(), lineterm="", n=2))[3:]
    return [" …" if line.startswith("@@") else line for line in lines]


def game_difference(old: Game, new: Game) -> list[str]:
    """The sentences of the game in words that go, and those that come."""
    from ludolog.analysis import read_back

    before, after = ([line.text for line in read_back(game)] for game in (old, new))
    return [f"-{line}" for line in before if line not in after] + [
        f"+{line}" for line in after if line not in before
    ]


def changed_outcomes(old: Game, new: Game) -> list[History]:
    """Those of `new` that `old` lacks, or pays otherwise."""
    if max(old.outcome_count, new.outcome_count) > MAX_EDITED_OUTCOMES:
        return []
    before = {_outcome(old, history, payoffs) for history, payoffs in old.outcomes()}
    return [history for history, payoffs in new.outcomes() if _outcome(new, history, payoffs) not in before]


def _outcome(game: Game, history: History, payoffs: Sequence[object]) -> object:
    moves = ((None if m.player is None else game.players[m.player], m.action) for m in game.moves(history))
    return frozenset(moves), frozenset(zip(game.players, payoffs, strict=True))


def _actions(game: Game, history: History) -> tuple[str, ...]:
    return tuple(move.action for move in game.moves(history))
