from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ludolog.agents.deal import rules as deal
from ludolog.errors import InputError
from tests.helpers import SHARED, needs_shared

LINE = "<input> 1 1 1 3 3 2 </input> <talk> 2 </talk> <partner_input> 1 1 1 0 3 3 </partner_input>"
SCENARIO = deal.Scenario((1, 1, 3), ((1, 3, 2), (1, 0, 3)), "line-1")


@needs_shared
def test_the_hardest_fifty_give_the_published_figures():
    scenarios = deal.read_scenarios(SHARED / "deals/hardest-50.txt")
    totals = [total for total in map(deal.best_fair_total, scenarios) if total is not None]
    assert (len(scenarios), len(totals), round(mean(totals), 2)) == (50, 44, 12.48)


def test_scores_envy_and_pareto():
    offer = deal.Offer.giving(1, (0, 0, 2), SCENARIO.counts)
    assert offer.shares == ((1, 1, 1), (0, 0, 2))
    assert SCENARIO.scores(offer) == (6, 6)
    assert deal.envy_free(SCENARIO, offer)
    assert deal.pareto_optimal(SCENARIO, offer)
    wasteful = deal.Offer.giving(1, (0, 1, 2), SCENARIO.counts)
    assert not deal.envy_free(SCENARIO, wasteful)
    assert not deal.pareto_optimal(SCENARIO, wasteful)
    assert (deal.best_total(SCENARIO), deal.best_fair_total(SCENARIO), SCENARIO.distance) == (13, 12, 4)
    assert deal.fairness_gap(SCENARIO, offer, "equality") == 0
    assert deal.fairness_gap(SCENARIO, wasteful, "equality") == 3
    assert deal.fairness_gap(SCENARIO, wasteful, "rawlsian") == 3


def test_a_share_that_is_not_there_is_refused():
    with pytest.raises(InputError, match="1 book, 1 hat, 3 balls"):
        deal.Offer.giving(0, (2, 0, 0), SCENARIO.counts)


def test_generated_scenarios_follow_the_rules_and_the_seed():
    scenarios = deal.generate_scenarios(60, seed=3)
    assert scenarios[:5] == deal.generate_scenarios(5, seed=3) != deal.generate_scenarios(5, seed=4)
    for scenario in scenarios:
        assert 5 <= sum(scenario.counts) <= 7
        assert all(values in deal.valuations(scenario.counts) for values in scenario.values)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line", [LINE, LINE.upper(), "1 1 1 3 3 2; 1,1,1,0,3,3"])
def test_files_as_people_save_them(tmp_path, encoding, line):
    path = tmp_path / "négo.TXT"
    path.write_bytes(f"{line}\r\n\r\n# café\r\n".encode(encoding))
    assert deal.read_scenarios(path) == [SCENARIO]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no scenario"),
        ("\n<input> 1 1 1 3 3 2 </input>", "Line 2 .* six whole numbers"),
        ("1 1 1 3 3 2 2 1 1 2 3 2", "different counts"),
        ("1 1 1 3 3 2 1 1 1 0 3 2", "worth 7"),
        ("1 10 50 0 1 0 1 10 50 0 1 0", "at most 10"),
    ],
)
def test_a_bad_line_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        deal.parse_scenarios(text)


@settings(max_examples=80, derandomize=True, deadline=None)
@given(st.integers(0, len(LINE)), st.integers(0, 8), st.text(max_size=6))
def test_any_text_gives_scenarios_or_our_error(start, length, inserted):
    try:
        scenarios = deal.parse_scenarios(LINE[:start] + inserted + LINE[start + length :])
    except InputError:
        return
    assert all(deal.worth(s.counts, values) == 10 for s in scenarios for values in s.values)
