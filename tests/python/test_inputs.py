"""Columns of every kind, bad items and bad arguments."""

import numpy
import pandas
import polars
import pyarrow
import pytest
from puzzle_batch import Reward, queens, sokoban, sudoku
from support import CLASH, CORNER, PUZZLE, SMALL, SOLUTION, digits, nested

ARRAY = numpy.array([digits(grid) for grid in (PUZZLE, CLASH, PUZZLE)])
COLUMNS = [
    tuple,
    lambda values: numpy.array(values, object),
    pandas.Series,
    lambda values: pandas.Series(values, dtype="string"),
    polars.Series,
    pyarrow.array,
    lambda values: pyarrow.chunked_array([values[:1], values[1:]]),
]


@pytest.mark.parametrize("column", COLUMNS)
def test_columns_of_text_with_a_missing_value(column):
    result = sudoku.check(column([PUZZLE, PUZZLE]), column([SOLUTION, None]))
    assert result["detail"] == ["", "the answer is empty"]
    assert pandas.DataFrame(result).passed.tolist() == polars.DataFrame(result)["passed"].to_list() == [True, False]


def test_columns_of_lists():
    stored = pyarrow.array([nested(SOLUTION)])
    for column in (
        stored,
        list(stored),
        stored.to_pandas(),
        [numpy.array(nested(SOLUTION))],
        [list(numpy.array(digits(SOLUTION)))],
    ):
        assert sudoku.check([PUZZLE.encode()], column)["status"] == ["correct"]
    assert sudoku.check([int(SOLUTION)])["status"] == ["solved"]


@pytest.mark.parametrize("dtype", ["u1", "i1", ">i2", "u2", "i4", ">u4", "i8", "u8", "f2", "f4", "f8", "longdouble"])
def test_arrays_of_any_type_order_and_shape(dtype):
    array = ARRAY.astype(dtype)
    unaligned = numpy.frombuffer(b" " + array.tobytes(), dtype, offset=1).reshape(3, 81)
    for puzzles in array, numpy.asfortranarray(array.reshape(3, 9, 9)), array.repeat(2, axis=0)[::-2], unaligned:
        solved = sudoku.solve(puzzles)
        solution = solved["solution"]
        assert (solved["status"], solution.shape, solution.dtype) == (
            ["unique", "invalid", "unique"],
            puzzles.shape,
            puzzles.dtype,
        )
        assert solution.reshape(3, 81).tolist() == [digits(SOLUTION), [0] * 81, digits(SOLUTION)]
        assert sudoku.check(puzzles, solution)["status"] == ["correct", "invalid", "correct"]


def test_no_number_wraps_into_a_digit():
    for number, dtype in (
        (265, "i2"),
        (-247, "i8"),
        (2**32 + 9, "u8"),
        (10, "u1"),
        (5.5, "f4"),
        (-3, "i1"),
        (numpy.inf, "f8"),
    ):
        array = ARRAY[:1].astype(dtype)
        array[0, 3] = number
        assert sudoku.check(array)["status"] == ["malformed"], number
    masked = numpy.ma.masked_equal([digits(SOLUTION)], 1)
    assert sudoku.check(masked)["clues"] == [72]


@pytest.mark.parametrize("size", [4, 6, 16])
def test_arrays_of_other_sizes(size):
    full = sudoku.solve(numpy.zeros((2, size, size), "i4"))["solution"]
    assert sorted(full[1, 0]) == list(range(1, size + 1))
    puzzles = numpy.where(full > 2, full, 0)
    made = sudoku.disguise(puzzles, full.reshape(2, -1), seed=1)
    assert (made["puzzle"].shape, made["solution"].shape) == ((2, size, size), (2, size * size))
    assert (made["puzzle"] != puzzles).any() and sudoku.check(made["puzzle"], made["solution"])["passed"] == [
        True,
        True,
    ]
    assert sudoku.solve(numpy.zeros((0, size, size), "i4"))["solution"].shape == (0, size, size)


class Broken:
    def tolist(self):
        raise KeyError("no list")


