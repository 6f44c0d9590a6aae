#!/usr/bin/env python3
"""Times whole networks beside cuDNN on an NVIDIA GPU, or beside ONNX Runtime on the CPU.

It runs every .onnx file in a folder, which scripts/export_models.py can fill. cuDNN runs the
TorchScript file of the same name. A network's time is that of one run, until its outputs are ready.
"""

from __future__ import annotations

import argparse
import multiprocessing
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import peers

REPEAT = 15
ROUNDS = 3  # in which malicl and a peer on the CPU take turns, and of which the best counts


def median_ms(call: Callable[[], object], count: int) -> float:
    times = []
    for _ in range(count + 1):
        start = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def cudnn_ms(model: Path, shape: list[int]) -> float:
    """The best of two layouts, with cuDNN's own fused ReLU and without. Batch norms are folded."""
    import torch

    def variant(layout: Any, fused: bool) -> float:
        network = torch.jit.load(model.with_suffix(".pt"), "cuda").eval().to(memory_format=layout)
        network = (torch.jit.optimize_for_inference if fused else torch.jit.freeze)(network)
        x = torch.randn(shape, device="cuda").contiguous(memory_format=layout)
        with torch.no_grad():
            return peers.cuda_graph_ms(lambda: network(x), 1)

    layouts = (torch.contiguous_format, torch.channels_last)
    return min(variant(layout, fused) for layout in layouts for fused in (False, True))


def noise_for(session: Any, shape: list[int]) -> dict[str, Any]:
    import numpy as np

    return {session.get_inputs()[0].name: np.random.default_rng(22).random(shape, np.float32)}


def onnx_runtime_ms(model: Path, shape: list[int]) -> float:
    session = peers.onnx_runtime_session(str(model))
    feed = noise_for(session, shape)
    return median_ms(lambda: session.run(None, feed), REPEAT)


def time_runs(run: list[Any], model: Path, shape: list[int], nvidia: bool) -> dict[str, Any]:
    row: dict[str, Any] = {"model": model.stem, "batch": shape[0]}
    ours, theirs = [], []
    for _ in range(1 if nvidia else ROUNDS):
        result = peers.run_json(*run, "--shape", ",".join(map(str, shape)), "--repeat", REPEAT)
        ours.append(result["run_ms"])
        try:
            theirs.append((cudnn_ms if nvidia else onnx_runtime_ms)(model, shape))
        except ImportError as error:
            row["peer"] = str(error)
    row.update(launches=result["launches"], ms=min(ours))
    if theirs:
        row.update(peer_ms=min(theirs), percent=100 * min(theirs) / min(ours))
    return row


def weights_and_live_bytes(path: Path, shape: list[int]) -> tuple[int, int]:
    """The size of the weights, and of the largest set of tensors that is live at a convolution."""
    import onnx

    model = onnx.load(path)
    graph = model.graph
    weights = sum(onnx.numpy_helper.to_array(tensor).nbytes for tensor in graph.initializer)
    made = {name: at for at, node in enumerate(graph.node) for name in node.output}
    read = {name: at for at, node in enumerate(graph.node) for name in node.input}
    del graph.output[:]
    graph.output.extend(onnx.ValueInfoProto(name=name) for name in made)
    session = peers.onnx_runtime_session(model.SerializeToString())
    feed = noise_for(session, shape)
    values = {**feed, **dict(zip(made, session.run(None, feed)))}
    return weights, max(
        sum(
            x.nbytes
            for name, x in values.items()
            if made.get(name, 0) <= at <= read.get(name, len(made))
        )
        for at, node in enumerate(graph.node)
        if node.op_type == "Conv"
    )


def peak_bytes(*command: object) -> int:
    """The most host memory that a command holds. GNU time starts it, or ours would count too."""
    words = ["time", "-f", "%M", *map(str, command)]
    done = subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return 1024 * int(done.stderr.split()[-1])


def save_tiny_model(path: Path) -> None:
    """One small convolution, whose cost is that of the program and the driver."""
    import onnx.parser

    text = """<ir_version: 8, opset_import: ["" : 13]>
        tiny (float[1,1,8,8] x) => (float[1,1,8,8] y) <float[1,1,1,1] w = {2}> { y = Conv(x, w) }"""
    onnx.save(onnx.parser.parse_model(text), path)


def measure_start(run: list[Any], model: Path) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as cache:
        starts = [
            peers.run_json(*run, "--repeat", 1, env={"MALICL_CACHE_DIR": cache})
            for _ in range(1 + ROUNDS)
        ]
    return {
        "model": model.stem,
        "shape": starts[0]["inputs"][0]["shape"],
        "first_programs": starts[0]["programs_compiled"],
        "second_programs": starts[1]["programs_compiled"],
        "second_start_ms": min(start["load_ms"] for start in starts[1:]),
        "device_mb": starts[0]["device_bytes"] / 1e6,
    }


def session_ms(model: Path) -> float:
    import onnxruntime  # noqa: F401 (so that the import is not timed)

    start = time.perf_counter()
    session = peers.onnx_runtime_session(str(model))
    ms = 1000 * (time.perf_counter() - start)
    del session
    return ms


def add_limits(malicl: Path, models: list[Path], result: dict[str, Any]) -> None:
    """Adds what the starts are held against, and the host's memory."""
    with tempfile.TemporaryDirectory() as folder:
        tiny = Path(folder) / "tiny.onnx"
        save_tiny_model(tiny)
        _, base, later = (peak_bytes(malicl, "run", tiny, "--repeat", n) for n in (1, 100, 10000))
    result["growth"] = [{"runs": 10000, "host_kb": (later - base) // 1000}]
    for model, row in zip(models, result["starts"]):
        weights, live = weights_and_live_bytes(model, row["shape"])
        row["device_limit_mb"] = (1.1 * weights + 1.5 * live) / 1e6
        # Each start has a process of its own, as each of malicl's has.
        with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
            row["session_ms"] = min(pool.map(session_ms, [model] * ROUNDS, chunksize=1))
        peak = min(peak_bytes(malicl, "run", model, "--repeat", 1) for _ in range(2))
        row["host_over_file"] = (peak - base) / model.stat().st_size


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--models", type=Path, default=Path("models"), help="the folder")
    parser.add_argument("--batch", type=int, action="append", help="may be repeated (default: 1)")
    parser.add_argument("--type", choices=["f32", "f16"], default="f32", help="malicl's alone")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    malicl, models = args.build / "tools/malicl", sorted(args.models.glob("*.onnx"))
    if not models:
        sys.exit(f"There is no .onnx file in {args.models.resolve()}")

    result: dict[str, Any] = {
        "device": peers.run_json(malicl, "run", models[0], "--repeat", 1)["device"],
        "starts": [],
        "runs": [],
    }
    nvidia = "NVIDIA" in result["device"]
    for model in models:
        run = [malicl, "run", model, "--type", args.type]
        result["starts"].append(measure_start(run, model))
        for batch in args.batch or [1]:
            result["runs"].append(
                time_runs(run, model, [batch, *result["starts"][-1]["shape"][1:]], nvidia)
            )
    percents = {
        f"{r['model']} at {r['batch']}": r["percent"] for r in result["runs"] if "percent" in r
    }
    if percents:
        result["summary"] = [peers.summarise("cuDNN" if nvidia else "ONNX Runtime", percents)]
    if not nvidia:
        try:
            add_limits(malicl, models, result)
        except (ImportError, FileNotFoundError) as error:
            result["growth"] = [{"not_run": str(error)}]
    peers.show(result, args.json)


if __name__ == "__main__":
    main()
