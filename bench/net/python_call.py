#!/usr/bin/env python3
"""Measures what the Python package adds to a network's C call, and prints one JSON object.

The model is one Relu, so that its own time hides nothing. C and Python take turns, and each figure
is a median over the turns, in microseconds. `added_us` is Python's time, less the bare C
call and one memcpy of the input and of the output. It exits with 77 if the package is missing.
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).absolute().parent
sys.path.append(str(HERE.parent / "python"))  # where a build folder has the package
try:
    import malicl
    import numpy as np
except ImportError as error:
    print(f"python_call: {error}: install the Python package", file=sys.stderr)
    sys.exit(77)


def field(number: int, *parts: bytes) -> bytes:
    """A field of a protocol buffer, of under 128 bytes."""
    return bytes([number << 3 | 2, sum(map(len, parts))]) + b"".join(parts)


def relu_model(shape: tuple[int, ...]) -> bytes:
    """In ONNX's wire format, since a board seldom has the onnx package."""
    sizes = [field(1, bytes([8, size & 127 | 128, size >> 7])) for size in shape]
    floats = field(2, field(1, b"\x08\x01", field(2, *sizes)))
    node = field(1, field(1, b"x"), field(2, b"y"), field(4, b"Relu"))
    graph = field(7, node, field(11, field(1, b"x"), floats), field(12, field(1, b"y"), floats))
    return b"\x08\x08" + graph + field(8, b"\x10\x0d")


def median_us(call: Callable[[], object]) -> float:
    times = []
    for _ in range(21):
        start = time.perf_counter()
        call()
        times.append(1e6 * (time.perf_counter() - start))
    return statistics.median(times)


def measure(shape: tuple[int, ...], model: Path, args: argparse.Namespace) -> dict[str, object]:
    model.write_bytes(relu_model(shape))
    session = malicl.InferenceSession(model, device=args.device)
    x = np.random.default_rng(0).standard_normal(shape, np.float32)
    mapped, out = (malicl.empty(shape, device=args.device) for _ in "xy")
    mapped[...] = x
    source, copy = (memoryview(bytearray(x.tobytes())) for _ in "xy")
    turns = []
    command = [args.program, model, args.device]
    with subprocess.Popen(command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as c:
        assert c.stdin and c.stdout
        for _ in range(args.turns):
            c.stdin.write(b"\n")
            turn = {name: float(c.stdout.readline()) for name in ("c_us", "c_with_copies_us")}
            turn["python_us"] = median_us(lambda: session.run(None, {"x": x}))
            turn["mapped_us"] = median_us(lambda: session.run(None, {"x": mapped}, out={"y": out}))
            turn["copies_us"] = 2 * median_us(lambda: copy.__setitem__(slice(None), source))
            turn["added_us"] = turn["python_us"] - turn["c_us"] - turn["copies_us"]
            turns.append(turn)
    figures = {name: round(statistics.median(t[name] for t in turns), 1) for name in turns[0]}
    results = np.stack([out, *session.run(None, {"x": x})])
    verified = bool((results == x.clip(0)).all())
    return {"shape": shape, **figures, "verified": verified}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default=os.environ.get("MALICL_DEVICE", ""))
    parser.add_argument("--turns", type=int, default=200)
    parser.add_argument("--program", default=HERE / "net_call", help="the C side")
    parser.add_argument("--json", action="store_true", help="the output always is")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        shapes = [(1, 3, 8, 8), (1, 3, 224, 224)]
        cases = [measure(shape, Path(folder, "relu.onnx"), args) for shape in shapes]
    verified = all(case["verified"] for case in cases)
    print(json.dumps({"target_us": 50, "cases": cases, "verified": verified}))
    return 0 if verified else 1


if __name__ == "__main__":
    sys.exit(main())
