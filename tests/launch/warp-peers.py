#!/usr/bin/env python3
"""Compares texeldewarp and texelremap with OpenCV and ffmpeg, on files that those have written.

Coordinates are measured by sending two ramps through the element: what comes out says where each
pixel was taken from.
"""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import tap

tap.require("cv2")
os.environ["OPENCV_IO_ENABLE_OPENEXR"] = "1"

import cv2  # noqa: E402
import numpy as np  # noqa: E402

Array = Any
WIDTH, HEIGHT = SIZE = 400, 300
GAIN = 160  # codes to a pixel
RAMPS = (np.mgrid[:HEIGHT, :WIDTH][::-1] * GAIN).astype("<u2")
K = np.array([[330.0, 0, 204.3], [0, 334.5, 146.8], [0, 0, 1]])
D = np.array([-0.28, 0.09, 0.002, -0.003, -0.01, 0.05, 0.02, 0.004, 0.003, -0.002, -0.004, 0.001])
D = np.append(D, [0.03, -0.02])
FISHEYE_D = np.array([0.05, -0.02, 0.006, -0.001])
K2 = np.array([[338.0, 0, 195.1], [0, 337.2, 153.6], [0, 0, 1]])
STEREO_R = cv2.Rodrigues(np.array([0.02, 0.05, -0.03]))[0]

PRINT_VIEW_MATRIX = """
import sys, gi
gi.require_version("Gst", "1.0")
from gi.repository import Gst
Gst.init(None)
pipeline = Gst.parse_launch(sys.argv[1])
pipeline.set_state(Gst.State.PAUSED)
pipeline.get_state(60 * Gst.SECOND)
print(pipeline.get_by_name("lens").get_property("view-matrix"))
pipeline.set_state(Gst.State.NULL)
"""


def run(command: list[str], frames: Array, size: tuple[int, int]) -> Array:
    result = subprocess.run(command, input=frames.tobytes(), capture_output=True, check=False)
    if b"built without OpenEXR" in result.stderr:
        raise tap.Skip("built without OpenEXR")
    if b"built without libzip" in result.stderr:
        raise tap.Skip("built without libzip")
    if result.returncode != 0 or result.stderr:
        raise RuntimeError(result.stderr.decode())
    return np.frombuffer(result.stdout, "<u2").reshape(-1, size[1], size[0]).astype(float)


def by_texel(element: str, frames: Array = RAMPS, size: tuple[int, int] = SIZE) -> Array:
    line = (
        f"gst-launch-1.0 -q fdsrc ! rawvideoparse format=gray16-le width={WIDTH} height={HEIGHT}"
        f" ! {element} ! video/x-raw,width={size[0]},height={size[1]} ! fdsink"
    )
    return run(line.split(), frames, size)


def by_ffmpeg(arguments: str, frames: Array = RAMPS, size: tuple[int, int] = SIZE) -> Array:
    if not shutil.which("ffmpeg"):
        raise tap.Skip("ffmpeg is not installed")
    raw = "-f rawvideo -pix_fmt gray16le"
    line = f"ffmpeg -v error {raw} -s {WIDTH}x{HEIGHT} -i - {arguments} {raw} -"
    return run(line.split(), frames, size)


def distance(ramps: Array, expected: Array, margin: float = 0) -> float:
    """In pixels, over those that come from within the picture."""
    x, y = expected
    inside = np.minimum(np.minimum(x, WIDTH - 1 - x), np.minimum(y, HEIGHT - 1 - y)) > margin
    assert inside.mean() > 0.3
    return float(np.abs(ramps / GAIN - expected)[:, inside].max())


def store(path: str, **values: Any) -> None:
    storage = cv2.FileStorage(path, cv2.FILE_STORAGE_WRITE)
    for key, value in {"image_width": WIDTH, "image_height": HEIGHT, **values}.items():
        storage.writeComment(f"{key} follows")
        storage.write(key, value)
    storage.release()


def pinhole_maps(d: Array = D, r: Array = None, p: Array = K) -> Array:
    return np.array(cv2.initUndistortRectifyMap(K, d, r, p, SIZE, cv2.CV_32FC1))


def pinhole(path: str, count: int) -> float:
    store(path, camera_matrix=K, distortion_coefficients=D[:count])
    model = "pinhole" if count == 4 else "auto"
    ours = by_texel(f"texeldewarp calibration={path} lens-model={model}")
    return distance(ours, pinhole_maps(D[:count]))


