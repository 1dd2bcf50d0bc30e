"""N-Queens.

A board is a list of each row's column, pairs of row and column, chess squares, or a drawing. Numbers count from 1, or
from 0 if one of them is 0.
"""

from __future__ import annotations

from . import _columns, _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ._types import Column, Extract, Table

__all__ = ["check", "count", "solutions"]


def check(
    answers: Column, puzzles: Column | None = None, *, extract: Extract | None = None, jobs: int | None = None
) -> Table:
    """Checks boards. It returns `status`, `n`, `detail` and `passed`.

    The answers come first, since they can be checked alone.
    Each of the `puzzles` is a board whose queens the answer must keep, or just its size. `extract` finds both in prose.

    >>> check(["2 4 1 3", [1, 2, 3, 4]])["status"]
    ['solved', 'invalid']
    """
    given = ("puzzles", None) if puzzles is None else _columns.sequence("puzzles", puzzles)
    grader = _native.Grader("queens", "check", extract=extract)
    return grader.table([given, _columns.sequence("answers", answers)], jobs)


def count(n: int, *, jobs: int | None = None) -> int:
    """The number of solutions, for `n` from 1 to 32.

    >>> count(8)
    92
    """
    return _native.count(n, jobs)


def solutions(n: int, *, jobs: int | None = None) -> Iterator[tuple[int, ...]]:
    """Each solution as its columns, from 1, in order. They are found as they are needed.

    >>> list(solutions(4))
    [(2, 4, 1, 3), (3, 1, 4, 2)]
    """
    return _each(_native.Solutions(n, jobs))


def _each(search: _native.Solutions) -> Iterator[tuple[int, ...]]:
    while columns := search.search_on():
        yield from zip(*[iter(columns)] * search.n, strict=True)
