"""malicl trace, on programs whose calls are known."""

import os
import pty
import resource
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import fake_mali
import pytest
from programs import BUILD, run
from traces import MALICL, SUBJECT, by_name, report, rules, select, trace

TIDY_OUTPUT = "value 17\nproperties 0\nprofile -7\n"
TIDY_CALLS = {
    "clCreateContext": 1,
    "clBuildProgram": 1,
    "clSetKernelArg": 2,
    "clEnqueueNDRangeKernel": 10,
    "clEnqueueMapBuffer": 1,
    "clFinish": 1,
    "clGetEventProfilingInfo": 1,
    "clReleaseEvent": 1,
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "trace.json"


def on_mali(**more):
    return {**fake_mali.environment("g610"), **more}


def route(name, folder):
    """A build of the subject, and the environment in which it reaches a driver that way."""
    if name == "loader moves on to libmali":
        (folder / "libmali.so.1").symlink_to(fake_mali.OLD_LIBRARY)
        return "_loader", {"LD_LIBRARY_PATH": folder}
    return {
        "ICD": ("", {}),
        "ICD on Mali": ("", on_mali()),
        "ICD without layers": ("", on_mali()),
        "linked to libmali": ("_direct", on_mali()),
        "loader over ICD": ("_loader", on_mali()),
        "loader over libmali": ("_loader", on_mali(MALICL_OPENCL_LIBRARY=fake_mali.OLD_LIBRARY)),
    }[name]


every_route = pytest.mark.parametrize(
    "name",
    [
        "ICD",
        "ICD on Mali",
        "ICD without layers",
        "linked to libmali",
        "loader over ICD",
        "loader over libmali",
        "loader moves on to libmali",
    ],
)


def trace_by_route(path, name, scenario):
    suffix, env = route(name, path.parent)
    before = ["env", "-u", "OPENCL_LAYERS"] if name == "ICD without layers" else []
    return trace(path, *before, f"{SUBJECT}{suffix}", "build", scenario, env=env)


@every_route
def test_every_route_sees_each_call_once(path, name):
    result, events = trace_by_route(path, name, "tidy")
    calls = Counter(e["name"] for e in select(events, "call"))
    assert {call: calls[call] for call in TIDY_CALLS} == TIDY_CALLS
    assert (result.stdout, result.stderr) == (TIDY_OUTPUT, "")
    launches = select(events, "dispatch", "bump")
    assert len(launches) == 10
    assert ("Mali" in launches[0]["args"]["device_name"]) == (name != "ICD")
    assert [item["subject"] for item in report(path)["advice"]] == ["clGetEventProfilingInfo"]


@every_route
def test_every_route_takes_labels(path, name):
    _, events = trace_by_route(path, name, "labels")
    labels = ["first", None, 'q"\\\n\ufffd\u00e9', None, "x" * 1021] + [None] * 40
    calls = select(events, "call", "clEnqueueNDRangeKernel")
    assert [e["args"].get("label") for e in calls] == labels
    assert [e["name"] for e in select(events, "dispatch")] == [text or "bump" for text in labels]
    found = report(path)
    assert [(row["name"], row["count"]) for row in found["kernels"]] == [("bump", 45)]
    assert by_name(found["labels"]).keys() == set(labels) - {None}


def test_the_untraced_program_prints_the_same():
    run(SUBJECT, "build", "labels", status=77)
    assert run(SUBJECT, "build", "tidy").stdout == TIDY_OUTPUT


def test_the_layer_needs_no_preloading(path):
    _, events = trace(path, "env", "-u", "LD_PRELOAD", SUBJECT, "build", "tidy")
    assert len(select(events, "dispatch")) == 10


def test_a_program_that_opens_libmali_itself(path):
    script = f"""
import ctypes
mali = ctypes.CDLL({str(fake_mali.OLD_LIBRARY)!r})
count = ctypes.c_uint()
print(mali.clGetPlatformIDs(0, None, ctypes.byref(count)), count.value, hasattr(mali, "clSVMAlloc"))
"""
    result, events = trace(path, sys.executable, "-c", script, env=on_mali())
    assert result.stdout == "0 1 False\n"
    assert [e["name"] for e in select(events, "call")] == ["clGetPlatformIDs"]


def test_a_program_may_close_the_loader_with_a_command_in_flight(path):
    script = """
from ctypes import CDLL, byref, c_size_t as size, c_void_p as handle
from _ctypes import dlclose
cl, platform, device = CDLL("libOpenCL.so.1"), handle(), handle()
def create(function, *args):
    function.restype = handle
    return handle(function(*args, None))
cl.clGetPlatformIDs(1, byref(platform), None)
cl.clGetDeviceIDs(platform, size(0xFFFFFFFF), 1, byref(device), None)
context = create(cl.clCreateContext, None, 1, byref(device), None, None)
queue = create(cl.clCreateCommandQueue, context, device, size(0))
buffer = create(cl.clCreateBuffer, context, size(0), size(64), None)
print(cl.clEnqueueFillBuffer(queue, buffer, b"x", size(1), size(0), size(64), 0, None, None))
dlclose(cl._handle)
"""
    _, events = trace(path, sys.executable, "-c", script, env={"LSAN_OPTIONS": "detect_leaks=0"})
    assert len(select(events, "transfer")) == 1


def test_a_call_from_a_callback_is_the_programs(path):
    _, events = trace(path, f"{SUBJECT}_direct", "build", "callback", env=on_mali())
    assert len(select(events, "call", "clReleaseEvent")) == 1


def test_a_dispatch_has_the_times_that_the_program_measures(path):
    result, events = trace(path, SUBJECT, "build", "profiled")
    (launch,), (call,) = (
        select(events, "dispatch"),
        select(events, "call", "clEnqueueNDRangeKernel"),
    )
    args, own = launch["args"], [int(word) for word in result.stdout.split()]
    times = [args[f"{stage}_ns"] for stage in ("queued", "submitted", "started", "ended")]
    assert [t - times[0] for t in times] == [t - own[0] for t in own]
    assert call["ts"] - 0.01 <= times[0] / 1000 <= call["ts"] + call["dur"] + 0.01
    assert launch["dur"] == pytest.approx((own[3] - own[2]) / 1000)
    assert (args["dimensions"], args["global"], args["local"]) == (2, [24, 50], [8, 2])
    assert (args["queue_index"], args["queue"]) == (1, call["args"]["object"])
    assert args["kernel"] == select(events, "call", "clCreateKernel")[0]["args"]["created"]
    tracks = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
    assert tracks[launch["tid"]] == f"queue 1: {args['device_name']}"
    assert call["tid"] in tracks


def test_transfers_and_allocations(path):
    _, events = trace(path, SUBJECT, "images")
    moved = [
        (e["name"], e["args"]["source"], e["args"]["destination"], e["args"]["bytes"])
        for e in select(events, "transfer")
    ]
    assert moved == [
        ("WriteImage", "host", "image", 13 * 7 * 16),
        ("CopyImageToBuffer", "image", "buffer", 13 * 7 * 16),
        ("ReadBufferRect", "buffer", "host", 13 * 7),
        ("MapImage", "image", "host", 13 * 7 * 16),
        ("UnmapMemObject", "host", "image", 13 * 7 * 16),
    ]
    made = [(e["args"]["size"], e["args"]["flags"]) for e in events if "size" in e["args"]]
    assert made == [(262144, 17), (13 * 7 * 16, 4)]


def test_a_wasteful_program_draws_the_advice(path):
    trace(path, SUBJECT, "build", "wasteful", env=on_mali(ASAN_OPTIONS="detect_leaks=0"))
    assert rules(path) == {
        *("leak", "failed_call", "repeated_build", "finish_after_launch", "blocking_write"),
        *("deprecated_call", "small_launch", "avoidable_copy", "use_host_ptr", "local_memory"),
        "partial_warp",
    }


@pytest.mark.parametrize("name", ["ICD on Mali", "linked to libmali", "loader over libmali"])
def test_imports_are_recorded(path, tmp_path, name):
    suffix, env = route(name, tmp_path)
    env["ASAN_OPTIONS"] = "detect_leaks=0"
    _, events = trace(path, f"{SUBJECT}{suffix}", "imports", env=env)
    calls = [e["args"] for e in select(events, "call", "clImportMemoryARM")]
    assert [(args["size"], args["imported"]) for args in calls] == [(8192, True)] * 2
    found = report(path)
    assert (found["peak_memory_bytes"], found["peak_imported_bytes"]) == (262144, 16384)
    assert [(item["rule"], item["count"]) for item in found["advice"]] == [("leak", 1)]


def test_other_extension_calls_are_recorded(path):
    result, events = trace(path, SUBJECT, "command_buffer", status=(0, 77))
    if result.returncode == 77:
        pytest.skip("the driver has no cl_khr_command_buffer")
    made, *used = [e for e in select(events, "call") if e["name"].endswith("CommandBufferKHR")]
    assert [e["name"] for e in used] == ["clFinalizeCommandBufferKHR", "clReleaseCommandBufferKHR"]
    assert {e["args"]["object"] for e in used} == {made["args"]["created"]}
    assert rules(path) == set()


def test_an_extension_that_the_driver_lacks_stays_absent(path):
    trace(path, SUBJECT, "imports", status=77, env={"ASAN_OPTIONS": "detect_leaks=0"})


def test_a_frame_loop_that_sets_up_in_each_frame(path):
    trace(path, SUBJECT, "frames")
    found = report(path)
    counts = {item["rule"]: item["count"] for item in found["advice"]}
    assert (counts["allocation_per_frame"], counts["compile_per_frame"]) == (6, 6)
    assert found["peak_memory_bytes"] == 262144 + 1000


@pytest.mark.parametrize("driver", ["mesa", "pocl"])
def test_a_driver_without_timestamps(path, driver):
    env = fake_mali.environment("mesa") if driver == "mesa" else fake_mali.POCL_WITHOUT_PROFILING
    result, events = trace(path, SUBJECT, "build", "tidy", env=env)
    assert result.stdout == run(SUBJECT, "build", "tidy", env=env).stdout
    assert len(select(events, "call", "clCreateCommandQueue")) == 1
    found = report(path)
    assert (found["clock"], found["kernel_ms"], found["complete"]) == ("host", None, True)
    assert [(row["count"], row["total_ms"]) for row in found["kernels"]] == [(10, None)]
    assert found["devices"][0]["busy_ms"] is None
    assert found["wait_ms"] > 0
    assert "cannot know how long" in found["notes"][0]
    assert found["notes"][0] in run(MALICL, "report", path).stdout


def test_mesa_gets_no_advice_to_map(path):
    env = {**fake_mali.environment("mesa"), "ASAN_OPTIONS": "detect_leaks=0"}
    trace(path, SUBJECT, "build", "wasteful", env=env)
    assert rules(path) & {"avoidable_copy", "use_host_ptr", "local_memory"} == {"local_memory"}
    assert any("a map copies too" in note for note in report(path)["notes"])


def test_user_events_do_not_deadlock(path):
    _, events = trace(path, SUBJECT, "build", "gated")
    opened = select(events, "call", "clSetUserEventStatus")[0]["ts"]
    assert [e["ts"] + 1000 > opened for e in select(events, "dispatch")] == [True, True]


def test_a_launch_that_never_ends_does_not_hold_up_the_exit(path):
    trace(path, SUBJECT, "build", "stuck", "quit", status=3)
    (kernel,) = report(path)["kernels"]
    assert (kernel["name"], kernel["count"], kernel["total_ms"]) == ("bump", 1, None)


def test_a_waiting_launch_does_not_hide_a_later_one(path):
    _, events = trace(path, SUBJECT, "build", "unordered", "killed", status=-signal.SIGKILL)
    assert [e["args"]["command"] for e in select(events, "dispatch")] == [2]


def test_threads_share_queues(path):
    _, events = trace(path, SUBJECT, "threads")
    calls = select(events, "call", "clEnqueueFillBuffer")
    assert list(Counter(e["tid"] for e in calls).values()) == [500] * 4
    assert list(Counter(e["tid"] for e in select(events, "transfer")).values()) == [1000] * 2


def test_children_add_to_the_trace(path):
    _, events = trace(path, "sh", "-c", 'cd / && { "$0" forked & "$0" forked; wait; }', SUBJECT)
    calls = select(events, "call", "clGetDeviceInfo")
    assert list(Counter(e["pid"] for e in calls).values()) == [3000] * 4


@pytest.mark.parametrize("death", ["killed", "killed_with_parent"])
def test_a_crash_loses_nothing(path, death):
    command = ["trace", "-o", path, "--", SUBJECT, "build", "tidy", "stuck", death]
    run(MALICL, *command, status=-signal.SIGKILL)
    found = report(path)
    assert by_name(found["kernels"])["bump"]["count"] == 11
    assert not found["complete"]
    assert "leak" not in rules(path)
    assert found["signal"] == (signal.SIGKILL if death == "killed" else 0)


@pytest.mark.parametrize("ending", ["killed", "quit", "quit_at_once", "quit_quickly"])
def test_a_wrapper_does_not_hide_how_its_program_ended(path, ending):
    env = {"ASAN_OPTIONS": "detect_leaks=0"}
    trace(path, "sh", "-c", '"$0" "$1"; true', SUBJECT, ending, env=env)
    found = report(path)
    assert (found["complete"], "leak" in rules(path)) == (ending != "killed",) * 2
    assert any("was killed" in note for note in found["notes"]) == (ending == "killed")


def test_workers_that_leave_by_exit_are_not_lost(path):
    trace(path, SUBJECT, "forked")
    assert report(path)["complete"]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["true"], "Either the program made none"),
        (["env", "-u", "LD_PRELOAD", "-u", "OPENCL_LAYERS", SUBJECT], "replaces LD_PRELOAD"),
        (["oclgrind", SUBJECT], "put it first"),
    ],
)
def test_an_empty_trace_says_why(path, command, words):
    if not shutil.which(command[0]):
        pytest.skip(f"install {command[0]}")
    result, _ = trace(path, *command, env={"ASAN_OPTIONS": "detect_leaks=0"})
    assert words in result.stderr
    assert words in report(path)["notes"][0]


