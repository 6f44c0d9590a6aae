import json
import subprocess

import pytest
from programs import BUILD, run, run_json

SAMPLE = "samples/device_enqueue"
PROBE = subprocess.run([BUILD / SAMPLE, "--size", "1", "--json"], capture_output=True, text=True)


@pytest.mark.skipif(PROBE.returncode == 0, reason="the device has device-side enqueue")
def test_a_device_without_the_feature_is_status_77():
    assert PROBE.returncode == 77
    assert "no device-side enqueue" in json.loads(PROBE.stdout)["error"]


@pytest.mark.skipif(PROBE.returncode == 77, reason="the device has no device-side enqueue")
@pytest.mark.parametrize(("size", "passes"), [(1, 0), (16, 1), (17, 2), (70001, 5)])
def test_the_device_runs_as_many_passes_as_the_size_needs(size, passes):
    result = run_json(SAMPLE, "--size", size, "--repeat", 100)
    assert result["verified"] and result["device_passes"] == passes
    assert size == 1 or result["programs_compiled"] == 0  # the first run has filled the cache


@pytest.mark.parametrize("size", [0, 2**30 + 1])
def test_a_size_out_of_range_is_bad_usage(size):
    assert "--size" in run(SAMPLE, "--size", size, status=2).stderr
