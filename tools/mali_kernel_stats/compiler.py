"""Runs Mesa's Panfrost compiler under emulation, and returns what it printed."""

from __future__ import annotations

import codecs
import os
import re
import shutil
import signal
import subprocess
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from arm64_mesa import ToolError, root
from arm64_mesa.device import Device

SOURCE_LIMIT = 16 << 20
TIME_LIMIT_S = 900  # of CPU time, so that a busy machine does not fail a build
# These three are as in watch_builds.c.
BUILDING = "watch_builds: building "
FAILED = "\nthe build failed:\n"
BUILT = "watch_builds: built\n"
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

    def start(self, device: Device, program: list[str], stdin: int, listings: bool = True) -> None:
        self.stop()
        scratch = tempfile.TemporaryDirectory(prefix="mali-kernel-stats-")
        cache = Path(self.resources.enter_context(scratch), "cache")
        shutil.copytree(device.seed_cache(), cache)
        wanted = "shaderdb,shaders" if listings else "shaderdb"
        variables = {
            **dict.fromkeys(["BIFROST_MESA_DEBUG", "MIDGARD_MESA_DEBUG"], wanted),
            "OPENCL_LAYERS": str(root.compiled(device.mesa, "watch_builds", "-shared", "-fPIC")),
            "MALICL_BUILD_SECONDS": str(TIME_LIMIT_S),
            "MALICL_NO_CACHE": "1",
        }
        process = subprocess.Popen(
            device.command(program, variables),
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=device.clean_environment(cache),
        )
        self.process = self.resources.enter_context(process)
        self.resources.callback(process.kill)
        self.last_lines: deque[str] = deque(maxlen=8)

    def builds(self) -> Iterator[tuple[str, str]]:
        """Yields the options and Mesa's output for each build, until the process ends."""
        assert self.process.stdout
        lines = (line.decode(errors="replace") for line in self.process.stdout)
        for line in lines:
            if not line.startswith(BUILDING):
                self.last_lines.append(line)
                continue
            printed = read_output(lines)
            if not printed.endswith(BUILT):
                cause = f"ran past {TIME_LIMIT_S} s"
                if self.process.wait() != -signal.SIGPROF:
                    cause = f"failed (status {self.process.returncode})"
                raise ToolError(f"Mesa's compiler {cause}\n{printed[-600:]}".strip())
            if FAILED in printed:
                raise ToolError(printed[printed.index(FAILED) : -len(BUILT)].strip())
            self.last_lines.clear()
            yield line.removeprefix(BUILDING).strip(), printed.removesuffix(BUILT)

    def ending(self) -> str:
        """How the process ended, and the last that it printed."""
        return f"it ended with status {self.process.wait()}\n{''.join(self.last_lines)}".strip()

    def compile_files(self, device: Device, paths: list[Path], options: str, folder: Path) -> str:
        """Returns Mesa's listing and summary of each kernel in the files, as one program.

        Paths in the options start from `folder`.
        """
        source = b"".join(map(read_source, paths))
        if len(source) > SOURCE_LIMIT:
            raise ToolError(f"the source is over the limit of {SOURCE_LIMIT >> 20} MiB")
        fields = os.fsencode(folder.absolute()), os.fsencode(options), source
        try:
            if device != self.device:
                self.start(device, [device.builder()], subprocess.PIPE)
                self.device = device
            assert self.process.stdin
            with suppress(BrokenPipeError):  # the ending tells why
                self.process.stdin.write(b"".join(field + b"\0" for field in fields))
                self.process.stdin.flush()
            for _, printed in self.builds():
                return printed
            raise ToolError(self.ending())
        except ToolError:
            self.stop()
            raise
