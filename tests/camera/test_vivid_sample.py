"""frame_to_tensor on vivid's cameras. inside.sh runs this, after test_vivid.c has set them up."""

import ast
import json
import os
import pty
import signal
import subprocess

import pytest
from programs import BUILD, run

SAMPLE = "samples/frame_to_tensor"
SMALL = ["--size", "8x1", "--type", "u8", "--layout", "nhwc", "--filter", "nearest", "--repeat", 1]
BARS = [255 * int(bit) for bit in "111110011010101100001000"]
WEBCAM = {"LD_PRELOAD": BUILD / "tests/libas_webcam.so"}


def assert_bars(path, frames):
    """Reads the .npy file by itself, since NumPy is slow to start under emulation."""
    header, _, values = path.read_bytes()[10:].partition(b"\n")
    assert ast.literal_eval(header.decode())["shape"] == (frames, 1, 8, 3)
    assert len(values) == frames * len(BARS) > 0
    assert max(abs(value - bar) for value, bar in zip(values, BARS * frames)) <= 4


def control(camera, setting):
    subprocess.run(["v4l2-ctl", "-d", camera, "-c", setting], check=False)


@pytest.mark.parametrize(
    "camera, options, env, transfer",
    [
        ("/dev/video2", ["--format", "YUY2", "--input-size", "1280x720"], WEBCAM, "copy"),
        ("/dev/video3", ["--format", "NM12", "--input-size", "320x180"], {}, "import"),
    ],
)
def test_a_camera_gives_its_colours(tmp_path, camera, options, env, transfer):
    out = tmp_path / "out.npy"
    result = run(SAMPLE, camera, *options, *SMALL, "--frames", 7, "-o", out, "--json", env=env)
    report = json.loads(result.stdout)
    assert (report["transfer"], report["matrix"], report["range"]) == (transfer, "601", "limited")
    assert report["verified"] and report["damaged"] == 0 and result.stderr == ""
    assert_bars(out, 7)


def test_a_camera_of_only_mjpeg_gets_a_way_out():
    result = run(SAMPLE, "/dev/video0", env={**WEBCAM, "WEBCAM_IS_MJPEG": 1}, status=1)
    assert "only formats that cannot be read: MJPG" in result.stderr
    assert "ffmpeg -f v4l2 -i /dev/video0 -vf" in result.stderr


def start(camera, out):
    """Returns once the sample has had a few frames, which its progress line tells."""
    terminal, its_end = pty.openpty()
    options = [camera, "--format", "nv12", *SMALL, "-o", out, "--json"]
    command = [BUILD / SAMPLE, *map(str, options)]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=its_end)
    os.close(its_end)
    shown = b""
    while shown.count(b"a second") < 3:
        shown += os.read(terminal, 1000)
    return process


def finish(process, status):
    report = json.loads(process.communicate(timeout=60)[0])
    assert process.returncode == status, report
    return report


def test_a_second_reader_is_told_and_ctrl_c_keeps_the_frames(tmp_path):
    process = start("/dev/video1", tmp_path / "out.npy")
    assert "is busy" in run(SAMPLE, "/dev/video1", status=1).stderr
    process.send_signal(signal.SIGINT)
    assert_bars(tmp_path / "out.npy", finish(process, 0)["frames"])


@pytest.mark.parametrize(
    "camera, fault, words",
    [
        ("/dev/video0", "percentage_of_dropped_buffers=100", "is silent"),
        ("/dev/video3", "disconnect=1", "was unplugged"),
    ],
)
def test_a_fault_ends_the_stream_and_keeps_the_frames(tmp_path, camera, fault, words):
    process = start(camera, tmp_path / "out.npy")
    control(camera, fault)
    report = finish(process, 1)
    assert f"{camera} {words}" in report["error"] and "are kept" in report["error"]
    assert_bars(tmp_path / "out.npy", report["frames"])
