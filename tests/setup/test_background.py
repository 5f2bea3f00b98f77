"""The part of the set-up that goes on while Ludolog is in use."""

import sys
import threading
from contextlib import closing

import pytest
from click.testing import CliRunner

from ludolog.backends import Message, Request, hardware
from ludolog.backends.background_setup import progress_file, setup_progress, setup_running
from ludolog.backends.llama import backend
from ludolog.cli import doctor
from ludolog.errors import BackendError, Cancelled
from ludolog.gui.widgets.setup_status import SetupStatus
from ludolog.tasks import NEVER, CancelToken, Progress, ignore
from tools import finish_setup

HALF_WAY = Progress("Compiling llama.cpp", 50, 100)


@pytest.fixture(autouse=True)
def own_environment(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(finish_setup, "_the_rest", ignore)


@pytest.fixture
def finish(monkeypatch):
    """A set-up that stands half way until this is called."""
    half_way, go_on = threading.Event(), threading.Event()

    def steps(on_event):
        on_event(HALF_WAY)
        half_way.set()
        go_on.wait()

    def end():
        go_on.set()
        thread.join()

    monkeypatch.setattr(finish_setup, "_for_local_models", steps)
    thread = threading.Thread(target=finish_setup.run, args=(ignore,))
    thread.start()
    assert half_way.wait(60)
    yield end
    end()


@pytest.mark.gguf
def test_a_local_model_waits_with_progress_and_then_answers(tiny_gguf, finish):
    def watch(event):
        if event == HALF_WAY:
            assert model.pid is None
            finish()

    assert hardware.llama_build() is None
    with closing(backend.LlamaBackend("tiny", tiny_gguf)) as model:
        assert model.complete(Request((Message("user", "Hello"),), max_tokens=1), on_event=watch).text
    assert hardware.llama_build() and not progress_file().exists()


def test_the_wait_can_be_stopped_and_a_failed_set_up_ends_it(finish, monkeypatch):
    monkeypatch.setattr(hardware, "llama_installed", lambda: False)
    hardware.require_llama()  # so a model is downloaded meanwhile
    cancel = CancelToken()
    with pytest.raises(Cancelled):
        hardware.wait_for_llama(cancel, lambda event: cancel.cancel())
    with pytest.raises(BackendError, match=r"\./run setup"):
        hardware.wait_for_llama(NEVER, lambda event: finish())


def test_the_doctor_and_the_window_show_how_far_it_is(finish, qtbot, other_applications):
    assert "Compiling llama.cpp (50%)" in CliRunner().invoke(doctor.command).stdout
    status = SetupStatus(None)
    qtbot.addWidget(status)
    assert (status.text.text(), 2 * status.bar.value()) == (HALF_WAY.message, status.bar.maximum())
    with qtbot.waitSignal(status.ended):
        finish()
        status.refresh()
    assert status.isHidden()


def test_local_models_do_not_wait_for_the_test_tools(monkeypatch):
    seen = []
    monkeypatch.setattr(finish_setup, "_for_local_models", ignore)
    monkeypatch.setattr(finish_setup, "_the_rest", lambda _: seen.extend([setup_running(), setup_progress()]))
    finish_setup.run(ignore)
    assert seen == [True, None]


def test_an_interrupted_set_up_holds_nobody_up_and_is_taken_up_again(monkeypatch):
    def interrupt(on_event):
        raise KeyboardInterrupt

    monkeypatch.setattr(finish_setup, "_for_local_models", interrupt)
    with pytest.raises(KeyboardInterrupt):
        finish_setup.run(ignore)
    assert setup_progress() is None
    runs = []
    monkeypatch.setattr(finish_setup, "_for_local_models", runs.append)
    for _ in range(2):
        finish_setup.wait(ignore)
    assert len(runs) == 1
