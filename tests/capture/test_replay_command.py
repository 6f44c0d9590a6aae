"""malicl replay, mostly on captures of the subject program."""

import json
import shutil
import struct

import numpy as np
import pytest
from capture_files import (
    FIXTURE,
    HEADER,
    LAUNCH,
    capture,
    contents,
    describe,
    pieces,
    replay,
    replay_error,
    seal,
)
from programs import SOURCE, run

SUBJECT_SOURCE = (SOURCE / "tests/capture/subject.cl").read_text()


def captured(factory, kernel, scenario):
    path = factory.mktemp("captures") / f"{kernel}.capture"
    capture(path, kernel, scenario)
    return path


@pytest.fixture(scope="module")
def scale(tmp_path_factory):
    return captured(tmp_path_factory, "scale", "scale")


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    return captured(tmp_path_factory, "everything", "everything")


def with_output(path, folder, block, offset, data):
    """A valid copy of a small capture, in which the launch gave `data` at one place."""
    raw = [piece[2] for piece in pieces(path)]
    after = contents(path)[1]
    index = len(raw) - len(after) + block
    at = len(raw[index]) - len(after[block]) + offset
    raw[index] = raw[index][:at] + data + raw[index][at + len(data) :]
    (folder / "changed.capture").write_bytes(seal(*raw))
    return folder / "changed.capture"


def test_a_version_1_file_replays():
    report = replay(FIXTURE, "--repeat", 3)
    assert (report["kernel"], report["verified"], report["differences"]) == ("everything", True, 0)
    assert 0 < report["fastest_ms"] <= report["kernel_ms"]
    assert "verified:            yes" in run("tools/malicl", "replay", FIXTURE).stdout


def test_each_report_says_that_kernels_are_chosen_as_for_a_mali(tmp_path):
    env, trace = {"MALICL_CHOOSE_AS": "g52"}, tmp_path / "trace.json"
    assert replay(FIXTURE, env=env)["choose_as"] == "G52"
    assert "choosing as a Mali-G52" in run("tools/malicl", "doctor", env=env, status=(0, 1)).stdout
    run("tools/malicl", "trace", "-o", trace, "--", "true", env=env)
    assert "MALICL_CHOOSE_AS=g52 true" in run("tools/malicl", "report", trace).stdout


def test_floats_are_exact_unless_a_tolerance_is_given(scale, tmp_path):
    """The buffer's type is a typedef, which the replay has to see through."""
    nudged = np.nextafter(np.float32(10.5), np.float32(11))
    path = with_output(scale, tmp_path, 1, 5 * 4, nudged.tobytes())
    report = replay(path, status=1)
    assert (report["verified"], report["differences"]) == (False, 1)
    expected = "argument 1 (out), element 5: captured 10.500001, replayed 10.5"
    assert report["first_difference"] == expected
    assert report["max_absolute_error"] == pytest.approx(2**-20)
    assert report["max_relative_error"] == pytest.approx(2**-20 / 10.5)
    assert replay(path, "--tolerance", 1e-7)["verified"]
    assert not replay(path, "--tolerance", 8e-8, status=1)["verified"]
    assert replay(path, "--abs-tolerance", 1e-6)["verified"]


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_no_tolerance_covers_a_value_that_is_not_finite(scale, tmp_path, value):
    path = with_output(scale, tmp_path, 1, 0, struct.pack("<f", value))
    assert replay(path, "--tolerance", 1e30, status=1)["differences"] == 1


@pytest.mark.parametrize(
    ("declared", "arguments", "expected"),
    [
        ("half*", [], "element 11: captured 2.58007812, replayed 2.578125"),
        ("long*", [], "element 2: captured"),
        ("int2*", [], "element 2, lane 1: captured"),
        ("void*", [], "byte 22: captured 0x29, replayed 0x28"),
        ("void*", ["--type", "float"], "element 5: captured 10.5625, replayed 10.5"),
    ],
)
def test_a_difference_is_named_in_the_buffers_type(scale, tmp_path, declared, arguments, expected):
    path = with_output(scale, tmp_path, 1, 5 * 4, struct.pack("<f", 10.5625))
    launch, *rest = (piece[2] for piece in pieces(path))
    path.write_bytes(seal(launch.replace(b"real*", declared.encode()), *rest))
    assert expected in replay(path, *arguments, status=1)["first_difference"]


