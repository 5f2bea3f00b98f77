import re

from ludolog.agents.seats import parse_agent
from ludolog.evaluate.arena.plan import run_plan
from tests.helpers import matrix

DILEMMA = matrix([[(3, 3), (0, 5)], [(5, 0), (1, 1)]])
STAG_HUNT = matrix([[(3, 3), (0, 1)], [(1, 0), (1, 1)]], (("stag", "hare"),) * 2)
PENNIES = matrix([[(1, -1), (-1, 1)], [(-1, 1), (1, -1)]], (("heads", "tails"),) * 2)


def agents(*names):
    return [parse_agent(name) for name in names]


def report_of(plan, folder, backend=None, **options):
    return plan.report(run_plan(plan, folder, lambda name: backend, **options))


def sound_reasoner(request):
    """Answers each step of every workflow rightly, and follows its own analysis."""
    question = request.messages[-1].content
    if request.constraint is None:
        return "Let us be sensible."
    options = [option.strip() for option in request.constraint.options]
    if compared := re.fullmatch(r"Is (\d+) (>=?) (\d+)\?", request.prefill):
        left, right = int(compared[1]), int(compared[3])
        return "yes" if left > right or (left == right and compared[2] == ">=") else "no"
    if request.prefill.startswith("The highest"):
        return max(options, key=float)
    if listed := re.findall(r"\[(.*?)\]", question):
        always = set.intersection(*(set(best.split(" or ")) for best in listed))
        return min(always, default="no action")
    advised = re.search(r"your best choice is (.*)\.", question)
    return advised[1] if advised else options[0]
