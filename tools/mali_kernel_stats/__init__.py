"""Compiles OpenCL kernels with Mesa's Mali compiler, and reports on the machine code."""
