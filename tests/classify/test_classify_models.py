"""The classify sample with the kinds of model and of picture that users have.

Most of these models only flatten their input. Each element is then a class, so the probabilities
show the whole tensor, which is compared with what Pillow and NumPy make of the picture.
"""

import sys

import numpy as np
import pytest
from programs import SOURCE, run, run_json

sys.path.append(str(SOURCE / "tests/net"))
from graphs import Graph, ints, noise

Image = pytest.importorskip("PIL.Image", reason="install python3-pil")

SAMPLE = "samples/classify"
PIXELS = np.random.default_rng(1).integers(0, 256, (23, 37, 4), np.uint8)
IMAGENET = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])


@pytest.fixture(autouse=True)
def in_a_folder_with_a_picture(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(PIXELS).save("p.png")


def save(g, *outputs, **options):
    with open("m.onnx", "wb") as file:
        file.write(g.model(*outputs, **options).SerializeToString())


def flattener(shape=(1, 3, 7, 7), dtype=np.float32):
    g = Graph()
    x = g.input("x", shape, dtype)
    if dtype == np.uint8:
        x = g.node("Mul", g.node("Cast", x, to=1), np.float32(1 / 64))
    return g, g.node("Flatten", x)


def classify(*arguments, picture="p.png", **options):
    return run_json(SAMPLE, picture, "--model", "m.onnx", "--repeat", 1, *arguments, **options)


def probabilities(*arguments, **options):
    top = classify("--top", 9999, *arguments, **options)["top"]
    values = [row["probability"] for row in top]
    assert values == sorted(values, reverse=True)
    assert all(row["label"] == f"class {row['index']}" for row in top)
    return np.array([row["probability"] for row in sorted(top, key=lambda row: row["index"])])


def levels(width=7, height=7, short_side=8, mode="RGB", how=Image.BILINEAR, picture="p.png"):
    """torchvision's Resize and CenterCrop, in HWC order."""
    image = Image.open(picture).convert(mode)
    size = [side * short_side // min(image.size) for side in image.size]
    left, top = round((size[0] - width) / 2), round((size[1] - height) / 2)
    image = image.resize(size, how).crop((left, top, left + width, top + height))
    return np.asarray(image, np.float64).reshape(height, width, -1)


def normalised(values, mean=IMAGENET[0], std=IMAGENET[1]):
    return (values / 255 - mean) / std


def nchw(values):
    return values.transpose(2, 0, 1)


def assert_softmax_of(found, logits, tolerance=0.03):
    """Pillow rounds to whole levels twice, and a level is about 0.018 of a logit."""
    difference = np.log(found) - logits.ravel()
    assert np.abs(difference - difference.mean()).max() < tolerance
    assert found.sum() == pytest.approx(1, abs=2e-3)


@pytest.mark.parametrize(
    ("shape", "dtype", "arguments", "expected"),
    [
        ((1, 3, 7, 7), np.float32, "", lambda: nchw(normalised(levels()))),
        ((1, 3, 7, 7), np.float32, "--type f16", lambda: nchw(normalised(levels()))),
        (("n", 7, 7, 3), np.float16, "", lambda: normalised(levels())),
        ((1, 7, 7, 3), np.uint8, "", lambda: levels() / 64),
        ((1, 1, 7, 7), np.float32, "", lambda: normalised(levels(mode="L"), 0.449, 0.226)),
        ((1, 7, 7, 1), np.uint8, "", lambda: levels(mode="L") / 64),
        ((1, 3, "h", "w"), np.float32, "--size 5x14", lambda: nchw(normalised(levels(5, 14, 16)))),
        (None, np.float32, "--size 7x7", lambda: nchw(normalised(levels()))),
        (
            (1, "h", "w", 3),
            np.float32,
            "--size 7x7 --short-side 11 --filter bicubic --bgr --mean 0.5 --std 0.3,0.4,0.5",
            lambda: normalised(levels(7, 7, 11, how=Image.BICUBIC), 0.5, [0.3, 0.4, 0.5])[
                ..., ::-1
            ],
        ),
    ],
)
def test_each_kind_of_input(shape, dtype, arguments, expected):
    save(flattener(shape, dtype)[0], dtype=np.float16 if dtype == np.float16 else np.float32)
    assert_softmax_of(probabilities(*arguments.split()), expected())


@pytest.mark.parametrize(("name", "mode"), [("a.jpg", "RGB"), ("a.jpg", "L"), ("a.png", "P")])
def test_each_kind_of_picture(name, mode):
    save(flattener()[0])
    Image.fromarray(PIXELS[..., :3]).convert(mode).save(name)
    assert_softmax_of(probabilities(picture=name), nchw(normalised(levels(picture=name))))


def test_people_see_five_classes():
    save(flattener()[0])
    output = run(SAMPLE, "p.png", "--model", "m.onnx").stdout
    assert output.count("label: class") == 5 and "results" not in output


@pytest.mark.parametrize("ending", ["Softmax", "LogSoftmax", "spelled out"])
def test_no_second_softmax(ending):
    g, x = flattener()
    if ending == "spelled out":
        powers = g.node("Exp", x)
        x = g.node("Div", powers, g.node("ReduceSum", powers, ints(1)))
    else:
        x = g.node(ending, x)
    g.node("Identity", g.node("Reshape", x, ints(1, -1, 1, 1)))
    save(g)
    assert_softmax_of(probabilities(), nchw(normalised(levels())))


@pytest.mark.parametrize(
    ("scores", "ending", "expected"),
    [
        ([0.25, 0.75], "Identity", [0.3775, 0.6225]),  # logits that only look like probabilities
        ([0, 2, 0], "Sigmoid", [0.5, 0.8808, 0.5]),  # each class is a question of its own
        ([-2], "Identity", [0.8808, 0.1192]),
        ([2], "Sigmoid", [0.1192, 0.8808]),
        ([900, 901, -np.inf], "Identity", [0.2689, 0.7311, 0]),
    ],
)
def test_each_kind_of_score(scores, ending, expected):
    g, x = flattener()
    weights = np.zeros((3 * 7 * 7, len(scores)), np.float32)
    g.node("Flatten", g.node(ending, g.node("Gemm", x, weights, np.float32(scores))))
    save(g)
    assert probabilities() == pytest.approx(expected, abs=1e-4)


def test_an_overflow_names_its_layer_and_no_class():
    g, x = flattener()
    x = g.node("Mul", g.node("Mul", x, np.float32(6e4)), noise(1, 147) * 99, name="too large")
    g.node("Tanh", g.node("Softmax", x))
    save(g)
    found = classify("--type", "f16", status=1)
    assert "overflowed in fp16" in found["error"] and not found.keys() & {"top", "results"}
    assert classify()["verified"]


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_scores_that_are_not_finite_name_no_class(value):
    g, x = flattener()
    g.node("Add", x, np.float32([0] * 146 + [value]))
    save(g)
    found = classify(status=1)
    assert "not finite" in found["error"] and not found.keys() & {"top", "results"}


@pytest.mark.parametrize(
    ("shape", "operator", "arguments", "status", "words"),
    [
        ((1, 3, 7, 7), "Relu", "", 1, "its output is not one list of scores"),
        ((1, 147), "Relu", "", 1, "its input is not NCHW or NHWC"),
        ((1, 8, 7, 7), "Flatten", "", 1, "with 1 or 3 channels"),
        ((1, 4, 7, 3), "Flatten", "", 1, "under 5 rows"),
        ((8, 3, 7, 7), "Flatten", "", 1, "takes 8 pictures at once"),
        ((1, 3, 7, 7), "Einsum", "", 1, "Einsum"),
        ((1, 1, 7, 7), "Flatten", "--mean 0.1,0.2,0.3", 2, "takes grey"),
    ],
)
def test_models_that_do_not_suit(shape, operator, arguments, status, words):
    g = Graph()
    g.node(operator, g.input("x", shape))
    save(g)
    assert words in classify(*arguments.split(), status=status)["error"]


def test_two_outputs_and_a_mean_for_bytes_are_refused():
    g, x = flattener(dtype=np.uint8)
    save(g)
    assert "plain bytes" in classify("--mean", 0.5, status=2)["error"]
    save(g, x, g.node("Relu", x))
    assert "one input and one output" in classify(status=1)["error"]
