"""The real SmolLM2 135M on a GPU, against the CPU. They are skipped where llama.cpp has no GPU.

Mesa's software driver serves as one, with a Vulkan build and GGML_VK_VISIBLE_DEVICES=0.
"""

from contextlib import closing

import psutil
import pytest

from ludolog.backends import Choices, Message, Request, hardware
from ludolog.backends.llama.backend import LlamaBackend
from ludolog.errors import Cancelled
from ludolog.settings import LocalOptions
from ludolog.tasks import CancelToken, Notice, Progress, Text

pytestmark = pytest.mark.gguf

OPENING = Message("system", "You answer questions about the cities and rivers of Europe, briefly. " * 3)
MESSAGES = (OPENING, Message("user", "What is the capital of France?"))
CITIES = Choices((" the city of Lyon", " Paris", " the city of Nice"))
WRITE = Request((Message("system", "Be brief."), Message("user", "Capital of France?")), max_tokens=7)
SCORE = Request(MESSAGES, prefill="The capital is", constraint=CITIES, fixed_messages=1)


@pytest.fixture(scope="module")
def gpu(tiny_gguf):
    build = hardware.llama_build()
    if not build.gpu:
        pytest.skip("llama.cpp has no GPU here")
    return build


@pytest.fixture(scope="module")
def on_cpu(gpu, tiny_gguf, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LUDOLOG_HOME", str(tmp_path_factory.mktemp("home")))
        with closing(LlamaBackend("tiny", tiny_gguf, LocalOptions(gpu_layers=0))) as model:
            answers = model.complete(WRITE).text, model.complete(SCORE).scores
            assert model.device == "CPU"
            return answers


def notices(events):
    return " ".join(event.message for event in events if isinstance(event, Notice))


@pytest.mark.parametrize(("layers", "also"), [(None, ""), (10, " and CPU")])
def test_the_answers_are_the_cpus_also_from_a_saved_state(gpu, on_cpu, tiny_gguf, layers, also):
    text, scores = on_cpu
    with closing(LlamaBackend("tiny", tiny_gguf, LocalOptions(gpu_layers=layers))) as model:
        assert model.complete(SCORE).scores == pytest.approx(scores, abs=0.5)
        cold = model.evaluated_tokens
        model.close()
        assert model.complete(SCORE).scores == pytest.approx(scores, abs=0.5)
        assert model.evaluated_tokens < cold - 32
        reply = model.complete(WRITE)
    assert (reply.text, reply.device) == (text, gpu.gpu_name + also)


@pytest.mark.parametrize("moment", [Progress, Text])
def test_after_stop_the_next_answer_is_right(gpu, on_cpu, tiny_gguf, moment):
    cancel = CancelToken()
    long = Request((Message("user", "word " * 600),)) if moment is Progress else WRITE
    with closing(LlamaBackend("tiny", tiny_gguf)) as model:
        model.load()
        with pytest.raises(Cancelled):
            model.complete(long, cancel=cancel, on_event=lambda e: isinstance(e, moment) and cancel.cancel())
        reply = model.complete(WRITE)
    assert (reply.text, reply.device) == (on_cpu[0], gpu.gpu_name)


def test_a_gpu_that_refuses_the_memory_hands_over_to_the_cpu(gpu, on_cpu, tiny_gguf, monkeypatch):
    if gpu.api != "Vulkan":
        pytest.skip("only the Vulkan build can be told to refuse")
    monkeypatch.setenv("GGML_VK_FORCE_MAX_BUFFER_SIZE", "1000")
    events = []
    with closing(LlamaBackend("tiny", tiny_gguf)) as model:
        reply = model.complete(WRITE, on_event=events.append)
    assert (reply.text, reply.device) == (on_cpu[0], "CPU")
    assert "on the CPU instead" in notices(events)


def test_a_crash_on_the_gpu_hands_over_to_the_cpu(gpu, on_cpu, tiny_gguf):
    def crash(event):
        if isinstance(event, Text) and model.pid == on_gpu:
            psutil.Process(on_gpu).kill()

    with closing(LlamaBackend("tiny", tiny_gguf)) as model:
        model.load()
        on_gpu = model.pid
        reply = model.complete(WRITE, on_event=crash)
    assert (reply.text, reply.device) == (on_cpu[0], "CPU")


def test_with_no_card_it_says_so_and_runs_on_the_cpu(gpu, on_cpu, tiny_gguf, monkeypatch):
    if gpu.api == "Metal":
        pytest.skip("Metal's GPU cannot be hidden")
    for name, value in hardware._NO_GPUS.items():
        monkeypatch.setenv(name, value)
    events = []
    with closing(LlamaBackend("tiny", tiny_gguf)) as model:
        reply = model.complete(WRITE, on_event=events.append)
    assert (reply.text, reply.device) == (on_cpu[0], "CPU")
    assert f"finds no {gpu.api} GPU" in notices(events)
