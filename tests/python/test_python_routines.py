"""matmul beside NumPy, and resize beside Pillow."""

import malicl
import numpy as np
import pytest
from small_models import noise

Image = pytest.importorskip("PIL.Image", reason="install python3-pil")


def assert_product(got, a, b, dtype=np.float32, tolerance=1e-5):
    expected = np.matmul(a.astype(float), b.astype(float))
    assert (type(got) is np.ndarray, got.shape, got.dtype) == (
        expected.ndim > 0,
        expected.shape,
        dtype,
    )
    np.testing.assert_allclose(got, expected, rtol=tolerance, atol=tolerance)


def test_random_shapes_fit_or_fail_as_in_numpy():
    random, fitted = np.random.default_rng(5), 0
    for _ in range(600):
        a, b = (noise(*random.choice([0, 1, 1, 3, 3, 3], random.integers(5))) for _ in "ab")
        try:
            np.matmul(a, b)
        except ValueError:
            with pytest.raises(ValueError, match="cannot multiply the shapes"):
                malicl.matmul(a, b)
        else:
            assert_product(malicl.matmul(a, b), a, b)
            fitted += 1
    assert 100 < fitted < 500


def test_matmul_takes_any_array(form):
    a, b = noise(2, 3, 5), noise(2, 5, 4)
    for x, y in (a, b), (a, b[0]), (a[0], b):
        assert_product(malicl.matmul(form(x), form(y)), x, y)


@pytest.mark.parametrize(
    ("first", "second", "result", "tolerance"),
    [
        ("f2", "f2", "f2", 1e-3),
        ("f2", "f4", "f4", 1e-5),
        ("i1", "f4", "f4", 1e-4),
        ("i1", "i1", "i4", 0),
        ("u1", "i1", "i4", 0),
    ],
)
def test_matmul_in_each_type(first, second, result, tolerance):
    a, b = noise(3, 13, dtype=first), noise(13, 5, dtype=second)
    assert_product(malicl.matmul(a, b), a, b, result, tolerance)


def test_matmul_refuses_other_types_and_huge_sizes():
    with pytest.raises(TypeError, match="not float64"):
        malicl.matmul(np.eye(2), np.eye(2))
    long = np.broadcast_to(np.float32(1), 2**45)
    with pytest.raises(malicl.Error, match="limit"):
        malicl.matmul(long, long)


@pytest.mark.parametrize("make", [np.empty, malicl.empty])
def test_a_product_can_replace_its_operands(make):
    a = make((3, 3), np.float32)
    a[...] = before = noise(3, 3)
    assert malicl.matmul(a, a, out=a) is a
    assert_product(a, before, before)


def assert_like_pillow(got, picture, size, filter="bilinear"):
    expected = np.asarray(Image.fromarray(picture).resize(size, getattr(Image, filter.upper())))
    assert (got.shape, got.dtype) == (expected.shape, np.uint8)
    assert np.abs(got.astype(int) - expected).max() <= 1


def test_resize_takes_any_array_and_size(form):
    for picture, size in (
        (noise(23, 31, 3, dtype="u1"), (13, 9)),
        (noise(5, 7, 3, dtype="u1"), (9, 11)),
    ):
        assert_like_pillow(malicl.resize(form(picture), size), picture, size)


def test_resize_of_grey_into_mapped_memory():
    picture, out = noise(23, 31, dtype="u1"), malicl.empty((9, 13), np.uint8)
    assert malicl.resize(picture, (13, 9), "lanczos", out=out) is out
    assert_like_pillow(out, picture, (13, 9), "lanczos")


@pytest.mark.parametrize(
    ("shape", "dtype", "arguments", "error", "words"),
    [
        ((4, 4), "f4", [(2, 2)], TypeError, "uint8"),
        ((4, 0), "u1", [(2, 2)], ValueError, "shape"),
        ((4,), "u1", [(2, 2)], ValueError, "shape"),
        ((4, 4, 5), "u1", [(2, 2)], ValueError, "channels"),
        ((4, 4), "u1", [(2, 0)], ValueError, "at least 1"),
        ((4, 4), "u1", [(2.5, 2)], TypeError, "integer"),
        ((4, 4), "u1", [(2**21, 1)], malicl.Error, "2097152"),
        ((4, 4), "u1", [(2, 2), "best"], ValueError, "lanczos"),
    ],
)
def test_a_bad_resize_is_refused(shape, dtype, arguments, error, words):
    with pytest.raises(error, match=words):
        malicl.resize(np.zeros(shape, dtype), *arguments)
