"""The CPack packages, unpacked somewhere else, through find_package and pkg-config."""

import json
import re

import pytest
from consumers import MULTIPLIED_AND_HALVED, TRIPLED, links_opencl, make_project, needs, shell
from programs import BUILD, SOURCE
from run_paths import unsafe_run_paths

pytestmark = needs("c++", "pkg-config")


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path)


def with_pkg_config(command, project, prefix):
    [folder] = prefix.rglob("pkgconfig")
    return shell(command, project, PKG_CONFIG_PATH=folder)


def run_app(project, prefix, arguments=""):
    [folder] = prefix.rglob("pkgconfig")
    return shell(f"./app {arguments}", project, LD_LIBRARY_PATH=folder.parent)


def test_find_package(project, prefix):
    shell("cmake -S . -B build -DFROM=package", project, CMAKE_PREFIX_PATH=prefix)
    shell("cmake --build build", project)
    assert shell("./use_common", project / "build") == TRIPLED
    assert shell("./use_routines", project / "build") == MULTIPLIED_AND_HALVED
    assert shell("./use_routines_cpp", project / "build") == MULTIPLIED_AND_HALVED
    assert not links_opencl(project / "build/use_routines_cpp")

    errors = shell("cmake build -DALSO=absent", project, status=1)
    assert "built without malicl::absent" in errors


@pytest.mark.parametrize("compiler", ["cc -std=c11", "c++ -x c++"])
def test_pkg_config(project, prefix, compiler):
    flags = "$(pkg-config --cflags --libs malicl-sgemm malicl-resize)"
    with_pkg_config(f"{compiler} use_routines.c {flags} -o app", project, prefix)
    assert run_app(project, prefix) == MULTIPLIED_AND_HALVED


def test_networks_through_cmake_and_pkg_config(project, prefix):
    if not (prefix / "include/malicl/net.h").exists():
        pytest.skip("malicl::net is not built")
    model, ports = SOURCE / "assets/shapes.onnx", "picture to scores\n"
    shell("cmake -S . -B build -DFROM=package '-DALSO=net;conv'", project, CMAKE_PREFIX_PATH=prefix)
    shell("cmake --build build --target use_net", project)
    assert shell(f"build/use_net '{model}'", project) == ports
    flags = "$(pkg-config --cflags --libs malicl-net malicl-conv)"
    with_pkg_config(f"cc use_net.c {flags} -o app", project, prefix)
    assert run_app(project, prefix, f"'{model}'") == ports


@pytest.mark.parametrize("names", ["malicl malicl-loader", "malicl-loader malicl"])
def test_the_loader_serves_in_either_order(project, prefix, names):
    one_by_one = " ".join(f"$(pkg-config --cflags --libs {name})" for name in names.split())
    for flags in (f"$(pkg-config --cflags --libs {names})", one_by_one):
        with_pkg_config(f"cc use_common.c -Wl,--no-as-needed {flags} -o app", project, prefix)
        assert not links_opencl(project / "app")
    assert run_app(project, prefix) == TRIPLED


@needs("meson")
def test_meson(project, prefix):
    (project / "meson.build").write_text("""project('consumer', 'c')
        malicl = dependency('malicl')
        executable('app', 'use_common.c', dependencies: malicl)
        executable('loads', 'use_common.c', dependencies: [malicl, dependency('malicl-loader')])""")
    with_pkg_config(
        "meson setup --fatal-meson-warnings b && ninja -C b && mv b/app .", project, prefix
    )
    assert not links_opencl(project / "b/loads")
    assert run_app(project, prefix) == TRIPLED


def test_every_header_compiles_and_every_library_links_whole(project, prefix):
    headers = sorted(prefix.glob("include/malicl/*.h"))
    text = "".join(f"#include <malicl/{header.name}>\n" for header in headers)
    (project / "all.c").write_text(text + "int main(void) { return 0; }\n")
    (project / "all.cpp").write_text('#include "common.h"\n#include "all.c"\n')
    strict = "-Wall -Wextra -Wpedantic -Werror $(pkg-config --cflags malicl-compat)"
    with_pkg_config(f"c++ {strict} -fsyntax-only all.cpp", project, prefix)
    with_pkg_config(f"cc {strict} -std=c11 -c all.c", project, prefix)

    libraries = [*prefix.rglob("libmalicl_*.a"), *prefix.rglob("libmalicl_*.so")]
    assert len(libraries) >= 4
    for library in libraries:
        name = library.stem.replace("libmalicl_", "malicl-").replace("-common", "")
        whole = f"-Wl,--no-as-needed,--whole-archive {library} -Wl,--no-whole-archive"
        with_pkg_config(f"cc all.o {whole} $(pkg-config --libs {name})", project, prefix)


def test_no_path_of_the_build_is_left_in_it(prefix):
    for path in [*prefix.rglob("*.cmake"), *prefix.rglob("*.pc")]:
        assert not re.search(f"{re.escape(str(SOURCE))}|/usr/lib", path.read_text()), path


def test_no_run_path_names_the_current_folder(prefix):
    assert unsafe_run_paths(prefix) == {}


def test_every_sample_is_installed_and_sgemm_runs(prefix):
    for sample in BUILD.glob("samples/*"):
        assert "Usage" in shell(f"bin/malicl-{sample.name} --help", prefix)
    assert json.loads(shell("bin/malicl-sgemm --size 33 --json", prefix))["verified"]


def test_the_installed_command_finds_its_layer(project, prefix):
    if " trace " not in shell("bin/malicl --help", prefix):
        pytest.skip("malicl trace is not built")
    shell(f"{prefix}/bin/malicl trace -o trace.json -- '{BUILD}/tests/use_common'", project)
    assert "triple" in (project / "trace.json").read_text()


@needs("dpkg-deb")
def test_the_deb(project, tmp_path):
    shell(f"cpack --config '{BUILD}/CPackConfig.cmake' -G DEB -B .", tmp_path)
    depends = shell("dpkg-deb --field malicl_*.deb Depends", tmp_path).strip().split(", ")
    assert [name for name in depends if "opencl" in name] == ["opencl-c-headers"]
    shell("dpkg-deb --extract malicl_*.deb root", tmp_path)
    flags = "$(pkg-config --cflags --libs malicl)"
    with_pkg_config(f"cc use_common.c {flags} -o app", project, tmp_path / "root/usr")
    assert run_app(project, tmp_path / "root/usr") == TRIPLED
    assert json.loads(shell("root/usr/bin/malicl-sgemm --size 33 --json", tmp_path))["verified"]


def test_the_manual_lists_every_library(prefix):
    page = (SOURCE / "docs/using-in-your-project.md").read_text()
    names = {path.stem for path in prefix.rglob("*.pc")} - {"malicl-core"}  # which is internal
    assert [name for name in names if f"| `{name}` |" not in page] == []
