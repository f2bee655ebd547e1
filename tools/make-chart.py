#!/usr/bin/env python3
"""Draws docs/images/speed.svg from the sampling tables in docs/performance.md."""

import math
from pathlib import Path
from xml.sax.saxutils import escape

DOCS = Path(__file__).resolve().parent.parent / "docs"
SECTIONS = ["Sampling on the GPU", "Sampling on the CPU"]
WIDTH, ROW, PAR, OCTAVE = 760, 16, 400, 62
MOST_OCTAVES = 4.5


def read_speeds(page: str, section: str) -> list[tuple[str, str, float]]:
    """The name, peer and speed of each row that has a target, in the section's first table."""
    table = page.split(f"## {section}\n", 1)[1].split("\n| ", 1)[1].split("\n\n", 1)[0]
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines()]
    return [
        (row[0], row[2], float(row[4].rstrip("×")))
        for row in rows[2:]
        if row[7].startswith("speed")
    ]


def draw_bar(y: int, name: str, peer: str, speed: float) -> str:
    length = OCTAVE * min(math.log2(speed), MOST_OCTAVES)
    color = "#2a7ab9" if speed >= 1 else "#c8442f"
    return (
        f'<text x="{PAR - OCTAVE - 10}" y="{y}" text-anchor="end">{escape(name)}</text>'
        f'<rect x="{PAR + min(length, 0):.0f}" y="{y - 10}" width="{abs(length):.0f}" height="12"'
        f' fill="{color}"/>'
        f'<text x="{PAR + max(length, 0) + 5:.0f}" y="{y}">{speed:.2f}× {escape(peer)}</text>'
    )


def main() -> None:
    page = (DOCS / "performance.md").read_text(encoding="utf-8")
    shapes, y = [], 0
    for section in SECTIONS:
        y += 2 * ROW
        title = f"{section}: speed against the fastest peer, on a log scale"
        shapes.append(f'<text x="10" y="{y}" font-weight="bold">{title}</text>')
        top = y + ROW // 3
        for row in read_speeds(page, section):
            y += ROW
            shapes.append(draw_bar(y, *row))
        shapes.append(f'<path d="M{PAR} {top}V{y + 4}" stroke="#444"/>')
    (DOCS / "images" / "speed.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y + ROW}"'
        ' font-family="sans-serif" font-size="12">\n'
        '<rect width="100%" height="100%" fill="white"/>\n' + "\n".join(shapes) + "\n</svg>\n",
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
