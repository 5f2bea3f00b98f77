"""Real litellm, against a server of our own."""

import json
import logging
import threading
import time
import traceback

import pytest

from ludolog.backends import Choices, JsonSchema, Message, Request, keys, open_backend
from ludolog.backends.hosted.backend import Patience
from ludolog.errors import BackendError, Cancelled, InputError
from ludolog.settings import SavedBackend, Settings, update_settings
from ludolog.tasks import CancelToken, Notice, Text
from tests.loopback import Answer, Failure, Loopback, Raw, last_message

KEY = "secret-Key-0123456789"
HELLO = (Message("user", "Hello"),)


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY + "\n")


def connect(server, name="openai/test"):
    backend = open_backend(name, api_base=server.url)
    backend.patience = Patience(pauses=(0.01, 0.01), longest_pause=5)
    return backend


def ask(answers, name="openai/test", **fields):
    events = []
    with Loopback(answers) as server:
        reply = connect(server, name).complete(Request(HELLO, **fields), on_event=events.append)
    return reply, server, events


def test_a_reply_streams_with_its_tokens_and_cost():
    reply, server, events = ask("Good day to you, and many of them.", "gpt-4o", temperature=1, seed=4)
    pieces = [event.text for event in events if isinstance(event, Text)]
    assert len(pieces) > 1
    assert "".join(pieces) == reply.text == "Good day to you, and many of them."
    assert (reply.finish_reason, reply.model, reply.temperature) == ("stop", "gpt-4o", 1)
    assert reply.usage.completion_tokens == 9
    assert 0 < reply.usage.cost < 0.001
    assert (server.keys, server.requests[0]["seed"]) == ([KEY], 4)


