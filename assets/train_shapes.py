#!/usr/bin/env python3
"""Trains shapes.onnx, the network that samples/classify has built in. It needs torch and onnx.

Every batch is newly drawn, so there is no data set. These pictures vary more than the sample's, in
size, place, colour, blur and noise, and they share no code with them.
"""

from __future__ import annotations

import math
from pathlib import Path

import torch

SIDE, BATCH, STEPS = 32, 64, 8000
SHAPES = ("circle", "square", "triangle", "cross", "ring")
MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # the sample's defaults


def uniform(low: float, high: float, channels: int = 1) -> torch.Tensor:
    return low + (high - low) * torch.rand(BATCH, channels, 1, 1)


def draw() -> tuple[torch.Tensor, torch.Tensor]:
    """Returns a batch of light shapes on dark ground, and the index of each shape."""
    steps = (torch.arange(SIDE) + 0.5) * 2 / SIDE - 1
    x, y = steps - uniform(-0.25, 0.25), steps[:, None] - uniform(-0.25, 0.25)
    angle, size = uniform(0, 2 * math.pi), uniform(0.48, 0.85)
    across = (x * angle.cos() + y * angle.sin()).abs() / size
    along = (y * angle.cos() - x * angle.sin()) / size
    radius = torch.hypot(across, along)
    longer, shorter = torch.maximum(across, along.abs()), torch.minimum(across, along.abs())
    distances = [  # from each shape's edge, and negative inside it
        radius - 0.85,
        longer - 0.72,
        torch.maximum(-along, 0.866 * across + 0.5 * along) - 0.5,
        torch.maximum(longer - 0.95, shorter - 0.3),
        (radius - 0.7).abs() - 0.2,
    ]
    kinds = torch.randint(len(SHAPES), (BATCH,))
    distance = torch.stack(distances)[kinds, torch.arange(BATCH)]
    cover = (0.5 - distance * size * SIDE / 2 / uniform(0.5, 2.5)).clamp(0, 1)
    paper, ink = uniform(0, 0.45, 3), uniform(0.5, 1, 3)
    pictures = paper + (ink - paper) * cover + uniform(0, 0.06) * torch.randn(BATCH, 3, SIDE, SIDE)
    return (pictures - torch.tensor(MEAN)[:, None, None]) / torch.tensor(STD)[:, None, None], kinds


def make_network() -> torch.nn.Module:
    """The layers are alike, so that they share their kernels and a first start compiles few."""
    network = torch.nn.Sequential()
    for i, (before, after) in enumerate([(3, 8), (8, 16), (16, 16), (16, 16)], start=1):
        network.add_module(f"conv{i}", torch.nn.Conv2d(before, after, 3, 2, 1, bias=False))
        network.add_module(f"norm{i}", torch.nn.BatchNorm2d(after))
        network.add_module(f"relu{i}", torch.nn.ReLU())
    network.add_module("scores", torch.nn.Conv2d(16, len(SHAPES), 2))
    network.add_module("flatten", torch.nn.Flatten())
    return network


def main() -> None:
    torch.manual_seed(1)
    torch.set_num_threads(1)  # so that the order of the sums is the same in every run
    network = make_network()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.02, total_steps=STEPS)
    for _ in range(STEPS):
        pictures, kinds = draw()
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(network(pictures), kinds, label_smoothing=0.01).backward()
        optimiser.step()
        schedule.step()

    network.eval()
    tests = (draw() for _ in range(500))
    wrong = sum(int((network(pictures).argmax(1) != kinds).sum()) for pictures, kinds in tests)
    print(f"{wrong} of {500 * BATCH} new pictures get a wrong label")
    example, path = torch.zeros(1, 3, SIDE, SIDE), Path(__file__).with_name("shapes.onnx")
    torch.onnx.export(
        network, (example,), path, input_names=["picture"], output_names=["scores"], dynamo=False
    )


if __name__ == "__main__":
    main()
