"""Builds the project in consumer/ outside the checkout."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

TRIPLED = "3 -6 90\n"
MULTIPLIED_AND_HALVED = "19 22 43 50\n25 115\n"


def shell(command, folder, status=0, **env):
    """Runs a line as a user would type it, and returns its standard output, or its errors."""
    env = {**os.environ, **{name: str(value) for name, value in env.items()}}
    result = subprocess.run(
        command, shell=True, cwd=folder, env=env, capture_output=True, text=True
    )
    assert result.returncode == status, result.stdout + result.stderr
    return result.stderr if status else result.stdout


def needs(*programs):
    missing = [name for name in programs if not shutil.which(name)]
    return pytest.mark.skipif(bool(missing), reason=f"install {' '.join(missing)}")


def make_project(parent):
    return Path(shutil.copytree(Path(__file__).with_name("consumer"), parent / "my project"))


def links_opencl(program):
    return "libOpenCL" in shell(f"readelf -d {program.name}", program.parent)
