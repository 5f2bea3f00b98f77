import os
from pathlib import Path

import pytest

from ludolog import paths

pytest_plugins = ["tests.backends.fixtures"]

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.null.Keyring"

# Taken before any test moves the home: SWI-Prolog and the test model are fetched once, and kept.
REAL_DATA = paths.data_dir()


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch) -> Path:
    """Each test gets its own settings, models, history and logs."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("LUDOLOG_HOME", str(folder))
    return folder


def pytest_sessionstart(session):
    from ludolog.solver.runtime import ensure_swipl

    os.environ["LUDOLOG_SWIPL"] = str(ensure_swipl())


@pytest.fixture(scope="session")
def solver():
    """One warm solver for every test: nothing of one program is left for the next."""
    from ludolog.solver import Solver

    with Solver() as shared:
        yield shared
