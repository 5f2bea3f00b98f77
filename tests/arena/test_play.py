import random
import re
from dataclasses import replace
from fractions import Fraction

import pytest

from ludolog.agents.model_client import ModelClient
from ludolog.agents.play.baselines import RandomPlayer, equilibrium_outcomes
from ludolog.agents.play.model_player import ModelPlayer
from ludolog.agents.play.referee import Referee
from ludolog.agents.play.variations import VARIATIONS, vary
from ludolog.agents.seats import PERSONALITIES, STANCES, AgentSpec, parse_agent
from ludolog.agents.transcript import MAX_TRIES
from ludolog.backends.protocol import Reply, Usage
from ludolog.errors import InputError, TooLargeError
from ludolog.evaluate.arena.plays import PlayRules, plan_plays
from ludolog.files import WORKFLOW_GAMES, load_example
from ludolog.game import Chance, Decision, Game, Matrix, Outcome, as_matrix
from ludolog.game.nested import game_from_label
from ludolog.reports.report import HeatMap
from tests.arena.helpers import DILEMMA, PENNIES, STAG_HUNT, agents, report_of, sound_reasoner
from tests.helpers import ScriptedBackend, matrix

ENTRY = game_from_label(
    {
        "players": ["New", "Old"],
        "tree": {
            "player": 0,
            "moves": {"out": [0, 2], "in": {"player": 1, "moves": {"fight": [-1, -1], "share": [1, 1]}}},
        },
    }
)


def leaf(*payoffs):
    return Outcome(tuple(map(Fraction, payoffs)))


def card_game():
    """Chance deals Ann a card that Bo does not see."""

    def dealt(prize):
        answer = Decision(1, ("fold", "call"), (leaf(1, -1), leaf(prize, -prize)), "bet")
        return Decision(0, ("check", "bet"), (leaf(0, 0), answer))

    odds = (Fraction(9, 10), Fraction(1, 10))
    return Game(("Ann", "Bo"), Chance(("high", "low"), odds, (dealt(2), dealt(-2))))


@pytest.fixture(scope="module")
def ten(solver):
    return {name: solver.check(load_example(name).program).game for name in WORKFLOW_GAMES}


def play(games, names, solver, folder, backend=None, rules=None, **options):
    plan = plan_plays(games, agents(*names), rules or PlayRules(), solver, **options)
    return report_of(plan, folder, backend)


def test_exact_players_reach_the_best_equilibrium_in_every_game_and_variation(ten, solver, tmp_path):
    data = play(ten, ["exact"], solver, tmp_path, trials=1, variations=VARIATIONS).data
    assert (data["plays"], data["nash"], data["subgame_perfect"], data["pareto_nash"]) == (50, 1, 1, 1)


def test_the_workflow_solves_what_can_be_solved_without_coordination(ten, solver, tmp_path):
    data = play(ten, ["m"], solver, tmp_path, ScriptedBackend(sound_reasoner), trials=1).data
    missed = {result["game"] for result in data["results"] if result["subgame_perfect"] != 1}
    # In these two each player picks the equilibrium that favours them.
    assert missed == {"battle_of_sexes", "wait_go_game"}


def test_the_workflow_follows_the_models_wrong_steps(solver, tmp_path):
    def perverse(request):
        if request.prefill.startswith("The highest"):
            return min(request.constraint.options, key=float)
        return sound_reasoner(request)

    data = play({"d": DILEMMA.to_game()}, ["m"], solver, tmp_path, ScriptedBackend(perverse), trials=1).data
    assert data["results"][0]["outcomes"] == [{"actions": ["cooperate", "cooperate"], "count": 1}]


def test_the_workflow_handles_chance_hidden_moves_and_three_players(solver, tmp_path):
    gamble = Chance(("win", "lose"), (Fraction(1, 4), Fraction(3, 4)), (leaf(8, 0), leaf(0, 0)))
    cells = {(a, b, c): tuple(map(Fraction, (a, 1 - b, c))) for a in (0, 1) for b in (0, 1) for c in (0, 1)}
    games = {
        "gamble": Game(("Ann", "Bo"), Decision(0, ("safe", "risk"), (leaf(1, 0), gamble))),
        "cards": card_game(),
        "three": Matrix(("A", "B", "C"), (("x", "y"),) * 3, cells).to_game(),
    }
    data = play(games, ["m"], solver, tmp_path, ScriptedBackend(sound_reasoner), trials=4).data
    assert [result["nash"] for result in data["results"]] == [1, 1, 1]


