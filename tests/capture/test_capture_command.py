"""malicl capture, on the scenarios of the subject program."""

import os
import resource
import shutil
import signal
import struct
import subprocess

import numpy as np
import pytest
from capture_files import (
    PROTO,
    SUBJECT,
    WORDS,
    capture,
    contents,
    describe,
    printed,
    replay,
    replay_error,
    stepped,
    words,
)
from programs import BUILD, run

STEP_UP = """kernel void step_up(global uint *data, uint amount) {
    data[get_global_id(0)] = data[get_global_id(0)] * THREE + amount;
}"""
ALONE = STEP_UP.replace("THREE", "3")
# A queue is known by its type's name, which OpenCL C 1.2 leaves free: no device needs to have one.
WITH_QUEUE = "typedef uint queue_t;\n" + ALONE.replace("uint amount", "queue_t amount")


def test_every_kind_of_argument(path):
    capture(path, "everything", "everything")
    about = describe(path)
    assert (about["offset"], about["global"], about["local"]) == ("4,1", "12,3", "4,1")
    assert about["options"].strip() == "-DREAL=float"
    assert about["device"] in run("samples/hello_world", "--list-devices").stdout
    assert about["limits"] == []
    args = {arg["name"]: arg for arg in about["arguments"]}
    kinds = "buffer buffer local value value null image sampler image value"
    assert [arg["kind"] for arg in args.values()] == kinds.split()
    assert [name for name, arg in args.items() if arg.get("changed")] == ["out", "marked"]
    assert args["row"]["bytes"] == 16
    assert (args["gain"]["value"], args["small"]["value"]) == ("1 2 3 4", "200")
    assert bytes.fromhex(args["set"]["value"].replace("0x", "")) == struct.pack("<if", 3, 0.5)
    assert (args["sampler"]["addressing"], args["sampler"]["filter"]) == (
        "clamp to edge",
        "nearest",
    )
    assert args["in"]["image"] == "16x5 CL_RGBA CL_FLOAT"

    before, after = contents(path)
    pixels = (np.arange(5)[:, None] * 100 + np.arange(64)).astype(np.float32)
    assert before[args["in"]["block"]] == pixels.tobytes()  # without the rows' padding
    assert before[args["weights"]["block"]] == np.arange(1, 6, dtype=np.float32).tobytes()
    out = np.arange(80, dtype=np.uint32).view(np.float32).reshape(5, 16)
    assert before[args["out"]["block"]] == out.tobytes()
    marked = np.zeros((5, 16, 4), np.uint8)
    for y in range(1, 4):
        for x in range(4, 16):
            out[y, x] = pixels[y, 4 * min((x ^ 3) + 3, 15)] * 2 * (y + 1) + 0.5
            marked[y, x] = x, y, 200, 9
    assert after[args["out"]["block"]] == out.tobytes()
    assert after[args["marked"]["block"]] == marked.tobytes()
    assert replay(path)["verified"]


@pytest.mark.parametrize(
    ("how", "places"),
    [
        ("same", [(0, 0, 65536), (0, 0, 65536), (0, 0, 65536), (1, 0, 148)]),
        ("parent", [(0, 0, 65536), (0, 1024, 2048), (0, 2048, 2048), (1, 0, 148)]),
        ("pool", [(0, 0, 3072), (0, 1024, 2048), (0, 2048, 2048), (1, 0, 1024)]),
    ],
)
def test_shared_memory_stays_shared(path, how, places):
    capture(path, "chain", "shared", how)
    args = describe(path)["arguments"][:4]
    assert [(arg["block"], arg["offset"], arg["bytes"]) for arg in args] == places
    first, count = (2048, 1024) if how == "pool" else (0, 16384)
    assert words(path)[0] == list(range(first, first + count))
    assert replay(path)["verified"]


@pytest.mark.parametrize("scenario", ["three_steps", "held", "across_queues"])
@pytest.mark.parametrize("index", [0, 1, 2])
def test_the_chosen_launch_is_cut_out_exactly(path, scenario, index):
    result = capture(path, "step_up", scenario, index=index)
    assert printed(result) == stepped(1, 2, 3)
    assert words(path) == [stepped(*range(1, index + 1)), stepped(*range(1, index + 2))]


def test_a_launch_still_overtakes_on_an_out_of_order_queue(path):
    assert printed(capture(path, "step_up", "overtaking", index=1)) == stepped(1, 2)
    assert words(path) == [stepped(), stepped(1)]


@pytest.mark.parametrize("attempt", range(5))  # two threads race here
def test_a_cancelled_launch_is_not_captured(path, attempt):
    result = capture(path, "step_up", "cancelled", status=1)
    assert printed(result) == stepped()
    assert "an event that it waits for has failed" in result.stderr
    assert not path.exists()


def test_a_program_may_exit_without_waiting(path):
    quiet = {"LSAN_OPTIONS": "detect_leaks=0"}
    capture(path, "step_up", "abandoned", "never", status=1, env=quiet)
    assert not any(path.parent.iterdir())
    capture(path, "step_up", "abandoned", env=quiet)
    assert words(path) == [stepped(), stepped(1)]


@pytest.mark.parametrize("how", ["", "queues"])
def test_a_launch_that_the_driver_refuses_is_saved_without_outputs(path, how):
    result = capture(path, "step_up", "refused", how)
    assert printed(result) == stepped(1)
    assert "failed with CL_INVALID_WORK_GROUP_SIZE" in result.stderr
    assert contents(path) == [{0: WORDS.tobytes()}, {}]
    assert "5x1x1 does not divide the global size 37x1x1; --local" in replay_error(path)
    report = replay(path, "--local", "auto")
    assert not report["verified"]
    assert "CL_INVALID_WORK_GROUP_SIZE" in report["not_compared"]


