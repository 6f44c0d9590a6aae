"""Runs the built programs for the Python tests."""

import ctypes
import json
import os
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MALICL_BUILD_DIR", SOURCE / "build"))


def run(program, *args, status=0, env=None, **options):
    """Runs a program such as "samples/sgemm", checks its exit status, and returns the result."""
    result = subprocess.run(
        [str(BUILD / program), *map(str, args)],
        capture_output=True,
        text=True,
        env={**os.environ, **{name: str(value) for name, value in (env or {}).items()}},
        timeout=300,
        **options,
    )
    allowed = status if isinstance(status, tuple) else (status,)
    assert result.returncode in allowed, result.stdout + result.stderr
    return result


def run_json(program, *args, **options):
    """Runs it with --json, and returns the object that it printed."""
    return json.loads(run(program, *args, "--json", **options).stdout)


def obey_file_modes():
    """A preexec_fn. Root opens any file, unless it first gives those rights up."""
    drop_capability, override_modes, read_anything = 24, 1, 2
    for capability in (override_modes, read_anything):
        ctypes.CDLL(None).prctl(drop_capability, capability, 0, 0, 0)
