import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.backends.fixtures"]

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.null.Keyring"

# No test may spend the developer's credit, or depend on which keys and servers they have set.
for name in [name for name in os.environ if name.endswith(("_API_KEY", "_API_BASE", "_BASE_URL"))]:
    del os.environ[name]

# The same examples on every run, and no verdict that depends on the machine's speed.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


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
