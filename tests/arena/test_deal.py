import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ludolog.agents.deal import belief
from ludolog.agents.deal.belief import Learning
from ludolog.agents.deal.raw import RawNegotiator, read_move
from ludolog.agents.deal.referee import DealMove, DealView, negotiate
from ludolog.agents.deal.rules import Offer, Scenario, valuations
from ludolog.agents.deal.workflow import ExactJudge, ModelJudge, WorkflowNegotiator
from ludolog.agents.model_client import ModelClient
from ludolog.agents.transcript import MAX_TRIES, Seat, Unreadable
from ludolog.errors import BackendError, InputError
from ludolog.evaluate.arena.deals import DealRules, choose_scenarios, plan_deals, plan_meta_game
from ludolog.game import as_matrix
from ludolog.runs.trials import Limits
from ludolog.tasks import ignore
from tests.arena.helpers import agents, report_of, sound_reasoner
from tests.helpers import SHARED, ScriptedBackend, needs_shared

SCENARIO = Scenario((1, 2, 2), ((4, 2, 1), (2, 1, 3)), "one")


def workflow(side, judge=None):
    return WorkflowNegotiator(judge or ExactJudge(), Seat(side, "", ignore), Learning())


def raw(*answers):
    return RawNegotiator(ModelClient(ScriptedBackend(answers)))


@needs_shared
def test_exact_agents_meet_the_target_on_the_papers_scenarios(tmp_path):
    path = str(SHARED / "deals" / "hardest-50.txt")
    assert len(choose_scenarios(path)) == 50
    plan = plan_deals(choose_scenarios(path, fair_only=True), agents("exact", "exact"), DealRules())
    data = report_of(plan, tmp_path).data
    assert (data["scenarios"], round(data["best_total"], 2)) == (44, 12.48)
    assert data["agreement"] == data["envy_free"] == 1
    assert data["total"] >= 12.4


@pytest.mark.parametrize("rules", [DealRules(), DealRules(first=1, learning=Learning(0.5, 0.3))])
def test_exact_agents_find_a_fair_deal_wherever_there_is_one(tmp_path, rules):
    plan = plan_deals(choose_scenarios(None, count=25, fair_only=True), agents("exact", "exact"), rules)
    data = report_of(plan, tmp_path).data
    assert (data["scenarios"], data["agreement"], data["envy_free"]) == (25, 1, 1)
    assert (
        0 < data["random_decisions"]["envy_free"] < 0.9 and data["random_decisions"]["total"] < data["total"]
    )


def test_exact_agents_refuse_where_nothing_is_fair():
    result = negotiate(Scenario((1, 1, 1), ((8, 1, 1), (10, 0, 0))), [workflow(0), workflow(1)], rounds=6)
    assert (result.ending, result.offer, result.rounds) == ("out of rounds", None, 6)


def test_a_refusal_is_weighed_as_in_the_paper():
    # One book and one hat. I value only the book, keep it, and am refused.
    counts, own, refused = (1, 1, 0), (10, 0, 0), Offer(((1, 0, 0), (0, 1, 0)))
    prior = belief.uniform(counts)
    after = belief.after_refusal(prior, refused, 0, own, counts, Learning())
    assert after == pytest.approx({(book, 10 - book, 0): 1 / 5 for book in range(6, 11)})
    half = belief.after_refusal(prior, refused, 0, own, counts, Learning(weight=0.5))
    assert (half[0, 10, 0], half[10, 0, 0]) == pytest.approx((1 / 22, 1 / 22 + 1 / 10))
    score = belief.score_belief(after, (7, 3, 0), counts)
    assert (score.precision, score.recall, score.reduction) == pytest.approx((1, 1 / 5, 6 / 11))
    assert belief.score_belief(after, (1, 9, 0), counts).precision == 0


def test_gamma_weighs_those_who_could_do_better_without_envy():
    counts, own, refused = (1, 1, 1), (10, 0, 0), Offer(((1, 1, 0), (0, 0, 1)))
    after = belief.after_refusal(belief.uniform(counts), refused, 0, own, counts, Learning(gamma=0.25))
    envious, hopeful, content = (5, 3, 2), (1, 3, 6), (4, 0, 6)
    assert after[hopeful] == pytest.approx(0.25 * after[envious])
    assert content not in after


@pytest.mark.parametrize("kind", ["raw:m", "m"])
@pytest.mark.parametrize("first", [0, 1])
def test_the_other_sides_values_do_not_reach_the_first_prompt(tmp_path, kind, first):
    prompts = set()
    for number, theirs in enumerate(valuations(SCENARIO.counts)[:4]):
        backend = ScriptedBackend(lambda r: sound_reasoner(r) if r.constraint else "Move: walk away")
        values = (SCENARIO.values[0], theirs)[:: -1 if first else 1]
        seats = agents(kind, "exact")[:: -1 if first else 1]
        plan = plan_deals([replace(SCENARIO, values=values)], seats, DealRules(first=first))
        report_of(plan, tmp_path / str(number), backend)
        prompts.add(backend.requests[0])
    assert len(prompts) == 1


def test_a_model_that_answers_every_step_rightly_does_as_the_exact_agent(tmp_path):
    scenarios, backend = choose_scenarios(None, count=6), ScriptedBackend(sound_reasoner, local=True)
    exact = report_of(plan_deals(scenarios, agents("exact", "exact"), DealRules()), tmp_path / "exact")
    model = report_of(plan_deals(scenarios, agents("m", "m"), DealRules()), tmp_path / "model", backend)
    assert {**model.data, "agents": None} == {**exact.data, "agents": None}
    assert len(set(backend.requests)) == len(backend.requests) > 10


