"""Runs programs on the fake Mali driver. See tests/fake_mali/README.md."""

import json
import tempfile
from pathlib import Path

from programs import BUILD, run

PROFILES = ["t860", "g52", "g610", "mesa"]
VENDORS = BUILD / "tests/fake_mali/vendors"
LIBRARY = BUILD / "tests/fake_mali/libmali.so"
OLD_LIBRARY = BUILD / "tests/fake_mali/old/libmali.so"
# An `env` for programs.run: PoCL itself, except that it refuses a queue with profiling.
POCL_WITHOUT_PROFILING = {"OCL_ICD_VENDORS": BUILD / "tests/fake_mali/pocl_without_profiling"}


def environment(profile="g610", **settings):
    """Makes the fake driver the only one. A setting such as fail_call=3 is FAKE_MALI_FAIL_CALL."""
    return {
        "OCL_ICD_VENDORS": VENDORS,
        "OCL_ICD_PLATFORM_SORT": "none",
        "MALICL_DEVICE": "",
        "FAKE_MALI_PROFILE": profile,
        **{f"FAKE_MALI_{name.upper()}": value for name, value in settings.items()},
    }


def run_on(profile, program, *args, status=0, env=None, **settings):
    """programs.run on the fake driver. Returns the result and what the driver saw."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.json"
        variables = {**environment(profile, report=report, **settings), **(env or {})}
        result = run(program, *args, status=status, env=variables)
        return result, json.loads(report.read_text())
