import pytest
from programs import run, run_json


@pytest.mark.parametrize("size", [1, 1001])
def test_the_launch_is_held_released_replayed_and_failed(size):
    result = run_json("samples/deferred_launch", "--size", size, "--repeat", 3)
    assert result["verified"] and result["replays"] == 3
    assert not result["out_before_event"] and result["out_after_event"]
    assert result["first_run_ms"] > 0
    assert result["after_failed_event"] == "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST"


def test_a_size_past_the_device_is_refused():
    assert "bytes" in run("samples/deferred_launch", "--size", 2**31 - 1 << 12, status=1).stderr
