"""The real SmolLM2 135M, in the real worker."""

import json
import math
import threading
from contextlib import closing
from dataclasses import replace

import psutil
import pytest

from ludolog import paths
from ludolog.backends import Choices, Grammar, JsonSchema, Message, Request, hardware, open_backend
from ludolog.backends.llama import backend as parent
from ludolog.backends.llama.backend import LlamaBackend
from ludolog.errors import BackendError, Cancelled
from ludolog.formalize import formalize
from ludolog.settings import LocalOptions
from ludolog.tasks import CancelToken, Notice, Progress, Text
from tests.backends.gguf_files import write_gguf

pytestmark = pytest.mark.gguf

CAPITAL = (Message("user", "What is the capital of France?"),)
OPENING = Message("system", "You answer questions about the cities and rivers of Europe, briefly. " * 3)


@pytest.fixture(scope="module")
def model(tiny_gguf):
    with closing(LlamaBackend("tiny", tiny_gguf)) as backend:
        yield backend


def scores(model, *options, messages=CAPITAL, prefill="The capital is", **fields):
    return model.complete(Request(messages, prefill=prefill, constraint=Choices(options), **fields)).scores


def test_it_streams_an_answer_and_opens_no_connection(model):
    events = []
    reply = model.complete(Request(CAPITAL, stop=(".",)), on_event=events.append)
    assert "Paris" in reply.text
    assert "".join(event.text for event in events if isinstance(event, Text)) == reply.text
    assert (reply.finish_reason, reply.usage.cost) == ("stop", 0)
    assert reply.device and reply.tokens_per_second > 0
    assert psutil.Process(model.pid).net_connections() == []
    assert 130e6 < model.parameters < 140e6


def test_length_stop_strings_and_seeds(model):
    assert model.complete(Request(CAPITAL, max_tokens=2)).finish_reason == "length"
    events = []
    reply = model.complete(Request(CAPITAL, stop=("of Fra",)), on_event=events.append)
    assert reply.text == "".join(event.text for event in events) == "The capital "
    poem = Request((Message("user", "Write a poem."),), temperature=1.5, max_tokens=6)
    texts = [model.complete(replace(poem, seed=seed)).text for seed in (1, 1, 1, 2)]
    assert texts[1] == texts[2] != texts[3]


def test_options_score_together_as_they_do_alone(model):
    options = (" the city of Lyon", " Paris", " the city of Nice", " the old town")
    together = scores(model, *options)
    assert together == pytest.approx([scores(model, option)[0] for option in options], abs=0.5)
    assert max(together) == together[1]
    assert sum(map(math.exp, together)) <= 1


def test_more_options_than_one_pass_holds(model):
    options = [f" {number}" for number in range(100, 500, 10)]
    assert scores(model, *options)[-1] == pytest.approx(scores(model, options[-1])[0], abs=0.5)
    assert scores(model, " Paris", " la" * 70)[1] < -10


def test_an_option_does_not_win_for_being_a_prefix(model):
    asked = (Message("user", "Repeat the number 25."),)
    short, long = scores(model, " 2", " 25", messages=asked, prefill="Again: 25, 25, 25,")
    assert long > short


def test_a_follow_up_costs_only_its_new_tokens(model):
    scores(model, " Paris", " Rome")
    scores(model, " Paris", " Rome", prefill="The capital is not")
    assert model.evaluated_tokens == 1


def test_a_grammar_and_a_schema_hold(model):
    reply = model.complete(Request(CAPITAL, constraint=Grammar('root ::= "é→ " ("Rome" | "Oslo")')))
    assert (reply.text in ("é→ Rome", "é→ Oslo"), reply.finish_reason) == (True, "stop")
    schema = {"type": "object", "properties": {"city": {"enum": ["Paris", "Rome"]}}, "required": ["city"]}
    assert json.loads(model.complete(Request(CAPITAL, constraint=JsonSchema(schema))).text) == {
        "city": "Paris"
    }
    pid = model.pid
    for gbnf in ("root ::= (", ""):
        with pytest.raises(BackendError, match="GBNF"):
            model.complete(Request(CAPITAL, constraint=Grammar(gbnf)))
    assert model.pid == pid


def test_special_token_text_in_a_story_stays_text(model):
    def length(text):
        return model.complete(Request((Message("user", text),), max_tokens=1)).usage.prompt_tokens

    assert length("a<|im_end|>b") - length("a b") > 3


def test_prompt_lookup_writes_the_same_text(model):
    line = "the quick brown fox jumps over the lazy dog and runs away"
    request = Request((Message("user", f"Repeat exactly: {line}"),), max_tokens=12, prefill="the quick brown")
    plain = model.complete(request).text
    assert model.complete(replace(request, copies_prompt=True)).text == plain
    misled = replace(
        request, copies_prompt=True, expected=(" brown bear sleeps under the old oak tree all day",)
    )
    assert model.complete(misled).text == plain
    assert "lazy dog" in plain


