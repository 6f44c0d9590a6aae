"""The benchmarks run and report. Nothing here asserts a speed."""

import subprocess
import sys
from xml.etree import ElementTree

from programs import SOURCE, run


def test_the_report_has_peaks_and_sgemm(tmp_path):
    run("bench/report", "--only", "peak", "--only", "sgemm", "--shapes", "33x20x9:TN", cwd=tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["malicl-report.md"]
    report = (tmp_path / "malicl-report.md").read_text()
    for words in (
        "| peak gflops | copy gb per s |",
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


def test_the_chart_is_to_scale():
    results = """{"device": "A <GPU>", "shapes": [
        {"shape": "1x1x1 NN", "malicl_gflops": 40, "clblast_gflops": 10}]}"""
    svg = subprocess.check_output(
        [sys.executable, SOURCE / "bench/report/chart.py"], input=results, text=True
    )
    widths = [float(node.get("width")) for node in ElementTree.fromstring(svg).findall("{*}rect")]
    assert widths[-2] == 4 * widths[-1]
