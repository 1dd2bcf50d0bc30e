"""Keeping level packs: how short solutions get, and what writing them costs."""

import csv
import io
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import inputs
from contests import Maker, Setup
from levels import DEBIAN_LEVELS
from measure import Contest, Entrant


def counts(rows: str, column: str) -> dict[str, int]:
    """By the name of each level's file."""
    passed = (row for row in csv.DictReader(io.StringIO(rows)) if row["status"] in ("solved", "solvable"))
    return {Path(row["file"]).stem: int(row[column]) for row in passed}


def contests(setup: Setup) -> Iterator[tuple[str, Maker]]:
    def rows(*arguments: str) -> str:
        return subprocess.run([setup.batch, "sokoban", *arguments], capture_output=True, text=True, check=False).stdout

    def alone(stem: str) -> str:
        """A folder of a pack's levels, without the players' solutions."""

        def write(folder: Path) -> None:
            folder.mkdir(exist_ok=True)
            for level in DEBIAN_LEVELS.glob(f"{stem}*.sok"):
                (folder / level.name).write_bytes(level.read_bytes())

        return setup.files.made(f"{stem}-alone", write)

    def shortened(title: str, stem: str, seconds: int, is_small: bool) -> Contest:
        if not DEBIAN_LEVELS.exists():
            return Contest(stem, title, [Entrant("cavepacker-data", None)], [])
        folder, path = alone(stem), setup.files.folder / f"{stem}-shortened.csv"
        flags = ["--shorten", "moves", "--time-limit", str(seconds), "-o", str(path)]
        ours = setup.ours("-j 2", ["sokoban", folder, *flags], jobs=2, says="solvable")

        def outcome() -> str:
            played = map(str, DEBIAN_LEVELS.glob(f"{stem}*.sok"))
            theirs = counts(rows(folder, "--optimal", "moves") if is_small else rows(*played), "moves")
            own = counts(path.read_text(), "solution_moves")
            both = own.keys() & theirs.keys()
            ratio = sum(own[level] for level in both) / sum(theirs[level] for level in both)
            return f": {ratio:.3f}x {'the fewest' if is_small else 'the players'} on {len(both)} levels"

        return Contest(stem, f"`--shorten moves`, {title}, {seconds} s a level", [ours], [], rounds=1, outcome=outcome)

    def quick_pass(title: str, stem: str) -> Contest:
        if not DEBIAN_LEVELS.exists():
            return Contest(stem, title, [Entrant("cavepacker-data", None)], [])
        arguments = ["sokoban", alone(stem), "--solve", "--max-steps", "300000"]
        save = ["--save", str(setup.files.folder / "saved.sok")]
        plain, saving = (
            setup.ours(name, arguments + more, says="solvable") for name, more in (("solve", []), ("save", save))
        )

        def outcome() -> str:
            before, after = (sum(counts(it.said, "moves").values()) for it in (plain, saving))
            return f": {after / before:.2f}x the moves"

        return Contest(stem, f"The quick pass, {title}", [saving, plain], [("save", "solve")], 3, outcome)

    def nothing_to_do(title: str, files: int, levels: int) -> Contest:
        def write(folder: Path) -> None:
            folder.mkdir(exist_ok=True)
            replays = inputs.rollouts(20_000) * (files * levels // 20_000)
            for number in range(files):
                (folder / f"{number}.sok").write_text(inputs.sok(replays[number * levels : (number + 1) * levels]))

        arguments = ["sokoban", setup.files.made(f"solved-{files}", write)]
        says = f"{files * levels:,} solved"
        both = [
            setup.ours(name, [*arguments, *more], says=says, drops_output=True)
            for name, more in (("update", ["--update"]), ("check", []))
        ]
        return Contest(title, f"`--update` with nothing to do, {title}", both, [("update", "check")], rounds=11)

    yield "shorten-microban", partial(shortened, "Microban", "microban01", 1, True)
    yield "shorten-xsokoban", partial(shortened, "XSokoban", "xsokoban", 5, False)
    yield "shorten-sasquatch", partial(shortened, "Sasquatch I", "sasquatch01", 5, False)
    yield "quick-microban", partial(quick_pass, "Microban", "microban01")
    yield "quick-xsokoban", partial(quick_pass, "XSokoban", "xsokoban")
    yield "update-large", partial(nothing_to_do, "a pack of 200,000 levels", 1, 200_000)
    yield "update-many", partial(nothing_to_do, "400 packs of 50 levels", 400, 50)
