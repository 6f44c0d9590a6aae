"""What each flag and each kind of input of frame_to_tensor gives."""

import io
import json

import numpy as np
import pytest
from clips import (
    CENTRE,
    LEFT,
    SAMPLE,
    TOP_LEFT,
    assert_levels,
    convert,
    padded,
    random_frames,
    to_rgb,
    y4m,
)
from programs import run

FRAMES = random_frames(3, 13, 7)
RGB = np.array([to_rgb(frame) for frame in FRAMES])


@pytest.mark.parametrize(
    "tags, options, expected",
    [
        ("", [], {"siting": CENTRE}),
        ("", ["--siting", "left", "--matrix", "240m"], {"matrix": "240m"}),
        ("C420jpeg XYSCSS=420JPEG XCOLORRANGE=FULL", [], {"siting": CENTRE, "full": True}),
        ("C420 XCOLORRANGE=FULL", ["--range", "limited"], {"siting": CENTRE}),
        ("XYSCSS=420PALDV", ["--matrix", 2020], {"siting": TOP_LEFT, "matrix": 2020}),
        ("C420mpeg2", ["--range", "full", "--matrix", 709], {"full": True, "matrix": 709}),
    ],
)
def test_the_header_sets_the_colour_unless_a_flag_does(tmp_path, tags, options, expected):
    tensor, report = convert(tmp_path, y4m(FRAMES, tags, b"FRAME Ip XNOTE=1\n"), *options)
    assert tensor.dtype == np.float32 and report["frames"] == 3 and report["verified"]
    assert_levels(255 * tensor, [to_rgb(frame, **{"siting": LEFT, **expected}) for frame in FRAMES])
    assert (
        report["frames_per_second"] > 0 and 0 < report["latency_ms"] <= report["worst_latency_ms"]
    )


@pytest.mark.parametrize("tag, black, span", [("", 0, 255), ("XCOLORRANGE=LIMITED", 16, 219)])
def test_grey_has_the_full_range_unless_the_header_limits_it(tmp_path, tag, black, span):
    ramp = np.arange(256, dtype=np.uint8).reshape(16, 16)
    tensor, _ = convert(tmp_path, y4m([(ramp,)], f"Cmono {tag}"))
    assert_levels(tensor[0, 0] * 255, 255 * np.clip((ramp - float(black)) / span, 0, 1))


@pytest.mark.parametrize(
    "size, tag, matrix",
    [
        ((1279, 2), "", 601),
        ((1280, 2), "", 709),
        ((2, 719), "", 601),
        ((2, 720), "", 709),
        ((2, 720), "XCOLORRANGE=FULL", 601),
    ],
)
def test_a_guess_at_the_matrix_is_said_once(tmp_path, size, tag, matrix):
    frames = random_frames(2, *size)
    (tmp_path / "in").write_bytes(y4m(frames, f"C420mpeg2 {tag}"))
    corner = ["--crop", "0,0,2,2", "--size", "2x2", "-o", tmp_path / "out.npy", "--json"]
    result = run(SAMPLE, tmp_path / "in", *corner)
    expected = [to_rgb(frame, matrix, full=bool(tag))[:, :2, :2] for frame in frames]
    assert_levels(255 * np.load(tmp_path / "out.npy"), expected)
    assert result.stderr.count("--matrix") == 1 and f"BT.{matrix}" in result.stderr
    report = json.loads(result.stdout)
    assert [report[key] for key in ("matrix", "range", "siting")] == [
        str(matrix),
        "full" if tag else "limited",
        "left",
    ]


@pytest.mark.parametrize("tag, said", [("Ip", False), ("It", True), ("Ib", True), ("Im", True)])
def test_interlacing_is_said(tmp_path, tag, said):
    (tmp_path / "in").write_bytes(y4m(FRAMES).replace(b"Ip", tag.encode(), 1))
    errors = run(SAMPLE, tmp_path / "in", "--matrix", 601, "--repeat", 1).stderr
    assert errors.count("is interlaced") == said and "--matrix" not in errors


def test_a_jpeg_name_means_jpegs_colours(tmp_path):
    data = b"".join(plane.tobytes() for plane in FRAMES[0])
    tensor = convert(tmp_path, data, "--format", "yuvj420p", "--input-size", "13x7")[0]
    assert_levels(255 * tensor[0], to_rgb(FRAMES[0], full=True, siting=CENTRE))


