import os

import pytest

from ludolog.errors import InputError
from ludolog.textfiles import read_text, write_atomically, write_keeping_old

TEXT = "Zoë says “go”\n– and pays £3\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    path = tmp_path / "récit 1.TXT"
    path.write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert read_text(path) == TEXT


@pytest.mark.parametrize(
    ("data", "cause"), [(b"PK\3\4 some archive \0\x81", "not a text file"), (b"x" * 99, "limit")]
)
def test_other_files_are_refused_with_the_cause(tmp_path, data, cause):
    (tmp_path / "f").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read_text(tmp_path / "f", limit=50)


@pytest.mark.parametrize("text", ["a.", "é", "£3, €4\n", "ÀÉÎ×÷±\n", "((((;;;;é))))\n"])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_few_characters_are_enough_to_tell_the_encoding(tmp_path, text, encoding):
    (tmp_path / "f").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "f") == text


def test_each_different_old_file_is_kept_once(tmp_path):
    path, heard = tmp_path / "game.pl", []
    for text in ("a", "a", "b", "a", "b", "c"):
        write_keeping_old(path, text, heard.append)
    kept = {file.name: file.read_text() for file in tmp_path.iterdir()}
    assert kept == {"game.pl": "c", "game.old1.pl": "a", "game.old2.pl": "b"}
    assert len(heard) == 4 and str(tmp_path / "game.old2.pl") in heard[-1].message


def test_a_file_is_not_replaced_if_no_copy_can_be_kept(tmp_path):
    path = tmp_path / ("g" * 252 + ".pl")  # the copy's name would be too long
    path.write_text("old")
    with pytest.raises(InputError, match="no copy"):
        write_keeping_old(path, "new", print)
    assert path.read_text() == "old"


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    path = tmp_path / "game.pl"
    path.write_text("old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write to anything
    with pytest.raises(InputError, match="read-only"):
        write_atomically(path, "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_save_removes_the_drafts_that_a_kill_left_and_no_other_file(tmp_path):
    abandoned, in_use, foreign = (tmp_path / f".ludolog-{name}.tmp" for name in ("a" * 12, "b" * 12, "notes"))
    for path in (abandoned, in_use, foreign):
        path.touch()
    for path in (abandoned, foreign):
        os.utime(path, (0, 0))
    write_atomically(tmp_path / "game.pl", "new")
    assert set(tmp_path.iterdir()) == {in_use, foreign, tmp_path / "game.pl"}
