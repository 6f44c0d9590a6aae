"""Whole networks beside ONNX Runtime. MALICL_MODELS names a folder of scripts/export_models.py."""

import os
from pathlib import Path

import numpy as np
import pytest
from graphs import noise
from programs import run_json

ort = pytest.importorskip("onnxruntime", reason="install onnxruntime with pip")

NAMES = ["resnet18", "mobilenetv2", "mobilenetv3_small", "yolov8n"]
TYPES = {"f32": [], "f16": ["--type", "f16"], "half_sums": ["--type", "f16", "--half-sums"]}
# What a Midgard gets with half sums is what it gets without them.
MALIS = [(mali, kind) for mali in ("t860", "g52", "g610", "g720") for kind in TYPES]
MALIS.remove(("t860", "half_sums"))


@pytest.fixture(scope="module", params=NAMES)
def check(request, tmp_path_factory):
    model = Path(os.environ["MALICL_MODELS"], f"{request.param}.onnx")
    session = ort.InferenceSession(model, providers=["CPUExecutionProvider"])
    folder, x = tmp_path_factory.mktemp(request.param), noise(*session.get_inputs()[0].shape)
    np.save(folder / "x.npy", x)
    np.save(folder / "0.npy", session.run(None, {"input": x})[0])

    def run(*flags, **env):
        flags += ("--input", folder / "x.npy", "--expect", folder, "--repeat", 1)
        found = run_json("tools/malicl", "run", model, *flags, env=env)
        assert found["verified"]
        assert found["programs_compiled"] + found["programs_from_cache"] <= 16
        return found

    return run


def test_on_the_device_as_it_is(check):
    assert check()["largest_error"] < 1e-4
    assert check()["programs_compiled"] == 0


@pytest.mark.parametrize(("mali", "kind"), MALIS)
def test_as_each_mali(check, mali, kind):
    assert check(*TYPES[kind], MALICL_CHOOSE_AS=mali)["choose_as"] == mali.upper()
