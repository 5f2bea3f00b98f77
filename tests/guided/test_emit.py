from hypothesis import given, settings
from hypothesis import strategies as st

from ludolog.formalize.draft import Draft, Source
from ludolog.formalize.writing import emit
from ludolog.game import Decision, Game, Outcome
from ludolog.game.nested import label_from_game
from tests.helpers import matrix

NAMES = st.sampled_from(["hold firm", "Zoë", "it's", "a. b(", "% x", "*/", "back\\slash", "7", "X"])
WORDS = st.sampled_from(["gets 3", "line\n:- halt.", "*/ oops /*", 'says "hi"'])
PAYOFFS = st.tuples(*[st.fractions(-9, 9, max_denominator=4)] * 2)


def names(size):
    return st.lists(NAMES, min_size=size, max_size=size, unique=True).map(tuple)


def subtrees(children):
    def decision(player, actions, below):
        return Decision(player, actions, below)

    return st.builds(decision, st.integers(0, 1), names(2), st.tuples(children, children))


MATRICES = st.builds(
    lambda cells, rows, columns, players: matrix(cells, (rows, columns), players).to_game(),
    st.tuples(*[st.tuples(PAYOFFS, PAYOFFS, PAYOFFS)] * 2),
    names(2),
    names(3),
    names(2),
)
TREES = st.builds(Game, names(2), subtrees(st.recursive(PAYOFFS.map(Outcome), subtrees, max_leaves=4)))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(MATRICES | TREES, WORDS)
def test_emitting_and_playing_out_gives_the_draft(solver, game, words):
    sources = {history: (Source(words=words, assumed=True),) * 2 for history, _ in game.outcomes()}
    check = solver.check(emit(Draft(game, sources, doubts=(words,))))
    assert not check.diagnostics
    assert label_from_game(check.game) == label_from_game(game)
    assert list(check.game.outcomes()) == list(game.outcomes())
