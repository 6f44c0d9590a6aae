"""frame_to_tensor on pipes, endless streams and damaged input."""

import json
import os
import pty
import select
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from clips import SAMPLE, assert_levels, convert, random_frames, to_rgb, y4m
from programs import BUILD, run

FRAMES = random_frames(3, 37, 21)
RGB = np.array([to_rgb(frame) for frame in FRAMES])
CLIP = y4m(FRAMES)
HEADER = CLIP.index(b"FRAME")
FRAME = (len(CLIP) - HEADER) // 3


@pytest.fixture
def start():
    """Starts the sample on a pipe, and makes sure that it ends with the test."""
    processes = []

    def starter(*args, stdin=subprocess.PIPE, stderr=subprocess.PIPE):
        command = [BUILD / SAMPLE, "-", "--repeat", "1", "--matrix", "601", *map(str, args)]
        pipes = {"stdin": stdin, "stdout": subprocess.PIPE, "stderr": stderr}
        processes.append(subprocess.Popen(command, bufsize=0, **pipes))
        return processes[-1]

    yield starter
    for process in processes:
        process.kill()
        process.wait()


def receive(process, size):
    data = b""
    while len(data) < size:
        assert select.select([process.stdout], [], [], 120)[0], "the result never came"
        data += (part := process.stdout.read(size - len(data)))
        assert part, process.stderr.read()
    return data


def test_each_result_comes_without_waiting_for_the_next_frame(start):
    process = start("-o", "-", "--json", "--in-flight", 4)
    sent = 0
    for number, rgb in enumerate(RGB):
        end = HEADER + (number + 1) * FRAME + 9 * number  # at times, with a part of the next frame
        process.stdin.write(CLIP[sent:end])
        sent = end
        tensor = np.frombuffer(receive(process, 4 * rgb.size), np.float32)
        assert_levels(255 * tensor.reshape(rgb.shape), rgb)
    rest, report = process.communicate(timeout=120)
    assert (process.returncode, rest) == (0, b"")
    assert json.loads(report[report.index(b"{") :])["frames"] == 3


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_an_endless_stream_and_keeps_its_frames(start, tmp_path, number):
    terminal, its_end = pty.openpty()
    process = start("-o", tmp_path / "out.npy", "--json", stderr=its_end)
    process.stdin.write(CLIP + b"FRAME\n123")
    shown = b""
    while b"frame 1, " not in shown:  # the progress line
        assert select.select([terminal], [], [], 120)[0], shown
        shown += os.read(terminal, 1000)
    process.send_signal(number)
    assert process.wait(120) == 0
    count = json.loads(process.stdout.read())["frames"]
    assert count >= 1
    assert_levels(255 * np.load(tmp_path / "out.npy"), RGB[:count])


def test_a_file_that_is_stopped_is_no_success(start, tmp_path):
    (tmp_path / "in").write_bytes(CLIP + CLIP[HEADER:] * 100)
    with (tmp_path / "in").open("rb") as file:
        process = start("-o", "-", stdin=file)
    receive(process, 4 * RGB.size)  # the rest does not fit in the pipe, so the sample waits
    process.terminate()
    assert process.wait(120) == -signal.SIGTERM


def test_a_picture_with_nowhere_to_go_is_refused_before_the_stream(start, tmp_path):
    process = start("-o", tmp_path / "no/out.png")
    process.stdin.write(CLIP[:HEADER])
    assert process.wait(120) == 1
    assert b"no/out.png: No such file" in process.stderr.read()


@pytest.mark.skipif(
    b"__asan_init" in (BUILD / SAMPLE).read_bytes(), reason="ASan keeps freed memory"
)
def test_memory_does_not_grow_with_the_stream(start):
    process = start("-o", "-")

    def peak_kib_after(count):
        for _ in range(count):
            process.stdin.write(CLIP[HEADER:])
            receive(process, 4 * RGB.size)
        status = Path(f"/proc/{process.pid}/status").read_text()
        return int(status.split("RssAnon:")[1].split()[0])

    process.stdin.write(CLIP[:HEADER])
    early = peak_kib_after(100)
    assert peak_kib_after(1000) - early < 150  # less than 50 bytes a frame