def fisheye(path: str) -> float:
    r, p = cv2.Rodrigues(np.array([0.1, -0.2, 0.05]))[0], K * [[0.6, 1, 1], [1, 0.6, 1], [1, 1, 1]]
    store(path, fisheye_model=1, K=K, D=FISHEYE_D, R=r, P=p)
    maps = cv2.fisheye.initUndistortRectifyMap(K, FISHEYE_D, r, p, SIZE, cv2.CV_32FC1)
    return distance(by_texel(f"texeldewarp calibration={path}"), np.array(maps))


def stereo(path: str) -> float:
    r, t = cv2.Rodrigues(np.array([0.02, 0.05, -0.03]))[0], np.array([[-0.1, 0.004, 0.002]]).T
    r1, r2, p1, p2 = cv2.stereoRectify(K, D[:5], K, D[:8], SIZE, r, t)[:4]
    store(path, M1=K, D1=D[:5], M2=K, D2=D[:8], R=r, T=t, R1=r1, R2=r2, P1=p1, P2=p2)
    ours = by_texel(f"texeldewarp calibration={path} camera=2")
    return distance(ours, pinhole_maps(D[:8], r2, p2))


def rectified_pair(t: list[float], count: int, sized: bool) -> float:
    """In the two files of OpenCV's stereo sample, or in one without a size."""
    shift = np.array([t]).T
    r1, r2, p1, p2 = cv2.stereoRectify(K, D[:count], K2, D[:5], SIZE, STEREO_R, shift)[:4]
    store("in.yml", M1=K, D1=D[:count], M2=K2, D2=D[:5])
    store("ex.yml", R=STEREO_R, T=shift)
    np.savez("pair", mtx_r=K2, dist_r=D[:5], mtx_l=K, dist_l=D[:count], R=STEREO_R, T=shift)
    element = f"texeldewarp calibration={'in.yml,ex.yml' if sized else 'pair.npz'} stereo-rectify=1"
    right = np.array(cv2.initUndistortRectifyMap(K2, D[:5], r2, p2, SIZE, cv2.CV_32FC1))
    return max(
        distance(by_texel(f"{element} camera=left"), pinhole_maps(D[:count], r1, p1)),
        distance(by_texel(f"{element} camera=right"), right),
    )


def rectified_fisheyes() -> float:
    """With square pixels: OpenCV's versions differ in how they centre others."""
    k1, k2 = K * [1, 330 / 334.5, 1], K2 * [337.2 / 338, 1, 1]
    d, t = FISHEYE_D, np.array([[-0.1, 0.004, 0.002]]).T
    flags = cv2.CALIB_ZERO_DISPARITY
    r1, r2, p1, p2 = cv2.fisheye.stereoRectify(k1, d, k2, -d, SIZE, STEREO_R, t, flags)[:4]
    store("pair.yml", fisheye_model=1, K1=k1, D1=d, K2=k2, D2=-d, R=STEREO_R, T=t)
    return max(
        distance(
            by_texel(f"texeldewarp calibration=pair.yml stereo-rectify=1 camera={camera}"),
            np.array(cv2.fisheye.initUndistortRectifyMap(*lens, SIZE, cv2.CV_32FC1)),
        )
        for camera, lens in {1: (k1, d, r1, p1), 2: (k2, -d, r2, p2)}.items()
    )


def view_matrix(properties: str) -> float:
    """Given that matrix, OpenCV must make the same picture."""
    python = tap.python_with("import gi\ngi.require_version('Gst', '1.0')")
    store("lens.yml", K=K, D=D[:5])
    element = f"texeldewarp name=lens calibration=lens.yml {properties}"
    source = f"videotestsrc ! video/x-raw,width={WIDTH},height={HEIGHT}"
    line = f"{source} ! {element} ! video/x-raw,width=320,height=200,pixel-aspect-ratio=1/1"
    printed = subprocess.check_output([python, "-c", PRINT_VIEW_MATRIX, f"{line} ! fakesink"])
    p = np.array(printed.split(b","), float).reshape(3, 3)
    maps = cv2.initUndistortRectifyMap(K, D[:5], None, p, (320, 200), cv2.CV_32FC1)
    element += " ! video/x-raw,pixel-aspect-ratio=1/1 ! identity"
    return distance(by_texel(element, size=(320, 200)), np.array(maps))


