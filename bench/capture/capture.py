#!/usr/bin/env python3
"""Measures the memory and time that a large capture takes to save, to open and to replay."""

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

BYTES_PER_ELEMENT = 24  # hello_world has three arrays of int, each saved before and after


@dataclass
class Row:
    step: str
    seconds: float
    peak_mb: float  # of the largest process; on a Mali or a CPU it holds the buffers too


def measure(step: str, *command: str | Path) -> Row:
    start = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{step} failed")
    return Row(step, time.monotonic() - start, usage.ru_maxrss * 1024 / 1e6)


def run_steps(build: Path, file: Path, size_mb: float) -> list[Row]:
    malicl = build / "tools/malicl"
    elements = max(1, round(size_mb * 1e6 / BYTES_PER_ELEMENT))
    program = [str(build / "samples/hello_world"), "--size", str(elements), "--repeat", "1"]
    copy = [f"if={file}", f"of={file}.copy", "bs=1M", "conv=fsync", "status=none"]
    return [
        measure("the program alone", "env", "MALICL_NO_CACHE=1", *program),
        measure("capture", malicl, "capture", "--kernel", "add", "-o", file, "--", *program),
        measure("replay --describe", malicl, "replay", file, "--describe"),
        measure("replay", malicl, "replay", file, "--repeat", "1"),
        measure("dd of the file", "dd", *copy),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--size-mb", type=float, default=1000, help="of the capture")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    if not (args.build / "tools/malicl").is_file():
        sys.exit(f"there is no {args.build}/tools/malicl: build it, or pass --build")

    # In the build folder, since /tmp may be memory.
    with tempfile.TemporaryDirectory(dir=args.build) as folder:
        file = Path(folder) / "large.capture"
        rows = run_steps(args.build, file, args.size_mb)
        file_mb = file.stat().st_size / 1e6

    if args.json:
        print(json.dumps({"file_mb": file_mb, "steps": [asdict(row) for row in rows]}))
        return
    print(f"a capture of {file_mb:.0f} MB\n{'':20}{'seconds':>9}{'peak MB':>9}{'x file':>8}")
    for row in rows:
        print(f"{row.step:20}{row.seconds:9.2f}{row.peak_mb:9.0f}{row.peak_mb / file_mb:8.2f}")


if __name__ == "__main__":
    main()
