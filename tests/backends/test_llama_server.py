"""The commands, through llama.cpp's own `llama-server` with the 135M model, on the loopback address."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx
import pytest
from click.testing import CliRunner

from ludolog.cli import cli
from ludolog.records import read_entries

pytestmark = pytest.mark.gguf
# The server reads few tokens a second, so the stories and the method's prompt are the shortest there are.
STORY = (
    "Ann and Bo each go left or right. If they go the same way, each gets {} points. If not, each gets 0. "
)
SHORT = ("--attempts", 1, "--method", "zero-shot")


@contextmanager
def llama_server(model, *options):
    program = shutil.which(os.environ.get("LUDOLOG_LLAMA_SERVER", "llama-server"))
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("llama-server is not installed")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    address = f"http://127.0.0.1:{port}"
    command = [program, "-m", model, "--alias", "tiny", "--host", "127.0.0.1", "--port", str(port), "-t", "1"]
    command += ["--flash-attn", "off", "--no-warmup"]
    with subprocess.Popen(
        [*command, *options], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as server:
        try:
            for _ in range(1200):
                assert server.poll() is None, "llama-server stopped"
                with suppress(httpx.HTTPError):
                    if httpx.get(f"{address}/health", trust_env=False).is_success:
                        break
                time.sleep(0.1)
            yield address
        finally:
            server.kill()


@pytest.fixture(scope="module")
def served(tiny_gguf):
    """Two slots, each with a context of 4,096 tokens."""
    with llama_server(tiny_gguf, "-c", "8192", "-np", "2") as address:
        yield address


@pytest.fixture(scope="module")
def cramped(tiny_gguf):
    """Two slots that share 512 tokens."""
    with llama_server(tiny_gguf, "-c", "512", "-np", "2", "--kv-unified") as address:
        yield address


def run(*words):
    result = CliRunner().invoke(cli, list(map(str, words)), catch_exceptions=False)
    return result.exit_code, json.loads(
        result.stdout
    ) if "--json" in words and result.stdout else result.output


def bench(address, folder, copies=1):
    stories = folder / "set.jsonl"
    stories.write_text("".join(json.dumps({"text": STORY.format(n) * copies}) + "\n" for n in (3, 4)))
    model = ("--model", "openai/tiny", "--api-base", address, "--max-tokens", 8)
    status, printed = run("bench", stories, *model, *SHORT, "--concurrency", 2, "--out", folder, "--json")
    return status, printed["results"][0]


def test_the_server_is_added_tested_and_formalizes(served, tmp_path):
    assert run("models", "add-server", "lab", "--api-base", served)[0] == 0
    status, printed = run("models", "test", "lab", "--json")
    assert (status, printed["answering_model"]) == (0, "tiny")
    run("models", "set", "lab", "--max-tokens", 8)
    (tmp_path / "story.txt").write_text(STORY.format(2))
    status, printed = run("formalize", tmp_path / "story.txt", "--model", "lab", *SHORT, "--json")
    assert status in (0, 1)  # so small a model may well write no game
    assert printed["usage"]["completion_tokens"] > 0


def test_a_concurrent_bench_gets_every_reply(served, tmp_path):
    status, result = bench(served, tmp_path)
    assert (status, result["failed_calls"], result["methods_used"]) == (0, 0, {"zero-shot": 2})
    assert result["conditions"]["answering_model"] == ["tiny"]


def test_calls_that_overflow_a_shared_context_together_succeed_in_turn(cramped, tmp_path):
    status, result = bench(cramped, tmp_path, copies=3)
    assert (status, result["failed_calls"]) == (0, 0)


def test_a_prompt_that_cannot_fit_is_one_failed_call_and_no_wrong_answer(cramped, tmp_path):
    status, result = bench(cramped, tmp_path, copies=20)
    assert (status, result["failed_calls"], result["methods_used"]) == (3, 2, {})
    assert [call["error_kind"] for call in read_entries(tmp_path / "run.jsonl", "call")] == ["context"] * 2
