"""The prompt compiler: a problem's exact working, written out as a demonstration for one context."""

from dataclasses import dataclass

from ludolog.agents.reasoning.exact_working import Exact, Working
from ludolog.agents.reasoning.frames import Frame
from ludolog.agents.reasoning.problem import Problem
from ludolog.agents.reasoning.problem_text import formula, goal, payoff_list, problem_text
from ludolog.agents.reasoning.stages import Row
from ludolog.game import History, show
from ludolog.prompts import render


@dataclass(frozen=True)
class Parts:
    """What a demonstration shows. With all three off it holds the answer alone."""

    search: bool = True
    """The other players' decisions, the later stages, and the outcomes of each action."""
    values: bool = True
    """Whose points count, and what each outcome and action is worth."""
    beliefs: bool = True
    """Which hidden moves can happen, and whether an announcement is truthful."""


ALL_PARTS = Parts()
NO_PARTS = Parts(search=False, values=False, beliefs=False)


@dataclass(frozen=True)
class Demonstration:
    question: str
    answer: str


def compile_demonstration(problem: Problem, parts: Parts = ALL_PARTS) -> Demonstration:
    exact = Exact(problem)
    root = exact.root
    ways: dict[Frame, History] = {}

    def visit(frame: Frame, way: History) -> None:
        if frame in ways:
            return
        if parts.search:
            for row, later in frame.continuations.items():
                visit(later, way + row.history)
            for other in frame.others.values():
                visit(other, way)
        ways[frame] = way

    visit(root, root.setting.way_in)
    paragraphs = [
        _paragraph(exact.working(frame), way, parts) for frame, way in ways.items() if parts != NO_PARTS
    ]
    # Without a plan, a small model starts with whoever the problem names first.
    others = [position.label for position in root.others] if parts.search else []
    plan = [render("reasoning/plan.j2", asked=root.setting.position.name, others=others)] if others else []
    move = root.setting.position.actions[exact.answer.best[0]]
    return Demonstration(problem_text(root), "\n".join([*plan, *paragraphs, f"Answer: {move}"]))


def _paragraph(working: Working, way: History, parts: Parts) -> str:
    frame, position = working.frame, working.frame.position
    stages = frame.setting.stages
    before = " ".join(stages.words(way))
    shown = list(working.belief) if parts.beliefs or parts.values else list(frame.rows)
    uneven = len(set(working.belief.values())) > 1

    def outcome(row: Row) -> str:
        label = " ".join(stages.words(way + row.history))
        if not parts.values:
            return label
        entries = [
            f"{label} {name}={show(paid)}"
            for name, paid in zip(frame.names, working.payoffs[row], strict=True)
        ]
        return formula(frame.objective.weights, entries) + (
            f" weight {working.belief[row]}" if uneven else ""
        )

    def action(index: int, name: str) -> dict[str, object]:
        outcomes, worth = [outcome(row) for row in shown if frame.action(row) == index], working.values[index]
        # A small model that goes straight to a mean often writes the sum in its place.
        total = show(worth * len(outcomes)) if len(outcomes) > 1 and not uneven else ""
        return {"name": name, "outcomes": outcomes, "total": total, "worth": show(worth)}

    actions = [action(index, name) for index, name in enumerate(position.actions if position else ())]
    return render(
        "reasoning/paragraph.j2",
        parts=parts,
        before=before,
        position=position,
        level=frame.level if len(frame.stage.positions) > 1 else None,
        goal=goal(frame.objective, frame.names) if position else "",
        hidden=len(frame.case_names) > 1,
        seen=frame.seen,
        expected=working.expected_cases if frame.needs_belief else (),
        truthful=working.truthful if frame.is_root else None,
        actions=actions,
        highest=show(max(working.values)) if position else "",
        conclusion=position.playing(working.best) if position else "",
        paid=payoff_list(frame.names, working.paid) if frame.reports else "",
    )
