"""A report says what really ran, and holds what is needed to repeat it."""

import csv
import hashlib
import io
import json
import shlex
from dataclasses import asdict, replace

import pytest
from click.testing import CliRunner

from ludolog import __version__
from ludolog.analysis.compare.alignment import aligned, same_history
from ludolog.analysis.compare.games import compare_games
from ludolog.backends.description import describe_backend
from ludolog.backends.llama.backend import LlamaBackend
from ludolog.backends.protocol import Reply, Usage
from ludolog.cli import cli
from ludolog.evaluate import answers
from ludolog.evaluate.agreement import agreement
from ludolog.evaluate.answers import Question
from ludolog.evaluate.bench import BenchPlan, run_bench
from ludolog.evaluate.bench_report import bench_report
from ludolog.evaluate.contenders import Contender, OpenedOnce, with_one_method
from ludolog.files.story_sets.sets import StorySet, load_story_set
from ludolog.formalize import FormalizeResult
from ludolog.formalize.extract import extract
from ludolog.game import as_matrix
from ludolog.game.nested import game_from_label
from ludolog.records import RunRecord
from ludolog.reports.exports import report_csv, report_html, report_json, report_markdown
from ludolog.runs.runner import run_trials
from ludolog.tasks import NEVER
from tests.backends.gguf_files import write_gguf
from tests.evaluate.answering import STORIES, right, scripted, served
from tests.helpers import ScriptedBackend, matrix
from tests.loopback import Failure, Loopback

SET = StorySet("test", "test", [story for story in STORIES.values() if story.fields["kind"] == "2x2"][:2])


def report_of(contenders, backends, folder, solver):
    return bench_report(run_bench(SET, BenchPlan(contenders, attempts=1), folder, backends.get, solver))


def test_auto_is_one_method_for_all_and_a_chosen_method_stays():
    backends = OpenedOnce({"small": ScriptedBackend([], local=True), "large": ScriptedBackend([])}.get)
    mixed = [Contender("small"), Contender("large"), Contender("large", "paper")]
    assert [who.method for who in with_one_method(mixed, backends)] == ["guided", "guided", "paper"]
    assert with_one_method([Contender("large")], backends) == [Contender("large", "repair")]


def test_every_export_names_the_method_that_ran_and_the_answers_without_a_model(
    tmp_path, solver, monkeypatch
):
    formalize = answers.formalize

    def by_code_or_by_repair(text, backend, solver, **options):
        if backend.local and text == SET.stories[0].text:
            program = extract(right(SET.stories[0])).program
            return FormalizeResult(program, solver.check(program), "guided")
        return formalize(text, backend, solver, **{**options, "method": "repair"})

    monkeypatch.setattr(answers, "formalize", by_code_or_by_repair)
    backends = {
        name: ScriptedBackend(scripted(right), name, local=name == "small") for name in ("small", "large")
    }
    report = report_of([Contender("small"), Contender("large")], backends, tmp_path, solver)
    assert [
        (r["method"], r["methods_used"], r["answered_without_model"]) for r in report.data["results"]
    ] == [
        ("guided", {"guided": 1, "repair": 1}, 1),
        ("repair", {"repair": 2}, 0),
    ]
    title = "small, guided (1 by repair, 1 without a model)"
    assert report_html(report).count(f">{title}</text>") == 2
    assert all(title in table.header for table in report.tables[:2])
    assert any(line.startswith("The methods differ: small ran guided and repair") for line in report.summary)
    rows = list(csv.DictReader(io.StringIO(report_csv(report))))
    assert [(row["method"], row["without_model"]) for row in rows[:2]] == [
        ("guided", "True"),
        ("repair", "False"),
    ]
    assert not any(
        "auto" in write(report).split("</style>")[-1] for write in (report_json, report_markdown, report_html)
    )


def test_an_answer_by_the_rules_is_never_the_models():
    assert answers.is_without_model("rules", asked_model=True)
    assert not answers.is_without_model("guided", asked_model=True)


def test_a_limit_is_not_the_models_error_but_a_loop_is(tmp_path, solver):
    texts = {
        "long": "```prolog\ninitial(s0).\nlegal(",
        "looping": "```prolog\n" + "initial(s0).\n" * 200 + "initial(",
    }
    backends = {n: ScriptedBackend([Reply(text, "length", Usage(), n)] * 2, n) for n, text in texts.items()}
    report = report_of([Contender(name, "paper") for name in texts], backends, tmp_path, solver)
    assert [(r["cut_off"], r["errors"]) for r in report.data["results"]] == [
        (2, {"cut off": 2}),
        (0, {"repeats itself": 2}),
    ]
    assert [rate.total for rate in report.tables[0].rows[-1][1:]] == [0, 2]


