"""Builds the project in consumer/ outside the checkout."""

import os
import re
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


def declared_names(headers, folder):
    """The functions and variables that the headers declare, as the compiler sees them."""
    (folder / "all.c").write_text("".join(f'#include "{path}"\n' for path in headers))
    includes = " ".join({f"-I'{header.parents[1]}'" for header in headers})
    shell(f"cc -fsyntax-only {includes} -aux-info declared all.c", folder)
    function = r"^/\* .*/include/malicl/\w+\.h:.*?\*/ extern .*?(\w+) \((?!\*)"
    names = set(re.findall(function, (folder / "declared").read_text(), re.M))
    for header in headers:
        names |= set(re.findall(r"^extern [^(\"]*?(\w+)(?:\[\w*\])?;", header.read_text(), re.M))
    return names
