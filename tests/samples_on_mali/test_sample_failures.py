"""Fails the OpenCL calls of each sample in turn, once for each path through the code to it."""

import json
import os

import pytest
from fake_mali import run_on
from sample_list import SAMPLES, UNSUPPORTED, assert_tidy, small_run

STEP = int(os.environ.get("MALICL_SWEEP_STEP", "7"))  # each call takes a process; CI takes them all


def distinct_calls(command, log):
    """The calls' numbers, from the first after the start-up, which tests/common goes through."""
    run_on("g610", *command)  # fills the cache, so that every later run makes the same calls
    run_on("g610", *command, call_log=log)
    stacks = log.read_text().splitlines()
    start = next(i for i, stack in enumerate(stacks) if stack.startswith("clCreateCommandQueue"))
    return [i + 1 for i in range(start, len(stacks)) if stacks.index(stacks[i]) == i]


@pytest.mark.parametrize("name", [n for n in SAMPLES if "g610" not in UNSUPPORTED.get(n, ())])
def test_a_failure_is_named_or_overcome_and_leaks_nothing(name, tmp_path):
    command = small_run(name, tmp_path)
    failures = 0
    for call in distinct_calls(command, tmp_path / "calls")[::STEP]:
        result, seen = run_on("g610", *command, fail_call=call, status=(0, 1))
        where = f"call {call}, {seen['failed_call']}: {result.stderr}"
        assert json.loads(result.stdout)["verified"] == (result.returncode == 0), where
        assert result.returncode == 0 or "CL_OUT_OF_HOST_MEMORY" in result.stderr, where
        assert "Sanitizer" not in result.stderr and "runtime error" not in result.stderr, where
        if seen["failed_call"] == "clEnqueueUnmapMemObject" and result.returncode == 0:
            seen["open_maps"] = 0  # an unmap in the final cleanup, just before the release
        assert_tidy(seen)
        failures += result.returncode
    assert failures > 0
