"""Timing whole processes side by side, with every run's answer checked."""

import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

Argv = list[str]


@dataclass
class Entrant:
    name: str
    argv: Argv | None
    """None for a peer that is absent."""
    says: str = ""
    """What every run must print, on either stream."""
    check: Callable[[Path], bool] | None = None
    """Judges the whole output of a run before the timed ones, whose output is then dropped."""
    drops_output: bool = False
    cpus: int = 1
    copies: int = 1
    """Separate processes at once, which shows what the cores can give at that moment."""
    said: str = ""
    """What its last run printed."""


@dataclass
class Contest:
    key: str
    title: str
    entrants: list[Entrant]
    ratios: list[tuple[str, str]]
    """Pairs of entrants: how many times faster the first is than the second."""
    rounds: int = 5
    outcome: Callable[[], str] = str
    """What to add to the title once the runs are over."""


@dataclass
class Result:
    title: str
    seconds: dict[str, float | None] = field(default_factory=dict)
    mebibytes: dict[str, float | None] = field(default_factory=dict)
    ratios: list[tuple[str, str, float]] = field(default_factory=list)


def pinned(entrant: Entrant, argv: Argv, output: int) -> subprocess.Popen[bytes]:
    """A child inherits the CPUs of the thread that starts it."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[: entrant.cpus])
    try:
        return subprocess.Popen(argv, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE)
    finally:
        os.sched_setaffinity(0, allowed)


def await_answer(entrant: Entrant, child: subprocess.Popen[bytes]) -> None:
    out, err = child.communicate()
    text = ((out or b"") + err).decode(errors="replace")
    entrant.said = text
    if child.returncode not in (0, 1) or entrant.says not in text:
        raise SystemExit(f"{entrant.name}: exit {child.returncode}, expected {entrant.says!r} in {text[-400:]!r}")


def timed(entrant: Entrant, argv: Argv) -> float:
    """Seconds for one job."""
    output = subprocess.DEVNULL if entrant.drops_output else subprocess.PIPE
    start = time.perf_counter()
    for child in [pinned(entrant, argv, output) for _ in range(entrant.copies)]:
        await_answer(entrant, child)
    return (time.perf_counter() - start) / entrant.copies


def first_run(entrant: Entrant, argv: Argv) -> float | None:
    """Checks the output, warms the caches, and gives the peak resident MiB if GNU time is there."""
    gnu_time = shutil.which("time")
    with tempfile.TemporaryDirectory() as scratch:
        memory, rows = Path(scratch, "memory"), Path(scratch, "rows")
        wrapper = [gnu_time, "-f", "%M", "-o", str(memory)] if gnu_time else []
        with rows.open("wb") as file:
            dropped = file.fileno() if entrant.check else subprocess.DEVNULL
            await_answer(entrant, pinned(entrant, wrapper + argv, dropped if entrant.drops_output else subprocess.PIPE))
        if entrant.check and not entrant.check(rows):
            raise SystemExit(f"{entrant.name}: wrong output from {argv}")
        return int(memory.read_text().split()[-1]) / 1024 if gnu_time else None


def hold(contest: Contest) -> Result:
    result = Result(contest.title)
    present = [(entrant, entrant.argv) for entrant in contest.entrants if entrant.argv]
    times: dict[str, list[float]] = {entrant.name: [] for entrant, _ in present}
    for entrant, argv in present:
        result.mebibytes[entrant.name] = first_run(entrant, argv) if contest.rounds > 1 or entrant.check else None
    for _ in range(contest.rounds):
        for entrant, argv in present:
            times[entrant.name].append(timed(entrant, argv))
    for entrant in contest.entrants:
        result.seconds[entrant.name] = statistics.median(times[entrant.name]) if entrant.argv else None
    for ours, theirs in contest.ratios:
        if ours in times and theirs in times:
            by_round = [other / own for own, other in zip(times[ours], times[theirs], strict=True)]
            result.ratios.append((ours, theirs, statistics.median(by_round)))
    result.title += contest.outcome()
    return result
