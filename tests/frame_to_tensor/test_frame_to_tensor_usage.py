"""frame_to_tensor with no arguments, with wrong ones, and on the fake Mali."""

import json

import fake_mali
import numpy as np
import pytest
from clips import SAMPLE, assert_levels, padded, random_frames, y4m
from programs import run

FRAMES = random_frames(3, 37, 21)
# To store a program in the cache, PoCL must compile all of its kernels.
UNCACHED = {"MALICL_NO_CACHE": 1}


def test_no_arguments_give_a_picture_and_compiling_prints_nothing(tmp_path):
    image = pytest.importorskip("PIL.Image")
    result = run(SAMPLE, "--json", cwd=tmp_path, env={**UNCACHED, "POCL_CACHE_DIR": tmp_path})
    report = json.loads(result.stdout)
    assert result.stderr == ""
    picture = np.asarray(image.open(tmp_path / "frame_to_tensor.png"))
    assert report["verified"] and report["frames"] == 60 and picture.shape == (224, 920, 3)
    assert (picture[:49, :224] == 114).all()  # the letterbox's top
    bars = picture[140:190, 696 + 28 : 696 + 50].astype(int)  # the straightened sign's red bar
    assert np.abs(bars - [230, 51, 51]).max() <= 3


@pytest.mark.parametrize("profile, way", [("g610", "images"), ("mesa", "buffers")])
def test_on_a_mali_a_long_stream_is_never_copied(tmp_path, profile, way):
    frames = random_frames(1, 61, 9)[0][0], random_frames(1, 61, 9, seed=2)[0][0]
    (tmp_path / "in").write_bytes(b"".join(padded(frame, 64, 9) for frame in frames) * 20)
    layout = ["--format", "grey", "--input-size", "61x9", "--stride", 64, "--repeat", 1]
    layout += ["--type", "u8"]
    out = tmp_path / "out.npy"
    result, seen = fake_mali.run_on(
        profile, SAMPLE, tmp_path / "in", *layout, "-o", out, env=UNCACHED
    )
    assert_levels(np.load(out)[:, 1], frames * 20)
    assert f"read through:        {way}" in result.stdout
    assert (seen["copied_bytes"], seen["misuses"], seen["live_objects"]) == (0, 0, 0)


@pytest.mark.parametrize(
    "options, message",
    [
        ("--format nv13 --input-size 4x4", "one of the formats nv12"),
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
        ("--crop -16385,0,4,4", "whole pixels"),
        ("--warp 1,0,0,0,1,0,0", "6 or 9 numbers"),
        ("--plane 0,64", "need --format"),
        ("--frame-size 64", "need --format"),
        ("--format nv12 --input-size 8x8 --plane 0", "OFFSET,STRIDE"),
        ("--format nv12 --input-size 8x8 --plane 0,8 --stride 8", "takes the place of"),
        ("--format nv12 --input-size 8x8 --plane 0,8 --plane 63,8", "overlaps the Y plane"),
        ("--format nv12 --input-size 8x8 --frame-size 95", "UV plane does not fit"),
        ("--format yuyv --input-size 8x8 --plane 0,16 --plane 128,8", "yuyv has only 1"),
        ("--format BGRx --input-size 8x8 --matrix 709", "no --matrix or --siting"),
        ("--format gray --input-size 8x8 --siting left", "no --matrix or --siting"),
        ("--warp 1,1,0,1,1,0,0,0,1", "no inverse"),
        ("--warp 1,0,0,0,1,0,0,0,1 --fit crop", "cannot go with --fit"),
        ("--std 1,0,1", "at least"),
        ("--mean 1,nan,1", "or three"),
        ("--mean 123,116,103", "divide yours by 255"),
        ("--std 58.4", "divide yours by 255"),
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
