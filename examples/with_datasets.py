"""Grades Parquet files of Sudoku responses with Hugging Face `datasets`, in several processes.

python examples/with_datasets.py 'LOG/*.parquet'    # with the columns `prompt` and `response`
"""

import json
import sys
from collections import Counter
from typing import Any

from datasets import Dataset, Features, Value
from puzzle_batch import sudoku

# `clues` is `None` for a puzzle that cannot be read, so one batch alone may not show its type.
GRADED = {"status": Value("string"), "clues": Value("int64"), "detail": Value("string"), "passed": Value("bool")}


def grade(batch: dict[str, list[Any]]) -> dict[str, Any]:
    # The processes already take the cores, so each works on one thread.
    return sudoku.check(batch["prompt"], batch["response"], extract="tag", jobs=1)


def main(path: str) -> None:
    log = Dataset.from_parquet(path)
    graded = log.map(grade, batched=True, num_proc=2, features=Features(log.features | GRADED))
    print(json.dumps(Counter(graded["status"])))


if __name__ == "__main__":
    main(sys.argv[1])