def test_a_bad_item_fails_only_its_row():
    cycle, wide = [], [0] * 1000
    cycle.append(cycle)
    items = [
        "\ud83d",
        "\0",
        b"\xff",
        object(),
        {1, 2},
        Broken(),
        cycle,
        [[wide] * 1000] * 1000,
        "1" * (17 << 20),
        10**5000,
        1.5,
        True,
        1j,
        numpy.longdouble(1),
        {None: cycle},
        [SOLUTION] * 2,
    ]
    failed = [False] * len(items) + [True]
    assert sudoku.check([*items, PUZZLE])["passed"] == failed
    result = sudoku.check([PUZZLE] * len(failed), [*items, SOLUTION])
    assert result["passed"] == failed
    details = " ".join(result["detail"])
    assert all(cause in details for cause in ("Python set", "no list", "limit of 64", "16 MiB", "several responses"))
    assert sokoban.replay([CORNER] * len(failed), [*items, "dRR"])["passed"] == failed
    assert sokoban.replay([*items, CORNER], ["dRR"] * len(failed))["passed"] == failed
    assert queens.check([*items, "2 4 1 3"])["passed"] == failed
    for puzzle, given in ("sudoku", PUZZLE), ("sokoban", CORNER), ("queens", 4):
        assert Reward(puzzle)([given] * len(items), items) == [0.0] * len(items)


@pytest.mark.parametrize(
    ("name", "error", "call"),
    [
        ("answers", ValueError, lambda: sudoku.check([PUZZLE], [])),
        ("puzzles", TypeError, lambda: sudoku.check(PUZZLE)),
        ("puzzles", TypeError, lambda: sudoku.check(None)),
        ("puzzles", TypeError, lambda: sudoku.check({PUZZLE})),
        ("puzzles", TypeError, lambda: sudoku.check(pandas.DataFrame({"puzzle": [PUZZLE]}))),
        ("puzzles", TypeError, lambda: sudoku.check(numpy.array(PUZZLE))),
        ("puzzles", ValueError, lambda: sudoku.solve(ARRAY[0].reshape(9, 9))),
        ("puzzles", ValueError, lambda: sudoku.solve(ARRAY.reshape(3, 3, 27))),
        ("references", ValueError, lambda: sudoku.check([PUZZLE], references=[SOLUTION])),
        ("extract", ValueError, lambda: sudoku.check([], extract="first")),
        ("extract", ValueError, lambda: sudoku.check([], extract="\ud83d")),
        ("metrics", TypeError, lambda: sudoku.check([], metrics="no")),
        ("size", ValueError, lambda: sudoku.check([], size=5)),
        ("box_shape", ValueError, lambda: sudoku.check([SMALL], size=4, box_shape="3x2")),
        ("limit", ValueError, lambda: sudoku.solve([], limit=0)),
        ("limit", ValueError, lambda: sudoku.solve([], limit=-1)),
        ("limit", TypeError, lambda: sudoku.solve([], limit=2.0)),
        ("jobs", ValueError, lambda: sudoku.solve([], jobs=0)),
        ("seed", ValueError, lambda: sudoku.generate(1, seed=2**64)),
        ("clues", ValueError, lambda: sudoku.generate(1, clues=(30, 28))),
        ("clues", ValueError, lambda: sudoku.generate(1, clues=(1, 2, 3))),
        ("rating", ValueError, lambda: sudoku.generate(1, rating=float("nan"))),
        ("size", ValueError, lambda: sudoku.generate(1, size=16)),
        ("moves", TypeError, lambda: sokoban.replay([CORNER], "R")),
        ("legend", ValueError, lambda: sokoban.replay([], [], legend="ab")),
        ("strict_case", ValueError, lambda: sokoban.replay([], [], actions="words", strict_case=True)),
        ("time_limit", ValueError, lambda: sokoban.solve([], time_limit=-1)),
        ("n", ValueError, lambda: queens.count(0)),
        ("n", ValueError, lambda: queens.solutions(33)),
        ("n", TypeError, lambda: queens.count("8")),
        ("puzzle", ValueError, lambda: Reward("chess")),
        ("partial", ValueError, lambda: Reward("queens", partial=True)),
        ("legend", TypeError, lambda: Reward("sudoku", legend="xsb")),
        ("jobs", ValueError, lambda: Reward("sudoku", jobs=0)),
        ("puzzle_column", ValueError, lambda: Reward("sudoku", puzzle_column="grid")(["a"], ["b"], board=["c"])),
    ],
)
def test_a_bad_argument_is_named(name, error, call):
    with pytest.raises(error, match=rf"\b{name}\b"):
        call()
