"""The template, copied as its README says: within samples/, and as a project of its own."""

import os
import shutil
import subprocess

import pytest
from programs import SOURCE, run, run_json

CMAKE = os.environ.get("MALICL_CMAKE", "cmake")
USES_A_ROUTINE = "void *routine = (void *)mcl_resize_plan_create;\n"


def build(source, folder, target, *options):
    configure = [CMAKE, "-S", source, "-B", folder, "-GNinja", "-DCMAKE_BUILD_TYPE=None", *options]
    subprocess.run(configure, check=True)
    subprocess.run([CMAKE, "--build", folder, "--target", target], check=True)


@pytest.mark.parametrize("size", [0, 100003])
def test_as_it_is(size):
    result = run_json("samples/template", "--size", size)
    assert (result["verified"], result["elements"]) == (True, size)


def test_a_copy_within_samples_becomes_a_sample(tmp_path):
    sdk = tmp_path / "sdk"
    for part in ["cmake", "common", "support", "samples/template"]:
        shutil.copytree(SOURCE / part, sdk / part)
    shutil.copy(SOURCE / "CMakeLists.txt", sdk)
    shutil.copytree(sdk / "samples/template", sdk / "samples/my_filter")
    off = [f"-DMALICL_BUILD_{part}=OFF" for part in ["TOOLS", "BENCH", "PYTHON", "TESTS"]]
    subprocess.run([CMAKE, "-S", sdk, "-B", tmp_path / "build", "-GNinja", *off], check=True)
    steps = run(
        "/usr/bin/env", "ninja", "-t", "commands", "programs", cwd=tmp_path / "build"
    ).stdout
    assert f"-c {sdk}/samples/my_filter/main.c" in steps
    assert "-o samples/my_filter " in steps


def test_a_project_outside_that_links_routines_is_deployed_and_then_edited(tmp_path):
    project = shutil.copytree(SOURCE / "samples/template", tmp_path / "my project")
    lists, main = project / "CMakeLists.txt", project / "main.c"
    lists.write_text(lists.read_text().replace('libraries ""', "libraries malicl::resize"))
    main.write_text(f"#include <malicl/resize.h>\n{main.read_text()}{USES_A_ROUTINE}")
    build(project, project / "build", "deploy", f"-DMALICL_SDK={SOURCE}")
    deployed = shutil.move(project / "build/deploy", tmp_path / "board")
    assert sorted(path.name for path in deployed.iterdir()) == ["REQUIREMENTS.txt", "my project"]
    assert run_json(deployed / "my project", "--size", 100003)["verified"]
    assert run(deployed / "my project", "--help").stdout.startswith("Usage: my project")
    assert "[$ORIGIN/lib/malicl]" in run("/usr/bin/readelf", "-d", deployed / "my project").stdout

    program = project / "build/my project"
    kernel = project / "kernel.cl"
    kernel.write_text(kernel.read_text().replace("+ 1.0f", "+ 2.0f"))
    build(project, project / "build", "all")
    assert "result 0 is 2, not 1" in run(program, "--size", 100003, status=1).stderr


def test_a_project_outside_asks_where_the_sdk_is(tmp_path):
    command = [CMAKE, "-S", SOURCE / "samples/template", "-B", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode != 0
    assert "-DMALICL_SDK=" in result.stderr
