"""The installed libraries of a build with BUILD_SHARED_LIBS."""

import re

import pytest
from consumers import declared_names, shell


@pytest.fixture(scope="module")
def libraries(prefix):
    found = sorted(prefix.rglob("libmalicl_*.so"))
    assert {"libmalicl_common.so", "libmalicl_resize.so"} <= {path.name for path in found}
    return found


def test_they_export_what_the_headers_declare_once_and_nothing_else(prefix, libraries, tmp_path):
    listings = [shell(f"nm -D --defined-only -j '{path}'", prefix) for path in libraries]
    exported = "".join(listings).split()
    # The loader is static in every build, and its symbols are hidden.
    headers = [path for path in prefix.glob("include/malicl/*.h") if path.name != "loader.h"]
    assert set(exported) == declared_names(headers, tmp_path)
    assert len(exported) == len(set(exported))


def test_each_has_the_projects_version(prefix, libraries):
    version = shell("bin/malicl --version", prefix).split()[1]
    for library in libraries:
        assert library.resolve().name == f"{library.name}.{version}"
        soname = f"[{library.name}.{version.rpartition('.')[0]}]"
        assert f"soname: {soname}" in shell(f"readelf -d '{library}'", prefix)


def test_the_samples_use_the_installed_libraries(prefix):
    assert re.search(
        rf"libmalicl_common\S+ => {prefix}/", shell("ldd lib/malicl/samples/sgemm", prefix)
    )


def test_the_routines_core_is_no_part_of_the_interface(prefix):
    assert not list(prefix.rglob("*core*"))
