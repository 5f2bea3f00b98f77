from fractions import Fraction

import pytest

from ludolog.english import payoff_tables

PAIRS = [[[3, 3], [0, 5]], [[5, 0], [-1, -1]]]


def values(table):
    return [[[number.value for number in cell] for cell in row] for row in table.cells]


@pytest.mark.parametrize(
    "drawn",
    [
        "| | Left | Right |\n|---|:-:|---|\n| **Up** | 3, 3 | 0, 5 |\n| **Down** | 5, 0 | −1, −1 |",
        "\tLeft\tRight\nUp\t\\((3, 3)\\)\t\\((0, 5)\\)\nDown\t\\((5, 0)\\)\t\\((-1, -1)\\)",
        "       Left    Right\nUp     3, 3    0, 5\nDown   5, 0   -1, -1",
        "\tLeft\tRight\n\nUp\t3,3\t0,5\n\nDown\t5,0\t-1,-1",
        "| | Left | Right |\n| Up | 3 \\| 3 | 0 \\| 5 |\n| Down | 5 \\| 0 | -1 \\| -1 |",
        "$$\\bordermatrix{ & Left & Right \\cr Up & 3,3 & 0,5 \\cr Down & 5,0 & -1,-1}$$",
        "Left Right\nUp 3,3 0,5\nDown 5,0 -1,-1",
        "Left Right\nUp (3, 3) (0, 5)\nDown (5, 0) (-1, -1)",
        ',Left,Right\nUp,"3,3","0,5"\nDown,"5,0","-1,-1"',
        ";Left;Right\nUp;3,3;0,5\nDown;5,0;-1,-1",
        "+----+-----+-----+\n|    |Left |Right|\n+----+-----+-----+\n|Up  | 3/3 | 0/5 |\n|Down| 5/0 |-1/-1|",
        "<table><tr><td></td><th>Left<th>Right<tr><th>Up<td>3, 3<td>0, 5"
        "<tr><th>Down<td><b>5</b>, 0<td>&minus;1, &minus;1</table>",
        "\\begin{tabular}{c|c|c|}\n & Left & Right \\\\ \\hline\nUp & $3,3$ & $0,\\underline{5}$ \\\\\n"
        "\\textbf{Down} & $5,0$ & $-1,-1$ \\\\ \\hline\n\\end{tabular}",
        "$$\\begin{array}{c|cc} & \\text{Left} & \\text{Right} \\\\ \\hline \\text{Up} & (3,3) & (0,5) \\\\"
        " \\text{Down} & (5,0) & (-1,-1) \\end{array}$$",
        "\tLeft\tRight\nUp\tFirm 1 gets $3, Firm 2 gets $3\tFirm 1 gets nothing, Firm 2 gets $5\n"
        "Down\tFirm 1 gets $5, Firm 2 gets $0\tFirm 1 gets ($1), Firm 2 gets -$1",
    ],
)
def test_one_matrix_however_it_is_drawn(drawn):
    story = f"They play this game.\n\n{drawn}\n\nFind its equilibria."
    (table,) = payoff_tables(story)
    assert (table.rows, table.columns, values(table)) == (("Up", "Down"), ("Left", "Right"), PAIRS)
    assert "Right" in table.span.of(story)
    assert "game" not in table.span.of(story)
    assert "5" in table.cells[1][0][0].span.of(story)


@pytest.mark.parametrize(
    "drawn",
    [
        "\t\tBo\n\t\tL\tR\nAnn\tU\t3,3\t0,5\n\tD\t5,0\t-1,-1",
        "             Bo\n          L      R\n     U   3,3    0,5\nAnn\n     D   5,0   -1,-1",
        "<table><tr><td colspan=2 rowspan=2><th colspan=2>Bo<tr><th>L<th>R"
        "<tr><th rowspan=2>Ann<th>U<td>3,3<td>0,5<tr><th>D<td>5,0<td>-1,-1</table>",
        "\\begin{tabular}{cc|c|c|} & \\multicolumn{1}{c}{} & \\multicolumn{2}{c}{Bo}\\\\ & & $L$ & $R$ \\\\"
        "\\cline{3-4} \\multirow{2}*{Ann} & $U$ & $3,3$ & $0,5$ \\\\ & $D$ & $5,0$ & $-1,-1$ \\end{tabular}",
    ],
)
def test_names_above_and_beside(drawn):
    (table,) = payoff_tables(drawn)
    assert (table.beside, table.above, table.rows, table.columns) == ("Ann", "Bo", ("U", "D"), ("L", "R"))
    assert values(table) == PAIRS


