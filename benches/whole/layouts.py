"""The main job on each layout, with all rows written, beside a program that only reads the file."""

import importlib.util
import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import inputs
from contests import Maker, Setup
from grading import READ_PARQUET
from measure import Contest, Entrant

RECORDS = 10_000
FILE_BYTES = 100_000_000
LOGS = 10_000
WORDS = {"l": "left", "u": "up", "r": "right", "d": "down"}
WRITE_LISTS = """
import sys, pyarrow.json, pyarrow.parquet
pyarrow.parquet.write_table(pyarrow.json.read_json(sys.argv[1]), sys.argv[2], row_group_size=50_000)
"""
LOAD_LOGS = "import json, os, sys; print(sum(bool(json.load(open(it))) for it in os.scandir(sys.argv[1])))"

pairs = cache(partial(inputs.pairs, RECORDS))
rollouts = cache(partial(inputs.rollouts, RECORDS))


@dataclass
class Layout:
    key: str
    title: str
    command: str
    record: Callable[[int], str]
    head: str = ""
    is_half_failing: bool = False
    spans_lines: bool = False


def puzzle(index: int) -> str:
    return pairs()[index % RECORDS][0]


def solution(index: int) -> str:
    return pairs()[index % RECORDS][1]


def answer(index: int) -> str:
    """Every other one has the next digit in its last blank."""
    right, blank = solution(index), puzzle(index).replace("0", ".").rindex(".")
    return right if index % 2 else f"{right[:blank]}{int(right[blank]) % 9 + 1}{right[blank + 1 :]}"


def rows(grid: str, between: str = "") -> str:
    return "".join(between.join(grid[start : start + 9]) + "\n" for start in range(0, 81, 9))


def nested(grid: str) -> list[list[int]]:
    return [[int(cell) for cell in row] for row in rows(grid.replace(".", "0")).split()]


def leetcode(index: int) -> str:
    return (
        json.dumps([list(row) for row in rows(puzzle(index).replace("0", ".")).split()], separators=(",", ":")) + "\n"
    )


def line(**fields: object) -> str:
    return json.dumps(fields) + "\n"


def level(index: int, between: str = "\n") -> str:
    return between.join(rollouts()[index][0])


def moves(index: int) -> str:
    return rollouts()[index][1]


def replay(index: int, extra_moves: str = "") -> str:
    return f"{level(index, '|')},{moves(index)}{extra_moves}\n"


def words(index: int) -> str:
    return " || ".join(WORDS[letter] for letter in moves(index).lower())


@cache
def boards(placed: tuple[int, ...] = ()) -> list[list[int]]:
    """The solutions for ten queens that start with these columns."""
    safe = (
        column
        for column in range(1, 11)
        if all(abs(column - other) not in (0, len(placed) - row) for row, other in enumerate(placed))
    )
    return [list(placed)] if len(placed) == 10 else [board for column in safe for board in boards((*placed, column))]


def queens(index: int) -> list[int]:
    return boards()[index % len(boards())]


def drawing(index: int) -> str:
    return "".join(" ".join(".Q"[column == at] for column in range(1, 11)) + "\n" for at in queens(index)) + "\n"


def lists(index: int) -> str:
    return line(id=index, puzzle=nested(puzzle(index)), solution=nested(solution(index)))


SUDOKU = [
    Layout("lines", "a grid a line", "sudoku", lambda i: puzzle(i) + "\n"),
    Layout("spaced", "nine spaced rows", "sudoku", lambda i: rows(puzzle(i), " ") + "\n", spans_lines=True),
    Layout("leetcode", "LeetCode boards", "sudoku", leetcode),
    Layout("titled", "nine rows under a title", "sudoku", lambda i: f"Grid {i}\n{rows(puzzle(i))}", spans_lines=True),
    Layout("rated", "hash, grid and rating", "sudoku", lambda i: f"{i**3:012x} {puzzle(i)}  {i % 9}.{i % 5}\n"),
    Layout(
        "columns",
        "CSV with more columns",
        "sudoku",
        lambda i: f"{i},{puzzle(i)},{solution(i)},{17 + i % 23},{i % 9}.{i % 5}\n",
        "id,puzzle,solution,clues,difficulty\n",
    ),
    Layout("wrong", "CSV, half wrong", "sudoku", lambda i: f"{puzzle(i)},{answer(i)}\n", "puzzle,answer\n", True),
    Layout("jsonl", "JSON Lines", "sudoku", lambda i: line(id=i, puzzle=puzzle(i), solution=solution(i))),
    Layout("lists", "JSON Lines of nested lists", "sudoku", lists),
]
SOKOBAN = [
    Layout("csv", "`level,moves`", "sokoban", replay, "level,moves\n"),
    Layout("id", "CSV with an id", "sokoban", lambda i: f"{i},{replay(i)}", "id,level,moves\n"),
    Layout("failing", "CSV, half failing", "sokoban", lambda i: replay(i, "u" * 8 * (i % 2)), "level,moves\n", True),
    Layout("jsonl", "JSON Lines", "sokoban", lambda i: line(id=i, level=level(i), moves=moves(i))),
    Layout("words", "JSON Lines of words", "sokoban --actions words", lambda i: line(level=level(i), moves=words(i))),
    Layout("sok", "SOK", "sokoban", lambda i: f"Level {i}\n\n{level(i)}\n\nSolution\n{moves(i)}\n\n", spans_lines=True),
]
QUEENS = [
    Layout(
        "csv",
        "its own CSV",
        "nqueens --check",
        lambda i: f"10,{i + 1},{' '.join(map(str, queens(i)))}\n",
        "n,index,columns\n",
    ),
    Layout("lists", "lists", "nqueens --check", lambda i: f"{queens(i)}\n"),
    Layout("drawn", "drawn", "nqueens --check", drawing, spans_lines=True),
]


