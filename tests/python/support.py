"""Small puzzles, and running the installed command and a fresh interpreter."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMMAND = Path(sys.executable).with_name("puzzle-batch")

PUZZLE = "634...7..915..7..887.914.....6......34178....79863..4548..269......9..8.5..8.13.."
SOLUTION = "634258719915367428872914653256149837341785296798632145483526971167493582529871364"
CLASH = "66" + PUZZLE[2:]
# It breaks no rule, and keeps none of the clues.
OTHER = "123456789456789123789123456231564897564897231897231564312645978645978312978312645"
# Its two solutions differ in their ones and twos.
TWO_WAYS = SOLUTION.replace("1", ".").replace("2", ".")
SWAPPED = SOLUTION.translate(str.maketrans("12", "21"))
SMALL, SMALL_SOLUTION = "1.3..4.22.4..3.1", "1234341221434321"
CORNER = "####\n#@ ###\n# $ .#\n######"


def digits(grid):
    return [int(cell) for cell in grid.replace(".", "0")]


def nested(grid):
    size = round(len(grid) ** 0.5)
    return [digits(grid)[start : start + size] for start in range(0, len(grid), size)]


def spaced(grid):
    return "\n".join(" ".join(map(str, row)) for row in nested(grid))


def tagged(answer):
    return f"<answer>{answer}</answer>"


def said(role, content):
    return {"role": role, "content": content}


def command(*arguments, stdin=""):
    return subprocess.run([COMMAND, *arguments], input=stdin, check=False, capture_output=True, text=True, timeout=120)


def by_command(flags, **columns):
    """What the command gives for a table of these columns, in the shape that the package returns."""
    table = "".join(
        json.dumps(dict(zip(columns, row, strict=True))) + "\n" for row in zip(*columns.values(), strict=True)
    )
    run = command(*flags.split(), "--format", "jsonl", stdin=table)
    assert run.returncode < 2, run.stderr
    rows = [json.loads(line) for line in run.stdout.splitlines()]
    result = {
        key: [row[key] for row in rows] for key in rows[0] if key not in ("file", "line", "level", "title", "script")
    }
    if "status" in result:
        result["passed"] = [
            status in ("solved", "valid", "correct", "unique", "solvable") for status in result["status"]
        ]
    return result


def python(*arguments, **options):
    """What a fresh interpreter prints. The time limit only turns a hang into a failure."""
    run = subprocess.run(
        [sys.executable, *arguments], check=False, capture_output=True, text=True, timeout=300, **options
    )
    assert run.returncode == 0, run.stderr[-2000:]
    return run.stdout.strip()
