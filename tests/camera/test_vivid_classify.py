"""classify on vivid's cameras. inside.sh runs this, after test_vivid.c has set them up."""

import subprocess

import pytest
from programs import run_json

OPTIONS = ["--format", "yuyv", "--input-size", "320x180", "--repeat", 1, "--top", 5]
OPTIONS += ["--model", "build-vivid/small.onnx", "--filter", "bilinear"]
# Oclgrind ignores the pitch that the fake driver gives to an image of weights.
BUFFERS = {"FAKE_MALI_NO_IMAGES": 1}


@pytest.mark.parametrize("camera, transfer", [("/dev/video0", "copy"), ("/dev/video2", "import")])
def test_a_camera_gives_the_answers_of_a_saved_frame(tmp_path, camera, transfer):
    live = run_json("samples/classify", camera, *OPTIONS, "--frames", 3, env=BUFFERS)
    assert (live["verified"], live["frames"], live["transfer"]) == (True, 3, transfer)

    still = tmp_path / "still.yuyv"
    save = ["--stream-mmap", "--stream-count=1", f"--stream-to={still}"]
    subprocess.run(["v4l2-ctl", "-d", camera, *save], check=True)
    saved = run_json("samples/classify", still, *OPTIONS, "--matrix", 601, env=BUFFERS)
    assert live["results"] == [{"frame": n, **row} for n in range(3) for row in saved["top"]]
