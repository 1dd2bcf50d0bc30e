"""Making levels and steps, and writing Parquet. The peers run in this Python, if it has them."""

import importlib.util
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import inputs
from contests import Maker, Setup
from measure import Argv, Contest, Entrant

# The package's own start needs older libraries, so only the file of its generator is loaded.
GYM_SOKOBAN = """
import importlib.util, random, runpy, numpy
folder = importlib.util.find_spec("gym_sokoban").submodule_search_locations[0]
generate_room = runpy.run_path(folder + "/envs/room_utils.py")["generate_room"]
random.seed(1), numpy.random.seed(1)
made = 0
while made < 3:
    try:
        generate_room(dim=(10, 10), num_steps=34, num_boxes=4)
        made += 1
    except (RuntimeError, RuntimeWarning):
        pass
print("made 3 levels")
"""
# It maps the finished table, so that nearly all of its time is the writing.
PYARROW = """
import sys, pyarrow, pyarrow.parquet
pyarrow.set_cpu_count(1)
table = pyarrow.ipc.open_file(pyarrow.memory_map(sys.argv[1])).read_all()
pyarrow.parquet.write_table(table, sys.argv[2], compression="zstd")
print(table.num_rows)
"""
TO_ARROW = """
import sys, pyarrow.feather, pyarrow.parquet
pyarrow.feather.write_feather(pyarrow.parquet.read_table(sys.argv[1]), sys.argv[2], compression="uncompressed")
"""


def python(package: str, code: str, *arguments: str) -> Argv | None:
    return [sys.executable, "-c", code, *arguments] if importlib.util.find_spec(package) else None


def contests(setup: Setup) -> Iterator[tuple[str, Maker]]:
    def generating(name: str, count: int, *flags: str) -> Entrant:
        def replays(rows: Path) -> bool:
            command = [setup.batch, "sokoban", "--input-format", "csv", "--duplicates", str(rows)]
            return f"{count:,} solved" in subprocess.run(command, capture_output=True, text=True, check=False).stderr

        arguments = ["sokoban", "--generate", str(count), "--seed", "1", *flags]
        return setup.ours(name, arguments, says=f"made {count:,} levels", check=replays, drops_output=True)

    def levels() -> Contest:
        peer = Entrant("gym-sokoban, 3 levels", python("gym_sokoban", GYM_SOKOBAN), says="made 3 levels")
        ours = generating("3,000 levels", 3000)
        return Contest(
            "levels",
            "Make default levels, a thousand for each of the peer's",
            [ours, peer],
            [(ours.name, peer.name)],
            rounds=1,
        )

    def large() -> Contest:
        ours = generating("10 levels", 10, "--size", "16", "--boxes", "6")
        return Contest("large", "Make 16x16 levels with 6 boxes", [ours], [], rounds=1)

    def steps(title: str, name: str | None, times: int) -> Contest:
        public = setup.public(name) if name else None
        if name and public is None:
            return Contest(title, title, [Entrant(name, None)], [])
        grids = inputs.grids_in(public) if public else inputs.own_puzzles(10_000)
        path = setup.files.text(f"steps-{name}.txt", lambda: [grid + "\n" for grid in grids] * times)
        flags = {"rate": ["--rate"], "steps": ["--steps"], "steps, JSON Lines": ["--steps", "--format", "jsonl"]}
        says = f"{len(grids) * times:,} unique"
        entrants = [setup.ours(it, ["sudoku", path, *more], says=says, drops_output=True) for it, more in flags.items()]
        return Contest(title, f"The steps of {title}", entrants, [(it.name, "rate") for it in entrants[1:]], rounds=3)

    def parquet() -> Contest:
        ours_file, table, theirs = (
            str(setup.files.folder / it) for it in ("ours.parquet", "rows.arrow", "theirs.parquet")
        )
        ours = setup.ours("check and write", ["sudoku", setup.grids(), "-o", ours_file], says="10,000,000 grids passed")
        if ours.argv and (convert := python("pyarrow", TO_ARROW, ours_file, table)):
            subprocess.run(ours.argv, capture_output=True, check=True)
            subprocess.run(convert, check=True)
        peer = Entrant("pyarrow, writing alone", python("pyarrow", PYARROW, table, theirs), says="10000000")
        return Contest("parquet", "Ten million rows as Parquet", [ours, peer], [(ours.name, peer.name)], rounds=3)

    yield "make-levels", levels
    yield "make-large", large
    yield "steps-own", partial(steps, "10,000 generated puzzles", None, 1)
    yield "steps-kaggle", partial(steps, "100,000 easy puzzles from Kaggle", "kaggle1m_10k_noheader.csv", 10)
    yield "write-parquet", parquet
