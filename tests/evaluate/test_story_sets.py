import json
import shutil
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ludolog.errors import InputError
from ludolog.evaluate.scoring import score
from ludolog.files.story_sets.sets import add_to_set, load_story_set
from tests.helpers import matrix

STORIES = [("a", 'Zoë bids 1,200; Bo says "no".'), ("b", "Two\nlines.")]
QUOTED = '"Zoë bids 1,200; Bo says ""no""."', '"Two\nlines."'
GAME = matrix([[[3, 3], [0, "1/3"]], [[5, 0], [1, 1]]]).to_game()
LABEL = {"text": "x", "players": ["A", "B"], "actions": [["l", "r"], ["l"]], "payoffs": [[[1, 2]], [[3, 4]]]}


def loaded(path, content, encoding="utf-8"):
    path.write_bytes(content.encode(encoding))
    return [(story.id, story.text) for story in load_story_set(path).stories]


def test_the_shipped_families_fill_every_cell_of_the_papers_table():
    stories = load_story_set("families").stories
    cells = Counter(
        tuple(story.fields[key] for key in ("family", "standard", "numeric")) for story in stories
    )
    assert len(cells) == 20 and min(cells.values()) >= 2
    assert all(story.labelled and story.fields["numeric"] != ("order" in story.fields) for story in stories)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, line_end):
    lines = "\n\n".join(json.dumps({"id": name, "text": text}, ensure_ascii=False) for name, text in STORIES)
    assert loaded(tmp_path / "é set.JSONL", lines.replace("\n", line_end), encoding) == STORIES
    table = "id,text\na,{}\nb,{}\n".format(*QUOTED)
    assert loaded(tmp_path / "é set.CSV", table.replace("\n", line_end), encoding) == STORIES


@pytest.mark.parametrize(
    "layout",
    [
        "ID;Text\na;{}\nb;{}",
        "sep=;\nid;story\na;{}\nb;{}\n",
        "Stories, for the seminar;;\n;;\n Id ; STORY ;Notes\n\na;{};\n;;\nb;{};seen\n",
        "Text\n\nstory_id\ttext\na\t{}\nstory_id\ttext\nb\t{}\nTotal\t\n",
        ",text,id\n0,{},a\n1,{},b,,\n",
    ],
)
def test_csv_as_spreadsheets_save_it(tmp_path, layout):
    assert loaded(tmp_path / "set.csv", layout.format(*QUOTED)) == STORIES


def test_one_column_keeps_its_commas(tmp_path):
    assert loaded(tmp_path / "set.csv", "Story\nAnn, Bo and Cy play.\n") == [
        ("story-1", "Ann, Bo and Cy play.")
    ]


def test_csv_can_hold_labels(tmp_path):
    cells = ";".join(json.dumps(LABEL[key]) for key in ("players", "actions", "payoffs"))
    loaded(tmp_path / "set.csv", f"text;Kind;numeric;players;actions;payoffs\nx;;YES;{cells}\ny;Refuse\nz\n")
    assert [story.labelled for story in load_story_set(tmp_path / "set.csv").stories] == [True, True, False]


def test_a_folder_is_read_in_natural_order_and_an_empty_file_is_mentioned(tmp_path):
    for name, text in {
        "s10.txt": "Ten.",
        "s2.TXT": "Two.",
        "._s2.txt": "\0",
        "e.txt": " ",
        "x.log": "No.",
    }.items():
        (tmp_path / name).write_text(text)
    notices = []
    assert [story.id for story in load_story_set(tmp_path, on_event=notices.append).stories] == ["s2", "s10"]
    assert "e.txt has no text" in notices[0].message


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,text\na,Ann, and Bo\n", "line 2 has more cells"),
        ("a.csv", 'id,text\na,"Ann\nb,Bo\n', "line 2 cannot be read"),
        ("a.csv", "a,Ann plays\n", "no header row"),
        ("a.csv", "text,text\na,b\n", "two columns"),
        ("a.jsonl", '{"text": "a"}\n\n{"text": \n', "line 3 is not valid JSON"),
        ("a.jsonl", '{"id": 1, "text": "a"}\n{"id": "1", "text": "b"}', "line 2: The id '1' is used twice"),
        ("a.jsonl", '{"text": "a", "version": 2}', "newer Ludolog"),
        ("a.jsonl", json.dumps({**LABEL, "order": [[0, "00", ">", "01"]]}), "'01' in `order` is no outcome"),
        ("a.jsonl", json.dumps({**LABEL, "payoffs": [[[1, 2]]]}), "line 1: `payoffs` needs"),
        ("a.jsonl", json.dumps({"text": "x" * 100_001}), "the limit is"),
        ("a.jsonl", "[" * 100_000, "too deep"),
        ("a.jsonl", "\n", "holds no stories"),
        ("a.xlsx", "PK", "Cannot tell the format"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_set_is_refused_with_its_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        loaded(tmp_path / name, content)


_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-1, 2)
    | st.floats()
    | st.sampled_from(["00", "10", ">", "refuse", "é"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["player", "moves"]), inner),
    max_leaves=8,
)
_rows = st.dictionaries(
    st.sampled_from([*LABEL, "id", "tree", "order", "alternatives", "kind", "version"]), _values
)
_scraps = st.lists(st.sampled_from([*',;\t"\n{}[]1 ', "text", "id", "payoffs", "numeric"]), max_size=20).map(
    "".join
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.sampled_from(["csv", "jsonl"]), _scraps | _rows.map(lambda row: json.dumps(LABEL | row)))
def test_any_file_gives_stories_or_our_error(tmp_path_factory, suffix, content):
    path = tmp_path_factory.getbasetemp() / f"any.{suffix}"
    try:
        assert all(text for _, text in loaded(path, content))
    except InputError as error:
        assert path.name in str(error)


def test_an_approved_game_becomes_a_label_and_other_rows_are_kept(tmp_path):
    path = Path(shutil.copy(Path(__file__).parents[1] / "samples" / "set-v1.jsonl", tmp_path))
    (old,) = load_story_set(path).stories
    assert old.labelled
    add_to_set(path, old.id, "A new story.", GAME)
    kept, new = load_story_set(path).stories
    assert (kept, new.id) == (old, f"{old.id}-2")
    assert score(new.fields, GAME).correct
    add_to_set(path, "ignored", f" {old.text}\n", GAME, numeric=False)
    relabelled, _ = load_story_set(path).stories
    assert relabelled.id == old.id and score(relabelled.fields, GAME).correct


def test_a_damaged_set_is_not_written_over(tmp_path):
    (tmp_path / "set.jsonl").write_text("my notes")
    with pytest.raises(InputError, match="not valid JSON"):
        add_to_set(tmp_path / "set.jsonl", "a", "A story.", GAME)
    assert (tmp_path / "set.jsonl").read_text() == "my notes"
