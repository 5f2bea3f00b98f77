import os
import sys
import threading

import psutil
import pytest

from ludolog.errors import Cancelled
from ludolog.tasks import CancelToken
from ludolog.worker import Worker, WorkerCrashed, WorkerTimeout

CHILD = """
import os, time
from ludolog.worker import serve
def handle(request, emit, cancel):
    print("noise from a library", flush=True)
    emit({"started": True})
    if request["do"] == "crash": os._exit(3)
    if request["do"] == "hang": time.sleep(60)
    if request["do"] == "wait": cancel.sleep(60)
    return request
serve(handle)
"""


@pytest.fixture
def worker():
    worker = Worker("The test child", [sys.executable, "-c", CHILD], cancel_grace=20)
    yield worker
    worker.close()


def test_text_and_events_cross_unchanged(worker):
    events = []
    assert worker.request({"do": "é\n🎲"}, timeout=60, on_event=events.append) == {"do": "é\n🎲"}
    assert events == [{"started": True}]


@pytest.mark.parametrize(
    ("action", "timeout", "error"), [("crash", 60, WorkerCrashed), ("hang", 0.3, WorkerTimeout)]
)
def test_the_next_request_works_after_a_fault(worker, action, timeout, error):
    with pytest.raises(error):
        worker.request({"do": action}, timeout=timeout)
    assert worker.request({"do": "echo"}, timeout=60) == {"do": "echo"}


def test_a_child_that_heeds_a_cancel_is_kept(worker):
    worker.request({"do": "echo"}, timeout=60)
    pid, cancel = worker.pid, CancelToken()
    with pytest.raises(Cancelled):
        worker.request({"do": "wait"}, timeout=60, cancel=cancel, on_event=lambda _: cancel.cancel())
    assert worker.request({"do": "echo"}, timeout=60) == {"do": "echo"}
    assert worker.pid == pid != os.getpid()


def test_closing_from_another_thread_ends_the_request(worker):
    pids = []

    def close_soon(_):
        pids.append(worker.pid)
        threading.Thread(target=worker.close).start()

    with pytest.raises(WorkerCrashed):
        worker.request({"do": "hang"}, timeout=60, on_event=close_soon)
    assert not psutil.pid_exists(pids[0])


def test_a_child_that_ignores_a_cancel_is_killed():
    worker, cancel = Worker("The test child", [sys.executable, "-c", CHILD], cancel_grace=0.1), CancelToken()
    with pytest.raises(Cancelled):
        worker.request({"do": "hang"}, timeout=None, cancel=cancel, on_event=lambda _: cancel.cancel())
    assert worker.pid is None