@pytest.mark.skipif(not shutil.which("oclgrind"), reason="install oclgrind")
def test_oclgrind_can_be_traced_from_outside(path):
    command = [BUILD / MALICL, "trace", "-o", path, "--", SUBJECT, "images"]
    # Oclgrind itself deletes an image as if it were a buffer.
    options = "verify_asan_link_order=0:detect_leaks=0:new_delete_type_mismatch=0"
    run(shutil.which("oclgrind"), *command, env={"ASAN_OPTIONS": options})
    assert "Oclgrind" in report(path)["devices"][0]["name"]


def test_a_signal_reaches_the_command_and_the_trace_is_closed(path, tmp_path):
    script = 'trap "exit 9" TERM; touch "$0"; while :; do sleep 0.05; done'
    ready = tmp_path / "ready"
    with subprocess.Popen([BUILD / MALICL, "trace", "-o", path, "sh", "-c", script, ready]) as p:
        while not ready.exists() and p.poll() is None:
            time.sleep(0.01)
        p.terminate()
    assert p.returncode == 9
    assert report(path)["complete"]


def test_a_hang_up_reaches_the_command(path):
    """As after `ssh -t board malicl trace ...`: only the session's leader hears of it."""
    script = "echo ready; exec sleep 20"
    child, terminal = pty.fork()
    if child == 0:
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
        os.execv(BUILD / MALICL, ["malicl", "trace", "-o", path, "sh", "-c", script])
    os.read(terminal, 64)
    os.close(terminal)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGHUP
    assert report(path)["signal"] == signal.SIGHUP


