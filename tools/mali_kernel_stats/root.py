"""The arm64 Debian root that holds Mesa: set up once, and shared by all runs."""

from __future__ import annotations

import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import ToolError

SUITE = "trixie"
PACKAGES = "mesa-opencl-icd,mesa-drm-shim,ocl-icd-libopencl1,opencl-c-headers,clinfo"
LAYOUT = 1  # part of the folder's name: raise it when the root's contents change
HOST_PACKAGES = {
    "qemu-aarch64": "qemu-user",
    "mmdebstrap": "mmdebstrap debian-archive-keyring",
    "aarch64-linux-gnu-gcc": "gcc-aarch64-linux-gnu libc6-dev-arm64-cross",
}


def home() -> Path:
    """The folder for the root, Mesa's cache and the compiled helper."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("MALICL_ARM64_DIR") or cache / "malicl-arm64").absolute()


def require(*programs: str) -> None:
    missing = [name for name in programs if not shutil.which(name)]
    if missing:
        packages = " ".join(HOST_PACKAGES[name] for name in missing)
        raise ToolError(f"cannot find {', '.join(missing)}: sudo apt-get install {packages}")


@contextmanager
def locked(name: str) -> Iterator[int]:
    """Holds a lock among all runs of the tool, and yields its descriptor."""
    home().mkdir(parents=True, exist_ok=True)
    with (home() / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield lock.fileno()


def unpack(folder: Path, lock: int) -> None:
    command = ["mmdebstrap", "--variant=extract", "--architectures=arm64", "--skip=check/qemu"]
    if os.geteuid() != 0:
        command.append("--mode=chrootless")
    command += [f"--include={PACKAGES}", SUITE, str(folder)]
    if mirror := os.environ.get("MALICL_DEBIAN_MIRROR"):
        command.append(mirror)
    # The child shares the lock, so that if it outlives us, the next run waits for it.
    result = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, pass_fds=[lock]
    )
    if result.returncode != 0:
        log = result.stdout.decode(errors="replace").splitlines()[-15:]
        raise ToolError("\n".join(["mmdebstrap could not set up the arm64 root:", *log]))
    if not (folder / "lib").is_symlink():
        (folder / "lib").symlink_to("usr/lib")
    (folder / "vendors").mkdir()
    (folder / "vendors/rusticl.icd").write_text("libRusticlOpenCL.so.1\n")


def ensure() -> Path:
    """Returns the root. It gets its name only when whole, so a cut set-up starts afresh."""
    root = home() / f"{SUITE}-{LAYOUT}"
    if root.is_dir():
        return root
    require("mmdebstrap")
    with locked("root") as lock:
        if not root.is_dir():
            print(f"Setting up an arm64 root with Mesa in {root} (500 MB)", file=sys.stderr)
            partial = root.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            unpack(partial, lock)
            partial.rename(root)
    return root
