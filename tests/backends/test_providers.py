"""Providers with a protocol of their own, through litellm, against stand-ins on the loopback address."""

import json

import pytest

from ludolog.backends import Message, Request, open_backend
from tests.loopback import Loopback, Raw

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pydantic")

MESSAGES = (Message("system", "Be brief."), Message("user", "Hi"))


def events(*payloads):
    return Raw("".join(f"data: {json.dumps(payload)}\n\n" for payload in payloads), "text/event-stream")


def anthropic(cut_off):
    usage = {"input_tokens": 11, "output_tokens": 1}
    return events(
        {"type": "message_start", "message": {"id": "m", "role": "assistant", "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "Hello."}},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "max_tokens" if cut_off else "end_turn"},
            "usage": {"output_tokens": 5},
        },
        {"type": "message_stop"},
    )


def gemini(cut_off):
    content = {"role": "model", "parts": [{"text": "Hello."}]}
    return events(
        {
            "candidates": [{"content": content, "finishReason": "MAX_TOKENS" if cut_off else "STOP"}],
            "usageMetadata": {"promptTokenCount": 11, "candidatesTokenCount": 5, "totalTokenCount": 16},
        }
    )


def ollama(cut_off):
    def line(text, **more):
        message = {"role": "assistant", "content": text}
        return json.dumps({"model": "m", "created_at": "2025-01-01T00:00:00Z", "message": message, **more})

    ending = {"done_reason": "length" if cut_off else "stop", "prompt_eval_count": 11, "eval_count": 5}
    return Raw(f"{line('Hello.', done=False)}\n{line('', done=True, **ending)}\n", "application/x-ndjson")


def ask(model, answer, monkeypatch, messages=MESSAGES):
    monkeypatch.setenv(f"{model.partition('/')[0].upper()}_API_KEY", "key-for-a-test")
    with Loopback(answer) as server:
        monkeypatch.setenv("OLLAMA_API_BASE", server.url)
        return open_backend(model, api_base=server.url).complete(Request(messages)), server


@pytest.mark.parametrize("cut_off", [False, True])
@pytest.mark.parametrize("provider", [anthropic, gemini, ollama])
def test_a_reply_comes_with_its_tokens_and_how_it_ended(provider, cut_off, monkeypatch):
    reply, _ = ask(f"{provider.__name__}/m", provider(cut_off), monkeypatch)
    assert (reply.text, reply.finish_reason) == ("Hello.", "length" if cut_off else "stop")
    assert (reply.usage.prompt_tokens, reply.usage.completion_tokens) == (11, 5)


@pytest.mark.parametrize(("characters", "context"), [(100, 8192), (50_000, 32_768)])
def test_ollama_gets_the_turns_apart_and_a_context_that_holds_them(characters, context, monkeypatch):
    messages = (*MESSAGES, Message("assistant", "Yes?"), Message("user", "x" * characters))
    _, server = ask("ollama/m", ollama(False), monkeypatch, messages)
    ((path, body),) = [
        sent for sent in zip(server.paths, server.requests, strict=True) if "options" in sent[1]
    ]
    assert [turn["role"] for turn in body["messages"]] == [message.role for message in messages]
    assert (path, body["options"]["num_ctx"]) == ("/api/chat", context)
