"""What users of similar tools have reported. Reports about one back end are tried in its own tests."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest
from click.testing import CliRunner

from ludolog.backends.llama.backend import LlamaBackend
from ludolog.cli import cli
from ludolog.evaluate.answers import Contender
from ludolog.evaluate.bench import BenchPlan, run_bench
from ludolog.evaluate.bench_report import bench_report
from ludolog.files.story_sets.sets import load_story_set
from ludolog.solver import runtime
from tests.loopback import Loopback

ENTRY = """EFG 2 R "Entry" { "Entrant" "Incumbent" }
p "" 1 1 "" { "out" "in" } 0
t "" 1 "" { 0, 2 }
p "" 2 1 "" { "fight" "share" } 0
t "" 2 "" { -1, FIGHT }
t "" 3 "" { 1, 1 }
"""


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def entry_program(folder, fight=-1):
    (folder / "entry.efg").write_text(ENTRY.replace("FIGHT", str(fight)))
    run("convert", folder / "entry.efg", folder / "entry.pl")
    return folder / "entry.pl"


def test_importing_litellm_and_calling_a_server_reaches_only_that_server(monkeypatch):
    script = """
import sys
hosts = set()
def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        hosts.add(host := arguments[1][0] if event == "socket.connect" else arguments[0])
        if host != "127.0.0.1":
            raise OSError("There is no network.")
sys.addaudithook(watch)
from ludolog.backends import Message, Request, open_backend
print(open_backend("gpt-4o", api_base=sys.argv[1]).complete(Request((Message("user", "Hi"),))).text, *hosts)
"""
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    with Loopback("Hello.") as server:
        done = subprocess.run([sys.executable, "-c", script, server.url], capture_output=True, text=True)
    assert done.stdout.split() == ["Hello.", "127.0.0.1"], done.stderr


@pytest.mark.gguf
def test_three_local_models_take_turns_in_one_table(tiny_gguf, solver, tmp_path):
    with tiny_gguf.open("rb") as file:
        (tmp_path / "cut.gguf").write_bytes(file.read(5_000_000))
    (tmp_path / "story.txt").write_text("Two shops open early or late. Each gets 2 if they differ, else 1.")
    loaded = []

    class Brief(LlamaBackend):
        def complete(self, request, **options):
            reply = super().complete(replace(request, max_tokens=2), **options)
            loaded.append([name for name, model in models.items() if model.pid])
            return reply

    paths = {"first": tiny_gguf, "cut": tmp_path / "cut.gguf", "third": tiny_gguf}
    models = {name: Brief(name, path) for name, path in paths.items()}
    plan = BenchPlan([Contender(name, "zero-shot") for name in models], attempts=1)
    bench = run_bench(load_story_set(tmp_path), plan, tmp_path / "run", models.__getitem__, solver)
    rows = bench_report(bench).data["results"]
    assert [(row["model"], row["failed_calls"]) for row in rows] == [("first", 0), ("cut", 1), ("third", 0)]
    assert loaded == [["first"], ["third"]]
    assert not any(model.pid for model in models.values())


def test_one_file_does_not_lend_its_rules_to_the_next(tmp_path):
    whole = entry_program(tmp_path)
    (tmp_path / "part.pl").write_text("initial(s0).")
    done = run("check", whole, tmp_path / "part.pl", whole, "--json")
    assert [file["playable"] for file in json.loads(done.stdout)["files"]] == [True, False, True]


def test_with_no_swipl_and_no_way_to_fetch_it_the_message_says_how(tmp_path, monkeypatch):
    (tmp_path / "janus_swi.py").write_text("raise ImportError('not built')")
    (tmp_path / "rattler.py").write_text("raise OSError('There is no network.')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(runtime, "find_swipl", lambda: None)
    done = run("check", entry_program(tmp_path))
    assert done.exit_code == 2
    assert "could not be fetched: There is no network. Install SWI-Prolog" in done.stderr


@pytest.mark.parametrize(("fight", "payoffs"), [(-1, [["1", "1"]]), (1, [["0", "2"], ["1", "1"]])])
def test_the_entry_game_is_solved_by_subgames(tmp_path, fight, payoffs):
    solution = json.loads(run("solve", entry_program(tmp_path, fight), "--json").stdout)
    assert sorted(found["payoffs"] for found in solution["subgame_perfect"]) == payoffs