def test_the_game_environment_names_its_players_in_the_corner():
    (table,) = payoff_tables(
        "\\begin{game}{2}{2}[Ann][Bo]\n"
        " & $L$ & $R$\\\\\n$U$ &$3,3$ &$0,5$\\\\\n$D$ &$5,0$ &$-1,-1$\n\\end{game}"
    )
    assert (table.corner, table.rows, values(table)) == ("Ann \\ Bo", ("U", "D"), PAIRS)


@pytest.mark.parametrize(
    "story",
    [
        "$A = \\begin{pmatrix}3&0\\\\ \\frac{1}{2}&-1\\end{pmatrix} \\qquad "
        "B = \\begin{bmatrix}3&5\\\\0&1\\\\\\end{bmatrix}$",
        "Let A = [[3, 0], [0.5, -1]] and B = np.array([[3, 5],\n   [0, 1]]).",
        "A = [[3 0]\n [0.5 -1]]\n\nB = [[3 5]\n [0 1]]",
        "A = [3 0; 1/2 -1], B = [3 5; 0 1]",
    ],
)
def test_a_matrix_for_each_player(story):
    first, second = payoff_tables(story)
    assert (first.title, second.title, first.rows, first.columns) == ("A", "B", (), ())
    assert values(first) == [[[3], [0]], [[Fraction(1, 2)], [-1]]]


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        ("| | 1 | 2 |\n| 1 | 3 | 4 |\n| 2 | 5 | 6 |", [[[3], [4]], [[5], [6]]]),
        ("| Ann | 1 | 2 |\n|-|-|-|\n| 1 | 3 | 4 |\n| 2 | 5 | 6 |", [[[3], [4]], [[5], [6]]]),
        ("     1    2\n1    3    4\n2    5    6", [[[3], [4]], [[5], [6]]]),
        (
            "| A\\B | 1 | 2 |\n| 1 | 100,100 | 0,200 |\n| 2 | 200,0 | 5,5 |",
            [[[100, 100], [0, 200]], [[200, 0], [5, 5]]],
        ),
    ],
)
def test_numbers_as_labels(story, expected):
    (table,) = payoff_tables(story)
    assert (table.rows, table.columns, values(table)) == (("1", "2"), ("1", "2"), expected)


def test_the_words_around_each_number_are_kept():
    (table,) = payoff_tables(
        "\tHigh\tLow\nHigh\tA gets $1,000, B gets $100\tB: 2 years; A: 3 years\nLow\t1, 2\t3, 4"
    )
    assert [(n.before, n.value) for n in table.cells[0][0]] == [("A gets", 1000), ("B gets", 100)]
    assert [(n.before, n.after) for n in table.cells[0][1]] == [("B", "years"), ("A", "years")]


@pytest.mark.parametrize(("low", "high"), [("low", "high"), ("1", "2")])
def test_outcomes_listed_one_a_row(low, high):
    (table,) = payoff_tables(
        f"Ann,Bo,Ann's pay,Bo's pay\n{low},{low},3,3\n{low},{high},0,5\n{high},{low},5,0\n{high},{high},1,1"
    )
    assert (table.action_headings, table.columns) == (("Ann", "Bo"), ("Ann's pay", "Bo's pay"))
    assert (table.actions[1], values(table)[1]) == ((low, high), [[0], [5]])


@pytest.mark.parametrize(
    "story",
    [
        "If both wait they get 3, 3\nIf both go they get 1, 1\nOtherwise 0, 0",
        "| | L | R |\n| U | b-c, 2c | 1, 1 |\n| D | 0, 0 | x, 2 |",
        "| | Hawk | Dove |\n| Hawk | (V-C)/2 | 4 |\n| Dove | 0 | 2 |",
        "| | L | C | R |\n| U | x, 1 | 2, 2 | 3, 3 |\n| D | 1, 1 | 2, 2 | 3, 3 |",
        "| | L | R |\n| U | 1, 1 | 2, 2 |\n| M | 1, 1 | 2, 2 |\n| D | 1, 1 | x + y |",
        "N = 2\nc = 5\nr = 8",
    ],
)
def test_prose_and_formulas_are_no_table(story):
    assert payoff_tables(story) == []
