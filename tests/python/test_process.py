"""Threads, forks, Ctrl-C, and what the package brings into a process."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from puzzle_batch import Reward, __version__, sudoku
from support import CLASH, COMMAND, OTHER, PUZZLE, SOLUTION, command, python, tagged

# No search settles it soon.
HALL = "|".join(
    [
        "#" * 21,
        "#@" + " " * 18 + "#",
        *["#" + " $" * 9 + " #", "#" + " " * 19 + "#"] * 3,
        *["#" + ". " * 9 + " #"] * 3,
        "#" * 21,
    ]
)


def test_each_thread_gets_its_own_results():
    reward, right = Reward("sudoku"), [index % 3 == 0 for index in range(2000)]

    def call(is_right):
        answer = SOLUTION if is_right else OTHER
        return reward.score(PUZZLE, tagged(answer)), sudoku.solve([PUZZLE if is_right else CLASH])["passed"]

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(call, right)) == [(float(it), [it]) for it in right]


def test_long_work_lets_other_threads_run_and_stops_at_a_signal():
    """The signal is sent only if another thread gets to run, and without it the call would never end."""
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        sudoku.solve(["." * 81], limit=2**63)
    signal.signal(signal.SIGINT, handler)
    assert sudoku.solve([PUZZLE])["solution"] == [SOLUTION]


def test_a_child_works_after_a_fork():
    script = f"""
import multiprocessing, puzzle_batch as pb
listing = pb.queens.solutions(9)
def work(_): return pb.sudoku.solve([{PUZZLE!r}] * 3000)["passed"].count(True), pb.queens.count(8), next(listing)[0]
work(0)
with multiprocessing.get_context("fork").Pool(2) as pool: print(set(pool.map(work, range(4))))
"""
    assert python("-c", script) == "{(3000, 92, 1)}"


@pytest.mark.skipif(sys.platform != "linux", reason="it counts threads in /proc")
@pytest.mark.parametrize(
    "call",
    [
        "pb.queens.count(24)",
        "sum(1 for _ in pb.queens.solutions(30))",
        "pb.sudoku.generate(10**9, seed=1)",
        "pb.sudoku.generate(1, seed=1, clues=17, max_steps=2**63)",
        "pb.sudoku.solve(['.' * 81] * 3000, limit=2**63)",
        "pb.sudoku.solve(['.' * 256], limit=2**63, max_steps=2**63)",
        f"pb.sokoban.solve([{HALL!r}] * 4, optimal='moves', max_steps=2**50)",
        "pb.sokoban.replay(['#@ $.#'] * 10**5, ['4999999(rl)'] * 10**5, metrics=True)",
    ],
)
def test_ctrl_c_ends_the_call_and_its_threads(call):
    script = f"""
import os, signal, time, puzzle_batch as pb
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.3)
try:
    {call}
except KeyboardInterrupt:
    while len(os.listdir("/proc/self/task")) > 1:
        time.sleep(0.01)
    print(pb.queens.count(8))
"""
    assert python("-c", script) == "92"


def test_it_imports_nothing_heavy():
    script = "import sys; old = set(sys.modules); import puzzle_batch; print(*set(sys.modules) - old)"
    assert {name.split(".")[0] for name in python("-c", script).split()} <= {"puzzle_batch", "__future__"}


def test_the_command_is_installed():
    run = command("sudoku", CLASH)
    assert (run.returncode, run.stdout.splitlines()[1].split(",")[2]) == (1, "invalid")
    assert __version__ in command("--version").stdout and "_puzzle__batch" in command("completions", "bash").stdout
    assert python("-m", "puzzle_batch", "nqueens", "8", "--count-only") == "n,solutions\n8,92"
    with subprocess.Popen([COMMAND, "nqueens", "26", "--count-only"], stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGTERM)
        assert child.wait(120) == 128 + signal.SIGTERM
