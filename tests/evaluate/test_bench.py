import csv
import json
import re
import subprocess
import sys
import threading
from dataclasses import replace

import pytest
from click.testing import CliRunner

from ludolog.backends.protocol import Reply, Usage
from ludolog.cli import cli
from ludolog.errors import BackendError, InputError
from ludolog.evaluate import answers, marking
from ludolog.evaluate.bench import BenchPlan, rescore, run_bench
from ludolog.evaluate.bench_report import bench_report
from ludolog.evaluate.contenders import Contender
from ludolog.files.story_sets.sets import Story, StorySet, load_story_set
from ludolog.formalize.draft import Draft
from ludolog.reports.exports import report_html
from ludolog.reports.stats import Rate
from ludolog.solver import Solver
from ludolog.storycheck import Finding, StoryCheck
from tests.evaluate.answering import STORIES, one_cell_wrong, program_for, right, scripted, served
from tests.helpers import ScriptedBackend
from tests.loopback import Failure, Loopback

NUMERIC = [story for story in STORIES.values() if story.fields["kind"] == "2x2"]


@pytest.fixture(scope="module")
def solver():
    with Solver() as solver:
        yield solver


@pytest.fixture
def bench(tmp_path, solver):
    def run(stories, models, method="repair", **plan):
        run.backends = {name: ScriptedBackend(scripted(answer), name) for name, answer in models.items()}
        planned = BenchPlan([Contender(name, method) for name in models], attempts=1, **plan)
        return run_bench(StorySet("test", "test", stories), planned, tmp_path, run.backends.get, solver)

    return run


def rows(report, title):
    return {row[0]: row[1:] for row in next(t for t in report.tables if t.title.startswith(title)).rows}


def counts(cells):
    return [(rate.successes, rate.total) for rate in cells]


def write_set(path, stories):
    path.write_text("".join(json.dumps(story.fields) + "\n" for story in stories))
    return str(path)


def test_right_programs_for_every_varied_story_are_all_correct(bench):
    marked = bench(load_story_set("varied").stories, {"m": right})
    assert [(mark.story.id, mark.error) for mark in marked.marks if not mark.correct] == []
    assert counts(rows(bench_report(marked), "Correct, by kind")["refuse"]) == [(3, 3)]


def test_right_programs_for_every_story_with_chance_are_correct_and_for_no_other(bench):
    stories = load_story_set("chance").stories
    after = dict(zip((story.id for story in stories), [*stories[1:], stories[0]], strict=True))
    marked = bench(stories, {"right": right, "wrong": lambda story: right(after[story.id])})
    totals = bench_report(marked).data["results"]
    assert [(found["playable"], found["correct"]) for found in totals] == [(22, 22), (22, 0)]


def test_each_level_has_its_own_denominator(bench):
    replies = [
        lambda _: BackendError("Down."),
        lambda _: "NO GAME: I see none.",
        lambda _: "Hello.",
        lambda story: Reply(program_for(story)[:300], "length", Usage(), "m"),
        lambda story: program_for(story).replace("initial(s0).", "initial(s0"),
        lambda _: "```prolog\ninitial(s0).\n```",
        one_cell_wrong,
        right,
    ]
    marked = bench(NUMERIC[:8], {"m": lambda story: replies[NUMERIC.index(story)](story)})
    assert [mark.error for mark in marked.marks] == [
        *("call failed", "refused a game", "no program", "cut off"),
        *("does not load", "not playable", "wrong payoffs", None),
    ]
    report = bench_report(marked)
    levels = [counts(cells)[0] for cells in rows(report, "Levels").values()]
    assert levels == [(1, 8), (1, 8), (1, 6), (4, 5), (3, 4), (2, 3), (1, 2), (1, 6)]
    assert "Counted as wrong, they would make its rate 12%" in report.summary[-1]
    totals = report.data["results"][0]
    assert [totals[key] for key in ("total", "loads", "playable", "correct", "failed_calls")] == [
        8,
        3,
        2,
        1,
        1,
    ]
    assert re.findall("<mark>(.*?)</mark>", report_html(report)) == ["(-999, 15)"]


