import json
import random
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import ludolog
from ludolog.analysis.sweep.report import sweep_json, sweep_sections
from ludolog.analysis.sweep.search import sweep_parameter
from ludolog.cli import cli
from ludolog.errors import InputError
from tests.analysis.games import entry_game, gambit_mixes, in_gambit, pygambit, random_matrix, rule_matrix
from tests.helpers import matrix


def swept(game_at, start, stop):
    return sweep_parameter("x", game_at, Fraction(start), Fraction(stop))


def thresholds(game_at, start, stop):
    found = swept(game_at, start, stop)
    assert sweep_sections(found)[0].plots
    return sweep_json(found)["thresholds"]


def cheating(gain):
    """Ann cheats for `gain(x)`, and is honest for 0."""
    return lambda x: matrix([[(gain(x), 1), (gain(x), 0)], [(0, 1), (0, 0)]]).to_game()


@pytest.mark.parametrize(
    ("gain", "expected"),
    [
        (lambda x: 12345 - 6789 * x, ["4115/2263"]),
        (lambda x: x * x - 2, ["1.414213562373"]),
        (lambda x: (x - Fraction("3.01")) * (x - Fraction("3.02")), ["301/100", "151/50"]),
        (lambda x: (x - 5) ** 2, ["5"]),
        (lambda x: min(7 * x - 3, 20 - 3 * x), ["3/7", "20/3"]),
        (lambda x: 1 / (x + 1) - Fraction(13, 97), ["84/13"]),
        (lambda x: 1 if x > Fraction(22, 7) else -1, ["22/7"]),
        (lambda x: abs(x * x - 2) - 1 if x > 1 else -1, ["1.732050808"]),
        (lambda x: x * (10 - x), []),
        (lambda x: 1, []),
    ],
)
def test_thresholds_are_exact_where_they_are_rational(gain, expected):
    found = thresholds(cheating(gain), 0, 10)
    assert found == expected or [float(x) for x in found] == pytest.approx([3**0.5], abs=1e-8)


def test_it_is_complete_only_where_the_payoffs_fit_a_polynomial():
    assert swept(cheating(lambda x: x - 2), 0, 10).complete
    assert not swept(cheating(lambda x: abs(x - 5) - 2), 0, 10).complete


def test_a_tie_at_an_end_gets_a_range_of_its_own():
    found = swept(cheating(lambda x: x * (10 - x)), 0, 10)
    assert [(each.start, each.stop) for each in found.ranges] == [(0, 0), (0, 10), (10, 10)]


def test_a_threat_becomes_credible_in_a_tree():
    assert thresholds(entry_game, -3, 4) == ["1"]


def test_volunteering_stops_when_it_costs_more_than_it_saves():
    def game_at(cost):
        return rule_matrix([2] * 4, lambda p, i: 10 - cost if p[i] == 0 else 10 * (0 in p)).to_game()

    assert thresholds(game_at, -1, 13) == ["0", "10"]


@pytest.mark.parametrize("seed", range(4))
def test_gambit_sees_one_pattern_within_each_range_and_another_in_the_next(seed):
    base, slope, rng = (
        random_matrix(3, 3, seed=seed),
        random_matrix(3, 3, seed=seed + 50, values=9),
        random.Random(0),
    )

    def game_at(x):
        return rule_matrix([3, 3], lambda p, i: base.payoffs[p][i] + x * slope.payoffs[p][i]).to_game()

    def pattern(x):
        theirs = pygambit().nash.enummixed_solve(in_gambit(game_at(x)), rational=True).equilibria
        return {tuple(tuple(map(bool, mix)) for mix in gambit_mixes(each, Fraction)) for each in theirs}

    found, last = swept(game_at, -20, 20), None
    assert found.complete and found.thresholds
    for each in (each for each in found.ranges if each.start < each.stop):
        shares = [Fraction(1, 10**7), 1 - Fraction(1, 10**7), *(Fraction(rng.random()) for _ in range(3))]
        first, *rest = (pattern(each.start + share * (each.stop - each.start)) for share in shares)
        assert all(other == first for other in rest) and (first != last or pattern(each.start) != first)
        last = first


def test_a_parameter_that_must_be_whole_is_tried_at_each_whole_number():
    def game_at(x):
        if x.denominator > 1:
            raise InputError("not whole")
        return cheating(lambda x: 7 - 2 * x)(x)

    assert thresholds(game_at, 1, 9) == ["4"]


def test_the_command_gives_thresholds_and_a_plot(tmp_path):
    plot = tmp_path / "fine.svg"
    arguments = [
        "sweep",
        "inspection_game",
        "fine",
        "--from",
        "0",
        "--to",
        "40",
        "--json",
        "--plot",
        str(plot),
    ]
    found = json.loads(CliRunner().invoke(cli, [*arguments, "--set", "fare=3"]).stdout)
    assert (found["thresholds"], found["complete"]) == (["5/2", "6", "30"], True)
    assert "Passenger" in "".join(ElementTree.parse(plot).getroot().itertext())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("inspection_game fin --from 0 --to 9", "fine"),
        ("stag_hunt fine --from 0 --to 9", "parameter"),
        ("inspection_game fine --from 9 --to 0", "the smaller"),
        ("inspection_game fine --from low --to 9", "not a number"),
        ("inspection_game fine --from 0 --to 9 --plot a.png", "a.svg"),
    ],
)
def test_a_slip_names_the_way_out(arguments, words):
    result = CliRunner().invoke(cli, ["sweep", *arguments.split()])
    assert result.exit_code == 2 and words in result.stderr


def test_the_library_sweeps():
    found = ludolog.sweep(ludolog.example("inspection_game").program, "fine", 0, "7.5")
    assert (found.thresholds, found.exact, found.complete) == ((Fraction(5, 2), 4), True, True)
    assert "change where fine is 2.5 and 4" in found.explanation and len(found.plots) == 2
