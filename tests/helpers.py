"""Builders and stand-ins that tests in several folders share."""

import json
from itertools import product
from pathlib import Path

import pytest

from ludolog.backends.protocol import Reply, Usage
from ludolog.game import Matrix, exact
from ludolog.tasks import NEVER, Text, ignore

SHARED = Path(__file__).resolve().parents[2] / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the papers' data is not beside the checkout")


def shared_rows(name):
    path = SHARED / name
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()] if path.exists() else []


def matrix(cells, actions=(("cooperate", "defect"),) * 2, players=("Ann", "Bo")):
    """`cells` is nested by each player's action in turn, with the payoffs innermost."""

    def at(profile):
        cell = cells
        for index in profile:
            cell = cell[index]
        return tuple(map(exact, cell))

    profiles = product(*(range(len(names)) for names in actions))
    return Matrix(tuple(players), tuple(map(tuple, actions)), {profile: at(profile) for profile in profiles})


class ScriptedBackend:
    """Answers from a list, or from a function of the request. An answer is text, a Reply or an error."""

    def __init__(self, answers, name="scripted", local=False):
        self.name, self.local, self.requests = name, local, []
        self._answer = answers if callable(answers) else lambda _, queue=iter(answers): next(queue)  # noqa: B008

    def complete(self, request, *, cancel=NEVER, on_event=ignore):
        cancel.check()
        self.requests.append(request)
        answer = self._answer(request)
        if isinstance(answer, Exception):
            raise answer
        reply = answer if isinstance(answer, Reply) else Reply(answer, "stop", Usage(10, 5), self.name)
        on_event(Text(reply.text))
        return reply

    def close(self):
        pass
