"""All that can be said against a project: by the solver, by its story and by its saved queries."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ludolog.diagnostics import Diagnostic, Span
from ludolog.services.query import run_queries
from ludolog.solver.saved import AnswerComparison, compare_answers
from ludolog.tasks import NEVER, CancelToken

if TYPE_CHECKING:
    from ludolog.files import ProjectFile, SavedQuery
    from ludolog.solver import ProgramCheck, Solver
    from ludolog.storycheck import Finding, Fix, StoryCheck


@dataclass(frozen=True)
class ProjectCheck:
    """`diagnostics` holds the solver's, then the saved queries', then the story's."""

    check: ProgramCheck
    story: StoryCheck | None
    """None without a story or without a game."""
    diagnostics: tuple[Diagnostic, ...]
    unaccounted: tuple[str, ...]
    """The story's sentences that could not be tied to the game."""


def check_project(project: ProjectFile, solver: Solver, *, cancel: CancelToken = NEVER) -> ProjectCheck:
    check = solver.check(project.program, cancel=cancel)
    story = compare_with_story(check, project.story, cancel=cancel)
    queries = _saved_query_diagnostics(project, check, solver, cancel) if check.playable else ()
    diagnostics = (*check.diagnostics, *queries, *story_diagnostics(check, story))
    unaccounted = (" ".join(span.of(project.story).split()) for span in (story.unaccounted if story else ()))
    return ProjectCheck(check, story, diagnostics, tuple(unaccounted))


def compare_with_story(check: ProgramCheck, story: str, *, cancel: CancelToken = NEVER) -> StoryCheck | None:
    if check.game is None or not story.strip():
        return None
    from ludolog.storycheck import check_story  # slow to import

    return check_story(story, check.game, cancel=cancel)


def story_diagnostics(check: ProgramCheck, story: StoryCheck | None) -> tuple[Diagnostic, ...]:
    """One for each of the story's findings, in their order."""
    return tuple(story_diagnostic(check, finding) for finding in story.findings) if story else ()


def story_diagnostic(check: ProgramCheck, finding: Finding) -> Diagnostic:
    hint = f"A likely fix: {finding.fix.label}." if finding.fix else ""
    return Diagnostic("warning", finding.code, check.place(finding.outcomes), finding.message, hint)


def applicable_fix(check: ProgramCheck, finding: Finding) -> Fix | None:
    """The finding's fix, unless it touches a computed payoff, which cannot be rewritten."""
    fix = finding.fix
    written = fix and all(source.number for history in fix.payoffs for source in check.sources(history))
    return fix if written else None


def saved_query_diagnostic(query: SavedQuery, comparison: AnswerComparison) -> Diagnostic | None:
    if comparison.status == "passed":
        return None
    message = f"The saved query `{query.name or query.goal}` does not give its expected answers."
    return Diagnostic("warning", "saved-query", Span(0, 0), message, comparison.message)


def _saved_query_diagnostics(
    project: ProjectFile, check: ProgramCheck, solver: Solver, cancel: CancelToken
) -> tuple[Diagnostic, ...]:
    if not project.queries:
        return ()
    results = run_queries(check, [query.goal for query in project.queries], solver, cancel=cancel)
    found = (
        saved_query_diagnostic(query, compare_answers(query.expected, result))
        for query, result in zip(project.queries, results, strict=True)
    )
    return tuple(filter(None, found))
