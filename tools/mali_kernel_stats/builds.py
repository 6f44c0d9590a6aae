"""Builds to measure, and the mali-kernels.txt files that list them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from . import ToolError, compiler, stats
from .gpus import Gpu, parse_gpus

LIST_NAME = "mali-kernels.txt"


@dataclass
class Build:
    gpu: Gpu
    files: list[Path]  # joined in order
    kernels: list[str]  # empty for all
    options: str
    folder: Path  # where paths in the options start

    @property
    def name(self) -> str:
        return ",".join(map(str, self.files))

    def measure(self) -> list[stats.Kernel]:
        printed = compiler.compile_files(self.gpu, self.files, self.options, self.folder)
        kernels = stats.parse(self.gpu, *printed)
        found = [kernel.kernel for kernel in kernels]
        if not found:
            raise ToolError("there is no kernel in it")
        if missing := [name for name in self.kernels if name not in found]:
            raise ToolError(f"no kernel {', '.join(missing)}; it has {', '.join(found)}")
        return [kernel for kernel in kernels if kernel.kernel in (self.kernels or found)]


def find_lists(path: Path) -> Iterator[Path]:
    """The file itself, or the lists under a folder, but for hidden folders and CMake's builds."""
    if not path.is_dir():
        yield path
    for folder, children, files in os.walk(path):
        if "CMakeCache.txt" in files and "CMakeLists.txt" not in files:
            children.clear()
            continue
        children[:] = sorted(name for name in children if not name.startswith("."))
        if LIST_NAME in files:
            yield Path(folder) / LIST_NAME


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
            gpus = parse_gpus(fields[0])
        except ToolError as error:
            raise ToolError(f"{path}:{number}: {error}") from None
        kernels = [] if fields[2] == "all" else fields[2].split(",")
        for gpu in gpus:
            yield Build(gpu, files, kernels, "".join(fields[3:]), path.parent)


def listed_builds(paths: list[Path], gpus: list[Gpu]) -> list[Build]:
    lists = [found for path in paths for found in find_lists(path)]
    builds = [build for found in lists for build in read_list(found) if build.gpu in gpus]
    if not builds:
        where = ", ".join(map(str, paths))
        raise ToolError(f"nothing to check: no {LIST_NAME} in {where} lists a build for these GPUs")
    return builds
