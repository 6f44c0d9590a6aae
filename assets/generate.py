#!/usr/bin/env python3
"""Draws the pictures in this folder. Needs NumPy and Pillow."""

import argparse
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

OVERSAMPLING = 4
BARS = ["#f2f2f2", "#f2c318", "#18c0d8", "#2eb34a", "#d63fb5", "#e0332b", "#2a4bd7", "#16181d"]


def zone_plate(size: int = 384) -> Image.Image:
    """Rings whose frequency rises to one cycle in two pixels at the middle of each edge.

    Any other centre of rings in a scaled copy is aliasing.
    """
    y, x = np.mgrid[:size, :size] - (size - 1) / 2
    level = 127.5 + 127.5 * np.cos(np.pi * (x * x + y * y) / size)
    return Image.fromarray(np.rint(level).astype(np.uint8))


def draw_shapes(width: int, height: int) -> Image.Image:
    """The chart's round and slanted parts, with smooth edges."""
    n = OVERSAMPLING
    card = Image.new("RGBA", (width * n, height * n))
    draw = ImageDraw.Draw(card)
    draw.rounded_rectangle((12 * n, 12 * n, 628 * n, 372 * n), 24 * n, "#fbfaf5", "#16181d", 3 * n)
    for spoke in range(0, 360, 10):
        draw.pieslice((36 * n, 156 * n, 232 * n, 352 * n), spoke, spoke + 5, "#16181d")
    for ring in range(12):
        box = [(centre + side * (98 - 8 * ring)) * n for side in (-1, 1) for centre in (506, 254)]
        draw.ellipse(box, BARS[1 + ring // 2] if ring % 2 == 0 else "#fbfaf5")
    for i, colour in enumerate(BARS[:4]):
        draw.ellipse(((24 + 80 * i) * n, 394 * n, (88 + 80 * i) * n, 458 * n), colour)
    return card.resize((width, height), Image.BOX)


def chart() -> Image.Image:
    """Colour bars, ramps, a star, rings and fine lines on a card, with discs and a fade below it.

    The fully transparent pixels are pure magenta, which shows as a fringe if a filter lets it in.
    """
    pixels = np.array(draw_shapes(640, 480))
    for i, colour in enumerate(BARS):
        pixels[36:104, 36 + 71 * i : 107 + 71 * i, :3] = list(bytes.fromhex(colour[1:]))
    pixels[112:140, 36:604, :3] = np.linspace(0, 255, 568).round()[:, None]
    for i, line_width in enumerate((1, 2, 3, 5)):
        top = 158 + 49 * i
        lines = np.where(np.arange(64) // line_width % 2, 245, 22)
        pixels[top : top + 45, 252:316, :3] = lines[None, :, None]
        pixels[top : top + 45, 324:388, :3] = lines[:45, None, None]
    pixels[398:454, 356:616, :3] = list(bytes.fromhex(BARS[6][1:]))
    pixels[398:454, 356:616, 3] = np.linspace(255, 0, 260).round()
    pixels[pixels[..., 3] == 0] = (255, 0, 255, 0)
    return Image.fromarray(pixels)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path(__file__).parent)
    folder = parser.parse_args().folder
    zone_plate().save(folder / "zone_plate.png", optimize=True)
    chart().save(folder / "chart.png", optimize=True)


if __name__ == "__main__":
    main()
