import threading

import pytest

from ludolog.backends.protocol import Message, Reply, Request, Usage
from ludolog.errors import BackendError, Cancelled, InputError
from ludolog.records import latest_offsets
from ludolog.runs.budget import GIVE_UP_AFTER
from ludolog.runs.runner import run_trials
from ludolog.runs.trials import RECORD_NAME, Limits, Run, Trial
from ludolog.tasks import CancelToken, Notice, Progress
from tests.helpers import ScriptedBackend


def read_run(folder):
    return Run(folder / RECORD_NAME, list(latest_offsets(folder / RECORD_NAME, "trial").values()))


def trial(number, *backends, calls=1):
    def work(context):
        return {
            "texts": [
                backend.complete(Request((Message("user", f"{number}.{call}"),)), cancel=context.cancel).text
                for call in range(calls)
                for backend in context.backends
            ]
        }

    return Trial({"number": number}, backends, work)


def echo(request):
    return request.messages[0].content


def run(trials, folder, *backends, **options):
    return run_trials(trials, folder, {backend.name: backend for backend in backends}.__getitem__, **options)


def test_trials_with_no_one_or_two_back_ends_come_back_in_order(tmp_path):
    events = []
    trials = [trial(0, "a", "b"), trial(1), trial(2, "a", "a")]
    backends = ScriptedBackend(echo, "a"), ScriptedBackend(echo, "b", local=True)
    results = list(run(trials, tmp_path, *backends, on_event=events.append).results())
    assert [result.data["texts"] for result in results] == [["0.0", "0.0"], [], ["2.0", "2.0"]]
    assert [(result.calls, result.usage.prompt_tokens) for result in results] == [(2, 20), (0, 0), (2, 20)]
    assert [event.done for event in events if isinstance(event, Progress)] == [0, 1, 2, 3]
    assert sorted(read_run(tmp_path).results(), key=lambda result: result.settings["number"]) == results


def test_a_run_cut_after_any_line_resumes_without_repeating_a_call(tmp_path):
    trials = [trial(number, "a", calls=2) for number in range(3)]
    expected = list(run(trials, tmp_path, ScriptedBackend(echo, "a")).results())
    lines = (tmp_path / "run.jsonl").read_bytes().splitlines(keepends=True)
    for count in range(len(lines)):
        (tmp_path / "run.jsonl").write_bytes(b"".join(lines[:count]) + lines[count][:9])
        backend = ScriptedBackend(echo, "a")
        assert list(run(trials, tmp_path, backend).results()) == expected
        assert len(backend.requests) == 6 - sum(b'"reply"' in line for line in lines[:count])


def test_one_back_ends_failure_spares_the_rest_and_is_tried_again(tmp_path):
    trials = [trial(number, name) for name in "ab" for number in range(GIVE_UP_AFTER + 5)]
    down = ScriptedBackend(lambda _: BackendError("No route.", "connection"), "a")
    results = list(run(trials, tmp_path, down, ScriptedBackend(echo, "b"), limits=Limits(1)).results())
    assert [result.failed for result in results] == [trial.backends == ("a",) for trial in trials]
    assert len(down.requests) == GIVE_UP_AFTER
    mended, other = ScriptedBackend(echo, "a"), ScriptedBackend([], "b")
    assert not any(result.failed for result in run(trials, tmp_path, mended, other).results())


def test_a_name_that_cannot_be_opened_fails_alone_unless_it_is_the_only_one(tmp_path):
    def open_backend(name):
        if name == "typo":
            raise InputError("No such model.")
        return ScriptedBackend(echo, name)

    with pytest.raises(InputError, match="No such model"):
        run_trials([trial(0, "typo")], tmp_path, open_backend)
    results = run_trials([trial(0, "typo"), trial(0, "a")], tmp_path, open_backend).results()
    assert [result.error for result in results] == ["No such model.", None]


def test_hosted_calls_overlap_up_to_the_limit(tmp_path):
    barrier, threads = threading.Barrier(3, timeout=30), set()

    def together(request):
        threads.add(threading.get_ident())
        barrier.wait()
        return "x"

    run([trial(n, "a") for n in range(9)], tmp_path, ScriptedBackend(together, "a"), limits=Limits(3))
    assert len(threads) == 3


def test_local_models_are_loaded_in_turn_and_one_failure_spares_the_rest(tmp_path):
    loaded, loads = set(), []

    class Local(ScriptedBackend):
        def complete(self, request, **options):
            if self.name not in loaded:
                loads.append((self.name, len(loaded)))
                loaded.add(self.name)
            return super().complete(request, **options)

        def close(self):
            loaded.discard(self.name)

    broken = Local(lambda _: BackendError("Cut-off file."), "b", True)
    trials = [trial(number, name) for number in range(2) for name in "abc"]
    results = run(trials, tmp_path, Local(echo, "a", True), broken, Local(echo, "c", True)).results()
    assert [result.failed for result in results] == [False, True, False] * 2
    assert loads == [("a", 0), ("b", 0), ("c", 0)]
    assert not loaded


@pytest.mark.parametrize("limits", [Limits(1, max_calls=3), Limits(1, max_cost=0.25)])
def test_a_cap_stops_the_run_and_the_next_start_goes_on(tmp_path, limits):
    backend = ScriptedBackend(lambda _: Reply("x", "stop", Usage(1, 1, 0.1), "a"), "a")
    trials = [trial(number, "a", calls=2) for number in range(3)]
    first = run(trials, tmp_path, backend, limits=limits)
    assert (len(backend.requests), first.pending) == (3, 2)
    assert "cap" in first.stopped
    second = run(trials, tmp_path, backend, limits=limits)
    assert (len(backend.requests), second.pending, second.stopped) == (6, 0, None)


def test_a_cost_cap_on_an_unpriced_model_is_said_not_to_hold(tmp_path):
    events = []
    trials = [trial(0, "a", calls=2)]
    run(trials, tmp_path, ScriptedBackend(echo, "a"), limits=Limits(max_cost=1), on_event=events.append)
    assert len([e for e in events if isinstance(e, Notice) and "price of a is unknown" in e.message]) == 1


def test_stopping_keeps_what_is_done(tmp_path):
    cancel = CancelToken()

    def stop_and_wait(context):
        cancel.cancel()
        context.cancel.sleep(30)

    with pytest.raises(Cancelled):
        run([trial(0), Trial({}, (), stop_and_wait), trial(2)], tmp_path, cancel=cancel)
    assert [result.settings for result in read_run(tmp_path).results()] == [{"number": 0}]


def test_a_fault_of_our_own_in_one_trial_spares_the_rest(tmp_path):
    results = run([Trial({}, (), lambda _: 1 / 0), trial(1)], tmp_path).results()
    assert [result.error_kind for result in results] == ["internal", None]


def test_requests_that_a_working_back_end_cannot_answer_are_no_reason_to_give_up(tmp_path):
    backend = ScriptedBackend(lambda _: BackendError("Too long.", "context"), "a")
    run([trial(number, "a") for number in range(GIVE_UP_AFTER + 9)], tmp_path, backend)
    assert len(backend.requests) == GIVE_UP_AFTER + 9
