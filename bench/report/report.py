#!/usr/bin/env python3
"""Runs the benchmarks on this machine's device, and writes one Markdown report to send in."""

from __future__ import annotations

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]  # the build folder, or the deployed one
TIME_LIMIT_S = 1800

# Sizes are chosen for a board with 2 GB of memory.
THIN = "1x4096x4096,1x4096x4096:NT,4x4096x4096,35x1500x2560,32x32x100000"
TYPES = (
    "1024,1024:f16,1024:half,1024:i8,1024:relu,1024:gelu,64:b256,"
    "1x4096x4096:f16,1x4096x4096:NT:f16,1x4096x4096:i8,1x4096x4096:NT:i8"
)
BENCHMARKS = {
    "peak": ("Peak arithmetic and bandwidth", "bench/peak"),
    "sgemm": ("SGEMM with the built-in table", "bench/sgemm --repeat 3"),
    "thin": ("Thin products", f"bench/sgemm --repeat 3 --shapes {THIN}"),
    "types": ("fp16, int8, batches and activations", f"bench/sgemm --repeat 3 --shapes {TYPES}"),
    "dense_layer": ("A dense layer in each type", "samples/dense_layer"),
    "ladder": ("SGEMM's kernels", "samples/sgemm --kernel all --repeat 3"),
    "sgemm_tuned": ("SGEMM after tuning", "samples/sgemm --tune --repeat 3"),
    "conv": ("Convolutions, beside ONNX Runtime if installed", "bench/conv.py --build ."),
    "conv_f16": ("Convolutions in fp16", "bench/conv --type f16 --layers resnet50"),
    "conv_half": ("With half sums", "bench/conv --type f16 --half-sums --layers resnet50"),
    "net": ("The networks in the folder models", "bench/net.py --build ."),
    "net_f16": ("The same in fp16", "bench/net.py --build . --type f16"),
    "python": ("What a call from Python adds, if the package is installed", "bench/python_call.py"),
    "resize": ("Scaling pictures", "bench/resize"),
    "resize_peers": ("Scaling beside Pillow and OpenCV, if installed", "bench/resize.py --build ."),
    "frame": ("Camera frames to pictures and tensors", "bench/frame --repeat 5"),
    "frame_peers": ("Frames beside OpenCV, if installed", "bench/frame.py --build ."),
    "zero_copy": ("Copying against mapping", "samples/zero_copy"),
    "dma_buf": ("Importing a dma_buf, if the driver can", "samples/dma_buf_import"),
    "device_enqueue": ("Device-side enqueue, if the driver has it", "samples/device_enqueue"),
}

# What every program prints about its own run, which says nothing about the device.
BOOKKEEPING = {
    "device",
    "device_is_cpu",
    "choose_as",
    "compile_ms",
    "map_ms",
    "kernel_ms",
    "programs_compiled",
    "programs_from_cache",
    "tuning_file",
}


def cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
    return " ".join(str(value).split()).replace("|", "\\|")


def table(rows: list[dict[str, Any]]) -> Iterator[str]:
    keys = list(dict.fromkeys(key for row in rows for key in row))
    yield "| " + " | ".join(key.replace("_", " ") for key in keys) + " |"
    yield "|" + " --- |" * len(keys)
    for row in rows:
        yield "| " + " | ".join(cell(row.get(key, "")) for key in keys) + " |"
    yield ""


def render(result: dict[str, Any]) -> Iterator[str]:
    """A table for each object or list of objects, and one for the other values."""
    single = {}
    for key, value in result.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            yield from table(value)
        elif isinstance(value, dict):
            yield from table([{key: name, "value": item} for name, item in value.items()])
        elif key not in BOOKKEEPING:
            single[key] = value
    if single:
        yield from table([single])


