import threading

import pytest

from ludolog.gui import theme
from ludolog.gui.context import AppContext


@pytest.fixture(autouse=True)
def no_thread_left_running():
    """Shut every page down before the test ends: `yield page`, then `page.shut_down()`."""
    before = set(threading.enumerate())
    yield
    # Libraries keep pools of their own; ours are the window's jobs and anything that would block exit.
    ours = [t for t in set(threading.enumerate()) - before if t.name.startswith("ludolog") or not t.daemon]
    ours = [thread for thread in ours if not thread.name.startswith(("ThreadPoolExecutor", "asyncio"))]
    for thread in ours:
        thread.join(5)
    assert not [thread.name for thread in ours if thread.is_alive()], "the test left threads running"


@pytest.fixture
def context(qapp, no_thread_left_running):
    """An AppContext with no window. `context.set_current(story, program, game)` plays the Edit page."""
    theme.apply("light")
    context = AppContext()
    yield context
    context.shut_down()
