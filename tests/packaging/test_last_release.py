"""The programs of the last release, on top of today's libraries.

The archive holds that release's samples, consumers and public headers, so that this test needs no
Git history. Never edit it. At a new release, make a new one:

git archive RELEASE cmake/Programs.cmake samples '*/include/*.h' tests/packaging/consumer \\
    tests/compat/old_program.cpp ':!*.md' ':!*.png' ':!*.jpg' ':!tests/fake_mali' | xz -9
"""

import json
import re
from pathlib import Path

import pytest
from consumers import MULTIPLIED_AND_HALVED, TRIPLED, declared_names, shell
from programs import BUILD, SOURCE

RELEASE = Path(__file__).with_name("release-0.1.0.tar.xz")
PROJECT = """
cmake_minimum_required(VERSION 3.18)
project(last_release C CXX)
find_package(malicl 0.1 REQUIRED)
if(OLD_HEADERS)
    file(GLOB headers common/include common/*/include routines/*/include)
    include_directories(${headers})
endif()
function(malicl_set_warnings)
endfunction()
include(cmake/Programs.cmake)
malicl_add_folders(samples FIRST support)
malicl_add_program(use_common . use_common SOURCES tests/packaging/consumer/use_common.c
    KERNELS tests/packaging/consumer/triple.cl LIBRARIES malicl::common)
target_compile_definitions(use_common PRIVATE EMBEDDED)
malicl_add_program(use_routines . use_routines SOURCES tests/packaging/consumer/use_routines.c
    LIBRARIES malicl::sgemm malicl::resize)
malicl_add_program(old_program . old_program SOURCES tests/compat/old_program.cpp
    LIBRARIES malicl::compat)
"""
NEED_MORE_THAN_POCL = {"device_enqueue", "dma_buf_import"}


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    shell(f"tar -xf '{RELEASE}'", folder)
    (folder / "assets").symlink_to(SOURCE / "assets")
    (folder / "CMakeLists.txt").write_text(PROJECT)
    return folder


# With the old headers, they stand for binaries that were built then and never compiled again.
@pytest.fixture(scope="module", params=["OFF", "ON"], ids=["new headers", "old headers"])
def built(request, release, prefix):
    folder = release / f"build-{request.param}"
    options = f"-G Ninja -DOLD_HEADERS={request.param} -DCMAKE_C_FLAGS=-Werror"
    shell(f"cmake -B {folder} {options} && ninja -C {folder}", release, CMAKE_PREFIX_PATH=prefix)
    return folder


def test_every_header_and_function_that_it_had_is_still_there(release, prefix, tmp_path):
    headers = list(release.rglob("include/malicl/*.h"))
    today = [prefix / "include/malicl" / header.name for header in headers]
    then = declared_names(headers, tmp_path)
    assert "mcl_sgemm_tune" in then
    # One of its headers may have passed a declaration on to a new header, which it includes.
    assert then <= declared_names(today, tmp_path)


def test_its_samples_verify_their_results(built):
    samples = sorted(built.glob("samples/*"))
    assert len(samples) == 12
    for sample in (path for path in samples if path.name not in NEED_MORE_THAN_POCL):
        usage = shell(f"{sample} --help", built)
        size = "--size 45x31" if "--size WxH" in usage else "--size 37" * ("--size N" in usage)
        assert json.loads(shell(f"{sample} {size} --repeat 1 --json", built))["verified"], sample


def test_its_consumers_print_the_same(built):
    assert shell("./use_common", built) == TRIPLED
    assert shell("./use_routines", built) == MULTIPLIED_AND_HALVED


def test_todays_samples_have_every_flag_that_they_had(built):
    for sample in built.glob("samples/*"):
        then, now = (
            set(
                re.findall(r"(?<!\S)--?[a-z][\w-]*", shell(f"samples/{sample.name} --help", folder))
            )
            for folder in (built, BUILD)
        )
        assert then <= now, sample.name


def test_a_project_made_from_its_template_builds_on_todays_sources(release):
    project = release / "samples/template"
    shell(f"cmake -B build -G Ninja -DMALICL_SDK='{SOURCE}' -DCMAKE_BUILD_TYPE=None", project)
    shell("ninja -C build", project)
    assert json.loads(shell("build/template --size 37 --json", project))["verified"]
