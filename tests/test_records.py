import errno
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ludolog.backends.protocol import Choices, Message, Reply, Request, Usage
from ludolog.backends.recording import RecordingBackend
from ludolog.errors import BackendError
from ludolog.records import RecordError, RunRecord, read_entries
from tests.helpers import ScriptedBackend

ASK = Request((Message("user", "Pick one."),), constraint=Choices(("a", "b")))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run é" / "run.jsonl"


def test_a_record_cut_at_any_byte_keeps_its_whole_lines_and_goes_on(path):
    with RunRecord(path) as record:
        record.append({"type": "x", "key": "a", "text": "é\u2028\ud800"})
        record.append({"type": "x", "key": "b"})
    whole = path.read_bytes()
    for size in range(len(whole) + 1):
        path.write_bytes(whole[:size])
        with RunRecord(path) as record:
            record.append({"type": "x", "key": "c"})
        kept = max(0, whole[:size].count(b"\n") - 1)
        assert [entry["key"] for entry in read_entries(path)] == [*"ab"[:kept], "c"]
    assert next(read_entries(path))["text"] == "é\u2028\ud800"


def test_the_latest_entry_of_a_key_wins_and_damaged_lines_are_passed_over(path):
    with RunRecord(path) as record:
        record.append({"type": "x", "key": "a", "n": 1})
        record.append({"type": "x", "key": "a", "n": 2})
    with path.open("ab") as file:
        file.write(b"\0\0\xff\n[1]\n")
    with RunRecord(path) as record:
        assert record.find("a")["n"] == 2
        assert record.find("b") is None


def test_a_second_writer_is_refused_until_the_first_has_closed(path):
    with RunRecord(path), pytest.raises(RecordError, match="Another run is writing"):
        RunRecord(path)
    RunRecord(path).close()


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"my notes", "not a Ludolog run record"), (b'{"format": "ludolog-run", "version": 3}\n', "newer")],
)
def test_a_foreign_or_newer_file_is_refused_and_left_alone(tmp_path, content, message):
    path = tmp_path / "run.jsonl"
    path.write_bytes(content)
    with pytest.raises(RecordError, match=message):
        RunRecord(path)
    assert path.read_bytes() == content


def test_a_full_disk_leaves_no_half_line(path):
    class Full:
        def __init__(self, file):
            self.seek, self.truncate, self.file = file.seek, file.truncate, file

        def write(self, data):
            self.file.write(data[:5])
            raise OSError(errno.ENOSPC, "No space left on device")

    with RunRecord(path) as record:
        file, record._file = record._file, Full(record._file)
        with pytest.raises(RecordError, match="No space left"):
            record.append({"type": "lost"})
        record._file = file
        record.append({"type": "kept"})
    assert list(read_entries(path)) == [{"type": "kept"}]


def test_threads_never_mix_their_lines(path):
    with RunRecord(path) as record, ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: record.append({"type": "x", "key": str(n), "pad": "y" * 9000}), range(100)))
        assert all(record.find(str(n))["key"] == str(n) for n in range(100))
    assert len([json.loads(line) for line in path.read_bytes().splitlines()]) == 101


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.booleans(), st.binary(max_size=80))
def test_any_bytes_give_entries_or_our_error(tmp_path_factory, headed, data):
    path = tmp_path_factory.mktemp("record") / "run.jsonl"
    path.write_bytes(b'{"format": "ludolog-run", "version": 1}\n' * headed + data + b"\n")
    if headed:
        assert all("type" in entry for entry in read_entries(path))
    else:
        with pytest.raises(RecordError):
            list(read_entries(path))


def test_finished_calls_are_replayed_in_order_and_failed_ones_are_made_again(path):
    first = Reply("a", "stop", Usage(3, 1, 0.5, 2.0), "m", scores=(-0.1, -2.0))
    with RunRecord(path) as record:
        backend = RecordingBackend(ScriptedBackend([first, "b", BackendError("down")]), record, "t")
        assert [backend.complete(ASK).text for _ in range(2)] == ["a", "b"]
        with pytest.raises(BackendError):
            backend.complete(ASK)
    with RunRecord(path) as record:
        inner = ScriptedBackend(["c", "other trial", "history"])
        backend = RecordingBackend(inner, record, "t")
        assert backend.complete(ASK) == first
        assert [backend.complete(ASK).text for _ in range(2)] == ["b", "c"]
        assert (backend.calls, backend.usage.prompt_tokens, len(inner.requests)) == (3, 23, 1)
        assert RecordingBackend(inner, record, "u").complete(ASK).text == "other trial"
        assert RecordingBackend(inner, record, "t", replay=False).complete(ASK).text == "history"


def test_a_version_1_record_still_replays(tmp_path):
    path = shutil.copy(Path(__file__).parent / "samples" / "run-v1.jsonl", tmp_path)
    with RunRecord(path) as record:
        assert RecordingBackend(ScriptedBackend([]), record, "sample").complete(ASK).text == "a"
    assert json.loads(Path(path).read_text("utf-8").partition("\n")[0])["version"] == 2


def test_a_version_2_record_still_replays(tmp_path):
    path = shutil.copy(Path(__file__).parent / "samples" / "run-v2.jsonl", tmp_path)
    with RunRecord(path) as record:
        reply = RecordingBackend(ScriptedBackend([]), record, "sample").complete(ASK)
    assert (reply.text, reply.max_tokens, len(reply.adjustments)) == ("a", 256, 1)
