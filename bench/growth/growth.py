#!/usr/bin/env python3
"""Measures how the picture samples' time and memory grow with the number of pixels."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict, dataclass
from pathlib import Path

SAMPLES = ["mandelbrot", "sobel", "fir_float", "int64_atomics", "zero_copy", "template"]


@dataclass
class Row:
    sample: str
    device: str
    megapixels: float
    kernel_ms: float
    clock: str  # of kernel_ms: the device's, or the host's where the driver has no timestamps
    whole_run_s: float  # with the CPU's check and the writing of the PNG
    peak_mb: float  # of the host's memory, which on a Mali or a CPU holds the buffers too


def measure(program: Path, megapixels: float) -> Row:
    height = max(1, round((megapixels * 1e6 * 4 / 5) ** 0.5))
    width = height * 5 // 4
    size = str(width * height) if program.name == "template" else f"{width}x{height}"
    command = [str(program.absolute()), "--size", size, "--repeat", "3", "--json"]
    with tempfile.TemporaryDirectory() as folder:
        start = time.monotonic()
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as process:
            output = process.stdout.read() if process.stdout else b""
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - start
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    result = json.loads(output)
    peak_mb = usage.ru_maxrss * 1024 / 1e6
    kernel_ms, clock = result["kernel_ms"], result["clock"]
    return Row(program.name, result["device"], megapixels, kernel_ms, clock, seconds, peak_mb)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", nargs="*", default=SAMPLES, metavar="SAMPLE")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--megapixels", type=float, nargs="+", default=[5, 20, 80])
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()

    rows = []
    for name in args.samples:
        program = args.build / "samples" / name
        if not program.is_file():
            sys.exit(f"there is no {program}: build it, or pass --build")
        measure(program, min(args.megapixels))  # fills the caches of compiled kernels
        for megapixels in args.megapixels:
            rows.append(row := measure(program, megapixels))
            if not args.json:
                print(
                    f"{name:<14} {megapixels:4g} MP  kernel {row.kernel_ms:7.1f} ms "
                    f"({row.clock} clock)  "
                    f"whole run {row.whole_run_s:5.2f} s  peak {row.peak_mb:5.0f} MB  {row.device}"
                )
    if args.json:
        print(json.dumps({"results": [asdict(row) for row in rows]}))


if __name__ == "__main__":
    main()
