"""The devices, and arrays in memory that they share with the host."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, Union

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core


class Device(NamedTuple):
    """An OpenCL device. `type` is "gpu", "cpu" or "other", and `memory` is in bytes."""

    number: int
    name: str
    description: str
    type: str
    compute_units: int
    memory: int
    fp16: bool


# A Device, its number, "gpu", "cpu" or a part of a name. None is MALICL_DEVICE, or else the best.
DeviceSpec = Union[Device, int, str, None]


def devices() -> list[Device]:
    """Lists the devices. If there is none, it raises an Error that says what is missing."""
    return [Device(*fields) for fields in _core.list_devices()]


def empty(
    shape: int | Sequence[int], dtype: DTypeLike = np.float32, *, device: DeviceSpec = None
) -> NDArray[Any]:
    """Like numpy.empty, in memory that is mapped for the device too.

    As an input or as `out`, the whole array is used where it lies, if the driver can do that.
    """
    like = np.broadcast_to(np.empty((), dtype), shape)
    if like.dtype.kind not in "iuf":
        raise TypeError(f"the device takes integers and floats, not {like.dtype}")
    pages = np.asarray(_core.Pages(_core.runtime(device), max(like.nbytes, 1)))
    return np.ndarray(like.shape, like.dtype, pages)
