"""hello_world, and through it what all samples share: start-up, flags, exit statuses, the cache."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from fake_mali import POCL_WITHOUT_PROFILING, environment, run_on
from programs import obey_file_modes, run, run_json

HELLO = "samples/hello_world"


# Arm's 2013 SDK ignored the tails of its vector kernels.
@pytest.mark.parametrize("size", [0, 1, 2, 3, 4, 1021, 4099])
def test_any_length(size):
    result = run_json(HELLO, "--size", size, "--repeat", 1)
    assert result["verified"] and result["elements"] == size


def test_the_default_run_from_any_folder(tmp_path):
    text = run(HELLO, cwd=tmp_path).stdout
    for label in ["device:", "compile ms:", "map ms:", "kernel ms:", "verified:"]:
        assert label in text


@pytest.mark.parametrize(("clock", "env"), [("device", {}), ("host", POCL_WITHOUT_PROFILING)])
def test_the_clock_is_named(clock, env):
    result = run_json(HELLO, "--size", 1001, "--repeat", 1, env=env)
    assert result["clock"] == clock and result["kernel_ms"] > 0


def test_a_wrong_result_is_a_failure():
    result, _ = run_on("g610", HELLO, "--size", 9, "--json", startup="idle_kernels", status=1)
    assert json.loads(result.stdout)["verified"] is False
    assert "sum[0] is wrong" in result.stderr


def test_repeat_sets_the_number_of_timed_runs():
    launches = [run_on("t860", HELLO, "--size", 9, "--repeat", n)[1]["launches"] for n in (1, 4)]
    assert launches[1] - launches[0] == 2 * 3


@pytest.mark.parametrize(
    "args",
    [
        ["--nonsense"],
        ["--size"],
        ["--size", "-1"],
        ["--size", "12x"],
        ["--size", "9" * 30],
        ["--repeat", "0"],
        ["--repeat", "1000001"],
        ["stray"],
    ],
)
def test_bad_usage_is_status_2(args):
    result = run(HELLO, *args, status=2)
    assert result.stdout == "" and "--help" in result.stderr


def test_a_size_past_the_device_is_refused():
    result, _ = run_on("t860", HELLO, "--size", 2**62, status=1)
    assert "past the device's limit" in result.stderr


def test_devices_are_listed_and_chosen():
    env = environment("g610")
    listed = run_json(HELLO, "--list-devices", env=env)["devices"]
    assert listed == [{"index": 0, "device": "Mali-LODX r0p0", "platform": "ARM Platform"}]
    env["MALICL_DEVICE"] = "cpu"
    assert "0: Mali-LODX" in run(HELLO, env=env, status=1).stderr
    assert run_json(HELLO, "--size", 1, "--device", "g610", env=env)["device"] == "Mali-LODX r0p0"


def test_a_devices_name_stays_text():
    name = 'a "b" \\ %s\t\u00e9'
    listed = run_json(HELLO, "--list-devices", env=environment(device_name=name))
    assert listed["devices"][0]["device"] == name


# Arm's 2013 SDK tried only the first platform.
@pytest.mark.parametrize("fault", ["empty_first", "broken_first"])
def test_a_useless_platform_is_passed_over(fault):
    assert run_json(HELLO, "--size", 1, env=environment("mesa", startup=fault))["verified"]


@pytest.mark.parametrize(
    "fault, cause",
    [("no_platform", ".icd"), ("no_gpu", "RUSTICL_ENABLE"), ("no_access", "/dev/mali0")],
)
def test_no_device_gives_a_cause_and_points_to_doctor(fault, cause):
    result = run(HELLO, "--json", env=environment(startup=fault), status=1)
    assert cause in result.stderr and "malicl doctor" in result.stderr
    assert cause in json.loads(result.stdout)["error"]


def test_processes_share_a_cache_and_a_second_start_compiles_nothing(tmp_path):
    def start(_=None):
        return run_json(HELLO, "--size", 9, env={"MALICL_CACHE_DIR": tmp_path})

    with ThreadPoolExecutor(4) as pool:
        first = list(pool.map(start, range(4)))
    assert all(result["verified"] for result in first)
    assert any(result["programs_compiled"] for result in first)
    assert [entry.suffix for entry in tmp_path.iterdir()] == [".bin"]
    assert start()["programs_compiled"] == 0


def test_a_read_only_cache_ships_with_a_service_that_has_no_home(tmp_path):
    shipped, own = tmp_path / "shipped", tmp_path / "own"
    pocl = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "pocl/kcache")

    def compiles(**driver):
        env = {**environment(**driver), "MALICL_CACHE_DIR": shipped, "CACHE_DIRECTORY": own}
        env.update(HOME="", XDG_CACHE_HOME="", POCL_CACHE_DIR=pocl)
        report = run_json(HELLO, "--size", 9, env=env, preexec_fn=obey_file_modes)
        return report["programs_compiled"]

    assert compiles() == 1
    shipped.chmod(0o555)
    assert compiles() == 0 and not own.exists()
    assert [compiles(driver_version="newer") for _ in range(2)] == [1, 0]
    assert len(list(shipped.iterdir())) == len(list(own.glob("malicl/*.bin"))) == 1
