"""malicl::frame beside zimg, OpenCV and Pillow, through the frame_to_tensor sample."""

import shutil

import numpy as np
import pytest
from clips import assert_levels, convert, ffmpeg, random_frames

NOISE = np.random.default_rng(1).integers(0, 256, (23, 37, 3), np.uint8)


def from_raw(folder, data, name, size, *options):
    """The first entry, in levels, as rows, columns and channels."""
    layout = ["--format", name, "--input-size", "{}x{}".format(*size)]
    return 255 * convert(folder, data, *layout, *options)[0][0].transpose(1, 2, 0)


def from_noise(folder, *options):
    return from_raw(folder, NOISE.tobytes(), "rgb", NOISE.shape[1::-1], *options)


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="install ffmpeg")
@pytest.mark.parametrize(
    "name, bits, matrix, theirs",
    [
        ("yuv420p", 8, 601, "170m"),
        ("yuv420p", 8, 709, "709"),
        ("yuv420p10le", 10, 2020, "2020_ncl"),
    ],
)
@pytest.mark.parametrize("levels", ["limited", "full"])
def test_colour_is_zimgs(tmp_path, name, bits, matrix, theirs, levels):
    data = b"".join(plane.tobytes() for plane in random_frames(1, 14, 6, bits=bits)[0])
    scale = f"zscale=min={theirs}:rin={levels}:cin=left:f=bilinear:r=full:agamma=0,format=gbrpf32le"
    command = ["-f", "rawvideo", "-pix_fmt", name, "-s", "14x6"]
    command += ["-i", "-", "-vf", scale, "-f", "rawvideo", "-"]
    planes = np.frombuffer(ffmpeg(*command, data=data), "<f4").reshape(3, 6, 14)
    ours = from_raw(tmp_path, data, name, (14, 6), "--matrix", matrix, "--range", levels)
    assert_levels(ours, 255 * planes[[2, 0, 1]].transpose(1, 2, 0).clip(0, 1))


def test_nearest_colour_is_opencvs(tmp_path):
    cv2 = pytest.importorskip("cv2", reason="install python3-opencv")
    nv12 = np.random.default_rng(2).integers(16, 256, (9, 14), np.uint8)  # it raises Y to 16
    ours = from_raw(tmp_path, nv12.tobytes(), "nv12", (14, 6), "--filter", "nearest")
    assert_levels(ours, cv2.cvtColor(nv12, cv2.COLOR_YUV2RGB_NV12))


@pytest.mark.parametrize("size", [(13, 7), (41, 29)])
def test_bilinear_is_opencvs(tmp_path, size):
    cv2 = pytest.importorskip("cv2", reason="install python3-opencv")
    ours = from_noise(tmp_path, "--size", "{}x{}".format(*size))
    assert_levels(ours, cv2.resize(NOISE.astype(np.float32), size), within=0.1)


def test_a_warp_is_opencvs(tmp_path):
    cv2 = pytest.importorskip("cv2", reason="install python3-opencv")
    matrix = np.array([[0.9, 0.2, -5], [-0.1, 1.1, 9], [0.001, -0.002, 1]])
    ours = from_noise(tmp_path, "--size", "31x27", "--warp", ",".join(map(str, matrix.flat)))
    theirs = cv2.warpPerspective(
        NOISE.astype(np.float32), matrix, (31, 27), borderValue=(114, 114, 114)
    )
    # OpenCV rounds positions to 1/32 of a pixel, which on noise is up to 4 levels for each axis.
    assert_levels(ours, theirs, within=8)
    assert np.abs(ours - theirs).mean() < 1


@pytest.mark.parametrize("size", [(13, 7), (3, 22), (41, 29)])
def test_antialiased_is_pillows(tmp_path, size):
    image = pytest.importorskip("PIL.Image", reason="install python3-pil")
    ours = from_noise(tmp_path, "--size", "{}x{}".format(*size), "--filter", "antialiased")
    planes = [image.fromarray(plane) for plane in NOISE.astype(np.float32).transpose(2, 0, 1)]
    theirs = np.dstack([np.asarray(plane.resize(size, image.BILINEAR)) for plane in planes])
    assert_levels(ours, theirs, within=0.1)


@pytest.mark.parametrize("size", [(13, 7), (3, 22), (41, 29)])
def test_bicubic_is_pillows(tmp_path, size):
    """Pillow rounds to a level after each of its passes. Black and white make them ring."""
    image = pytest.importorskip("PIL.Image", reason="install python3-pil")
    harsh = (3 * NOISE.astype(int) - 256).clip(0, 255).astype(np.uint8)
    options = ["--size", "{}x{}".format(*size), "--filter", "bicubic"]
    ours = from_raw(tmp_path, harsh.tobytes(), "rgb", harsh.shape[1::-1], *options)
    assert_levels(ours, np.asarray(image.fromarray(harsh).resize(size, image.BICUBIC)), within=1.2)


@pytest.mark.parametrize("name, size", [("bilinear", (41, 29)), ("antialiased", (7, 9))])
def test_a_crop_past_the_edge_is_a_padded_picture_scaled(tmp_path, name, size):
    image = pytest.importorskip("PIL.Image", reason="install python3-pil")
    ours = from_noise(
        tmp_path, "--crop", "25,-5,20,19", "--size", "{}x{}".format(*size), "--filter", name
    )
    cut = np.pad(NOISE[:14, 25:], [(5, 0), (0, 8), (0, 0)], constant_values=114)
    assert_levels(ours, np.asarray(image.fromarray(cut).resize(size, image.BILINEAR)), within=1.1)
