"""Frames to tensors, beside NumPy, and from there into a session."""

import malicl
import numpy as np
import pytest
from malicl import Crop, Frame, to_tensor
from small_models import assert_features, features, noise

RGB = noise(6, 10, 3, dtype="u1")
CHW = RGB.transpose(2, 0, 1)[None] / 255


def assert_tensor(tensor, expected, dtype=np.float32, tolerance=1e-5):
    got = np.asarray(tensor)
    assert (got.shape, got.dtype) == (tensor.shape, tensor.dtype) == (expected.shape, dtype)
    np.testing.assert_allclose(got, expected, atol=tolerance)


def test_any_array_is_a_frame(form):
    assert_tensor(to_tensor(form(RGB)), CHW)


def test_mean_and_std_are_in_the_order_of_rgb():
    mean, std = np.array([0.1, 0.2, 0.3]), np.array([0.5, 0.6, 0.7])
    tensor = to_tensor(RGB, colour="bgr", layout="nhwc", mean=mean, std=std)
    assert_tensor(tensor, ((RGB / 255 - mean) / std)[None, :, :, ::-1])


def test_crops_are_cut_turned_and_mapped_back():
    crops = [(1, 2, 4, 4), Crop((5, 0, 4, 4), quarter_turns=1), Crop((5, 0, 4, 4), mirror=True)]
    crops.append(Crop(warp=[[1, 0, -3], [0, 1, -1]]))
    tensor, right = to_tensor(RGB, (4, 4), crops=crops), CHW[0, :, :4, 5:9]
    expected = [
        CHW[0, :, 2:, 1:5],
        np.rot90(right, -1, (1, 2)),
        right[..., ::-1],
        CHW[0, :, 1:5, 3:7],
    ]
    assert_tensor(tensor, np.stack(expected))
    assert tensor.to_source([0, 0, 4, 4]).tolist() == [1, 2, 5, 6]
    assert tensor.to_source([[[1, 1]]], entry=-1).tolist() == [[[4, 2]]]
    assert tensor.to_source(np.empty((0, 4))).shape == (0, 4)
    with pytest.raises(IndexError):
        tensor.to_source([0, 0], entry=4)


def test_a_letterbox_is_padded():
    tensor = to_tensor(RGB, (10, 10), fit="letterbox", pad=51)
    assert_tensor(tensor, np.pad(CHW, [(0, 0), (0, 0), (2, 2), (0, 0)], constant_values=0.2))


def test_no_crops_give_an_empty_batch(session):
    assert_tensor(to_tensor(RGB, crops=[], session=session), CHW[:0])


def test_nv12_in_each_shape():
    planes = noise(9, 10, dtype="u1")
    planes[6:] = [100, 160] * 5
    luma, u, v = planes[:6] / 255, (100 - 128) / 255, (160 - 128) / 255
    rgb = np.stack([luma + 1.402 * v, luma - 0.344136 * u - 0.714136 * v, luma + 1.772 * u])
    padded = np.pad(np.insert(planes, [6, 6], 0, 0), [(0, 1), (0, 6)])
    for data, options in [
        (planes, {}),
        (planes.tobytes(), {"size": (10, 6)}),
        (bytearray(padded), {"size": (10, 6), "stride": 16, "rows": 8}),
        (padded, {"size": (10, 6), "stride": 16, "rows": 8}),
    ]:
        frame = Frame(data, "NV12", range="full", **options)
        assert (frame.size, frame.format) == ((10, 6), "nv12")
        assert_tensor(to_tensor(frame), rgb.clip(0, 1)[None], tolerance=2e-3)


def test_words_of_either_byte_order():
    words = noise(6, 10, dtype="u2")
    for data in words, words.astype(">u2"):
        assert_tensor(
            to_tensor(data, colour="grey", mean=0.5),
            words[None, None] / 65535 - 0.5,
            tolerance=1e-4,
        )


def test_a_tensor_goes_into_a_session_without_the_host(session, monkeypatch):
    data = malicl.empty(RGB.shape, np.uint8)
    data[...] = RGB
    plain, pixels = to_tensor(data), to_tensor(data, session=session)
    data[...] = 0
    assert_tensor(pixels, CHW)
    monkeypatch.delattr(malicl.Tensor, "__array__")
    for tensor in plain, pixels, plain:
        assert_features(session.run(None, {"images": tensor}), CHW)


def test_a_tensor_for_an_fp16_session_suits_any_other(session, model_path):
    half = malicl.InferenceSession(model_path, precision="f16")
    tensor = to_tensor(RGB, session=half)
    assert_tensor(tensor, CHW, tolerance=1e-3)
    for each in half, session:
        assert_features(each.run(None, {"images": tensor}), CHW, 1e-2)


def test_a_session_gives_its_size(model_path):
    own = malicl.InferenceSession(features("batch, 3, 3, 5"))
    tensor = to_tensor(RGB, session=own, crops=[(0, 0, 5, 3), (5, 3, 5, 3)])
    expected = np.concatenate([CHW[..., :3, :5], CHW[..., 3:, 5:]])
    assert_features(own.run(None, {"images": tensor}), expected)
    with pytest.raises(ValueError, match="images"):
        own.run(None, {"images": to_tensor(RGB)})


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Frame(RGB / 255), TypeError, "float64"),
        (lambda: Frame(RGB, "nv12"), ValueError, r"\(6, 10, 3\) is not a frame of nv12"),
        (lambda: Frame(RGB.reshape(6, 30), "rgb"), ValueError, "not a frame of rgb"),
        (lambda: Frame(RGB, size=(6, 10)), ValueError, "stride"),
        (lambda: Frame(RGB[:0]), ValueError, "size"),
        (lambda: Frame(RGB[None]), ValueError, "size"),
        (lambda: Frame(bytes(90), "nv12"), ValueError, "needs a size"),
        (lambda: Frame(bytes(89), "nv12", (10, 6)), ValueError, "90 bytes"),
        (lambda: Frame(bytes(91), "nv12", (10, 6)), ValueError, "90 bytes"),
        (lambda: Frame(bytes(90), "nv12", (10, 6), stride=2**62), malicl.Error, "plane"),
        (lambda: Frame(RGB, "mjpeg"), ValueError, "nv12"),
        (lambda: to_tensor(RGB, crops=[(0, 0, 0, 0)]), ValueError, "at least 1"),
        (lambda: to_tensor(RGB, crops=[(0.5, 0, 2, 2)]), TypeError, "integer"),
        (lambda: to_tensor(RGB, crops=[Crop(warp=np.eye(2))]), ValueError, "warp"),
        (lambda: to_tensor(RGB, (2**20, 1)), malicl.Error, "16384"),
        (lambda: to_tensor(RGB, fit="fill"), ValueError, "letterbox"),
        (lambda: to_tensor(RGB, dtype=float), ValueError, "float64"),
        (lambda: to_tensor(RGB, std=0), ValueError, "std"),
        (lambda: to_tensor(RGB, mean=[0, 1]), ValueError, "three"),
        (lambda: malicl.Camera("/dev/null"), malicl.Error, "/dev/null"),
    ],
)
def test_a_bad_frame_is_refused(call, error, words):
    with pytest.raises(error, match=words):
        call()