def test_a_trace_that_cannot_grow_leaves_the_program_alone(path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    result, events = trace(path, SUBJECT, "threads", preexec_fn=limit)
    assert "recording stops" in result.stderr
    assert 0 < len(select(events, "call")) < 2000
    assert not report(path)["complete"]
    assert "leak" not in rules(path)


def test_input_output_and_odd_arguments_pass_through(path):
    odd = 'a"b\\c\n\u00e9' + os.fsdecode(b"\xff")
    result, _ = trace(path, "sh", "-c", "cat; echo oh >&2; exit 42", odd, input="in", status=42)
    assert (result.stdout, result.stderr) == ("in", "oh\n")
    assert report(path)["program"].endswith('a"b\\c\n\u00e9\ufffd')


def test_a_folder_with_a_space(path, tmp_path):
    for name in (MALICL, "lib/malicl/trace_layer.so"):
        (tmp_path / "my board" / name).parent.mkdir(parents=True)
        shutil.copy(BUILD / name, tmp_path / "my board" / name)
    command = ["trace", "-o", path, "--", f"{SUBJECT}_direct"]
    assert run(tmp_path / "my board" / MALICL, *command, env=on_mali()).stderr == ""
    assert by_name(report(path)["calls"])["clCreateBuffer"]["count"] == 1


@pytest.mark.parametrize(
    ("args", "status", "words"),
    [
        (["-o", "old.json", "no-such-command"], 127, "no-such-command"),
        (["-o", "old.json", "./old.json"], 126, "Permission denied"),
        (["-o", "old.json"], 2, "command is missing"),
        (["true"], 2, "-o is missing"),
        (["-o", ".", "true"], 1, "not an ordinary file"),
        (["-o", "no/folder.json", "true"], 1, "no/folder.json"),
    ],
)
def test_a_bad_command_line_keeps_the_old_trace(tmp_path, args, status, words):
    (tmp_path / "old.json").write_text("old")
    assert words in run(MALICL, "trace", *args, status=status, cwd=tmp_path).stderr
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("old.json", "old")]


