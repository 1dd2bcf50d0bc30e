"""The benchmark's input files, made once from fixed seeds."""

import random
import re
import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path

DATA = Path(__file__).resolve().parents[2] / "data"
STEPS = {"l": -1, "r": 1, "u": -10, "d": 10}

Replay = tuple[list[str], str]


def shuffled(grids: list[str], rng: random.Random) -> list[str]:
    """The same grids after one change of digits, rows and columns that keeps the rules."""

    def lines() -> list[int]:
        return [band * 3 + line for band in rng.sample(range(3), 3) for line in rng.sample(range(3), 3)]

    rows, columns = lines(), lines()
    digits = str.maketrans("123456789", "".join(rng.sample("123456789", 9)))
    return ["".join(grid[r * 9 + c] for r in rows for c in columns).translate(digits) for grid in grids]


def pairs(count: int) -> list[list[str]]:
    samples = [line.split(",")[1:] for line in (DATA / "answers.csv").read_text().split()[1:]]
    rng = random.Random(1)
    return [shuffled(rng.choice(samples), rng) for _ in range(count)]


def own_puzzles(count: int) -> list[str]:
    samples = [line for line in (DATA / "grids.txt").read_text().splitlines() if line.count(".") > 50]
    rng = random.Random(2)
    return [shuffled([rng.choice(samples)], rng)[0] for _ in range(count)]


def grids_in(path: Path) -> list[str]:
    found = (re.search(r"[0-9.]{81}", line) for line in path.read_text().splitlines() if not line.startswith("#"))
    return [match[0] for match in found if match]


def unsolvable_sparse(batch: str, count: int) -> list[str]:
    """Grids of 17 random clues that do not clash and have no solution."""
    rng = random.Random(3)
    found: list[str] = []
    while len(found) < count:
        grids = []
        for _ in range(20_000):
            cells, taken = ["."] * 81, set[tuple[int, int, str]]()
            while len(taken) < 3 * 17:
                index, digit = rng.randrange(81), rng.choice("123456789")
                units = {(0, index // 9, digit), (1, index % 9, digit), (2, index // 27 * 3 + index % 9 // 3, digit)}
                if cells[index] == "." and not units & taken:
                    cells[index], taken = digit, taken | units
            grids.append("".join(cells))
        command = [batch, "sudoku", "--solve", "--echo", "-q"]
        rows = subprocess.run(command, input="\n".join(grids), text=True, capture_output=True, check=False).stdout
        found += [row[-81:] for row in rows.splitlines() if ",unsolvable," in row]
    return found[:count]


def rollout(rng: random.Random) -> Replay:
    """A 10x10 level and 30 legal random moves. The goals are where the boxes end, so the moves solve it."""
    inside = [row * 10 + column for row in range(1, 9) for column in range(1, 9)]
    while True:
        floor = rng.sample(inside, 50)
        start, first_boxes = floor[0], set(floor[1:5])
        player, boxes, moves = start, set(first_boxes), ""
        for letter in rng.choices("lurd", k=200):
            ahead, beyond = player + STEPS[letter], player + 2 * STEPS[letter]
            if len(moves) == 30 or ahead not in floor or (ahead in boxes and (beyond not in floor or beyond in boxes)):
                continue
            moves += letter.upper() if ahead in boxes else letter
            player, boxes = ahead, (boxes - {ahead} | {beyond} if ahead in boxes else boxes)
        if len(moves) == 30 and boxes != first_boxes:
            pieces = [("@+" if cell == start else "$*" if cell in first_boxes else " .") for cell in range(100)]
            cells = "".join(pieces[cell][cell in boxes] if cell in floor else "#" for cell in range(100))
            return [cells[row : row + 10] for row in range(0, 100, 10)], moves


def rollouts(count: int) -> list[Replay]:
    rng = random.Random(4)
    return [rollout(rng) for _ in range(count)]


def replays_in(path: Path) -> list[Replay]:
    """The levels of a SOK file that have a solution on one line, with their rows padded by walls."""
    found = re.findall(r"((?:^ *#[ #@+$*.]*\n)+)\nSolution\n([lurdLURD]+)\n", path.read_text("latin-1"), re.MULTILINE)
    replays = []
    for board, moves in found:
        rows = [row.rstrip() for row in board.splitlines()]
        width = max(map(len, rows))
        replays.append(([row.lstrip().rjust(len(row), "#").ljust(width, "#") for row in rows], moves))
    return replays


def table_rows(replays: list[Replay]) -> str:
    return "".join(f"{'|'.join(rows)},{moves}\n" for rows, moves in replays)


def sok(replays: list[Replay]) -> str:
    board = "\n".join
    return "".join(
        f"; {number}\n{board(rows)}\n\nSolution\n{moves}\n\n" for number, (rows, moves) in enumerate(replays)
    )


class Files:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def made(self, name: str, make: Callable[[Path], object]) -> str:
        path, partial = self.folder / name, self.folder / f"partial-{name}"
        if not path.exists():
            make(partial)
            partial.rename(path)
        return str(path)

    def text(self, name: str, parts: Callable[[], Iterable[str]]) -> str:
        def write(path: Path) -> None:
            with path.open("w", newline="") as file:
                file.writelines(parts())

        return self.made(name, write)

    def packed(self, name: str, command: list[str]) -> str:
        def write(path: Path) -> None:
            with path.open("wb") as file:
                subprocess.run(command, stdout=file, check=True)

        return self.made(name, write)
