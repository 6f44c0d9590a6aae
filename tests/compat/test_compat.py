"""A program written for the 2013 common.h, built over malicl::compat."""

import re

from programs import run

PROGRAM = "tests/old_program"


def test_a_kernel_runs_on_a_queue_with_profiling(tmp_path):
    path = tmp_path / "triple.cl"
    path.write_text("kernel void triple(global int *v) { v[get_global_id(0)] *= 3; }")
    result = run(PROGRAM, path)
    assert re.findall(r"^(\w+): +[\d.e+-]+ ms", result.stdout, re.M) == [
        "queued",
        "submitted",
        "run",
    ]
    assert result.stdout.endswith("3 -6 9 120 1500 ")
    assert result.stderr == ""


def test_formats_names_and_failures():
    result = run(PROGRAM)
    heading, *formats = result.stdout.splitlines()
    assert heading == f"{len(formats)} 2D image formats:"
    assert "  CL_RGBA CL_UNORM_INT8" in formats
    errors = result.stderr.splitlines()
    assert len(errors) == 5
    assert "CL_MAP_FAILURE" in errors[0]


def test_a_failed_build_prints_its_log_and_cleans_up(tmp_path):
    path = tmp_path / "broken.cl"
    path.write_text("kernel void triple(global int *v) { *v = no_such_name; }")
    assert "no_such_name" in run(PROGRAM, path, status=1).stderr


def test_a_missing_file_is_named(tmp_path):
    assert "absent.cl" in run(PROGRAM, tmp_path / "absent.cl", status=1).stderr


def test_no_device():
    assert "no device matches" in run(PROGRAM, status=1, env={"MALICL_DEVICE": "absent"}).stderr
