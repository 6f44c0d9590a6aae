"""Runs Mesa's Panfrost compiler under emulation, and returns what it printed."""

from __future__ import annotations

import codecs
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from . import ToolError, root
from .gpus import Gpu

LIBRARIES = "usr/lib/aarch64-linux-gnu"
SOURCE_LIMIT = 16 << 20
TIME_LIMIT_S = 900
EXIT_BAD_SOURCE = 4  # as in build_kernels.c
UNHANDLED_HINT = (
    "Mesa's compiler lacks an operation that the kernel needs on this GPU. On the T860 the usual "
    "cause is fma(), which is emulated in 64-bit integers: write mad() or a * b + c."
)


def builder() -> Path:
    """Cross-compiles build_kernels.c, once for each version of it."""
    source = Path(__file__).with_name("build_kernels.c")
    program = root.home() / f"build_kernels-{hashlib.sha256(source.read_bytes()).hexdigest()[:12]}"
    sysroot = root.ensure()
    with root.locked("builder"):
        if not program.exists():
            partial = program.with_suffix(".partial")
            command = ["aarch64-linux-gnu-gcc", "-idirafter", str(sysroot / "usr/include")]
            command += ["-rdynamic", str(source), str(sysroot / LIBRARIES / "libOpenCL.so.1")]
            # The loader needs the root's C library, which may be newer than the compiler's.
            command += ["-Wl,--allow-shlib-undefined", "-o", str(partial)]
            result = subprocess.run(command, capture_output=True, text=True)
            if result.returncode != 0:
                raise ToolError(f"cannot compile {source}:\n{result.stderr}")
            partial.rename(program)
    return program


def mesa_environment(gpu: Gpu, cache: Path) -> dict[str, str]:
    """The caller's environment, less its own settings for OpenCL, Mesa and libraries."""
    foreign = ("OCL_", "OPENCL_", "MESA_", "RUSTICL_", "PAN_", "NIR_", "CLC_", "LD_", "QEMU_")
    return {
        **{name: value for name, value in os.environ.items() if not name.startswith(foreign)},
        "OCL_ICD_VENDORS": str(root.ensure() / "vendors"),
        "MESA_SHADER_CACHE_DIR": str(cache),
        "RUSTICL_ENABLE": "panfrost",
        "PAN_GPU_ID": gpu.product_id,
        "BIFROST_MESA_DEBUG": "shaderdb,shaders",
        "MIDGARD_MESA_DEBUG": "shaderdb,shaders",
    }


def run_mesa(gpu: Gpu, source: bytes, options: str, cache: Path, folder: Path) -> tuple[str, str]:
    """Returns Mesa's listings and its summaries."""
    # A CPU without pointer authentication, which Debian uses and qemu is very slow to emulate.
    command = ["qemu-aarch64", "-cpu", "cortex-a72", "-L", str(root.ensure())]
    command += ["-E", f"LD_PRELOAD=/{LIBRARIES}/libpanfrost_noop_drm_shim.so"]
    command += [str(builder()), options]
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
        given.write(source)
        given.seek(0)
        with subprocess.Popen(
            command,
            stdin=given,
            stdout=printed,
            stderr=subprocess.PIPE,
            cwd=folder,
            env=mesa_environment(gpu, cache),
            errors="replace",
        ) as process:
            timer = threading.Timer(TIME_LIMIT_S, process.kill)
            timer.start()
            messages = ""
            try:
                for line in process.stderr or []:
                    # Mesa would carry on for many minutes, and then give wrong code.
                    if "error: Unhandled" in line:
                        raise ToolError(line + UNHANDLED_HINT)
                    messages += line
                status = process.wait()
            finally:
                timer.cancel()
                process.kill()
        printed.seek(0)
        listings = printed.read().decode(errors="replace")
    if status == EXIT_BAD_SOURCE:
        raise ToolError(f"the build failed:\n{listings.strip()}")
    if status != 0:
        cause = f"was killed, or ran past {TIME_LIMIT_S} s" if status == -9 else "failed"
        raise ToolError(f"Mesa's compiler {cause} (status {status})\n{messages[-2000:]}".strip())
    return listings, messages


def seed_cache(gpu: Gpu) -> Path:
    """A Mesa cache that holds only the built-in function library, which is slow to compile."""
    seed = root.home() / f"seeds-{root.LAYOUT}" / gpu.name
    with root.locked(gpu.name):
        if not seed.is_dir():
            root.ensure()
            sys.stderr.write(f"Preparing Mesa's built-in functions for the {gpu.name}, once\n")
            partial = seed.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir(parents=True)
            run_mesa(gpu, b"kernel void fills_the_seed_cache(void) {}", "", partial, partial)
            partial.rename(seed)
    return seed


def read_source(path: Path) -> bytes:
    """The file's text, after a #line that makes the compiler's log name it."""
    with path.open("rb") as file:
        text = file.read(SOURCE_LIMIT + 1)
    if b"\0" in text:
        raise ToolError("this is not OpenCL C text: it holds zero bytes")
    name = "".join(f"\\{byte:03o}" for byte in os.fsencode(path))
    return f'#line 1 "{name}"\n'.encode() + text.removeprefix(codecs.BOM_UTF8) + b"\n"


def compile_files(gpu: Gpu, paths: list[Path], options: str, folder: Path) -> tuple[str, str]:
    """Compiles the files as one program, with paths in the options taken from `folder`."""
    source = b"".join(map(read_source, paths))
    if len(source) > SOURCE_LIMIT:
        raise ToolError(f"the source is over the limit of {SOURCE_LIMIT >> 20} MiB")
    root.require("qemu-aarch64", "aarch64-linux-gnu-gcc")
    # Mesa prints nothing for a kernel that is in its cache, so each run gets a fresh copy.
    with tempfile.TemporaryDirectory(prefix="mali-kernel-stats-") as scratch:
        cache = shutil.copytree(seed_cache(gpu), Path(scratch) / "cache")
        return run_mesa(gpu, source, options, cache, folder)
