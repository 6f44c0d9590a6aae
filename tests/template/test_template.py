"""The template, copied as its README says: within samples/, and as a project of its own."""

import os
import shutil
import subprocess

import pytest
from programs import SOURCE, run, run_json

CMAKE = os.environ.get("MALICL_CMAKE", "cmake")


def build(source, folder, target, *options):
    configure = [CMAKE, "-S", source, "-B", folder, "-DCMAKE_BUILD_TYPE=Debug", *options]
    subprocess.run(configure, check=True)
    subprocess.run([CMAKE, "--build", folder, "--target", target], check=True)


@pytest.mark.parametrize("size", [0, 100003])
def test_as_it_is(size):
    result = run_json("samples/template", "--size", size)
    assert (result["verified"], result["elements"]) == (True, size)


def test_a_copy_within_samples(tmp_path):
    sdk = tmp_path / "sdk"
    for part in ["cmake", "common", "support", "samples/template"]:
        shutil.copytree(SOURCE / part, sdk / part)
    shutil.copy(SOURCE / "CMakeLists.txt", sdk)
    shutil.copytree(sdk / "samples/template", sdk / "samples/my_filter")
    off = [f"-DMALICL_BUILD_{part}=OFF" for part in ["TOOLS", "BENCH", "TESTS"]]
    build(sdk, tmp_path / "build", "sample_my_filter", *off)

    program = tmp_path / "build/samples/my_filter"
    assert run_json(program, "--size", 100003)["verified"]
    assert run(program, "--help").stdout.startswith("Usage: my_filter")


def test_a_project_outside_whose_kernel_is_then_edited(tmp_path):
    project = shutil.copytree(SOURCE / "samples/template", tmp_path / "my project")
    build(project, project / "build", "all", f"-DMALICL_SDK={SOURCE}")
    program = project / "build/my project"
    assert run_json(program, "--size", 100003)["verified"]

    kernel = project / "kernel.cl"
    kernel.write_text(kernel.read_text().replace("+ 1.0f", "+ 2.0f"))
    build(project, project / "build", "all")
    assert "result 0 is 2, not 1" in run(program, "--size", 100003, status=1).stderr


def test_a_project_outside_asks_where_the_sdk_is(tmp_path):
    command = [CMAKE, "-S", SOURCE / "samples/template", "-B", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode != 0
    assert "-DMALICL_SDK=" in result.stderr