def test_a_run_from_before_methods_were_resolved_is_resumed_without_a_call(tmp_path, solver):
    plan = BenchPlan([Contender("m")], attempts=1)
    with RunRecord(tmp_path / "run.jsonl") as record:
        record.append({"type": "plan", "set": "test", "plan": asdict(plan)})
    trials = [
        Question(story.id, story.text, Contender("m"), attempts=1).trial(solver) for story in SET.stories
    ]
    run_trials(trials, tmp_path, lambda name: ScriptedBackend(scripted(right), name))
    (result,) = report_of(plan.contenders, {"m": ScriptedBackend([], "m")}, tmp_path, solver).data["results"]
    assert (result["method"], result["correct"]) == ("repair", 2)


def test_the_reports_own_command_repeats_the_run_and_other_settings_cannot_mix_in(tmp_path):
    def answer(body):
        has_system = body["messages"][0]["role"] == "system"
        return Failure(400, "System role not supported") if has_system else served(right)(body)

    def run(*words):
        return CliRunner().invoke(cli, [*words, "--json"])

    with Loopback(answer) as server:
        CliRunner().invoke(cli, ["models", "set", "openai/m", "--temperature", "0.4", "--no-thinking"])
        command = [
            "bench",
            "varied",
            "--limit",
            "1",
            "--seed",
            "5",
            "--method",
            "repair",
            "--model",
            "openai/m",
        ]
        command += ["--api-base", server.url, "--out", str(tmp_path)]
        first = json.loads(run(*command).stdout)
        CliRunner().invoke(cli, ["models", "set", "openai/m", "--reset"])
        refused = run(*command)
        (repeat,) = first["conditions"]["commands"]
        second = json.loads(run(*shlex.split(repeat)[1:]).stdout)
    assert (refused.exit_code, "other sampling settings" in refused.output) == (2, True)
    assert (second, server.requests[:2]) == (first, server.requests[2:])
    facts = first["results"][0]["conditions"]
    assert (facts["answering_model"], facts["temperature"], facts["thinking"]) == (["m"], [0.4], False)
    assert first["conditions"]["ludolog"] == __version__
    page = (tmp_path / "report.html").read_text("utf-8")
    assert all(text in page for text in (first["conditions"]["set_sha256"], *facts["adjustments"]))


def test_the_sets_hash_changes_with_a_label(tmp_path, solver):
    relabelled = replace(SET.stories[0], fields={**SET.stories[0].fields, "players": ["x", "y"]})
    hashes = set()
    for stories in (SET.stories, SET.stories, [relabelled, SET.stories[1]]):
        backend = ScriptedBackend(scripted(right), "m")
        plan = BenchPlan([Contender("m", "repair")])
        bench = run_bench(replace(SET, stories=stories), plan, tmp_path, {"m": backend}.get, solver)
        hashes.add(bench_report(bench).data["conditions"]["set_sha256"])
    assert len(hashes) == 2


def test_a_local_model_is_known_by_its_files_hash_and_quantization(tmp_path):
    path = write_gguf(tmp_path / "m.gguf")
    for _ in range(2):
        facts = describe_backend(LlamaBackend("m", path), NEVER)
        assert (facts["sha256"], facts["quantization"]) == (
            hashlib.sha256(path.read_bytes()).hexdigest(),
            "Q4_K_M",
        )
        path.write_bytes(path.read_bytes() + b"\0")


ORIGINAL = matrix([[(3, 4), (0, 5)], [(6, 1), (2, 2)]], (("up", "down"), ("left", "right"))).to_game()
TURNED = matrix(
    [[(2, 2), (5, 0)], [(1, 6), (4, 9)]], (("right", "left"), ("down", "up")), ("Bo", "Ann")
).to_game()


def test_a_matrix_is_turned_and_reordered_to_match_and_a_cell_is_found_again():
    shown = aligned(TURNED, ORIGINAL)
    assert as_matrix(shown) == replace(
        as_matrix(ORIGINAL), payoffs={**as_matrix(ORIGINAL).payoffs, (0, 0): (9, 4)}
    )
    assert same_history((0, 0), shown, TURNED) == (1, 1)


@pytest.mark.parametrize("story", load_story_set("chance").stories, ids=lambda story: story.id)
def test_a_tree_written_backwards_is_put_back_in_order(story):
    def backwards(node):
        if isinstance(node, list):
            return node
        if "chance" in node:
            return {"chance": {name: [p, backwards(n)] for name, (p, n) in reversed(node["chance"].items())}}
        return {**node, "moves": {name: backwards(child) for name, child in reversed(node["moves"].items())}}

    game, other = (
        game_from_label(story.fields),
        game_from_label({**story.fields, "tree": backwards(story.fields["tree"])}),
    )
    assert compare_games(game, other).relation == "same"
    assert list(aligned(other, game).outcomes()) == list(game.outcomes())


def test_many_samples_of_one_back_end_do_not_outvote_two_others():
    games = dict(enumerate([TURNED, TURNED, TURNED, ORIGINAL, ORIGINAL]))
    found = agreement(games, ["a", "a", "a", "b", "c"])
    assert (found.groups, found.has_majority, found.disputed[0]) == ([[3, 4], [0, 1, 2]], True, {(0, 0)})
    assert not agreement(games, ["a", "a", "a", "b", "b"]).has_majority
