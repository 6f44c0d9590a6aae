"""From a frame to a tensor that stays on the device."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from .device import DeviceSpec
from .frames import CameraFrame, Frame

if TYPE_CHECKING:
    from .session import InferenceSession


class Crop(NamedTuple):
    """A part of a frame, which is cut out, turned clockwise, mirrored and fitted, in that order.

    `box` is (x, y, width, height), and by default the whole frame. `fit` is by default to_tensor's.
    For "centre-crop", `short_side` is the size of torchvision's Resize. In place of all but the
    box, `warp` is a matrix as for OpenCV's warpAffine or warpPerspective.
    """

    box: Sequence[int] | None = None
    fit: str | None = None
    short_side: int = 0
    quarter_turns: int = 0
    mirror: bool = False
    warp: Any = None


class Tensor:
    """A batch of pictures on the device. A session reads it there, and numpy.asarray fetches it."""

    def __init__(
        self, data: _core.Converted, shape: tuple[int, ...], dtype: Any, pixels: Any
    ) -> None:
        self._data, self._shape, self._dtype = data, shape, dtype
        self._pixels = pixels  # if it is stored as a first convolution reads it, the type of that

    @property
    def shape(self) -> tuple[int, ...]:
        """As for an array."""
        return self._shape

    @property
    def dtype(self) -> Any:
        """As for an array."""
        return self._dtype

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a tensor on the device takes a copy to fetch")
        if self._pixels is None:
            array = self._data.read(self.shape, self.dtype)
        else:
            axis = 1 if self.shape[1] == 3 else 3
            stored = self._data.read((*np.delete(self.shape, axis), 4), self._pixels)
            array = np.moveaxis(stored[..., :3], 3, axis).astype(self.dtype, order="C")
        return np.asarray(array, dtype)

    def to_source(self, places: ArrayLike, entry: int = 0) -> NDArray[Any]:
        """Maps points (x, y) or boxes (left, top, right, bottom) of an entry back to the frame."""
        given = np.asarray(places, float)
        if given.shape[-1:] not in ((2,), (4,)):
            raise _core.InvalidArgument(f"{given.shape} is not the shape of points or of boxes")
        boxes = np.tile(given, 4 // given.shape[-1]).reshape(-1, 4).tolist()
        mapped = np.reshape(self._data.to_source(entry, boxes), (-1, 4))
        return mapped[:, : given.shape[-1]].reshape(given.shape)


def to_tensor(
    frame: Frame | CameraFrame | ArrayLike,
    size: tuple[int, int] | None = None,
    *,
    session: InferenceSession | None = None,
    crops: Iterable[Crop | Sequence[int]] | None = None,
    fit: str = "stretch",
    filter: str = "bilinear",
    colour: str | None = None,
    layout: str | None = None,
    dtype: DTypeLike | None = None,
    mean: float | Sequence[float] = 0,
    std: float | Sequence[float] | None = None,
    pad: int | Sequence[int] = 0,
    scale: float = 0,
    zero_point: int = 0,
    device: DeviceSpec = None,
) -> Tensor:
    """Crops, scales, converts and normalises a frame, to one entry of a batch for each crop.

    A value is (level / 255 - mean) / std, with `mean`, `std` and `pad` in the order R, G, B. Plain
    uint8 holds the level, and `scale` and `zero_point` quantise. The defaults are the frame's
    (width, height), "rgb", "nchw" and float32, or else what the first input of `session` takes.

    fit: "stretch", "letterbox", "centre-crop" or "top-left"
    filter: "bilinear", "nearest", "antialiased" or "bicubic"
    colour: "rgb", "bgr", "rgba", "bgra" or "grey"
    """
    source = frame if isinstance(frame, (Frame, CameraFrame)) else Frame(frame)
    near = source.source[0] if isinstance(source, CameraFrame) else session and session._net
    runtime = near.runtime if near and device is None else _core.runtime(device)
    if session:
        size, colour, layout, dtype = _defaults_of(session, size, colour, layout, dtype)
    width, height = size = _core.sides(source.size if size is None else size)
    colour, layout, dtype = colour or "rgb", layout or "nchw", np.dtype(dtype or np.float32)
    parts = [_settle(crop, fit) for crop in ([Crop()] if crops is None else crops)]
    channels = 1 if colour == "grey" else len(colour)
    entry = (channels, height, width) if layout == "nchw" else (height, width, channels)

    # malicl::net takes the second axis for the channels whenever it is short enough.
    pixels, stored, count = None, (colour, dtype, layout), math.prod(entry)
    clear = layout == "nchw" or (layout == "nhwc" and height > 4)
    if session and parts and clear and colour in ("rgb", "bgr") and dtype.char in "fe":
        pixels = session._net.dtype
        stored, count = (colour + "a", pixels, "nhwc"), 4 * width * height

    numbers = [_three(value, channels) for value in (mean, 0 if std is None else std, pad)]
    if std is not None and not any(numbers[1]):
        raise _core.InvalidArgument("std cannot be 0")
    options = source.format, filter, *stored, *numbers, scale, zero_point
    converter = _core.shared(_core.Converter, runtime, *options)
    data = _core.Converted(
        runtime, len(parts) * count * stored[1].itemsize, source.size, parts, size
    )
    if isinstance(source, CameraFrame):
        converter.from_camera(*source.source, data)
    else:
        converter.from_array(source._layout, source._array, data)
    return Tensor(data, (len(parts), *entry), dtype, pixels)


def _defaults_of(session: InferenceSession, size: Any, colour: Any, layout: Any, dtype: Any) -> Any:
    name, model_type, shape = session._net.inputs[0]
    if len(shape) != 4:
        raise _core.InvalidArgument(f"the input {name!r} is {shape}, and not a batch of pictures")
    layout = layout or ("nhwc" if shape[3] in (1, 3, 4) and shape[1] not in (1, 3, 4) else "nchw")
    channels, height, width = shape[1:] if layout == "nchw" else (shape[3], *shape[1:3])
    if size is None and isinstance(width, int) and isinstance(height, int):
        size = width, height
    colour = colour or ("grey" if channels == 1 else "rgba" if channels == 4 else "rgb")
    return size, colour, layout, dtype or model_type


def _settle(given: Crop | Sequence[int], fit: str) -> Crop:
    crop = given if isinstance(given, Crop) else Crop(given)
    box, warp = crop.box, crop.warp
    if box is not None:
        x, y, *size = map(operator.index, box)
        box = x, y, *_core.sides(size)
    if warp is not None:
        if np.shape(warp) not in ((2, 3), (3, 3)):
            raise _core.InvalidArgument(f"a warp is 2×3 or 3×3, not {np.shape(warp)}")
        warp = [*np.ravel(warp), 0, 0, 1][:9]
    return crop._replace(box=box, warp=warp, fit=crop.fit or (fit if warp is None else "stretch"))


def _three(value: Any, channels: int) -> tuple[Any, ...]:
    values = np.ravel(value).tolist()
    if len(values) not in (1, 3):
        raise _core.InvalidArgument(f"{value} is not one number or three")
    return tuple(values if len(values) == 3 else values * 3 if channels > 1 else [*values, 0, 0])
