"""ONNX vision networks, matrix products, pictures and camera frames on an Arm Mali GPU."""

from . import _core
from ._core import Error, InvalidArgument
from .device import Device, devices, empty
from .frames import Camera, CameraFrame, Frame
from .routines import matmul, resize
from .session import (
    ExecutionMode,
    GraphOptimizationLevel,
    InferenceSession,
    NodeArg,
    RunOptions,
    SessionOptions,
    get_available_providers,
    get_device,
    set_default_logger_severity,
)
from .tensors import Crop, Tensor, to_tensor

__version__ = _core.version
__all__ = [
    "Camera",
    "CameraFrame",
    "Crop",
    "Device",
    "Error",
    "ExecutionMode",
    "Frame",
    "GraphOptimizationLevel",
    "InferenceSession",
    "InvalidArgument",
    "NodeArg",
    "RunOptions",
    "SessionOptions",
    "Tensor",
    "devices",
    "empty",
    "get_available_providers",
    "get_device",
    "matmul",
    "resize",
    "set_default_logger_severity",
    "to_tensor",
]
