"""samples/sgemm as its users run it, against NumPy."""

import io
import itertools

import numpy as np
import pytest
from programs import run, run_json

SGEMM = "samples/sgemm"
QUICK = ("--repeat", 1)


def random(rows, cols, seed=0):
    return np.random.default_rng(seed).standard_normal((rows, cols)).astype(np.float32)


def save(folder, **arrays):
    """Saves the arrays, and returns the flags that name them."""
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)
    return [word for name in arrays for word in (f"--{name}", folder / f"{name}.npy")]


def test_defaults():
    result = run_json(SGEMM, *QUICK)
    assert (result["m"], result["n"], result["k"], result["verified"]) == (1024, 1024, 1024, True)
    assert result["gflops"] == pytest.approx(2 * 1024**3 / result["call_ms"] / 1e6)


def test_a_second_start_compiles_nothing(tmp_path):
    runs = [
        run_json(SGEMM, "--size", 9, "--kernel", "naive", env={"MALICL_CACHE_DIR": tmp_path})
        for _ in range(2)
    ]
    assert [result["programs_compiled"] for result in runs] == [1, 0]


def test_an_alpha_of_0_clears_c():
    assert run_json(SGEMM, "--size", 9, "--alpha", 0)["first_element"] == 0


def test_the_ladder():
    result = run_json(SGEMM, "-m", 35, "-n", 33, "-k", 31, "--kernel", "all", "--beta", 2, *QUICK)
    speeds = {step["kernel"]: step["gflops"] for step in result["kernels"]}
    assert list(speeds) == ["naive", "tile", "packed", "image", "local"]
    assert result["kernel"] == max(speeds, key=speeds.get)


@pytest.mark.parametrize("orders", itertools.product("CF", repeat=3))
@pytest.mark.parametrize("flags", [(), ("--trans-a", "--trans-b")])
def test_files_in_any_order(tmp_path, orders, flags):
    a, b, c = random(37, 23, 1), random(23, 41, 2), random(37, 41, 3)
    stored = (a.T, b.T, c) if flags else (a, b, c)
    files = save(tmp_path, **{n: np.array(x, order=o) for n, x, o in zip("abc", stored, orders)})
    run(SGEMM, *files, *flags, "--alpha", 0.5, "--beta", -2, "-o", tmp_path / "c.npy")
    result = np.load(tmp_path / "c.npy")
    assert result.dtype == np.float32
    np.testing.assert_allclose(result, 0.5 * a.astype(float) @ b - 2.0 * c, atol=1e-4)


@pytest.mark.parametrize(("m", "n", "k"), [(0, 3, 2), (3, 0, 2), (3, 2, 0), (1, 1, 1)])
def test_empty_and_single(tmp_path, m, n, k):
    a, b = random(m, k), random(k, n)
    run(SGEMM, *save(tmp_path, a=a, b=b), "--kernel", "packed", "-o", tmp_path / "out.npy")
    assert np.load(tmp_path / "out.npy").shape == (m, n)
    np.testing.assert_allclose(np.load(tmp_path / "out.npy"), a @ b, rtol=1e-6)


def test_nan_spreads_from_a_but_not_from_an_unused_c(tmp_path):
    a, b = random(20, 20), random(20, 20)
    a[3, 4], a[5, 6] = np.nan, np.inf
    files = save(tmp_path, a=a, b=b, c=np.full((20, 20), np.nan, np.float32))
    assert "not used" in run(SGEMM, *files, "-o", tmp_path / "out.npy").stderr
    np.testing.assert_allclose(np.load(tmp_path / "out.npy"), a.astype(float) @ b, atol=1e-4)


@pytest.mark.parametrize(("version", "dtype"), [((2, 0), "<f4"), ((3, 0), "<f4"), ((1, 0), ">f4")])
def test_other_npy_forms(tmp_path, version, dtype):
    a = random(20, 20)
    with (tmp_path / "a.npy").open("wb") as stream:
        np.lib.format.write_array(stream, a.astype(dtype), version)
    run(SGEMM, "--a", tmp_path / "a.npy", "--b", tmp_path / "a.npy", "-o", tmp_path / "out.npy")
    np.testing.assert_allclose(np.load(tmp_path / "out.npy"), a.astype(float) @ a, atol=1e-4)


def saved(array, function=np.save):
    stream = io.BytesIO()
    function(stream, array)
    return stream.getvalue()


BAD_FILES = {
    "float64": saved(np.zeros((4, 4))),
    "'<i4'": saved(np.zeros((4, 4), np.int32)),
    "records": saved(np.zeros((4, 4), [("x", "f4")])),
    "1-D": saved(np.zeros(4, np.float32)),
    "3-D": saved(np.zeros((4, 4, 4), np.float32)),
    "cannot hold 4x4": saved(random(4, 4))[:-1],
    "cannot hold 99999999999x4": saved(random(4, 4)).replace(
        b"(4, 4), }" + b" " * 10, b"(99999999999, 4), }"
    ),
    "cut short in its header": saved(random(4, 4))[:40],
    ".npz": saved(random(4, 4), np.savez),
    "not a .npy file": b"1,2\n3,4\n",
    "A is 4x5, but B is 4x4": saved(random(4, 5)),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_named_and_nothing_is_lost(tmp_path, cause):
    files = save(tmp_path, a=random(4, 4), b=random(4, 4))
    (tmp_path / "a.npy").write_bytes(BAD_FILES[cause])
    (tmp_path / "out.npy").write_text("old")
    assert cause in run(SGEMM, *files, "-o", tmp_path / "out.npy", status=1).stderr
    assert (tmp_path / "out.npy").read_text() == "old"


@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        (("--size", 10**6), 1, "past the device's limit"),
        (("--size", 20, "-o", "/dev/full"), 1, "No space left"),
        (("--a", "absent.npy", "--b", "absent.npy"), 1, "cannot open absent.npy"),
        (("--a", "a.npy"), 2, "go together"),
        (("--a", "a.npy", "--b", "b.npy", "--beta", 1), 2, "add --c"),
        (("--a", "a.npy", "--b", "b.npy", "-k", 3), 2, "the files give the sizes"),
        (("--kernel", "fast"), 2, 'no kernel "fast"'),
        (("--size", 9, "--tune-seconds", 5), 2, "needs --tune"),
        (("--tune", "--tune-seconds", 0), 2, "above 0"),
        (("--size", -1), 2, "whole number"),
        (("--alpha", "1e99"), 2, "out of range"),
    ],
)
def test_refusals(args, status, cause):
    assert cause in run(SGEMM, *args, status=status).stderr
