"""toolchains/make-sysroot over a mock mmdebstrap. The cross stage of CI runs the real one."""

import os
import shutil
import subprocess

import pytest
from programs import SOURCE

LIBRARIES = "usr/lib/aarch64-linux-gnu"
MMDEBSTRAP = f"""#!/bin/bash
root=${{!#}}
mkdir -p "$root/usr/include" "$root/{LIBRARIES}" && cd "$root" || exit 1
echo "$*" >arguments
printf '#define\\t__GLIBC_MINOR__\\t36\\n' >usr/include/features.h
touch usr/include/stdio.h {LIBRARIES}/libc.so
echo inside >{LIBRARIES}/libm.so.6
ln -s /lib/aarch64-linux-gnu/libm.so.6 {LIBRARIES}/libm.so
[ -z "$OFFLINE" ]
"""


@pytest.fixture
def make(tmp_path):
    mock = tmp_path / "bin/mmdebstrap"
    mock.parent.mkdir()
    mock.write_text(MMDEBSTRAP)
    mock.chmod(0o755)

    def make(*args, status=0, **env):
        env = {"PATH": f"{mock.parent}:{os.environ['PATH']}", **env}
        command = [SOURCE / "toolchains/make-sysroot", *args]
        result = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert result.returncode == status, result.stderr
        return result.stdout + result.stderr

    return make


def test_a_sysroot_has_its_packages_and_can_be_moved(make, tmp_path):
    assert "glibc 2.36" in make("bookworm", "my root", "--arch", "armhf", "--include", "libfoo-dev")
    root = (tmp_path / "my root").rename(tmp_path / "moved")
    assert (root / LIBRARIES / "libm.so").read_text() == "inside\n"
    for word in ("--architectures=armhf", "libpng-dev", "libjpeg-dev", "libfoo-dev", " bookworm "):
        assert word in (root / "arguments").read_text()


def test_a_bare_root_has_only_what_was_named(make, tmp_path):
    make("--bare", "--include", "a/trixie-backports,b", "trixie", "root")
    arguments = (tmp_path / "root/arguments").read_text()
    assert "--include=a/trixie-backports,b " in arguments
    assert "s/ trixie / trixie-backports /" in arguments


def test_a_failed_download_leaves_nothing(make, tmp_path):
    assert "could not fetch Debian bookworm" in make("bookworm", "root", status=1, OFFLINE="1")
    assert [path.name for path in tmp_path.iterdir()] == ["bin"]


def test_a_folder_with_files_is_left_alone(make, tmp_path):
    assert "exists already" in make("bookworm", "bin", status=1)
    assert [path.name for path in (tmp_path / "bin").iterdir()] == ["mmdebstrap"]


def test_links_are_fixed_only_in_a_sysroot(make, tmp_path):
    (tmp_path / "bin/link").symlink_to("/absent")
    assert "not a sysroot" in make("--fix-links", "bin", status=1)
    assert os.readlink(tmp_path / "bin/link") == "/absent"


@pytest.mark.parametrize("args", [[], ["bookworm"], ["--arch", "x86", "bookworm", "r"], ["--no"]])
def test_bad_usage(make, args):
    assert make(*args, status=2)


def configure(root, build):
    toolchain = SOURCE / "toolchains/aarch64-linux-gnu.cmake"
    options = [f"-DCMAKE_TOOLCHAIN_FILE={toolchain}", f"-DCMAKE_SYSROOT={root}"]
    command = ["cmake", "-S", SOURCE / "common", "-B", build, *options]
    return " ".join(subprocess.run(command, capture_output=True, text=True).stderr.split())


def test_the_toolchain_refuses_a_sysroot_that_would_fall_back_on_the_hosts_glibc(make, tmp_path):
    make("bookworm", "root")
    link = tmp_path / "root" / LIBRARIES / "libm.so"
    link.unlink()
    link.symlink_to("/lib/no-such-triple/libm.so.6")
    assert "--fix-links" in configure(tmp_path / "root", tmp_path / "a")
    shutil.rmtree(tmp_path / "root/usr/include")
    assert "libc6-dev" in configure(tmp_path / "root", tmp_path / "b")
