import csv
import io
import json
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from ludolog.errors import InputError
from ludolog.reports.charts import chart_svg
from ludolog.reports.exports import export_report, report_csv, report_html, report_json, report_markdown
from ludolog.reports.report import (
    BarChart,
    Case,
    Cases,
    HeatMap,
    Listing,
    Point,
    Report,
    ScatterChart,
    Table,
)
from ludolog.reports.stats import Mean, Rate, paired_difference

NASTY = '=1+1 <script>alert("x")</script> | [a](b) ``` \x01'
TABLE = Table(NASTY, [NASTY, "rate", "n"], [[NASTY, Rate(1, 2), Fraction(-1, 3)]], NASTY, frozenset({(0, 1)}))
CHARTS = [
    BarChart(NASTY, [NASTY, "b"], {NASTY: [Rate(1, 3), None], "other": [0.5, Rate(0, 0)]}),
    BarChart("means", ["a", "b"], {"x": [Mean.of([-3, -5]), 12.5]}, percent=False),
    ScatterChart(NASTY, NASTY, NASTY, [Point(NASTY, 0.0, Rate(2, 3))]),
    HeatMap(NASTY, [NASTY], ["a", NASTY], [[0, 0]], NASTY, NASTY),
    BarChart("empty", [], {}),
    ScatterChart("empty", "x", "y", [], percent=False),
    HeatMap("empty", [], [], []),
]
REPORT = Report(NASTY, [NASTY], [TABLE, *CHARTS, Cases(NASTY, [Case(NASTY, [TABLE, Listing(NASTY, NASTY)])])])


@pytest.mark.parametrize(
    ("rate", "interval"),
    [(Rate(81, 263), (0.2553, 0.3662)), (Rate(0, 20), (0, 0.1611)), (Rate(29, 29), (0.8830, 1))],
)
def test_wilson_intervals(rate, interval):
    assert rate.interval == pytest.approx(interval, abs=1e-4)


def test_repeats_of_one_item_do_not_narrow_the_interval():
    assert Rate(40, 50, independent=10).interval == Rate(8, 10).interval


@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (7, 2.447), (11, 2.228), (31, 2.042)])
def test_means_use_students_t(count, t):
    deviation = (count * (count + 1) / 12) ** 0.5
    assert Mean.of(range(count)).margin == pytest.approx(t * deviation / count**0.5, rel=2e-3)


def test_paired_difference_counts_only_the_items_that_differ():
    difference = paired_difference([1] * 9 + [0] + [1] * 10, [0] * 9 + [1] + [1] * 10)
    assert (difference.value, difference.first_better, difference.second_better) == (0.4, 9, 1)
    assert difference.p_value == pytest.approx(22 / 1024)
    assert 0 < difference.interval[0] < 0.4 < difference.interval[1]
    low, high = paired_difference([1, 1], [1, 1]).interval
    assert low < 0 < high


@pytest.mark.parametrize("chart", CHARTS)
def test_every_chart_is_well_formed_svg_with_no_foreign_element(chart):
    tags = {element.tag.split("}")[1] for element in ElementTree.fromstring(chart_svg(chart)).iter()}
    assert tags <= {"svg", "title", "text", "rect", "path"}


def test_markup_and_formulas_stay_text_in_every_export():
    page = report_html(REPORT)
    assert "<script" not in page
    assert "src=" not in page and "href=" not in page
    assert "<mark>1/2 = 50% (9–91%)</mark>" in page
    rows = list(csv.reader(io.StringIO(report_csv(REPORT))))
    assert rows[2] == ["'" + NASTY, "1/2 = 50% (9–91%)", "-1/3"]
    prose, listing = report_markdown(REPORT).split("````text\n")
    assert "<script>" not in prose and "[a](b)" not in prose
    assert listing.startswith(NASTY)
    row = json.loads(report_json(REPORT))["tables"][0]["rows"][0]
    assert (row[0], row[1]["successes"], row[2]) == (NASTY, 1, "-1/3")


def test_the_extension_picks_the_format(tmp_path):
    export_report(REPORT, tmp_path / "a.HTML")
    assert (tmp_path / "a.HTML").read_text("utf-8").startswith("<!doctype html>")
    with pytest.raises(InputError, match=r"\.html"):
        export_report(REPORT, tmp_path / "a.docx")
