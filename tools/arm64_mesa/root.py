"""The arm64 Debian roots that hold Mesa. Each is set up once, and shared by a user's runs."""

from __future__ import annotations

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from . import ToolError

HERE = Path(__file__).resolve().parent
MAKE_SYSROOT = HERE.parents[1] / "toolchains/make-sysroot"
LIBRARIES = "usr/lib/aarch64-linux-gnu"
DEBIAN = "trixie"
# Each release of Mesa, and the suite of Debian that has it.
MESA_SUITES = {"25.0": DEBIAN, "26.1": f"{DEBIAN}-backports"}
# With the libraries that the SDK's programs use, so that they run before they are deployed.
OTHER_PACKAGES = ["ocl-icd-libopencl1", "opencl-c-headers", "clinfo", "libcmocka0", "libexif12"]
OTHER_PACKAGES += ["libjpeg62-turbo", "libpng16-16t64", "libprotobuf-c1"]
HOST_PACKAGES = {
    "qemu-aarch64": "qemu-user",
    "mmdebstrap": "mmdebstrap debian-archive-keyring",
    "aarch64-linux-gnu-gcc": "gcc-aarch64-linux-gnu libc6-dev-arm64-cross",
}


def home() -> Path:
    """The folder for the roots and for Mesa's caches."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("MALICL_ARM64_DIR") or cache / "malicl-arm64").absolute()


def require(*programs: str) -> None:
    missing = [name for name in programs if not shutil.which(name)]
    if missing:
        packages = " ".join(HOST_PACKAGES[name] for name in missing)
        raise ToolError(f"cannot find {', '.join(missing)}: sudo apt-get install {packages}")


def check_program(name: str) -> str:
    """Returns `name`, if it is the file of an arm64 program."""
    if not Path(name).is_file():
        raise ToolError(f"there is no file {name}")
    with open(name, "rb") as file:
        header = file.read(20)
    if header[:4] != b"\x7fELF" or header[18:] != b"\xb7\0":  # EM_AARCH64
        raise ToolError(f"{name} is not an arm64 program: see docs/cross-compiling.md")
    return name


def made_once(path: Path, make: Callable[[Path], None]) -> Path:
    """Returns `path`. If it is absent, one process calls `make` while any others wait.

    The result gets its name only when it is whole, so work that was cut short starts afresh.
    """
    if path.exists():
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{path}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            # A name of its own, since the child of a process that was killed may still be writing.
            for stale in path.parent.glob(f"{path.name}.partial-*"):
                shutil.rmtree(stale, ignore_errors=True)
            partial = Path(f"{path}.partial-{os.getpid()}")
            make(partial)
            partial.rename(path)
    return path


def run_or_fail(command: list[str], failure: str) -> None:
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if result.returncode != 0:
        log = result.stdout.decode(errors="replace").splitlines()[-15:]
        raise ToolError("\n".join([failure, *log]))


def ensure(mesa: str) -> Path:
    """Returns the root that holds this release of Mesa."""
    root = home() / f"mesa-{mesa}"

    def unpack(folder: Path) -> None:
        require("mmdebstrap")
        print(f"Setting up an arm64 root with Mesa {mesa} in {root} (500 MB)", file=sys.stderr)
        packages = [f"{name}/{MESA_SUITES[mesa]}" for name in ("mesa-opencl-icd", "mesa-drm-shim")]
        packages += OTHER_PACKAGES
        run_or_fail(
            [str(MAKE_SYSROOT), "--bare", "--include", ",".join(packages), DEBIAN, str(folder)],
            "the arm64 root could not be set up:",
        )
        (folder / "vendors").mkdir()
        (folder / "vendors/rusticl.icd").write_text("libRusticlOpenCL.so.1\n")

    return made_once(root, unpack)


def compiled(mesa: str, name: str, *options: str) -> Path:
    """Cross-compiles NAME.c of this folder into the root, once for each version of the source."""
    source, root = HERE / f"{name}.c", ensure(mesa)

    def compile_to(output: Path) -> None:
        require("aarch64-linux-gnu-gcc")
        command = ["aarch64-linux-gnu-gcc", "-idirafter", str(root / "usr/include"), str(source)]
        run_or_fail([*command, *options, "-o", str(output)], f"cannot compile {source}:")

    version = hashlib.sha256(source.read_bytes()).hexdigest()[:12]
    return made_once(root / f"malicl/{name}-{version}", compile_to)
