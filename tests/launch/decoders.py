#!/usr/bin/env python3
"""Files whose decoders give unusual formats, through decodebin3 and texelsample, against ffmpeg's
own decoding."""

import re
import shutil
import subprocess
import tempfile
from functools import partial

import tap

FRAMES = 2
# Smooth, so that the two ways of interpolating chroma agree.
PICTURE = (
    "color=s=36x24:r=25,format=gbrap,"
    "geq=r='40+170*X/W':g='60+150*Y/H':b='200-100*(X+Y)/(W+H)':a='30+200*X/W',scale={}:{}"
)
# A file's name, its size, ffmpeg's options, and the decoder's elements and format.
FILES = {
    "v210": ("v210.mov", 94, 64, "-c:v v210", "qtdemux", "v210"),
    "16-bit PNG": ("deep.png", 95, 63, "-pix_fmt rgba64be -update 1", "pngdec", "64"),
    "WebM with alpha": ("alpha.webm", 96, 64, "-c:v libvpx-vp9 -pix_fmt yuva420p -lossless 1", "vp9alphadecodebin vp9dec", "A420"),
    "DV": ("tape.dv", 720, 480, "-r 30000/1001 -pix_fmt yuv411p", "avdec_dvvideo", "Y41B"),
    "ProRes 4444": ("master.mov", 96, 64, "-c:v prores_ks -profile:v 4444 -pix_fmt yuva444p10le", "avdec_prores", "A444"),
}


def run(command: str) -> bytes:
    return subprocess.run(command.split(), stdout=subprocess.PIPE, check=True).stdout


def mean_error(name: str, width: int, height: int, options: str, decoder: str, given: str) -> float:
    if not shutil.which("ffmpeg"):
        raise tap.Skip("no ffmpeg")
    for element in decoder.split():
        if subprocess.run(["gst-inspect-1.0", "--exists", element], check=False).returncode:
            raise tap.Skip(f"no {element}")
    with tempfile.TemporaryDirectory() as folder:
        path, picture = f"{folder}/{name}", PICTURE.format(width, height)
        run(f"ffmpeg -v error -f lavfi -i {picture} -frames:v {FRAMES} {options} {path}")
        # With decodebin, GStreamer 1.22 sometimes never reports the end of so short a file.
        log = run(
            f"gst-launch-1.0 -v filesrc location={path} ! decodebin3 ! identity silent=false"
            f" ! texelsample ! video/x-raw,format=RGBA ! filesink location={folder}/out"
        ).decode()
        with open(f"{folder}/out", "rb") as file:
            ours = file.read()
        with_alpha = "-c:v libvpx-vp9" if name.endswith("webm") else ""
        theirs = run(
            f"ffmpeg -v error {with_alpha} -i {path} -sws_flags bilinear+accurate_rnd+full_chroma_int"
            " -pix_fmt rgba -f rawvideo -"
        )
    assert re.search(rf"type: caps .* format\W+string\W+\w*{given}", log), log
    # Counted in the same run, because GStreamer 1.28's vp9alphadecodebin loses the last frame at random.
    decoded = log.count("last-message = chain")
    assert len(ours) == decoded * width * height * 4 > 0
    theirs = theirs[: len(ours)]
    channels = 3 if decoder == "pngdec" else 4  # in GStreamer 1.22 it gives each alpha a pixel late
    return max(
        sum(abs(a - b) for a, b in zip(ours[c::28], theirs[c::28], strict=True)) / len(ours[c::28])
        for c in range(channels)
    )


tap.run({key: partial(tap.at_most, 1, partial(mean_error, *row)) for key, row in FILES.items()})
