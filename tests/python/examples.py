"""The examples of docs/python.md, and a stand-in for their model."""

import sys
from pathlib import Path

from small_models import model

sys.path.append(str(Path(__file__).parents[1] / "docs"))
from manual import SOURCE, blocks_of

BLOCKS = [
    block.text for block in blocks_of(SOURCE / "docs/python.md") if block.language == "python"
]
(CAMERA,) = [block for block in BLOCKS if "Camera(" in block]
(README,) = [block.text for block in blocks_of(SOURCE / "README.md") if block.language == "python"]


def write_stand_in(path, height, width):
    """It has the names of YOLOv8's ports, and gives its input back."""
    port = f"float[1, 3, {height}, {width}]"
    path.write_bytes(model(f"({port} images) => ({port} output0) {{ output0 = Relu(images) }}"))
