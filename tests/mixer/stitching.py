#!/usr/bin/env python3
"""Compares the cookbook's stitched pictures with the scenes that their cameras were drawn from.

tools/make-pictures draws both from formulas, and tests/launch/cookbook.py holds the pictures to
what the recipes write.
"""

import subprocess
from functools import partial
from pathlib import Path

import tap

IMAGES = Path(__file__).resolve().parents[2] / "docs" / "images"
BLOCK = 60  # pixels; each block holds both colours of a chequer


def green(name: str) -> bytes:
    command = "gst-launch-1.0 -q fdsrc ! pngdec ! video/x-raw,format=RGB ! fdsink"
    with (IMAGES / name).open("rb") as file:
        result = subprocess.run(command.split(), stdin=file, capture_output=True, check=True)
    return result.stdout[1::3]


def block_errors(made: bytes, truth: bytes, width: int, shift: int) -> list[list[int]]:
    """Of the pixels of each block but the frame's outermost, with the truth moved by `shift`."""
    blocks: dict[tuple[int, int], list[int]] = {}
    for i in range(width + 1, len(made) - width - 1):
        y, x = divmod(i, width)
        if 0 < x < width - 1:
            blocks.setdefault((x // BLOCK, y // BLOCK), []).append(made[i] - truth[i + shift])
    return list(blocks.values())


def mean_error(blocks: list[list[int]]) -> float:
    return sum(abs(error) for block in blocks for error in block) / sum(map(len, blocks))


def compare(name: str, truth_name: str, width: int) -> str:
    """Resampling blurs edges, but moves none, and makes no part lighter or darker."""
    made, truth = green(name), green(truth_name)
    assert len(made) == len(truth)
    blocks = block_errors(made, truth, width, 0)
    error = mean_error(blocks)
    for shift in (1, -1, width, -width):
        assert error < 0.75 * mean_error(block_errors(made, truth, width, shift)), shift
    bias = max(abs(sum(block)) / len(block) for block in blocks)
    worst = max(mean_error([block]) for block in blocks)
    assert error < 3 and worst < 8 and bias < 2, (error, worst, bias)
    return f"off by {error:.2f} codes, and by {worst:.2f} in the worst block"


tap.run(
    {
        "dual fisheye": partial(compare, "stitched.png", "panorama.png", 480),
        "surround view": partial(compare, "surround.png", "yard.png", 240),
    }
)
