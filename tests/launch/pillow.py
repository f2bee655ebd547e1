#!/usr/bin/env python3
"""Compares `antialias` with Pillow's floating-point resize, on noise.

Near the edges Pillow drops the taps that fall outside, where texel repeats the edge pixel, so only
the interior counts.
"""

import math
import random
import subprocess
from functools import partial

import tap

FILTERS = {"linear": ("BILINEAR", 1), "cubic": ("BICUBIC", 2), "lanczos": ("LANCZOS", 3)}
SIZES = [  # widths are multiples of 4, so that rows have no padding
    ((3840, 540), (640, 90)),
    ((1000, 701), (364, 97)),
    ((2000, 64), (40, 60)),
    ((200, 60), (148, 131)),
]
Size = tuple[int, int]


def by_texel(noise: bytes, size: Size, new_size: Size, name: str) -> bytes:
    pipeline = (
        f"fdsrc ! rawvideoparse format=gray8 width={size[0]} height={size[1]}"
        f" ! texelsample antialias=true filter={name}"
        f" ! video/x-raw,width={new_size[0]},height={new_size[1]} ! fdsink"
    )
    command = ["gst-launch-1.0", "-q", *pipeline.split()]
    return subprocess.run(command, input=noise, stdout=subprocess.PIPE, check=True).stdout


def by_pillow(noise: bytes, size: Size, new_size: Size, name: str) -> memoryview:
    from PIL import Image

    image = Image.frombytes("L", size, noise).convert("F")
    return memoryview(image.resize(new_size, getattr(Image, FILTERS[name][0])).tobytes())


def largest_difference(size: Size, new_size: Size, name: str) -> float:
    noise = random.Random(1).randbytes(size[0] * size[1])
    ours = by_texel(noise, size, new_size, name)
    theirs = by_pillow(noise, size, new_size, name).cast("f")
    width, height = new_size
    margin = math.ceil(FILTERS[name][1] * max(1, width / size[0], height / size[1]))
    return max(
        abs(ours[i] - min(max(theirs[i], 0), 255))
        for y in range(margin, height - margin)
        for i in range(y * width + margin, (y + 1) * width - margin)
    )


tap.require("PIL")
tap.run(
    {
        f"{name}, {size} to {new_size}": partial(
            tap.at_most, 1, partial(largest_difference, size, new_size, name)
        )
        for size, new_size in SIZES
        for name in FILTERS
    }
)
