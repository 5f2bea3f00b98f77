from itertools import combinations

from hypothesis import given

from ludolog.game.layout import NODE_HEIGHT, first_levels, lay_out, leaf_counts
from tests.games import seeded, trees


def measure(text):
    return 7 * len(text)


@seeded(40)
@given(trees())
def test_no_two_nodes_overlap_and_all_lie_in_the_picture(game):
    layout = lay_out(game, measure)
    assert list(layout.nodes) == [history for history, _ in game.walk()]
    for a, b in combinations(layout.nodes.values(), 2):
        assert abs(a.y - b.y) >= NODE_HEIGHT or a.x + a.width < b.x or b.x + b.width < a.x
    for placed in layout.nodes.values():
        assert placed.x + placed.width < layout.width and 0 < placed.y < layout.height
        assert placed.parent is None or placed.label_x + measure(placed.action) < placed.x


@seeded(20)
@given(trees())
def test_a_budget_bounds_what_is_opened_and_counted(game):
    assert len(lay_out(game, measure, first_levels(game, 6)).nodes) <= 7
    assert leaf_counts(game.root, 1_000)[game.root] == game.outcome_count
    assert leaf_counts(game.root, 0) is None
