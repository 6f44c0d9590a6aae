"""Runs Mesa's Panfrost compiler under emulation, and returns what it printed."""

from __future__ import annotations

import codecs
import os
import re
import resource
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from arm64_mesa import ToolError
from arm64_mesa.device import Device

SOURCE_LIMIT = 16 << 20
TIME_LIMIT_S = 900  # of CPU time, so that a busy machine does not fail a build
EXIT_BAD_SOURCE = 4  # as in build_kernels.c
# Mesa prints these and builds on, for many minutes at times, to success and wrong code.
COMPILER_ERROR = re.compile(r"MESA: error|Unhandled |Unknown (ALU|intrinsic)", re.I)
UNHANDLED_HINT = (
    "Mesa's compiler lacks an operation that the kernel needs on this GPU. On the T860 the usual "
    "causes are a 64-bit division or remainder, as on get_global_id(), and fma(), which is "
    "emulated in 64-bit integers. Cast the id to uint first, and write mad() or a * b + c."
)


def read_output(lines: Iterable[str]) -> str:
    """Collects what Mesa prints, and stops at the first error of its compiler."""
    kept = []
    for line in lines:
        if COMPILER_ERROR.match(line):
            raise ToolError((line + UNHANDLED_HINT * ("nhandled" in line)).strip())
        kept.append(line.removeprefix("MESA: info: "))
    return "".join(kept)


def run_mesa(device: Device, source: bytes, options: str, cache: Path, folder: Path) -> str:
    """Returns Mesa's listing and summary of each kernel."""
    debug = dict.fromkeys(["BIFROST_MESA_DEBUG", "MIDGARD_MESA_DEBUG"], "shaderdb,shaders")
    with tempfile.TemporaryFile() as given:
        given.write(source)
        given.seek(0)
        with subprocess.Popen(
            device.command([device.builder(), options], debug),
            stdin=given,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=folder,
            env=device.clean_environment(cache),
            errors="replace",
        ) as process:
            try:
                resource.prlimit(process.pid, resource.RLIMIT_CPU, (TIME_LIMIT_S, TIME_LIMIT_S))
                printed = read_output(process.stdout or [])
                status = process.wait()
            finally:
                process.kill()
    if status == EXIT_BAD_SOURCE:
        raise ToolError(printed[printed.find("the build failed:") :].strip())
    if status != 0:
        cause = f"was killed, or ran past {TIME_LIMIT_S} s" if status == -9 else "failed"
        raise ToolError(f"Mesa's compiler {cause} (status {status})\n{printed[-600:]}".strip())
    return printed


def read_source(path: Path) -> bytes:
    """The file's text, after a #line that makes the compiler's log name it."""
    with path.open("rb") as file:
        text = file.read(SOURCE_LIMIT + 1)
    if b"\0" in text:
        raise ToolError("this is not OpenCL C text: it holds zero bytes")
    name = "".join(f"\\{byte:03o}" for byte in os.fsencode(path))
    return f'#line 1 "{name}"\n'.encode() + text.removeprefix(codecs.BOM_UTF8) + b"\n"


def compile_files(device: Device, paths: list[Path], options: str, folder: Path) -> str:
    """Compiles the files as one program, with paths in the options taken from `folder`."""
    source = b"".join(map(read_source, paths))
    if len(source) > SOURCE_LIMIT:
        raise ToolError(f"the source is over the limit of {SOURCE_LIMIT >> 20} MiB")
    # Mesa prints nothing for a kernel that is in its cache, so each run gets a fresh copy.
    with tempfile.TemporaryDirectory(prefix="mali-kernel-stats-") as scratch:
        cache = shutil.copytree(device.seed_cache(), Path(scratch) / "cache")
        return run_mesa(device, source, options, cache, folder)