def numpy_files() -> dict[str, Callable[[], object]]:
    """By the value of `calibration` that names what each writes."""
    d = D[None, :5]
    others = {"map": pinhole_maps(), "rvecs": np.array([{}], object), "rms": 0.3, "ok": True}
    named = {"K": np.asfortranarray(K), "D": d.T.astype(">f4"), "model": "plumb_bob"}

    def save_apart(save: Callable[..., None], extension: str) -> None:
        save(f"a.{extension}", K)
        save(f"b.{extension}", d)

    def print_to_file() -> None:
        with open("printed.txt", "w") as file:
            print("Camera matrix:", K, "Distortion (k1, k2, p1, p2, k3):", d, sep="\n", file=file)

    return {
        "plain.npz": lambda: np.savez("plain", mtx=K, dist=d, **others),
        "small.npz": lambda: np.savez_compressed("small", mtx=K, dist=d, **others),
        "typed.npz": lambda: np.savez("typed", image_size=np.array(SIZE, np.int32), **named),
        "nameless.npz": lambda: np.savez("nameless", K, d),
        "a.npy,b.npy": partial(save_apart, np.save, "npy"),
        "b.csv,a.csv": partial(save_apart, partial(np.savetxt, delimiter=","), "csv"),
        "printed.txt": print_to_file,
    }


def numpy_lens(paths: str, write: Callable[[], object]) -> float:
    write()
    return distance(by_texel(f"texeldewarp calibration={paths}"), pinhole_maps(D[:5]))


def npy_maps() -> float:
    maps = pinhole_maps()
    for name, array in {"x": maps[0], "y": maps[1], "xy": np.dstack(maps).astype(float)}.items():
        np.save(name, array)
    elements = ("texelremap map=x.npy map-y=y.npy", "texelremap map=xy.npy")
    return max(distance(by_texel(element), maps) for element in elements)


def st_map(compression: str, half: bool = False, alpha: bool = False) -> float:
    x, y = pinhole_maps()
    kind = np.float16 if half else np.float32
    s, t = ((x + 0.5) / WIDTH).astype(kind), (1 - (y + 0.5) / HEIGHT).astype(kind)
    options = [
        cv2.IMWRITE_EXR_TYPE,
        cv2.IMWRITE_EXR_TYPE_HALF if half else cv2.IMWRITE_EXR_TYPE_FLOAT,
    ]
    options += [cv2.IMWRITE_EXR_COMPRESSION, getattr(cv2, f"IMWRITE_EXR_COMPRESSION_{compression}")]
    if not cv2.haveImageWriter("st.exr"):
        raise tap.Skip("this OpenCV writes no EXR")
    cv2.imwrite("st.exr", np.dstack([0 * s, t, s] + [s * t] * alpha).astype(np.float32), options)
    t, s = cv2.split(cv2.imread("st.exr", cv2.IMREAD_UNCHANGED))[1:3]  # some kinds are lossy
    stored = np.array([s * WIDTH - 0.5, (1 - t) * HEIGHT - 0.5])
    return distance(by_texel("texelremap map=st.exr"), stored)


def pgm_maps(binary: bool) -> float:
    random = np.random.default_rng(1)
    x, y = random.integers(0, 450, (2, 60, 80), np.uint16)
    for name, indexes in {"x.pgm": x, "y.pgm": y}.items():
        cv2.imwrite(name, indexes, [cv2.IMWRITE_PXM_BINARY, int(binary)])
    noise = random.integers(0, 65536, (1, HEIGHT, WIDTH), np.uint16)
    theirs = by_ffmpeg("-i x.pgm -i y.pgm -lavfi remap=format=gray", noise, (80, 60))
    theirs[:, (x >= WIDTH) | (y >= HEIGHT)] = 0  # its black is that of limited range
    return float(
        np.abs(by_texel("texelremap map=x.pgm map-y=y.pgm", noise, (80, 60)) - theirs).max()
    )


def distance_from_v360(ours: Array, theirs: Array) -> float:
    settled = (np.abs(np.gradient(ours[0])) < 8 * GAIN).all(axis=0)  # not at the seam or a pole
    settled &= (np.abs(np.gradient(theirs[0])) < 8 * GAIN).all(axis=0) & (ours > GAIN).all(axis=0)
    return distance(ours, np.where(settled, theirs / GAIN, -1), margin=2)


