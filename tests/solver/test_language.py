from hypothesis import given, settings
from hypothesis import strategies as st

from ludolog.solver import language, standalone
from tests.solver.programs import changed

PROGRAM = changed("played(A, B, S) :-", "% What each chose.\nplayed(A, B, S) :-")


def definition(of):
    span = language.definition_at(PROGRAM, PROGRAM.rindex(of) + 1)
    return span and span.of(PROGRAM)


def completed(typed):
    return [completion.text for completion in language.completions(PROGRAM + typed, len(PROGRAM + typed))]


def test_go_to_definition():
    assert definition("payoff(") == "payoff('D', 'D', 35, 35)."
    assert definition("did(") == "effect(did(P, M), choice(P, M), _S)."
    assert definition("ground(") is None


def test_help():
    assert "same time" in language.help_at(PROGRAM, PROGRAM.index("legal")).summary
    own = language.help_at(PROGRAM, PROGRAM.rindex("played"))
    assert (own.signature, own.summary) == ("played/3", "What each chose. Defined on line 17.")
    assert language.help_at(PROGRAM, PROGRAM.index("What")) is None


def test_completion():
    assert completed("x :- pla") == ["player(", "played("]
    assert completed("x(Total) :- To") == ["Total"]
    assert "'D'" in completed("x(D")
    assert completed("% pla") == []


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.text("ab_X1 ()[],.'\"%/*\\:-\n0x", max_size=25) | st.text(max_size=10), st.integers(0, 25))
def test_any_text_gets_help_or_nothing(text, offset):
    offset = min(offset, len(text))
    span = language.definition_at(text, offset)
    assert span is None or 0 <= span.start < span.end <= len(text)
    assert all(completion.span.end == offset for completion in language.completions(text, offset))
    assert language.help_at(text, offset) is None or language.symbol_at(text, offset)
    assert text.strip("\n") in standalone(text)