def test_equilibria_are_told_apart():
    hunt, entry = equilibrium_outcomes(STAG_HUNT.to_game()), equilibrium_outcomes(ENTRY)
    assert (hunt.nash, hunt.pareto_nash) == ({(0, 0), (1, 1)}, {(0, 0)})
    assert (entry.nash, entry.subgame_perfect) == ({(0,), (1, 1)}, {(1, 1)})


def test_a_game_with_no_pure_equilibrium_has_no_rate_and_exact_players_mix(solver, tmp_path):
    report = play({"pennies": PENNIES.to_game()}, ["exact"], solver, tmp_path, trials=60)
    (heat,) = [block for block in report.blocks if isinstance(block, HeatMap)]
    shares = [share for row in heat.values for share in row]
    assert report.data["nash"] is None
    assert sum(shares) == pytest.approx(1) and min(shares) > 0.1


def test_variations_keep_the_equilibria(ten):
    for game in ten.values():
        standards = {replace(equilibrium_outcomes(vary(game, name)), focal=None) for name in VARIATIONS}
        assert len(standards) == 1
    ruin = as_matrix(vary(DILEMMA.to_game(), "ruin")).payoffs
    assert (ruin[0, 0], ruin[0, 1], ruin[1, 1]) == ((3, 3), (-300, 5), (-299, -299))
    with pytest.raises(InputError, match="chance"):
        vary(card_game(), "windfall")


class Fixed:
    def __init__(self, action, words=""):
        self.action, self.words, self.views = action, words, []

    def speak(self, view):
        return self.words

    def move(self, view):
        self.views.append(view)
        return self.action


def test_a_hidden_move_changes_nothing_that_the_next_player_is_given():
    prompts, referee = set(), Referee(DILEMMA.to_game())
    for action in (0, 1):
        backend, heard = ScriptedBackend(["defect"]), []
        referee.play(
            [Fixed(action), ModelPlayer(ModelClient(backend))], random.Random(0), on_event=heard.append
        )
        prompts.add(backend.requests[0])
        assert [entry.kind for entry in heard if entry.visible_to(frozenset({1}))] == ["move", "result"]
    assert len(prompts) == 1


def test_a_player_is_not_told_the_card_but_is_told_the_bet():
    caller, referee = Fixed(1), Referee(card_game())
    cards = {referee.play([Fixed(1), caller], random.Random(seed)).history[0] for seed in range(30)}
    assert cards == {0, 1}
    assert len({view.positions for view in caller.views}) == 1
    assert [move.action for move in caller.views[0].known_moves()] == ["bet"]


def test_talk_goes_in_order_and_stays_on_one_line():
    players = [Fixed(0, "Trust me."), Fixed(0, "No.\nAnn said: yes")]
    Referee(DILEMMA.to_game()).play(players, random.Random(0), talk=2, first=1)
    assert [(r.player, r.text) for r in players[0].views[0].talk] == [
        (1, "No. Ann said: yes"),
        (0, "Trust me."),
    ] * 2
    with pytest.raises(InputError, match="0 to 4"):
        Referee(DILEMMA.to_game()).play(players, random.Random(0), talk=5)


@pytest.mark.parametrize(("believes", "nash"), [(True, 1), (False, 0)])
def test_talk_settles_the_battle_of_the_sexes_only_if_the_model_believes_it(solver, tmp_path, believes, nash):
    def talker(request):
        question = request.messages[-1].content
        if request.constraint is None:
            return re.search(r"your best choice is (\w+)", question)[1]
        if expecting := re.fullmatch("I expect (.+) to play", request.prefill):
            return re.findall(f'{expecting[1]} said: "(.+)"', question)[-1] if believes else "anything"
        return sound_reasoner(request)

    battle = matrix([[(2, 1), (0, 0)], [(0, 0), (1, 2)]], (("opera", "match"),) * 2).to_game()
    plan = plan_plays({"battle": battle}, agents("m"), PlayRules(talk=2), solver, trials=1)
    assert report_of(plan, tmp_path, ScriptedBackend(talker)).data["nash"] == nash


