"""Matrix products, and scaling of pictures."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from .device import DeviceSpec


def matmul(
    a: ArrayLike, b: ArrayLike, *, out: NDArray[Any] | None = None, device: DeviceSpec = None
) -> Any:
    """numpy.matmul for float32, float16, int8 and uint8, with its rules for shapes.

    Products of float16 are summed in float32. Two 8-bit operands give their exact sums as int32.
    """
    x, y = np.asarray(a), np.asarray(b)
    types = [np.dtype(x.dtype.char), np.dtype(y.dtype.char)]
    misfit = _core.InvalidArgument(f"matmul cannot multiply the shapes {x.shape} and {y.shape}")
    if not x.ndim or not y.ndim or x.shape[-1] != y.shape[-min(y.ndim, 2)]:
        raise misfit
    try:
        batch = np.broadcast_shapes(x.shape[:-2], y.shape[:-2])
    except ValueError:
        raise misfit from None
    if any(t.char not in "febB" for t in types):
        raise TypeError(
            f"matmul takes float32, float16, int8 or uint8, not {x.dtype} and {y.dtype}"
        )
    dtype = np.promote_types(*types)
    if dtype.kind == "f":
        types = [dtype, dtype]
    else:
        dtype = np.dtype(np.int32)

    def matrices(z: NDArray[Any]) -> NDArray[Any]:
        if math.prod(z.shape[:-2]) == 1:
            return z.reshape(z.shape[-2:])
        return z.view() if z.shape[:-2] == batch else np.broadcast_to(z, batch + z.shape[-2:])

    runtime = _core.runtime(device)
    c = _core.result(out, batch + x.shape[-2:-1] + y.shape[1:][-1:], dtype)
    if c.size and x.shape[-1]:
        x, y = matrices(np.atleast_2d(x)), matrices(y if y.ndim > 1 else y[:, None])
        _core.shared(_core.Gemm, runtime).multiply(x, types[0], y, types[1], c)
    else:
        c.fill(0)
    return out if out is not None else c if c.ndim else c[()]


def resize(
    picture: ArrayLike,
    size: tuple[int, int],
    filter: str = "bilinear",
    *,
    premultiplied: bool = False,
    out: NDArray[Any] | None = None,
    device: DeviceSpec = None,
) -> NDArray[Any]:
    """Scales a picture of uint8, with up to four channels, to the `size` (width, height).

    "nearest", "box", "bilinear", "bicubic" and "lanczos" are Pillow's filters, and "sampler" is
    OpenCV's INTER_LINEAR. A fourth channel is alpha, unless `premultiplied` treats all four alike.
    """
    src = np.asarray(picture).view()
    if src.dtype != np.uint8:
        raise TypeError(f"resize takes uint8, not {src.dtype}")
    if src.ndim not in (2, 3) or not src.size:
        raise _core.InvalidArgument(f"{src.shape} is not the shape of a picture")
    width, height = _core.sides(size)
    dst = _core.result(out, (height, width, *src.shape[2:]), src.dtype)
    options = math.prod(src.shape[2:]), filter, bool(premultiplied)
    _core.shared(_core.Resizer, _core.runtime(device), *options).resize(src, dst)
    return dst if out is None else out