@pytest.mark.parametrize(("lanes", "differences"), [(3, 1), (4, 2)])
def test_the_padding_of_a_typedef_of_three_lanes_is_not_compared(path, lanes, differences):
    source = f"""typedef uint{lanes} point;
    kernel void step_up(global point *data, uint amount) {{
        if (get_global_id(0) == 0) data[0] += amount;
    }}"""
    capture(path, "step_up", "own_source", source)
    report = replay(with_output(path, path.parent, 0, 6 * 4, b"\xff" * 8), status=1)
    assert report["differences"] == differences
    assert "element 1, lane 2" in report["first_difference"]


@pytest.mark.parametrize("declared", [b"uchar*", b"char4*"])
def test_floats_that_are_passed_as_bytes(path, declared):
    source = """kernel void step_up(global uchar *data, uint amount) {
        ((global float *)data)[get_global_id(0)] = 1.5f;
    }"""
    capture(path, "step_up", "own_source", source)
    path = with_output(path, path.parent, 0, 8, struct.pack("<f", 1.5000001))
    launch, *rest = (piece[2] for piece in pieces(path))
    path.write_bytes(seal(launch.replace(b"uchar*", declared), *rest))
    assert "add --type float" in replay_error(path, "--tolerance", 1e-6)
    assert replay(path, "--tolerance", 1e-6, "--type", "float")["verified"]
    assert "captured 1.50000012, replayed 1.5" in replay_error(path, "--type", "float")


def test_a_type_that_does_not_apply_is_not_ignored_in_silence():
    message = replay_error(FIXTURE, "--type", "int", "--repeat", 0, status=0)
    assert "--type does not apply to out, which is declared as float*" in message


@pytest.mark.parametrize("mode", [[], ["--tune", "--local", "auto"]])
def test_printf_stays_out_of_the_json(path, mode):
    source = """kernel void step_up(global uint *data, uint amount) {
        if (get_global_id(0) == 3) printf("word %u\\n", data[3]++);
    }"""
    capture(path, "step_up", "own_source", source)
    result = run("tools/malicl", "replay", path, "--json", *mode)
    assert json.loads(result.stdout)["verified"]
    assert "word 3\n" in result.stderr


def test_the_captured_time_is_not_offered_as_a_baseline(scale):
    output = run("tools/malicl", "replay", scale).stdout
    assert "captured ms" not in output
    assert "a single run, perhaps cold" in output
    assert replay(scale)["captured_ms"] > 0


def test_integer_pixels_are_exact_whatever_the_tolerance(everything, tmp_path):
    path = with_output(everything, tmp_path, 3, (2 * 16 + 7) * 4 + 2, bytes([201, 10]))
    report = replay(path, "--tolerance", 1, status=1)
    assert report["differences"] == 2
    expected = "argument 8 (marked), pixel (7, 2), channel 2: captured 201, replayed 200"
    assert report["first_difference"] == expected


def test_the_source_can_be_written_out_edited_and_swapped_in(scale, tmp_path):
    edited = tmp_path / "edited.cl"
    assert "-DREAL=float" in run("tools/malicl", "replay", scale, "--write-source", edited).stdout
    assert edited.read_text() == SUBJECT_SOURCE

    edited.write_bytes(
        b"\xef\xbb\xbfkernel void scale(global float *in, global float *out, float factor) {\r\n"
        b"    const size_t i = get_global_id(0);\r\n"
        b"    if (i < 37) out[i] = in[i] * factor + (get_local_size(0) != GROUP);\r\n}\r\n"
    )
    swap = ["--source", edited, "--options", "-DGROUP=8"]
    assert replay(scale, *swap, "--local", 8, "--global", 40)["verified"]
    assert replay(scale, *swap, "--local", 8, "--round-up")["verified"]
    assert replay(scale, *swap, status=1)["differences"] == 37

    edited.write_text("kernel void scale(global float *in) { }")
    assert "takes 1 arguments, but 3 were captured" in replay_error(scale, "--source", edited)
    edited.write_text("kernel void scale(oops")
    assert "oops" in replay_error(scale, "--source", edited)


