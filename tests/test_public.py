"""The public interface is a promise. Add to these tables; never change or remove an entry."""

import dataclasses
import inspect
import logging
import os
import pkgutil
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path
from typing import get_args, get_type_hints

import pytest

import ludolog
from tests.loopback import Failure, Loopback

SAMPLES = Path(__file__).parent / "samples"
HONEY = ludolog.example("prisoner_dilemma")

SIGNATURES = {
    "check": "(program, *, story='', parameters=None)",
    "query": "(program, goal, *, limit=1000, parameters=None)",
    "solve": "(program, *, parameters=None, repeated=False)",
    "sweep": "(program, name, start, stop, *, parameters=None)",
    "compare": "(first, second)",
    "load": "(path)",
    "example": "(name)",
    "convert": "(source, target, *, view='auto', plain=False, parameters=None)",
    "Model": "(name, *, api_base=None)",
    "Model.formalize": "(self, story, *, method='auto', attempts=None, seed=None)",
    "Model.revise": "(self, program, words, *, story='')",
    "Model.close": "(self)",
    "Check.outcomes": "(self)",
}
FIELDS = {
    "Project": "program story title",
    "Check": "loads playable diagnostics players outcome_count story_verdict",
    "Diagnostic": "severity code line column message hint",
    "Outcome": "moves payoffs",
    "Answers": "answers complete note",
    "Solution": "players nash subgame_perfect complete note family sequential dominated weakly_dominated "
    "maximin correlated_total correlated_region least_discount explanation plots",
    "Sweep": "thresholds exact complete explanation plots",
    "Belief": "player after probability",
    "Equilibrium": "payoffs pure choices exact regret beliefs kind",
    "Choice": "player after play",
    "Revision": "program check edits rewritten refusal",
    "Comparison": "relation differences certain",
    "Formalization": "program check refusal unsure method attempts prompt_tokens completion_tokens cost "
    "trusted",
}
ERRORS = ["LudologError", "InputError", "TooLargeError", "SetupError", "BackendError"]


def python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_the_names_are_these_and_no_others():
    assert set(ludolog.__all__) == {*(name for name in SIGNATURES if "." not in name), *FIELDS, *ERRORS}
    assert all(issubclass(getattr(ludolog, name), ludolog.LudologError) for name in ERRORS)
    assert all(getattr(ludolog, name).__name__ == name for name in ludolog.__all__)
    assert set(ludolog.__all__) <= set(dir(ludolog)) and not hasattr(ludolog, "Solver")


@pytest.mark.parametrize("name", SIGNATURES)
def test_signatures(name):
    found = ludolog
    for part in name.split("."):
        found = getattr(found, part)
    parameters = inspect.signature(found).parameters.values()
    assert str(inspect.Signature([p.replace(annotation=p.empty) for p in parameters])) == SIGNATURES[name]


@pytest.mark.parametrize("name", FIELDS)
def test_fields(name):
    names = {field.name for field in dataclasses.fields(getattr(ludolog, name))}
    assert {name for name in names if not name.startswith("_")} == set(FIELDS[name].split())


def test_the_manual_names_all_of_it():
    page = (Path(__file__).parents[1] / "docs" / "library.md").read_text("utf-8").replace('"', "'")
    for name, signature in SIGNATURES.items():
        assert name.rpartition(".")[2] + re.sub(r"self(, )?", "", signature) in page
    for name, fields in FIELDS.items():
        row = next(line for line in page.splitlines() if line.startswith(f"| `{name}` |"))
        assert all(f"`{field}`" in row for field in fields.split())
    assert all(f"| `{name}` |" in page for name in ERRORS)


def test_type_checkers_are_told_of_every_name_and_every_word():
    from ludolog.analysis.compare.games import Relation
    from ludolog.formalize import METHODS
    from ludolog.storycheck.results import Verdict

    for_checkers = inspect.getsource(ludolog).partition("if TYPE_CHECKING:")[2].partition("else:")[0]
    assert set(ludolog.__all__) <= set(re.findall(r"\w+", for_checkers))
    assert set(get_args(get_type_hints(ludolog.Model.formalize)["method"])) == set(METHODS)
    assert get_type_hints(ludolog.Check)["story_verdict"] == Verdict
    assert get_type_hints(ludolog.Comparison)["relation"] == Relation


def test_no_submodule_can_replace_a_public_name():
    assert not {module.name for module in pkgutil.iter_modules(ludolog.__path__)} & set(ludolog.__all__)


def test_importing_loads_nothing_and_working_loads_neither_qt_nor_litellm():
    assert python("import sys, ludolog; print(*(m for m in sys.modules if 'ludolog' in m))") == ["ludolog"]
    loaded = python(
        "import sys\nfrom ludolog import *\nhunt = example('stag_hunt')\n"
        "assert check(hunt.program, story=hunt.story).playable and solve(hunt.program).complete\n"
        "print(*sys.modules)"
    )
    assert not {"PySide6", "litellm", "llama_cpp", "janus_swi"} & set(loaded)


def test_a_faulty_program_is_a_result_of_check_and_an_error_elsewhere():
    broken = HONEY.program.replace("payoff(defect, defect, 1, 1).", "")
    check = ludolog.check(broken, story=HONEY.story)
    assert (check.loads, check.playable, check.story_verdict) == (True, False, "unchecked")
    assert [found.code for found in check.diagnostics] == ["missing-payoff"]
    assert (check.players, check.outcome_count, list(check.outcomes())) == ((), 0, [])
    with pytest.raises(ludolog.InputError, match="missing-payoff"):
        ludolog.solve(broken)
    with pytest.raises(ludolog.InputError, match="second program"):
        ludolog.compare(HONEY.program, broken)


