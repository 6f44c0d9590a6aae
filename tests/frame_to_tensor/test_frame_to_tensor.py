"""What each flag and each kind of input of frame_to_tensor gives."""

import fake_mali
import numpy as np
import pytest
from clips import CENTRE, LEFT, SAMPLE, TOP_LEFT, assert_levels, convert, random_frames, to_rgb, y4m
from programs import run, run_json

FRAMES = random_frames(3, 37, 21)
RGB = np.array([to_rgb(frame) for frame in FRAMES])


@pytest.mark.parametrize(
    "tags, options, expected",
    [
        ("", [], {}),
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


@pytest.mark.parametrize("rows, matrix", [(719, 601), (720, 709)])
def test_the_matrix_goes_by_the_height(tmp_path, rows, matrix):
    frames = random_frames(1, 5, rows)
    assert_levels(255 * convert(tmp_path, y4m(frames))[0], [to_rgb(frames[0], matrix)])


def padded(plane, stride, rows):
    data = plane.reshape(len(plane), -1).view(np.uint8)
    room = [(0, rows - len(data)), (0, stride - data.shape[1])]
    return np.pad(data, room, constant_values=0xA5).tobytes()


def semi_planar(frames, stride, rows, shift=0):
    return b"".join(
        padded(y << shift, stride, rows) + padded(np.dstack([u, v]) << shift, stride, rows // 2)
        for y, u, v in frames
    )


@pytest.mark.parametrize("name, bits, stride", [("nv12", 8, 43), ("p010", 10, 90)])
def test_raw_frames_with_padding(tmp_path, name, bits, stride):
    frames = random_frames(3, 37, 21, bits=bits)
    data = semi_planar(frames, stride, 24, shift=0 if bits == 8 else 6)
    layout = ["--format", name, "--input-size", "37x21", "--stride", stride, "--rows", 24]
    assert_levels(255 * convert(tmp_path, data, *layout)[0], [to_rgb(f, bits=bits) for f in frames])


def test_crops_come_frame_by_frame(tmp_path):
    crops = ["--crop", "3,1,9,7", "--crop", "28,14,9,7", "--size", "9x7", "--in-flight", 3]
    tensor, report = convert(tmp_path, y4m(FRAMES), *crops)
    expected = [part for rgb in RGB for part in (rgb[:, 1:8, 3:12], rgb[:, 14:, 28:])]
    assert_levels(255 * tensor, expected)
    assert report["tensor"] == "6x3x7x9 float32"


def test_a_letterbox_is_padded_with_114_and_a_crop_is_centred(tmp_path):
    boxed = convert(tmp_path, y4m(FRAMES), "--size", "37x26", "--fit", "letterbox")[0]
    assert_levels(255 * boxed, np.pad(RGB, [(0, 0), (0, 0), (2, 3), (0, 0)], constant_values=114))
    cut = convert(tmp_path, y4m(FRAMES), "--size", "21x21", "--fit", "crop")[0]
    assert_levels(255 * cut, RGB[..., 8:29])


def test_a_warp_goes_from_the_frame_to_the_tensor(tmp_path):
    tensor = convert(tmp_path, y4m(FRAMES), "--warp", "0,1,2,1,0,0,0,0,1", "--size", "23x37")[0]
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


def test_no_arguments_give_a_picture(tmp_path):
    image = pytest.importorskip("PIL.Image")
    report = run_json(SAMPLE, cwd=tmp_path)
    picture = np.asarray(image.open(tmp_path / "frame_to_tensor.png"))
    assert report["verified"] and report["frames"] == 60 and picture.shape == (224, 920, 3)
    assert (picture[:49, :224] == 114).all()  # the letterbox's top
    bars = picture[140:190, 696 + 28 : 696 + 50].astype(int)  # the straightened sign's red bar
    assert np.abs(bars - [230, 51, 51]).max() <= 3


@pytest.mark.parametrize(
    "profile, method, way",
    [
        ("g610", "bilinear", "images"),
        ("g610", "antialiased", "buffers"),
        ("mesa", "bilinear", "buffers"),
    ],
)
def test_on_a_mali_a_long_stream_is_never_copied(tmp_path, profile, method, way):
    frames = random_frames(1, 61, 9)[0][0], random_frames(1, 61, 9, seed=2)[0][0]
    (tmp_path / "in").write_bytes(b"".join(padded(frame, 64, 9) for frame in frames) * 20)
    layout = ["--format", "grey", "--input-size", "61x9", "--stride", 64, "--repeat", 1]
    layout += ["--filter", method]
    out = tmp_path / "out.npy"
    result, seen = fake_mali.run_on(profile, SAMPLE, tmp_path / "in", *layout, "-o", out)
    assert_levels(255 * np.load(out)[:, 1], frames * 20)
    assert f"read through:        {way}" in result.stdout
    assert (seen["copied_bytes"], seen["misuses"], seen["live_objects"]) == (0, 0, 0)


@pytest.mark.parametrize(
    "options, message",
    [
        ("--format nv13 --input-size 4x4", "one of nv12"),
        ("--format nv12", "needs --input-size"),
        ("--input-size 4x4", "needs --format"),
        ("--stride 64", "need --format"),
        ("--format nv12 --input-size 37x21", "is y4m"),
        ("--format nv12 --input-size 8x8 --stride 7", "stride of 7"),
        ("--format nv12 --input-size 8x8 --rows 7", "7 rows"),
        ("--format nv12 --input-size 99999x8", "limit"),
        ("--size 99999x8", "at most 16384"),
        ("--crop 0,0,0,0", "W and H from 1"),
        ("--crop 0.5,0,4,4", "whole pixels"),
        ("--crop -1,0,4,4", "whole pixels"),
        ("--crop 30,0,8,4", "outside the frame of 37x21"),
        ("--warp 1,0,0,0,1,0", "9 numbers"),
        ("--warp 1,1,0,1,1,0,0,0,1", "no inverse"),
        ("--warp 1,0,0,0,1,0,0,0,1 --fit crop", "cannot go with --fit"),
        ("--std 1,0,1", "at least"),
        ("--mean 1,nan,1", "3 numbers"),
        ("--type f16 --std 1,1e-5,1", "too large for f16"),
        ("--type u8 --mean 0,0,0", "need --type f32"),
        ("--type u8 --std 2,2,2", "need --type f32"),
        ("--in-flight 65", "at most 64"),
        ("-o out.txt", "OUT.npy"),
    ],
)
def test_bad_usage_is_named(tmp_path, options, message):
    (tmp_path / "in").write_bytes(y4m(FRAMES))
    assert message in run(SAMPLE, "in", *options.split(), status=2, cwd=tmp_path).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_compiling_prints_nothing(tmp_path):
    cold = {"XDG_CACHE_HOME": tmp_path, "MALICL_CACHE_DIR": tmp_path, "POCL_CACHE_DIR": tmp_path}
    (tmp_path / "in").write_bytes(y4m(FRAMES))
    assert run(SAMPLE, tmp_path / "in", "--size", "9x7", env=cold).stderr == ""
