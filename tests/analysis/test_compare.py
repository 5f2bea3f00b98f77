import random
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ludolog.analysis import compare_games
from ludolog.analysis.compare.games import group_games
from ludolog.analysis.compare.names import link_names
from ludolog.game import Decision, Game, Matrix, Outcome
from ludolog.game.nested import game_from_label
from tests.helpers import matrix

DILEMMA = [[[3, 3], [0, 5]], [[5, 0], [1, 1]]]
BATTLE = [[[2, 1], [0, 0]], [[0, 0], [1, 2]]]
LETTERS = (("u", "v"),) * 2


def game(*args, **options):
    return matrix(*args, **options).to_game()


def tree(root, players=("Ann", "Bo")):
    return game_from_label({"players": players, "tree": root})


def node(player, information_set=None, **moves):
    return {"player": player, "moves": moves, "information_set": information_set}


def relation(first, second):
    forward, backward = compare_games(first, second), compare_games(second, first)
    assert forward.relation == backward.relation
    assert bool(forward.differences) == (forward.relation != "same")
    return forward.relation


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("opera|football", "O|F"),
        ("elegance boutique|chic couture", "EB|CC"),
        ("cut prices|not cut prices", "cut|no_cut"),
        ("sign|not sign", "Sign|NotSign"),
        ("sign the treaty|don't sign", "signs|refuse_to_sign"),
        ("fiction|non-fiction", "pick_fiction|pick_nonfiction"),
        ("sustainable|non-sustainable", "S|NS"),
        ("go sustainable|not sustainable", "sustainable_logging|unsustainable"),
        ("technology conference|market seminar", "tech|market"),
        ("offer two|offer four", "offer(2)|offer(4)"),
        ("10|100|-10", "bid_10|bid_100|bid(-10)"),
        ("1.5|15", "x 1.5|x 15"),
        ("café|Thé", "cafe|the"),
        ("cooperate|defect", "C|D"),
        ("slash fares|share pier", "cut_fares|sharing"),
        ("plan A|plan B", "a|b"),
        ("advertise|not advertise", "ad|no_ad"),
    ],
)
def test_names_that_match(first, second):
    ours, theirs = tuple(first.split("|")), tuple(reversed(second.split("|")))
    assert link_names(ours, theirs).same == {i: len(ours) - 1 - i for i in range(len(ours))}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("confess|remain silent", "C|D"),
        ("confess|deny", "C|D"),
        ("swerve|straight", "S|H"),
        ("attack|back off", "A|B"),
        ("collaborate|work independently", "work_together|alone"),
        ("cut prices|wait", "discount|keep_prices"),
        ("high price|low price", "price|other"),
    ],
)
def test_names_that_only_seem_to_match(first, second):
    assert not link_names(tuple(first.split("|")), tuple(second.split("|"))).same


def test_a_players_number_alone_is_no_match():
    assert not link_names(("suspect 1", "suspect 2"), ("p1", "p2"), players=True).same
    assert link_names(("corporation 1", "corporation 2"), ("corp2", "corp1"), players=True).same == {
        0: 1,
        1: 0,
    }


def test_exchanged_actions_differ_only_where_their_names_match():
    assert relation(game(DILEMMA), game(DILEMMA, (("defect", "cooperate"),) * 2)) == "different"
    assert relation(game(DILEMMA), game(DILEMMA, (("not cooperate", "other"),) * 2)) == "different"
    assert relation(game(DILEMMA), game([[[1, 1], [5, 0]], [[0, 5], [3, 3]]], LETTERS)) == "same"


def test_exchanged_players_differ_only_where_their_names_match():
    assert relation(game(BATTLE), game(BATTLE, players=("bo", "ann"))) == "different"
    assert relation(game(BATTLE), game([[[1, 2], [0, 0]], [[0, 0], [2, 1]]], players=("p1", "p2"))) == "same"


def test_a_letter_stands_for_the_same_action_for_both_players():
    assert relation(game(BATTLE), game([[[0, 0], [2, 1]], [[1, 2], [0, 0]]], LETTERS)) == "different"


def test_other_numbers_in_the_same_order():
    comparison = compare_games(game(DILEMMA), game([[[3, 3], [0, 9]], [[5, 0], [1, 1]]]))
    assert comparison.relation == "same_order"
    assert [difference.sentence() for difference in comparison.differences] == [
        "When Ann cooperates and Bo defects: (0, 5) in the first game, but (0, 9) in the second."
    ]


def test_a_differing_cell_is_found_in_both_games_own_order():
    other = game([[[1, 1], [5, 0]], [[0, 5], [7, 3]]], LETTERS, ("p1", "p2"))
    (difference,) = compare_games(game(DILEMMA), other).differences
    assert (difference.first_history, difference.second_history) == ((0, 0), (1, 1))


