"""Puts a frame, or a whole problem, into the lines that a model reads."""

from collections.abc import Mapping, Sequence

from ludolog.agents.reasoning.frames import Frame, FrameLine
from ludolog.agents.reasoning.problem import Objective, decisions
from ludolog.agents.reasoning.stages import Row, Stages
from ludolog.game import Chance, Decision, History, Outcome, Payoffs, show
from ludolog.prompts import render


def payoff_list(names: Sequence[str], payoffs: Payoffs) -> str:
    return ", ".join(f"{name}={show(paid)}" for name, paid in zip(names, payoffs, strict=True))


def formula(weights: Sequence[int], terms: Sequence[str], *, in_words: bool = False) -> str:
    """Such as "Ann - 2*Bob". The terms that count in favour come first."""
    plus, minus, times = (" plus ", " minus ", " times ") if in_words else (" + ", " - ", "*")
    text = ""
    for weight, term in sorted(zip(weights, terms, strict=True), key=lambda pair: pair[0] < 0):
        if weight:
            sign = (plus if weight > 0 else minus) if text else "" if weight > 0 else minus.lstrip()
            text += sign + (f"{abs(weight)}{times}" if abs(weight) > 1 else "") + term
    return text


def goal(objective: Objective, names: Sequence[str]) -> str:
    spelled = formula(objective.weights, [f"{name}'s points" for name in names], in_words=True)
    return f"{objective.name}, which is {spelled}" if objective.name else spelled


def question(frame: Frame) -> str:
    setting, position = frame.setting, frame.position
    met = dict.fromkeys(position for row in frame.rows for position, _ in row.moves)
    announced = setting.announced if frame.is_root else frame.trusted
    return render(
        "reasoning/question.j2",
        position=position,
        goal=goal(frame.objective, frame.names) if position else "",
        seen=frame.seen,
        odds=[_odds(p.actions, p.odds) for p in met if len(set(p.odds)) > 1],
        announced=[(p.name, p.actions[a]) for p, plan in announced.items() for a in plan],
        trusts=bool(frame.trusted),
        others=[other.label for other in frame.others],
        reports=frame.reports,
    )


def line_text(line: FrameLine, reported: Mapping[Row, Payoffs]) -> str:
    """Where the game goes on, a line shows what the model has reported, or a question mark."""
    entries = []
    for key, row in line.entries.items():
        payoffs = row.end.payoffs if isinstance(row.end, Outcome) else reported.get(row)
        entries.append(f"{key}={'?' if payoffs is None else show(payoffs[line.player])}")
    return f"[{line.label}: {', '.join(entries)}]"


def frame_text(frame: Frame, reported: Mapping[Row, Payoffs]) -> str:
    return "\n".join([*(line_text(line, reported) for line in frame.lines), question(frame)])


def problem_text(root: Frame) -> str:
    """The whole game and the question, for the methods that use one context."""
    setting, stages = root.setting, root.setting.stages
    problem, game = setting.problem, setting.problem.game
    sets = [ways for player in range(len(game.players)) for ways in decisions(game, player)]
    sets += [[history] for history, node in game.walk() if isinstance(node, Chance)]
    own = next(ways for ways in sets if problem.at in ways)
    return render(
        "reasoning/problem.j2",
        turns=[_turn(stages, ways) for ways in sorted(sets, key=lambda ways: (len(ways[0]), ways[0]))],
        lines=[(" ".join(stages.words(h)), payoff_list(stages.names, paid)) for h, paid in game.outcomes()],
        announced=[(p.name, p.actions[a]) for p, plan in setting.announced.items() for a in plan],
        ways=_ways(stages, own) if sum(_mover(stages, ways) == problem.player for ways in sets) > 1 else [],
        position=setting.position,
        level=problem.level if any(len(ways) > 1 for ways in sets) else None,
        goal=goal(root.objective, root.names),
    )


def _mover(stages: Stages, ways: Sequence[History]) -> int | None:
    node = stages.game.node_at(ways[0])
    return node.player if isinstance(node, Decision) else None


def _ways(stages: Stages, histories: Sequence[History]) -> list[str]:
    return [" ".join(stages.words(history)) for history in histories if history]


def _turn(stages: Stages, histories: Sequence[History]) -> dict[str, object]:
    node = stages.game.node_at(histories[0])
    assert not isinstance(node, Outcome)
    actions = stages.action_words(node)
    if isinstance(node, Chance):
        return {
            "name": "Chance",
            "ways": _ways(stages, histories),
            "actions": _odds(actions, node.probabilities),
        }
    return {"name": stages.names[node.player], "ways": _ways(stages, histories), "actions": actions}


def _odds(actions: Sequence[str], odds: Payoffs) -> list[str]:
    return [f"{action} ({share})" for action, share in zip(actions, odds, strict=True)]
