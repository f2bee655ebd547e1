"""Frames and batches, and how other libraries get at them."""

from __future__ import annotations

import importlib
import math
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from texel import _native, _streams
from texel._properties import plain

DL_CPU, DL_CUDA, DL_CUDA_HOST = 1, 2, 3

_Row = tuple[float, float, float]


class _HostArray:
    """Shows NumPy of any version a capsule's array, and keeps that alive."""

    def __init__(self, capsule: object, numpy: Any) -> None:
        self._array = _native.Array(capsule)
        name, shape, strides, address, read_only = self._array.describe()
        dtype = numpy.dtype(name)
        self.__array_interface__ = {
            "version": 3,
            "typestr": dtype.str,
            "shape": shape,
            "strides": tuple(stride * dtype.itemsize for stride in strides),
            "data": (address, read_only),
        }


class _Exporter:
    __slots__ = ("__weakref__", "_buffer")

    def __init__(self, buffer: _native.Buffer) -> None:
        self._buffer = buffer

    @property
    def pts(self) -> int | None:
        """The time stamp in nanoseconds."""
        return self._buffer.pts()

    @property
    def shape(self) -> tuple[int, ...]:
        return self._buffer.form()[1]

    @property
    def dtype(self) -> str:
        return self._buffer.form()[0]

    @property
    def device(self) -> str:
        """Where from_dlpack() gets it, as PyTorch writes that: "cpu", or "cuda:0" and so on."""
        return "cpu" if self._buffer.device_id < 0 else f"cuda:{self._buffer.device_id}"

    def __dlpack_device__(self) -> tuple[int, int]:
        return (DL_CPU, 0) if self._buffer.device_id < 0 else (DL_CUDA, self._buffer.device_id)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        own = self.__dlpack_device__()
        target = own if dl_device is None else tuple(dl_device)
        if target not in (own, (DL_CPU, 0)):
            raise BufferError(f"an array on {self.device} cannot go to DLPack's device {target}")
        if target != own and copy is False:
            raise BufferError(f"an array on {self.device} reaches the host only as a copy")
        to_host = target[0] == DL_CPU
        if to_host and stream not in (None, _streams.NO_WAIT):
            raise ValueError(f"an array on the host takes no stream, and got {stream!r}")
        if stream is None:
            stream = _streams.LEGACY_DEFAULT
        if not isinstance(stream, int):
            raise TypeError(f"stream must be an int or None, not {type(stream).__name__}")
        if stream == 0 or stream < _streams.NO_WAIT:
            raise ValueError(f"DLPack has no stream {stream}; the legacy default stream is 1")
        return self._buffer.export(
            to_host,
            max_version is not None and max_version[0] >= 1,
            bool(copy) or target != own,
            copy is None and "jax" in sys.modules,  # it refuses rows with padding
            stream,
            _streams.owner_of(stream, own[1]),
        )

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        numpy = importlib.import_module("numpy")
        if self.dtype == "bfloat16":
            raise TypeError("NumPy has no bfloat16: choose another dtype, or use from_dlpack()")
        if 0 in self.shape:  # it has no address
            return numpy.empty(self.shape, dtype or self.dtype)
        if copy is False and self.device != "cpu":
            raise ValueError(f"an array on {self.device} reaches the host only as a copy")
        if copy is False and dtype is not None and numpy.dtype(dtype) != self.dtype:
            raise ValueError(f"an array of {self.dtype} becomes {numpy.dtype(dtype)} only as a copy")
        capsule = self.__dlpack__(max_version=(1, 0), dl_device=(DL_CPU, 0), copy=copy)
        return numpy.asarray(_HostArray(capsule, numpy), dtype)


class Frame(_Exporter):
    """A frame of raw video. In a packed format it is a read-only array of H x W x C."""

    __slots__ = ()

    def _video(self) -> tuple[str, int, int]:
        video = self._buffer.video()
        assert video
        return video

    @property
    def format(self) -> str:
        """GStreamer's name for it, such as "NV12"."""
        return self._video()[0]

    @property
    def width(self) -> int:
        return self._video()[1]

    @property
    def height(self) -> int:
        return self._video()[2]

    def __repr__(self) -> str:
        return f"<texel.Frame {self.format} {self.width}x{self.height}, pts={self.pts}>"


@dataclass(frozen=True)
class Item:
    """Where one slot of a batch came from."""

    pad: int
    """The number in the sink pad's name, or the frame's index in a Converter's call."""
    pts: int | None
    """The frame's time stamp in nanoseconds."""
    id: int
    """The region's id, or the index of the box or the matrix. -1 for a whole frame."""
    region: tuple[int, int, int, int]
    """x0, y0, x1, y1 in the frame, and clipped to it."""
    matrix: tuple[_Row, _Row, _Row]
    """From the item's pixels to the frame's. Pixel i covers [i, i + 1)."""

    def to_source(self, points: Iterable[Iterable[float]]) -> list[tuple[float, float]]:
        """Moves points (x, y) from the item to the frame. One at the horizon becomes NaN."""
        moved = []
        for point in plain(points):
            try:
                x, y = map(float, point)
            except (TypeError, ValueError):
                raise ValueError(f"a point is x, y, and not {point!r}") from None
            u, v, w = (a * x + b * y + c for a, b, c in self.matrix)
            moved.append((u / w, v / w) if w else (math.nan, math.nan))
        return moved


class Batch(_Exporter):
    """A tensor: an array whose first axis has the items in use."""

    __slots__ = ("_items",)
    _items: tuple[Item, ...]

    @property
    def items(self) -> tuple[Item, ...]:
        if not hasattr(self, "_items"):
            self._items = tuple(Item(*fields) for fields in self._buffer.items())
        return self._items

    def __len__(self) -> int:
        return self.shape[0]

    def __repr__(self) -> str:
        return f"<texel.Batch {self.shape} {self.dtype} on {self.device}, pts={self.pts}>"
