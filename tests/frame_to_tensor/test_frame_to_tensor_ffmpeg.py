"""frame_to_tensor reads what ffmpeg writes."""

import shutil
import subprocess

import numpy as np
import pytest
from clips import CENTRE, LEFT, TOP_LEFT, assert_levels, convert, random_frames, to_rgb

pytestmark = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="install ffmpeg")


def through_ffmpeg(frames, name, *options):
    height, width = frames[0][0].shape
    command = ["ffmpeg", "-v", "error", "-f", "rawvideo", "-pix_fmt", name]
    command += ["-s", f"{width}x{height}", "-i", "-", *options, "-strict", "-1"]
    data = b"".join(plane.tobytes() for frame in frames for plane in frame)
    return subprocess.check_output([*command, "-f", "yuv4mpegpipe", "-"], input=data)


@pytest.mark.parametrize(
    "name, shared, options, expected",
    [
        ("yuv420p", (2, 2), ["-chroma_sample_location", "left"], {"siting": LEFT}),
        ("yuv420p", (2, 2), ["-chroma_sample_location", "topleft"], {"siting": TOP_LEFT}),
        ("yuvj420p", (2, 2), [], {"siting": CENTRE, "full": True}),
        ("yuv422p", (2, 1), [], {}),
        ("yuv444p", (1, 1), ["-color_range", "pc"], {"full": True}),
        ("yuv420p10le", (2, 2), [], {"bits": 10}),
    ],
)
def test_each_colour_space(tmp_path, name, shared, options, expected):
    bits = expected.get("bits", 8)
    frames = random_frames(3, 37 if bits == 8 else 38, 21, shared, bits)
    tensor = convert(tmp_path, through_ffmpeg(frames, name, *options))[0]
    assert_levels(255 * tensor, [to_rgb(frame, **expected) for frame in frames])


def test_grey(tmp_path):
    frames = [frame[:1] for frame in random_frames(2, 37, 21)]
    tensor = convert(tmp_path, through_ffmpeg(frames, "gray", "-color_range", "pc"))[0]
    assert_levels(255 * tensor, np.repeat(frames, 3, axis=1))
