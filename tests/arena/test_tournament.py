import random

import pytest

from ludolog.agents.seats import AgentSpec
from ludolog.agents.tournament.matches import play_match, play_strategies
from ludolog.agents.tournament.strategies import SHIPPED, StrategyPlayer, load_strategy
from ludolog.backends.protocol import Reply, Usage
from ludolog.errors import InputError, LudologError
from ludolog.evaluate.arena.strategy_check import check_strategy, write_strategy
from ludolog.evaluate.arena.tournaments import MatchRules, plan_tournament
from ludolog.files import load_example
from tests.arena.helpers import DILEMMA, PENNIES, agents, report_of
from tests.helpers import ScriptedBackend, matrix

AWKWARD = matrix(
    [[(1, "1/3"), (-2, 0), (4, 4)], [(0.5, 3), (2, 2), (-1, 5)]],
    (("Go 'left'", "-1"), ("is", "a. halt", "Ünï\\")),
)
DEFECTS_IN_2_AND_3 = "select(R, _, _, defect) :- member(R, [2, 3]).\nselect(_, _, _, cooperate).\n"


def tournament(entrants, solver, folder, backend=None, seed=0, rounds=10):
    plan = plan_tournament("d", DILEMMA.to_game(), entrants, MatchRules(rounds, seed=seed), solver)
    return report_of(plan, folder, backend)


@pytest.mark.parametrize(
    ("name", "moves"),
    [
        ("tit-for-tat", "ccddcc"),
        ("grim", "ccdddd"),
        ("win-stay-lose-shift", "ccdccc"),
        ("best-reply", "dddddd"),
        ("always-cooperate", "cccccc"),
        ("always-defect", "dddddd"),
    ],
)
def test_shipped_strategies_do_what_their_names_say(solver, name, moves):
    match = play_strategies(DILEMMA, [load_strategy(name), DEFECTS_IN_2_AND_3], "ab", 6, solver)
    assert "".join("cd"[mine] for mine, _ in match.profiles) == moves


@pytest.mark.parametrize("name", SHIPPED)
def test_every_shipped_strategy_plays_any_matrix_from_either_seat(solver, name):
    assert check_strategy(load_strategy(name), AWKWARD, solver).problems == ()


@pytest.mark.parametrize("game", [PENNIES, AWKWARD])
def test_a_whole_match_in_one_request_equals_asking_move_by_move(solver, game):
    programs = [load_strategy("random"), load_strategy("best-reply")]
    players = [StrategyPlayer(p, solver, random.Random(seed)) for p, seed in zip(programs, "ab", strict=True)]
    whole = play_strategies(game, programs, "ab", 12, solver)
    assert whole == play_match(game, players, 12)
    assert {first for first, _ in whole.profiles} == {0, 1}


def test_strategies_cannot_see_each_other(solver):
    programs = [f"pick({action}).\nselect(_, _, _, A) :- pick(A).\n" for action in ("defect", "cooperate")]
    assert play_strategies(DILEMMA, programs, "ab", 2, solver).profiles == ((1, 0), (1, 0))


def test_the_ranking_is_by_mean_payoff(solver, tmp_path):
    data = tournament(agents("tit-for-tat", "always-defect", "grim"), solver, tmp_path).data
    ranking = [(row["rank"], row["agent"], row["score"]) for row in data["ranking"]]
    assert ranking == [(1, "tit-for-tat", 1.95), (1, "grim", 1.95), (3, "always-defect", 1.4)]


def test_a_seed_decides_a_tournament(solver, tmp_path):
    def scores(folder, seed):
        return tournament(agents("random", "random"), solver, tmp_path / folder, seed=seed, rounds=50).data

    assert scores("a", 1) == scores("b", 1) != scores("c", 2)


def test_models_and_exact_players_can_enter(solver, tmp_path):
    backend = ScriptedBackend(lambda _: "cooperate")
    data = tournament(agents("raw:m", "exact", "grim"), solver, tmp_path, backend, rounds=2).data
    assert {row["agent"]: row["score"] for row in data["ranking"]} == {"exact": 4, "raw:m": 1.5, "grim": 1.75}
    assert any("cooperate, defect." in request.messages[-1].content for request in backend.requests)


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("select(_, _, _, defect) :- shell('ls').", "shell"),
        (":- initialization(halt).\nselect(_, _, _, defect).", "2?:1: error"),
        ("select(_, _, _, defect)", "1:.*syntax"),
        ("hello(world).", "select/4"),
    ],
)
def test_an_unsafe_or_broken_strategy_is_refused_before_any_match(solver, tmp_path, program, words):
    with pytest.raises(LudologError, match=words):
        tournament([AgentSpec("strategy", "mine", program=program), *agents("grim")], solver, tmp_path)


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("select(R, P, L, A) :- select(R, P, L, A).", "limit on steps"),
        ("select(1, _, _, defect).", "none of the player's actions"),
        ("select(_, _, _, _).", "none of the player's actions"),
        ("select(R, _, _, defect) :- R > _.", "no value yet"),
    ],
)
def test_a_strategy_that_fails_in_play_forfeits(solver, tmp_path, program, words):
    report = tournament([AgentSpec("strategy", "mine", program=program), *agents("grim")], solver, tmp_path)
    assert [(row["agent"], row["forfeits"]) for row in report.data["ranking"]] == [("grim", 0), ("mine", 2)]
    assert words in report.summary[-1]


