"""sobel, fir_float and int64_atomics on random pictures, against NumPy."""

import fake_mali
import numpy as np
import pytest
from programs import run, run_json

Image = pytest.importorskip("PIL.Image")
SAMPLES = ["samples/sobel", "samples/fir_float", "samples/int64_atomics"]
SOBEL_X = np.array([[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]])

# One pixel, one row, one column, and then every length of tail, across and down.
SIZES = [(1, 1), (40, 1), (1, 19), *((width, width - 16) for width in range(33, 41))]


def correlate(picture, weights):
    padded = np.pad(picture.astype(float), 1, mode="edge")
    windows = np.lib.stride_tricks.sliding_window_view(padded, (3, 3))
    return (windows * weights).sum(axis=(2, 3))


def random_picture(path, size, below=256):
    picture = np.random.default_rng(size).integers(0, below, size[::-1], dtype=np.uint8)
    Image.fromarray(picture).save(path)
    return picture


@pytest.mark.parametrize("size", SIZES)
def test_sobel(tmp_path, size):
    picture = random_picture(tmp_path / "in.png", size, below=160)
    run("samples/sobel", "in.png", "--repeat", 1, cwd=tmp_path)
    strength = (abs(correlate(picture, SOBEL_X)) + abs(correlate(picture, SOBEL_X.T))) // 2
    assert np.array_equal(Image.open(tmp_path / "sobel.png"), np.minimum(strength, 255))


@pytest.mark.parametrize("size", SIZES)
def test_fir_float(tmp_path, size):
    picture = random_picture(tmp_path / "in.png", size)
    weights = np.random.default_rng(size).uniform(-0.3, 0.5, (3, 3))
    text = ",".join(map(str, weights.ravel()))
    run("samples/fir_float", "in.png", "--weights", text, "--repeat", 1, cwd=tmp_path)
    expected = correlate(picture, weights).clip(0, 255)
    assert abs(np.asarray(Image.open(tmp_path / "fir_float.png")) - expected).max() < 0.501


@pytest.mark.parametrize("size", [(1, 1), (1031, 517)])
def test_int64_atomics(tmp_path, size):
    picture = random_picture(tmp_path / "in.png", size).astype(np.int64)
    result = run_json("samples/int64_atomics", tmp_path / "in.png")
    assert (result["sum"], result["sum_of_squares"]) == (picture.sum(), (picture**2).sum())
    assert result["standard_deviation"] == pytest.approx(picture.std())


def test_both_sums_pass_32_bits(tmp_path):
    Image.new("L", (4200, 4100), 255).save(tmp_path / "white.png", compress_level=1)
    result = run_json("samples/int64_atomics", tmp_path / "white.png", "--repeat", 1)
    assert result["sum"] == 4200 * 4100 * 255 > 2**32
    assert result["sum_of_squares"] == result["sum"] * 255


def test_without_64_bit_atomics_the_status_is_77():
    extensions = "cl_khr_int64_extended_atomics"
    result, _ = fake_mali.run_on("g610", "samples/int64_atomics", extensions=extensions, status=77)
    assert "cl_khr_int64_base_atomics" in result.stderr


def test_a_colour_picture_is_read_as_its_luma(tmp_path):
    colours = np.random.default_rng(1).integers(0, 256, (17, 33, 3), dtype=np.uint8)
    Image.fromarray(colours).save(tmp_path / "in.bmp")
    run("samples/fir_float", "in.bmp", "--weights", "0,0,0,0,1,0,0,0,0", cwd=tmp_path)
    luma = colours @ [0.299, 0.587, 0.114]
    assert abs(np.asarray(Image.open(tmp_path / "fir_float.png")) - luma).max() <= 1


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_wrong_result_fails_and_is_not_written(tmp_path, sample):
    env = fake_mali.environment(startup="idle_kernels", extensions="cl_khr_int64_base_atomics")
    result = run_json(sample, "--size", "33x17", env=env, status=1, cwd=tmp_path)
    assert not result["verified"]
    assert any(words in result["error"] for words in ("pixel 0,0", "should be"))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("sample", SAMPLES)
def test_refusals(tmp_path, sample):
    assert "missing.png" in run(sample, "missing.png", status=1, cwd=tmp_path).stderr
    assert "--size" in run(sample, "in.png", "--size", "8x8", status=2, cwd=tmp_path).stderr
    assert "limit" in run(sample, "--size", "70000x70000", status=1, cwd=tmp_path).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("text", ["1,2,3", "1,2,3,4,5,6,7,8,9,10", "nan,2,3,4,5,6,7,8,9", ""])
def test_bad_weights(text):
    assert "nine numbers" in run("samples/fir_float", "--weights", text, status=2).stderr
