#!/usr/bin/env python3
"""Measures how image_scaling's time and memory grow with the picture, file to file."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

# In a process of its own: a child's peak memory starts from its parent's.
DRAW = """
import sys
from PIL import Image
chart, path, width, height = sys.argv[1:]
picture = Image.open(chart).convert("RGB").resize((int(width), int(height)), Image.NEAREST)
picture.save(path, compress_level=1)
"""
CHART = Path(__file__).resolve().parents[2] / "assets/chart.png"


def measure(command: list[str], source: Path, megapixels: float) -> dict[str, Any]:
    height = round((megapixels * 1e6 * 3 / 4) ** 0.5)
    size = [str(height * 4 // 3), str(height)]
    subprocess.run([sys.executable, "-c", DRAW, str(CHART), str(source), *size], check=True)

    start = time.perf_counter()
    arguments = [str(source), "-o", str(source), "--repeat=1", "--json"]
    with subprocess.Popen([*command, *arguments], stdout=subprocess.PIPE) as process:
        assert process.stdout
        result = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    if not result["verified"]:
        raise SystemExit(1)
    return {
        "device": result["device"],
        "megapixels": megapixels,
        "kernel_ms": result["kernel_ms"],
        "total_s": time.perf_counter() - start,
        "peak_mb": usage.ru_maxrss / 1024,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--filter", default="bilinear")
    parser.add_argument("--format", default="png", choices=["png", "jpg", "bmp"])
    parser.add_argument("--megapixels", type=float, nargs="+", default=[5, 20, 40, 80])
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()

    command = [str(options.build / "samples/image_scaling"), f"--filter={options.filter}"]
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / f"picture.{options.format}"
        measure(command, source, options.megapixels[0])  # compiles the kernels
        rows = [measure(command, source, megapixels) for megapixels in options.megapixels]
    if options.json:
        print(json.dumps({"device": rows[0]["device"], "results": rows}))
        return
    print(rows[0]["device"])
    for row in rows:
        print(
            f"{row['megapixels']:5g} megapixels {row['kernel_ms']:8.2f} ms scaling"
            f" {row['total_s']:6.2f} s in all {row['peak_mb']:6.0f} MiB at the peak"
        )


if __name__ == "__main__":
    main()
