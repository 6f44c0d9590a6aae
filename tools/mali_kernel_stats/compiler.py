"""Runs Mesa's Panfrost compiler under emulation, and returns what it printed."""

from __future__ import annotations

import codecs
import os
import re
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

from arm64_mesa import ToolError
from arm64_mesa.device import FIRST_REQUEST, Device

SOURCE_LIMIT = 16 << 20
TIME_LIMIT_S = 900  # of CPU time, so that a busy machine does not fail a build
# These two are as in build_kernels.c.
EXIT_BAD_SOURCE = 4
BUILT = "build_kernels: built\n"
# Mesa prints these and builds on, for many minutes at times, to success and wrong code.
COMPILER_ERROR = re.compile(r"MESA: error|Unhandled |Unknown (ALU|intrinsic)", re.I)
UNHANDLED_HINT = (
    "Mesa's compiler lacks an operation that the kernel needs on this GPU. On the T860 the usual "
    "causes are a 64-bit division or remainder, as on get_global_id(), and fma(), which is "
    "emulated in 64-bit integers. Cast the id to uint first, and write mad() or a * b + c."
)


def read_output(lines: Iterable[str]) -> str:
    """Collects what Mesa prints for one build, and stops at the first error of its compiler."""
    kept = []
    for line in lines:
        if COMPILER_ERROR.match(line):
            raise ToolError((line + UNHANDLED_HINT * ("nhandled" in line)).strip())
        kept.append(line.removeprefix("MESA: info: "))
        if line == BUILT:
            break
    return "".join(kept)


def read_source(path: Path) -> bytes:
    """The file's text, after a #line that makes the compiler's log name it."""
    with path.open("rb") as file:
        text = file.read(SOURCE_LIMIT + 1)
    if b"\0" in text:
        raise ToolError("this is not OpenCL C text: it holds zero bytes")
    name = "".join(f"\\{byte:03o}" for byte in os.fsencode(path))
    return f'#line 1 "{name}"\n'.encode() + text.removeprefix(codecs.BOM_UTF8) + b"\n"


class Compiler:
    """Keeps one emulated process for as long as its builds succeed and are for one device."""

    def __init__(self) -> None:
        self.device: Device | None = None
        self.resources = ExitStack()

    def stop(self) -> None:
        self.device = None
        with suppress(BrokenPipeError):  # from a request that the process never read
            self.resources.close()

    def start(self, device: Device) -> None:
        self.stop()
        scratch = tempfile.TemporaryDirectory(prefix="mali-kernel-stats-")
        cache = Path(self.resources.enter_context(scratch), "cache")
        shutil.copytree(device.seed_cache(), cache)
        debug = dict.fromkeys(["BIFROST_MESA_DEBUG", "MIDGARD_MESA_DEBUG"], "shaderdb,shaders")
        process = subprocess.Popen(
            device.command([device.builder(), str(TIME_LIMIT_S)], debug),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=device.clean_environment(cache),
        )
        self.process = self.resources.enter_context(process)
        self.resources.callback(process.kill)
        # Mesa prints nothing for code that is in its cache, even under another kernel's name. So
        # once a build has loaded the built-in functions, a plain file takes the cache's place.
        self.request(FIRST_REQUEST)
        cache.rename(cache.with_name("used"))
        cache.touch()
        self.device = device

    def request(self, text: bytes) -> str:
        assert self.process.stdin and self.process.stdout
        with suppress(BrokenPipeError):  # the status tells why
            self.process.stdin.write(text)
            self.process.stdin.flush()
        printed = read_output(line.decode(errors="replace") for line in self.process.stdout)
        if printed.endswith(BUILT):
            return printed.removesuffix(BUILT)
        status = self.process.wait()
        if status == EXIT_BAD_SOURCE:
            raise ToolError(printed[printed.find("the build failed:") :].strip())
        cause = f"ran past {TIME_LIMIT_S} s" if status == -signal.SIGPROF else "failed"
        raise ToolError(f"Mesa's compiler {cause} (status {status})\n{printed[-600:]}".strip())

    def compile_files(self, device: Device, paths: list[Path], options: str, folder: Path) -> str:
        """Returns Mesa's listing and summary of each kernel in the files, as one program.

        Paths in the options start from `folder`.
        """
        source = b"".join(map(read_source, paths))
        if len(source) > SOURCE_LIMIT:
            raise ToolError(f"the source is over the limit of {SOURCE_LIMIT >> 20} MiB")
        try:
            if device != self.device:
                self.start(device)
            fields = os.fsencode(folder.absolute()), os.fsencode(options), source
            return self.request(b"".join(field + b"\0" for field in fields))
        except ToolError:
            self.stop()
            raise