def test_outcomes_and_equilibria_are_exact_and_named():
    outcomes = {outcome.moves: outcome.payoffs for outcome in ludolog.check(HONEY.program).outcomes()}
    assert len(outcomes) == 4 and outcomes["cooperate", "defect"] == (0, 5)
    (mixed,) = ludolog.solve(ludolog.example("rock_paper_scissors").program).nash
    assert mixed.choices[0].play == dict.fromkeys(("rock", "paper", "scissors"), Fraction(1, 3))
    poker = ludolog.solve(ludolog.example("kuhn_poker").program)
    assert poker.nash[0].payoffs[0] == Fraction(-1, 18) and not poker.complete and poker.note


def test_queries_say_how_they_ended():
    assert ludolog.query(HONEY.program, "initial(s0)").answers == ({},)
    none = ludolog.query(HONEY.program, "initial(s1)")
    assert none.answers == () and none.complete
    some = ludolog.query(HONEY.program, "game(s0, F)", limit=3)
    assert len(some.answers) == 3 and not some.complete and some.note


def test_a_comparison_says_what_differs():
    found = ludolog.compare(HONEY.program, HONEY.program.replace("defect, 1, 1", "defect, 2, 2"))
    assert (found.relation, found.certain) == ("same_order", True)
    assert len(found.differences) == 1 and "(2, 2)" in found.differences[0]


def test_converting_keeps_the_game_and_the_story(tmp_path):
    source = ludolog.load(SAMPLES / "project-v1.ludolog")
    for suffix in (".efg", ".nfg", ".ludolog"):
        ludolog.convert(SAMPLES / "project-v1.ludolog", tmp_path / f"game{suffix}")
        back = ludolog.load(str(tmp_path / f"game{suffix}"))
        assert back.story == source.story and ludolog.compare(source.program, back.program).relation == "same"
    with pytest.raises(ludolog.InputError, match="over itself"):
        ludolog.convert(tmp_path / "game.efg", tmp_path / "game.efg")
    ludolog.convert(SAMPLES / "signal.efg", tmp_path / "tree.svg", view="tree", plain=True)
    assert "<svg" in (tmp_path / "tree.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: ludolog.check("games/My Game.PL"), "ludolog.load"),
        (lambda: ludolog.solve(Path("game.pl")), "ludolog.load"),
        (lambda: ludolog.solve(HONEY), "not a Project"),
        (lambda: ludolog.check(HONEY.program, story="story.txt"), "read_text"),
        (lambda: ludolog.query(HONEY.program, "game(s0, "), "yntax"),
        (lambda: ludolog.query(HONEY.program, None), "Prolog text"),
        (lambda: ludolog.query(HONEY.program, "true", limit=0), "from 1"),
        (lambda: ludolog.load("absent.pl"), "Cannot read"),
        (lambda: ludolog.example("absent"), "stag_hunt"),
        (lambda: ludolog.convert("a.pl", "b.png"), "ludolog convert"),
        (lambda: ludolog.convert("a.pl", "b.svg", view="side"), "matrix"),
        (lambda: ludolog.Model(" "), "Name a model"),
    ],
)
def test_slips_name_the_way_out(call, words):
    with pytest.raises(ludolog.InputError, match=words):
        call()


def test_a_model_gives_a_checked_program_a_refusal_or_an_error():
    swapped = HONEY.program.replace("cooperate, defect, 0, 5", "cooperate, defect, 5, 0")
    answers = ["Hello.", f"```prolog\n{swapped}```", "NO GAME: it is a recipe.", Failure(401)]
    with Loopback(answers) as server, ludolog.Model("openai/test", api_base=server.url) as model:
        result = model.formalize(HONEY.story)
        assert (result.method, result.attempts, result.refusal) == ("guided", 2, None)
        assert result.check.playable and result.check.story_verdict == "disagrees" and result.prompt_tokens
        refused = model.formalize("Boil the rice.")
        assert "recipe" in refused.refusal and not refused.program and not refused.check.loads
        with pytest.raises(ludolog.BackendError):
            model.formalize(HONEY.story)


def test_a_model_changes_a_game_as_words_ask():
    answers = ["replace_number(5, 7)", "cannot()"]
    with Loopback(answers) as server, ludolog.Model("openai/test", api_base=server.url) as model:
        changed = model.revise(HONEY.program, "The 5 should be 7")
        assert [outcome.payoffs for outcome in changed.check.outcomes()][1] == (0, 7) and not changed.refusal
        refused = model.revise(HONEY.program, "Who wins?")
        assert refused.program == HONEY.program and "no edit" in refused.refusal


def test_notices_go_to_the_log(home, caplog):
    (home / "config").mkdir()
    (home / "config" / "settings.toml").write_text("[damaged")
    with caplog.at_level(logging.WARNING, "ludolog"), Loopback() as server:
        ludolog.Model("openai/test", api_base=server.url).close()
    assert "settings" in caplog.text


def test_threads_each_get_their_own_answer():
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda n: ludolog.query(f"n({n}).", "n(N)").answers[0]["N"], range(12)))
    assert found == list(map(str, range(12)))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system does not fork")
def test_a_forked_process_gets_a_solver_of_its_own():
    code = """
import multiprocessing, ludolog, psutil
def ask(n):
    return ludolog.query(f"n({n}).", "n(N)").answers[0]["N"]
ask(0)
before = psutil.Process().children()
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(*pool.map_async(ask, [1, 2]).get(60), ask(3), all(child.is_running() for child in before))
"""
    assert python(code) == ["1", "2", "3", "True"]
