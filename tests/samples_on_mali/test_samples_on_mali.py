"""Every sample under every profile of the fake Mali driver."""

import json

import numpy as np
import pytest
from fake_mali import PROFILES, run_on
from programs import run
from sample_list import SAMPLES, UNSUPPORTED, assert_tidy, small_run, write_bmp

# Bytes. zero_copy copies in order to time that. int64_atomics copies its two totals, and
# image_scaling its filter weights: its smaller picture alone would be 12,060. classify copies its
# network's 27 KB of weights once, and one frame would add 9,045.
COPYING = {"zero_copy": float("inf"), "int64_atomics": 32, "image_scaling": 4096, "classify": 32000}


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize("name", SAMPLES)
def test_right_and_tidy_and_without_copies(name, profile, tmp_path):
    lacking = profile in UNSUPPORTED.get(name, ())
    result, seen = run_on(profile, *small_run(name, tmp_path), status=77 if lacking else 0)
    output = json.loads(result.stdout)
    assert output["device"].startswith("Mali-") and output["verified"] != lacking
    assert output["error"] in result.stderr if lacking else seen["launches"] > 0
    assert lacking or output["clock"] == "host" or profile != "mesa"
    assert lacking or output["kernel_ms"] > 0
    assert_tidy(seen)
    assert seen["copied_bytes"] <= COPYING.get(name, 0)


@pytest.mark.parametrize("name", [n for n in SAMPLES if "g610" not in UNSUPPORTED.get(n, ())])
def test_a_kernel_that_computes_nothing_is_noticed(name, tmp_path):
    result, seen = run_on("g610", *small_run(name, tmp_path), startup="idle_kernels", status=1)
    assert json.loads(result.stdout)["verified"] is False
    assert_tidy(seen)


@pytest.mark.parametrize("name", [n for n in SAMPLES if "g610" not in UNSUPPORTED.get(n, ())])
def test_a_second_run_compiles_nothing(name, tmp_path):
    run_on("g610", *small_run(name, tmp_path))
    result, seen = run_on("g610", *small_run(name, tmp_path))
    assert json.loads(result.stdout)["programs_compiled"] == 0
    assert seen["source_builds"] == seen["late_compiles"] == 0 < seen["binary_builds"]


@pytest.mark.parametrize("name", SAMPLES)
def test_the_common_options(name):
    usage = run(f"samples/{name}", "--help").stdout
    assert all(flag in usage for flag in ["--device", "--list-devices", "--repeat", "--json"])
    run(f"samples/{name}", "--nonsense", status=2)
    assert (
        "malicl doctor" in run_on("g610", f"samples/{name}", startup="no_gpu", status=1)[0].stderr
    )


# Arm's 2013 SDK ignored the row pitch and the half-pixel centres when it scaled.
@pytest.mark.skipif("image_scaling" not in SAMPLES, reason="the sample is not built")
@pytest.mark.parametrize("filter_name", ["bilinear", "sampler"])
def test_scaling_keeps_a_ramp_in_place(filter_name, tmp_path):
    image = pytest.importorskip("PIL.Image")
    y, x = np.mgrid[:5, :7]
    ramp, out = write_bmp(tmp_path / "in.bmp", 24 * x + 18 * y), tmp_path / "out.png"
    options = ["--scale", 3, "--filter", filter_name, "--repeat", 1, "-o", out]
    run_on("t860", "samples/image_scaling", ramp, *options)
    y, x = (np.mgrid[:15, :21] + 0.5) / 3 - 0.5
    expected = 24 * x.clip(0, 6) + 18 * y.clip(0, 4)
    assert np.abs(np.asarray(image.open(out).convert("L")) - expected).max() <= 1
