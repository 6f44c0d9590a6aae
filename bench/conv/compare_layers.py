#!/usr/bin/env python3
"""Runs bench/conv, and the same layers in cuDNN on an NVIDIA GPU or in ONNX Runtime on the CPU."""

from __future__ import annotations

import argparse
import json
import re
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import peers


@dataclass
class Layer:
    shape: list[int]  # of the input, as NCHW
    weights: list[int]
    stride: int
    dilation: int
    groups: int

    @property
    def pad(self) -> int:
        return (self.weights[2] - 1) * self.dilation // 2


def parse_layer(text: str, batch: int) -> Layer:
    size, out = text.split(":")[:2]
    height, width, channels = map(int, size.split("x"))
    numbers = {key: int(value) for key, value in re.findall(r":([ksdg])(\d+)", text)}
    groups = channels if out == "dw" else numbers.get("g", 1)
    side = numbers.get("k", 1)
    weights = [channels if out == "dw" else int(out), channels // groups, side, side]
    return Layer(
        [batch, channels, height, width], weights, numbers.get("s", 1), numbers.get("d", 1), groups
    )


def cudnn_us(layer: Layer) -> float:
    """In the better of its two layouts, and with neither bias nor ReLU."""
    import torch

    def in_layout(layout: Any) -> float:
        x, w = (
            torch.randn(shape, device="cuda").contiguous(memory_format=layout)
            for shape in (layer.shape, layer.weights)
        )
        options = (layer.stride, layer.pad, layer.dilation, layer.groups)
        return 1000 * peers.cuda_graph_ms(lambda: torch.conv2d(x, w, None, *options), 20)

    return min(map(in_layout, (torch.contiguous_format, torch.channels_last)))


def onnx_runtime_us(layer: Layer) -> float:
    """The convolution alone, by its profiler, which leaves out its changes of layout."""
    import numpy as np
    from onnx import TensorProto, helper, numpy_helper

    random = np.random.default_rng(21)
    x, w, b = (
        random.random(shape, np.float32) - 0.5
        for shape in (layer.shape, layer.weights, layer.weights[0])
    )
    conv = helper.make_node(
        "Conv",
        ["x", "w", "b"],
        ["sum"],
        strides=[layer.stride] * 2,
        pads=[layer.pad] * 4,
        dilations=[layer.dilation] * 2,
        group=layer.groups,
    )
    graph = helper.make_graph(
        [conv, helper.make_node("Relu", ["sum"], ["y"])],
        "layer",
        [helper.make_tensor_value_info("x", TensorProto.FLOAT, layer.shape)],
        [helper.make_tensor_value_info("y", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(w, "w"), numpy_helper.from_array(b, "b")],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    with tempfile.TemporaryDirectory() as folder:
        session = peers.onnx_runtime_session(model.SerializeToString(), f"{folder}/profile")
        for _ in range(25 if layer.shape[0] == 1 else 5):
            session.run(None, {"x": x})
        events = json.loads(Path(session.end_profiling()).read_text())
    times = [event["dur"] for event in events if "Conv" in event["args"].get("op_name", "")]
    return float(statistics.median(times[1:]))


def summarise(name: str, rows: list[dict[str, Any]], key: str) -> dict[str, Any]:
    return peers.summarise(
        name, {f"{r['layer']} at {r['batch']}": 100 * r[key] / r["us"] for r in rows}
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to bench/conv.")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--json", action="store_true")
    args, rest = parser.parse_known_args()
    result = peers.run_json(args.build / "bench/conv", *rest)
    rows = result["layers"]
    name, peer = (
        ("cuDNN", cudnn_us) if "NVIDIA" in result["device"] else ("ONNX Runtime", onnx_runtime_us)
    )
    try:
        for row in rows:
            row["peer_us"] = peer(parse_layer(row["layer"], row["batch"]))
        result["summary"] = [summarise(name, rows, "peer_us")]
    except ImportError as error:
        result["summary"] = [{"beside": name, "not_run": str(error)}]
    for batch in sorted({row["batch"] for row in rows if "copy_us" in row}):
        depthwise = [row for row in rows if "copy_us" in row and row["batch"] == batch]
        result["summary"].append(summarise("a copy", depthwise, "copy_us"))
    peers.show(result, args.json)


if __name__ == "__main__":
    main()
