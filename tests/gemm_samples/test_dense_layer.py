"""samples/dense_layer as its users run it, against NumPy's float64 and int64."""

import math
import os

import fake_mali
import numpy as np
import pytest
from programs import run, run_json

SAMPLE = "samples/dense_layer"
SMALL = ("-m", 19, "-n", 37, "-k", 45, "--repeat", 1)
# Each type and activation is another kernel, which Oclgrind builds in a tenth of PoCL's time.
DRIVER = os.environ.get("OCLGRIND_DRIVER", "")
OCLGRIND = {"OCL_ICD_VENDORS": DRIVER, "MALICL_DEVICE": ""} if os.path.isfile(DRIVER) else {}
ACTIVATIONS = {
    "none": lambda x: x,
    "relu": lambda x: np.maximum(x, 0),
    "relu6": lambda x: np.clip(x, 0, 6),
    "gelu": lambda x: x * (1 + np.vectorize(math.erf)(x / 2**0.5)) / 2,
    "silu": lambda x: x / (1 + np.exp(-x)),
}


def random(shape, dtype="f4"):
    generator = np.random.default_rng(shape)
    if np.dtype(dtype).kind == "f":
        return generator.standard_normal(shape).astype(dtype)
    return generator.integers(-(2**15), 2**15, shape).astype(dtype)


def save(folder, **arrays):
    """Saves the arrays, and returns the flags that name them and the output."""
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)
    flags = [word for name in arrays for word in (f"--{name}", folder / f"{name}.npy")]
    return [*flags, "-o", folder / "y.npy", "--repeat", 1]


def run_quickly(*flags, **env):
    """Runs the sample as a G610 would, and returns its report."""
    return run_json(SAMPLE, *flags, env={"MALICL_CHOOSE_AS": "g610", **OCLGRIND, **env})


def layer(folder, *flags, **arrays):
    run_quickly(*save(folder, **arrays), *flags)
    return np.load(folder / "y.npy")


def test_the_table_shows_what_each_type_costs():
    result = run_json(SAMPLE, *SMALL, env=fake_mali.POCL_WITHOUT_PROFILING)
    assert (result["verified"], result["clock"]) == (True, "host")
    rows = result["types"]
    assert [(row["type"], row["half_sums"]) for row in rows] == [
        ("f32", False),
        ("f16", False),
        ("f16", True),
        ("i8", False),
    ]
    # Each error is that of rounding to the type: 24, 11 and about 8 bits.
    for row, least, most in zip(rows, [1e-9, 1e-4, 1e-4, 2e-3], [1e-6, 6e-4, 5e-3, 1e-2]):
        assert least < row["relative_error"] < most
        assert row["gflops"] == pytest.approx(2 * 19 * 37 * 45 / row["call_ms"] / 1e6)


def test_the_table_for_people():
    lines = run(SAMPLE, *SMALL).stdout.split("\n\n")[1].splitlines()
    assert [line[:17].strip() for line in lines] == ["type", "f32", "f16", "f16 --half-sums", "i8"]


def test_the_made_up_layer_is_the_same_in_every_type(tmp_path):
    results = []
    for name in ("f32", "f16", "i8"):
        flags = [
            "--type",
            name,
            "-m",
            3,
            "--batch",
            2,
            "--activation",
            "gelu",
            "-o",
            tmp_path / "y.npy",
        ]
        assert run_quickly(*SMALL, *flags)["relative_error"] < 1e-2
        results.append(np.load(tmp_path / "y.npy"))
    assert [(y.shape, y.dtype) for y in results] == [((2, 3, 37), t) for t in ("f4", "f2", "f4")]
    assert results[0].std() > 0.3
    np.testing.assert_allclose(results[1], results[0], atol=5e-3)
    np.testing.assert_allclose(results[2], results[0], atol=5e-2)


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_activations(tmp_path, activation):
    x, w, bias = random((7, 45)), random((45, 37)), random((37,))
    y = layer(tmp_path, "--activation", activation, x=x, w=w, bias=bias)
    assert y.dtype == np.float32
    np.testing.assert_allclose(y, ACTIVATIONS[activation](x.astype(float) @ w + bias), atol=1e-4)