@pytest.mark.parametrize(
    ("reply", "correct"),
    [
        ("MISSING: what both get.", True),
        ("Sorry, this text doesn't describe a game.", True),
        ("The payoffs for pickup are never given.", True),
        (re.sub(r"(?m)^payoff\(confess, ?confess.*\n", "", program_for(NUMERIC[0])), True),
        ("Hello.", False),
        ("```prolog\ninitial(s0\n```", False),
        (program_for(NUMERIC[0]), False),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_refusal_needs_a_stated_reason(bench, reply, correct):
    assert bench([STORIES["refuse_florists_missing"]], {"m": lambda _: reply}).marks[0].correct is correct


def test_the_papers_table_ambiguity_and_paired_differences(bench):
    def numbers_only(story):
        return right(story) if story.fields["numeric"] else "Hello."

    report = bench_report(bench(load_story_set("families").stories[:10], {"a": right, "b": numbers_only}))
    table = {name: counts(cells) for name, cells in rows(report, "Correct, by wording").items()}
    assert table["Standard, with numbers"] == [(2, 2), (2, 2)]
    assert table["Disguised, without numbers"] == [(3, 3), (0, 3)]
    assert counts(rows(report, "Correct, by how clear")["Ambiguous"]) == [(1, 1), (0, 1)]
    _, gap, stories, better, worse, p = rows(report, "Paired")["a, repair"]
    assert (gap.value, stories, better, worse, p) == (0.5, 10, 5, 0, 1 / 16)


def test_without_labels_there_is_playability_and_agreement_but_nothing_correct(bench):
    stories = [Story(story.id, story.text, {}) for story in NUMERIC[:2]]
    second = {NUMERIC[0].id: right, NUMERIC[1].id: one_cell_wrong}
    report = bench_report(bench(stories, {"a": right, "b": lambda story: second[story.id](story)}))
    assert [(totals["playable"], totals["correct"]) for totals in report.data["results"]] == [(2, None)] * 2
    assert counts(rows(report, "Agreement")["a, repair"][1:]) == [(1, 2), (1, 2)]
    assert "Correct" not in report_html(report)


def test_samples_have_their_own_seeds_and_do_not_narrow_the_interval(bench):
    report = bench_report(bench(NUMERIC[:4], {"m": right}, repeats=3, seed=7, limit=2))
    requests = bench.backends["m"].requests
    assert sorted(request.seed for request in requests) == [7, 7, 8, 8, 9, 9]
    assert all(request.temperature > 0 for request in requests)
    assert rows(report, "Levels")["Correct, of all answers"] == [Rate(6, 6, independent=2)]


def test_a_mended_label_is_scored_again_with_no_call(bench, tmp_path, solver):
    mislabelled = replace(NUMERIC[0], fields={**NUMERIC[1].fields, "text": NUMERIC[0].text})
    assert not bench([mislabelled], {"m": right}).marks[0].correct
    assert rescore(StorySet("test", "test", NUMERIC[:1]), tmp_path, solver).marks[0].correct
    with pytest.raises(InputError, match="no answer to these stories"):
        rescore(StorySet("other", "other", NUMERIC[1:2]), tmp_path, solver)


def test_wrong_games_that_came_with_no_warning_are_counted(bench, monkeypatch):
    formalize = answers.formalize
    sure_and_right, unsure, flagged = NUMERIC[0], NUMERIC[2], NUMERIC[3]
    unnoticed = replace(NUMERIC[6], fields={**NUMERIC[6].fields, "payoffs": NUMERIC[0].fields["payoffs"]})

    def with_draft(text, *args, **options):
        answer = formalize(text, *args, **options)
        return replace(answer, draft=Draft(answer.game, doubts=("Who plays?",) * (text == unsure.text)))

    def check_story(text, game, cancel):
        return StoryCheck("partly", "", (Finding("story-sign", "A sign."),) * (text == flagged.text))

    monkeypatch.setattr(marking, "check_story", check_story)
    monkeypatch.setattr(answers, "formalize", with_draft)
    models = {"m": lambda story: one_cell_wrong(story) if story is flagged else right(story)}
    report = bench_report(bench([sure_and_right, unsure, flagged, unnoticed], models))
    assert [counts(cells) for cells in rows(report, "Wrong without").values()] == [[(1, 2)], [(1, 2)]]


def test_the_command_runs_two_methods_through_litellm_and_keeps_no_key(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret-key")
    down = [NUMERIC[2]]
    answer = served(lambda story: Failure(400, "no: sk-very-secret-key") if story in down else right(story))
    with Loopback(answer) as server:
        command = ["bench", write_set(tmp_path / "set.jsonl", NUMERIC[:3]), "--out", str(tmp_path / "out")]
        online = [
            *command,
            "--model",
            "openai/m",
            "--api-base",
            server.url,
            "--method",
            "paper",
            "--method",
            "repair",
        ]
        first = CliRunner().invoke(cli, [*online, "--json"])
        assert first.exit_code == 0, first.output
        results = json.loads(first.stdout)["results"]
        assert [(r["model"], r["method"], r["total"], r["correct"], r["failed_calls"]) for r in results] == [
            ("openai/m", method, 3, 2, 1) for method in ("paper", "repair")
        ]
        assert not any(b"very-secret" in file.read_bytes() for file in (tmp_path / "out").iterdir())
        down.clear()
        server.requests.clear()
        assert "3/3 = 100%" in CliRunner().invoke(cli, online).stdout
        assert len(server.requests) == 2
    offline = CliRunner().invoke(cli, [*command, "--rescore", "--json"])
    assert [result["correct"] for result in json.loads(offline.stdout)["results"]] == [3, 3]
    with (tmp_path / "out" / "report.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["correct"] for row in csv.DictReader(file)] == ["True"] * 6


def test_exit_statuses(tmp_path):
    assert CliRunner().invoke(cli, ["bench", "nowhere", "--model", "m"]).exit_code == 2
    assert CliRunner().invoke(cli, ["bench", "varied", "--rescore", "--out", str(tmp_path)]).exit_code == 2
    with Loopback(Failure(401)) as server:
        options = ["--limit", "2", "--model", "openai/m", "--api-base", server.url, "--json"]
        result = CliRunner().invoke(cli, ["bench", "varied", *options])
    assert (result.exit_code, json.loads(result.stdout)["results"][0]["failed_calls"]) == (3, 2)


def test_a_killed_run_resumes_without_repeating_a_finished_call(tmp_path):
    reached, killed = threading.Event(), threading.Event()

    def hang_at_the_third(story):
        if story is NUMERIC[2]:
            reached.set()
            killed.wait(120)
        return right(story)

    with Loopback(served(hang_at_the_third)) as server:
        command = ["bench", write_set(tmp_path / "set.jsonl", NUMERIC[:4]), "--out", str(tmp_path), "--json"]
        command += [
            "--model",
            "openai/m",
            "--api-base",
            server.url,
            "--concurrency",
            "1",
            "--method",
            "repair",
        ]
        with subprocess.Popen([sys.executable, "-m", "ludolog", *command]) as process:
            reached.wait(120)
            process.kill()
        killed.set()
        assert len(server.requests) == 3
        assert json.loads(CliRunner().invoke(cli, command).stdout)["results"][0]["correct"] == 4
        assert len(server.requests) == 5
