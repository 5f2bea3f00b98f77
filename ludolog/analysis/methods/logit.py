"""One equilibrium for any number of players, by tracing logit responses (Turocy 2005, 2010).

Each agent takes an action with odds that grow with its worth, the more sharply the greater the precision.
At precision 0 play is random. The curve of such responses leads from there to a sequential equilibrium.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ludolog.analysis.algebra.rationals import rounded_mix
from ludolog.analysis.algebra.refinement import Floats
from ludolog.analysis.best_responses import Mix
from ludolog.analysis.budget import StepBudget
from ludolog.analysis.methods.agent_form import AgentForm
from ludolog.analysis.methods.polishing import Mask, polished

_TRIES = 6
_LAST_PRECISION = 1e8
_MAX_POINTS = 3_000
_CORRECTIONS = 5
_ACCURACY = 2e-3
_CHANGE_SOUGHT = 0.15
"""How far the first correction may move a log probability, which sets the length of the next step."""


@dataclass(frozen=True)
class _CurvePoint:
    """`support` marks the actions that do not seem to be dying out."""

    precision: float
    logs: Floats
    support: Mask


def logit_candidates(form: AgentForm, budget: StepBudget) -> Iterator[list[Mix]]:
    """Likely equilibria, for the caller to judge: each leaves no agent on the path of play a better action.

    The end of the curve comes too, as it stands. Raises `TooLargeError`.
    """
    for seed in range(_TRIES):
        wanted = 10.0
        for point in _trace(form, seed, budget):
            if point.precision >= wanted:
                wanted = 1.6 * point.precision
                doubt = Fraction(1, int(3 * point.precision**0.6))
                if mixes := polished(form, point.logs, point.support, doubt, budget):
                    yield mixes
            if point.precision > _LAST_PRECISION:
                shares = [Fraction(share) for share in np.exp(point.logs).tolist()]
                yield [rounded_mix(shares[own.start : own.stop]) for own in form.sets]
                break


def _trace(form: AgentForm, seed: int, budget: StepBudget) -> Iterator[_CurvePoint]:
    """Follow the curve by its length, since it may turn back. A place is the scores, then the precision.

    A seeded leaning to some actions keeps the curve from forking in a game with symmetries.
    """
    size = form.size
    leaning = np.random.default_rng(seed).uniform(-0.2, 0.2, size) * (1 + seed)
    system, sides, identity = np.zeros((size + 1, size + 1)), np.zeros((size + 1, 2)), np.eye(size)
    sides[size, 1] = 1

    def newton(place: Floats, heading: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """The log probabilities here, the way back to the curve, its size in effect, and the tangent."""
        budget.spend(form.cost)
        scores, precision = place[:size], place[size]
        logs = scores - form.tops(scores)
        logs -= np.log(form.totals(np.exp(logs)))
        worths, slopes = form.worths(logs)
        worths -= form.totals(worths) / form.sizes
        slopes -= form.totals(slopes) * np.exp(logs)
        slopes -= (form.totals(slopes.T) / form.sizes).T
        system[:size, :size] = identity - precision * slopes
        system[:size, size], system[size] = -worths, heading
        sides[:size, 0] = leaning + precision * worths - scores
        correction, tangent = np.linalg.solve(system, sides).T
        return logs, correction, _in_logs(form, logs, correction), tangent

    place = np.append(leaning, 0)
    heading = newton(place, np.append(np.zeros(size), 1))[3]
    heading /= np.linalg.norm(heading)
    length = 3.0
    for _ in range(_MAX_POINTS):
        trial, errors = place + length * heading, [np.inf]
        try:
            while errors[-1] > _ACCURACY and len(errors) <= _CORRECTIONS:
                logs, correction, change, tangent = newton(trial, heading)
                trial = trial + correction
                # An action far from being played may move further, but not so far as to be played.
                errors.append(float((np.abs(change) / (1 - logs / 2)).max()))
                if not errors[-1] < min(errors[-2] * 0.6, 4 * _CHANGE_SOUGHT) and errors[-1] > _ACCURACY:
                    break
        except np.linalg.LinAlgError:
            errors.append(np.inf)
        # The determinant keeps its sign along the curve, so a change shows a jump to another part of it.
        if not errors[-1] <= _ACCURACY or trial[size] < 0 or np.linalg.slogdet(system)[0] <= 0:
            length /= 2
            if length < 1e-7 * (1 + place[size]):
                return
            continue
        place, heading = trial, tangent / np.linalg.norm(tangent)
        precision = float(place[size])
        fading = _in_logs(form, logs, heading) * precision < -0.15 * abs(heading[size])
        support = ~(fading & (logs < -np.log(precision + 1) / 4)) & (logs > -30) | (logs == form.tops(logs))
        yield _CurvePoint(precision, logs + change, support)
        length = min(
            length * min((_CHANGE_SOUGHT / (errors[1] + 1e-9)) ** 0.5, 3), 3 * (1 + precision) * size
        )


def _in_logs(form: AgentForm, logs: Floats, move: Floats) -> Floats:
    """How a small move of the scores changes the log probabilities."""
    return move[:-1] - form.totals(move[:-1] * np.exp(logs))