@pytest.mark.parametrize(("dtype", "bias_type"), [("<f2", "f2"), (">f2", "f4")])
def test_fp16_files(tmp_path, dtype, bias_type):
    x, w, bias = random((7, 45), dtype), random((45, 37), dtype), random((37,), bias_type)
    y = layer(tmp_path, x=x, w=w, bias=bias)
    assert y.dtype == np.float16
    np.testing.assert_allclose(y, x.astype(float) @ w + bias, rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_files_as_a_framework_exports_them(tmp_path, version):
    """A Linear layer's weights are NxK, so their transpose is saved in Fortran order."""
    arrays = {"x": random((14, 45))[::2], "w": random((37, 45)).T, "bias": random((1, 37))}
    flags = save(tmp_path, **arrays)
    for name, array in arrays.items():
        with (tmp_path / f"{name}.npy").open("wb") as stream:
            np.lib.format.write_array(stream, array, version)
    run_quickly(*flags)
    expected = arrays["x"].astype(float) @ arrays["w"] + arrays["bias"]
    np.testing.assert_allclose(np.load(tmp_path / "y.npy"), expected, atol=1e-4)


@pytest.mark.parametrize("x_type", ["i1", "u1"])
def test_8_bit_files_give_exact_int32(tmp_path, x_type):
    x, w, bias = random((7, 45), x_type), random((45, 37), "i1"), random((37,), "i4")
    y = layer(tmp_path, "--activation", "relu", x=x, w=w, bias=bias)
    assert y.dtype == np.int32
    np.testing.assert_array_equal(y, np.maximum(x.astype(np.int64) @ w + bias, 0))


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    ("x_shape", "w_shape"),
    [
        ((3, 7, 45), (45, 37)),
        ((3, 7, 45), (3, 45, 37)),
        ((7, 45), (3, 45, 37)),
        ((1, 7, 45), (1, 45, 37)),
        ((0, 7, 45), (45, 37)),
        ((0, 45), (45, 37)),
        ((7, 45), (45, 0)),
        ((7, 0), (0, 37)),
    ],
)
def test_shapes_follow_numpy_matmul(tmp_path, x_shape, w_shape, order):
    x, w = (np.array(random(shape), order=order) for shape in (x_shape, w_shape))
    run(SAMPLE, *save(tmp_path, x=x, w=w))
    y, expected = np.load(tmp_path / "y.npy"), x.astype(float) @ w
    assert y.shape == expected.shape
    np.testing.assert_allclose(y, expected, atol=1e-4)


@pytest.mark.parametrize("batch", [1, 4])
def test_a_tuning_is_kept_for_later_runs(tmp_path, batch):
    flags = [*SMALL, "-m", 1, "--type", "i8", "--batch", batch]
    env = {"MALICL_SGEMM_TUNING": tmp_path / "tuning.txt"}
    assert not run_quickly(*flags, **env)["tuned"]
    run_quickly(*flags, "--tune", "--tune-seconds", 0.001, **env)
    assert run_quickly(*flags, "--tuning-file", env["MALICL_SGEMM_TUNING"])["tuned"]


X, W = random((4, 5)), random((5, 6))


@pytest.mark.parametrize(
    ("arrays", "flags", "status", "cause"),
    [
        ({"x": X.astype(float), "w": W}, [], 1, "float64"),
        ({"x": X, "w": W.astype("f2")}, [], 1, "holds float16 '<f2', not float32"),
        ({"x": X, "w": W.T}, [], 1, "X is 4x5, but W is 6x5; save W transposed"),
        ({"x": X[None, None], "w": W}, [], 1, "4-D"),
        ({"x": np.stack([X] * 2), "w": np.stack([W] * 3)}, [], 1, "X has 2, but W has 3"),
        ({"x": X, "w": W, "bias": W}, [], 1, "the bias has 5 rows"),
        ({"x": X, "w": W, "bias": X[0]}, [], 1, "5 values, but W has 6"),
        ({"x": X.astype("i1"), "w": W.astype("i1"), "bias": W[0]}, [], 1, "not int32"),
        ({"x": X.astype("i1"), "w": W.astype("i1")}, ["--activation", "gelu"], 2, "int32"),
        ({"x": np.ones((1, 33026), "u1"), "w": np.ones((33026, 1), "u1")}, [], 1, "overflow"),
        ({"x": X, "w": W}, ["--type", "f16"], 2, "holds float32"),
        ({"x": X, "w": W}, ["-k", 5], 2, "the files give the sizes"),
        ({"x": X}, [], 2, "go together"),
        ({}, ["--type", "i8", "--half-sums"], 2, "--type f16"),
        ({}, ["--activation", "tanh"], 2, "none, relu, relu6, gelu or silu"),
        ({}, ["-m", 10**9, "--batch", 10**9], 1, "limit"),
    ],
)
def test_a_refusal_names_its_cause_and_loses_nothing(tmp_path, arrays, flags, status, cause):
    (tmp_path / "y.npy").write_text("old")
    assert cause in run(SAMPLE, *save(tmp_path, **arrays), *flags, status=status).stderr
    assert (tmp_path / "y.npy").read_text() == "old"
