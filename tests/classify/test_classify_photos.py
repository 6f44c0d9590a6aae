"""timm's trained models on two photos. The stage `networks` of CI fetches both."""

import os
from pathlib import Path

import pytest
from programs import run_json

MODELS, PHOTOS = Path(os.environ["MALICL_MODELS"]), Path(os.environ["MALICL_PHOTOS"])


@pytest.mark.parametrize("precision", ["f32", "f16"])
@pytest.mark.parametrize("model", ["resnet18", "mobilenetv2", "mobilenetv3_small"])
@pytest.mark.parametrize(
    ("photo", "index", "label"), [("chelsea", 285, "Egyptian cat"), ("coffee", 967, "espresso")]
)
def test_the_best_class(model, precision, photo, index, label):
    options = ["--model", MODELS / f"{model}.onnx", "--labels", MODELS / "labels.txt"]
    options += ["--type", precision, "--repeat", 1]
    found = run_json("samples/classify", PHOTOS / f"{photo}.png", *options)
    assert (found["top"][0]["index"], found["top"][0]["label"]) == (index, label)
    assert found["verified"] and found["type"] == precision


@pytest.mark.parametrize("precision", ["f32", "f16"])
def test_the_built_in_network_on_this_device(precision):
    found = run_json("samples/classify", "--type", precision, "--frames", 2000)
    assert found["verified"] and all(row["label"] == row["drawn"] for row in found["results"])