def test_timing_players_and_branches():
    def second(**options):
        return node(0, u=node(1, **options, u=[3, 3], v=[0, 5]), v=node(1, **options, u=[5, 0], v=[1, 1]))

    def kinds(first, other):
        return [difference.kind for difference in compare_games(first, other).differences]

    assert relation(game(DILEMMA), tree(second(information_set="unseen"))) == "same"
    assert kinds(game(DILEMMA), tree(second())) == ["timing"]
    assert kinds(tree(second()), tree(second(), ("Bo", "Ann"))) == ["timing"]
    assert kinds(tree(node(0, a=[1, 0], b=[0, 1])), tree(node(0, a=[1, 0], b=[0, 2], c=[0, 0]))) == [
        "actions",
        "payoffs",
    ]
    assert kinds(game(DILEMMA), tree(node(0, a=[1], b=[0]), ("Ann",))) == ["players"]


def test_the_order_within_a_later_stage_and_forced_moves_do_not_matter():
    ann_first = node(0, u=node(1, "s", x=[1, 2], y=[3, 4]), v=node(1, "s", x=[5, 6], y=[7, 8]))
    bo_first = node(1, y=node(0, "t", u=[3, 4], v=[7, 8]), x=node(0, "t", u=[1, 2], v=[5, 6]))
    ours, theirs = node(0, out=[0, 0], enter=ann_first), node(0, out=node(1, wait=[0, 0]), enter=bo_first)
    assert relation(tree(ours), tree(theirs)) == "same"


def test_odds_and_hidden_cards():
    def cards(odds, seen):
        deals = {
            "high": node(0, seen, call=[1, 0], fold=[0, 0]),
            "low": node(0, seen, call=[-1, 0], fold=[0, 0]),
        }
        return tree({"probabilities": odds, "moves": deals})

    assert relation(cards([0.25, 0.75], "blind"), cards(["1/4", "3/4"], "other name")) == "same"
    assert compare_games(cards([0.25, 0.75], None), cards([0.75, 0.25], None)).differences[0].kind == "chance"
    assert compare_games(cards([0.5, 0.5], None), cards([0.5, 0.5], "x")).differences[0].kind == "information"


def numbered(sizes, payoff):
    actions = tuple(tuple(f"{'abcde'[p]}{i}" for i in range(size)) for p, size in enumerate(sizes))
    payoffs = {profile: tuple(map(Fraction, payoff(profile))) for profile in product(*map(range, sizes))}
    return Matrix(tuple(f"P{p}" for p in range(len(sizes))), actions, payoffs)


def disguised(original, rng):
    """The same game with new names, and with players and actions shuffled."""

    def nonsense():
        return "".join(rng.choices("qwxzjk", k=12))

    seats = rng.sample(range(len(original.players)), len(original.players))
    moved = [rng.sample(range(len(names)), len(names)) for names in original.actions]
    payoffs = {
        tuple(moved[p][profile[p]] for p in seats): tuple(values[p] for p in seats)
        for profile, values in original.payoffs.items()
    }
    actions = tuple(tuple(nonsense() for _ in original.actions[p]) for p in seats)
    return Matrix(tuple(nonsense() for _ in seats), actions, payoffs)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.integers(2, 3), min_size=2, max_size=3), st.integers(0, 10**6))
def test_any_disguise_is_seen_through_and_any_changed_payoff_is_noticed(sizes, seed):
    rng = random.Random(seed)
    original = numbered(sizes, lambda _: [rng.randint(0, 2) for _ in sizes])
    other = disguised(original, rng)
    assert relation(original.to_game(), other.to_game()) == "same"
    profile = rng.choice(list(other.payoffs))
    other.payoffs[profile] = (Fraction(7), *other.payoffs[profile][1:])
    assert relation(original.to_game(), other.to_game()) != "same"


def test_large_games_are_decided_without_trying_every_permutation():
    rng = random.Random(1)
    for payoff in (lambda _: (rng.randint(0, 99), rng.randint(0, 99)), lambda p: (p[0] == p[1],) * 2):
        original = numbered((30, 30), payoff)
        assert compare_games(original.to_game(), disguised(original, rng).to_game()).relation == "same"


def test_a_search_that_is_cut_short_says_so():
    one_ring = numbered((14, 14), lambda p: ((p[1] - p[0]) % 14 < 2, 0))
    two_rings = numbered((14, 14), lambda p: (p[0] // 7 == p[1] // 7 and (p[1] - p[0]) % 7 < 2, 0))
    comparison = compare_games(one_ring.to_game(), disguised(two_rings, random.Random(1)).to_game())
    assert (comparison.relation, comparison.certain) == ("different", False)


def test_a_deep_tree_with_shared_parts_is_not_unfolded():
    def ladder(last):
        part = Outcome((Fraction(last), Fraction(0)))
        for depth in range(1500):
            part = Decision(depth % 2, ("left", "right"), (part, part))
        return Game(("Ann", "Bo"), part)

    assert [compare_games(ladder(1), ladder(last)).relation for last in (1, 2)] == ["same", "same_order"]


def test_grouping_puts_the_majority_first():
    assert group_games([game(BATTLE), game(DILEMMA), game(DILEMMA, LETTERS)]) == [[1, 2], [0]]