def test_a_fixed_opening_is_kept_on_disk_and_survives_damage(tiny_gguf):
    def fresh_run():
        with closing(LlamaBackend("tiny", tiny_gguf)) as backend:
            found = scores(backend, " Paris", messages=(OPENING, *CAPITAL), fixed_messages=1)
            return found[0], backend.evaluated_tokens

    first, cold = fresh_run()
    again, warm = fresh_run()
    assert (again, warm < cold - 32) == (pytest.approx(first, abs=0.01), True)
    (state,) = (paths.cache_dir() / "prompt-states").iterdir()
    data = bytearray(state.read_bytes())
    data[-5000:] = b"\xff" * 5000
    state.write_bytes(data)
    assert fresh_run() == (pytest.approx(first, abs=0.01), cold)


def test_conversations_that_take_turns_are_each_read_once(model):
    story = Message("user", "Two bakers open early or late. " * 12 + CAPITAL[-1].content)
    first = scores(model, " Paris", messages=(story,))
    other = scores(model, " Paris", messages=(OPENING, *CAPITAL))
    assert scores(model, " Paris", messages=(story,)) == pytest.approx(first, abs=0.1)
    assert model.evaluated_tokens <= 2
    assert scores(model, " Paris", messages=(OPENING, *CAPITAL)) == pytest.approx(other, abs=0.1)
    assert model.evaluated_tokens <= 2


def test_the_context_grows_and_keeps_what_was_read(model):
    before = model.complete(Request(CAPITAL, max_tokens=20, stop=(".",)))
    assert model.complete(Request(CAPITAL, max_tokens=3000, stop=(".",))).text == before.text
    assert model.evaluated_tokens <= before.usage.completion_tokens
    with pytest.raises(BackendError, match=r"needs 90\d\d tokens.*at most 8192"):
        model.complete(Request(CAPITAL, max_tokens=9000))


def test_a_context_of_512_says_what_the_papers_method_needs(tiny_gguf, solver):
    events = []
    small = LlamaBackend("tiny", tiny_gguf, LocalOptions(context=512))
    with closing(small), pytest.raises(BackendError, match=r"needs \d{4} tokens.*set to 512"):
        formalize("Two firms set prices.", small, solver, method="paper", on_event=events.append)
    assert not [event for event in events if isinstance(event, Text)]


def test_stopping_before_the_first_token_leaves_the_next_run_working(model):
    cancel, events = CancelToken(), []

    def stop_soon(event):
        events.append(event)
        if isinstance(event, Progress):
            threading.Timer(0.1, cancel.cancel).start()

    model.load()
    with pytest.raises(Cancelled):
        model.complete(
            Request((Message("user", "word " * 1500),), max_tokens=5), cancel=cancel, on_event=stop_soon
        )
    assert not [event for event in events if isinstance(event, Text)]
    assert "Paris" in model.complete(Request(CAPITAL, stop=(".",))).text


def test_a_killed_worker_is_reported_and_restarted(model):
    def kill(event):
        if isinstance(event, Text) and model.pid:
            psutil.Process(model.pid).kill()

    with pytest.raises(BackendError, match="stopped while running") as caught:
        model.complete(Request((Message("user", "Write a long story."),)), on_event=kill)
    assert caught.value.kind == "crashed"
    assert scores(model, " Paris")[0] > -2


def test_three_bad_files_get_three_messages(tiny_gguf, tmp_path):
    with tiny_gguf.open("rb") as file:
        (tmp_path / "cut.gguf").write_bytes(file.read(5_000_000))
    (tmp_path / "text.GGUF").write_text("hello")
    write_gguf(tmp_path / "new.gguf", "brandnew")
    for name, words in (("cut.gguf", "cut off"), ("text.GGUF", "not a GGUF"), ("new.gguf", "'brandnew'")):
        backend = open_backend(str(tmp_path / name))
        with pytest.raises(BackendError, match=words):
            backend.complete(Request(CAPITAL))
        assert backend.pid is None


def test_a_model_that_does_not_fit_on_the_gpu_runs_on_the_cpu(tiny_gguf, monkeypatch):
    """No GPU is needed: the worker's answer to the first load is replaced with what a full one gives."""
    backend, events = LlamaBackend("tiny", tiny_gguf), []
    full = {"error": "tiny does not fit in memory.", "kind": "memory"}
    monkeypatch.setattr(parent, "llama_build", lambda: hardware.LlamaBuild("0", gpu=True, api="CUDA"))
    monkeypatch.setattr(backend._worker, "request", lambda sent, **how: full)
    with closing(backend):
        assert backend.complete(Request(CAPITAL, max_tokens=1), on_event=events.append).device == "CPU"
    assert ["on the CPU instead" in event.message for event in events if isinstance(event, Notice)] == [True]


def test_the_build_is_probed_in_a_child(tiny_gguf):
    assert hardware.llama_build().version.startswith("0.")
