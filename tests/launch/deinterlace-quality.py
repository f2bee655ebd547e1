#!/usr/bin/env python3
"""On clips interlaced from progressive ones, the adaptive method is as good as ffmpeg's bwdif."""

import re
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import tap

IMAGES = Path(__file__).resolve().parents[2] / "docs" / "images"
WIDTH, HEIGHT, N_FRAMES = 256, 144, 24
MARGIN = 0.3  # dB
RAW = f"-f rawvideo -pix_fmt yuv420p -s {WIDTH}x{HEIGHT}"


def view(picture: str, across: int, down: int) -> str:
    """A picture that moves by so many quarters of a pixel a frame."""
    return (
        f"movie={picture},scale=1280:720:flags=lanczos,format=yuv444p,loop=-1:1,setpts=N/25/TB,"
        f"crop={4 * WIDTH}:{4 * HEIGHT}:n*{across}:n*{down},scale={WIDTH}:{HEIGHT}:flags=area"
    )


CLIPS = {
    "still": view("hdr-bt2390.png", 0, 0),
    "still, with noise": view("hdr-bt2390.png", 0, 0) + ",noise=alls=4:allf=t",
    "panning slowly": view("tiling.png", 1, 0),
    "panning": view("hdr-bt2390.png", 10, 0),
    "panning down": view("tiling.png", 0, 4),
    "panning aslant": view("straight-0.png", 7, 3),
    "mixed": view("tiling.png", 0, 0) + "[ground];movie=logo.png,scale=120:60[logo];"
    "[ground][logo]overlay=x=n*5:y=20+n:format=yuv444",
    "zooming": f"mandelbrot=s={WIDTH}x{HEIGHT}:maxiter=200",
}


def run(command: str, *more: str, folder: Path) -> str:
    result = subprocess.run([*command.split(), *more], cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stderr


def compare(clip: str) -> str:
    if not shutil.which("ffmpeg"):
        raise tap.Skip("there is no ffmpeg")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for picture in re.findall(r"movie=([\w.-]+)", clip):
            shutil.copy(IMAGES / picture, folder)
        graph = (
            f"{clip},format=yuv420p,trim=end_frame={N_FRAMES},split[truth][source];"
            "[source]tinterlace=interleave_top,split[fields][given];[given]bwdif=1:0[theirs]"
        )
        names = ["truth", "fields", "theirs"]
        outputs = " ".join(f"-map [{name}] -vsync 0 -f rawvideo {name}" for name in names)
        run(f"ffmpeg -nostdin {outputs} -filter_complex", graph, folder=folder)
        run(
            f"gst-launch-1.0 filesrc location=fields ! rawvideoparse width={WIDTH} height={HEIGHT}"
            " interlaced=true top-field-first=true ! texeldeinterlace ! filesink location=ours",
            folder=folder,
        )
        for name in ["truth", "ours", "theirs"]:
            assert (folder / name).stat().st_size == N_FRAMES * WIDTH * HEIGHT * 3 // 2, name
        report = run(
            f"ffmpeg -nostdin {RAW} -i truth {RAW} -i ours {RAW} -i theirs -filter_complex"
            " [1][0]psnr@ours;[2][0]psnr@theirs -f null -",
            folder=folder,
        )
    psnr = {name: float(dB) for name, dB in re.findall(r"psnr@(\w+) .* average:(\S+)", report)}
    remark = f"{psnr['ours']:.2f} dB, and bwdif {psnr['theirs']:.2f}"
    assert psnr["ours"] >= psnr["theirs"] - MARGIN, remark
    return remark


tap.run({name: partial(compare, clip) for name, clip in CLIPS.items()})
