"""The names in the annotations. Only type checkers import this, since `typing` takes longer to load than the package."""

from collections.abc import Iterator
from typing import Any, Literal, Protocol, TypeAlias


class Column(Protocol):
    """A list, a tuple, a NumPy array, or a pandas, Polars or Arrow column."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Any]: ...


Table: TypeAlias = dict[str, Any]
"""Equally long lists. Where grids came as an array, the grids that are returned are one too."""

Extract: TypeAlias = Literal["tag", "last"]
Size: TypeAlias = Literal[4, 6, 9, 16, 25, "mixed"]
BoxShape: TypeAlias = Literal["2x3", "3x2"]
Symmetry: TypeAlias = Literal["half-turn", "quarter-turn", "mirror", "diagonal"]
Actions: TypeAlias = Literal["lurd", "words", "gym", "urdl", "reasoning-gym"]
Blocked: TypeAlias = Literal["fail", "skip"]
Objective: TypeAlias = Literal["moves", "pushes"]
