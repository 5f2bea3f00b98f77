"""The public functions on a program's text."""

from fractions import Fraction

from ludolog.api.results import Answers, Check, Comparison, Project, Solution, Sweep
from ludolog.api.solving import check_record, program_text, require_text, shared_solver
from ludolog.errors import InputError
from ludolog.files import ProjectFile
from ludolog.game import exact
from ludolog.services.check import check_project
from ludolog.services.load import ParameterValues, play_out


def check(program: str | Project, *, story: str = "", parameters: ParameterValues | None = None) -> Check:
    """Read `program` and play it out. Whatever is wrong with it comes back as diagnostics.

    With a `story`, or a project that has one, they also warn where the two seem to disagree.
    """
    require_text(story, "story")
    if isinstance(program, Project):
        story, program = story or program.story, program.program
    program = program_text(program, parameters)
    found = check_project(ProjectFile(program=program, story=story), shared_solver())
    return check_record(program, found.check, found.diagnostics, found.story)


def query(
    program: str, goal: str, *, limit: int = 1000, parameters: ParameterValues | None = None
) -> Answers:
    """Up to `limit` different answers to a Prolog goal. The program must load, but need not be playable."""
    from ludolog.services.query import run_queries

    program = program_text(program, parameters)
    if not isinstance(goal, str):
        raise InputError('The goal must be Prolog text, such as "game(s0, F)".')
    if type(limit) is not int or limit < 1:
        raise InputError(f"The limit is {limit!r}. Give a whole number of answers, from 1 up.")
    (result,) = run_queries(program, [goal], shared_solver(), max_answers=limit)
    if result.status == "error":
        raise InputError(result.message)
    answers = tuple(dict(answer) for answer in result.answers)
    return Answers(answers=answers, complete=result.complete, note="" if result.complete else result.message)


def solve(program: str, *, parameters: ParameterValues | None = None, repeated: bool = False) -> Solution:
    """The equilibria of a playable program. A game too large to list them all gives some, and says so.

    With `repeated`, also the least discount factor at which grim trigger sustains each outcome.
    """
    from ludolog.api.equilibria import public_solution
    from ludolog.services.solve import solve_program

    return public_solution(
        solve_program(program_text(program, parameters), shared_solver(), repeated=repeated)
    )


def sweep(
    program: str,
    name: str,
    start: Fraction | int | float | str,
    stop: Fraction | int | float | str,
    *,
    parameters: ParameterValues | None = None,
) -> Sweep:
    """The values of the parameter `name`, between `start` and `stop`, at which the equilibria change."""
    from ludolog.api.equilibria import public_sweep
    from ludolog.services.sweep import sweep_program

    program = program_text(program, parameters)
    return public_sweep(sweep_program(program, name, exact(start), exact(stop), shared_solver()))


def compare(first: str, second: str) -> Comparison:
    """Whether two playable programs define one game, whatever the order of their players and actions."""
    from ludolog.analysis.compare.games import compare_games

    found = compare_games(
        play_out(program_text(first), shared_solver(), name="The first program"),
        play_out(program_text(second), shared_solver(), name="The second program"),
    )
    differences = tuple(difference.sentence() for difference in found.differences)
    return Comparison(relation=found.relation, differences=differences, certain=found.certain)
