#!/usr/bin/env python3
"""Draws docs/pretty.svg from what the program really prints. usage: screenshot.py PATH/TO/batch"""

import html
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Each command, and how many of its lines are shown.
COMMANDS = [
    ("sudoku data/grids.txt --rate --format pretty", 15),
    ("sudoku data/grids.txt --rate --group-by technique --format pretty", 5),
]
COLOURS = {31: "#ff7b72", 32: "#7ee787", 33: "#e3b341", 34: "#79c0ff", 35: "#d2a8ff", 36: "#56d4dd"}
CELL_WIDTH, LINE_HEIGHT, MARGIN = 8.4, 18, 14


def drawn(line: str, y: int) -> str:
    """Each run of characters gets its own place and width, so that the columns hold in any font."""
    parts: list[str] = []
    codes: list[int] = []
    column = 0
    for index, piece in enumerate(re.split(r"\x1b\[(\d+)m", line)):
        if index % 2:
            codes = [*codes, int(piece)] if int(piece) else []
            continue
        colour = next((COLOURS[code] for code in codes if code in COLOURS), "#8b949e" if 2 in codes else "#e6edf3")
        style = f'fill="{colour}"' + (' font-weight="bold"' if 1 in codes else "")
        for word in re.finditer(r"\S+", piece):
            place = f'x="{MARGIN + CELL_WIDTH * (column + word.start()):.1f}" y="{y}"'
            width = f'textLength="{CELL_WIDTH * len(word[0]):.1f}" lengthAdjust="spacingAndGlyphs"'
            parts.append(f"<text {place} {width} {style}>{html.escape(word[0])}</text>")
        column += len(piece)
    return "".join(parts)


def main() -> None:
    lines: list[str] = []
    for command, shown in COMMANDS:
        argv = [sys.argv[1], *command.split(), "--color", "always", "-q"]
        printed = subprocess.run(argv, cwd=ROOT, capture_output=True, text=True, check=True).stdout
        lines += [f"\x1b[2m$\x1b[0m \x1b[1mbatch {command}", *printed.splitlines()[:shown], ""]
    size = f"{2 * MARGIN + 80 * CELL_WIDTH:.0f} {MARGIN + LINE_HEIGHT * len(lines)}"
    top = f'<svg xmlns="http://www.w3.org/2000/svg" width="700" viewBox="0 0 {size}" font-family="monospace" font-size="14">'
    body = [drawn(line, MARGIN + LINE_HEIGHT * (row + 1) - 4) for row, line in enumerate(lines) if line]
    parts = [top, '<rect width="100%" height="100%" rx="6" fill="#0d1117"/>', *body, "</svg>"]
    (ROOT / "docs" / "pretty.svg").write_text("\n".join(parts) + "\n")


if __name__ == "__main__":
    main()
