"""Compiles OpenCL kernels with Mesa's Mali compiler, and reports on the machine code."""


class ToolError(Exception):
    """A failure whose message is all that the user needs."""
