import pytest


@pytest.fixture(scope="session")
def solver():
    from ludolog.solver import Solver

    with Solver() as solver:
        yield solver
