"""What real servers refuse, in their own words, and what then happens."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from click.testing import CliRunner

from ludolog.backends import Choices, JsonSchema, Message, Request, available_backends, open_backend
from ludolog.backends.extraction import extract_prolog
from ludolog.backends.hosted import model_table
from ludolog.backends.hosted.backend import MAX_CHANGES, Patience
from ludolog.backends.protocol import innermost
from ludolog.backends.recording import RecordingBackend
from ludolog.backends.reply_parsing import without_thoughts
from ludolog.cli import cli
from ludolog.errors import BackendError
from ludolog.records import RunRecord, read_entries
from ludolog.settings import SamplingOptions, update_settings
from ludolog.solver import write_program
from ludolog.tasks import Notice
from tests.helpers import matrix
from tests.loopback import Answer, Failure, Loopback, Raw, last_message

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pydantic")

MESSAGES = (Message("system", "Be brief."), Message("user", "Hi"))
HOLD = Choices(("hold", "yield"))


@pytest.fixture(autouse=True)
def only_our_own_ollama(monkeypatch):
    """litellm may ask the default address about a model."""
    with Loopback() as server:
        monkeypatch.setenv("OLLAMA_API_BASE", server.url)
        yield
    assert server.paths == []


def connect(server, name="openai/test", address=None, **options):
    backend = open_backend(name, api_base=address or server.url, **options)
    innermost(backend).patience = Patience(pauses=(0.01, 0.01), longest_pause=5)
    return backend


def ask_twice(server, name="openai/test", address=None, messages=MESSAGES, **fields):
    """The second call must be taken at once."""
    backend = connect(server, name, address)
    first = backend.complete(Request(messages, **fields))
    calls = len(server.requests)
    assert backend.complete(Request(messages, **fields)).text == first.text
    assert len(server.requests) == calls + 1
    return first, calls


def limit_of(body):
    return body.get("max_tokens") or body.get("max_completion_tokens") or body["options"]["num_predict"]


def ollama_lines(*pieces, reason="stop"):
    lines = [{"model": "m", "message": {"role": "assistant", **piece}, "done": False} for piece in pieces]
    ending = {"model": "m", "message": {"content": ""}, "done": True, "done_reason": reason}
    lines.append({"error": "runner crashed"} if reason is None else ending)
    return Raw("".join(json.dumps(line) + "\n" for line in lines), "application/x-ndjson")


@pytest.mark.parametrize(
    "cut_off",
    [
        Answer(None, "length", thought="Hm."),
        Answer(None, "length"),
        Answer("<think>I could hold", "length"),
        Answer("ho", "length", thought="Hm."),
    ],
)
@pytest.mark.parametrize("constraint", [None, HOLD])
def test_a_model_that_thinks_gets_room_for_it(cut_off, constraint):
    with Loopback(lambda body: "yield" if limit_of(body) > 3000 else cut_off) as server:
        reply, calls = ask_twice(server, constraint=constraint)
    assert (reply.text, reply.finish_reason, calls) == ("yield", "stop", 2)
    assert reply.usage.completion_tokens > 2


def test_a_known_reasoning_model_has_room_on_every_request():
    with Loopback() as server:
        connect(server, model_table.lasting_model("o3")).complete(Request(MESSAGES, max_tokens=1024))
    assert limit_of(server.requests[0]) > 8000


@pytest.mark.parametrize("constraint", [None, HOLD])
def test_thought_without_end_is_a_failed_call_and_no_wrong_answer(constraint):
    with Loopback(Answer(None, "length", thought="Hm.")) as server, pytest.raises(BackendError) as caught:
        connect(server).complete(Request(MESSAGES, constraint=constraint))
    assert (caught.value.kind, len(server.requests)) == ("limit", 3)


WINDOW_REFUSALS = [
    "This model's maximum context length is 4096 tokens. However, you requested {total} tokens "
    "({prompt} in the messages, {limit} in the completion).",
    "This model's maximum context length is 4096 tokens. However, you requested {limit} output tokens and "
    "your prompt contains at least {bound} input tokens, for a total of at least 4097 tokens.",
    "'max_tokens' or 'max_completion_tokens' is too large: {limit}. This model's maximum context length is "
    "4096 tokens and your request has {prompt} input tokens.",
    "`inputs` tokens + `max_new_tokens` must be <= 4096. Given: {prompt} `inputs` tokens and {limit} more",
    "input length and `max_tokens` exceed context limit: {prompt} + {limit} > 4096",
    "The prompt plus max_tokens exceeds the context length.",
]


@pytest.mark.parametrize("refusal", WINDOW_REFUSALS)
def test_the_reply_limit_is_cut_to_the_servers_window(refusal):
    def small(body):
        prompt, limit = len(json.dumps(body["messages"])) // 4, limit_of(body)
        said = refusal.format(prompt=prompt, limit=limit, total=prompt + limit, bound=4097 - limit)
        return Failure(400, said) if prompt + limit > 4096 else "Fits."

    with Loopback(small) as server:
        reply, calls = ask_twice(server, messages=(Message("user", "word " * 1200),), max_tokens=4096)
        assert (reply.text, calls) == ("Fits.", 2)
        assert 2000 <= reply.max_tokens == limit_of(server.requests[1])
        with pytest.raises(BackendError, match="too long") as caught:
            connect(server).complete(Request((Message("user", "word " * 4000),), max_tokens=4096))
    assert caught.value.kind == "context"


def test_the_reply_limit_is_cut_to_the_most_that_is_allowed():
    refusal = Failure(
        400, "max_tokens is too large: 4096. This model supports at most 1500 completion tokens"
    )
    with Loopback(lambda body: refusal if limit_of(body) > 1500 else "Fits.") as server:
        assert ask_twice(server, max_tokens=4096)[0].max_tokens == 1500


@pytest.mark.parametrize(
    "said",
    [
        "request (5000 tokens) exceeds the available context size (4096 tokens), try increasing it",
        "Trying to keep the first 5000 tokens when context the overflows. However, the model is loaded with "
        "context length of only 4096 tokens, which is not enough.",
        "Context size has been exceeded.",
    ],
)
def test_an_overflow_inside_a_stream_takes_one_call_and_is_named(said):
    event = Raw(f"event: error\ndata: {json.dumps({'error': {'message': said}})}\n\n", "text/event-stream")
    with Loopback(event) as server, pytest.raises(BackendError, match="larger context") as caught:
        connect(server).complete(Request(MESSAGES))
    assert (caught.value.kind, len(server.requests), said in str(caught.value)) == ("context", 1, True)


def test_an_address_without_v1_is_tried_with_it():
    with Loopback(only_path="/v1/chat/completions") as server:
        assert ask_twice(server, address=server.url.removesuffix("/v1"))[0].text == "Hello."
    wrong = Raw('{"error": "Unexpected endpoint or method. (POST /chat/completions)"}', "application/json")
    with Loopback(lambda _: "Hello." if "/v1/" in server.paths[-1] else wrong) as server:
        reply, _ = ask_twice(server, address=server.url.removesuffix("/v1"))
        assert (len(reply.adjustments), server.requests[-1]["stream"]) == (1, True)
    with Loopback(wrong) as server, pytest.raises(BackendError, match="said: Unexpected endpoint"):
        connect(server).complete(Request(MESSAGES))


@pytest.mark.parametrize("status", [400, 500])
def test_system_text_moves_into_the_first_user_turn_and_the_record_says_so(status, tmp_path):
    def no_system(body):
        return (
            Failure(status, "System role not supported") if body["messages"][0]["role"] == "system" else "Ok."
        )

    events = []
    with Loopback(no_system) as server, RunRecord(tmp_path / "run.jsonl") as record:
        RecordingBackend(connect(server), record).complete(Request(MESSAGES), on_event=events.append)
    assert server.requests[1]["messages"] == [{"role": "user", "content": "Be brief.\n\nHi"}]
    ((note,),) = [entry["reply"]["adjustments"] for entry in read_entries(record.path, "call")]
    assert "no system message" in note
    assert Notice(f"openai/test: {note}") in events


@pytest.mark.parametrize("name", ["openai/alias", "azure/deployment"])
def test_the_limit_is_renamed(name, monkeypatch):
    monkeypatch.setenv("AZURE_API_KEY", "key-for-a-test")
    refusal = Failure(
        400, "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    )
    with Loopback(lambda body: refusal if "max_tokens" in body else "Ok.") as server:
        ask_twice(server, name)
    assert server.requests[-1]["max_completion_tokens"] == 1024


def test_a_server_that_refuses_everything_is_given_up_on():
    said = "temperature, seed, stream_options, stream: max_tokens is too large"
    with Loopback(Failure(400, said)) as server, pytest.raises(BackendError, match="refused"):
        connect(server).complete(Request(MESSAGES, seed=1, max_tokens=10**6))
    assert len(server.requests) <= MAX_CHANGES + 1


@pytest.mark.parametrize(
    ("more", "words", "calls"),
    [
        ('"quotaId": "RequestsPerMinute", "retryDelay": "0.02s"', "rate limit", 3),
        ('"quotaId": "RequestsPerDay", "retryDelay": "0.02s"', "daily limit", 1),
        ("requests, limit: 0, model: m. Please retry in 0.02s.", "allows no calls", 1),
    ],
)
def test_geminis_quota_is_waited_out_unless_it_is_daily_or_nothing(more, words, calls, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "key-for-a-test")
    events = []
    refusal = Failure(429, f"You exceeded your current quota. {more}")
    with Loopback(refusal) as server, pytest.raises(BackendError, match=words):
        connect(server, "gemini/m").complete(Request(MESSAGES), on_event=events.append)
    assert len(server.requests) == calls
    assert [event.message.endswith("in 0.02 s.") for event in events] == [True] * (calls - 1)


@pytest.mark.parametrize(
    "form",
    [
        "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>{}<|return|>",
        "analysisWe try {}assistantfinal{}",
        "<|channel>thought\n{}<channel|>{}",
        "[THINK]{}[/THINK]{}",
        "<seed:think>{}</seed:think>{}",
    ],
)
def test_thoughts_in_any_models_marks_are_dropped(form):
    reply = form.format("```prolog\ninitial(draft).\nfinal(x).\n```", "initial([think]).")
    assert extract_prolog(reply, ["initial"]).program == "initial([think]).\n"
    assert without_thoughts(form.partition("{}")[0] + "Cut off") == ""


def test_ollama_is_told_not_to_think_and_gets_room_if_it_does():
    def thinker(body):
        if limit_of(body) < 3000:
            return ollama_lines({"thinking": "Hm.", "content": ""}, reason="length")
        return ollama_lines({"content": "hold"})

    with Loopback(thinker) as server:
        assert ask_twice(server, "ollama/qwen3", constraint=HOLD)[0].text == "hold"
        connect(server, "ollama/qwen3", sampling=SamplingOptions(thinking=True)).complete(Request(MESSAGES))
    assert [body["think"] for body in server.requests] == [False, False, False, True]


def test_ollamas_inline_thoughts_keep_their_marks():
    pieces = ("<think>", "MISSING: or is it?", "</think>", "initial(s0).")
    with Loopback(ollama_lines(*({"content": piece} for piece in pieces))) as server:
        reply = connect(server, "ollama/m").complete(Request(MESSAGES))
    assert without_thoughts(reply.text) == "initial(s0)."


def test_ollama_without_an_address_gets_the_schema_and_another_try(monkeypatch):
    schema = {"type": "object", "properties": {"n": {"type": "integer"}}}
    answers = [ollama_lines({"content": "{"}, reason=None), ollama_lines({"content": '{"n": 1}'})]
    with Loopback(answers) as server:
        monkeypatch.setenv("OLLAMA_API_BASE", server.url.removesuffix("/v1"))
        backend = open_backend("ollama/m")
        assert backend.patience.silence > Patience.silence
        assert backend.complete(Request(MESSAGES, constraint=JsonSchema(schema))).text == '{"n": 1}'
    assert (server.paths, server.requests[0]["format"]) == (["/api/chat"] * 2, schema)


def test_calls_that_do_not_fit_the_server_together_go_one_at_a_time():
    together = threading.Barrier(4, timeout=60)

    def crowded(_):
        if len(server.requests) > 4:
            return "Ok."
        together.wait()
        return Failure(500, "Context size has been exceeded.")

    with Loopback(crowded) as server, ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(connect(server).complete, [Request(MESSAGES)] * 4))
    assert {(reply.text, *reply.adjustments) for reply in replies} == {
        ("Ok.", "The server is given one call at a time.")
    }


@pytest.mark.parametrize("name", ["deepseek/m", "openai/m"])
@pytest.mark.parametrize("streams", [True, False])
def test_a_reply_that_the_provider_gave_up_on_is_a_failed_call(name, streams):
    def answer(body):
        if body.get("stream") and not streams:
            return Failure(400, "stream is not supported")
        return Answer("payoff(", "insufficient_system_resource")

    with Loopback(answer) as server, pytest.raises(BackendError, match="insufficient_system_resource"):
        backend = connect(server, name)
        backend._key = "key-for-a-test"
        backend.complete(Request(MESSAGES))


def test_a_bare_gemini_name_uses_the_key_that_is_there(monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "key-for-a-test")
    monkeypatch.setenv("VERTEXAI_PROJECT", "other")
    assert open_backend("gemini-2.5-flash").model == "gemini/gemini-2.5-flash"


@pytest.mark.parametrize(
    ("name", "served", "calls"),
    [
        ("openai/gpt-oss-20b", "openai/gpt-oss-20b", 1),
        ("openai/gpt-oss-20b", "gpt-oss-20b", 2),
        ("openai/tuned", "openai/tuned", 2),
        ("deepseek/r1-8b", "deepseek/r1-8b", 2),
    ],
)
def test_a_model_is_asked_for_by_the_name_that_is_served(name, served, calls, monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "key-for-a-test")
    with Loopback(lambda body: "Ok." if body["model"] == served else Failure(404), models=[served]) as server:
        assert ask_twice(server, name)[1] == calls
        with pytest.raises(BackendError, match=f"It serves {served}"):
            connect(server, "openai/other").complete(Request(MESSAGES))


def test_each_back_end_has_its_own_temperature_reply_length_and_thinking():
    update_settings(lambda old: old.with_sampling("openai/a", SamplingOptions(0.3, 77, False)))
    with Loopback() as server:
        reply = connect(server, "openai/a").complete(Request(MESSAGES, temperature=1))
        connect(server, "openai/b").complete(Request(MESSAGES, temperature=1))
    assert [(body["temperature"], body["max_tokens"]) for body in server.requests] == [(0.3, 77), (1, 1024)]
    assert [body.get("chat_template_kwargs") for body in server.requests] == [
        {"enable_thinking": False},
        None,
    ]
    assert (reply.temperature, reply.max_tokens) == (0.3, 77)


def test_a_retiring_model_is_warned_of_and_not_suggested(monkeypatch, other_applications):
    table = {
        "gpt-4o": {"deprecation_date": "2020-01-14", "successor_model": "next"},
        "next": {"deprecation_date": "2031-01-01", "successor_model": "last"},
    }
    monkeypatch.setattr(model_table, "_table", lambda: table)
    events = []
    open_backend("gpt-4o", on_event=events.append)
    assert Notice("gpt-4o was due to retire on 2020-01-14. Its successor is last.") in events
    assert "retires on 2031-01-01" in model_table.retirement_warning("next", date(2030, 6, 1))
    assert model_table.retirement_warning("next", date(2028, 6, 1)) is None
    assert [choice.name for choice in available_backends() if not choice.local] == ["last"]


def test_a_reply_gets_all_of_the_window_that_the_prompt_leaves():
    def small(body):
        prompt, limit = len(json.dumps(body["messages"])) // 4, limit_of(body)
        if prompt + limit > 4096:
            return Failure(400, WINDOW_REFUSALS[1].format(limit=limit, bound=4097 - limit))
        return "Whole." if limit > 1200 else Answer("Par", "length")

    with Loopback(small) as server:
        reply, calls = ask_twice(server, messages=(Message("user", "word " * 2000),), max_tokens=4096)
    assert (reply.text, calls) == ("Whole.", 3)


def test_a_thinking_model_is_not_taken_for_an_illegal_player(tmp_path):
    def thinker(body):
        option = last_message(body).rpartition("\n")[2]
        return (
            Answer(option, thought="Hm.") if limit_of(body) > 3000 else Answer(None, "length", thought="Hm.")
        )

    game = tmp_path / "game.pl"
    game.write_text(write_program(matrix([[(3, 3), (0, 5)], [(5, 0), (1, 1)]]).to_game()))
    with Loopback(thinker) as server:
        command = ["play", str(game), "--agent", "openai/m", "--api-base", server.url, "--out", str(tmp_path)]
        assert CliRunner().invoke(cli, command).exit_code == 0
    calls = list(read_entries(tmp_path / "run.jsonl", "call"))
    assert calls and all("reply" in call for call in calls)
