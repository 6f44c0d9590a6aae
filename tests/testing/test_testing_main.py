import re

import pytest
from programs import run

SUITE = "tests/example_suite"


def test_every_case_gets_a_line_and_a_failure_is_status_1():
    lines = run(SUITE, status=1).stdout.splitlines()
    assert lines[1].split() == ["nudge", "passed"]
    assert re.match(r"nudge_too_far +FAILED: kernel nudge: results\[0\]: .* 3 ULPs", lines[2])
    assert re.match(r"exotic +skipped: .*cl_none_such", lines[3])
    assert lines[4].startswith("1 passed, 1 failed, 1 skipped")


def test_cases_are_picked_by_whole_name_or_pattern():
    assert "1 passed, 0 failed, 1 skipped" in run(SUITE, "nudge", "exotic").stdout
    assert run(SUITE, "--list", "nudge*").stdout.split() == ["nudge", "nudge_too_far"]
    run(SUITE, "exotic", status=77)


def test_the_seed_decides_the_data():
    def failure(seed):
        return run(SUITE, "--seed", seed, "nudge_too_far", status=1).stdout.splitlines()[1]

    assert failure(5) == failure(5) != failure(6)


@pytest.mark.parametrize("args", [["nudg"], ["--seed", "-1"], ["--seed"], ["--frob"]])
def test_bad_usage_is_status_2(args):
    assert "Usage" in run(SUITE, *args, status=2).stderr


def test_a_missing_device_is_a_failure():
    assert "no-such-device" in run(SUITE, "--device", "no-such-device", status=1).stderr
