import json
from fractions import Fraction
from itertools import product

import pytest
from click.testing import CliRunner

from ludolog.cli import cli
from ludolog.errors import InputError
from ludolog.files import open_project
from ludolog.files.matrix_text import read_grid, read_matrix, write_grid
from ludolog.files.outcome_list import matrix_csv
from ludolog.game import Matrix
from tests.helpers import matrix

FARES = ',high,low\nhigh,"6,6","1,9"\nlow,"9,1","2,2"\n'
PAYOFFS = {(0, 0): (6, 6), (0, 1): (1, 9), (1, 0): (9, 1), (1, 1): (2, 2)}
ACTIONS = (("high", "low"), ("high", "low"))


@pytest.mark.parametrize(
    "text",
    [
        FARES,
        "\ufeff" + FARES.replace("\n", "\r\n") + ",,\r\n",
        "\thigh\tlow\nhigh\t6, 6\t1, 9\nlow\t9, 1\t2, 2",
        "sep=;\n;high;low\nhigh;6,6;1,9\nlow;9,1;2,2",
        ",high,low\nhigh,6;6,1;9\nlow,9;1,2;2",
        ",high,low\nhigh,(6,6),(1,9)\nlow,(9,1),(2,2)",
        ", high, low\nhigh, (6, 6), (1, 9)\nlow, (9, 1), (2, 2)",
        ",high,low\nhigh,6,6,1,9\nlow,9,1,2,2",
        ",high,,low,\nhigh,6,6,1,9\nlow,9,1,2,2",
        ",high,low\nhigh,$6 $6,$1 $9\nlow,$9 $1,$2 $2",
        'Fares in 2024,,,\n,,,\n,,high,low\n,high,"6,6","1,9"\n,low,"9,1","2,2"\n,,,\nSource: week 3,,,',
        "Mira,high,low\nhigh,6,1\nlow,9,2\n\nTom,high,low\nhigh,6,9\nlow,1,2",
        "| | high | low |\n|---|:-:|---|\n| **high** | 6, 6 | 1, 9 |\n| **low** | 9, 1 | 2, 2 |\n",
        "      high   low\nhigh  6, 6   1, 9\nlow   9, 1   2, 2",
        "     high low\nhigh 6,6 1,9\nlow 9,1 2,2",
    ],
)
def test_a_matrix_reads_the_same_however_it_is_laid_out(text):
    found = read_matrix(text)
    assert (found.players, found.actions, found.payoffs) == (("Row", "Column"), ACTIONS, PAYOFFS)


@pytest.mark.parametrize(
    "text",
    [
        "Mira \\ Tom" + FARES,
        "\t\tTom\t\n\t\thigh\tlow\nMira\thigh\t6, 6\t1, 9\n\tlow\t9, 1\t2, 2\n",
        "Mira,Tom,Mira's payoff,Tom's payoff\nhigh,high,6,6\nhigh,low,1,9\nlow,high,9,1\nlow,low,2,2",
    ],
)
def test_players_are_named_where_the_table_names_them(text):
    found = read_matrix(text)
    assert (found.players, found.actions, found.payoffs) == (("Mira", "Tom"), ACTIONS, PAYOFFS)


@pytest.mark.parametrize(
    ("text", "actions"),
    [
        ("1,-2\n-3,4", (("1", "2"), ("1", "2"))),
        (",10,20\n5,1,-2\n6,-3,4", (("5", "6"), ("10", "20"))),
        (",10,20\nup,1,-2\ndown,-3,4", (("up", "down"), ("10", "20"))),
        (",l,r\n5,1,−2\n6,-3,4", (("5", "6"), ("l", "r"))),
    ],
)
def test_one_number_in_a_cell_is_a_zero_sum_game(text, actions):
    found = read_matrix(text)
    assert (found.actions, found.payoffs[0, 1], found.payoffs[1, 1]) == (actions, (-2, 2), (4, -4))


