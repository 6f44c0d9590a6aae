"""Runs arm64 programs on Mesa's OpenCL drivers, under emulation.

scripts/run-arm64 and tools/mali-kernel-stats both stand on this package.
"""


class ToolError(Exception):
    """A failure whose message is all that the user needs."""
