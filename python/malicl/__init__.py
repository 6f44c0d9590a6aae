"""ONNX vision networks, matrix products, pictures and camera frames on an Arm Mali GPU."""

from . import _core
from ._core import Error, InvalidArgument
from .device import Device, devices, empty
from .session import (
    ExecutionMode,
    GraphOptimizationLevel,
    InferenceSession,
    NodeArg,
    RunOptions,
    SessionOptions,
    get_available_providers,
)

__version__ = _core.version
__all__ = [
    "Device",
    "Error",
    "ExecutionMode",
    "GraphOptimizationLevel",
    "InferenceSession",
    "InvalidArgument",
    "NodeArg",
    "RunOptions",
    "SessionOptions",
    "devices",
    "empty",
    "get_available_providers",
]
