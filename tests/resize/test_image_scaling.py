"""The sample, as people run it."""

import numpy as np
import pytest
from programs import SOURCE, run, run_json

Image = pytest.importorskip("PIL.Image", reason="install python3-pil")

SAMPLE = "samples/image_scaling"
CHART, ZONE_PLATE = SOURCE / "assets/chart.png", SOURCE / "assets/zone_plate.png"


def test_no_arguments(tmp_path):
    result = run_json(SAMPLE, cwd=tmp_path)
    assert result["verified"]
    assert result["pixels_checked"] == 320 * 240
    written = Image.open(tmp_path / "image_scaling.png")
    assert (written.size, written.mode) == ((320, 240), "RGBA")


@pytest.mark.parametrize(
    ("name", "mode"),
    [("nearest", "RGB"), ("box", "L"), ("bilinear", "RGB"), ("bicubic", "L"), ("lanczos", "RGB")],
)
def test_a_file_is_scaled_over_itself_as_pillow_would(tmp_path, name, mode):
    path = tmp_path / "a picture.PNG"
    picture = Image.open(CHART if mode == "RGB" else ZONE_PLATE).convert(mode)
    picture.save(path)
    run(SAMPLE, path, "-o", path, "--size", "101x555", "--filter", name, "--repeat", 1)
    expected = picture.resize((101, 555), getattr(Image, name.upper()))
    assert Image.open(path).mode == mode
    assert np.abs(np.asarray(Image.open(path), int) - np.asarray(expected)).max() <= 1


def test_the_sampler_uses_images(tmp_path):
    result = run_json(SAMPLE, CHART, "-o", tmp_path / "a.png", "--filter=sampler", "--scale=0.33")
    assert (result["memory"], result["output_size"]) == ("images", "211x158")


@pytest.mark.parametrize("memory", ["images", "buffers"])
def test_either_memory_gives_pillows_picture(tmp_path, memory):
    picture = Image.open(CHART).convert("RGB")
    picture.save(path := tmp_path / "a.png")
    result = run_json(SAMPLE, path, "-o", path, "--size=101x77", "--memory", memory)
    assert (result["memory"], result["clock"]) == (memory, "device")
    expected = np.asarray(picture.resize((101, 77), Image.BILINEAR))
    assert np.abs(np.asarray(Image.open(path), int) - expected).max() <= 1


def test_a_pixel_between_two_boxes_counts(tmp_path):
    path = tmp_path / "a.png"
    Image.fromarray(np.where(np.arange(17) == 8, 0, 255).astype(np.uint8)[None]).save(path)
    run(SAMPLE, path, "-o", path, "--size=10x1", "--filter=box")
    assert sorted(Image.open(path).tobytes()) == [128] + [255] * 9


def test_a_panorama_past_the_image_limit(tmp_path):
    path = tmp_path / "wide.png"
    Image.open(CHART).resize((70001, 4)).save(path)
    assert "use buffers" in run(SAMPLE, path, "-o", path, "--memory=images", status=1).stderr
    result = run_json(SAMPLE, path, "-o", path, "--filter=sampler", "--scale=0.01")
    assert (result["memory"], Image.open(path).size) == ("buffers", (700, 1))


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["--filter=cubic"], 2, "takes nearest, box, bilinear, bicubic, lanczos or sampler, not"),
        (["--memory=texture"], 2, "images or buffers"),
        (["--scale=0"], 2, '--scale takes a number above 0, not "0"'),
        (["--scale=2", "--size=3x3"], 2, "not both"),
        (["--size=0x3"], 2, "0x3"),
        (["-o", "out.gif"], 2, "must end in"),
        (["--scale=1e300"], 1, "past the limit"),
        (["--size=20000x20000"], 1, "20000x20000 is past the limit"),
        (["missing.png"], 1, "missing.png: No such file"),
        ([__file__], 1, "not a PNG, JPEG or BMP"),
        (["-o", "nowhere/out.png"], 1, "nowhere/out.png: No such file"),
    ],
)
def test_refusals_leave_the_output_alone(tmp_path, arguments, status, words):
    output = tmp_path / "image_scaling.png"
    output.write_bytes(b"precious")
    assert words in run(SAMPLE, *arguments, status=status, cwd=tmp_path).stderr
    assert output.read_bytes() == b"precious"