def test_an_unknown_model_has_no_price_and_a_server_needs_no_key(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    reply, server, _ = ask("Hi", "some-org/some-model")
    assert (reply.usage.cost, server.requests[0]["model"]) == (None, "some-org/some-model")


def test_a_cut_off_reply_says_so():
    assert ask(Answer("payoff(a, b, 1", "length"))[0].finish_reason == "length"


@pytest.mark.parametrize(
    ("answer", "kind", "words", "calls"),
    [
        (Failure(401, f"Incorrect API key: {KEY}"), "key", "OPENAI_API_KEY", 1),
        (Failure(429, f"slow down, {KEY}"), "rate-limit", "rate limit", 3),
        (Failure(429, "later", {"Retry-After": "3600"}), "rate-limit", "3600 s", 1),
        (Failure(429, "You exceeded your current quota"), "quota", "credit", 1),
        (Failure(503, KEY), "outage", "outage", 3),
        (Failure(500, "<html>oops</html>"), "outage", "outage", 3),
        (Failure(404), "not-found", "no model", 1),
        (Failure(400, "This model's maximum context length is 8 tokens"), "context", "too long", 1),
        (Failure(400, "no thanks"), "bad-request", "no thanks", 1),
        (Raw("<html>Sign in</html>"), "bad-reply", "address", 2),
        (Raw('{"choices": []}', "application/json"), "bad-reply", "Check", None),
        (Answer(None), "bad-reply", "empty", 3),
        (Answer("payoff(a,", finish=None), "outage", "middle of the reply", 3),
        (Answer("", "content_filter"), "filtered", "withheld", 1),
    ],
)
def test_each_failure_has_its_own_message_and_no_key(answer, kind, words, calls, caplog, capfd):
    caplog.set_level(logging.INFO)
    events = []
    with Loopback(answer) as server, pytest.raises(BackendError, match=words) as caught:
        connect(server).complete(Request(HELLO), on_event=events.append)
    assert caught.value.kind == kind
    assert calls in (None, len(server.requests))
    printed = capfd.readouterr()
    assert KEY not in "".join(
        [*traceback.format_exception(caught.value), caplog.text, printed.err, repr(events)]
    )
    assert printed.out == ""


def test_a_server_that_is_gone_is_an_outage():
    with Loopback() as server:
        backend = connect(server)
    with pytest.raises(BackendError, match="Cannot connect") as caught:
        backend.complete(Request(HELLO))
    assert caught.value.kind == "outage"


def test_a_silent_server_times_out():
    with Loopback(delay=30) as server, pytest.raises(BackendError, match="in time"):
        backend = connect(server)
        backend.patience = Patience(pauses=(), silence=0.2)
        backend.complete(Request(HELLO))


def test_a_retry_waits_as_long_as_the_server_asks():
    reply, _, events = ask([Failure(429, headers={"Retry-After": "0.25"}), "Now."])
    assert reply.text == "Now."
    assert ["again in 0.25 s" in event.message for event in events if isinstance(event, Notice)] == [True]


@pytest.mark.parametrize("answer", [Answer("Wait", stall=True), Failure(429, headers={"Retry-After": "4"})])
def test_a_call_can_be_stopped_and_the_next_works(answer):
    cancel = CancelToken()
    with Loopback([answer, "Next."]) as server:
        backend = connect(server)
        with pytest.raises(Cancelled):
            backend.complete(Request(HELLO), cancel=cancel, on_event=lambda _: cancel.cancel())
        assert backend.complete(Request(HELLO)).text == "Next."


def test_a_call_can_be_stopped_before_the_first_byte():
    cancel = CancelToken()
    with Loopback(delay=60) as server, pytest.raises(Cancelled):
        backend = connect(server)
        threading.Timer(0.2, cancel.cancel).start()
        started = time.monotonic()
        backend.complete(Request(HELLO), cancel=cancel)
    assert time.monotonic() - started < 30


def test_a_refused_parameter_is_dropped_and_recorded():
    def picky(body):
        refused = [name for name in ("temperature", "stream_options") if name in body]
        return Failure(400, f"Unsupported parameter: {refused[0]}") if refused else "Fine."

    reply, server, _ = ask(picky)
    assert (reply.text, reply.temperature, server.requests[-1]["stream"]) == ("Fine.", None, True)


def test_a_server_that_cannot_stream_still_answers():
    choice = {"index": 0, "message": {"role": "assistant", "content": "Whole."}, "finish_reason": "stop"}
    assert ask(Raw(json.dumps({"model": "m", "choices": [choice]}), "application/json"))[0].text == "Whole."


def test_choices_and_a_prefill_become_an_instruction():
    options = Choices((" hold", " yield"))
    reply, server, events = ask("Ann will **Yield**.", constraint=options, prefill="Ann will")
    assert (reply.text, events) == (" yield", [Text(" yield")])
    assert "Ann will" in last_message(server.requests[0])
    assert last_message(server.requests[0]).endswith("hold\nyield")
    assert ask(["Hard to say.", "hold"], constraint=options)[0].text == " hold"
    with pytest.raises(BackendError, match="allowed answers"):
        ask("hold or yield", constraint=options)


def test_a_schema_is_sent_and_its_json_unwrapped():
    schema = {"type": "object", "properties": {"n": {"type": "integer"}}}
    reply, server, _ = ask('<think>{x}</think>Here:\n```json\n{"n": 1}\n```', constraint=JsonSchema(schema))
    assert json.loads(reply.text) == {"n": 1}
    assert server.requests[0]["response_format"]["json_schema"]["schema"] == schema


def test_a_missing_key_is_named_before_any_call(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_API_BASE", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("ludolog.backends.hosted.client.call", lambda _: pytest.fail("a call was made"))
    with pytest.raises(BackendError, match="Set OPENAI_API_KEY"):
        open_backend("gpt-4o").complete(Request(HELLO))


def test_a_saved_back_end_uses_its_own_key_and_never_the_providers(keyring_in_memory, monkeypatch, home):
    monkeypatch.delenv("OPENAI_API_KEY")
    keys.store_key("openai", "the-providers-key")
    with Loopback() as server:
        update_settings(lambda _: Settings(backends=(SavedBackend("lab", "big", server.url),)))
        open_backend("lab").complete(Request(HELLO))
        keys.store_key(keys.account_of("lab"), f" {KEY}\n")
        open_backend("lab").complete(Request(HELLO))
    assert server.keys == ["none", KEY]
    assert not [path for path in home.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]


def test_with_no_keyring_a_key_is_refused_and_not_written():
    with pytest.raises(InputError, match="set ANTHROPIC_API_KEY"):
        keys.store_key("anthropic", KEY)


def test_bad_names_and_addresses_are_refused():
    with pytest.raises(InputError, match=r"Did you mean smollm2-1\.7b"):
        open_backend("smolm2-1.7b")
    for address in ("localhost:80", "http://", "http://localhost:port", f"http://me:{KEY}@localhost/v1"):
        with pytest.raises(InputError, match="address") as caught:
            open_backend("openai/x", api_base=address)
        assert KEY not in str(caught.value)
    with pytest.raises(InputError, match="needs a model"):
        open_backend(None, api_base="http://localhost/v1")