def test_planes_may_lie_anywhere(tmp_path):
    """V and U share their rows, and come before Y."""
    data = b"".join(
        padded(np.hstack([v, u]), 15, 4) + b"gap" + padded(y, 17, 7) + b"end" for y, u, v in FRAMES
    )
    planes = ["--plane", "63,17", "--plane", "7,15", "--plane", "0,15", "--frame-size", 185]
    tensor = convert(tmp_path, data, "--format", "YU12", "--input-size", "13x7", *planes)[0]
    assert_levels(255 * tensor, RGB)


def test_gstreamers_strides_are_refused_with_the_flags_that_read_them(tmp_path):
    data = b"".join(padded(y, 16, 8) + padded(u, 8, 4) + padded(v, 8, 4) for y, u, v in FRAMES)
    raw = ["--format", "I420", "--input-size", "13x7"]
    (tmp_path / "in").write_bytes(data)
    refusal = run(SAMPLE, tmp_path / "in", *raw, "-o", "-", status=1)
    flags = refusal.stderr.partition("these flags read:")[2].splitlines()[0].split()
    assert refusal.stdout == ""
    assert_levels(255 * convert(tmp_path, data, *raw, *flags)[0], RGB)


@pytest.mark.parametrize(
    "kind, mode", [("PNG", "RGBA"), ("PNG", "L"), ("JPEG", "RGB"), ("BMP", "RGB")]
)
def test_a_picture_is_one_frame(tmp_path, kind, mode):
    image = pytest.importorskip("PIL.Image")
    pixels = np.random.default_rng(3).integers(0, 256, (7, 13, 4), np.uint8)
    image.fromarray(pixels).convert(mode).save(file := io.BytesIO(), kind)
    tensor, report = convert(tmp_path, file.getvalue())
    assert_levels(255 * tensor, [np.asarray(image.open(file).convert("RGB")).transpose(2, 0, 1)])
    assert report["matrix"] == "none"


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_a_picture_is_not_read_as_raw_frames(tmp_path, kind):
    pytest.importorskip("PIL.Image").new("RGB", (8, 8)).save(tmp_path / "in", kind)
    result = run(SAMPLE, tmp_path / "in", "--format", "rgb", "--input-size", "4x4", status=2)
    assert f"is a {kind} picture" in result.stderr


@pytest.mark.parametrize(("count", "index", "said"), [(1, b"", 0), (2, b"", 1), (2, b"MPF\0", 0)])
def test_mjpeg_does_not_pass_for_one_picture_in_silence(tmp_path, count, index, said):
    pytest.importorskip("PIL.Image").new("RGB", (8, 8)).save(file := io.BytesIO(), "JPEG")
    segment = b"\xff\xe2\0" + bytes([2 + len(index)]) + index
    (tmp_path / "in").write_bytes((b"\xff\xd8" + segment + file.getvalue()[2:]) * count)
    assert run(SAMPLE, tmp_path / "in").stderr.count("ffmpeg -f mjpeg") == said


