"""sgemm --tune, and the file that it leaves."""

import os
import signal
import subprocess
import time

import pytest
from programs import BUILD, run, run_json

SGEMM = "samples/sgemm"
DEFAULT_ONLY = ("--tune", "--tune-seconds", 0.001)


def test_the_result_is_picked_up(tmp_path):
    env = {"XDG_CONFIG_HOME": tmp_path}
    assert not run_json(SGEMM, "--size", 96, env=env)["tuned"]
    tuned = run_json(SGEMM, "--size", 96, "--tune", "--tune-seconds", 3, env=env)
    assert tuned["rejected"] == 0
    assert tuned["tuned_gflops"] >= tuned["default_gflops"] > 0
    assert tuned["tuning_file"].startswith(str(tmp_path))

    later = run_json(SGEMM, "--size", 96, env={"MALICL_SGEMM_TUNING": tuned["tuning_file"]})
    assert later["tuned"]
    assert later["parameters"] == tuned["parameters"]


def test_a_foreign_file_warns_and_is_kept(tmp_path):
    path = tmp_path / "tuning.txt"
    foreign = "malicl-sgemm-tuning 1\ndevice: Another GPU\n"
    path.write_text(foreign)
    result = run(SGEMM, "--size", 40, "--tuning-file", path, "--json")
    assert "warning" in result.stderr
    assert "Another GPU" in result.stderr
    assert '"tuned": false' in result.stdout

    (tmp_path / "tuning.txt.old").write_text("older")
    runs = [run(SGEMM, "--size", n, "--tuning-file", path, *DEFAULT_ONLY) for n in (40, 200)]
    assert ["warning" in result.stderr for result in runs] == [True, False]
    assert (tmp_path / "tuning.txt.old").read_text() == "older"
    assert (tmp_path / "tuning.txt.old2").read_text() == foreign
    assert path.read_text().count("\nkernel sgemm ") == 2


def test_an_earlier_winner_is_timed_whatever_the_budget(tmp_path):
    path = tmp_path / "tuning.txt"
    command = (SGEMM, "--size", 40, "--tuning-file", path, *DEFAULT_ONLY)
    default = run_json(*command)["parameters"]
    path.write_text(path.read_text().replace(default, "naive rows=1 cols=1"))
    assert run_json(*command)["candidates"] == 2


def test_a_bad_entry_costs_only_itself_until_it_is_tuned_again(tmp_path):
    path = tmp_path / "tuning.txt"
    small, large = ((SGEMM, "--size", n, "--tuning-file", path) for n in (40, 96))
    winner = run_json(*small, *DEFAULT_ONLY)["parameters"]
    path.write_text(path.read_text().replace(winner, "tile rows=4 cols=7 depth=4"))
    assert run_json(*large, *DEFAULT_ONLY)["tuned"]
    assert "40x40x40 NN: tile rows=4 cols=7" in run(*large).stderr
    assert not run_json(*small)["tuned"]
    assert "warning" not in run(*small, *DEFAULT_ONLY).stderr
    assert "cols=7" not in path.read_text()


def test_an_interrupted_search_leaves_the_file(tmp_path):
    path = tmp_path / "tuning.txt"
    path.write_text("the old file")
    terminal, child_end = os.openpty()
    with subprocess.Popen(
        [BUILD / SGEMM, "--size", "64", "--tune", "--tuning-file", path], stderr=child_end
    ) as process:
        assert b"%" in os.read(terminal, 200)  # the progress bar: the search has begun
        time.sleep(0.3)
        process.terminate()
    assert process.returncode == -signal.SIGTERM
    assert [file.read_text() for file in tmp_path.iterdir()] == ["the old file"]


@pytest.mark.parametrize("path", ["/dev/null/tuning.txt", "/", "/dev/null"])
def test_a_bad_path_fails_before_the_search(path):
    assert "cannot" in run(SGEMM, "--tune", "--tuning-file", path, status=1).stderr