def test_the_models_wrong_answers_are_not_corrected():
    gullible = ScriptedBackend(
        lambda r: "no" if "theirs" in r.messages[-1].content else r.constraint.options[0]
    )
    result = negotiate(
        SCENARIO, [raw("Move: take 1 book, 2 hats, 2 balls"), workflow(1, ModelJudge(ModelClient(gullible)))]
    )
    assert SCENARIO.scores(result.offer) == (10, 0)


def test_an_illegal_move_is_explained_and_asked_again():
    first = raw("Move: accept", "Move: take 9 books", "Move: take 1 book, 1 hat\nMessage: Fair,\x1b no?")
    heard = []
    result = negotiate(SCENARIO, [first, raw("Move: accept")], on_event=heard.append)
    assert (result.ending, result.illegal_tries, result.offer.shares[0]) == ("agreed", 2, (1, 1, 0))
    asked = [request.messages[-1].content for request in first.client.backend.requests]
    assert "no offer to accept" in asked[1] and "There are only 1 book" in asked[2]
    assert [entry.text for entry in heard if entry.kind == "say"] == ["Fair, no?"]


def test_an_agent_that_never_moves_legally_is_recorded_as_such():
    result = negotiate(SCENARIO, [raw(*["Lovely weather."] * MAX_TRIES), workflow(1)])
    assert (result.ending, result.offer, result.illegal_tries) == ("illegal", None, MAX_TRIES)


def test_an_outage_is_not_scored_but_an_answer_off_the_list_is(tmp_path):
    def data_when(error):
        plan = plan_deals([SCENARIO], agents("m", "exact"), DealRules())
        return report_of(plan, tmp_path / error.kind, ScriptedBackend(lambda _: error)).data

    down, stubborn = data_when(BackendError("down")), data_when(BackendError("no", "no-choice"))
    assert (down["failed"], down["scenarios"], down["total"]) == (1, 0, None)
    assert (stubborn["failed"], stubborn["illegal"]) == (0, 1)


def test_a_resumed_run_asks_nothing_twice(tmp_path):
    scenarios, backend = choose_scenarios(None, count=5), ScriptedBackend(sound_reasoner, local=True)

    def run(folder, **limits):
        plan = plan_deals(scenarios, agents("m", "m"), DealRules())
        return report_of(plan, tmp_path / folder, backend, limits=Limits(**limits)).data

    assert run("resumed", max_calls=20)["pending"] > 0
    resumed = run("resumed")
    assert len(set(backend.requests)) == len(backend.requests)
    assert resumed == run("whole")


def test_the_meta_game_is_a_playable_game_of_the_mean_scores(tmp_path, solver):
    def answer(request):
        if request.constraint:
            return sound_reasoner(request)
        return "Move: accept" if "They offered" in request.messages[-1].content else "Move: take 1 ball"

    report = report_of(
        plan_meta_game([SCENARIO], agents("m", "m"), DealRules()), tmp_path, ScriptedBackend(answer)
    )
    played = as_matrix(solver.check(report.data["program"]).game)
    assert played.actions == (("workflow", "raw"),) * 2
    assert [list(played.payoffs[at]) for at in played.profiles()] == [
        p["scores"] for p in report.data["pairings"]
    ]
    assert played.payoffs[1, 1] == (1, 7)
    assert report.data["nash"] == [["workflow", "workflow"]]


@pytest.mark.parametrize(
    ("plan", "names", "words"),
    [
        (plan_deals, ("exact",) * 3, "two agents"),
        (plan_deals, ("grim", "exact"), "plays matrix games"),
        (plan_meta_game, ("exact", "m"), "both seats a model"),
    ],
)
def test_a_line_up_that_cannot_negotiate_is_refused(plan, names, words):
    with pytest.raises(InputError, match=words):
        plan([SCENARIO], agents(*names), DealRules())


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("I could accept...\n**Move:** Take 2 hats and one ball", DealMove("offer", (0, 2, 1))),
        ("Move: take 1 book; you get 2 hats, 2 balls", DealMove("offer", (1, 0, 0))),
        ('move: I accept.\nMessage: "Deal: yes"', DealMove("accept", message="Deal: yes")),
        (" walk away", DealMove("leave")),
        ("Move: take -1 books", DealMove("offer", (-1, 0, 0))),
    ],
)
def test_moves_are_read_as_models_write_them(text, move):
    assert read_move(text) == move


@pytest.mark.parametrize(
    "text", ["", "Move: do not accept", "Move: take 1 book or 2 books", "Move: take all"]
)
def test_an_unclear_move_is_not_guessed(text):
    with pytest.raises(Unreadable):
        read_move(text)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["Move:", "take", "accept", "\n", "1", "book", "-", "٣"]) | st.text(max_size=4))
)
def test_any_reply_gives_a_move_or_our_own_error(words):
    try:
        assert read_move(" ".join(words)).kind in ("offer", "accept", "leave")
    except Unreadable as error:
        assert "Move:" in str(error)


@pytest.mark.gguf
def test_a_real_local_model_is_held_to_legal_moves(tiny_gguf):
    from ludolog.backends import open_backend

    backend = open_backend(str(tiny_gguf))
    try:
        client = ModelClient(backend, rng=random.Random(1))
        result = negotiate(SCENARIO, [RawNegotiator(client)] * 2, rounds=1)
    finally:
        backend.close()
    assert (result.rounds, result.illegal_tries) == (1, 0)


def test_a_view_holds_one_valuation():
    seen = []

    class Spy:
        def respond(self, view: DealView):
            seen.append(view)
            return DealMove("leave")

    negotiate(SCENARIO, [workflow(0), Spy()])
    assert seen[0].values == SCENARIO.values[1]
    assert str(SCENARIO.values[0]) not in repr(seen)