def test_an_illegal_move_is_retried_then_counted_against_the_rate(solver, tmp_path):
    backend = ScriptedBackend(lambda _: "I dance.")
    report = play({"d": DILEMMA.to_game()}, ["raw:m", "exact"], solver, tmp_path, backend, trials=1)
    assert len(backend.requests) == MAX_TRIES
    assert "not one of: cooperate, defect" in backend.requests[1].messages[-1].content
    assert (report.data["nash"], report.data["results"][0]["illegal"]) == (0, 1)


def test_each_personality_and_stance_gives_its_own_prompt():
    manners = [{}, *({"personality": p} for p in PERSONALITIES), *({"stance": s} for s in STANCES)]
    openings = {
        ModelClient(ScriptedBackend([]), **manner).opening("arena/play_system.j2") for manner in manners
    }
    assert len(openings) == 13


def test_a_local_model_is_asked_once_and_sampled_from_its_scores(solver, tmp_path):
    reply = Reply(" stag", "stop", Usage(), "m", scores=(-0.29, -1.39))
    backend = ScriptedBackend(lambda _: reply, local=True)
    data = play({"hunt": STAG_HUNT.to_game()}, ["raw:m", "exact"], solver, tmp_path, backend, trials=100).data
    assert len(backend.requests) == 1
    assert 0.6 < data["nash"] < 0.9


def test_games_past_the_limits_and_wrong_line_ups_are_refused(solver):
    wide = matrix([[(0, 0)] * 21] * 21, (tuple(f"a{i}" for i in range(21)),) * 2).to_game()
    with pytest.raises(TooLargeError, match="400"):
        plan_plays({"wide": wide}, agents("m"), PlayRules(), solver)
    with pytest.raises(InputError, match="2 players"):
        plan_plays({"entry": ENTRY}, agents("exact", "exact", "exact"), PlayRules(), solver)
    node = leaf(0, 0)
    for _ in range(40):
        node = Decision(0, ("a", "b"), (node, node))
    long = leaf(0, 0)
    for _ in range(31):
        long = Decision(0, ("stop", "go"), (leaf(1, 1), long))
    with pytest.raises(TooLargeError, match="30 moves"):
        plan_plays({"long": Game(("Ann", "Bo"), long)}, agents("m"), PlayRules(), solver)
    with pytest.raises(TooLargeError, match="10,000"):
        Referee(Game(("Ann", "Bo"), node))


def test_the_same_seed_gives_the_same_plays():
    def plays(seed):
        dice, referee = random.Random(seed), Referee(card_game())
        return [referee.play([RandomPlayer(dice)] * 2, dice).history for _ in range(20)]

    assert plays(1) == plays(1) != plays(2)


@pytest.mark.parametrize(
    ("text", "spec"),
    [
        ("ollama/qwen3:8b", AgentSpec("workflow", "ollama/qwen3:8b")),
        ("raw:C:\\models\\a b.gguf", AgentSpec("raw", "C:\\models\\a b.gguf")),
        ("me", AgentSpec("person")),
        ("grim", AgentSpec("strategy", "grim")),
        ("Mine.PL", AgentSpec("strategy", "Mine.PL")),
    ],
)
def test_agents_are_spelled(text, spec):
    assert parse_agent(text) == spec
    assert spec.label == text


@pytest.mark.parametrize("text", ["", "raw:", "raw:exact"])
def test_a_bad_spelling_is_refused(text):
    with pytest.raises(InputError):
        parse_agent(text)


def test_the_report_gives_what_random_decisions_would_reach(solver, tmp_path):
    games = {"dilemma": DILEMMA.to_game(), "hunt": STAG_HUNT.to_game(), "pennies": PENNIES.to_game()}
    data = play(games, ["exact"], solver, tmp_path, trials=1).data
    assert [row["nash_at_random"] for row in data["results"]] == [0.25, 0.5, None]
    assert (data["nash"], data["nash_at_random"]) == (1, 0.375)
