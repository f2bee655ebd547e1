"""Tensors without a pipeline."""

import math
from collections import deque
from typing import Any

from texel import _native, _regions, _streams
from texel._buffers import DL_CPU, DL_CUDA, DL_CUDA_HOST, Batch, Frame
from texel._properties import as_launch_text

# Letting go of a caller's GPU array waits for the work on it, so that is put off by some calls.
_CALLS_IN_FLIGHT = 2


def _borrow(array: Any, stream: int | None, copy: bool | None = None) -> _native.Array:
    """The array, ready for the later work of the stream."""
    try:
        capsule = array.__dlpack__(stream=stream, max_version=(1, 0), copy=copy)
    except TypeError:  # a producer from before DLPack 1.0
        capsule = array.__dlpack__(stream=stream)
    return _native.Array(capsule)


class Converter:
    """Does what texeltensor does, to frames and arrays. It takes that element's properties, and
    those of its pads, with _ for -."""

    def __init__(self, **properties: object) -> None:
        self._native = _native.Converter(as_launch_text(properties))
        self._in_flight: deque[object] = deque(maxlen=_CALLS_IN_FLIGHT)

    @property
    def device(self) -> str:
        """Where it works, as PyTorch writes that: "cpu", or "cuda:0" and so on."""
        return "cpu" if self._native.device_id < 0 else f"cuda:{self._native.device_id}"

    def __call__(
        self,
        frames: Any,
        *,
        boxes: Any = None,
        matrices: Any = None,
        out: Any = None,
        stream: Any = None,
    ) -> Batch:
        """Makes one batch, without waiting for the GPU.

        frames: a Frame, a DLPack array of uint8 RGB (H x W x 3 or N x H x W x 3), or a list of them.
        boxes: x0, y0, x1, y1 for each item; with a list of frames or an axis N, a list for each.
        matrices: likewise, 3 x 3 or 2 x 3, from the item's pixels to the frame's.
        out: a contiguous DLPack array to write to, with a slot for each item.
        stream: the CUDA stream to work on, or its handle. The default is the legacy default
            stream, or with an `out` of PyTorch or CuPy that library's current stream.
        """
        if stream is None and out is not None and self._is_on_gpu("out", out):
            library = type(out).__module__.partition(".")[0]
            stream = _streams.current_stream(library, self._native.device_id)
        handle = _streams.LEGACY_DEFAULT if stream is None else _streams.handle_of(stream)
        if type(frames) is Frame and boxes is None and matrices is None and out is None:
            entry = frames._buffer, _native.BY_SOURCE, b""
            return Batch(self._native.convert([entry], handle))

        buffers, several = self._gather(frames, handle)
        kind, numbers = _regions.pack(boxes, matrices, len(buffers), several)
        entries = [(buffer, kind, each) for buffer, each in zip(buffers, numbers)]
        outputs = [] if out is None else [self._wrap_output(out, handle)]
        batch = Batch(self._native.convert(entries, handle, *outputs))
        if on_gpu := [buffer for buffer in buffers + outputs if buffer.device_id >= 0]:
            self._in_flight.append(on_gpu)
        return batch

    def _gather(self, frames: Any, stream: int) -> tuple[list[_native.Buffer], bool]:
        """The frames one by one, and whether they came as several."""
        if isinstance(frames, Frame):
            return [frames._buffer], False
        if isinstance(frames, (list, tuple)):
            return [buffer for each in frames for buffer in self._gather(each, stream)[0]], True
        if self._is_on_gpu("a frame", frames):
            array = _borrow(frames, stream)
        else:
            try:
                array = _borrow(frames, None)
            except BufferError:  # NumPy before 2.1 lends no read-only array
                if not hasattr(frames, "copy"):
                    raise
                array = _borrow(frames.copy(), None)
        dtype, shape, *_ = array.describe()
        if dtype != "uint8":
            raise TypeError(f"a frame's dtype must be uint8, not {dtype}")
        if len(shape) not in (3, 4) or shape[-1] != 3:
            raise ValueError(f"a frame's shape must be H x W x 3 or N x H x W x 3, not {shape}")
        return self._native.wrap_frames(array, stream), len(shape) == 4

    def _wrap_output(self, out: Any, stream: int) -> _native.Buffer:
        array = _borrow(out, stream if self._is_on_gpu("out", out) else None, copy=False)
        dtype, shape, strides, _, read_only = array.describe()
        if dtype != self._native.dtype():
            raise TypeError(f"out's dtype must be {self._native.dtype()}, not {dtype}")
        if len(shape) != 4 or 0 in shape:
            raise ValueError(f"out's shape must have four axes, none of them empty, not {shape}")
        if strides != tuple(math.prod(shape[axis + 1 :]) for axis in range(4)):
            raise ValueError(f"out must be contiguous, and has strides of {strides} for {shape}")
        if read_only:
            raise ValueError("out is read-only")
        return self._native.wrap_output(array, stream)

    def _is_on_gpu(self, role: str, array: Any) -> bool:
        """Raises for what is neither on the host nor on this converter's GPU."""
        if not hasattr(array, "__dlpack_device__"):
            raise TypeError(f"{role} must be an array with DLPack, not {type(array).__name__}")
        kind, index = map(int, array.__dlpack_device__())
        if kind in (DL_CPU, DL_CUDA_HOST):
            return False
        if (kind, index) != (DL_CUDA, self._native.device_id):
            device = f"cuda:{index}" if kind == DL_CUDA else f"of DLPack's type {kind}"
            raise ValueError(f"{role} is on a device {device}, and the converter on {self.device}")
        return True
