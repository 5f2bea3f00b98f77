"""Gathers what the solver, the story check, the model, the reference and the saved queries have to say."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ludolog.diagnostics import Span, line_and_column
from ludolog.gui.pages.edit.checker import Checker
from ludolog.gui.pages.edit.fixes import Mender
from ludolog.gui.pages.edit.formalizer import Formalizer
from ludolog.gui.pages.edit.problem_list import MAX_PROBLEMS_SHOWN, ProblemRow
from ludolog.gui.pages.edit.reference import Reference
from ludolog.gui.pages.edit.saved_queries import SavedQueries
from ludolog.gui.pages.edit.verdict import CONFIRMED
from ludolog.services.check import applicable_fix
from ludolog.solver import ProgramCheck
from ludolog.solver.edits import TextEdit

_GRAVEST_FIRST = ("error", "warning", "note")
_QUOTED = 120


def gather(
    checker: Checker, mender: Mender, formalizer: Formalizer, saved: SavedQueries, reference: Reference
) -> list[ProblemRow]:
    check = checker.check
    if formalizer.running:
        return []
    if formalizer.refusal:
        return [ProblemRow("error", "refusal", formalizer.refusal, "story")]
    if formalizer.cut_off:  # the syntax errors of half a clause would only mislead
        return [ProblemRow("error", "cut-off", formalizer.cut_off, "model")]
    if checker.failure:
        return [ProblemRow("error", "solver", checker.failure, fix_name="Try again", fix=checker.check_again)]
    if check is None or not check.program.strip():
        return []
    found = [
        *_from_solver(check, mender, checker.going_on),
        *_from_story(check, checker, mender),
        *_unaccounted(checker, formalizer),
        *_from_reference(check, reference),
    ]
    found += [ProblemRow("warning", "unsure", doubt, "model") for doubt in formalizer.doubts]
    for query, result in saved.results:
        if result.status != "passed":
            message = f"The saved query “{query.name or query.goal}” no longer holds. {result.message}"
            found.append(ProblemRow("warning", "saved-query", message, "query"))
    return sorted(found, key=lambda problem: _GRAVEST_FIRST.index(problem.severity))


def when_there_are_none(checker: Checker, formalizer: Formalizer) -> tuple[str, str]:
    """A title and a line for the empty list."""
    if formalizer.running:
        return "Formalizing…", "The new program is checked as soon as it is written."
    if checker.check is None:
        return "Checking…", ""
    if not checker.check.program.strip():
        return "No program yet", "Its errors, and where it disagrees with the story, will be listed here."
    if story := checker.story:
        if story.earns_tick(formalizer.confirmed):
            return "No problems found", story.summary if story.earns_tick() else CONFIRMED
        return "Story partly compared" if story.verdict == "partly" else "Story not compared", story.summary
    if not checker.settled:
        return "Reading the story…", ""
    if checker.story_failure:
        return "Story not compared", checker.story_failure
    return "The program has no errors", "Write a story, and the game is compared with it too."


def _from_solver(check: ProgramCheck, mender: Mender, going_on: bool) -> Iterator[ProblemRow]:
    gaps = {missing.diagnostic: missing for missing in check.missing_payoffs}
    for found in check.diagnostics:
        whole = found.span == Span(0, 0)
        row = ProblemRow(
            "note" if going_on and found.code == "too-large" else found.severity,
            found.code,
            f"{found.message} {found.hint}".strip(),
            "program" if whole else f"line {line_and_column(check.program, found.span.start)[0]}",
            found.span,
        )
        if missing := gaps.get(found):
            row = replace(row, fix_name="Add the fact", fix=partial(mender.add_missing_fact, check, missing))
        elif fix := check.fixes.get(found):
            changes = [TextEdit(*edit) for edit in fix.edits]
            row = replace(row, fix_name=fix.label, fix=partial(mender.apply, check.program, changes))
        yield row


def _from_story(check: ProgramCheck, checker: Checker, mender: Mender) -> Iterator[ProblemRow]:
    story = checker.story
    if story is None:
        return
    for finding in story.findings:
        fix = applicable_fix(check, finding)
        yield ProblemRow(
            "warning",
            finding.code,
            finding.message,
            "story",
            check.place(finding.outcomes) if finding.outcomes else None,
            finding.span,
            finding.outcomes,
            fix.label if fix else "",
            partial(mender.set_payoffs, check, fix.payoffs) if fix else None,
        )
    if story.assumed:
        yield ProblemRow("note", "assumed-payoffs", story.summary, "story")


def _unaccounted(checker: Checker, formalizer: Formalizer) -> Iterator[ProblemRow]:
    story = checker.story
    if story is None or story.earns_tick(formalizer.confirmed):
        return
    opening = "Not compared, so check it yourself" if story.verdict == "unchecked" else "Not accounted for"
    warned = {finding.span for finding in story.findings}
    for span, words in zip(story.unaccounted, story.quotations, strict=True):
        if span not in warned:
            sentence = textwrap.shorten(words, _QUOTED, placeholder="…")
            message = f"{opening}: “{sentence}”"
            yield ProblemRow("note", "story-unaccounted", message, "story", story_span=span)


def _from_reference(check: ProgramCheck, reference: Reference) -> Iterator[ProblemRow]:
    comparison = reference.comparison
    if comparison is None:
        return
    for difference in comparison.differences[:MAX_PROBLEMS_SHOWN]:
        outcomes = (difference.first_history,) if difference.kind == "payoffs" else ()
        yield ProblemRow(
            "warning" if comparison.relation == "different" else "note",
            "reference",
            difference.sentence("this game", "the reference"),
            "reference",
            check.place(outcomes) if outcomes else None,
            outcomes=outcomes,
        )
