#!/usr/bin/env python3
"""Exports vision networks to ONNX, for the tests and the benchmarks.

It writes FOLDER/NAME.onnx for each name, and ImageNet's labels as FOLDER/labels.txt. The default
names are resnet18, mobilenetv2 and mobilenetv3_small, whose trained weights timm downloads. Any
other name gets seeded random weights: one of timm's, such as resnet50, or a detector of
Ultralytics', such as yolov8n.

It needs torch, timm and onnx. The detectors need ultralytics, and --dynamo needs onnxscript.
"""

from __future__ import annotations

import argparse
import os
import warnings
from pathlib import Path
from typing import Any

import timm
import torch

TRAINED = {
    "resnet18": "resnet18.a1_in1k",
    "mobilenetv2": "mobilenetv2_100.ra_in1k",
    "mobilenetv3_small": "mobilenetv3_small_100.lamb_in1k",
}


def calibrate(network: Any, side: int) -> Any:
    """Gives each batch norm the statistics of a batch of noise.

    Fresh ones make a deep network's signal fade, until its output ignores its input. The shift
    keeps most activations on their straight part, so that rounding errors do not grow either.
    """
    network.eval()
    for norm in (m for m in network.modules() if isinstance(m, torch.nn.BatchNorm2d)):
        norm.train().momentum = None
        norm.reset_running_stats()
        norm.weight.data.uniform_(0.25, 0.6)
        norm.bias.data.uniform_(0, 0.8)
    with torch.no_grad():
        network(torch.randn(4, 3, side, side))
    return network.eval()


def detector(name: str, side: int, open_batch: bool) -> Any:
    os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")
    from ultralytics.nn import tasks

    network = calibrate(tasks.DetectionModel(f"{name}.yaml"), side).fuse()
    head = network.model[-1]
    head.export, head.format, head.dynamic = True, "onnx", open_batch
    for block in (m for m in network.modules() if hasattr(m, "forward_split")):
        block.forward = block.forward_split  # as Ultralytics' own exporter does
    return network


def export(name: str, args: argparse.Namespace) -> Path:
    torch.manual_seed(1)
    side = args.size or (640 if name.startswith("yolo") else 224)
    if name in TRAINED:
        network = timm.create_model(TRAINED[name], pretrained=True).eval()
    elif name.startswith("yolo"):
        network = detector(name, side, args.open_batch)
    else:
        network = calibrate(timm.create_model(name), side)

    # The newer exporter takes a size of 1 for a fixed one.
    example = torch.randn(2 if args.open_batch else 1, 3, side, side)
    network(example)  # a detector makes its anchors in its first run
    options: dict[str, Any] = {"dynamo": args.dynamo, "verbose": False}
    if args.open_batch and args.dynamo:
        options["dynamic_shapes"] = ({0: "batch"},)
    elif args.open_batch:
        options["dynamic_axes"] = {"input": {0: "batch"}, "output": {0: "batch"}}
    path: Path = args.folder / f"{name}.onnx"
    torch.onnx.export(
        network, (example,), path, input_names=["input"], output_names=["output"], **options
    )
    if args.torchscript:
        if name.startswith("yolo"):
            network.model[-1].dynamic = False  # so that its anchors are constants
        # A trace keeps these settings, whatever the program that runs it has.
        torch.backends.cudnn.benchmark, torch.backends.cudnn.allow_tf32 = True, False
        torch.jit.trace(network, example, check_trace=False).save(path.with_suffix(".pt"))
    return path


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=list(TRAINED))
    parser.add_argument("--open-batch", action="store_true", help="leave the batch size open")
    parser.add_argument("--size", type=int, help="the input's side (default: 224; YOLO: 640)")
    parser.add_argument("--dynamo", action="store_true", help="use torch's newer exporter")
    parser.add_argument("--torchscript", action="store_true", help="write NAME.pt too, for cuDNN")
    args = parser.parse_args()
    warnings.simplefilter("ignore")

    args.folder.mkdir(parents=True, exist_ok=True)
    labels = timm.data.ImageNetInfo()
    lines = (f"{labels.index_to_description(i)}\n" for i in range(labels.num_classes()))
    (args.folder / "labels.txt").write_text("".join(lines))
    for name in args.names:
        print(export(name, args), flush=True)


if __name__ == "__main__":
    main()
