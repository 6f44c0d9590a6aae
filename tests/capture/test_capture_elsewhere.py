"""Captures that are made on one driver and replayed on another."""

import shutil

import fake_mali
import pytest
from capture_files import (
    FIXTURE,
    SUBJECT,
    capture,
    describe,
    printed,
    replay,
    replay_error,
    stepped,
    words,
)
from programs import BUILD, SOURCE, run

CLBLAST_AXPY = BUILD / "tests/capture_clblast_axpy"
needs_oclgrind = pytest.mark.skipif(not shutil.which("oclgrind"), reason="install oclgrind")


def replay_under_oclgrind(path, *arguments):
    script = SOURCE / "tests/support/under_oclgrind.sh"
    output = run(script, BUILD / "tools/malicl", "replay", path, "--repeat", 1, *arguments).stdout
    assert "Oclgrind" in output
    assert "verified:            yes" in output


@pytest.mark.parametrize("profile", fake_mali.PROFILES)
def test_between_a_fake_mali_and_pocl(path, profile):
    command = ["capture", "--kernel", "everything", "-o", path, "--", SUBJECT, "everything"]
    _, seen = fake_mali.run_on(profile, "tools/malicl", *command)
    assert seen["misuses"] == 0
    assert describe(path)["device"].startswith("Mali-")
    assert words(path, 3) == words(FIXTURE, 3)
    assert replay(path)["verified"]
    _, seen = fake_mali.run_on(profile, "tools/malicl", "replay", FIXTURE)
    assert seen["misuses"] == 0


def test_a_held_launch_of_a_program_that_has_no_icd_loader(path, tmp_path):
    (tmp_path / "libOpenCL.so.1").symlink_to(fake_mali.LIBRARY)
    env = {**fake_mali.environment("t860"), "LD_LIBRARY_PATH": tmp_path}
    result = capture(path, "step_up", "held", index=1, env=env)
    assert printed(result) == stepped(1, 2, 3)
    assert words(path) == [stepped(1), stepped(1, 2)]
    assert describe(path)["device"] == "Mali-T860"


@pytest.mark.parametrize(
    ("call", "number"),
    [
        ("clEnqueueFillBuffer", 1),
        ("clEnqueueFillBuffer", 2),
        ("clEnqueueCopyBuffer", 1),
        ("clEnqueueCopyBuffer", 2),
    ],
)
def test_the_program_runs_on_when_the_driver_fails_the_capture(path, call, number):
    env = fake_mali.environment(fail_name=call, fail_call=number)
    result = capture(path, "step_up", "held", status=1, env=env)
    assert call in result.stderr
    assert printed(result) == stepped(1, 2, 3)
    assert not path.exists()


@pytest.mark.parametrize(
    ("call", "number"),
    [
        ("clRetainEvent", 0),
        ("clSetUserEventStatus", 2),
        ("clSetUserEventStatus", 3),
        ("clWaitForEvents", 1),
        ("clWaitForEvents", 2),
    ],
)
def test_a_failed_call_of_the_layers_neither_hangs_nor_cancels_the_launch(path, call, number):
    env = fake_mali.environment(fail_name=call, fail_call=number)
    result = capture(path, "step_up", "held", status=(0, 1), env=env)
    assert printed(result) == stepped(1, 2, 3)
    assert "not allowed" not in result.stderr
    if result.returncode == 0:
        assert words(path) == [stepped(), stepped(1)]
    else:
        assert f"not captured: {call} failed" in result.stderr


def test_an_image_over_a_buffer_needs_that_feature_only_if_it_is_shared(path):
    mali = fake_mali.environment()
    capture(path, "sample_rows", "image_over_buffer", env=mali)
    assert words(path)[0] == [64 * y + x for y in range(37) for x in range(5)]
    assert replay(path)["verified"]

    capture(path, "sample_rows", "image_over_buffer", "shared", env=mali)
    assert [arg["block"] for arg in describe(path)["arguments"]] == [0, 0]
    assert replay(path, env=mali)["verified"]
    mesa = fake_mali.environment("mesa")
    assert "no images over buffers" in replay_error(path, status=77, env=mesa)


@pytest.mark.parametrize(
    ("view", "kernel", "before"),
    [
        ("whole", "step_up", range((5 << 18) + 16)),
        ("part", "step_up", range(512, 512 + 2560)),
        ("image", "sample_rows", [512 + 64 * y + x for y in range(37) for x in range(5)]),
    ],
)
def test_an_import_that_only_a_kernel_can_read(path, view, kernel, before):
    command = ["capture", "--kernel", kernel, "-o", path, "--", SUBJECT, "imported", view]
    _, seen = fake_mali.run_on("g610", "tools/malicl", *command)
    assert (seen["imports"], seen["misuses"]) == (1, 0)
    after = [3 * w + 1 if i < 37 and view != "image" else w for i, w in enumerate(before)]
    assert words(path) == [list(before), after]
    assert replay(path)["verified"]


def test_a_driver_without_timestamps(path):
    env = fake_mali.POCL_WITHOUT_PROFILING
    capture(path, "step_up", "three_steps", env=env)
    report = replay(path, env=env)
    assert (report["clock"], report["verified"]) == ("host", True)
    assert report["kernel_ms"] > 0
    assert "captured_ms" not in report
    assert replay(path, "--tune", "--local", "auto", env=env)["clock"] == "host"
    assert replay(path)["clock"] == "device"


def test_a_binary_is_not_offered_to_another_device(path):
    source = "kernel void step_up(global uint *data, uint amount) { data[0] = amount; }"
    capture(path, "step_up", "from_binary", source)
    message = replay_error(path, status=77, env=fake_mali.environment())
    assert "no source, and no binary for Mali" in message


@needs_oclgrind
def test_every_kind_of_argument_under_oclgrind():
    replay_under_oclgrind(FIXTURE)


@needs_oclgrind
@pytest.mark.skipif(not CLBLAST_AXPY.exists(), reason="install libclblast-dev")
def test_a_clblast_kernel_under_oclgrind(path):
    capture(path, "Xaxpy", program=CLBLAST_AXPY)
    replay_under_oclgrind(path, "--tolerance", 1e-6)
