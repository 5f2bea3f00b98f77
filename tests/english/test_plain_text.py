import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ludolog.diagnostics import Span
from ludolog.english import payoff_tables, readable
from ludolog.english.plain_text import plain_text


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        (r"She earns $\frac{1}{2}$, or -\$1, or $3\frac{1}{2}$.", "She earns 1/2, or -$1, or 3.5."),
        ("She earns ($1), 3e3, $.50, 2½ or 1.5 × 10^3.", "She earns -$1, 3000, $0.50, 2.5 or 1500."),
        ("The prize ($10) costs $3 or $5, or 4$ and 6$.", "The prize ($10) costs $3 or $5, or 4$ and 6$."),
        ("12\u202f500, 3 000, 1'000, 1.250,50 or $-2", "12500, 3000, 1000, 1250.50 or -$2"),
        (r"Profit is $\frac{a - c}{2} \cdot q_{1}$ if \(q \leq 3\).", "Profit is (a - c)/2 * q_1 if q ≤ 3."),
        ("**Ann** may _wait_, see [this](http://a.b/c).<!-- 4 -->", "Ann may wait, see this."),
        ("She gets 2*x*y + q_1 * q_2 if a<b and b>c.", "She gets 2*x*y + q_1 * q_2 if a<b and b>c."),
        ("* .red[Ann] waits\n  + Bo go\u00ades: 10% of 5", "- Ann waits\n  - Bo goes: 10% of 5"),
        ("<p>Ann\n  waits</p><ul><li>a<ul><li>b &amp; c</li></ul></li></ul>", "Ann waits\n\n- a\n  - b & c"),
        (
            "\\documentclass{article}\\newcommand{\\fine}{4}\\begin{document}\n% old: 3\n"
            "To \\emph{wait} costs"
            " $\\fine$, or 5\\%. % why\n\\begin{itemize}\n\\item Ann~goes\n\\end{itemize}\\end{document}",
            "To wait costs 4, or 5%.\n- Ann goes",
        ),
    ],
)
def test_readable(story, expected):
    assert readable(story) == expected
    assert readable(expected) == expected


def test_a_span_leads_back_to_the_story():
    story = r"**Ann** earns $\frac{1}{2}$ or 3e3."
    text = plain_text(story)
    assert [text.origin(Span(*span)).of(story) for span in [(0, 3), (17, 21)]] == ["Ann", "3e3"]


PIECES = [
    *"0159,./-$()[]{}|&*%\\\n\t ½²٣e",
    "\\frac",
    "\\\\",
    "\\sqrt",
    "<table>",
    "<td>",
    "</table>",
    "<tr>",
]
PIECES += ["\\begin{game}", "\\end{game}", "\\begin{array}", "\\end{array}", "| 1 | 2 |\n", "U  1,2  3,4\n"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_can_be_read(story):
    text = plain_text(story)
    spans = [text.origin(Span(0, len(text.text))), *(table.span for table in payoff_tables(story))]
    assert all(0 <= span.start <= span.end <= len(story) for span in spans)
