"""From a point near an equilibrium to the equilibrium itself: exact if it is rational, else to 12 places."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from ludolog.analysis.algebra.rationals import rounded_mix, simplest_between, summing_to_one
from ludolog.analysis.algebra.refinement import Floats
from ludolog.analysis.best_responses import Mix
from ludolog.analysis.budget import StepBudget
from ludolog.analysis.methods.agent_form import AgentForm

Mask = NDArray[np.bool_]

_LOG_OF_UNPLAYED = -1e5
_NEWTON_STEPS = 40
_SINGULAR = 1e-9
_LEAST_SHARE = 1e-13
_SUPPORTS_TRIED = 4
_EXACT_STEPS = 3
_MAX_DENOMINATOR = 10**20


def polished(
    form: AgentForm, logs: Floats, support: Mask, doubt: Fraction, budget: StepBudget
) -> list[Mix] | None:
    """Mixes near `logs` that leave each agent on the path of play indifferent within `support`.

    A probability that nothing pins down becomes the simplest fraction within `doubt`. None if there are
    no such mixes, or if one of those agents would then rather leave the support.
    """
    shares, tied = np.where(support, np.exp(logs), 0), np.zeros_like(support)
    for _ in range(_SUPPORTS_TRIED):
        equations = _Indifference(form, shares / form.totals(shares), tied, budget)
        if equations.solve():
            tempting = equations.tempting()
            if not tempting.any():
                break
            tied = tied | tempting  # at the end of a continuum, an unplayed action is just as good
        elif (vanished := (shares > 0) & (equations.shares < _LEAST_SHARE)).any():
            shares[np.where(vanished, equations.shares, 1).argmin()] = 0
        else:
            return None
    else:
        return None
    pinned = equations.pin_loose_unknowns(doubt)
    if pinned is None:
        return None
    values = [Fraction(share) for share in equations.shares.tolist()]
    for own in form.sets:
        if not equations.reached[own.start]:
            near = [
                simplest_between(max(p - doubt, p / 2), p + doubt) if p else p
                for p in values[own.start : own.stop]
            ]
            values[own.start : own.stop] = summing_to_one(near)
    for action, value in pinned.items():
        values[action] = value
    exact = equations.rational(values)
    mixes = [tuple((exact or values)[own.start : own.stop]) for own in form.sets]
    if not exact:
        mixes = [rounded_mix(mix) for mix in mixes]
    return mixes if min(map(min, mixes)) >= 0 else None


class _Indifference:
    """For each mixed or `tied` action on the path: its worth is its set's mean, and the shares sum to 1."""

    def __init__(self, form: AgentForm, shares: Floats, tied: Mask, budget: StepBudget) -> None:
        self._form, self._budget, self.shares = form, budget, shares
        self.reached = form.tops(form.likeliest(self._logs())) > _LOG_OF_UNPLAYED / 2
        best = (shares > 0) | tied
        self._mixed = mixed = np.flatnonzero(best & self.reached & (form.totals(best.astype(float)) > 1))
        self._unknowns = mixed[shares[mixed] > 0]
        self._same_set = (form.set_of[mixed, None] == form.set_of[mixed]) * 1.0
        self._centring = np.eye(len(mixed)) - self._same_set / self._same_set.sum(axis=1)
        self._worths, self._jacobian = np.zeros(form.size), self._same_set

    def solve(self) -> bool:
        last, mixed, unknowns = np.inf, self._mixed, self._unknowns
        of_sums = self._same_set[:, np.searchsorted(mixed, unknowns)]
        for _ in range(_NEWTON_STEPS):
            self._budget.spend(self._form.cost)
            self._worths, slopes = self._form.worths(self._logs())
            residual = self._centring @ self._worths[mixed] + self._same_set @ self.shares[mixed] - 1
            self._jacobian = self._centring @ (slopes[mixed][:, unknowns] / self.shares[unknowns]) + of_sums
            error = np.abs(residual).max(initial=0)
            if error < 1e-14 or error > 0.7 * last or not len(unknowns):
                return bool(error < 1e-12)
            last = error
            self.shares[unknowns] -= np.linalg.lstsq(self._jacobian, residual, _SINGULAR)[0]
            if self.shares[unknowns].min() < _LEAST_SHARE:
                return False
        return False

    def tempting(self) -> Mask:
        """The actions on the path that are better than what their agents do."""
        return self.reached & (self._worths - self._form.totals(self._worths * self.shares) > 1e-11)

    def pin_loose_unknowns(self, doubt: Fraction) -> dict[int, Fraction] | None:
        """On a continuum of equilibria, fix one probability after another until the rest follow."""
        pinned = {}
        while len(self._unknowns):
            _, strengths, directions = np.linalg.svd(self._jacobian)
            if strengths[-1] > _SINGULAR * strengths[0]:
                break
            action = int(self._unknowns[np.abs(directions[-1]).argmax()])
            share = Fraction(self.shares[action])
            pinned[action] = simplest_between(
                max(share - doubt, share / 2), min(share + doubt, (1 + share) / 2)
            )
            self.shares[action] = float(pinned[action])
            self._unknowns = self._unknowns[self._unknowns != action]
            if not self.solve() or self.tempting().any():
                return None
        return pinned

    def rational(self, values: Sequence[Fraction]) -> list[Fraction] | None:
        """The exact solution near `values`, unless it is irrational. Exact residuals supply the digits."""
        unknowns: list[int] = self._unknowns.tolist()
        if guess := self._guess(values, 10**4, 1e-7):
            return guess
        finer, inverse = list(values), np.linalg.pinv(self._jacobian, _SINGULAR)
        for _ in range(_EXACT_STEPS):
            steps = inverse @ np.array([float(error) for error in self._exact_residual(finer)])
            for action, step in zip(unknowns, steps.tolist(), strict=True):
                finer[action] -= Fraction(step)
        return self._guess(finer, _MAX_DENOMINATOR, 1e-44)

    def _guess(self, values: Sequence[Fraction], denominator: int, error: float) -> list[Fraction] | None:
        guess = list(values)
        for action in self._unknowns.tolist():
            guess[action] = values[action].limit_denominator(denominator)
            if not guess[action] or abs(guess[action] - values[action]) > error:
                return None
        return None if any(self._exact_residual(guess)) else guess

    def _exact_residual(self, values: Sequence[Fraction]) -> list[Fraction]:
        self._budget.spend(20 * self._form.cost)
        mixed: list[int] = self._mixed.tolist()
        worths = dict(zip(mixed, self._form.exact_worths(values, mixed), strict=True))
        residual: list[Fraction] = []
        for own in self._form.sets:
            if actions := [action for action in own if action in worths]:
                level = (
                    sum((worths[a] for a in actions), Fraction(0)) / len(actions)
                    - sum(values[a] for a in actions)
                    + 1
                )
                residual += [worths[action] - level for action in actions]
        return residual

    def _logs(self) -> Floats:
        logs: Floats = np.log(
            self.shares, out=np.full(len(self.shares), _LOG_OF_UNPLAYED), where=self.shares > 0
        )
        return logs