def test_only_two_player_matrices_are_repeated(solver):
    tree = solver.check(load_example("draco").program).game
    with pytest.raises(InputError, match="two players choose once"):
        plan_tournament("draco", tree, agents("grim", "random"), MatchRules(), solver)


def test_an_english_strategy_is_repaired_with_what_playing_it_found(solver):
    partial = "```prolog\nselect(_, [_-Theirs|_], _, Theirs).\n```"
    backend = ScriptedBackend([partial, partial.replace("\n```", "\nselect(_, _, _, defect).\n```")])
    written = write_strategy("Defect first,\nthen copy.", DILEMMA, backend, solver)
    assert (written.attempts, written.problems) == (2, ())
    assert written.program.startswith("% Defect first,\n% then copy.\n")
    assert "In round 1 as Ann" in backend.requests[1].messages[-1].content
    assert (
        check_strategy(written.program, DILEMMA, solver).sample_play[0]
        == "Against cooperate ×8, it plays defect → cooperate ×7."
    )


def test_a_local_model_fills_in_a_function_and_hears_what_is_wrong_with_it(solver):
    answers = [
        '\n    return "betray"',
        '\n    if their_moves[-2:] == ["Defect"] * 2:\n        return "defect"\n    return "cooperate"\n',
    ]
    backend = ScriptedBackend(answers, local=True)
    written = write_strategy("Punish two defections in a row.", DILEMMA, backend, solver)
    assert (written.attempts, written.problems) == (2, ())
    assert "'betray' is not an action" in backend.requests[1].messages[-1].content
    assert (
        "it plays cooperate ×2 → defect ×6."
        in check_strategy(written.program, DILEMMA, solver).sample_play[1]
    )


@pytest.mark.parametrize(
    ("program", "same_as"),
    [
        (
            "select(Me, Rival, S, Move) :-\n"
            "    once(( holds(last_move(Rival, Move), S) ; holds(default_move(Me, Move), S) )).",
            "tit-for-tat",
        ),
        ("select(P, _, S, M) :- holds(default_move(P, D), S), opposite_move(D, M).", "always-defect"),
        (
            "select(P, O, S, M) :- ( holds(last_move(O, L), S) -> true ; holds(default_move(O, L), S) ),\n"
            "    aggregate_all(max(U, A), (game(S, F), finally(outcome(P, A, U, O, L, _), F)), max(_, M)).",
            "best-reply",
        ),
    ],
)
def test_a_strategy_may_ask_about_a_situation_instead(solver, program, same_as):
    assert check_strategy(program, DILEMMA, solver) == check_strategy(load_strategy(same_as), DILEMMA, solver)
    assert check_strategy(program, DILEMMA, solver).sample_play


def test_a_fault_in_that_form_says_how_it_is_read(solver):
    program = "select(P, _, S, M) :- findall(A, possible(move(P, A), S), As), random_member(M, As)."
    first, *_, last = check_strategy(program, DILEMMA, solver).problems
    assert first.startswith("1:") and "random_member" in first and "holds(luck(L), S)" in last


def test_a_reply_that_is_cut_off_is_never_accepted(solver):
    cut = Reply("```prolog\nselect(_, _, _, defect).\n", "length", Usage(), "m")
    written = write_strategy("Defect.", DILEMMA, ScriptedBackend(lambda _: cut), solver)
    assert written.attempts == 5 and "cut off" in written.problems[0]


def test_when_prolog_has_to_be_stopped_the_match_is_replayed_to_find_the_culprit(solver, monkeypatch):
    monkeypatch.setattr(solver, "play_match", lambda *_, **__: None)
    match = play_strategies(DILEMMA, [load_strategy("grim"), "select(1, _, _, defect).\n"], "ab", 5, solver)
    assert (match.profiles, match.forfeit) == (((0, 1),), 1)
