"""Netlib's own tester for Level 3 BLAS, with its SGEMM calls sent to malicl."""

import os
import re
import subprocess
from pathlib import Path

import pytest

TESTER = next(Path("/usr/lib").glob("*/blas/xblat3s"), None)
pytestmark = pytest.mark.skipif(not TESTER, reason="install libblas-test")


def run_tester(folder, sizes=None, **settings):
    """Runs Netlib's stock input with SGEMM alone turned on; returns its summary and output."""
    text = TESTER.with_name("sblat3.in").read_text()
    text = re.sub(r"^(S(?!GEMM)\w+ +)T", r"\1F", text, flags=re.M)
    if sizes:
        text = re.sub(r"^\d+(?= +NUMBER OF VALUES OF N)", str(len(sizes)), text, flags=re.M)
        text = re.sub(r"^[\d ]+(?= VALUES OF N)", " ".join(map(str, sizes)), text, flags=re.M)
    env = {**os.environ, "LD_PRELOAD": os.environ["ADAPTER"], **settings}
    result = subprocess.run(
        [TESTER], input=text, cwd=folder, env=env, capture_output=True, text=True, check=True
    )
    return (folder / "sblat3.out").read_text(), result.stdout


@pytest.mark.parametrize(
    ("kernel", "sizes"), [("auto", None), ("packed", [7, 17, 65]), ("image", [1, 31])]
)
def test_passes(tmp_path, kernel, sizes):
    summary, output = run_tester(tmp_path, sizes, ADAPTER_KERNEL=kernel)
    assert "SGEMM  PASSED THE TESTS OF ERROR-EXITS" in summary
    calls = re.search(r"SGEMM  PASSED THE COMPUTATIONAL TESTS \( *(\d+) CALLS", summary)
    assert calls, summary
    assert int(calls[1]) >= 648
    assert f"malicl computed {calls[1]} products" in output


def test_fails_when_the_adapter_is_spoilt(tmp_path):
    summary, _ = run_tester(tmp_path, [7], ADAPTER_KERNEL="packed", ADAPTER_SPOIL="1")
    assert "SGEMM  FAILED" in summary
