import re

import nashpy
import numpy as np
import pytest

import symlearn as sl

DILEMMA = [[3, 0], [5, 1]]
FIRST, SECOND = [[1, 2, 3], [4, 5, 6]], [[7, 8, 9], [10, 11, 0]]
NFG = 'NFG 1 R "A \\"game\\"" { "Row" "Column" } '


def loaded(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    return sl.load_game(tmp_path / name)


def matrices(game):
    first, *second = game.sides
    return [first.means.tolist(), *(side.means.T.tolist() for side in second)]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("3,0\n5,1", None),
        ("\ufeff3;0\r\n5,0;1\r\n;\r\n", None),
        ("3\t0\n5\t1\n", None),
        ("3  0\n5  1\n", None),
        ("sep=;\n3;0\n10/2;1e0", None),
        ("C,D\n3,0\n5,1", "CD"),
        ("C,3,0\nD,5,1", "CD"),
        (",C,D\nC,3,0\nD,5,1", "CD"),
        ("me,D,C\nC,0,3\nD,1,5", "CD"),
        ('"C","D"\n"C",3,0\n"D",5,1', "CD"),
        ("me,d,c\nC,0,3\nD,1,5", "CD"),
        ("me,vs C,vs D\nC,3,0\nD,5,1", "CD"),
        ("| | C | D |\n|---|:-:|---|\n| C | 3 | 0 |\n| D | 5 | 1 |", "CD"),
        ("# 2 by 2, in euros\n３,–0\n5,1", None),
        (",0,1\n0,3,0\n1,5,1", "01"),
        ("price,1,2\n1,3,0\n2,5,1", "12"),
        ("A dilemma,,,\n,,,\n,,C,D\n,C,3,0\n,D,5,1\nFrom a textbook,,,", "CD"),
    ],
)
def test_a_matrix_as_spreadsheets_save_it(tmp_path, text, labels):
    game = loaded(tmp_path, "game.csv", text)
    assert matrices(game) == [DILEMMA]
    assert game.sides[0].labels == tuple(labels or ["action 1", "action 2"])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("game.csv", '"1,7","2,8","3,9"\n"4,10","5,11","6,0"'),
        ("game.csv", ",a,b,c\nu,(1, 7),(2, 8),(3, 9)\nd,(4, 10),(5, 11),(6, 0)"),
        ("game.csv", "1, 7;2, 8;3, 9\n4, 10;5, 11;6, 0"),
        ("game.nfg", NFG + "{ 2 3 }\n1 7 4 10 2 8 5 11 3.0 9 12/2 0"),
        (
            "game.txt",
            NFG + '{ { "u" "d" } { "a" "b" "c" } } "a {comment}" '
            '{ { "" 6, 0 } { "" 1, 7 } { "" 4 10 } { "" 2, 8 } { "" 5, 11 } { "" 3, 9 } } 2 3 4 5 6 1',
        ),
    ],
)
def test_files_of_two_players(tmp_path, name, text):
    assert matrices(loaded(tmp_path, name, text)) == [FIRST, SECOND]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("game.csv", "3,3;1,4\n4,1;2,2", "line 1: 3,3 could be one number or a payoff for each player"),
        ("game.csv", '"1,000",0\n5,1', "line 1: 1,000 can be read in two ways"),
        ("game.csv", "1.200;0,5\n5;1", "line 1: 1.200 can be read in two ways"),
        ("game.csv", "NaN,0,1\n2,3,4\n5,6,7", "line 1: expected a number"),
        ("game.csv", ",0,1\n2,3,4\n5,6,7", "not an empty cell"),
        ("game.csv", "3,NaN\n5,1", "line 1: expected a number"),
        ("game.csv", "3,0\n5,one", "line 2: expected a number"),
        ("game.csv", "3,0,1\n5,,1\n1,1,1", "not an empty cell"),
        ("game.csv", "3,0,1\n5,1,1", "a symmetric game is square"),
        ("game.csv", "1.250,5;1.000,5\n2.000,25;3.100,1", "line 1: 1.250,5 can be read in two ways"),
        ("game.csv", "1,250.5;1,000.5\n2,000.25;3,100.1", "line 1: 1,250.5 can be read in two ways"),
        ("game.csv", "#DIV/0!,(0, 1)\n(2, 3),(4, 5)\n(6, 7),(8, 9)", "not '#DIV/0!'"),
        ("game.csv", "(0, 1),(2, 3)\n-,-\n(6, 7),(8, 9)", "line 2: expected a number"),
        ("game.csv", "2²,0\n5,1", "not '2²'"),
        ("game.csv", ",dove,hawks\nhawk,4,-1\ndove,2,0", "'dove' is row 2 but column 1"),
        ("game.csv", "$3,$0\n$5,$1", "no currency signs"),
        ("game.txt", "3\t0\n5\t1", "end its name in .csv"),
        ("game.toml", "payoffs = [[0,5, 1], [0,2, 1]]\n[second]\npayoffs = [[1, 0,5], [1, 0,2]]", "one number or two"),
        ("game.toml", "payoffs = [[(3, 3), (0, 5)], [(5, 0), (1, 1)]]", "under [second]"),
        ("game.toml", "payoffs = [[[3, 3], [0, 5]], [[5, 0], [1, 1]]]", "under [second]"),
        ("game.toml", "payoffs = [[−1, 4], [0, 2]]", "as a plain -"),
        ("game.toml", "payoffs = [[.5, 4], [0, 2]]", "a digit before the point"),
        ("game.toml", "payoffs = [3 0; 5 1]", "commas between entries"),
        ("game.csv", "3,0", "at least two lines"),
        ("game.nfg", 'NFG 1 R "" { "a" "b" "c" } { 2 2 2 }', "two players, and this one has 3"),
        ("game.nfg", NFG + "{ 2 2 } 1 2 3", "expected 8 payoffs"),
        ("game.nfg", NFG + '{ 2 2 } { { "" 1, 2 } } 1 0 2 1', "outcome: expected a whole number from 0 to 1"),
        ("game.nfg", NFG + "{ 2 2", "left open"),
        ("game.efg", "EFG 2 R", "not game trees"),
        ("game.nfg", "EFG 2 R", "not game trees"),
        ("game.xlsx", "PK", "as CSV"),
        ("game.toml", 'payoffs = ["p[3]", "1"]', "a number from 1 to 2"),
        ("game.toml", 'payoffs = ["q[1]", "1"]', "payoffs[1]: unknown name q"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, name, text, message):
    with pytest.raises(sl.InputError, match=re.escape(message)):
        loaded(tmp_path, name, text)


