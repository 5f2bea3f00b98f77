"""A model reads the story without seeing the program, and its game is compared with the program's."""

from dataclasses import dataclass
from typing import Literal

from ludolog.analysis.compare.games import compare_games
from ludolog.backends.protocol import Backend
from ludolog.files.stories import validate_story
from ludolog.formalize.conversation import Conversation
from ludolog.formalize.guided.candidates import are_alike
from ludolog.formalize.guided.method import formalize_guided
from ludolog.game import Game
from ludolog.solver import Solver
from ludolog.tasks import NEVER, CancelToken, Listener, ignore

_MOST_DIFFERENCES = 5


@dataclass(frozen=True)
class SecondReading:
    verdict: Literal["agrees", "differs", "failed"]
    summary: str
    differences: tuple[str, ...] = ()


def read_again(
    story: str,
    game: Game,
    backend: Backend,
    solver: Solver,
    *,
    cancel: CancelToken = NEVER,
    on_event: Listener = ignore,
) -> SecondReading:
    """It goes another way than `guided` does at first, or a model would only agree with itself."""
    validate_story(story)
    result = formalize_guided(story, Conversation(backend, None, cancel, on_event), solver, afresh=True)
    if result.game is None:
        return SecondReading("failed", f"{backend.name} could not read the story into a game to compare.")
    comparison = compare_games(game, result.game, cancel=cancel)
    ranked = bool(result.draft and result.draft.script and result.draft.script.ranked)
    if are_alike(comparison, ranked):
        return SecondReading("agrees", f"{backend.name} read the story as the same game.")
    differences = (found.sentence("this game", "the second reading") for found in comparison.differences)
    summary = f"{backend.name} read the story as another game. Either may be wrong."
    return SecondReading("differs", summary, tuple(differences)[:_MOST_DIFFERENCES])
