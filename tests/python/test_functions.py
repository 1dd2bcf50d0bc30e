"""Each function gives what the command gives for a table of the same items."""

import random
from itertools import islice

import pytest
from puzzle_batch import queens, sokoban, sudoku
from support import (
    CLASH,
    CORNER,
    OTHER,
    PUZZLE,
    SMALL,
    SMALL_SOLUTION,
    SOLUTION,
    SWAPPED,
    TWO_WAYS,
    by_command,
    nested,
    said,
    spaced,
    tagged,
)

NAMED = "--puzzle-column p --answer-column a"


def test_sudoku_checks_across_many_units_and_parts():
    rng = random.Random(1)
    places = (rng.randrange(81) for _ in range(40_000))
    grids = [PUZZLE[:at] + rng.choice("..123456789") + PUZZLE[at + 1 :] for at in places] + [PUZZLE[:50], "no grid"]
    expected = by_command("sudoku", puzzle=grids)
    assert set(expected["status"]) == {"valid", "invalid", "malformed"}
    for jobs in None, 1, 3:
        assert sudoku.check(grids, jobs=jobs) == expected


def test_an_item_is_anything_that_a_field_may_be():
    puzzles = [
        PUZZLE,
        spaced(PUZZLE),
        nested(PUZZLE),
        SMALL,
        [said("user", PUZZLE)],
        None,
        PUZZLE,
        PUZZLE,
        PUZZLE,
        "1" + "." * 14 + "7",
    ]
    answers = [
        nested(SOLUTION),
        SOLUTION,
        spaced(OTHER),
        nested(SMALL_SOLUTION),
        [said("assistant", SOLUTION)],
        SOLUTION,
        None,
        [SOLUTION],
        {"text": SOLUTION},
        "",
    ]
    result = sudoku.check(puzzles, answers, metrics=True)
    assert result == by_command(f"sudoku {NAMED} --size mixed --metrics", p=puzzles, a=answers)
    assert (
        " ".join(result["status"]) == "correct correct wrong correct correct malformed wrong correct correct malformed"
    )
    assert result["detail"][-1] == "found '7' at r4c4; expected 1 to 4 or a blank"


@pytest.mark.parametrize("extract", ["tag", "last"])
def test_answers_are_found_in_prose(extract):
    prompts = [f"Solve:\n{spaced(PUZZLE)}\nGo on."] * 3 + [f"As in {PUZZLE}, now solve:\n{spaced(SMALL)}", "Hello"]
    responses = [
        tagged(SOLUTION),
        f"It is\n{spaced(SOLUTION)}",
        f"<think>{tagged(SOLUTION)}",
        tagged(SMALL_SOLUTION),
        "",
    ]
    result = sudoku.check(prompts, responses, extract=extract)
    assert result == by_command(f"sudoku {NAMED} --size mixed --extract {extract}", p=prompts, a=responses)
    assert result["passed"] == [True, extract == "last", False, True, False]


def test_references_and_sizes():
    references = [SOLUTION, [SOLUTION, SWAPPED], None]
    assert sudoku.check([TWO_WAYS] * 3, [SWAPPED] * 3, references=references)["status"] == [
        "differs",
        "correct",
        "correct",
    ]
    assert sudoku.check([SMALL, PUZZLE], size=4)["status"] == ["valid", "malformed"]
    wide = ["123456456123231564564231312645645312"]
    assert [sudoku.check(wide, box_shape=shape)["passed"] for shape in ("2x3", "3x2")] == [[True], [False]]
    assert sudoku.solve(["A.C..D.BB.D..C.A"], symbols="ABCD")["solution"] == ["ABCDCDABBADCDCBA"]


@pytest.mark.parametrize(
    ("function", "keywords", "flags"),
    [
        (sudoku.solve, {}, "--solve"),
        (sudoku.solve, {"limit": 1}, "--solve --limit 1"),
        (sudoku.rate, {}, "--rate"),
        (sudoku.canonical, {}, "--canonical"),
        (sudoku.check, {"complete": True}, "--complete"),
    ],
)
def test_sudoku_jobs(function, keywords, flags):
    grids = [PUZZLE, TWO_WAYS, CLASH, SOLUTION, SMALL, None]
    assert function(grids, **keywords) == by_command(f"sudoku --size mixed {flags}", puzzle=grids)
    assert function([], **keywords) == {key: [] for key in function(grids, **keywords)}


