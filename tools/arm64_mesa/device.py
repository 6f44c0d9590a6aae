"""An emulated device: one of Mesa's drivers, in one release of Mesa."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from . import ToolError, root

CPU = "llvmpipe"
# What the shim that stands in for the kernel's driver reports to Mesa.
GPU_IDS = {"t860": "860", "g52": "7212", "g57": "9093", "g610": "a867", "g720": "c800:4"}
NEED_NEW_MESA = {"g720"}
OLD_MESA, NEW_MESA = root.MESA_SUITES
# What makes build_kernels.c load the built-in functions.
FIRST_REQUEST = b".\0\0kernel void fills_the_seed_cache(void) {}\0"


@dataclass(frozen=True)
class Device:
    name: str  # CPU, or a key of GPU_IDS
    mesa: str

    @staticmethod
    def choose(name: str, mesa: str | None) -> Device:
        """Without a choice of Mesa, takes the oldest release that knows the device."""
        if name in NEED_NEW_MESA and mesa == OLD_MESA:
            raise ToolError(f"the {name} needs Mesa {NEW_MESA}")
        return Device(name, mesa or (NEW_MESA if name in NEED_NEW_MESA else OLD_MESA))

    def __str__(self) -> str:
        return f"{self.name} with Mesa {self.mesa}"

    def command(self, program: list[str], variables: dict[str, str]) -> list[str]:
        """The command that runs `program`, with `variables` set for the emulated program alone."""
        root.require("qemu-aarch64")
        folder = root.ensure(self.mesa)
        # The emulator looks for absolute paths in the root first.
        preload = root.compiled(self.mesa, "preload", "-shared", "-fPIC").relative_to(folder)
        preloads = [variables.get("LD_PRELOAD", ""), f"/{preload}"]
        if self.name != CPU:
            preloads.append(f"/{root.LIBRARIES}/libpanfrost_noop_drm_shim.so")
        variables = {**variables, "LD_PRELOAD": ":".join(filter(None, preloads))}
        # The emulator's -E splits a value at commas, so it carries only the linker's variables,
        # which would disturb the emulator itself.
        plain, linker = [], []
        for name, value in variables.items():
            if name.startswith("LD_"):
                linker += ["-E", f"{name}={value}"]
            else:
                plain.append(f"{name}={value}")
        return ["env", *plain, "qemu-aarch64", *linker, *program]

    def environment(self, cache: Path) -> dict[str, str]:
        """What the emulator and Mesa need to be told."""
        folder = root.ensure(self.mesa)
        return {
            # A CPU without pointer authentication, which qemu is very slow to emulate.
            "QEMU_CPU": "cortex-a72",
            "QEMU_LD_PREFIX": str(folder),
            "OCL_ICD_VENDORS": str(folder / "vendors"),
            "MESA_SHADER_CACHE_DIR": str(cache),
            "MESA_DISK_CACHE_MULTI_FILE": "1",  # a kind of cache that holds no file open
            "RUSTICL_ENABLE": CPU if self.name == CPU else "panfrost",
            "PAN_GPU_ID": GPU_IDS.get(self.name, ""),
        }

    def clean_environment(self, cache: Path) -> dict[str, str]:
        """The same over the caller's, less its own settings for OpenCL, Mesa and libraries."""
        foreign = ("OCL_", "OPENCL_", "MESA_", "RUSTICL_", "PAN_", "NIR_", "CLC_", "LD_", "QEMU_")
        kept = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
        return {**kept, **self.environment(cache)}

    def builder(self) -> str:
        """The program of build_kernels.c."""
        loader = root.ensure(self.mesa) / root.LIBRARIES / "libOpenCL.so.1"
        # The loader needs the root's C library, which may be newer than the compiler's.
        options = [str(loader), "-Wl,--allow-shlib-undefined"]
        return str(root.compiled(self.mesa, "build_kernels", *options))

    def seed_cache(self) -> Path:
        """A Mesa cache that holds only the built-in function library, which is slow to compile."""

        def fill(folder: Path) -> None:
            command = self.command([self.builder()], {})
            print(f"Preparing the built-in functions for {self}, once", file=sys.stderr)
            folder.mkdir()
            result = subprocess.run(
                command,
                input=FIRST_REQUEST,
                capture_output=True,
                env=self.clean_environment(folder),
            )
            if result.returncode != 0:
                log = result.stderr.decode(errors="replace")[-2000:]
                raise ToolError(f"{self} does not start (status {result.returncode})\n{log}")

        return root.made_once(root.ensure(self.mesa) / f"malicl/seed-{self.name}", fill)

    def shared_cache(self) -> Path:
        """The Mesa cache that keeps what programs have compiled."""

        def copy_seed(folder: Path) -> None:
            shutil.copytree(self.seed_cache(), folder)

        return root.made_once(root.ensure(self.mesa) / f"malicl/cache-{self.name}", copy_seed)