def semi_planar(frames, stride, rows, shift=0):
    return b"".join(
        padded(y << shift, stride, rows) + padded(np.dstack([u, v]) << shift, stride, rows // 2)
        for y, u, v in frames
    )


@pytest.mark.parametrize("name, bits, stride", [("nv12", 8, 43), ("p010", 10, 90)])
def test_raw_frames_with_padding(tmp_path, name, bits, stride):
    frames = random_frames(3, 13, 7, bits=bits)
    data = semi_planar(frames, stride, 10, shift=0 if bits == 8 else 6)
    layout = ["--format", name, "--input-size", "13x7", "--stride", stride, "--rows", 10]
    assert_levels(255 * convert(tmp_path, data, *layout)[0], [to_rgb(f, bits=bits) for f in frames])


def test_crops_come_frame_by_frame(tmp_path):
    crops = ["--crop", "3,1,5,3", "--crop", "8,4,5,3", "--size", "5x3", "--in-flight", 3]
    tensor, report = convert(tmp_path, y4m(FRAMES), *crops)
    expected = [part for rgb in RGB for part in (rgb[:, 1:4, 3:8], rgb[:, 4:, 8:])]
    assert_levels(255 * tensor, expected)
    assert report["tensor"] == "6x3x3x5 float32"


def test_a_letterbox_is_padded_with_114_and_a_crop_is_centred(tmp_path):
    boxed = convert(tmp_path, y4m(FRAMES), "--size", "13x12", "--fit", "letterbox")[0]
    assert_levels(255 * boxed, np.pad(RGB, [(0, 0), (0, 0), (2, 3), (0, 0)], constant_values=114))
    cut = convert(tmp_path, y4m(FRAMES), "--size", "7x7", "--fit", "crop")[0]
    assert_levels(255 * cut, RGB[..., 3:10])
    corner = convert(tmp_path, y4m(FRAMES), "--size", "13x12", "--fit", "top-left")[0]
    assert_levels(255 * corner, np.pad(RGB, [(0, 0), (0, 0), (0, 5), (0, 0)], constant_values=114))


def test_a_crop_is_padded_past_the_frames_edge(tmp_path):
    crops = ["--crop", "-3,-2,9,12", "--crop", "8,1,9,12", "--crop", "13,0,9,12", "--size", "9x12"]
    wide = np.pad(RGB[0], [(0, 0), (2, 9), (3, 9)], constant_values=114)
    tensor = convert(tmp_path, y4m(FRAMES), *crops, "--frames", 1)[0]
    assert_levels(255 * tensor, [wide[:, :12, :9], wide[:, 3:15, 11:20], wide[:, 2:14, 16:]])


@pytest.mark.parametrize(
    "shape, rows", [("4:3", 8), ("1:1", 11), ("0:0", 11), ("8000000:3000000", 4)]
)
def test_a_letterbox_keeps_the_shape_of_the_pixels(tmp_path, shape, rows):
    data = y4m([(np.full((8, 12), 255, np.uint8),)], "Cmono").replace(b"A1:1", f"A{shape}".encode())
    tensor = convert(tmp_path, data, "--size", "16x16", "--fit", "letterbox")[0]
    assert (tensor[0, 0] > 0.99).sum(axis=0).tolist() == [rows] * 16


@pytest.mark.parametrize("matrix", ["0,1,2,1,0,0,0,0,1", "0,1,2,1,0,0"])
def test_a_warp_goes_from_the_frame_to_the_tensor(tmp_path, matrix):
    tensor = convert(tmp_path, y4m(FRAMES), "--warp", matrix, "--size", "9x13")[0]
    turned = np.pad(RGB.swapaxes(2, 3), [(0, 0), (0, 0), (0, 0), (2, 0)], constant_values=114)
    assert_levels(255 * tensor, turned)


def test_the_filters(tmp_path):
    grey = np.random.default_rng(2).integers(0, 256, (1, 18), dtype=np.uint8)
    layout = ["--format", "grey", "--input-size", "18x1", "--size", "3x1", "--filter"]
    tent = np.maximum(1 - abs(np.arange(18) - np.array([[2.5], [8.5], [14.5]])) / 6, 0)
    for name, expected in [
        ("nearest", grey[0, 3::6]),
        ("bilinear", grey[0, 2::6] / 2 + grey[0, 3::6] / 2),
        ("antialiased", tent @ grey[0] / tent.sum(1)),
    ]:
        assert_levels(255 * convert(tmp_path, grey.tobytes(), *layout, name)[0][0, 0, 0], expected)


MEAN, STD = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.324, 0.125])
NORMALISED = ["--mean", ",".join(map(str, MEAN)), "--std", ",".join(map(str, STD))]
HALVES = ["--type", "f16", "--layout", "nhwc", "--bgr", *NORMALISED]


def test_types_layouts_and_normalisation(tmp_path):
    halves = convert(tmp_path, y4m(FRAMES), *HALVES)[0]
    assert halves.dtype == np.float16
    assert_levels(255 * (halves[..., ::-1] * STD + MEAN), RGB.transpose(0, 2, 3, 1))
    levels = convert(tmp_path, y4m(FRAMES), "--type", "u8")[0]
    assert levels.dtype == np.uint8
    assert_levels(levels, RGB)


@pytest.mark.parametrize("options", [NORMALISED, HALVES, ["--type", "u8"]])
def test_a_picture_holds_the_first_entry_in_true_colours(tmp_path, options):
    image = pytest.importorskip("PIL.Image")
    (tmp_path / "in").write_bytes(y4m(FRAMES))
    run(SAMPLE, tmp_path / "in", "-o", tmp_path / "out.png", *options)
    assert_levels(np.asarray(image.open(tmp_path / "out.png")), RGB[0].transpose(1, 2, 0))
