"""malicl's sources in another project: a copy of common/, and FetchContent."""

import shutil

import pytest
from consumers import TRIPLED, links_opencl, make_project, needs, shell
from programs import SOURCE


@pytest.fixture
def project(tmp_path):
    project = make_project(tmp_path)
    shutil.copytree(SOURCE / "common", project / "common")
    return project


def test_a_copy_of_common_with_and_without_its_optional_parts(project):
    assert (project / "common/LICENSE").read_text() == (SOURCE / "LICENSE").read_text()
    shell("cmake -S . -B build -G Ninja -DFROM=copy -DBUILD_SHARED_LIBS=ON", project)
    shell("cmake --build build --target use_common", project)
    assert shell("./use_common", project / "build") == TRIPLED
    assert not list(project.rglob("*.so")), "a copy stays static unless MALICL_SHARED is on"

    for part in list((project / "common").glob("*/CMakeLists.txt")):
        shutil.rmtree(part.parent)
    (project / "build/use_common").unlink()
    shell("cmake build && cmake --build build", project)
    assert shell("./use_common", project / "build") == TRIPLED


def test_plain_cc_with_libopencl_and_with_the_loader(project):
    if not shell("cc -print-file-name=libOpenCL.so", project).startswith("/"):
        pytest.skip("install ocl-icd-opencl-dev")
    shell("cc -Icommon/include -c use_common.c common/src/*.c", project)
    shell("cc *.o -lOpenCL -pthread -o app", project)
    assert shell("./app", project) == TRIPLED

    shell("cc *.o common/loader/src/*.c -ldl -pthread -o app", project)
    assert not links_opencl(project / "app")
    assert shell("./app", project) == TRIPLED


@needs("git", "ninja")
def test_fetch_content_builds_nothing_unasked(tmp_path):
    repository = tmp_path / "malicl"
    shutil.copytree(SOURCE, repository, ignore=not_source)
    shell(
        "git init -qb main && git add . && git -c user.name=test -c user.email=test@localhost "
        "-c commit.gpgsign=false commit -qm 'The working tree'",
        repository,
    )
    project = make_project(tmp_path)
    shell(f"cmake -S . -B build -G Ninja -DFROM=git -DURL={repository.as_uri()}", project)
    shell("cmake --install build --prefix installed", project)

    # The template's test compiles the SDK inside another project, so this one does not again.
    assert "libmalicl_resize.a" in shell("ninja -C build -t commands use_routines", project)
    built = {path.name for path in (project / "build/_deps/malicl-build").rglob("*")}
    assert not built & {"samples", "tests", "tools", "bench"}
    assert not (project / "installed").exists()
    assert "CMAKE_BUILD_TYPE:STRING=\n" in (project / "build/CMakeCache.txt").read_text()


def not_source(folder, names):
    is_build = "CMakeCache.txt" in names
    return [
        n for n in names if is_build or (folder == str(SOURCE) and n.startswith((".", "build")))
    ]
