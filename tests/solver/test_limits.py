"""Programs that loop, grow or reach outside, and a worker that dies."""

import subprocess
import sys
import threading

import psutil
import pytest

from ludolog.errors import Cancelled, SetupError
from ludolog.solver import Solver, engine
from ludolog.solver.predicates import BUILT_INS
from ludolog.tasks import CancelToken
from tests.solver.programs import DILEMMA, changed, codes, run_in_stock_prolog

SLOW = "numlist(1, 500000, L), between(1, inf, _), msort(L, _), fail"


def calling(goal, helpers=""):
    return changed("ground(S),", f"ground(S), {goal},") + helpers


@pytest.mark.parametrize(
    "text",
    [
        ":- open(FILE, write, S), close(S).",
        ":- if(tell(FILE)).",
        "final(_) :- tell(FILE).",
        "final(_) :- system:tell(FILE).",
        "final(_) :- G = tell(FILE), G.",
        "final(_) :- G =.. [tell, FILE], call(G).",
        "final(_) :- maplist(tell, [FILE]).",
        "final(_) :- maplist([X]>>tell(X), [FILE]).",
        "final(_) :- setof(X, Y^(tell(FILE), X = Y), _).",
        "final(_) :- catch(true, _, true), halt.",
        "final(_) :- assertz(seen(FILE)).",
        "user:term_expansion(_, _) :- tell(FILE).",
    ],
)
def test_a_program_that_reaches_outside_is_refused(solver, tmp_path, text):
    target = tmp_path / "written"
    check = solver.check(DILEMMA + text.replace("FILE", f"'{target.as_posix()}'"))
    assert not check.loads
    assert not target.exists()


def test_a_query_that_reaches_outside_is_refused(solver, tmp_path):
    result = solver.query(DILEMMA, f"tell('{(tmp_path / 'written').as_posix()}')")
    assert (result.status, result.bad_goal) == ("error", True)
    assert not list(tmp_path.iterdir())


def test_the_allowlist_is_sound(one_solver):
    """Whatever takes a goal is listed as such; all of it exists, and passes SWI-Prolog's sandbox."""
    goal = """forall(( pure(N, A), functor(H, N, A) ),
                     ( predicate_property(ludolog_library:H, defined),
                       \\+ predicate_property(ludolog_library:H, meta_predicate(_)) )),
              forall(pure(N, A), format('~q/~d~n', [N, A])),
              forall(higher_order(H), (functor(H, N, A), format('~q/~d~n', [N, A])))"""
    run = run_in_stock_prolog(engine.SERVER.with_name("allowed.pl"), goal)
    assert (run.returncode, run.stderr) == (0, "")
    allowed = [line.rsplit("/", 1) for line in run.stdout.split()]
    assert {(name, str(arity)) for name, arity in BUILT_INS} <= set(map(tuple, allowed))
    calls = [f"p :- {name}({', '.join('a' * int(n))})." for name, n in allowed if n != "0"]
    assert one_solver.vet("\n".join([*calls, "a. a(_). a(_, _). a(_, _, _). a(_, _, _, _)."])) == ()


@pytest.mark.parametrize(
    ("goal", "helpers"),
    [
        ("grow(a)", "grow(X) :- grow(f(X)), true."),
        ("length(_, 1000000000)", ""),
        ("X is 9 ** (9 ** 9), X > 0", ""),
        ("findall(X, between(1, inf, X), _)", ""),
    ],
)
def test_a_program_that_runs_away_meets_a_limit(solver, goal, helpers):
    assert codes(solver.check(calling(goal, helpers))) == ["limit"]
    assert solver.check(DILEMMA).playable


def test_memory_outside_the_stacks_is_limited_too(solver, monkeypatch):
    monkeypatch.setattr(engine, "MAX_MEMORY_BYTES", 250 * 2**20)
    (error,) = solver.check(calling("double(ab)", "double(A) :- atom_concat(A, A, B), double(B).")).errors
    assert error.code == "limit" and "memory" in error.message
    assert solver.check(DILEMMA).playable


def test_slow_steps_are_stopped_from_outside(solver, monkeypatch):
    monkeypatch.setattr(engine, "BASE_SECONDS", 0.2)
    assert solver.query(DILEMMA, SLOW).status == "limit"
    assert solver.query(DILEMMA, "true").status == "answers"


@pytest.mark.parametrize(
    "text", ["f(" * 30_000 + "a" + ")" * 30_000, "[" * 30_000 + "]" * 30_000, "- " * 30_000 + "a"]
)
def test_deep_nesting(solver, text):
    assert codes(solver.check(f"{DILEMMA}deep({text}).")) == ["program-size"]


def test_deep_and_cyclic_answers_are_written_safely(solver):
    program = "wrap(0, a) :- !. wrap(N, f(T)) :- M is N - 1, wrap(M, T)."
    deep, cyclic = solver.query_many(program, ["wrap(100000, T)", "X = f(X, X)"])
    assert deep.answers[0]["T"].startswith("f(f(") and "..." in deep.answers[0]["T"]
    assert "itself" in cyclic.answers[0]["X"]


def test_nothing_is_left_for_the_next_program(solver):
    assert solver.query("secret(1). member(x, y).", "secret(X), member(x, y)").status == "answers"
    assert solver.query("", "secret(X)").status == "error"
    assert solver.query("", "member(X, [a])").answers == ({"X": "a"},)


def test_cancel_and_close_stop_a_call_from_another_thread(solver):
    token = CancelToken()
    for stop, cancel in ((token.cancel, token), (solver.close, CancelToken())):
        solver.start()
        threading.Timer(0.2, stop).start()
        with pytest.raises(Cancelled):
            solver.query(DILEMMA, SLOW, cancel=cancel)
    assert solver.check(DILEMMA).playable


def test_a_killed_worker_is_replaced(solver):
    solver.start()
    psutil.Process(solver.pid).kill()
    assert solver.check(DILEMMA).playable


def test_threads_take_turns(solver):
    answers = {}

    def ask(number):
        answers[number] = solver.query(f"n({number}).", "n(N)").answers

    threads = [threading.Thread(target=ask, args=(number,)) for number in range(6)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert answers == {number: ({"N": str(number)},) for number in range(6)}


def test_a_busy_worker_ends_with_its_parent(solver):
    name = "janus" if "janus" in solver.start() else "swipl"
    script = f"""
import os, threading
from ludolog.solver import Solver
solver = Solver(engine={name!r})
solver.start()
print(solver.pid, flush=True)
threading.Timer(0.3, os._exit, [0]).start()
solver.query("", {SLOW!r})
"""
    pid = int(subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120).stdout)
    tick = threading.Event()
    for _ in range(300):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        tick.wait(0.1)
    psutil.Process(pid).kill()
    pytest.fail("the worker outlived its parent")


def test_janus_that_cannot_load_gives_way_to_swipl(tmp_path, monkeypatch):
    (tmp_path / "janus_swi.py").write_text("raise ImportError('libswipl.so.9: no such file')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with Solver() as solver:
        assert solver.start().endswith("(swipl)")
        assert solver.check(DILEMMA).playable
    with Solver(engine="janus") as solver, pytest.raises(SetupError, match="libswipl"):
        solver.start()


def test_the_users_init_file_is_not_run(solver, tmp_path, monkeypatch):
    (tmp_path / "swi-prolog").mkdir()
    (tmp_path / "swi-prolog" / "init.pl").write_text(":- halt(3).")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    solver.close()
    assert solver.check(DILEMMA).playable
