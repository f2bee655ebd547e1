#!/usr/bin/env python3
"""Floyd-Steinberg at one bit gives the pixels of Pillow's convert("1")."""

import random
import subprocess
from functools import partial

import tap

WIDTH, HEIGHT = 1004, 301  # a multiple of 4, so that rows have no padding
PICTURES = {
    "noise": random.Random(1).randbytes(WIDTH * HEIGHT),
    "a ramp across": bytes(x * 256 // WIDTH for x in range(WIDTH)) * HEIGHT,
    "every grey": b"".join(bytes([y % 256]) * WIDTH for y in range(HEIGHT)),
    "128": bytes([128]) * (WIDTH * HEIGHT),
}


def compare(picture: bytes) -> None:
    from PIL import Image

    pipeline = (
        f"fdsrc ! rawvideoparse format=gray8 width={WIDTH} height={HEIGHT}"
        " ! texeldither method=floyd-steinberg ! fdsink"
    )
    command = ["gst-launch-1.0", "-q", *pipeline.split()]
    ours = subprocess.run(command, input=picture, stdout=subprocess.PIPE, check=True).stdout
    theirs = Image.frombytes("L", (WIDTH, HEIGHT), picture).convert("1").convert("L").tobytes()
    assert ours == theirs, f"{sum(a != b for a, b in zip(ours, theirs))} pixels differ"


tap.require("PIL")
tap.run({name: partial(compare, picture) for name, picture in PICTURES.items()})
