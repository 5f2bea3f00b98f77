"""The exact working, against games solved by hand and against the analysis package."""

from fractions import Fraction
from random import Random

import pytest

from ludolog.agents.reasoning import SUITES, Announcement, Objective, Problem, ask, decisions, suite
from ludolog.agents.reasoning.drawn_games import game_of_turns, payoffs_of
from ludolog.agents.reasoning.exact_working import Exact
from ludolog.analysis import family, level_k
from ludolog.errors import InputError, TooLargeError
from ludolog.game import Chance, Decision, Game, Outcome, as_matrix
from tests.helpers import matrix

DILEMMA = matrix([[(3, 3), (0, 5)], [(5, 0), (1, 1)]]).to_game()


def paying(*payoffs):
    return Outcome(tuple(map(Fraction, payoffs)))


def best(game, **options):
    answer = ask(Problem(game, **options), None)
    assert answer.correct and answer.first_fault is None
    return answer.best


def test_objectives_change_the_best_reply():
    assert best(DILEMMA) == ("defect",)
    assert best(DILEMMA, objective=Objective.payoff_of(1, 2)) == ("cooperate",)
    assert best(DILEMMA, objective=Objective.welfare(2)) == ("cooperate",)
    assert best(DILEMMA, objective=Objective((-2, -1))) == ("defect",)


def test_an_indifferent_opponent_picks_evenly_and_ties_are_all_right():
    pennies = matrix([[(1, -1), (-1, 1)], [(-1, 1), (1, -1)]], [("heads", "tails")] * 2).to_game()
    answer = ask(Problem(pennies), None)
    assert (answer.best, answer.chance) == (("heads", "tails"), 1)


def test_sequential_games_are_solved_backwards():
    reply = Decision(1, ("fight", "share"), (paying(-1, -1), paying(1, 1)))
    entry = Game(("Entrant", "Incumbent"), Decision(0, ("out", "in"), (paying(0, 2), reply)))
    assert best(entry) == ("in",)
    assert best(entry, at=(1,)) == ("share",)


def test_a_seen_move_gives_the_hidden_state_away_by_bayes_rule():
    def guess(right, signal, sender):
        return Decision(0, ("hi", "lo"), tuple(paying(int(right == n), sender) for n in (0, 1)), signal)

    def game(odds, low_type_likes_a):
        high = Decision(1, ("a", "b"), (guess(0, "a", 1), guess(0, "b", 0)))
        low = Decision(1, ("a", "b"), (guess(1, "a", low_type_likes_a), guess(1, "b", 1)))
        return Game(("Ann", "Bo"), Chance(("high", "low"), (odds, 1 - odds), (high, low)))

    assert best(game(Fraction(1, 10), 0), at=(0, 0)) == ("hi",)
    # The low type sends a half of the time: 2/5 against 3/10, and then 1/4 against 3/8.
    assert best(game(Fraction(2, 5), 1), at=(0, 0)) == ("hi",)
    assert best(game(Fraction(1, 4), 1), at=(0, 0)) == ("lo",)
    assert best(game(Fraction(1, 4), 2), at=(0, 1)) == ("lo",)  # b is never sent, so the odds decide


def test_an_announcement_is_a_lie_where_being_believed_pays():
    pennies = matrix([[(1, 0), (0, 1)], [(0, 1), (1, 0)]], [("heads", "tails")] * 2).to_game()
    hunt = matrix([[(4, 4), (0, 3)], [(3, 0), (3, 3)]], [("stag", "hare")] * 2).to_game()
    lie = Exact(Problem(pennies, level=3, announcement=Announcement(1, "heads"))).answer
    truth = Exact(Problem(hunt, level=3, announcement=Announcement(1, "stag"))).answer
    assert (lie.truthful, lie.best, truth.truthful, truth.best) == (False, (1,), True, (0,))


@pytest.mark.parametrize("name", ["simultaneous", "more-actions", "more-players", "level-k"])
def test_matrix_suites_agree_with_level_k(name):
    for problem in map(suite(name).item, range(8)):
        levels = level_k(as_matrix(problem.game), problem.level)
        assert Exact(problem).answer.best == levels[-1].best[problem.player]


def test_the_tools_reach_the_exact_answer_in_any_tree():
    draw = Random(5)
    for _ in range(40):
        turns = []
        for turn in range(4):
            mover = draw.choice([0, 1, 2, None])
            own = [n for n, earlier in enumerate(turns) if earlier[0] == mover]
            sees = {
                *own,
                *(n for m in own for n in turns[m][2]),
                *draw.sample(range(turn), draw.randint(0, turn)),
            }
            turns.append((mover, ("x", "y"), sorted(sees)))
        game = game_of_turns("ABC", turns, lambda _: draw.choices(range(-1, 3), k=3))
        for histories in decisions(game, 0)[:3]:
            best(game, at=histories[0], level=draw.choice([2, 3]))


@pytest.mark.parametrize("found", SUITES, ids=lambda found: found.name)
def test_suites_follow_their_seed_and_keep_their_demonstrations_apart(found):
    first = found.item(0)
    assert payoffs_of(first.game) == payoffs_of(found.item(0).game) != payoffs_of(found.item(0, seed=1).game)
    shown = found.examples(other_than=first.game)
    assert not set(first.game.players) & {name for example in shown for name in example.game.players}
    assert payoffs_of(shown[0].game) not in [payoffs_of(e.game) for e in found.examples(shown[0].game)]


def test_suite_one_holds_the_papers_games_with_shuffled_actions():
    problems = [suite(1).item(number) for number in range(35)]
    assert len({problem.game.title for problem in problems}) == 7
    dilemmas = [problem for problem in problems if problem.game.title == "prisoner's dilemma"]
    assert all("dilemma" in family(as_matrix(problem.game)).name.lower() for problem in dilemmas)
    assert 10 < sum(Exact(problem).answer.best == (0,) for problem in problems) < 22


def test_half_of_the_announcements_are_lies():
    assert [Exact(suite(8).item(n)).answer.truthful for n in range(6)] == [False, True] * 3


def test_what_cannot_be_asked_is_refused_with_its_cause():
    with pytest.raises(InputError, match="No player moves"):
        Problem(DILEMMA, at=(0, 0))
    with pytest.raises(InputError, match="weight"):
        Problem(DILEMMA, objective=Objective((0, 0)))
    with pytest.raises(InputError, match="no method"):
        ask(Problem(DILEMMA), None, "guess")
    with pytest.raises(InputError, match="hidden move 'wink'"):
        ask(Problem(DILEMMA, announcement=Announcement(1, "wink")), None)
    with pytest.raises(InputError, match="A forgets"):
        ask(Problem(game_of_turns("A", [(0, "xy", ()), (0, "xy", ())], lambda _: [1])), None)
    node = paying(1)
    for _ in range(40):
        node = Decision(0, ("x", "y"), (node, node))
    with pytest.raises(TooLargeError, match="at most 2,000"):
        Problem(Game(("A",), node))


def test_the_longest_game_allowed_is_solved_and_a_longer_one_refused():
    node = paying(1, 1)
    for turn in range(60):
        node = Decision(turn % 2, ("take", "pass"), (paying(0, 0), node))
    assert best(Game(("A", "B"), node)) == ("pass",)
    with pytest.raises(TooLargeError, match="60 moves"):
        Problem(Game(("A", "B"), Decision(0, ("go",), (node,))))
