#!/usr/bin/env python3
"""Measures the peak resident memory of samples/sgemm against the size of its three matrices.

The driver's own share is the peak of the same run at a small size. A discrete GPU's memory is not
resident on the host, so there bench/sgemm's memory_over_matrices is the figure to read.
"""

import argparse
import json
import os
import subprocess
from pathlib import Path

SHAPES = [(1024, 1024, 1024), (2048, 2048, 2048), (64, 4096, 4096)]
SMALL = (64, 64, 64)


def peak_mb(build: Path, shape: tuple[int, int, int]) -> float:
    """Of a second run, which finds its kernels in the cache and so starts no compiler."""
    sizes = [word for flag, size in zip("mnk", shape) for word in (f"-{flag}", str(size))]
    command = [str(build / "samples/sgemm"), *sizes, "--repeat", "1"]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        return os.wait4(process.pid, 0)[2].ru_maxrss * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()

    driver = peak_mb(args.build, SMALL)
    rows = []
    for m, n, k in SHAPES:
        matrices = 4 * (m * k + k * n + m * n) / 1e6
        peak = peak_mb(args.build, (m, n, k))
        ratio = (peak - driver) / matrices
        rows.append(
            {
                "shape": f"{m}x{n}x{k}",
                "matrices_mb": matrices,
                "peak_mb": peak,
                "over_matrices": ratio,
            }
        )
        if not args.json:
            print(f"{m}x{n}x{k}: {peak:.0f} MB, or {driver:.0f} MB + {ratio:.2f} x the matrices")
    if args.json:
        print(json.dumps({"driver_mb": driver, "shapes": rows}))


if __name__ == "__main__":
    main()
