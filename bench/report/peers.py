"""What the comparisons of convolutions and of networks share."""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
from collections.abc import Callable
from typing import Any

os.environ["NVIDIA_TF32_OVERRIDE"] = "0"  # no tensor cores, even where a saved network asks


def run_json(*command: object, env: dict[str, str] | None = None) -> dict[str, Any]:
    """Runs one of malicl's programs. If that fails, so does this script."""
    words = [*map(str, command), "--json"]
    if not os.path.exists(words[0]):
        sys.exit(f"There is no {words[0]}: give the build folder with --build")
    done = subprocess.run(words, stdout=subprocess.PIPE, env={**os.environ, **(env or {})})
    if done.returncode:
        sys.exit(done.returncode)
    result: dict[str, Any] = json.loads(done.stdout)
    return result


def show(result: dict[str, Any], as_json: bool) -> None:
    """Prints the device, and then a line for each row of each list."""
    if as_json:
        print(json.dumps(result))
        return
    print(result["device"])
    for row in (row for rows in result.values() if isinstance(rows, list) for row in rows):
        print(
            *(f"{k} {v:.4g}" if isinstance(v, float) else f"{k} {v}" for k, v in row.items()),
            sep="  ",
        )


def summarise(peer: str, percents: dict[str, float]) -> dict[str, Any]:
    """Each of `percents` is malicl's speed on one case, as a percentage of the peer's."""
    worst = min(percents, key=lambda case: percents[case])
    mean = statistics.geometric_mean(percents.values())
    return {
        "beside": peer,
        "cases": len(percents),
        "mean_percent": mean,
        "worst_percent": percents[worst],
        "worst": worst,
    }


def cuda_graph_ms(call: Callable[[], object], count: int) -> float:
    """The time of one of `count` calls that run back to back as a CUDA graph.

    cuDNN takes its best algorithms, but no tensor cores.
    """
    import torch

    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = False
    for _ in range(3):  # cuDNN tries its algorithms here, and TorchScript fuses
        call()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(count):
            call()
    times = []
    for _ in range(6):
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        start.record()
        graph.replay()
        end.record()
        end.synchronize()
        times.append(start.elapsed_time(end) / count)
    return float(statistics.median(times[1:]))


def onnx_runtime_session(model: str | bytes, profile: str = "") -> Any:
    """A session with a thread for each core. Its profile's name starts with `profile`, if any."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = len(os.sched_getaffinity(0))
    options.enable_profiling, options.profile_file_prefix = bool(profile), profile
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
