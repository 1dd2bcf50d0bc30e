"""Sudoku, Sokoban and N-Queens in bulk: functions on columns, and a reward function for training models.

>>> import puzzle_batch
>>> puzzle_batch.sudoku.check(["1.3..4.22.4..3.1"], ["1234341221434321"])["status"]
['correct']

A function takes lists, tuples, NumPy arrays, or pandas, Polars or Arrow columns. It returns a dict of equally long
lists, with the keys and values of the command's `--format jsonl`. A bad item is a failed row, and a bad argument is a
`ValueError` or a `TypeError`. `jobs` is the number of threads, by default one for each CPU.
"""

from . import queens, sokoban, sudoku
from ._native import VERSION as __version__
from ._reward import Reward

__all__ = ["Reward", "__version__", "queens", "sokoban", "sudoku"]