@pytest.mark.parametrize(
    "data, message",
    [
        (CLIP[:-1], f"frame 3 is cut short, with {FRAME - 7} of its {FRAME - 6} bytes"),
        (CLIP[: -FRAME + 6], "frame 3 is cut short, with 0 of"),
        (CLIP[: -FRAME + 3], "frame 3 is cut short"),
        (CLIP[:-FRAME] + CLIP, "frame 3 does not start with the word FRAME"),
        (CLIP[:-FRAME] + b"FRAME" * 999, "frame 3 does not start with the word FRAME"),
    ],
    ids=range(5),
)
def test_damage_is_named_and_the_whole_frames_are_kept(tmp_path, data, message):
    tensor, report = convert(tmp_path, data, status=1)
    assert message in report["error"] and "2 whole frames before it are kept" in report["error"]
    assert_levels(255 * tensor, RGB[:2])


def test_frames_ends_an_endless_stream(start, tmp_path):
    process = start("--frames", 2, "-o", tmp_path / "out.npy")
    process.stdin.write(CLIP)
    assert process.wait(120) == 0
    assert_levels(255 * np.load(tmp_path / "out.npy"), RGB[:2])


def test_gstreamers_strides_are_named_where_they_cannot_be_refused(start, tmp_path):
    """A pipe has no length, and 9 of these frames are as long as 10 without padding."""
    raw = ["--format", "I420", "--input-size", "12x8"]
    flags = "--plane 0,12 --plane 96,8 --plane 128,8 --frame-size 160"
    assert flags.encode() in start(*raw).communicate(bytes(2 * 160), timeout=120)[1]
    (tmp_path / "in").write_bytes(bytes(9 * 160))
    assert flags in run(SAMPLE, tmp_path / "in", *raw).stderr


def test_so_it_is_for_raw_frames_from_a_pipe(start):
    process = start("--format", "yuv420p", "--input-size", "37x21", "-o", "-")
    data = b"".join(plane.tobytes() for frame in FRAMES for plane in frame)
    output, errors = process.communicate(data[:-5], timeout=120)
    assert process.returncode == 1 and b"frame 3 is cut short" in errors and b"--stride" in errors
    assert_levels(255 * np.frombuffer(output, np.float32), RGB[:2].ravel())


@pytest.mark.parametrize(
    "data, message",
    [
        (b"", "is empty"),
        (b"\0\0\0 ftypisom" * 200, "is not y4m"),
        (CLIP[:20], "header is cut short"),
        (b"YUV4MPEG2 W4 H4 " + b"X" * 2000 + b"\n", "header is too long"),
        (b"YUV4MPEG2 W4\n", "no height"),
        (b"YUV4MPEG2 W-4 H4\n", "bad size W-4"),
        (b"YUV4MPEG2 W0 H4\n", "bad size W0"),
        (b"YUV4MPEG2 W4 H99999999999999999999999\n", "bad size H9"),
        (b"YUV4MPEG2 W4 H2000000000\n", "past the limit"),
        (b"YUV4MPEG2 W4 H4 C420p9\n", "C420p9 cannot be read"),
        (b"YUV4MPEG2 W4 H4 A4\n", "bad pixel shape"),
        (b"\x89PNG\r\n\x1a\n" + bytes(99), "PNG"),
        (CLIP[:HEADER], "holds no frame"),
        (CLIP[: HEADER + 50], "frame 1 is cut short"),
    ],
    ids=range(14),
)
def test_without_one_whole_frame_an_old_output_stays(tmp_path, data, message):
    np.save(tmp_path / "out.npy", [7])
    tensor, report = convert(tmp_path, data, status=1)
    assert message in report["error"] and str(tmp_path / "in") in report["error"]
    assert list(tensor) == [7]


def test_files_that_cannot_be_used(tmp_path):
    (tmp_path / "in").write_bytes(CLIP)
    (tmp_path / "full.npy").symlink_to("/dev/full")
    for args, message in [
        (["absent"], "cannot open absent: No such file"),
        (["/dev/video999"], "does not exist: plug the camera in"),
        (["."], "Is a directory"),
        (["in", "-o", "no/out.npy"], "cannot write no/out.npy"),
        (["in", "-o", "full.npy"], "No space left"),
    ]:
        assert message in run(SAMPLE, *args, status=1, cwd=tmp_path).stderr