def test_a_launch_that_changed_nothing_draws_a_warning(scale, tmp_path):
    assert replay_error(scale, status=0) == ""
    path = with_output(scale, tmp_path, 1, 0, bytes(contents(scale)[0][1]))
    assert "changed no memory" in replay_error(path)


def test_a_work_group_that_cannot_be_names_its_limit(scale):
    message = replay_error(scale, "--local", 8)
    assert "does not divide the global size 37x1x1" in message
    assert "--round-up" in message
    assert "CL_DEVICE_MAX_WORK_ITEM_SIZES" in replay_error(scale, "--local", 1 << 20)


def test_a_sub_buffer_that_is_too_finely_aligned_for_the_device(path):
    capture(path, "chain", "shared", "parent")
    launch, *rest = (piece[2] for piece in pieces(path))
    at_1024, at_1028 = b"\x10\x80\x08", b"\x10\x84\x08"  # Memory.offset
    assert launch.count(at_1024) == 1
    path.write_bytes(seal(launch.replace(at_1024, at_1028), *rest))
    message = replay_error(path, status=77)
    assert "argument 1: it starts 1028 bytes" in message
    assert "CL_DEVICE_MEM_BASE_ADDR_ALIGN" in message


def test_the_capture_is_not_overwritten_by_its_source(scale, tmp_path):
    path = shutil.copy(scale, tmp_path)
    assert "overwrite" in replay_error(path, "--write-source", path, status=2)
    assert describe(path)["kernel"] == "scale"


def nested(depth):
    """A launch whose argument holds itself, under the number of its `memory` field. No message
    of the schema can contain itself, so the parser goes no deeper than the schema does."""
    tags = [LAUNCH, 7, *[6] * depth]
    sizes = range(5 * (len(tags) - 1), -1, -5)
    return b"".join(
        bytes([tag << 3 | 2, *(n >> shift & 127 | 128 for shift in (0, 7, 14)), n >> 21])
        for tag, n in zip(tags, sizes)
    )


def test_files_that_cannot_be_replayed(tmp_path):
    whole, raw = FIXTURE.read_bytes(), [piece[2] for piece in pieces(FIXTURE)]
    cases = [
        (b"", "not a malicl capture"),
        (b"kernel void k() {}", "not a malicl capture"),
        (whole[: len(whole) // 2], "cut short"),
        (whole + b"\n", "data follows its end"),
        (whole[:-40] + b"\xff" + whole[-39:], "a checksum is wrong"),
        (HEADER[:-1] + b"\x02" + whole[len(HEADER) :], "has version 2"),
        (seal(nested(100_000)), "damaged"),
        (seal(raw[0], raw[2], raw[1], *raw[3:]), "data of block 0 is missing"),
    ]
    path = tmp_path / "bad.capture"
    for data, reason in cases:
        path.write_bytes(data)
        message = replay_error(path)
        assert reason in message
        assert str(path) in message
    assert "No such file" in replay_error(tmp_path / "absent")
    assert "regular file" in replay_error(tmp_path)


@pytest.mark.parametrize(
    "arguments",
    [
        "--local 0",
        "--local 8,",
        "--local 1,2,3,4",
        "--local -8",
        "--global 4x4",
        "--tolerance -1",
        "--tolerance nan",
        "--repeat 9999999",
        "--type real",
        "second",
        "--define A=1,2",
        "--seconds 5",
        "--tune --define A",
        "--tune --define =1",
        "--tune --seconds 0",
        "--tune --describe",
        "--describe --local 8",
        "--round-up --local auto",
    ],
)
def test_bad_usage(arguments):
    assert "--help" in replay_error(FIXTURE, *arguments.split(), status=2)
