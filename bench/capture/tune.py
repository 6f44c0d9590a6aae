#!/usr/bin/env python3
"""Captures kernels of OpenCV, tunes them with `malicl replay --tune`, and prints the gains.

Run it with a Python that has OpenCV and NumPy, such as Debian's with python3-opencv. On a CPU
device, OpenCV also needs OPENCV_OPENCL_DEVICE=:CPU: in the environment.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

PREAMBLE = """
import cv2, numpy
def picture(*shape):
    return cv2.UMat(numpy.random.default_rng(1).integers(0, 256, shape, dtype=numpy.uint8))
"""
# Each kernel, the call that launches it on a 1080p picture, and the defines to try.
KERNELS = {
    "YUV2RGB_NVx": (
        "cv2.cvtColor(picture(1620, 1920), cv2.COLOR_YUV2BGR_NV12)",
        ["PIX_PER_WI_Y=1,2,4"],
    ),
    "RGB2Gray": (
        "cv2.cvtColor(picture(1080, 1920, 3), cv2.COLOR_BGR2GRAY)",
        ["PIX_PER_WI_Y=1,2,4"],
    ),
    "warpAffine": (
        "cv2.warpAffine(picture(1080, 1920), cv2.getRotationMatrix2D((960, 540), 10, 1), None)",
        ["rowsPerWI=1,2,4,8"],
    ),
    "resizeLN": ("cv2.resize(picture(1080, 1920, 3), (1280, 720))", []),
}


def tune(malicl: Path, kernel: str, file: Path, seconds: float) -> dict[str, Any]:
    call, defines = KERNELS[kernel]
    program = [sys.executable, "-c", f"{PREAMBLE}{call}.get()"]
    subprocess.run([malicl, "capture", "--kernel", kernel, "-o", file, "--", *program], check=True)
    search = ["--tune", "--json", f"--seconds={seconds}", *(f"--define={d}" for d in defines)]
    result = subprocess.run([malicl, "replay", file, *search], stdout=subprocess.PIPE, check=True)
    report: dict[str, Any] = json.loads(result.stdout)
    return report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--seconds", type=float, default=40, help="for each search")
    parser.add_argument("--only", action="append", choices=list(KERNELS))
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    malicl = args.build / "tools/malicl"
    if not malicl.is_file():
        sys.exit(f"there is no {malicl}: build it, or pass --build")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "opencv.capture"
        reports = [tune(malicl, kernel, file, args.seconds) for kernel in args.only or KERNELS]
    if args.json:
        print(json.dumps({"kernels": reports}))
        return
    print(reports[0]["device"])
    for report in reports:
        best = report["best"]
        chosen = best["options"].split()[::-1][: len(KERNELS[report["kernel"]][1])]
        print(
            f"{report['kernel']:12}{report['default_ms']:8.2f} ms ->{best['kernel_ms']:7.2f} ms, "
            f"{report['speed_up']:.2f}x, of {report['tried']} variants: "
            + " ".join([*chosen, "--local", best["local"]])
        )


if __name__ == "__main__":
    main()
