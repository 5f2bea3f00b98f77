"""The manual is true: its examples run, its games play, its commands exist, and its links lead somewhere."""

import json
import re
import shlex
import tomllib
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import ludolog
from ludolog.cli import cli
from ludolog.settings import load_settings, settings_path
from tests.loopback import Loopback
from tools import cli_reference

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
SERVER_IN_EXAMPLES = "http://localhost:8080/v1"

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(*languages):
    return [
        pytest.param(found[2], id=f"{page.name}:{text.count(chr(10), 0, found.start()) + 1}")
        for page in PAGES
        for text in [page.read_text("utf-8")]
        for found in FENCE.finditer(text)
        if found[1] in languages
    ]


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


def links(page):
    return re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples_run(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Loopback(f"```prolog\n{ludolog.example('prisoner_dilemma').program}```") as server:
        exec(compile(code.replace(SERVER_IN_EXAMPLES, server.url), "example", "exec"), {})
    assert bool(server.requests) == (SERVER_IN_EXAMPLES in code)


@each_page
def test_python_examples_are_public_or_say_that_they_are_not(page):
    for language, code in FENCE.findall(page.read_text("utf-8")):
        if language == "python" and re.search(r"(from|import) ludolog\.", code):
            assert "# Internal" in code, "Use the names in docs/library.md, or add `# Internal`"


@pytest.mark.parametrize("program", blocks("prolog"))
def test_prolog_examples_play_or_at_least_load(program):
    if not program.rstrip().endswith("."):
        assert ludolog.query(ludolog.example("prisoner_dilemma").program, program).answers
        return
    check = ludolog.check(program)
    is_whole_game = re.search(r"^initial\(", program, re.MULTILINE)
    assert (check.playable and not check.diagnostics) if is_whole_game else check.loads, check.diagnostics


@pytest.mark.parametrize("text", blocks("json"))
def test_json_examples_parse_and_projects_open(text, tmp_path):
    content = json.loads(text)
    assert content
    if content.get("format") == "ludolog-project":
        (tmp_path / "shown.ludolog").write_text(text, "utf-8")
        assert ludolog.load(tmp_path / "shown.ludolog").story == content["story"]


@pytest.mark.parametrize("text", blocks("toml"))
def test_settings_examples_load_without_complaint(text):
    settings_path().parent.mkdir(parents=True)
    settings_path().write_text(text, "utf-8")
    notices = []
    assert len(load_settings(notices.append).backends) == len(tomllib.loads(text).get("backends", ()))
    assert not notices


@each_page
def test_commands_and_options_that_are_shown_exist(page):
    text = page.read_text("utf-8")
    lines = [line for _, code in FENCE.findall(text) for line in code.splitlines()]
    for line in lines + re.findall(r"`([^`\n]+)`", prose(page)):
        if not (shown := re.match(r"(?:\$ )?(?:ludolog|\./run) (?!test|setup|bundle)([a-z].*)", line)):
            continue
        command, words = cli, shlex.split(shown[1], comments=True)
        while isinstance(command, click.Group) and words:
            command = command.get_command(click.Context(command), words.pop(0))
            assert command, line
        known = {"-h", "--help", *(name for parameter in command.params for name in parameter.opts)}
        assert {word.strip("[]") for word in words if re.match(r"\[?--?[a-z]", word)} <= known, line


def test_the_query_that_is_shown_prints_what_is_shown(tmp_path, monkeypatch):
    shown = dict(reversed(FENCE.findall((ROOT / "docs" / "language.md").read_text("utf-8"))))
    command, _, output = shown["console"].partition("\n")
    monkeypatch.chdir(tmp_path)
    Path("hunt.pl").write_text(shown["prolog"], "utf-8")
    assert CliRunner().invoke(cli, shlex.split(command)[2:]).stdout == output


@each_page
def test_links_and_anchors_resolve(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@each_page
def test_modules_that_are_shown_being_run_exist(page):
    for module in re.findall(
        r"python -m ((?:ludolog|tools|benchmarks)\.[a-z][\w.]*\w)", page.read_text("utf-8")
    ):
        assert (ROOT / f"{module.replace('.', '/')}.py").is_file(), module


def test_the_readme_leads_to_every_page():
    assert {ROOT / link.partition("#")[0] for link in links(PAGES[0])} >= set(PAGES[1:])


def test_the_command_line_reference_is_current():
    written = cli_reference.PAGE.read_text("utf-8")
    assert written == cli_reference.reference(), "Run `python -m tools.cli_reference`"
