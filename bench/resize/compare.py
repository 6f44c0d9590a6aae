#!/usr/bin/env python3
"""Times malicl::resize beside Pillow, OpenCV and the device's own copy.

Every contender is timed by the wall clock, warm, on pictures that are already where it needs them.
A figure is the median of --repeat runs, from the best of --rounds in which contenders take turns.

On a CPU, every contender gets every core. Pillow has no threads of its own, so each core scales a
picture, and the time is divided by their number. If Pillow-SIMD is installed, it is what is timed.
On a GPU, the peer is OpenCV's OpenCL path, or a copy of as many bytes as the two pictures have.
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

import numpy as np
import PIL
from PIL import Image

HD, FULL_HD, UHD, UHD_8K = (1280, 720), (1920, 1080), (3840, 2160), (7680, 4320)
GPU_BATCH = 20  # calls between two waits, so that neither Python nor the wait is what is timed


@dataclass(frozen=True)
class Case:
    filter: str
    source: tuple[int, int]
    target: tuple[int, int]
    pixels: str  # RGBA, with random alpha; RGB, which malicl holds in four channels; or L
    peer: str


CPU_CASES = [
    Case(name, UHD, HD, pixels, "Pillow")
    for name in ("bilinear", "lanczos")
    for pixels in ("RGB", "RGBA", "L")
] + [
    Case("box", UHD, HD, "RGB", "OpenCV"),
    Case("box", UHD, (1366, 768), "RGB", "OpenCV"),
    Case("sampler", UHD, HD, "RGB", "OpenCV"),
]
GPU_CASES = [
    Case("sampler", UHD, HD, "RGBA", "OpenCV"),
    Case("sampler", UHD_8K, UHD, "RGBA", "OpenCV"),
    Case("sampler", FULL_HD, UHD, "RGBA", "OpenCV"),
    Case("bilinear", UHD_8K, UHD, "RGB", "copy"),
    Case("bilinear", UHD_8K, UHD, "RGBA", "copy"),
    Case("lanczos", UHD_8K, UHD, "RGB", "copy"),
    Case("lanczos", UHD_8K, UHD, "RGBA", "copy"),
]


def size_text(size: tuple[int, int]) -> str:
    return f"{size[0]}x{size[1]}"


def median_ms(call: Callable[[], object], repeat: int) -> float:
    times = []
    for _ in range(repeat + 1):
        start = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def noise(size: tuple[int, int]) -> Any:
    return np.random.default_rng(1).integers(0, 256, (size[1], size[0], 4), np.uint8)


def time_pillow(case: Case, repeat: int) -> tuple[str, float]:
    cores = len(os.sched_getaffinity(0))
    pictures = [Image.fromarray(noise(case.source)).convert(case.pixels) for _ in range(cores)]
    method = getattr(Image, case.filter.upper())
    with ThreadPoolExecutor(cores) as pool:
        ms = median_ms(
            lambda: list(pool.map(lambda picture: picture.resize(case.target, method), pictures)),
            repeat,
        )
    name = "Pillow-SIMD" if "post" in PIL.__version__ else "Pillow"
    return f"{name} {PIL.__version__}", ms / cores


def time_opencv_on_cpu(case: Case, repeat: int) -> tuple[str, float]:
    import cv2

    source, target = noise(case.source), noise(case.target)
    method = cv2.INTER_AREA if case.filter == "box" else cv2.INTER_LINEAR
    ms = median_ms(lambda: cv2.resize(source, case.target, target, interpolation=method), repeat)
    return f"OpenCV {cv2.__version__}", ms


def time_opencv_on_gpu(case: Case, device: str, repeat: int) -> tuple[str, float]:
    os.environ.setdefault("OPENCV_OPENCL_DEVICE", f":GPU:{device}")
    os.environ.setdefault("OPENCV_OPENCL_RUNTIME", "libOpenCL.so.1")  # the loader that malicl has
    import cv2

    if not cv2.ocl.useOpenCL() or cv2.ocl.Device_getDefault().name() != device:
        raise SystemExit(f"OpenCV does not run OpenCL on {device}")
    source = cv2.UMat(noise(case.source))
    target = cv2.UMat(case.target[1], case.target[0], cv2.CV_8UC4)

    def calls() -> None:
        for _ in range(GPU_BATCH):
            cv2.resize(source, case.target, target, interpolation=cv2.INTER_LINEAR)
        cv2.ocl.finish()

    return f"OpenCV {cv2.__version__}", median_ms(calls, repeat) / GPU_BATCH


def run_malicl(options: argparse.Namespace, *arguments: str) -> dict[str, Any]:
    command = [str(options.build / "bench/resize"), "--json", f"--repeat={options.repeat}"]
    command += [f"--device={options.device}"] if options.device else []
    # Python's copy of the environment: OpenCV's loader cuts up the process's own as it reads it.
    result = subprocess.run([*command, *arguments], stdout=subprocess.PIPE, env=os.environ)
    if result.returncode:
        raise SystemExit(result.returncode)
    return dict(json.loads(result.stdout))


def measure(case: Case, options: argparse.Namespace, batch: int) -> dict[str, Any]:
    arguments = [f"--from={size_text(case.source)}", f"--to={size_text(case.target)}"]
    arguments += [f"--filter={case.filter}", f"--batch={batch}"]
    arguments += {"RGBA": [], "RGB": ["--premultiplied"], "L": ["--channels=1"]}[case.pixels]
    if batch == 1:  # a CPU has no texture unit, and reads images slowly
        arguments.append("--buffers")
    ours, theirs = [], []
    for _ in range(options.rounds):
        result = run_malicl(options, *arguments)
        ours.append(result["kernel_ms"])
        if case.peer == "Pillow":
            theirs.append(time_pillow(case, options.repeat))
        elif case.peer == "OpenCV" and result["device_is_cpu"]:
            theirs.append(time_opencv_on_cpu(case, options.repeat))
        elif case.peer == "OpenCV":
            theirs.append(time_opencv_on_gpu(case, result["device"], options.repeat))
        else:
            theirs.append(("copy", ours[-1] * result["gb_per_s"] / result["copy_gb_per_s"]))
    peer, peer_ms = min(theirs)
    return {
        "case": f"{case.filter} {size_text(case.source)} to {size_text(case.target)} {case.pixels}",
        "malicl_ms": min(ours),
        "peer": peer,
        "peer_ms": peer_ms,
        "ratio": peer_ms / min(ours),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--device", help="as for the samples")
    parser.add_argument("--repeat", type=int, default=21)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()

    probe = run_malicl(options, "--from=8x8", "--to=8x8")
    cases, batch = (CPU_CASES, 1) if probe["device_is_cpu"] else (GPU_CASES, GPU_BATCH)
    rows = [measure(case, options, batch) for case in cases]
    if options.json:
        print(json.dumps({"device": probe["device"], "results": rows}))
        return
    print(probe["device"])
    for row in rows:
        peer = f"{row['peer']:24} {row['peer_ms']:8.3f} ms"
        print(f"{row['case']:40} {row['malicl_ms']:8.3f} ms   {peer} {row['ratio']:6.2f}x")


if __name__ == "__main__":
    main()
