"""The manual's examples run, one after another. on_vivid.py runs that of the camera."""

import numpy as np
from examples import BLOCKS, CAMERA, README, write_stand_in


def test_the_examples_run(model_path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_stand_in(tmp_path / "yolov8n.onnx", 32, 32)
    names = {}
    for block in BLOCKS:
        if block != CAMERA:
            exec(block, names)
    assert names["box"].tolist() == [0, 0, 640, 360]
    assert (names["output"] == 0.5).all()

    names = {"tensor": np.ones((1, 3, 32, 32), np.float32)}
    exec(README, names)
    assert (names["boxes"] == 1).all()
