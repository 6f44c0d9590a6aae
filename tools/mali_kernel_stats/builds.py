"""Builds and programs to measure, and the mali-kernels.txt files that list them."""

from __future__ import annotations

import fnmatch
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from arm64_mesa import ToolError
from arm64_mesa.device import NEED_NEW_MESA, NEW_MESA, Device
from arm64_mesa.root import MESA_SUITES

from . import stats
from .compiler import Compiler
from .gpus import Gpu, parse_gpus

LIST_NAME = "mali-kernels.txt"


@dataclass
class Build:
    gpu: Gpu
    mesa: str | None  # None for the oldest release that knows the GPU
    files: list[Path]  # joined in order
    kernels: list[str]  # empty for all
    options: str
    folder: Path  # where paths in the options start
    may_spill: bool = False

    @property
    def device(self) -> Device:
        return Device.choose(self.gpu.name, self.mesa)

    @property
    def name(self) -> str:
        return ",".join(map(str, self.files))

    def measure(self, compiler: Compiler) -> Iterator[tuple[str, stats.Kernel]]:
        """Yields each kernel with its build options."""
        printed = compiler.compile_files(self.device, self.files, self.options, self.folder)
        kernels = stats.parse(self.gpu.as_modelled_by(self.device.mesa), printed)
        found = [kernel.kernel for kernel in kernels]
        if not found:
            raise ToolError("there is no kernel in it")
        if missing := [name for name in self.kernels if name not in found]:
            raise ToolError(f"no kernel {', '.join(missing)}; it has {', '.join(found)}")
        yield from ((self.options, k) for k in kernels if k.kernel in (self.kernels or found))


@dataclass
class Program:
    """All that an arm64 program builds when it runs on Mesa's driver."""

    gpu: Gpu
    device: Device
    command: list[str]
    kernels: list[str]  # empty for all
    must_succeed: bool
    listings: bool  # which take a quarter of the time, but tell a build's kernels apart
    options = ""
    may_spill = False

    @property
    def name(self) -> str:
        return self.command[0]

    def measure(self, compiler: Compiler) -> Iterator[tuple[str, stats.Kernel]]:
        found = False
        compiler.start(self.device, self.command, subprocess.DEVNULL, self.listings)
        parse = stats.parse if self.listings else stats.parse_summaries
        for options, printed in compiler.builds():
            for kernel in parse(self.gpu.as_modelled_by(self.device.mesa), printed):
                if kernel.kernel in (self.kernels or [kernel.kernel]):
                    found = True
                    yield options, kernel
        if not found:
            wanted = ", ".join(self.kernels)
            raise ToolError(f"it built no kernel {wanted}".rstrip() + f", and {compiler.ending()}")
        if compiler.process.wait() != 0:
            if self.must_succeed:
                raise ToolError(compiler.ending())
            print(f"mali-kernel-stats: {self.name}: {compiler.ending()}", file=sys.stderr)


def program_runs(
    command: list[str],
    gpus: list[Gpu],
    mesa: str | None,
    kernels: list[str],
    check: bool,
    listings: bool = True,
) -> list[Program]:
    """A check takes every release of Mesa that knows the GPU, unless it is given one."""
    releases: list[str | None] = [*MESA_SUITES] if check and not mesa else [mesa]
    return [
        Program(gpu, Device.choose(gpu.name, release), command, kernels, check, listings)
        for gpu in gpus
        for release in releases
        if gpu.name not in NEED_NEW_MESA or release in (None, NEW_MESA)
    ]


def find_files(top: Path, pattern: str) -> Iterator[Path]:
    """The files under a folder, but for those in hidden folders and in CMake's builds."""
    for folder, children, files in os.walk(top):
        if "CMakeCache.txt" in files and "CMakeLists.txt" not in files:
            children.clear()
            continue
        children[:] = sorted(name for name in children if not name.startswith("."))
        yield from (Path(folder) / name for name in sorted(fnmatch.filter(files, pattern)))


def find_lists(paths: list[Path]) -> Iterator[Path]:
    for path in paths:
        yield from find_files(path, LIST_NAME) if path.is_dir() else [path]


def parse_target(text: str) -> list[tuple[Gpu, str | None]]:
    """Reads GPU or GPU@MESA, where GPU may be "all"."""
    name, _, mesa = text.partition("@")
    if mesa and mesa not in MESA_SUITES:
        raise ToolError(f'unknown Mesa "{mesa}": choose from {", ".join(MESA_SUITES)}')
    return [(gpu, mesa or None) for gpu in parse_gpus(name, mesa)]


def read_list(path: Path) -> Iterator[Build]:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    for number, line in enumerate(text.splitlines(), 1):
        fields = re.sub(r"(^|\s)#.*", "", line).strip().split(maxsplit=3)
        if not fields:
            continue
        try:
            if len(fields) < 3 or fields[2].startswith("-"):
                raise ToolError("expected GPUS FILE.cl KERNELS [BUILD OPTIONS]")
            files = [path.parent / name for name in fields[1].split(",")]
            if missing := [file for file in files if not file.is_file()]:
                raise ToolError(f"there is no file {missing[0]}")
            targets = [each for item in fields[0].split(",") for each in parse_target(item)]
        except ToolError as error:
            raise ToolError(f"{path}:{number}: {error}") from None
        may_spill = fields[2] == "may-spill"
        kernels = [] if may_spill or fields[2] == "all" else fields[2].split(",")
        options = "".join(fields[3:])
        for gpu, mesa in targets:
            yield Build(gpu, mesa, files, kernels, options, path.parent, may_spill)


def unlisted_files(paths: list[Path], builds: list[Build]) -> list[Path]:
    """The .cl files under the folders that are in none of the builds."""
    listed = {file.resolve() for build in builds for file in build.files}
    files = (file for path in paths for file in find_files(path, "*.cl"))
    return [file for file in files if file.resolve() not in listed]


def listed_builds(paths: list[Path], gpus: list[Gpu], mesa: str | None = None) -> list[Build]:
    """The builds for these GPUs. `mesa` serves the lines that name no release themselves."""
    builds = [
        replace(build, mesa=build.mesa or mesa)
        for found in find_lists(paths)
        for build in read_list(found)
        if build.gpu in gpus
    ]
    if not builds:
        where = ", ".join(map(str, paths))
        raise ToolError(f"nothing to check: no {LIST_NAME} in {where} lists a build for these GPUs")
    return builds
