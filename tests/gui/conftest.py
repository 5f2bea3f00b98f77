import threading

import pytest

from ludolog.gui import theme
from ludolog.gui.state.context import AppContext


@pytest.fixture(autouse=True)
def no_thread_left_running(request):
    """Shut every page down before the test ends: `yield page`, then `page.shut_down()`."""
    before = set(threading.enumerate())
    yield
    # Libraries keep pools of their own; ours are the window's jobs and anything that would block exit.
    ours = [t for t in set(threading.enumerate()) - before if t.name.startswith("ludolog") or not t.daemon]
    ours = [thread for thread in ours if not thread.name.startswith(("ThreadPoolExecutor", "asyncio"))]
    if "solver" in request.fixturenames:  # it outlives the test, and so do its pipes
        ours = [thread for thread in ours if thread.name != "ludolog-worker-pipe"]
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


@pytest.fixture
def open_window(qtbot, no_thread_left_running, other_applications):
    """Opens the real main window, as `ludolog gui [PATH]` does, and gives a `User` who sits at it."""
    from tests.gui.user import User

    users = []

    def open_one(path=None):
        users.append(User(qtbot, path))
        return users[-1]

    theme.apply("light")
    yield open_one
    for user in users:
        user.leave()


@pytest.fixture
def user(open_window):
    """At the window, once the opening example has its verdict."""
    return open_window().settle()