def view(projection: str, yaw: int, pitch: int, roll: int) -> float:
    size, aim = (240, 160), f"yaw={yaw} pitch={pitch} roll={roll}"
    ours = by_texel(f"texeldewarp projection={projection} {aim} fov=80 input-fov=200", size=size)
    v_fov = 2 * np.degrees(np.arctan(np.tan(np.radians(40)) * size[1] / size[0]))
    options = f"{aim} h_fov=80 v_fov={v_fov} ih_fov=200 iv_fov=150 w={size[0]} h={size[1]}"
    if projection == "equirect":
        options = options.replace(" ih_fov=200 iv_fov=150", "")
    theirs = by_ffmpeg(f"-vf v360={projection}:flat:{options.replace(' ', ':')}", size=size)
    return distance_from_v360(ours, theirs)


def panorama(projection: str, surface: str, fov: int) -> float:
    """v360 takes a field for each axis, and has no cross-fade."""
    size, aim = (240, 120), "yaw=25 pitch=-20 roll=10"
    ours = by_texel(
        f"texeldewarp projection={projection} input-fov=200 blend-width=0 {aim}"
        f" output-projection={surface} output-fov={fov}",
        size=size,
    )
    name, v_fov = {
        "equirect": ("equirect", fov / 2),
        "cylinder": ("cylindrical", 2 * np.degrees(np.arctan(np.radians(fov) / 4))),
        "fisheye": ("fisheye", fov / 2),
        "stereographic": ("sg", 4 * np.degrees(np.arctan(np.tan(np.radians(fov) / 4) / 2))),
    }[surface]
    source = f"dfisheye:{name}:ih_fov=200:iv_fov=300" if "dual" in projection else f"e:{name}"
    options = f"{aim} h_fov={fov} v_fov={v_fov} w={size[0]} h={size[1]}".replace(" ", ":")
    return distance_from_v360(ours, by_ffmpeg(f"-vf v360={source}:{options}", size=size))


def cases() -> Iterator[tuple[str, Callable[[], float], float]]:
    for path in ("lens.yaml", "lens.xml", "lens.json"):
        for count in (4, 5, 8, 12, 14):
            yield f"{count} coefficients in {path}", partial(pinhole, path, count), 0.01
        yield f"a fisheye in {path}", partial(fisheye, path), 0.01
        yield f"a stereo pair in {path}", partial(stereo, path), 0.01
    for paths, write in numpy_files().items():
        yield f"NumPy's {paths}", partial(numpy_lens, paths, write), 0.01
    for t in ([-0.1, 0.004, 0.002], [60.0, -3, 8], [0.01, -0.2, 0.02], [-0.01, 0.2, 0.02]):
        yield f"stereo-rectify along {t}", partial(rectified_pair, t, 14, True), 0.01
    yield "stereo-rectify without a size", partial(rectified_pair, [-1.0, 0, 0], 8, False), 0.01
    yield "stereo-rectify of fisheyes", rectified_fisheyes, 0.01
    for properties in (
        "balance=0 crop-left=30 fit=cover",
        "fov=50 video-direction=horiz",
        "extend=true zoom=0.8 angle=20 pan-x=15",
        "extend=true fit=contain",
    ):
        yield f"view-matrix with {properties}", partial(view_matrix, properties), 0.01
    yield ".npy maps", npy_maps, 0.01
    for compression in ("NO", "RLE", "ZIPS", "ZIP", "PIZ", "PXR24"):
        yield f"an ST-map, compression {compression}", partial(st_map, compression), 0.01
    for compression in ("ZIP", "PIZ", "B44"):
        yield (
            f"an RGBA ST-map of halves, {compression}",
            partial(st_map, compression, True, True),
            0.01,
        )
    for binary in (True, False):
        yield f"{'binary' if binary else 'ASCII'} PGMs and remap", partial(pgm_maps, binary), 0
    # v360 spreads a frame from its first pixel's centre to its last: half a pixel off at the edges.
    for aim in ((40, 0, 0), (0, 30, 0), (0, 0, 25), (-35, -20, 50)):
        for projection in ("equirect", "fisheye"):
            yield f"v360, {projection} at {aim}", partial(view, projection, *aim), 0.6
    for aim in ((180, 10, 0), (20, 85, 0)):
        yield f"v360, equirect at {aim}", partial(view, "equirect", *aim), 0.6
    for surface, fov in {"equirect": 360, "cylinder": 200, "fisheye": 220, "stereographic": 250}.items():
        for projection in ("equirect", "dual-fisheye"):
            yield f"v360, {projection} to {surface}", partial(panorama, projection, surface, fov), 0.6


with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    tap.run({title: partial(tap.at_most, limit, measure) for title, measure, limit in cases()})
