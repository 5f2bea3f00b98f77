"""What users of similar tools have reported. Each case is tried here, or by the tests that `HELD` names."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from ludolog.backends.llama.backend import LlamaBackend
from ludolog.cli import cli
from ludolog.evaluate.answers import Contender
from ludolog.evaluate.bench import BenchPlan, run_bench
from ludolog.evaluate.bench_report import bench_report
from ludolog.files.story_sets.sets import load_story_set
from ludolog.solver import runtime
from tests.helpers import SHARED, needs_shared
from tests.loopback import Loopback

HELD = {
    "litellm 22159": [
        "test_reports.py::test_importing_litellm_and_calling_a_server_reaches_only_that_server",
        "backends/test_library.py::test_the_default_local_model_runs_with_no_connection_and_no_litellm",
        "backends/test_llama.py::test_it_streams_an_answer_and_opens_no_connection",
        "gui/test_application.py::test_start_up_imports_nothing_heavy",
    ],
    "llama-cpp-python 416": [
        "formalize/test_methods.py::test_a_real_model_goes_through_the_papers_method_with_default_settings",
        "backends/test_llama.py::test_a_context_of_512_says_what_the_papers_method_needs",
    ],
    "llama-cpp-python 599": [
        "backends/test_llama.py::test_stopping_before_the_first_token_leaves_the_next_run_working",
        "test_worker.py::test_a_child_that_ignores_a_cancel_is_killed",
    ],
    "gpt4all 2261, 3657": [
        "backends/test_llama.py::test_three_bad_files_get_three_messages",
        "gui/test_formalizing.py::test_bad_model_files_get_their_own_messages_and_edits_stay",
    ],
    "jan 7953": [
        "backends/test_library.py::test_a_folder_gives_each_usable_model_once_and_nothing_is_copied"
    ],
    "lmstudio-bug-tracker 765": ["test_reports.py::test_three_local_models_take_turns_in_one_table"],
    "ollama 3839": [
        "formalize/test_methods.py::test_a_cut_off_reply_is_no_syntax_error",
        "backends/test_providers.py::test_a_reply_comes_with_its_tokens_and_how_it_ended",
    ],
    "pyswip 105": [
        "solver/test_commands.py::test_thirty_files_of_which_one_lacks_a_full_stop",
        "test_reports.py::test_one_file_does_not_lend_its_rules_to_the_next",
    ],
    # `python -m tools.check_wheel` tries the case in which the fetch succeeds.
    "packages-swipy 18": ["test_reports.py::test_with_no_swipl_and_no_way_to_fetch_it_the_message_says_how"],
    "gambit 523": ["test_reports.py::test_the_entry_game_is_solved_by_subgames"],
    "gambit 505": [
        "gui/test_formalizing.py::test_undo_in_an_empty_document_does_nothing",
        "gui/test_formalizing.py::test_story_to_verdict_and_back_to_the_hand_edit",
    ],
}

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


@pytest.mark.parametrize("report", HELD)
def test_the_tests_that_hold_a_report_exist(report):
    for file, name in (test.split("::") for test in HELD[report]):
        assert f"def {name}(" in (Path(__file__).parent / file).read_text("utf-8")


@needs_shared
def test_no_report_is_left_out():
    rows = [line for line in (SHARED / "reports.md").read_text("utf-8").splitlines() if line.startswith("| ")]
    assert {row[2:].partition(":")[0] for row in rows[1:]} == set(HELD)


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
