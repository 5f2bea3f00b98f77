"""Marks the answers in a run record, with the solver and no model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ludolog.analysis.compare.games import compare_games
from ludolog.backends.protocol import Usage
from ludolog.evaluate.answers import Verdict, is_without_model
from ludolog.evaluate.contenders import Contender
from ludolog.evaluate.scoring import Score, score
from ludolog.files.story_sets.sets import Story
from ludolog.game import Game
from ludolog.runs.trials import TrialResult
from ludolog.solver import Solver
from ludolog.storycheck import check_story
from ludolog.tasks import CancelToken

CALL_FAILED = "call failed"
CUT_OFF = "cut off"


@dataclass(frozen=True, slots=True)
class Mark:
    """How far one answer got. Each level is reached only through those before it."""

    story: Story
    contender: Contender
    repeat: int
    usage: Usage
    attempts: int = 0
    method: str | None = None
    """The method that made the answer."""
    without_model: bool = False
    """The answer is code's, and says nothing of the model."""
    failed: bool = False
    cut_off: bool = False
    """A limit on the reply's length ended it. As with a failed call, that is no answer."""
    refused: bool = False
    extracted: bool = False
    loads: bool = False
    playable: bool = False
    correct: bool | None = None
    """None without a label, and without an answer."""
    error: str | None = None
    """The kind of error."""
    confident: bool | None = None
    """For a playable game from a draft: neither was the method unsure, nor did the story check object."""
    same_game: int | None = None
    same_order: int | None = None
    """Answers to one story have the same number here if they are alike in this way."""

    @property
    def answered(self) -> bool:
        return not self.failed and not self.cut_off


@dataclass(frozen=True)
class Marked:
    """A mark with all that is needed to look into it. Only a few of these are kept."""

    mark: Mark
    program: str = ""
    game: Game | None = None
    score: Score | None = None
    explanation: str = ""


def mark_story(
    story: Story, results: Sequence[TrialResult], solver: Solver, *, recheck: bool, cancel: CancelToken
) -> list[Marked]:
    """Mark every answer to one story, and note which agree. `recheck` plays each program out afresh."""
    kept = {result.data["program"]: result.data["verdict"] for result in results if result.data.get("whole")}
    verdicts = {
        program: Verdict.from_json(verdict)
        if verdict and not recheck
        else Verdict.of(solver.check(program, cancel=cancel))
        for program, verdict in kept.items()
    }
    likeness = _likeness({program: found.game for program, found in verdicts.items() if found.game}, cancel)
    answers = []
    for result in results:
        verdict = verdicts[result.data["program"]] if result.data.get("whole") else None
        answer = _mark(story, result, verdict, cancel)
        if answer.game:
            same_game, same_order = likeness[answer.program]
            answer = replace(answer, mark=replace(answer.mark, same_game=same_game, same_order=same_order))
        answers.append(answer)
    return answers


def _mark(story: Story, result: TrialResult, verdict: Verdict | None, cancel: CancelToken) -> Marked:
    contender = Contender(result.backends[0], result.settings["method"])
    mark = Mark(story, contender, result.settings["repeat"], result.usage)
    if result.error is not None:
        return Marked(replace(mark, failed=True, error=CALL_FAILED), explanation=result.error)
    data, game = result.data, verdict.game if verdict else None
    refused = data["refusal"] is not None
    by_code = is_without_model(data["method"], asked_model=bool(result.calls))
    mark = replace(mark, attempts=data["attempts"], method=data["method"], without_model=by_code)
    if data["cut_off"] and not (verdict or refused or data.get("looping")):
        return Marked(
            replace(mark, cut_off=True, error=CUT_OFF), data["program"], explanation=data["problem"]
        )
    gave_reason = refused or (verdict is not None and verdict.lacks_payoffs)
    scored = score(story.fields, game, gave_reason, cancel=cancel) if story.labelled else None
    if scored and (scored.correct or game or refused):
        error = scored.error
    else:
        error = None if game or refused else _stumbling_block(verdict, data["cut_off"])
    mark = replace(
        mark,
        refused=refused,
        extracted=verdict is not None,
        loads=verdict is not None and verdict.loads,
        playable=game is not None,
        correct=scored.correct if scored else None,
        error=error,
    )
    if game and data["unsure"] is not None:
        mark = replace(
            mark, confident=not data["unsure"] and not check_story(story.text, game, cancel=cancel).findings
        )
    explanation = (scored and scored.explanation()) or data["refusal"] or data["problem"]
    return Marked(mark, data["program"], game, scored, explanation or str(story.fields.get("why", "")))


def _stumbling_block(verdict: Verdict | None, cut_off: bool) -> str:
    if verdict is None:
        return "repeats itself" if cut_off else "no program"
    return "not playable" if verdict.loads else "does not load"


def _likeness(games: dict[str, Game], cancel: CancelToken) -> dict[str, tuple[int, int]]:
    """For each program, the number of its game and the number of its ordering."""
    distinct: list[tuple[Game, tuple[int, int]]] = []
    numbers = {}
    for program, game in games.items():
        same_order = len(distinct)
        for other, known in distinct:
            relation = compare_games(other, game, cancel=cancel).relation
            if relation == "same":
                numbers[program] = known
                break
            if relation == "same_order":
                same_order = known[1]
        else:
            numbers[program] = (len(distinct), same_order)
            distinct.append((game, numbers[program]))
    return numbers