@pytest.mark.parametrize(
    ("cell", "payoffs"),
    [
        ("1,5; -2,5", ("3/2", "-5/2")),
        ("(1,200, 3,000)", (1200, 3000)),
        ("0,100", (0, 100)),
        ("1 / 3, –.5", ("1/3", "-1/2")),
        ("-$1, €2", (-1, 2)),
        ("1, 2, 3", (1, 2, 3)),
    ],
)
def test_the_numbers_in_a_cell(cell, payoffs):
    assert read_grid(cell + "\n").cells == ((tuple(map(Fraction, payoffs)),),)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (FARES.replace('"1,9"', ""), "cell C2: it is empty"),
        (FARES.replace("9,1", "9,x"), "cell B3: '9,x'"),
        (FARES.replace('"9,1","2,2"', "9,2"), "cell B3: '9'"),
        (FARES.replace('"6,6","1,9"', "six,one"), "cell B2: 'six'"),
        (FARES.replace('"1,9"', "a").replace('"2,2"', "b"), "cell C2: 'a'"),
        ("name,story\nfares,Two airlines set fares", "no table of payoffs"),
        ("", "no table of payoffs"),
        ("1, 2, 3\t4, 5, 6", "3 payoffs in each cell"),
        ("A,B,A,B\nx,x,1,1\ny,y,2,2", "no row for x, y"),
        ("A,B,A,B\nx,x,1,1\nx,x,2,2", "listed twice"),
        ("player 1,action 1,A payoff\nA,x,1", "outcomes of a tree"),
    ],
)
def test_a_fault_is_named_with_its_cell(text, words):
    with pytest.raises(InputError, match=words):
        read_matrix(text)


def test_an_exported_list_of_outcomes_reads_back():
    cells = {
        cell: tuple(Fraction(sum(cell) - own, 3) for own in range(3)) for cell in product((0, 1), repeat=3)
    }
    game = Matrix(("Zoë", "=Bo", "Chris"), (("in", "out"), ("1", "2"), ("a, b", "-c")), cells)
    assert read_matrix(matrix_csv(game)) == game


def test_copied_cells_paste_back_and_no_name_is_a_formula():
    game = matrix([[[1, "-1/3"], [0, 5]], [[5, 0], [-2.5, 1]]])
    cells = tuple(tuple(game.payoffs[row, column] for column in (0, 1)) for row in (0, 1))
    text = write_grid(cells, ("=A1", "b"), ("c", 'd "e"'))
    grid = read_grid(text)
    assert (grid.cells, grid.rows, grid.columns) == (cells, ("=A1", "b"), ("c", 'd "e"'))
    assert "\n'=A1" in text and read_grid(write_grid([[cell] for cell in cells[0]])).rows == ()


def test_commands_take_a_matrix_from_a_file_or_a_pipe(tmp_path):
    (tmp_path / "fares.CSV").write_text(FARES, "utf-16")
    assert (
        "Playable: 2 players, 4 outcomes"
        in CliRunner().invoke(cli, ["check", str(tmp_path / "fares.CSV")]).stdout
    )
    solved = json.loads(CliRunner().invoke(cli, ["solve", "-", "--json"], input=FARES).stdout)
    assert [found["payoffs"] for found in solved["nash"]] == [["2", "2"]]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("fares.xml", '<?xml version="1.0"?>\n<gte version="0.1"></gte>', "Game Theory Explorer"),
        ("pick.kif", "; One player picks a door.\n(role guest)\n", "GDL"),
        ("pick.pl", "(role guest)\n", "GDL"),
        ("pick.hrf", "role(guest)\nnext(a) :- does(guest, b)\nterminal :- true(a)\n", "GDL"),
        ("a.gbt", '<?xml version="1.0"?>\n<gambit:document>', "Gambit's window"),
        ("a.lud", '// A game\n(game "Nim" (players 2))', "Ludii"),
        ("a.agg", "#AGG\n2\n", "action-graph"),
        ("a.tex", "% a figure\n\\documentclass{article}", "LaTeX"),
        ("a.html", "<!DOCTYPE html>\n<p>Hello", "web page"),
        ("a.py", "import nashpy as nash\n", "Python"),
        ("a.ipynb", '{\n "cells": []}', "notebook"),
        ("a.xlsx", "PK\3\4\0\0\0\0\1", "Save the sheet as CSV"),
        ("a.docx", "PK\3\4\0\0\0\0\1", "seems to be a story"),
        ("a.md", "# Fares\nTwo airlines set fares.", "seems to be a story"),
        ("a.txt", "Two airlines set fares.\n" + FARES, "seems to be a story"),
    ],
)
def test_a_file_in_another_format_is_named_as_such(tmp_path, name, text, words):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=words):
        open_project(tmp_path / name)