def for_another_cpu():
    program = bytearray(Path("/bin/true").read_bytes())
    program[18:20] = (0x4B).to_bytes(2, "little")  # e_machine: a VAX, which nothing emulates
    return program


@pytest.mark.parametrize("tool", [["trace"], ["capture", "--kernel", "k"]], ids=lambda t: t[0])
@pytest.mark.parametrize(
    ("contents", "status", "words"),
    [
        (b"#!/bin/sh\r\ntrue\r\n", 126, "CRLF"),
        (b"#!/bin/sh -e\r\ntrue\r\n", 126, "CRLF"),
        (b"#!/usr/bin/env sh\r\ntrue\r\n", 126, "CRLF"),
        (b"#! /no/python -u\n", 127, "its interpreter, /no/python: No such file"),
        (b"#!/usr/bin/env no-such-python\n", 127, "is missing"),
        (b"#!/bin/sh\n./no-such-program\n", 127, "is missing"),
        (for_another_cpu(), 126, "not a program for this CPU"),
        (b"MZ\x90\0\3\0", 126, "not a program for this CPU"),
        (Path("/bin/true").read_bytes().replace(b"/ld-linux", b"/no-linux"), 127, "is missing"),
        (Path("/bin/true").read_bytes().replace(b"libc.so", b"libq.so"), 127, "is missing"),
    ],
    ids=lambda value: "file" if isinstance(value, bytes | bytearray) else None,
)
def test_a_command_that_cannot_run_keeps_the_old_file(tmp_path, tool, contents, status, words):
    if tool[0] not in run(MALICL, "--help").stdout:
        pytest.skip(f"malicl {tool[0]} is not built")
    (tmp_path / "old").write_text("old")
    (tmp_path / "program").write_bytes(contents)
    (tmp_path / "program").chmod(0o755)
    result = run(MALICL, *tool, "-o", "old", "--", "./program", status=status, cwd=tmp_path)
    assert words in result.stderr
    assert sorted(os.listdir(tmp_path)) == ["old", "program"]
    assert (tmp_path / "old").read_text() == "old"
