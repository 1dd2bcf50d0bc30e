"""Solving Sokoban levels. Each solution is replayed by the checker before it is counted."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from contests import Maker, Setup
from measure import Contest, Entrant

# Where Debian's cavepacker-data puts its levels.
DEBIAN_LEVELS = Path("/usr/share/games/cavepacker/maps")


def contests(setup: Setup) -> Iterator[tuple[str, Maker]]:
    def whole_pack(key: str, title: str, name: str, count: int, *flags: str) -> Contest:
        path = setup.public(name)
        if path is None:
            return Contest(key, title, [Entrant(name, None)], [])
        arguments, says = ["sokoban", str(path), *flags], f"{count} solvable"
        entrants = [setup.ours(setup.best, arguments, says=says), *setup.on_two_cores(arguments, says=says)]
        return Contest(key, f"{title}: all {count}", entrants, setup.scaling())

    def against_the_clock(title: str, stem: str, seconds: int) -> Contest:
        levels = sorted(DEBIAN_LEVELS.glob(f"{stem}*.sok"))
        if not levels:
            return Contest(stem, title, [Entrant("cavepacker-data", None)], [])
        path = setup.files.text(f"{stem}.xsb", lambda: (it.read_text("latin-1") + "\n" for it in levels))
        ours = setup.ours("-j 2", ["sokoban", path, "--solve", "--time-limit", str(seconds)], jobs=2, says="solvable")

        def solved() -> str:
            counts = re.findall(r"(\d+) solvable", ours.said)
            return f": {counts[-1]} of {len(levels)}"

        return Contest(stem, f"{title}, {seconds} s a level", [ours], [], rounds=1, outcome=solved)

    for count in ("moves", "pushes"):
        key, title = f"boxoban-{count}", f"Boxoban hard-003, fewest {count}"
        yield key, partial(whole_pack, key, title, "hard-003.txt", 332, "--optimal", count)
    yield "microban", partial(whole_pack, "microban", "Microban", "Microban.txt", 155, "--solve")
    yield "xsokoban", partial(against_the_clock, "XSokoban", "xsokoban", 5)
    yield "sasquatch01", partial(against_the_clock, "Sasquatch I", "sasquatch01", 3)
