"""Scores a few possible replies by likelihood, with no sampling."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ludolog.backends.llama.context import MAX_OUTPUTS, LlamaContext, Logits
from ludolog.backends.llama.tokens import TokenPath, common_length

_FLOOR = 1e-9


def score(context: LlamaContext, prompt: Sequence[int], completed: Sequence[Sequence[int]]) -> list[float]:
    """The log probability of each of `completed`: the prompt and one option, tokenized together.

    An option that others extend is charged for not going on as they do, or it could never lose to them.
    """
    stem = prompt[: min(common_length(prompt, tokens) for tokens in completed)]
    options = [tuple(tokens[len(stem) :]) for tokens in completed]
    following: dict[TokenPath, set[int]] = {}
    for option in options:
        for length, token in enumerate(option):
            following.setdefault(option[:length], set()).add(token)
    steps: dict[TokenPath, float] = {}
    for trunk, branches in _passes(sorted(following), context.max_branches):
        for path, logits in context.predict([*stem, *trunk], branches).items():
            total = _log_sum(logits)
            for token in following[trunk + path]:
                steps[(*trunk, *path, token)] = float(logits[token]) - total

    def of(option: TokenPath) -> float:
        goes_on = sum(math.exp(steps[(*option, token)]) for token in following.get(option, ()))
        return sum(steps[option[: end + 1]] for end in range(len(option))) + math.log(
            max(1 - goes_on, _FLOOR)
        )

    return [of(option) for option in options]


def _passes(nodes: Sequence[TokenPath], max_branches: int) -> Iterator[tuple[TokenPath, list[TokenPath]]]:
    """Cover the sorted `nodes` of the options' tree with as few evaluations as the limits allow."""
    parents = {node[:-1] for node in nodes if node}
    branches: list[TokenPath] = []
    rows = 1
    for leaf in (node for node in nodes if node not in parents):
        if len(leaf) >= MAX_OUTPUTS:
            for start in range(0, len(leaf) + 1, MAX_OUTPUTS):
                yield leaf[:start], [leaf[start : start + MAX_OUTPUTS - 1]]
            continue
        added = len(leaf) - (common_length(branches[-1], leaf) if branches else 0)
        if len(branches) == max_branches or rows + added > MAX_OUTPUTS:
            yield (), branches
            branches, rows, added = [], 1, len(leaf)
        branches.append(leaf)
        rows += added
    if branches:
        yield (), branches


def _log_sum(logits: Logits) -> float:
    peak = logits.max()
    return float(peak + np.log(np.exp(logits - peak).sum()))
