import importlib.util

import pytest

from ludolog.solver import Solver


@pytest.fixture(scope="session", params=["janus", "swipl"])
def solver(request):
    """Here every test of the solver runs on both engines."""
    if request.param == "janus" and not importlib.util.find_spec("janus_swi"):
        pytest.skip("janus-swi is not installed")
    with Solver(engine=request.param) as shared:
        yield shared


@pytest.fixture(scope="session")
def one_solver():
    """For slow tests, and those of logic that is all in Python."""
    with Solver() as shared:
        yield shared
