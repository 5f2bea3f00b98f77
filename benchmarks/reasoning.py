"""What factored reasoning costs beside the model: its time at ten times the size, and its largest context."""

import time
from random import Random

from ludolog.agents.reasoning import Problem, ask
from ludolog.agents.reasoning.demonstrations import worked_contexts
from ludolog.agents.reasoning.drawn_games import at_once, game_of_turns
from ludolog.agents.reasoning.frames import root_frame
from ludolog.agents.reasoning.problem_text import problem_text


def _actions(count: int) -> list[str]:
    return [f"move{number}" for number in range(count)]


def _matrix(rows: int) -> Problem:
    draw = Random(0)
    turns = at_once([_actions(rows), _actions(10)])
    return Problem(game_of_turns(("Ann", "Bob"), turns, lambda _: draw.choices(range(100), k=2)))


def _tree(first_moves: int) -> Problem:
    draw = Random(0)
    turns = [(turn % 2, _actions(size), range(turn)) for turn, size in enumerate((first_moves, 4, 4, 4))]
    return Problem(game_of_turns(("Ann", "Bob"), turns, lambda _: draw.choices(range(100), k=2)))


def _seconds(problem: Problem) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        ask(problem, None)
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    for name, small, large in (("matrix", _matrix(20), _matrix(200)), ("tree", _tree(3), _tree(30))):
        base, grown = _seconds(small), _seconds(large)
        print(
            f"{name}: {small.game.outcome_count} outcomes in {base * 1000:.0f} ms, "
            f"{large.game.outcome_count} in {grown * 1000:.0f} ms: {grown / base:.1f} times as long"
        )
    problem = _tree(30)
    largest = max(len(context.text) for context in worked_contexts(problem))
    whole = len(problem_text(root_frame(problem)))
    print(f"tree: the whole game is {whole / largest:.0f} times the largest context")


if __name__ == "__main__":
    main()
