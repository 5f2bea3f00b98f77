import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ludolog.formalize.extract import extract

START = "initial(s0).\nlegal(choice(P, a), S) :-\n    holds(control(P), S),\n    P @< z."
END = "payoff('a@b', 1).\nfinally(goal(p, U), _) :- payoff(_, U)."
PROGRAM = f"{START}\n\n{END}"
DRAFT = PROGRAM.replace("1", "2")


def fenced(code, language="prolog"):
    return f"```{language}\n{code}\n```\n"


@pytest.mark.parametrize(
    "reply",
    [
        PROGRAM,
        fenced(PROGRAM, ""),
        fenced(PROGRAM).replace("\n", "\r\n"),
        f"~~~pl\n{PROGRAM}\n~~~",
        f"```prolog\n{PROGRAM}```",
        f"```prolog\n{PROGRAM}",
        "Between '@' marks:\n" + fenced(f"@\n{PROGRAM}\n@") + "That is all.",
        f"Between @ marks, as asked:\n@\n{PROGRAM}\n@\nThis defines the game.",
        f"Here it is: @{PROGRAM}@ Hope that helps.",
        f"Sure, here it is.\n\n{PROGRAM}\n\nThe predicate initial(s0) starts it.\n- a list",
        f"<think>Perhaps\n{fenced(DRAFT)}</think>{fenced(PROGRAM)}",
        f"{fenced(DRAFT)}That was wrong. Corrected:\n{fenced(PROGRAM)}",
        f"First the moves.\n{fenced(START)}Then the payoffs.\n{fenced(END)}",
        fenced(PROGRAM) + "Note this part:\n" + fenced(END) + fenced("?- game(s0, F).") + fenced("halt."),
        fenced(PROGRAM) + fenced("game(s0, F), finally(G, F).") + fenced("swipl x.pl", "bash"),
        "1. The program:\n" + "".join(f"   {line}\n" for line in fenced(PROGRAM).splitlines()),
    ],
)
def test_the_program_is_found(reply):
    assert extract(reply).program == PROGRAM + "\n"


def test_directives_outside_the_marks_and_helpers_in_their_own_block_are_kept():
    directive = ":- discontiguous holds/2."
    assert (
        extract(fenced(f"{directive}\n@\n{PROGRAM}\n@")).program.split() == f"{directive} {PROGRAM}".split()
    )
    fact, rule = END.split("\n")
    assert fact in extract(fenced(f"{START}\n{rule}") + fenced(fact)).program


def test_mistakes_are_left_for_the_solver():
    faulty = f"// moves\n{START}\nfinal(S) :- done(S)\n{END}\n"
    assert extract(faulty).program == extract(fenced(faulty)).program == faulty


@pytest.mark.parametrize("reply", ["", "I cannot do that.", f"<think>{fenced(PROGRAM)}", "mail me @ home"])
def test_no_program_is_invented(reply):
    assert extract(reply).program == ""


PIECES = [
    "```",
    "prolog",
    "\n",
    "@",
    "<think>",
    "</think>",
    "a(b).",
    "a(",
    " ",
    ":-",
    "Word ",
    "/*",
    "%",
    "é",
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_reply_gives_only_its_own_text(reply):
    assert set(extract(reply).program) <= {*reply, "\n"}
