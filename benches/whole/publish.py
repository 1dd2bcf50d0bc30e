"""The results as a Markdown table and an SVG chart."""

import html
import math
import statistics

from measure import Result

# For each bar: the contest, and the start of the peer's name.
BARS = [
    ("solve-kaggle", "tdoku"),
    ("solve-17", "tdoku"),
    ("solve-top1465", "tdoku"),
    ("solve-hardest", "tdoku"),
    ("solve-sparse", "tdoku"),
    ("queens-17", "Kluev"),
    ("queens-18", "Kluev"),
    ("replay-real", "`sokoban`"),
    ("replay-short", "`sokoban`"),
    ("check", "wc"),
]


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


def chart(results: dict[str, Result], machine: str) -> str:
    bars = []
    for key, peer in BARS:
        result = results.get(key, Result(""))
        for ours, theirs, ratio in result.ratios:
            if theirs.startswith(peer) and ours != "scalar":
                bars.append((result.title.split(" (")[0], theirs.split(" av")[0], ratio))
                break
    left, scale = 330, 330 / max((ratio for *_, ratio in bars), default=1)
    height = 70 + 26 * len(bars)

    def text(x: float, y: int, words: str, attributes: str = "") -> str:
        return f'<text x="{x:.0f}" y="{y}" {attributes}>{html.escape(words.replace("`", ""))}</text>'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 830 {height}" font-family="sans-serif" font-size="13">',
        f'<rect width="830" height="{height}" rx="6" fill="#fff"/>',
        text(16, 24, "Speed of batch beside each peer, on one core", 'font-weight="bold" font-size="15"'),
        text(16, 42, f"{machine}. The line marks equal speed.", 'fill="#5b6572"'),
    ]
    for index, (title, peer, ratio) in enumerate(bars):
        y = 58 + 26 * index
        parts.append(text(left - 10, y + 14, title, 'text-anchor="end"'))
        parts.append(f'<rect x="{left}" y="{y}" width="{ratio * scale:.0f}" height="19" fill="#1d5fc4"/>')
        parts.append(text(left + max(ratio, 1) * scale + 8, y + 14, f"{figure(ratio)}x {peer}"))
    parts.append(f'<path d="M{left + scale:.0f} 52V{height - 12}" stroke="#d99a3d" stroke-width="2"/>')
    return "\n".join([*parts, "</svg>"]) + "\n"