def test_a_clone_keeps_its_own_arguments(path):
    capture(path, "step_up", "cloned")
    assert describe(path)["arguments"][1]["value"] == "7"


@pytest.mark.parametrize(
    ("kernel", "scenario", "reason", "output"),
    [
        ("step_up", ["svm"], "argument 0: shared virtual memory (SVM)", stepped(2)),
        ("step_up", ["svm", "indirect"], "reaches shared virtual memory (SVM)", stepped(1, 2)),
        ("step_up", ["own_source", WITH_QUEUE], "argument 1: an on-device queue", stepped(1)),
        ("sample_volume", ["volume"], "argument 0: a 3D image", (WORDS + 2).tolist()),
    ],
)
def test_refusals_name_the_cause_and_the_program_runs_on(path, kernel, scenario, reason, output):
    path.write_text("older")
    result = capture(path, kernel, *scenario, status=1)
    assert reason in result.stderr
    assert printed(result) == output
    assert path.read_text() == "older"


def test_a_pipe_is_refused(path):
    if b"no pipes" in subprocess.run([SUBJECT, "pipe"], capture_output=True, check=False).stderr:
        pytest.skip("the device has no pipes")
    result = capture(path, "send", "pipe", status=1)
    assert "argument 1: a pipe cannot be captured" in result.stderr
    assert printed(result)[0] == 99


def test_a_binary_replays_here_or_with_its_source_supplied(path, tmp_path):
    assert "has no source" in capture(path, "step_up", "from_binary", ALONE).stderr
    about = describe(path)
    assert about["source_bytes"] == 0
    assert "has no source" in about["limits"][0]["limit"]
    report = replay(path)
    assert (report["verified"], report["program"]) == (True, "the captured binary")
    assert "holds no source" in replay_error(path, "--write-source", tmp_path / "k.cl")
    (tmp_path / "k.cl").write_text(ALONE)
    assert replay(path, "--source", tmp_path / "k.cl")["verified"]


@pytest.mark.parametrize("directive", ["\n  # include", "\ufeff#include", "/* a */ #\\\r\ninclude"])
def test_included_files_are_named_as_a_limit(path, tmp_path, directive):
    header = tmp_path / "three.h"
    header.write_text("#define THREE 3\n")
    result = capture(path, "step_up", "own_source", f'{directive} "{header}"\n{STEP_UP}')
    assert "includes other files" in result.stderr
    header.unlink()
    report = replay(path)
    assert (report["verified"], report["program"]) == (True, "the captured binary")


def test_a_sample_has_its_source_on_a_warm_cache(path):
    run("samples/hello_world", "--size", 1001)
    capture(path, "add4", "--size", 1001, program=BUILD / "samples/hello_world")
    about = describe(path)
    assert (about["source_bytes"] > 0, about["limits"]) == (True, [])


def test_launches_are_counted_across_processes_that_change_folder(tmp_path):
    script = 'cd / && "$0" three_steps && "$0" three_steps'
    capture("here", "step_up", "-c", script, SUBJECT, program="sh", index=4, cwd=tmp_path)
    assert words(tmp_path / "here") == [stepped(1), stepped(1, 2)]


def test_a_miss_says_what_was_launched(path):
    assert "It launched step_up\n" in capture(path, "step", "three_steps", status=1).stderr
    assert "was number 2" in capture(path, "step_up", "three_steps", index=3, status=1).stderr
    assert "launched no kernel" in capture(path, "step_up", "unknown", status=3).stderr
    assert not path.exists()


@pytest.mark.parametrize("killed", [False, True])
def test_an_interrupted_capture_leaves_no_half_file(path, killed):
    """The limit on file size strikes in the middle of the data: as a signal, or as an error."""

    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL if killed else signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (12 << 20, 12 << 20))

    path.write_text("older")
    status = -signal.SIGXFSZ if killed else 1
    result = capture(path, "step_up", "large", 16, status=status, preexec_fn=limit_files)
    if killed:
        assert "ended before the capture" in result.stderr
    else:
        assert "File too large" in result.stderr
        assert printed(result) == stepped(1)
    assert os.listdir(path.parent) == [path.name]
    assert path.read_text() == "older"


def test_data_longer_than_a_chunk(path):
    capture(path, "step_up", "large", 5)
    expected = np.arange((5 << 18) + 1, dtype=np.uint32)
    before, after = contents(path)
    assert before[0] == expected.tobytes()
    expected[:37] = stepped(1)
    assert after[0] == expected.tobytes()
    assert replay(path)["verified"]


def test_bad_command_lines(path, tmp_path):
    for arguments in [[], ["--kernel", "k", "-o", path], ["--kernel", "k", "--", "true"]]:
        assert "Usage" in run("tools/malicl", "capture", *arguments, status=2).stderr
    assert "--index takes" in capture(path, "k", index=-1, status=2).stderr
    assert "cannot run" in capture(path, "k", program=tmp_path / "absent", status=127).stderr
    for nowhere in [tmp_path, tmp_path / "absent" / "x"]:
        result = capture(nowhere, "step_up", "three_steps", status=1)
        assert ("cannot write" in result.stderr, result.stdout) == (True, "")


@pytest.mark.skipif(not shutil.which("protoc"), reason="install protobuf-compiler")
def test_protoc_reads_a_whole_capture(path):
    capture(path, "step_up", "three_steps")
    text = subprocess.run(
        ["protoc", "--decode=malicl.CaptureFile", "capture.proto"],
        input=path.read_bytes(),
        capture_output=True,
        check=True,
        cwd=PROTO,
    ).stdout.decode()
    assert 'kernel: "step_up"' in text
    assert "global: 37" in text
    assert text.count("\nchunk {") == 2
