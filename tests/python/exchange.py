"""Frames and batches through DLPack and NumPy, on whichever back end there is."""

import ctypes
from typing import Any

import numpy as np

import texel
from checks import assert_same, clip, noise, planar, raises, run_cases

FRAMES = noise(40, 6, 7, 3)
CLIP = clip(FRAMES)
READ_ONLY, IS_COPIED = 1, 2

get_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def header_of(capsule: object) -> tuple[int, int, int]:
    """The major version, the flags and the data of a versioned capsule."""
    address = get_pointer(capsule, b"dltensor_versioned")
    flags, data = (ctypes.c_uint64 * 2).from_address(address + 24)
    return ctypes.c_uint32.from_address(address).value, flags, data


def batch_of(settings: str = "") -> Any:
    return next(texel.Pipeline(f"{CLIP} ! texeltensor scale=1 batch-size=2 {settings}"))


def test_every_dtype() -> None:
    for dtype in ("float32", "float16", "uint8"):
        batch = batch_of(f"backend=cpu dtype={dtype}")
        for array in (np.asarray(batch), np.from_dlpack(batch)):
            assert array.dtype == batch.dtype == dtype
            assert_same(array, planar(FRAMES[:2]))
    assert np.asarray(batch_of(), np.float64).dtype == np.float64
    with raises(ValueError, "only as a copy"):
        batch_of("backend=cpu").__array__(np.float64, copy=False)
    with raises(TypeError, "NumPy has no bfloat16"):
        np.asarray(batch_of("dtype=bfloat16"))


def test_packed_frames_are_arrays() -> None:
    def convert(name: str) -> Any:
        return next(texel.Pipeline(f"{CLIP} ! texelsample ! video/x-raw,format={name}"))

    assert_same(convert("BGR"), FRAMES[0, ..., ::-1])  # its rows have padding
    assert_same(np.asarray(convert("xRGB"))[..., 1:], FRAMES[0])
    for name, dtype, channels in [("GRAY8", "u1", 1), ("GRAY16_LE", "u2", 1), ("YUY2", "u1", 2)]:
        array = np.asarray(convert(name))
        assert (array.dtype, array.shape) == (dtype, (6, 7, channels)), name
    for name in ("NV12", "GRAY16_BE", "RGB10A2_LE", "RGB16", "v210"):
        with raises(BufferError, f"a frame in {name} is no .* array"):
            np.asarray(next(texel.Pipeline(f"videotestsrc ! video/x-raw,format={name}")))


def test_both_capsules() -> None:
    batch = batch_of()
    for version, name in [(None, ""), ((0, 8), ""), ((1, 0), "_versioned"), ((2, 5), "_versioned")]:
        assert f'"dltensor{name}"' in repr(batch.__dlpack__(max_version=version))
    assert header_of(batch.__dlpack__(max_version=(2, 5)))[0] == 1


def test_copies_only_when_asked() -> None:
    for source, flags in [(batch_of("backend=cpu"), 0), (next(texel.Pipeline(CLIP)), READ_ONLY)]:
        assert (source.__dlpack_device__(), source.device) == ((1, 0), "cpu")
        view = np.asarray(source)
        assert view.flags.writeable == (flags != READ_ONLY)
        for copy in (None, False):
            capsule = source.__dlpack__(max_version=(1, 0), dl_device=(1, 0), copy=copy)
            assert header_of(capsule) == (1, flags, view.ctypes.data)
        assert header_of(source.__dlpack__(max_version=(1, 0), copy=True))[1] == IS_COPIED
        copied = source.__array__(copy=True)
        assert copied.flags.writeable and not np.shares_memory(copied, view)
        assert_same(copied, view)


def test_refuses_what_the_specification_refuses() -> None:
    batch = batch_of("backend=cpu")
    with raises(BufferError, r"on cpu cannot go to .*\(2, 0\)"):
        batch.__dlpack__(dl_device=(2, 0))
    with raises(ValueError, "on the host takes no stream"):
        batch.__dlpack__(stream=1)


def test_held_arrays_are_never_overwritten_and_outlive_the_pipeline() -> None:
    with texel.Pipeline(f"{CLIP} ! texeltensor backend=cpu dtype=uint8") as pipeline:
        held = [np.from_dlpack(batch) for i, batch in enumerate(pipeline) if i % 3 == 0]
    del pipeline
    assert_same(np.concatenate(held), planar(FRAMES[::3]))


def test_released_buffers_are_used_again() -> None:
    addresses = set()
    for batch in texel.Pipeline(f"{CLIP} ! texeltensor"):
        batch.__dlpack__()  # nobody takes it
        addresses.add(header_of(batch.__dlpack__(max_version=(1, 0)))[2])
        np.asarray(batch)
    assert len(addresses) <= 8, len(addresses)


run_cases(globals())