def test_a_square_matrix_may_space_its_commas_unevenly(tmp_path):
    game = loaded(tmp_path, "game.toml", "payoffs = [[10,20, 3], [ 4, 5,60], [ 7, 8, 9]]")
    assert matrices(game) == [[[10, 20, 3], [4, 5, 60], [7, 8, 9]]]


def test_arrays_and_nashpy_games():
    assert matrices(sl.load_game(np.array(DILEMMA))) == [DILEMMA]
    for game in ((FIRST, np.array(SECOND)), np.array([FIRST, SECOND]), nashpy.Game(FIRST, SECOND)):
        assert matrices(sl.load_game(game)) == [FIRST, SECOND]
    assert matrices(sl.load_game(nashpy.Game(FIRST)))[1] == (-np.array(FIRST)).tolist()
    with pytest.raises(sl.InputError, match="two players"):
        sl.load_game(np.zeros((3, 2, 2, 2)))


def test_a_symmetric_game_is_for_one_population_or_two():
    both = sl.load_game(DILEMMA, populations=2)
    assert matrices(both) == [DILEMMA, np.transpose(DILEMMA).tolist()]
    assert matrices(sl.load_game(both, populations=1)) == [DILEMMA]
    with pytest.raises(sl.InputError, match="needs a symmetric game"):
        sl.load_game((DILEMMA, DILEMMA), populations=1)
