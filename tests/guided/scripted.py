"""Scripted models and the story that the guided method's tests share."""

from ludolog.backends import Choices, Reply, Usage
from ludolog.game.nested import label_from_game
from tests.helpers import ScriptedBackend

STORY = (
    "Ann and Bo each choose to row or sail, at the same time. If both row, each gets 4. If both sail, each "
    "gets 7. If one rows and the other sails, the rower gets 5 and the other gets 6."
)
CELLS = [[[4, 4], [5, 6]], [[6, 5], [7, 7]]]
OPTIONS = ' ["row", "sail"]\n'
PLAYERS = ' ["Ann", "Bo"]\n'
QUOTE = ' # "Ann moves"\n'
BODY = ' if ann == "row":\n        return 4 if bo == "row" else 5\n    return 6 if bo == "row" else 7'
SCRIPT = (
    f"```python\nplayers ={PLAYERS}ann_options ={OPTIONS}bo_options ={OPTIONS}"
    f"def ann_gets(ann, bo):\n   {BODY}\n"
    "def bo_gets(ann, bo):\n    return ann_gets(bo, ann)\n```"
)
MIRRORS = {"def bo_gets": " return ann_gets", "symmetric": "Yes"}
ZERO_SUM = {"zero-sum": "Yes"}
TABLE = "| | left | right |\n|---|---|---|\n| up | 4, 3 | 1, 0 |\n| down | 2, 6 | 5, 7 |"


def local(writes, likes=None):
    """It writes `writes` in turn. Of fixed answers it picks the first, unless `likes` has a cue."""
    queue, likes = iter(writes), {"make a choice": "Yes", "what the players get": "Yes", **(likes or {})}

    def answer(request):
        if not isinstance(request.constraint, Choices):
            return next(queue)
        options, asked = request.constraint.options, request.prefill or request.messages[-1].content
        liked = [pick for cue, pick in likes.items() if cue in asked and pick in options]
        pick = liked[0] if liked else options[0]
        return Reply(pick, "stop", Usage(), "small", scores=tuple(-9.0 * (o != pick) for o in options))

    return ScriptedBackend(answer, local=True)


def led(body=BODY, outcomes=("",), **likes):
    return local([PLAYERS, OPTIONS, OPTIONS, body, OPTIONS, OPTIONS, *outcomes], MIRRORS | likes)


def without_rules(monkeypatch):
    monkeypatch.setattr("ludolog.formalize.guided.method.read_by_rules", lambda *_: None)


def cells(result):
    return label_from_game(result.game)["payoffs"]
