"""The broker and the negotiator."""

import re
from dataclasses import replace

import pytest

from ludolog.agents.deal import rules as deal
from ludolog.agents.deal.broker import broker
from ludolog.agents.deal.negotiator import bargain
from tests.helpers import ScriptedBackend

SCENARIO = deal.Scenario((1, 1, 3), ((1, 3, 2), (1, 0, 3)))


def local(*blanks):
    return ScriptedBackend([str(blank) for blank in blanks], local=True)


@pytest.mark.parametrize("goal", ["equality", "rawlsian"])
def test_the_exact_broker_ends_on_a_fairest_split(goal):
    for scenario in deal.generate_scenarios(15):
        for refine in (True, False):
            assert deal.fairness_gap(scenario, broker(scenario, goal, None, refine=refine).offer, goal) == 0


def test_the_broker_is_told_sums_of_what_it_read_and_keeps_its_own_choice():
    misread = (1, 1, "Bob gets them", 9, 0, "Ann gets them", 2, 3, "Bob gets them")
    done = broker(SCENARIO, "equality", local(*misread, 1, 1, 1, 1, 1, 3, 1, "C"))
    assert "propose(A: Ann gets book=0, hat=1, ball=0) -> Ann=9, Bob=10, gap=1" in done.transcript
    assert deal.fairness_gap(SCENARIO, done.offer, "equality") == 10


def test_a_hosted_broker_sees_each_result_before_it_goes_on():
    backend = ScriptedBackend(
        [
            "books: 1 each to Ann, 1 each to Bob, so Bob gets them.\n"
            "Hats: 3 each to Ann,0 each to Bob, so Ann gets them.\n"
            "balls: 2 each to Ann, 3 each to Bob, so Bob gets them.\n"
            "propose(A: Ann gets book=0, hat=1, ball=0)\npropose(B: Ann gets book=0, hat=0, ball=0)",
            "propose(B: Ann gets book = 1, hat = 1, ball = 1)",
            "propose(C: Ann gets book=1, hat=1, ball=2)",
            "A=3, B=6, C=3. The highest is 6, so choose(B)",
        ]
    )
    assert broker(SCENARIO, "rawlsian", backend).offer.shares[0] == (1, 1, 1)
    assert backend.requests[1].messages[-1].content == "-> Ann=3, Bob=10, floor=3"


@pytest.mark.parametrize("reply", ["No.", "deal(Ann gets book=2, hat=1, ball=1)"])
def test_a_reply_without_a_legal_split_is_no_answer(reply):
    assert broker(SCENARIO, "equality", ScriptedBackend([reply]), refine=False).offer is None


@pytest.mark.parametrize(
    ("variant", "tools"),
    [("belief", {"each to me", "to them"}), ("no-belief", {"each to me"}), ("few-shot", set())],
)
def test_the_variants_differ_in_what_they_track(variant, tools):
    done = bargain(SCENARIO, None, variant)
    assert {tool for tool in ("each to me", "to them") if tool in done.transcript} == tools
    assert done.result.ending == "agreed" and min(done.scores) > 0


def test_the_negotiator_is_told_sums_of_what_it_wrote_and_keeps_its_own_choice():
    blanks = ("much", 9, "I take them", "little", 3, "they get them", "little", 2, "I take 1", "no", "accept")
    done = bargain(SCENARIO, local(*blanks))
    assert "offering() -> me=11, them=3" in done.transcript
    assert done.result.ending == "agreed" and done.result.rounds == 1


def test_a_hosted_negotiator_writes_the_lines_itself_in_any_letter_case():
    turns = [turn.partition("\nbooks:") for turn in bargain(SCENARIO, None).transcript.split("\n\n")]
    lines = "\n".join(start + rest for _, start, rest in turns).upper()
    replies = re.split(r" -> .*", lines.replace("MOVE(OFFER)", "MOVE(OFFER) -> "))
    assert bargain(SCENARIO, ScriptedBackend(replies)).transcript == bargain(SCENARIO, None).transcript


def test_a_stubborn_negotiator_has_three_of_six_turns_and_gets_nothing():
    def stubborn(request):
        options = request.constraint.options
        return options[-1]

    done = bargain(SCENARIO, ScriptedBackend(stubborn, local=True))
    assert (done.scores, done.result.rounds, done.transcript.count("move(")) == ((0, 0), 5, 3)


def test_the_partners_values_reach_the_negotiator_only_through_offers():
    def first_prompt(scenario):
        backend = ScriptedBackend(lambda _: "nothing")
        assert not bargain(scenario, backend).answered
        return backend.requests[0].messages

    scenario = deal.Scenario((1, 1, 3), ((1, 3, 2), (2, 2, 2)))
    openings = {}
    for values in deal.valuations(scenario.counts):
        prompt = first_prompt(replace(scenario, values=(scenario.values[0], values)))
        openings.setdefault(prompt[-1].content.split("They keep")[-1], set()).add(prompt)
    assert len(openings) < len(deal.valuations(scenario.counts))
    assert all(len(prompts) == 1 for prompts in openings.values())
