"""The classify sample with its own network: its shapes, its streams, and its files of labels."""

import json
import subprocess

import numpy as np
import pytest
from programs import BUILD, SOURCE, run, run_json

SAMPLE = "samples/classify"
NAMES = ["circle", "square", "triangle", "cross", "ring"]
RAW = ["--format", "rgb", "--input-size", "53x41"]


def frame_of(name):
    """A raw frame, with a shape that neither the sample nor its training script has drawn."""
    y, x = np.abs(np.mgrid[-20:21, -26:27])
    inside = {
        "square": np.maximum(x, y) < 9,
        "cross": (np.maximum(x, y) < 12) & (np.minimum(x, y) < 4),
        "ring": np.abs(np.hypot(x, y) - 8.5) < 2.5,
    }[name]
    return np.where(inside[..., None], [250, 220, 170], [20, 50, 70]).astype(np.uint8).tobytes()


@pytest.fixture
def clip(tmp_path):
    (tmp_path / "clip.rgb").write_bytes(b"".join(map(frame_of, ["ring", "square", "cross"])))
    return tmp_path / "clip.rgb"


def test_it_names_the_shapes_that_it_draws():
    found = run_json(SAMPLE, "--frames", 300, "--input-size", "75x101")
    assert found["verified"] and "every label" in found["checked"] and found["frames"] == 300
    assert [row["frame"] for row in found["results"]] == list(range(300))
    assert all(row["label"] == row["drawn"] == NAMES[row["index"]] for row in found["results"])
    assert {row["drawn"] for row in found["results"]} == set(NAMES)


def test_a_wrong_label_fails():
    found = run_json(SAMPLE, "--input-size", "2x2", status=1)
    assert not found["verified"] and "which the network took for a" in found["error"]


@pytest.mark.parametrize("in_flight", [1, 2, 5])
def test_each_frame_gets_its_own_answer(clip, in_flight):
    clip.write_bytes(clip.read_bytes() * 4)
    found = run_json(SAMPLE, clip, *RAW, "--in-flight", in_flight, "--top", 2)
    assert [row["label"] for row in found["results"][::2]] == ["ring", "square", "cross"] * 4
    assert [{"frame": 11, **row} for row in found["top"]] == found["results"][-2:]
    assert "no label" in found["checked"]


def test_a_pipe_gets_each_answer_before_the_next_frame():
    command = [BUILD / SAMPLE, "-", *RAW]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for name in ("cross", "ring"):
            process.stdin.write(frame_of(name))
            process.stdin.flush()
            line = next(line for line in process.stdout if b"label:" in line)
            assert line.split()[-1].decode() == name
        assert b"verified" in process.communicate()[0]
    assert process.returncode == 0


def test_a_cut_video_keeps_its_answers(clip):
    clip.write_bytes(clip.read_bytes()[:-5])
    found = run_json(SAMPLE, clip, *RAW, status=1)
    assert [row["label"] for row in found["results"]] == ["ring", "square"]
    assert "frame 3 is cut short" in found["error"]


def test_a_trace_names_each_layer_and_has_no_copy_in_the_loop(tmp_path):
    path = tmp_path / "trace.json"
    run("tools/malicl", "trace", "-o", path, "--", BUILD / SAMPLE, "--frames", 7, "--repeat", 1)
    found = run_json("tools/malicl", "report", path)
    counts = {row["name"]: row["count"] for row in found["labels"] if "conv" in row["kernel"]}
    layers = ["conv1", "conv2", "conv3", "conv4", "scores"]
    assert counts == {f"/{name}/Conv": 7 + 2 for name in layers}  # the first frame is timed too
    assert all("map" in row["name"].lower() for row in found["transfers"] if row["count"] > 1)
    assert not any("per_frame" in item["rule"] for item in found["advice"])


ODD = ['a "b" \\', "%s%n", "\u732b, chat", "", "x" * 5000]


@pytest.mark.parametrize(
    "text",
    ["\n".join(ODD), "\ufeff" + " \r\n".join(ODD) + "\r\n", "\n".join(ODD) + "\n\n \n"],
    ids=["no last line end", "from Notepad", "blank lines at the end"],
)
def test_labels_as_people_save_them(tmp_path, text):
    (tmp_path / "labels.txt").write_bytes(text.encode())
    top = run_json(SAMPLE, "--frames", 1, "--labels", tmp_path / "labels.txt", "--top", 99)["top"]
    assert {row["index"]: row["label"] for row in top} == dict(enumerate(ODD))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "has 0 lines, but the model has 5 classes"),
        (json.dumps(NAMES).encode(), "has 1 line, but"),
        ("\n".join(NAMES[1:]).encode(), '"background"'),
        ("\n".join(["background", *NAMES]).encode(), "has 6 lines"),
        ("\r\n".join(NAMES).encode("utf-16"), "save the labels as UTF-8"),
        (None, "No such file"),
    ],
)
def test_labels_that_do_not_fit_are_refused(tmp_path, data, words):
    if data is not None:
        (tmp_path / "labels.txt").write_bytes(data)
    result = run(SAMPLE, "--labels", tmp_path / "labels.txt", status=1)
    assert words in result.stderr and "labels.txt" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["--mean", "123.7,116.3,103.5"], 2, "divide yours by 255"),
        (["--std", "58.4"], 2, "divide yours by 255"),
        (["--std", "1,0,1"], 2, "at least 0.000001"),
        (["--mean", "1,1"], 2, "one number, or three"),
        (["--top", 0], 2, "--top"),
        (["--type", "i8"], 2, "f32"),
        (["--size", "64x32"], 2, "takes only 32"),
        (["--short-side", 31], 2, "at least 32"),
        (["--model", "absent.onnx"], 1, "absent.onnx"),
        (["--model", SOURCE / "assets/chart.png"], 1, "chart.png"),
        (["absent.jpg"], 1, "absent.jpg: No such file"),
    ],
)
def test_a_wrong_command_line(arguments, status, words):
    assert words in run(SAMPLE, *arguments, status=status).stderr
