"""ONNX models, behind ONNX Runtime's names."""

from __future__ import annotations

import enum
import os
import warnings
from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from .device import DeviceSpec
from .tensors import Tensor

_TYPE_NAMES = {"float32": "tensor(float)", "float16": "tensor(float16)", "uint8": "tensor(uint8)"}


class NodeArg(NamedTuple):
    """An input or an output. An open size is its name, or None if it has none."""

    name: str
    type: str
    shape: list[int | str | None]


class InferenceSession:
    """An ONNX model on a device, from a path or from the bytes of such a file.

    `precision` is "f32", "f16" or "f16_half_sums", and by default that of the model's weights.
    `sess_options`, `providers` and `provider_options` are ONNX Runtime's, and have no effect.
    Threads may share a session, and their runs take turns.
    """

    def __init__(
        self,
        path_or_bytes: str | bytes | os.PathLike[str],
        sess_options: object = None,
        providers: object = None,
        provider_options: object = None,
        *,
        device: DeviceSpec = None,
        precision: str | None = None,
    ) -> None:
        self._net = net = _core.Net(_core.runtime(device), path_or_bytes, precision)
        self._input_names = {name for name, _, _ in net.inputs}
        self._output_places = {name: i for i, (name, _, _) in enumerate(net.outputs)}
        self._all_places = list(range(len(net.outputs)))
        if net.warning:
            warnings.warn(net.warning, RuntimeWarning, stacklevel=2)

    def get_inputs(self) -> list[NodeArg]:
        """The model's inputs, in its order."""
        return [NodeArg(n, _TYPE_NAMES[t.name], list(shape)) for n, t, shape in self._net.inputs]

    def get_outputs(self) -> list[NodeArg]:
        """The model's outputs, in its order. If the inputs' sizes are fixed, so are these."""
        net = self._net
        shapes = [shape for _, _, shape in net.outputs]
        if all(_is_fixed(shape) for _, _, shape in net.inputs) and not all(map(_is_fixed, shapes)):
            shapes = net.output_shapes(tuple((tuple(shape), False) for _, _, shape in net.inputs))
        return [
            NodeArg(n, _TYPE_NAMES[t.name], list(s)) for (n, t, _), s in zip(net.outputs, shapes)
        ]

    def get_providers(self) -> list[str]:
        """The one provider that malicl has."""
        return get_available_providers()

    def run(
        self,
        output_names: Sequence[str] | None,
        input_feed: Mapping[str, Any],
        run_options: object = None,
        *,
        out: Mapping[str, NDArray[Any]] | None = None,
    ) -> list[NDArray[Any]]:
        """Returns the named outputs, or all of them, as new arrays.

        An input is an array or a Tensor. The first run at each size prepares the model for it, and
        the last four sizes stay ready. `out` gives arrays to fill in place of new ones, by name.
        `run_options` has no effect.
        """
        net = self._net
        if input_feed.keys() != self._input_names:
            names = [name for name, _, _ in net.inputs]
            raise _core.InvalidArgument(f"the model's inputs are {names}, not {list(input_feed)}")
        inputs: list[Any] = []
        sizes = []
        for name, dtype, _ in net.inputs:
            value = input_feed[name]
            if (
                isinstance(value, Tensor)
                and (value.dtype, value._data.runtime) == (dtype, net.runtime)
                and (value._pixels is None or value._pixels == net.dtype)
            ):
                inputs.append(value._data)
                sizes.append((value.shape, value._pixels is not None))
                continue
            value = np.asarray(value, dtype if isinstance(value, list) else None).view()
            if value.dtype is not dtype and value.dtype.char != dtype.char:
                raise TypeError(f"the input {name!r} takes {dtype}, not {value.dtype.name}")
            inputs.append(value)
            sizes.append((value.shape, False))

        places = [*map(self._place_of, output_names)] if output_names else self._all_places
        given = {self._place_of(name): array for name, array in out.items()} if out else {}
        return net.run(inputs, tuple(sizes), places, given)

    def _place_of(self, name: str) -> int:
        if name not in self._output_places:
            names = list(self._output_places)
            raise _core.InvalidArgument(f"the model's outputs are {names}, with no {name!r}")
        return self._output_places[name]


def _is_fixed(shape: list[int | str | None]) -> bool:
    return bool(shape) and all(isinstance(size, int) for size in shape)


def get_available_providers() -> list[str]:
    """The one provider that malicl has."""
    return ["MaliclExecutionProvider"]


def get_device() -> str:
    """The kind of device that the package is made for, as in ONNX Runtime. See also devices."""
    return "GPU"


def set_default_logger_severity(severity: int) -> None:
    """Has no effect, since malicl keeps no log."""


class SessionOptions(SimpleNamespace):
    """Takes any of ONNX Runtime's settings, none of which applies to malicl."""

    def add_session_config_entry(self, key: str, value: str) -> None:
        """Has no effect."""


class RunOptions(SimpleNamespace):
    """Takes any of ONNX Runtime's settings, none of which applies to malicl."""


ExecutionMode = enum.Enum("ExecutionMode", "ORT_SEQUENTIAL ORT_PARALLEL")
GraphOptimizationLevel = enum.Enum(
    "GraphOptimizationLevel", "ORT_DISABLE_ALL ORT_ENABLE_BASIC ORT_ENABLE_EXTENDED ORT_ENABLE_ALL"
)
