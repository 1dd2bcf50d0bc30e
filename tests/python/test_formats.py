"""Other programs read the command's files with the right types."""

import json
import subprocess
import sys

import duckdb
import pandas as pd
import pyarrow.parquet
import pytest
from puzzle_batch import sokoban, sudoku
from support import CLASH, PUZZLE

COMMANDS = [
    "sudoku a.csv --steps --metrics --canonical --echo --keep id",
    "sudoku a.csv --rate --group-by rating,clues,line,id",
    "sudoku --generate 30 --seed 1 --steps",
    "sokoban --generate 3 --seed 1",
    "sokoban b.csv --metrics --shorten moves --optimal moves",
    "sokoban b.csv --group-by status --pass-at 1",
    "nqueens 1..9 --count-only --fundamental",
    "nqueens 6 --boards",
    "nqueens 3",
]


@pytest.fixture
def run(tmp_path):
    full = sudoku.solve([PUZZLE])["solution"][0]
    (tmp_path / "a.csv").write_text(f"id,puzzle\n=x,{PUZZLE}\n,{CLASH}\n7,short\né,{full}\n")
    (tmp_path / "b.csv").write_text("level,moves\n#####|#@$.#|#####,R\n#####|#@$.#|#####,u\n")

    def run(command):
        arguments = [sys.executable, "-m", "puzzle_batch", *command.split()]
        return subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, check=False).stdout

    return run


@pytest.mark.parametrize("command", COMMANDS)
def test_parquet_has_the_values_of_json_lines(run, tmp_path, command):
    expected = [json.loads(line) for line in run(f"{command} --format jsonl").splitlines()]
    run(f"{command} -o rows.parquet")
    path = str(tmp_path / "rows.parquet")
    assert repr(pyarrow.parquet.read_table(path).to_pylist()) == repr(expected)
    assert duckdb.read_parquet(path).fetchall() == [tuple(row.values()) for row in expected]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl.gz", "a.tsv", "a.csv.gz", "a.parquet"])
def test_pandas_and_duckdb_read_every_format(run, tmp_path, name):
    run(f"sokoban --generate 5 --seed 1 -o out-{name}")
    path, expected = tmp_path / f"out-{name}", sokoban.generate(5, seed=1)
    if "json" in name:
        frame = pd.read_json(path, lines="jsonl" in name)
    else:
        frame = pd.read_parquet(path) if "parquet" in name else pd.read_csv(path, sep="\t" if "tsv" in name else ",")
    assert frame.to_dict("list") == expected
    # DuckDB's guess at a delimiter would be the `|` between a level's rows.
    table = duckdb.read_csv(str(path), sep="\t") if "tsv" in name else duckdb.sql(f"from '{path}'")
    assert table.fetchall() == list(zip(*expected.values(), strict=True))


def test_the_package_gives_the_steps_of_the_command(run):
    row = json.loads(run(f"sudoku --steps --format jsonl {PUZZLE}"))
    assert sudoku.rate([PUZZLE, CLASH], steps=True)["steps"] == [row["steps"], None]
    assert sudoku.generate(1, seed=1, steps=True)["steps"][0][0]["effects"]


def test_no_level_of_a_test_set_is_made():
    train = sokoban.generate(50, seed=1, size=6, boxes=1)["level"]
    assert not set(train) & set(sokoban.generate(50, seed=1, size=6, boxes=1, against=train)["level"])
    for keywords in {"against": ["#@#"]}, {"size": 40}, {"boxes": 0}, {"length": (900, 999), "max_steps": 3}:
        with pytest.raises(ValueError, match=next(iter(keywords))):
            sokoban.generate(1, **keywords)
