"""The exact working of a problem. It grades answers and fills demonstrations; no tool can reach it."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from ludolog.agents.reasoning.frames import Frame, Plans, root_frame
from ludolog.agents.reasoning.problem import Problem
from ludolog.agents.reasoning.stages import Row
from ludolog.analysis.best_responses import best_reply
from ludolog.analysis.unfolding import average
from ludolog.game import Matrix, Outcome, Payoffs, Profile
from ludolog.tasks import NEVER, CancelToken


@dataclass(frozen=True)
class Working:
    """One frame, solved. `belief` holds the rows that can come about, each with its relative weight."""

    frame: Frame
    plans: Plans
    payoffs: dict[Row, Payoffs]
    belief: dict[Row, Fraction]
    values: tuple[Fraction, ...]
    """What each action is worth to the mover."""
    best: tuple[int, ...]
    paid: Payoffs
    """What each player gets on average, once the mover picks evenly among the best actions."""

    @property
    def expected_cases(self) -> tuple[str, ...]:
        possible = {self.frame.cases[row] for row in self.belief}
        return tuple(case for case in self.frame.case_names if case in possible)

    @property
    def truthful(self) -> bool | None:
        """Whether the announced move is one that its player will make; None if nothing was announced."""
        for position, said in self.frame.setting.announced.items():
            return set(said) <= set(self.plans.get(position, said))
        return None


class Exact:
    """Solves each frame of a problem when it is first asked for."""

    def __init__(self, problem: Problem, cancel: CancelToken = NEVER) -> None:
        self.root = root_frame(problem)
        self._cancel = cancel
        self._solved: dict[Frame, Working] = {}

    @property
    def answer(self) -> Working:
        return self.working(self.root)

    def working(self, frame: Frame) -> Working:
        if frame not in self._solved:
            self._cancel.check()
            self._solved[frame] = self._solve(frame)
        return self._solved[frame]

    def in_order(self) -> list[Working]:
        """Every frame that the answer rests on, each after those that it rests on."""
        self.working(self.root)
        return list(self._solved.values())

    def _solve(self, frame: Frame) -> Working:
        payoffs = {
            row: row.end.payoffs
            if isinstance(row.end, Outcome)
            else self.working(frame.continuations[row]).paid
            for row in frame.rows
        }
        plans = {
            **frame.trusted,
            **{position: self.working(sub).best for position, sub in frame.others.items()},
        }
        belief = _belief(frame, plans)
        if not frame.position:
            return Working(frame, plans, payoffs, belief, (), (), _mean(list(belief), belief, payoffs))
        actions = range(len(frame.position.actions))
        means = [_mean([row for row in belief if frame.action(row) == a], belief, payoffs) for a in actions]
        weights = frame.objective.weights
        worth: dict[Profile, Payoffs] = {
            (a,): (sum((w * x for w, x in zip(weights, means[a], strict=True)), Fraction(0)),)
            for a in actions
        }
        reply = best_reply(Matrix((frame.position.name,), (frame.position.actions,), worth), 0, (0,))
        paid = average([(Fraction(1, len(reply.best)), means[a]) for a in reply.best])
        return Working(frame, plans, payoffs, belief, reply.payoffs, reply.best, paid)


def _belief(frame: Frame, plans: Plans) -> dict[Row, Fraction]:
    """Bayes' rule. A mover who is where the plans never lead takes the earlier moves as random."""

    def keeping_to(kept: Plans) -> list[Row]:
        return [row for row in frame.rows if all(p not in kept or a in kept[p] for p, a in row.moves)]

    later = {position: plan for position, plan in plans.items() if position not in frame.earlier}
    for kept in (plans, later):
        if belief := {row: weight for row in keeping_to(kept) if (weight := frame.likelihood(row, kept))}:
            return belief
    return dict.fromkeys(keeping_to(later), Fraction(1))  # chance itself never leads here


def _mean(rows: Sequence[Row], belief: dict[Row, Fraction], payoffs: dict[Row, Payoffs]) -> Payoffs:
    total = sum(belief[row] for row in rows)
    return average([(belief[row] / total, payoffs[row]) for row in rows])
