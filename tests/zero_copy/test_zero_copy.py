"""The zero_copy sample: all three methods work, and the advice follows from their times."""

import fake_mali
import pytest
from programs import run, run_json

SAMPLE = "samples/zero_copy"


@pytest.mark.parametrize("size", ["1x1", "641x479"])
def test_the_advice_is_within_noise_of_the_fastest(size):
    result = run_json(SAMPLE, "--size", size)
    times = {row["method"]: row["frame_ms"] for row in result["methods"]}
    assert result["verified"]
    assert set(times) == {"ALLOC_HOST_PTR", "USE_HOST_PTR", "copy"}
    assert 0.899 * times[result["use"]] <= min(times.values())


@pytest.mark.parametrize("profile, copies", [("g610", False), ("mesa", True)])
def test_it_says_where_a_map_copies(profile, copies):
    result = run_json(SAMPLE, "--size", "8x8", env=fake_mali.environment(profile))
    assert result["map_copies"] == copies
    assert ("no method is zero-copy" in result.get("note", "")) == copies


def test_a_frame_that_comes_back_wrong_fails():
    result, _ = fake_mali.run_on("g610", SAMPLE, "--size", "8x8", startup="idle_kernels", status=1)
    assert "came back wrong" in result.stderr


def test_too_large_a_frame_is_refused():
    assert "limit" in run(SAMPLE, "--size", "100000x100000", status=1).stderr
