#!/usr/bin/env python3
"""Draws the output of `bench/sgemm --json`, from standard input, as an SVG bar chart."""

import json
import sys
from html import escape

COLOURS = {"malicl": "#0b6fb8", "cublas": "#6aa32b", "openblas": "#6aa32b", "clblast": "#c9822b"}
NAMES = {"malicl": "malicl", "cublas": "cuBLAS", "openblas": "OpenBLAS", "clblast": "CLBlast"}
LEFT, TOP, BAR, LENGTH = 130, 56, 13, 520


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def bar(x: float, y: float, length: float, who: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{length:.1f}" height="{BAR - 1}" fill="{COLOURS[who]}"/>'


def main() -> None:
    result = json.load(sys.stdin)
    shapes = result["shapes"]
    present = [who for who in COLOURS if all(f"{who}_gflops" in shape for shape in shapes)]
    most = max(shape[f"{who}_gflops"] for shape in shapes for who in present)
    pitch = BAR * (len(present) + 1)

    width, height = LEFT + LENGTH + 60, TOP + pitch * len(shapes)
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"')
    print(' font-family="sans-serif" font-size="11">')
    print(f'<rect width="{width}" height="{height}" fill="white"/>')
    print(text(LEFT, 20, f"SGEMM on {result['device']}, GFLOPS", 'font-size="14"'))
    for i, who in enumerate(present):
        print(bar(LEFT + 90 * i, 30, BAR, who), text(LEFT + 90 * i + 18, 40, NAMES[who]))
    for row, shape in enumerate(shapes):
        top = TOP + row * pitch
        label = shape["shape"].removesuffix(" NN").replace("x", "×")
        print(text(LEFT - 8, top + pitch / 2 - 3, label, 'text-anchor="end"'))
        for i, who in enumerate(present):
            gflops, y = shape[f"{who}_gflops"], top + i * BAR
            length = LENGTH * gflops / most
            print(bar(LEFT, y, length, who), text(LEFT + length + 4, y + 10, f"{gflops:,.0f}"))
    print("</svg>")


if __name__ == "__main__":
    main()