def run(command: str) -> dict[str, Any]:
    """A benchmark's results. One that cannot run says why, and the report goes on.

    Each gets an empty tuning file, so it neither reads nor changes the user's own.
    """
    program, *args = command.split()
    if not (ROOT / program).exists():
        return {"not_run": f"{program} is not built"}
    start = [sys.executable, program] if program.endswith(".py") else [f"./{program}"]
    try:
        with tempfile.TemporaryDirectory() as folder:
            done = subprocess.run(
                [*start, *args, "--json"],
                cwd=ROOT,
                env={
                    **os.environ,
                    "MALICL_SGEMM_TUNING": f"{folder}/sgemm.txt",
                    "MALICL_TUNING": f"{folder}/tuning.txt",
                },
                capture_output=True,
                text=True,
                errors="replace",
                timeout=TIME_LIMIT_S,
            )
    except subprocess.TimeoutExpired:
        return {"not_run": f"it took more than {TIME_LIMIT_S} s"}
    except OSError as error:
        return {"not_run": f"{program}: {error.strerror}"}
    try:
        result: dict[str, Any] = json.loads(done.stdout)
    except json.JSONDecodeError:
        return {
            "not_run": (done.stderr.strip() or f"exit status {done.returncode}").splitlines()[-1]
        }
    return result


def compose(names: list[str], peak: dict[str, Any]) -> Iterator[str]:
    kind = "a CPU, not a GPU" if peak["device_is_cpu"] else "a GPU"
    model = f", choosing as a Mali-{peak['choose_as']}" if "choose_as" in peak else ""
    yield f"# malicl on {peak['device']}{model}\n"
    yield f"{time.strftime('%Y-%m-%d')}, {platform.platform()}. The device is {kind}.\n"
    yield from render(run("tools/malicl doctor"))
    for name in names:
        title, command = BENCHMARKS[name]
        print(f"{title}...", file=sys.stderr)
        result = peak if name == "peak" else run(command)
        for shape in result.get("shapes", []) if name == "sgemm" else []:
            if shape.get("malicl_gflops") and peak.get("peak_gflops"):
                shape["percent_of_peak"] = 100 * shape["malicl_gflops"] / peak["peak_gflops"]
        yield f"## {title}\n\n`{command}`\n"
        yield from render(result)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=Path("malicl-report.md"))
    parser.add_argument("--device", help="as for the samples")
    parser.add_argument("--only", action="append", choices=BENCHMARKS, help="may be repeated")
    parser.add_argument("--shapes", help="for bench/sgemm, such as 256,1024")
    parser.add_argument("--without", help="peers that bench/sgemm leaves out, such as clblast")
    args = parser.parse_args()
    if args.device:
        os.environ["MALICL_DEVICE"] = args.device
    if args.shapes and args.only and "sgemm" not in args.only:
        parser.error("--shapes is for the part sgemm, which --only leaves out")
    if args.shapes:
        title, command = BENCHMARKS["sgemm"]
        BENCHMARKS["sgemm"] = (title, f"{command} --shapes {''.join(args.shapes.split())}")

    for name, (title, command) in BENCHMARKS.items():
        if args.without and command.startswith("bench/sgemm "):
            BENCHMARKS[name] = (title, f"{command} --without {''.join(args.without.split())}")

    # The temporary folder comes first, so that a bad path fails before the long wait.
    try:
        with tempfile.TemporaryDirectory(dir=args.output.resolve().parent) as folder:
            peak = run(BENCHMARKS["peak"][1])
            if not peak.get("device"):
                sys.exit(f"report: {peak.get('error') or peak.get('not_run')}")
            draft = Path(folder) / "report.md"
            draft.write_text("\n".join(compose(args.only or list(BENCHMARKS), peak)), "utf-8")
            draft.replace(args.output.resolve())
    except OSError as error:
        sys.exit(f"report: cannot write {args.output}: {error.strerror}")
    print(f"Wrote {args.output}", file=sys.stderr)


if __name__ == "__main__":
    main()
