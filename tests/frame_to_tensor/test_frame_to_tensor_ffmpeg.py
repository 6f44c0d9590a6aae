"""frame_to_tensor reads what ffmpeg writes."""

import io
import re
import shutil

import numpy as np
import pytest
from clips import (
    CENTRE,
    LEFT,
    SAMPLE,
    TOP_LEFT,
    assert_levels,
    convert,
    ffmpeg,
    random_frames,
    to_rgb,
)
from programs import SOURCE, run

pytestmark = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="install ffmpeg")


def raw_input(name, width, height):
    return ["-f", "rawvideo", "-pix_fmt", name, "-s", f"{width}x{height}", "-i", "-"]


def through_ffmpeg(frames, name, *options):
    data = b"".join(plane.tobytes() for frame in frames for plane in frame)
    source = raw_input(name, *frames[0][0].shape[::-1])
    return ffmpeg(*source, *options, "-strict", -1, "-f", "yuv4mpegpipe", "-", data=data)


@pytest.mark.parametrize(
    "name, shared, options, expected",
    [
        ("yuv420p", (2, 2), ["-chroma_sample_location", "left"], {"siting": LEFT}),
        ("yuv420p", (2, 2), ["-chroma_sample_location", "topleft"], {"siting": TOP_LEFT}),
        ("yuvj420p", (2, 2), [], {"siting": CENTRE, "full": True}),
        ("yuv422p", (2, 1), [], {}),
        ("yuv411p", (4, 1), [], {}),
        ("yuv444p", (1, 1), ["-color_range", "pc"], {"full": True}),
        ("yuv420p10le", (2, 2), [], {"bits": 10}),
        ("yuv422p12le", (2, 1), [], {"bits": 12}),
        ("yuv444p16le", (1, 1), [], {"bits": 16}),
    ],
)
def test_each_colour_space(tmp_path, name, shared, options, expected):
    bits = expected.get("bits", 8)
    frames = random_frames(2, 15 if bits == 8 else 14, 7, shared, bits)
    tensor = convert(tmp_path, through_ffmpeg(frames, name, *options))[0]
    assert_levels(255 * tensor, [to_rgb(frame, **expected) for frame in frames])


@pytest.mark.parametrize("name, bits", [("gray", 8), ("gray12le", 12), ("gray16le", 16)])
def test_grey(tmp_path, name, bits):
    frames = [frame[:1] for frame in random_frames(2, 15, 7, bits=bits)]
    tensor = convert(tmp_path, through_ffmpeg(frames, name, "-color_range", "pc"))[0]
    assert_levels(255 * tensor, np.repeat(frames, 3, axis=1) / (2**bits - 1) * 255)


def test_at_an_odd_size_chroma_lies_where_the_codec_put_it(tmp_path):
    """FFmpeg's scaler stretches 8 chroma samples over 15 columns. In JPEG they cover 16."""
    image = pytest.importorskip("PIL.Image", reason="install python3-pil")
    pixels = (
        np.random.default_rng(1).integers(40, 216, (5, 8, 3), np.uint8).repeat(2, 0).repeat(2, 1)
    )
    image.fromarray(pixels[:9, :15]).save(
        file := io.BytesIO(), "JPEG", quality=100, subsampling="4:2:0"
    )
    by_libjpeg = np.asarray(image.open(file)).transpose(2, 0, 1)
    clip = ffmpeg("-i", "-", "-f", "yuv4mpegpipe", "-", data=file.getvalue())
    assert_levels(255 * convert(tmp_path, clip)[0][0], by_libjpeg, within=3)


@pytest.fixture(scope="module")
def advice():
    """The options for ffmpeg in the README. The sample's own message has the same."""
    readme = (SOURCE / "samples/frame_to_tensor/README.md").read_text().replace("\\\n", "")
    options = re.search(r"ffmpeg -i video.mp4 (.*?) \|", readme)[1].split()
    assert " ".join(options) in run(SAMPLE, __file__, status=1).stderr
    return options


@pytest.mark.parametrize(
    "name, matrix",
    [
        ("yuv420p10le", "bt709"),
        ("nv12", "bt709"),
        ("yuyv422", "bt601"),
        ("rgb24", None),
        ("yuvj422p", "bt601"),
    ],
)
def test_the_advised_command_keeps_the_colours_of_any_video(tmp_path, advice, name, matrix):
    colour = np.full((4, 1280, 3), [30, 200, 90], np.uint8)
    encoding = ["-vf", f"scale=out_color_matrix={matrix}"] if matrix else []
    data = ffmpeg(
        *raw_input("rgb24", 1280, 4),
        *encoding,
        "-pix_fmt",
        name,
        "-f",
        "rawvideo",
        "-",
        data=colour.tobytes(),
    )
    tag = ["-colorspace", "bt709"] if matrix == "bt709" else []
    clip = ffmpeg(*tag, *raw_input(name, 1280, 4), *advice, data=data)
    assert_levels(255 * convert(tmp_path, clip, "--size", "1x1")[0].ravel(), colour[0, 0], within=4)
