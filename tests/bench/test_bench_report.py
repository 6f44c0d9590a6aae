"""The benchmarks run and report. Nothing here asserts a speed."""

import runpy
import subprocess
import sys
from xml.etree import ElementTree

import fake_mali
from programs import BUILD, SOURCE, run

SMALL_MEMORY = {"POCL_MEMORY_LIMIT": 1}  # GB, which shortens the copy that bench/peak times


def test_the_report_has_peaks_and_sgemm(tmp_path):
    parts = ["--only", "peak", "--only", "sgemm", "--shapes", "33x20x9:TN", "--without", "clblast"]
    env = {**fake_mali.POCL_WITHOUT_PROFILING, "MALICL_CHOOSE_AS": "g52", **SMALL_MEMORY}
    run("bench/report", *parts, cwd=tmp_path, env=env)
    assert [file.name for file in tmp_path.iterdir()] == ["malicl-report.md"]
    report = (tmp_path / "malicl-report.md").read_text()
    for words in (
        ", choosing as a Mali-G52\n",
        "| peak gflops | copy gb per s |",
        "| host | yes |",
        "| 33x20x9 TN |",
        "percent of peak",
        "| compute_units |",
    ):
        assert words in report


def test_a_failure_keeps_the_old_report(tmp_path):
    (tmp_path / "old.md").write_text("old")
    result = run("bench/report", "--device", "no such GPU", "-o", tmp_path / "old.md", status=1)
    assert "no device matches" in result.stderr
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_wrong_result_is_reported_and_the_report_goes_on(tmp_path):
    parts = ["--only", "peak", "--only", "device_enqueue"]
    env = fake_mali.environment("t860", startup="idle_kernels")
    run("bench/report", *parts, cwd=tmp_path, env=env)
    peak, enqueue = (tmp_path / "malicl-report.md").read_text().split("\n## ")[1:]
    assert "| no | word 0 is 0, not" in peak
    assert "| no |" in enqueue


def test_every_part_names_flags_that_its_program_has():
    for _, command in runpy.run_path(SOURCE / "bench/report/report.py")["BENCHMARKS"].values():
        program, *words = command.split()
        if (BUILD / program).exists() and not program.endswith(".py"):
            usage = run(program, "--help").stdout.split()
            assert all(word in usage for word in words if word.startswith("-")), command


def test_the_chart_is_to_scale():
    results = """{"device": "A <GPU>", "shapes": [
        {"shape": "1x1x1 NN", "malicl_gflops": 40, "clblast_gflops": 10}]}"""
    svg = subprocess.check_output(
        [sys.executable, SOURCE / "bench/report/chart.py"], input=results, text=True
    )
    widths = [float(node.get("width")) for node in ElementTree.fromstring(svg).findall("{*}rect")]
    assert widths[-2] == 4 * widths[-1]