def test_generating():
    made = sudoku.generate(40, seed=3, clues=(28, 30), symmetry="mirror")
    assert made == by_command("sudoku --generate 40 --seed 3 --clues 28..30 --symmetry mirror")
    assert sudoku.generate(3, seed=3, rating=(1.5, 2.6)) == by_command("sudoku --generate 3 --seed 3 --rating 1.5..2.6")
    assert sudoku.generate(1)["puzzle"] != sudoku.generate(1)["puzzle"]
    with pytest.raises(ValueError, match="made 288 of 289 puzzles.*max_steps"):
        sudoku.generate(289, seed=1, size=4, clues=16, max_steps=2000)


def test_disguises_keep_each_pair_and_depend_on_the_place_alone():
    made = sudoku.disguise([PUZZLE] * 2500, [SOLUTION] * 2500, seed=1)
    assert len(set(made["puzzle"])) == 2500
    assert set(sudoku.check(made["puzzle"], made["solution"])["status"]) == {"correct"}
    assert set(sudoku.canonical(made["puzzle"][:20])["canonical"]) == set(sudoku.canonical([PUZZLE])["canonical"])
    assert sudoku.disguise([None, PUZZLE], seed=1, jobs=1) == {"puzzle": [None, made["puzzle"][1]]}


def test_sokoban():
    levels = [CORNER, CORNER.split("\n"), CORNER, CORNER, CORNER, "no board", None, [[2, 1, 3, 4, 2]]]
    moves = ["dRR", ["d", "r", "r"], "u", None, "dx", "R", "R", "R"]
    result = sokoban.replay(levels, moves, metrics=True)
    assert result == by_command("sokoban --metrics", level=levels, moves=moves)
    assert " ".join(result["status"]) == "solved solved illegal missing malformed bad_level bad_level solved"
    levels += ["#####|#$@.#|#####"]
    for optimal in "moves", "pushes":
        assert sokoban.solve(levels, optimal=optimal) == by_command(f"sokoban --optimal {optimal}", level=levels)
    assert sokoban.solve([CORNER], max_steps=0)["status"] == ["gave_up"]
    agents = {"legend": "ragen", "actions": "words", "blocked": "skip", "stop_at_solve": True, "extract": "tag"}
    assert sokoban.replay(["Play:\n######\n#PXO_#\n######"], [tagged("Up || Right || Right")], **agents)["moves"] == [1]
    assert sokoban.replay([CORNER], ["drr"], strict_case=True)["status"] == ["illegal"]


def test_queens():
    answers = ["2 4 1 3", [1, 3, 0, 2], [".Q..", "...Q", "Q...", "..Q."], "3 1 4 2", "1 2 3 4", "2 4 1 3", "x"]
    puzzles = [4, "4", ".Q..\n....\n....\n....", ".Q..\n....\n....\n....", 4, 5, 4]
    result = queens.check(answers, puzzles)
    assert result == by_command(f"nqueens --check {NAMED}", p=puzzles, a=answers)
    assert " ".join(result["status"]) == "solved solved solved wrong invalid wrong malformed"
    assert [queens.count(n) for n in (1, 2, 8, 11)] == [1, 0, 92, 2680]
    listed = [
        tuple(map(int, columns.split())) if isinstance(columns, str) else tuple(columns)
        for columns in by_command("nqueens 9")["columns"]
    ]
    assert list(queens.solutions(9)) == list(queens.solutions(9, jobs=1)) == listed
    assert [it[:4] for it in islice(queens.solutions(18), 1)] == [(1, 3, 5, 2)]


def test_scripts_are_shortened_and_holes_are_found():
    level = "######|#@ $.#|#    #|######"
    rows = sokoban.shorten([level, level, "#@#"], ["drur", "u", "r"], "pushes")
    assert (rows["status"], rows["solution"]) == (["solved", "illegal", "bad_level"], ["rR", None, None])
    assert (rows["moves"][0], rows["solution_moves"][0], rows["solution_pushes"][0]) == (4, 2, 1)
    assert sokoban.shorten([level])["solution"] == ["rR"]
    assert sokoban.is_open([level, "@$.", "x", None]) == [False, True, None, None]
    with pytest.raises(ValueError, match="objective"):
        sokoban.shorten([level], ["rR"], "lines")
