import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import Qt

from ludolog.diagnostics import Diagnostic, Span
from ludolog.gui import theme
from ludolog.gui.code_editor import FindBar, PrologEditor
from ludolog.gui.code_editor.completion import CompletionPopup
from ludolog.gui.code_editor.offsets import Offsets
from ludolog.gui.code_editor.syntax import line_tokens


@pytest.fixture
def editor(qtbot):
    theme.apply("light")
    editor = PrologEditor()
    qtbot.addWidget(editor)
    editor.resize(500, 300)
    editor.show()
    return editor


def span_of(text, part):
    return Span(text.index(part), text.index(part) + len(part))


def colour_at(editor, line, column):
    formats = editor.document().findBlockByNumber(line).layout().formats()
    found = [f.format.foreground().color().name() for f in formats if f.start <= column < f.start + f.length]
    return found[0] if found else None


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.text("a\né😀𝒳", max_size=12))
def test_offsets_agree_with_utf_16(text):
    offsets = Offsets(text)
    for offset in range(len(text) + 1):
        units = len(text[:offset].encode("utf-16-le")) // 2
        assert (offsets.to_qt(offset), offsets.from_qt(units)) == (units, offset)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text("aA0_'\"\\%/*(). :-é", max_size=20), st.booleans())
def test_tokens_of_any_line_are_in_order(line, in_comment):
    edges = [edge for _, start, end in line_tokens(line, in_comment) for edge in (start, end)]
    assert edges == sorted(edges) and all(0 <= edge <= len(line) for edge in edges)


def test_colours_follow_the_solvers_own_tokens():
    line = "end */ p(0x1F, 2e3) ; 'still typ"
    found = [f"{kind} {line[start:end]}" for kind, start, end in line_tokens(line, True) if kind != "mark"]
    assert found[:5] == ["comment end */", "builtin p", "bracket (", "number 0x1F", "number 2e3"]
    assert found[5:] == ["bracket )", "operator ;", "string 'still typ"]


def test_text_comes_back_exactly(editor):
    text = "a('1\u00a0200 😀').\n\n\tb.\n"
    editor.set_text(text)
    assert editor.text() == text


def test_edits_after_emoji_land_in_place_and_undo_together(editor):
    text = "% 😀😀\np(1, 2)."
    editor.set_text(text)
    editor.apply_edits([(span_of(text, "2"), "-7"), (span_of(text, "1"), "30")])
    assert editor.text() == "% 😀😀\np(30, -7)."
    editor.undo()
    assert editor.text() == text


def test_a_squiggle_follows_edits_and_its_message_stays_text(editor):
    text = "% 😀\nfoo(X)."
    editor.set_text(text)
    editor.set_diagnostics([Diagnostic("warning", "singleton", span_of(text, "X"), "<b>X</b> is alone.")])
    editor.apply_edits([(Span(0, 0), "\n\n")])
    assert editor.span_of(editor.marks[0].cursor).of(editor.text()) == "X"
    assert list(editor.gutter.marks_by_line()) == [3]
    assert "&lt;b&gt;X&lt;/b&gt; is alone." in editor.tooltip_at(editor.text().index("X"))
    assert editor.tooltip_at(0) == ""


def test_colours_follow_block_comments_and_the_theme(editor, qtbot):
    editor.set_text("/* a\nfoo(X) */ bar(Y, '%', 12).")
    light = theme.LIGHT
    expected = [light.comment, light.variable, light.string, light.number]
    assert [colour_at(editor, 1, column) for column in (4, 14, 18, 22)] == expected
    with qtbot.assertNotEmitted(editor.edited):
        theme.apply("dark")
    assert colour_at(editor, 1, 4) == theme.DARK.comment
    assert not editor.document().isUndoAvailable()


def test_far_lines_are_coloured_when_scrolled_to(editor):
    editor.set_text("p(X).\n" * 500)
    editor.reveal(Span(6 * 450, 6 * 450))
    assert colour_at(editor, 450, 2) == theme.LIGHT.variable


def test_brackets_match_past_quotes_and_comments(editor):
    text = "a(')', % (\n  [b])."
    editor.set_text(text)
    editor.reveal(Span(2, 2))
    assert [span.start for span in editor.highlighted("brackets")] == [1, text.rindex(")")]


def test_comments_toggle_on_and_off(editor):
    text = "a :-\n\n    b.\nc."
    editor.set_text(text)
    editor.reveal(Span(0, text.index("c.")), select=True)
    editor.toggle_comment()
    assert editor.text() == "% a :-\n\n%     b.\nc."
    editor.toggle_comment()
    assert editor.text() == text


def test_return_indents_a_rule_body(editor, qtbot):
    for line in ("a :-", "b,", "c."):
        qtbot.keyClicks(editor, line)
        qtbot.keyClick(editor, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    assert editor.text() == "a :-\n    b,\n    c.\n"


def test_find_wraps_and_replace_all_is_one_undo_step(editor, qtbot):
    text = "😀 hold(holds, Hold, hold)."
    editor.set_text(text)
    bar = FindBar(editor)
    qtbot.addWidget(bar)
    bar.open(replace=True)
    bar.whole_words.setChecked(True)
    bar.needle.setText("hold")
    assert bar.count.text() == "1 of 3"
    bar.find_previous()
    assert bar.count.text() == "3 of 3"
    bar.match_case.setChecked(True)
    bar.replacement.setText(r"\1")
    bar.replace_all()
    assert editor.text() == r"😀 \1(holds, Hold, \1)."
    editor.undo()
    assert editor.text() == text


def test_completion_opens_while_typing_but_not_in_comments(editor, qtbot):
    completion = CompletionPopup(editor, lambda: [("initially(", "initially/2", "")])
    qtbot.keyClicks(editor, "ini")
    qtbot.keyClick(completion.popup, Qt.Key.Key_Return)
    assert editor.text() == "initially("
    qtbot.keyClicks(editor, " % ini")
    assert not completion.popup.isVisible()
