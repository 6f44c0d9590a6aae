#!/usr/bin/env python3
"""Times malicl::frame beside OpenCV, NPP and the device's own copy.

OpenCV runs natively if the device is a CPU, and otherwise through OpenCL on the same device. Its
figure is that of the fastest of several chains, which allocate nothing and write their padding only
once. Every contender is timed by the wall clock, warm, on a frame that is already on the device.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import timeit
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any, Callable

import numpy as np

Step = Callable[[], object]

# The frame, an entry, and the rows of the entry that are no padding.
SHAPES = {
    "letterbox": ((1920, 1080), (640, 640), (140, 500)),
    "crops": ((3840, 2160), (224, 224), (0, 224)),
}


class Chains:
    """OpenCV's ways from an NV12 frame to planes of floats: any scaling, then any finish."""

    def __init__(self, cv2: Any, opencl: bool, work: str, boxes: list[list[int]]) -> None:
        self.cv2, self.opencl, self.boxes = cv2, opencl, boxes
        self.frame, self.entry, (top, bottom) = SHAPES[work]
        (width, height), rows = self.frame, len(boxes) * self.entry[1]
        self.nv12 = self.array(height * 3 // 2, width)
        self.size = (self.entry[0], bottom - top)
        self.canvas = self.array(rows, self.entry[0], 3)
        self.targets = [
            self.part(self.canvas, 0, start + top, *self.size)
            for start in range(0, rows, self.entry[1])
        ]
        self.rows = rows

    def array(self, *shape: int, dtype: Any = np.uint8) -> Any:
        values = np.random.default_rng(1).integers(0, 256, shape).astype(dtype)
        return self.cv2.UMat(values) if self.opencl else values

    def part(self, array: Any, x: int, y: int, width: int, height: int) -> Any:
        if self.opencl:
            return self.cv2.UMat(array, (y, y + height), (x, x + width))
        return array[y : y + height, x : x + width]

    def scalings(self) -> Iterator[tuple[str, Step]]:
        cv2, (width, height) = self.cv2, self.frame
        rgb = self.array(height, width, 3)
        sources = [self.part(rgb, *box) for box in self.boxes]

        def colour_first() -> None:
            cv2.cvtColor(self.nv12, cv2.COLOR_YUV2RGB_NV12, rgb)
            for source, target in zip(sources, self.targets):
                cv2.resize(source, self.size, target)

        yield "cvtColor, resize", colour_first
        if len(self.boxes) > 1 or self.opencl:  # cvtColorTwoPlane has no OpenCL kernel
            return

        # This leaves the output with half the resolution in its colour, but it is quick.
        half = (self.size[0] // 2, self.size[1] // 2)
        luma, chroma = self.array(*self.size[::-1]), self.array(*half[::-1], 2)
        pairs = self.nv12[height:].reshape(height // 2, width // 2, 2)

        def planes_first() -> None:
            cv2.resize(self.nv12[:height], self.size, luma)
            cv2.resize(pairs, half, chroma)
            cv2.cvtColorTwoPlane(luma, chroma, cv2.COLOR_YUV2RGB_NV12, self.targets[0])

        yield "resize the planes, cvtColorTwoPlane", planes_first

    def finishes(self) -> Iterator[tuple[str, Step]]:
        cv2, width, rows = self.cv2, self.entry[0], self.rows
        planar = self.array(3 * rows, width)
        planes = [self.part(planar, 0, channel * rows, width, rows) for channel in range(3)]
        tensor = self.array(3 * rows, width, dtype=np.float32)
        levels = np.arange(256, dtype=np.float32) / 255
        table = cv2.UMat(levels) if self.opencl else levels
        conversions: dict[str, Step] = {
            "LUT": lambda: cv2.LUT(planar, table, tensor),
            "addWeighted": lambda: cv2.addWeighted(
                planar, 1 / 255, planar, 0, 0, tensor, cv2.CV_32F
            ),
        }
        if not self.opencl:
            conversions["NumPy"] = lambda: np.multiply(planar, levels[1], out=tensor)
        for name, convert in conversions.items():
            yield f"split, {name}", in_turn(lambda: cv2.split(self.canvas, planes), convert)


def in_turn(*steps: Step) -> Step:
    return lambda: [step() for step in steps]


def time_opencv(probe: dict[str, Any], row: dict[str, Any], repeat: int) -> dict[str, float]:
    """For each way to scale, the time and the name of its fastest chain."""
    os.environ.setdefault("OPENCV_OPENCL_DEVICE", f"::{probe['device']}")
    os.environ.setdefault("OPENCV_OPENCL_RUNTIME", "libOpenCL.so.1")
    import cv2

    opencl = not probe["device_is_cpu"]
    if opencl and not (
        cv2.ocl.useOpenCL() and cv2.ocl.Device_getDefault().name() == probe["device"]
    ):
        raise SystemExit(f"OpenCV does not run OpenCL on {probe['device']}")
    boxes = [[int(number) for number in box.split(",")] for box in row["boxes"].split()]
    chains, calls = Chains(cv2, opencl, row["work"], boxes), 20 if opencl else 1
    wait = [cv2.ocl.finish] if opencl else []
    best = {}
    for scaling, scale in chains.scalings():
        times = {}
        for finishing, finish in chains.finishes():
            runs = timeit.repeat(
                in_turn(*[scale, finish] * calls, *wait), number=1, repeat=repeat + 1
            )
            times[f"OpenCV {cv2.__version__}: {scaling}, {finishing}"] = (
                1000 * median(runs[1:]) / calls
            )
        fastest = min(times, key=times.__getitem__)
        best[fastest] = times[fastest]
    return best


def compare(probe: dict[str, Any], row: dict[str, Any], repeat: int) -> Iterator[dict[str, Any]]:
    peers = time_opencv(probe, row, repeat) if row["work"] in SHAPES else {}
    peers.update(
        {name: row[key] for name in ("NPP", "copy") if (key := f"{name.lower()}_ms") in row}
    )
    for peer, ms in peers.items():
        yield {
            "work": row["work"],
            "malicl_ms": row["ms"],
            "peer": peer,
            "peer_ms": ms,
            "ratio": ms / row["ms"],
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--device", help="as for the samples")
    parser.add_argument("--repeat", type=int, default=21)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()

    command = [
        str(options.build / "bench/frame"),
        "--json",
        "--boxes",
        f"--repeat={options.repeat}",
    ]
    command += [f"--work={work}" for work in (*SHAPES, "8k-rgba")]
    command += [f"--device={options.device}"] if options.device else []
    done = subprocess.run(command, stdout=subprocess.PIPE)
    if done.returncode:
        raise SystemExit(done.returncode)
    ours = json.loads(done.stdout)
    rows = [row for each in ours["results"] for row in compare(ours, each, options.repeat)]
    if options.json:
        print(json.dumps({"device": ours["device"], "results": rows}))
        return
    print(ours["device"])
    for row in rows:
        times = f"{row['malicl_ms']:8.4f} ms against {row['peer_ms']:8.4f} ms {row['ratio']:7.2f}x"
        print(f"{row['work']:10} {times}  {row['peer']}")


if __name__ == "__main__":
    main()
