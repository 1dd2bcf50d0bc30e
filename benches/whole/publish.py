"""The results as a Markdown table and an SVG chart."""

import html
import math
import statistics

from measure import Result

# The contests of the first table and the chart.
HEADLINES = {
    "solve-kaggle": "Solve easy Sudoku",
    "solve-17": "Solve Sudoku of 17 clues",
    "solve-hardest": "Solve the hardest Sudoku",
    "solve-serg": "Sudoku with several solutions",
    "generate": "Generate minimal Sudoku",
    "rate": "Rate Sudoku",
    "minlex-17": "Minlex forms",
    "queens-18": "Count 18 queens",
    "replay-real": "Replay Sokoban, real levels",
    "replay-short": "Replay Sokoban, 10x10",
}
LEVEL_COLOURS = {"avx512": "#1d5fc4", "avx2": "#7fb0f0"}


def figure(value: float) -> str:
    """Three significant digits, never in scientific notation."""
    return f"{value:.{max(0, 2 - math.floor(math.log10(value)))}f}"


def rows(result: Result) -> list[str]:
    times = [seconds for seconds in result.seconds.values() if seconds]
    if len(times) > 1 and not result.ratios:
        spread = max(times) / statistics.mean(times)
        return [f"| **{result.title}** | slowest | {figure(max(times))} | | takes {figure(spread)}x the mean |"]
    lines: list[str] = []
    for name, seconds in result.seconds.items():
        memory = result.mebibytes.get(name)
        ratios = "; ".join(f"{figure(ratio)}x {theirs}" for ours, theirs, ratio in result.ratios if ours == name)
        cells = [name, figure(seconds) if seconds else "absent", f"{memory:.0f}" if memory else "", ratios]
        lines.append(f"| {'' if lines else f'**{result.title}**'} | {' | '.join(cells)} |")
    return lines


def table(results: dict[str, Result], machine: str) -> str:
    head = [f"Measured on {machine}.", "", "| work | program | seconds | MiB | speed beside |", "|---|---|--:|--:|---|"]
    return "\n".join([*head, *(line for result in results.values() for line in rows(result))]) + "\n"


def standing(result: Result) -> tuple[str, dict[str, float]]:
    """The best peer, and how many times faster each vector level is than that peer."""
    ratios = [(ratio, ours, theirs.split(" avx")[0]) for ours, theirs, ratio in result.ratios if ours in LEVEL_COLOURS]
    ratios = [it for it in ratios if it[2] not in LEVEL_COLOURS]
    peer = min(ratios)[2] if ratios else "absent"
    return peer, {ours: ratio for ratio, ours, theirs in ratios if theirs == peer}


def headline_table(results: dict[str, Result], machine: str) -> str:
    lines = [
        f"On one core of {machine}.",
        "",
        f"| job | best peer | {' | '.join(LEVEL_COLOURS)} |",
        "|---|---|--:|--:|",
    ]
    for key, title in HEADLINES.items():
        peer, ratios = standing(results[key])
        cells = [f"{ratios[level]:.2f}x" if level in ratios else "" for level in LEVEL_COLOURS]
        lines.append(f"| {title} | {peer} | {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


def chart(results: dict[str, Result], machine: str) -> str:
    jobs = [(title, *standing(results[key])) for key, title in HEADLINES.items()]
    left, scale = 240, 420 / max((ratio for *_, ratios in jobs for ratio in ratios.values()), default=1)
    height = 72 + 34 * len(jobs)

    def text(x: float, y: int, words: str, attributes: str = "") -> str:
        return f'<text x="{x:.0f}" y="{y}" {attributes}>{html.escape(words.replace("`", ""))}</text>'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 830 {height}" font-family="sans-serif" font-size="13">',
        f'<rect width="830" height="{height}" rx="6" fill="#fff"/>',
        text(16, 24, "Speed of batch beside the best peer, on one core", 'font-weight="bold" font-size="15"'),
        text(16, 42, f"{machine}. Dark is AVX-512, light is AVX2, and the line is equal speed.", 'fill="#5b6572"'),
    ]
    for index, (title, peer, ratios) in enumerate(jobs):
        top = 60 + 34 * index
        parts.append(text(left - 10, top + 18, title, 'text-anchor="end"'))
        for row, (level, ratio) in enumerate(ratios.items()):
            y = top + 14 * row
            size = f'width="{ratio * scale:.0f}" height="13"'
            parts.append(f'<rect x="{left}" y="{y}" {size} fill="{LEVEL_COLOURS[level]}"/>')
            words = f"{ratio:.1f}x {'' if row else peer}"
            parts.append(text(left + max(ratio, 1) * scale + 8, y + 11, words, 'font-size="12"'))
    parts.append(f'<path d="M{left + scale:.0f} 54V{height - 12}" stroke="#d99a3d" stroke-width="2"/>')
    return "\n".join([*parts, "</svg>"]) + "\n"
