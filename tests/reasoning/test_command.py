"""ludolog reason, its run record and its report."""

import json

from click.testing import CliRunner

from ludolog.cli import cli
from ludolog.errors import BackendError
from ludolog.evaluate.reasoning import ReasoningPlan, run_reasoning
from ludolog.evaluate.reasoning_report import reasoning_report
from tests.helpers import ScriptedBackend
from tests.loopback import Failure, Loopback, last_message


def reason(*arguments):
    return CliRunner().invoke(cli, ["reason", *map(str, arguments)])


def results(outcome):
    assert outcome.exit_code == 0, outcome.output
    return json.loads(outcome.stdout)["results"]


def test_exact_gets_every_suite_right():
    rows = results(reason("--suite", "all", "--model", "exact", "--limit", 2, "--json"))
    assert [(row["total"], row["correct"]) for row in rows] == [(2, 2)] * 9


def test_suites_go_by_number_or_name(tmp_path):
    (row,) = results(reason("--suite", 1, "--suite", "Simultaneous", "--model", "exact", "--json"))
    assert (row["suite"], row["total"], row["correct"]) == ("simultaneous", 35, 35)
    outcome = reason(
        "--suite", "broker", "--suite", "negotiator", "--model", "exact", "--limit", 2, "--out", tmp_path
    )
    assert "points from the fairest split" in outcome.stdout and "Negotiator" in outcome.stdout
    assert (tmp_path / "report.html").exists()


def test_bad_usage_names_the_way_out():
    unknown = reason("--suite", "10", "--model", "exact")
    assert unknown.exit_code == 2 and "hidden-state" in unknown.stderr
    unsuited = reason("--suite", "broker", "--model", "openai/test", "--method", "zero-shot")
    assert unsuited.exit_code == 2 and "two-shot" in unsuited.stderr


def test_a_hosted_run_resumes_from_its_record(tmp_path):
    def first_move(body):
        return "Answer: " + last_message(body).rpartition(": ")[2].split()[0]

    with Loopback(first_move) as server:
        common = ["--suite", 2, "--model", "openai/test", "--api-base", server.url, "--method", "two-shot"]
        results(reason(*common, "--out", tmp_path, "--limit", 3, "--json"))
        (row,) = results(reason(*common, "--out", tmp_path, "--limit", 8, "--json"))
    assert len(server.requests) == row["total"] == 8
    assert 0 < row["correct"] < 8 and row["chance"] == 0.5 and row["no_answer"] == 0


def test_a_server_that_fails_gives_status_three():
    with Loopback([Failure(401)]) as server:
        outcome = reason(
            "--suite", 1, "--model", "openai/test", "--api-base", server.url, "--limit", 2, "--json"
        )
    assert outcome.exit_code == 3
    assert json.loads(outcome.stdout)["results"][0]["failed_calls"] == 2


def test_no_answer_is_wrong_and_a_failed_call_is_counted_apart(tmp_path):
    backend = ScriptedBackend(["Hm.", BackendError("down"), "Hm.", "Hm.", "Hm.", "Hm."], local=True)
    plan = ReasoningPlan(["sequential"], ["scripted"], ["compiled", "two-shot"], limit=3)
    report = reasoning_report(run_reasoning(plan, tmp_path, lambda _: backend).results())
    row = report.data["results"][0]
    assert (row["total"], row["correct"], row["no_answer"], row["failed_calls"]) == (3, 0, 2, 1)
    accuracy, paired = report.tables
    assert accuracy.rows[0][3].total == paired.rows[0][2] == 2
    assert "no answer" in report.blocks[-1].cases[0].summary
