"""Puts the reader's questions to a model, which answers by the likelihood of each candidate."""

import math
from collections.abc import Sequence

from ludolog.formalize.conversation import Conversation
from ludolog.formalize.rules import Story

_SURE = 0.8
_TOLD_IN_ORDER = 2.5
"""The log odds that parties are paid in the order in which their actions were told."""
_LONGEST_QUOTE = 900


def probabilities(scores: Sequence[float]) -> list[float]:
    weights = [math.exp(score - max(scores)) for score in scores]
    return [weight / sum(weights) for weight in weights]


class ModelAsker:
    """An `Asker`. Candidates are offered in both orders, which cancels a model's liking for one place."""

    def __init__(self, conversation: Conversation, story: Story) -> None:
        self._conversation, self._story = conversation, story
        self._asked: dict[tuple[str, str], list[float]] = {}
        self.doubts: list[str] = []

    def _scores(self, template: str, line: str, answers: Sequence[str]) -> list[float]:
        if (template, line) not in self._asked:
            self._asked[template, line] = self._conversation.scores(
                f"rules/{template}.j2", f"{line} ->", list(answers)
            )
        return self._asked[template, line]

    def _pick(self, scores: Sequence[float], doubts: Sequence[str]) -> int:
        chances = probabilities(scores)
        best = chances.index(max(chances))
        if chances[best] < _SURE:
            self.doubt(f"Unsure ({chances[best]:.0%}) {doubts[best]}.")
        return best

    def _meaning(self, phrase: str, names: Sequence[str], lean: float = 0.0) -> int:
        forward, backward = (
            self._scores("meaning", f'Candidates: {" | ".join(order)}. "{phrase}"', order)
            for order in (names, names[::-1])
        )
        scores = [(one + two) / 2 for one, two in zip(forward, reversed(backward), strict=True)]
        scores[0] += lean
        return self._pick(scores, [f"that “{phrase}” means {name}" for name in names])

    def option_meant(self, phrase: str, options: Sequence[str]) -> int:
        return self._meaning(phrase, options)

    def player_meant(self, phrase: str, players: Sequence[str]) -> int:
        return self._meaning(phrase, players)

    def role_meant(self, phrases: Sequence[str], options: Sequence[str]) -> int:
        if not phrases[1]:
            return self._meaning(phrases[0], options, lean=_TOLD_IN_ORDER / 2)
        # Both parties are put to the same list, so a liking for one place cancels here too.
        first, second = (
            self._scores("meaning", f'Candidates: {" | ".join(options)}. "the {p}"', options) for p in phrases
        )
        scores = [first[0] + second[1] + _TOLD_IN_ORDER, first[1] + second[0]]
        return self._pick(scores, [f"that “{phrases[0]}” plays {name}" for name in options])

    def takes_turns(self, players: Sequence[str]) -> bool:
        setting = " ".join(
            self._story.quote(s) for s in self._story.sentences if not any(t.amount for t in s)
        )
        scores = self._scores("timing", f'"{setting[:_LONGEST_QUOTE]}"', ("dark", "turn"))
        return bool(self._pick(scores, ["that the players choose unseen", "that the players move in turn"]))

    def pleasantness(self, description: str) -> float:
        scores = self._scores("pleasantness", f'"{description}"', ("bad", "good"))
        self._pick(scores, [f"that “{description}” is {verdict}" for verdict in ("bad", "good")])
        return math.tanh((scores[1] - scores[0]) / 4)

    def better(self, first: str, second: str) -> int:
        forward = self._scores("better", f'A: "{first}" B: "{second}"', ("A", "B"))
        backward = self._scores("better", f'A: "{second}" B: "{first}"', ("A", "B"))
        scores = [(forward[0] + backward[1]) / 2, (forward[1] + backward[0]) / 2]
        return self._pick(
            scores, [f"that “{a}” is better than “{b}”" for a, b in ((first, second), (second, first))]
        )

    def doubt(self, reason: str) -> None:
        if reason not in self.doubts:
            self.doubts.append(reason)
