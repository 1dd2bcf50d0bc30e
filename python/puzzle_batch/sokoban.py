"""Sokoban.

A level is text whose rows end in a line end or `|`, a list of rows, or a numeric map. `legend` is `"xsb"`, `"numeric"`,
`"reasoning-gym"`, `"ragen"`, or seven symbols for wall, floor, goal, box, box on goal, player and player on goal. With
`extract`, a level may stand in a prompt.
"""

from __future__ import annotations

from . import _columns, _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._types import Actions, Blocked, Column, Extract, Objective, Table

__all__ = ["generate", "is_open", "replay", "shorten", "solve"]


def replay(
    levels: Column,
    moves: Column,
    *,
    legend: str | None = None,
    actions: Actions = "lurd",
    blocked: Blocked = "fail",
    stop_at_solve: bool = False,
    strict_case: bool = False,
    max_moves: int | None = None,
    extract: Extract | None = None,
    metrics: bool = False,
    jobs: int | None = None,
) -> Table:
    """Plays each script on its level. It returns `status`, `moves`, `pushes`, `detail` and `passed`.

    `actions` is how moves are written. `blocked="skip"` passes over a move into a wall, `stop_at_solve` ignores the
    moves after the level is first solved, and `strict_case` requires upper case for exactly the pushes. `max_moves`
    lowers the limit of ten million. `extract` finds scripts in prose, and `metrics` adds box lines and more.

    >>> replay(["#####|#@$.#|#####"] * 2, ["R", "u"])["status"]
    ['solved', 'illegal']
    """
    grader = _native.Grader(
        "sokoban",
        "replay",
        legend=legend,
        actions=actions,
        blocked=blocked,
        stop_at_solve=stop_at_solve,
        strict_case=strict_case,
        max_moves=max_moves,
        extract=extract,
        metrics=metrics,
    )
    return grader.table([_columns.sequence("levels", levels), _columns.sequence("moves", moves)], jobs)


def solve(
    levels: Column,
    *,
    legend: str | None = None,
    optimal: Objective | None = None,
    max_steps: int | None = None,
    time_limit: float | None = None,
    max_memory: int | None = None,
    extract: Extract | None = None,
    metrics: bool = False,
    jobs: int | None = None,
) -> Table:
    """Searches each level for a `solution`, or for a proof that it has none, which is then its `detail`.

    With `optimal`, a solution has the fewest moves or pushes, and `best` is that number. A level is `gave_up` after
    `max_steps`, by default about ten seconds' worth, after `time_limit` seconds, or past `max_memory` MiB for a thread.

    >>> solve(["######|#@ $.#|######"])["solution"]
    ['rR']
    """
    grader = _native.Grader(
        "sokoban",
        "solve",
        legend=legend,
        optimal=optimal,
        max_steps=max_steps,
        time_limit=time_limit,
        max_memory=max_memory,
        extract=extract,
        metrics=metrics,
    )
    return grader.table([_columns.sequence("levels", levels)], jobs)


def shorten(
    levels: Column,
    moves: Column | None = None,
    objective: Objective = "moves",
    *,
    legend: str | None = None,
    actions: Actions = "lurd",
    max_steps: int | None = None,
    time_limit: float | None = None,
    max_memory: int | None = None,
    jobs: int | None = None,
) -> Table:
    """Searches for a `solution` with fewer moves or pushes than each script that solves its level.

    It returns the columns of `replay`, and `solution`, `solution_moves` and `solution_pushes`. A solution is never
    longer than its script, and is `None` if the script fails. Without `moves`, each level is solved first. The limits
    are those of `solve`, and a large level takes all that they allow.

    >>> shorten(["######|#@ $.#|#    #|######"], ["drur"])["solution"]
    ['rR']
    """
    grader = _native.Grader(
        "sokoban",
        "shorten",
        objective=objective,
        legend=legend,
        actions=actions,
        max_steps=max_steps,
        time_limit=time_limit,
        max_memory=max_memory,
    )
    scripts = [] if moves is None else [_columns.sequence("moves", moves)]
    return grader.table([_columns.sequence("levels", levels), *scripts], jobs)


def is_open(levels: Column, *, legend: str | None = None, jobs: int | None = None) -> list[bool | None]:
    """Whether the player could walk off each drawn board, if the boxes were gone. It is `None` for a bad level.

    >>> is_open(["#####|#@$.#|#####", "#####|#@$. |#####", "#@#"])
    [False, True, None]
    """
    return _native.Grader("sokoban", "replay", legend=legend).are_open([_columns.sequence("levels", levels)], jobs)


def generate(
    n: int,
    *,
    seed: int | None = None,
    size: int | tuple[int, int] = 10,
    boxes: int = 4,
    length: int | tuple[int, int] | None = None,
    against: Column = (),
    max_steps: int | None = None,
    jobs: int | None = None,
) -> Table:
    """Makes `n` different levels. It returns `index`, `level`, a shortest solution as `moves`, `length` and `pushes`.

    A seed gives the same levels as in the command, in every release. `size` is a side from 5 to 16, or the width and
    the height. `length` includes both ends. No level is the same as one of `against`. It is a `ValueError` if
    `max_steps` tries in a row give no new level.

    >>> generate(2, seed=1, size=(9, 7), boxes=2, length=20)["length"]
    [20, 20]
    """
    known = [_columns.sequence("against", against)]
    return _native.generate_levels(
        n, known, jobs, seed=seed, size=size, boxes=boxes, length=length, max_steps=max_steps
    )
