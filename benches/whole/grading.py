"""Grading models' logs, beside what Python takes only to read them."""

import importlib.util
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import inputs
from contests import Maker, Setup
from measure import Contest, Entrant

WRITE_PARQUET = """
import sys, pyarrow.csv, pyarrow.parquet
types = pyarrow.csv.ConvertOptions(column_types={"puzzle": "string", "solution": "string"})
pyarrow.parquet.write_table(pyarrow.csv.read_csv(sys.argv[1], convert_options=types), sys.argv[2])
"""
READ_PARQUET = "import sys, pyarrow.parquet as p; print(len(p.read_table(sys.argv[1], use_threads=False)))"
PARSE_LINES = "import json, sys; print(sum(1 for line in open(sys.argv[1]) if json.loads(line)))"


def spaced(grid: str) -> str:
    return "\n".join(" ".join(grid[start : start + 9]) for start in range(0, 81, 9))


def contests(setup: Setup) -> Iterator[tuple[str, Maker]]:
    def pairs() -> str:
        rows = [",".join(pair) + "\n" for pair in inputs.pairs(50_000)]
        return setup.files.text("three-million.csv", lambda: ["puzzle,solution\n", *rows * 60])

    def write_parquet(path: Path) -> None:
        subprocess.run([sys.executable, "-c", WRITE_PARQUET, pairs(), path], check=True)

    def parquet() -> Contest:
        title = "Check 3 million answers in Snappy Parquet"
        if importlib.util.find_spec("pyarrow") is None:
            return Contest("parquet", title, [Entrant("pyarrow", None)], [])
        path = setup.files.made("pairs.parquet", write_parquet)
        ours = [
            setup.ours(f"-j {jobs}", ["sudoku", path], jobs=jobs, says="3,000,000 correct", drops_output=True)
            for jobs in (1, 2)
        ]
        peer = Entrant("pyarrow, reading only", [sys.executable, "-c", READ_PARQUET, path], says="3000000")
        return Contest("parquet", title, [*ours, peer], [("-j 1", peer.name), ("-j 2", "-j 1")])

    def responses() -> Contest:
        title = "Extract, grade and group 300,000 real responses"
        logs = sorted(setup.puzzles.rglob("sudoku.json")) if setup.puzzles else []
        if not logs:
            return Contest("responses", title, [Entrant("sudoku.json", None)], [])
        attempts = [
            ({"model": log.parent.name, "q": result["question"], "a": it["full_model_response"]}, it["score"])
            for log in logs
            for result in json.loads(log.read_text())["results"]
            for it in result["completions"]
        ]
        attempts = [attempts[index % len(attempts)] for index in range(300_000)]
        path = setup.files.text("responses.jsonl", lambda: (json.dumps(record) + "\n" for record, _ in attempts))
        right = sum(float(score) == 1 for _, score in attempts)
        flags = ["--puzzle-column", "q", "--answer-column", "a", "--extract", "tag", "--group-by", "model"]
        ours = setup.ours("-j 1", ["sudoku", path, *flags], says=f"{right:,} correct")
        peer = Entrant("`json.loads` only", [sys.executable, "-c", PARSE_LINES, path], says="300000")
        return Contest("responses", title, [ours, peer], [(ours.name, peer.name)])

    def groups() -> Contest:
        def lines() -> list[str]:
            rows = [f"model-{index % 7},{','.join(pair)}\n" for index, pair in enumerate(inputs.pairs(50_000))]
            return ["model,puzzle,solution\n", *rows * 60]

        def entrant(*flags: str) -> Entrant:
            arguments = ["sudoku", setup.files.text("models.csv", lines), *flags]
            return setup.ours(f"`{' '.join(flags)}`", arguments, says="3,000,000 correct", drops_output=True)

        entrants = [entrant("--group-by", "model"), entrant("--group-by", "model", "--pass-at", "5")]
        rows = entrant("--keep", "model")
        ratios = [(it.name, rows.name) for it in entrants]
        return Contest("groups", "Group 3 million answers to 50,000 puzzles", [*entrants, rows], ratios, rounds=9)

    def thoughts(sentences: int, count: int) -> Contest:
        def record(index: int, puzzle: str, answer: str) -> str:
            steps = (
                f"So r{step % 9 + 1}c{step % 7 + 1} can\u2019t be {step % 8 + 1}, as its box has one."
                for step in range(sentences)
            )
            thought = "".join(step + (" " if number % 3 else "\n\n") for number, step in enumerate(steps))
            final = spaced(answer if index % 2 else answer[::-1])
            response = f"<think>\n{thought}<answer>{answer}</answer></think>\nIt is:\n<answer>\n{final}\n</answer>"
            return json.dumps({"q": f"Solve this Sudoku:\n{spaced(puzzle)}\nGive it in tags.", "a": response}) + "\n"

        def lines() -> list[str]:
            return [record(index, *pair) for index, pair in enumerate(inputs.pairs(1000))] * (count // 1000)

        key = f"thoughts-{sentences}"
        path = setup.files.text(f"{key}.jsonl", lines)
        flags = ["--puzzle-column", "q", "--answer-column", "a", "--extract", "tag"]
        ours = setup.ours("-j 1", ["sudoku", path, *flags], says=f"{count // 2:,} correct", drops_output=True)
        peer = Entrant("`json.loads` only", [sys.executable, "-c", PARSE_LINES, path], says=str(count))
        title = f"Grade {count:,} responses with thoughts of {sentences} sentences"
        return Contest(key, title, [ours, peer], [(ours.name, peer.name)])

    def attempts() -> Contest:
        def lines() -> Iterator[str]:
            yield "model,puzzle,answer\n"
            pairs = inputs.pairs(250_000)
            for index in range(40):
                yield from (f"model-{index % 10},{puzzle},{answer}\n" for puzzle, answer in pairs)

        arguments = ["sudoku", setup.files.text("attempts.csv", lines), "--group-by", "model"]
        ours = setup.ours("`--group-by model`", arguments, says="10,000,000 correct")
        return Contest(
            "attempts", "Group 10 million attempts: 10 models, 250,000 puzzles, 4 each", [ours], [], rounds=3
        )

    yield "parquet", parquet
    yield "responses", responses
    yield "thoughts-10", lambda: thoughts(10, 200_000)
    yield "thoughts-400", lambda: thoughts(400, 20_000)
    yield "groups", groups
    yield "attempts", attempts