def of_layout(setup: Setup, key: str, title: str, layout: Layout) -> Contest:
    text = "".join(map(layout.record, range(RECORDS)))
    times = FILE_BYTES // len(text)
    path, records = setup.files.text(key, lambda: [layout.head, *[text] * times]), RECORDS * times
    noun = {"sudoku": "grids", "sokoban": "replays", "nqueens": "boards"}[layout.command.split()[0]]
    says = f"{records // 2:,} of {records:,} {noun} failed" if layout.is_half_failing else f"{records:,} {noun} passed"
    arguments = [*layout.command.split(), path]
    entrants = setup.at_each_level(arguments, setup.vector_levels, says=says, drops_output=True)
    ratios = [("wc -l", it.name) for it in entrants]
    if layout.spans_lines:
        entrants += setup.on_two_cores(arguments, says=says, drops_output=True)
        ratios += setup.scaling()
    floor = Entrant("wc -l", ["wc", "-l", path], says=f"{(layout.head + text * times).count(chr(10))} ")
    return Contest(key, f"{title} ({records:,})", [*entrants, floor], ratios, rounds=7)


def parquet(setup: Setup) -> Contest:
    title = "Sudoku, Parquet of nested lists (200,000)"
    if importlib.util.find_spec("pyarrow") is None:
        return Contest("layout-parquet", title, [Entrant("pyarrow", None)], [])

    def write(path: Path) -> None:
        source = setup.files.text("lists.jsonl", lambda: list(map(lists, range(RECORDS))) * 20)
        subprocess.run([sys.executable, "-c", WRITE_LISTS, source, path], check=True)

    path = setup.files.made("lists.parquet", write)
    ours = setup.ours("-j 1", ["sudoku", path], says="200,000 correct", drops_output=True)
    peer = Entrant("pyarrow, reading only", [sys.executable, "-c", READ_PARQUET, path], says="200000")
    return Contest("layout-parquet", title, [ours, peer], [(ours.name, peer.name)])


def logs(setup: Setup, questions: int) -> Contest:
    def result(index: int) -> dict[str, object]:
        response = f"I fill in the singles first, row by row.\n<answer>\n{rows(answer(index), ' ')}</answer>"
        question = f"Solve this Sudoku, and give the grid in tags.\n{rows(puzzle(index), ' ')}"
        return {"question": question, "completions": [{"response": response, "seconds": index % 90}]}

    def write(folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        for number in range(LOGS):
            results = [result(number * questions + index) for index in range(questions)]
            (folder / f"{number}.json").write_text(json.dumps({"model": "large", "results": results}, indent=2))

    key = f"logs-{questions}"
    folder = setup.files.made(key, write)
    flags = ["--records", "results[].completions[]", "--answer-column", "response", "--extract", "tag"]
    ours = setup.ours("-j 1", ["sudoku", folder, *flags], says=f"{LOGS * questions // 2:,} correct", drops_output=True)
    peer = Entrant("`json.load` only", [sys.executable, "-c", LOAD_LOGS, folder], says=str(LOGS))
    return Contest(key, f"{LOGS:,} JSON logs of {questions} answers", [ours, peer], [(ours.name, peer.name)])


def contests(setup: Setup) -> Iterator[tuple[str, Maker]]:
    for puzzle_name, layouts in (("Sudoku", SUDOKU), ("Sokoban", SOKOBAN), ("Queens", QUEENS)):
        for layout in layouts:
            key = f"layout-{puzzle_name.lower()}-{layout.key}"
            yield key, partial(of_layout, setup, key, f"{puzzle_name}, {layout.title}", layout)
    yield "layout-parquet", partial(parquet, setup)
    for questions in (2, 50):
        yield f"logs-{questions}", partial(logs, setup, questions)
