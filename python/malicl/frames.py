"""Frames, from arrays and from cameras."""

from __future__ import annotations

import math
import os
from typing import Any, NamedTuple

import numpy as np

from . import _core
from .device import DeviceSpec


class Frame:
    """Says what an array or a bytes object holds. It copies nothing, so `data` can be refilled.

    `format` is a name such as "nv12", "yuyv" or "bgr". By default it is grey, RGB or RGBA.
    An array with two or three axes gives the size, as in OpenCV: NV12 is (height * 3 // 2, width).
    Flat data needs `size`, which is (width, height), and may have a `stride` in bytes and a padded
    number of `rows`. `matrix` is "bt601", "bt709", "bt2020" or "smpte240m", `range` is "limited" or
    "full", and `siting` is "left", "centre" or "top-left".
    """

    def __init__(
        self,
        data: Any,
        format: str | None = None,
        size: tuple[int, int] | None = None,
        *,
        stride: int = 0,
        rows: int = 0,
        matrix: str | None = None,
        range: str | None = None,
        siting: str | None = None,
    ) -> None:
        self._array = a = np.asarray(memoryview(data) if isinstance(data, bytes) else data).view()
        if a.dtype.char not in "BH":
            raise TypeError(f"a frame holds uint8 or uint16, not {a.dtype}")
        format = format or {3: "rgb", 4: "rgba"}.get(math.prod(a.shape[2:]), "grey")
        if a.dtype.char == "H" and format == "grey":
            format = "grey16"
        misfit = f"an array of {a.dtype.name} with the shape {a.shape} is not a frame of {format}"
        if a.ndim in (2, 3) and a.size:
            sample = _core.Layout(format, (a.shape[1], 2))
            if sample.stride != a.nbytes // len(a):
                raise _core.InvalidArgument(f"{misfit}: give it flat, with its size")
            size = size or (a.shape[1], max(2 * a.nbytes // sample.nbytes, 1))
        elif a.ndim != 1 or size is None:
            raise _core.InvalidArgument(f"{misfit}: flat data needs a size")
        self.size: tuple[int, int] = _core.sides(size)
        self._layout = _core.Layout(format, self.size, stride, rows, matrix, range, siting)
        self.format: str = self._layout.format
        needed = self._layout.nbytes
        if a.nbytes < needed or (a.nbytes > needed and not (stride or rows)):
            raise _core.InvalidArgument(f"{misfit}: at {self.size}, that has {needed} bytes")
        if a.ndim > 1 and self._layout.stride != sample.stride:
            raise _core.InvalidArgument(f"{misfit} at {self.size}: give its stride")


class CameraFrame(NamedTuple):
    """A frame in a camera's buffer, which to_tensor can read until you take the next one.

    `time` is the driver's, in seconds, and usually on the clock of time.monotonic.
    """

    size: tuple[int, int]
    format: str
    time: float
    source: tuple[_core.Camera, int]


class Camera:
    """A V4L2 camera. Iterating over it gives its newest frame each time, until it is closed.

    It keeps the format and the size that it is set to, unless you give others. `matrix` and `range`
    are as for Frame, and by default the driver's.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] | int = 0,
        format: str | None = None,
        size: tuple[int, int] | None = None,
        *,
        matrix: str | None = None,
        range: str | None = None,
        device: DeviceSpec = None,
    ) -> None:
        path = f"/dev/video{path}" if isinstance(path, int) else path
        size = (0, 0) if size is None else _core.sides(size)
        self._camera = _core.Camera(_core.runtime(device), path, format, size, matrix, range)
        self.format: str = self._camera.format
        self.size: tuple[int, int] = self._camera.size

    @property
    def dropped(self) -> int:
        """The frames that the camera lost, or that were passed over for newer ones."""
        return self._camera.dropped

    def __iter__(self) -> Camera:
        return self

    def __next__(self) -> CameraFrame:
        while not (got := self._camera.wait(100)):  # short waits let Ctrl-C through
            pass
        return CameraFrame(self.size, self.format, got[1], (self._camera, got[0]))

    def close(self) -> None:
        """Stops the camera, and frees it for other programs."""
        self._camera.close()

    def __enter__(self) -> Camera:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
