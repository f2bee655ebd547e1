#!/usr/bin/env python3
"""Compares curves and primaries with zimg and LUTs with lut3d, both through ffmpeg, and turns HEVC
files in PQ and HLG into upright, standard-range H.264."""

import array
import itertools
import json
import math
import random
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import tap

SIDE = 64
# GStreamer's numbers for a transfer function and primaries, and zscale's names.
SPACES = {
    "BT.709": ("5:1", "709", "709"),
    "linear": ("1:1", "linear", "709"),
    "PQ": ("14:7", "smpte2084", "2020"),
    "HLG": ("15:7", "arib-std-b67", "2020"),
    "BT.2020": ("5:7", "709", "2020"),
    "DCI-P3": ("5:10", "709", "smpte431"),
    "Display P3": ("5:11", "709", "smpte432"),
    "BT.470M": ("5:2", "709", "bt470m"),
    "film": ("5:6", "709", "film"),
    "EBU 3213": ("5:12", "709", "jedec-p22"),
}


def run(command: str, given: bytes = b"") -> bytes:
    return subprocess.run(command.split(), input=given, stdout=subprocess.PIPE, check=True).stdout


def need_ffmpeg(listing: str, name: str) -> None:
    if not shutil.which("ffmpeg") or f" {name} ".encode() not in run(f"ffmpeg -v 0 {listing}"):
        raise tap.Skip(f"no ffmpeg with {name}")


def noise(gray: bool = False) -> bytes:
    codes = array.array("H", random.Random(1).choices(range(1024), k=3 * SIDE * SIDE))
    return (codes[: SIDE * SIDE] * 3 if gray else codes).tobytes()


def by_texel(frame: bytes, properties: str, source: str, target: str) -> bytes:
    caps = f"video/x-raw,format=GBR_10LE,width={SIDE},height={SIDE},framerate=1/1,colorimetry=1:1:"
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(frame)
        return run(
            f"gst-launch-1.0 -q filesrc location={file.name} blocksize={len(frame)}"
            f" ! {caps}{SPACES[source][0]} ! texelsample {properties}"
            f" ! {caps}{SPACES[target][0]} ! fdsink"
        )


def by_ffmpeg(frame: bytes, filters: str) -> bytes:
    raw = "-f rawvideo -pix_fmt gbrp10le"
    return run(f"ffmpeg -v error {raw} -s {SIDE}x{SIDE} -i - -vf {filters} {raw} -", frame)


def largest_difference(ours: bytes, theirs: bytes) -> float:
    pairs = zip(memoryview(ours).cast("H"), memoryview(theirs).cast("H"), strict=True)
    return max(abs(a - b) for a, b in pairs)


def against_zimg(source: str, target: str) -> float:
    """zimg has no tone mapping, and takes HLG's OOTF channel by channel, which suits only gray."""
    need_ffmpeg("-filters", "zscale")
    frame = noise(gray="HLG" in (source, target))
    _, curve_in, primaries_in = SPACES[source]
    _, curve, primaries = SPACES[target]
    filters = (
        f"zscale=tin={curve_in}:pin={primaries_in}:t={curve}:p={primaries}"
        ":min=gbr:m=gbr:rin=pc:r=pc:npl=203:agamma=0"
    )
    ours = by_texel(frame, "tone-mapping=clip", source, target)
    return largest_difference(ours, by_ffmpeg(frame, filters))


def against_lut3d(size: int) -> float:
    """Random entries tell tetrahedra from any other interpolation. lut3d rounds down."""
    need_ffmpeg("-filters", "lut3d")
    chance = random.Random(size)
    rows = (" ".join(f"{chance.random():.6f}" for _ in range(3)) for _ in range(size**3))
    with tempfile.NamedTemporaryFile(suffix=".cube") as file:
        Path(file.name).write_text(f"LUT_3D_SIZE {size}\n" + "\n".join(rows) + "\n", "ascii")
        ours = by_texel(noise(), f"lut={file.name}", "BT.709", "BT.709")
        return largest_difference(ours, by_ffmpeg(noise(), f"lut3d=file={file.name}:interp=tetrahedral"))


def hevc_error(curve: str, levels: tuple[float, float], nits: tuple[float, float]) -> float:
    """The clip has two grays side by side, and asks for a quarter turn to the left."""
    need_ffmpeg("-encoders", "libx265")
    for element in ["avdec_h265", "x264enc", "mp4mux"]:
        if subprocess.run(["gst-inspect-1.0", "--exists", element], check=False).returncode:
            raise tap.Skip(f"no {element}")
    row = [round(64 + 876 * level) for level in levels for _ in range(64)]
    frame = array.array("H", row * 64 + [512] * 64 * 64).tobytes()
    with tempfile.TemporaryDirectory() as folder:
        run(
            "ffmpeg -v error -f rawvideo -pix_fmt yuv420p10le -s 128x64 -i - -c:v libx265"
            " -x265-params log-level=none:qp=4 -color_primaries bt2020 -colorspace bt2020nc"
            f" -color_range tv -color_trc {curve} {folder}/flat.mp4",
            frame * 3,
        )
        turn = f"-i {folder}/flat.mp4 -metadata:s:v rotate=90"
        if b"-display_rotation" in run("ffmpeg -v 0 -h full"):
            turn = f"-display_rotation 90 -i {folder}/flat.mp4"
        run(f"ffmpeg -v error {turn} -c copy {folder}/in.mp4")
        run(
            f"gst-launch-1.0 -q filesrc location={folder}/in.mp4 ! decodebin"
            " ! texelsample video-direction=auto ! video/x-raw,format=I420,colorimetry=bt709"
            f" ! x264enc pass=quant quantizer=4 ! mp4mux ! filesink location={folder}/out.mp4"
        )
        (stream,) = json.loads(run(f"ffprobe -v 0 -show_streams -of json {folder}/out.mp4"))["streams"]
        luma = run(f"ffmpeg -v error -i {folder}/out.mp4 -f rawvideo -")
    assert (stream["width"], stream["height"], stream["nb_frames"]) == (64, 128, "3")
    assert {stream[f"color_{key}"] for key in ["space", "transfer", "primaries"]} == {"bt709"}
    assert "side_data_list" not in stream
    return max(
        abs(luma[64 * y + 32] - (16 + 219 * math.pow(light / 203, 1 / 2.4)))
        for y, light in zip([96, 32], nits, strict=True)
    )


MEASURES: dict[str, Callable[[], float]] = {
    "PQ in HEVC": partial(hevc_error, "smpte2084", (0.5081, 0.6766), (99.4, 198.9)),
    "HLG in HEVC": partial(hevc_error, "arib-std-b67", (0.75, 0.5), (159.1, 50.7)),
    "lut3d, 2": partial(against_lut3d, 2),
    "lut3d, 33": partial(against_lut3d, 33),
    **{
        f"zimg, {source} to {target}": partial(against_zimg, source, target)
        for source, target in itertools.chain(
            ((name, "BT.709") for name in SPACES if name != "BT.709"),
            [("BT.709", "PQ"), ("BT.709", "HLG"), ("HLG", "PQ"), ("BT.2020", "linear")],
        )
    },
}
# Two codes at 10 bits are the stated accuracy; zimg's floats need it where PQ's light cancels.
TOLERANCES = {"zimg, PQ to BT.709": 2}
tap.run({name: partial(tap.at_most, TOLERANCES.get(name, 1), f) for name, f in MEASURES.items()})
