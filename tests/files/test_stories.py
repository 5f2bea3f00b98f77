import pytest

from ludolog.errors import InputError
from ludolog.files.stories import read_story, story_files


def test_words_that_are_split_unseen_are_joined(tmp_path):
    (tmp_path / "story.txt").write_text("Zoe\u0308 pa\u00ady\u200bs ½.", "utf-8")
    assert read_story(tmp_path / "story.txt") == "Zo\u00eb pays ½."


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("story.DOCX", b"PK\3\4\0\x81", "damaged"),
        ("story.txt", rb"{\rtf1\ansi Ann and Bo}", "plain text"),
        ("story", b"%PDF-1.4\n", "plain text"),
    ],
    ids=["word", "rtf", "pdf"],
)
def test_what_is_no_plain_story_is_refused_with_the_cause(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read_story(tmp_path / name)


def test_a_folder_gives_its_stories_in_order_and_no_litter(tmp_path):
    for name in ("game 10.txt", "Game 2.TXT", "~$game 10.txt", "._game 10.txt", "notes.log"):
        (tmp_path / name).write_text("Ann and Bo")
    (tmp_path / "old.txt").mkdir()
    assert [file.name for file in story_files(tmp_path)] == ["Game 2.TXT", "game 10.txt"]
