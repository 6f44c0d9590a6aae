"""What quickstart.sh installs, on machines made of mock_command.sh."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from programs import SOURCE

MOCK = Path(__file__).with_name("mock_command.sh")
MOCKED = "apt-get cc cmake ctest dpkg dpkg-query id ldconfig sudo"
REAL = "bash cat dirname env grep ln mkdir nproc realpath rm sed tr"
LOADER, POCL = "ocl-icd-libopencl1", "pocl-opencl-icd"
USE_LOADER = "-DMALICL_USE_LOADER=ON"


class Machine:
    def __init__(self, folder):
        self.folder = folder
        for name in ("bin", "lib", "installed", "sdk/build/samples", "sdk/toolchains"):
            (folder / name).mkdir(parents=True)
        shutil.copy(SOURCE / "quickstart.sh", folder / "sdk")
        shutil.copytree(SOURCE / "scripts", folder / "sdk/scripts")
        (folder / "sdk/build/samples/sgemm").symlink_to(MOCK)
        (folder / "sdk/toolchains/make-sysroot").symlink_to(MOCK)
        (folder / "sdk/scripts/build-wheel.sh").unlink()
        (folder / "sdk/scripts/build-wheel.sh").symlink_to(MOCK)
        for name in MOCKED.split():
            (folder / "bin" / name).symlink_to(MOCK)
        for name in REAL.split():
            (folder / "bin" / name).symlink_to(shutil.which(name))
        # As in Debian 12.
        self.write("depends/libclblast-dev", "ocl-icd-opencl-dev")
        self.write("depends/ocl-icd-opencl-dev", LOADER)
        self.write("depends/clpeak", LOADER)
        self.write("depends/python3-pyopencl", f"{LOADER} {POCL}")

    def write(self, name, text=""):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text + "\n")

    def add_loader(self):
        self.write(f"installed/{LOADER}")
        self.write("lib/libOpenCL.so.1.0.0")
        self.write("owner/libOpenCL.so.1.0.0", LOADER)

    def quickstart(self, *args, status=0, **env):
        result = subprocess.run(
            [self.folder / "sdk/quickstart.sh", *args],
            env={"PATH": self.folder / "bin", "MACHINE": self.folder, "HOME": self.folder, **env},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert result.returncode == status, result.stdout
        return result.stdout

    def installed(self):
        return {path.name for path in (self.folder / "installed").iterdir()}

    def calls(self, start):
        log = self.folder / "log"
        lines = log.read_text().splitlines() if log.exists() else []
        return [line for line in lines if line.startswith(start)]


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_a_bare_machine_gets_pocl_and_runs_sgemm(machine):
    machine.quickstart()
    assert {"cmake", "opencl-c-headers", "libpng-dev", LOADER, POCL} <= machine.installed()
    assert not {"g++", "libcmocka-dev", "python3-opencv"} & machine.installed()
    assert machine.calls("sgemm")
    assert not machine.calls("ctest")


def test_the_test_command_adds_its_packages_and_passes_options_on(machine):
    machine.quickstart("test", "-DA=two words")
    assert {"libcmocka-dev", "libclblast-dev", "python3-pyopencl", POCL} <= machine.installed()
    assert machine.calls("cmake -S") == ["cmake -S . -B build -DA=two words"]
    assert machine.calls("ctest")
    assert len(machine.calls("apt-get update")) == 1


def test_the_build_command_prepares_the_tests_and_runs_nothing(machine):
    machine.quickstart("build")
    assert "libcmocka-dev" in machine.installed()
    assert machine.calls("cmake --build")
    assert not machine.calls("ctest") + machine.calls("sgemm")


def test_a_second_run_needs_no_sudo(machine):
    machine.quickstart("test")
    (machine.folder / "log").unlink()
    machine.quickstart("test")
    assert not machine.calls("sudo")


def test_pocl_stays_out_where_there_is_a_device(machine):
    machine.add_loader()
    machine.write("device", "libOpenCL.so.1")
    output = machine.quickstart("test")
    assert POCL not in machine.installed()
    assert f"Not installing python3-pyopencl: it would bring in {POCL}" in output
    assert "libclblast-dev" in machine.installed()
    assert USE_LOADER not in machine.calls("cmake -S")[0]


def test_a_libmali_with_no_icd_file_is_used_through_the_loader(machine):
    machine.write("device", "libmali.so.1")
    machine.quickstart()
    assert POCL not in machine.installed()
    assert USE_LOADER in machine.calls("cmake -S")[0]


def packaged(machine):
    machine.write("lib/libOpenCL.so.1")
    machine.write("owner/libOpenCL.so.1", "libmali-valhall-g610")


def loose_file(machine):
    machine.write("lib/libOpenCL.so")


def link_beside_the_loader(machine):
    machine.add_loader()
    machine.write("lib/libmali.so")
    (machine.folder / "lib/libOpenCL.so").symlink_to("libmali.so")


def copied_over_the_loader(machine):
    machine.add_loader()
    machine.write("changed", "??5??????   /usr/lib/aarch64-linux-gnu/libOpenCL.so.1.0.0")


def in_the_library_path(machine):
    machine.write("opt/libOpenCL.so.1")


@pytest.mark.parametrize(
    "vendor",
    [packaged, loose_file, link_beside_the_loader, copied_over_the_loader, in_the_library_path],
)
def test_a_vendors_library_is_never_replaced(machine, vendor):
    vendor(machine)
    machine.write("device", "libOpenCL.so.1")
    before = machine.installed()
    output = machine.quickstart("test", LD_LIBRARY_PATH=machine.folder / "opt")
    assert not {LOADER, "ocl-icd-opencl-dev", POCL} & (machine.installed() - before)
    assert "Not installing libclblast-dev: it could replace the vendor's" in output
    assert "libcmocka-dev" in machine.installed()
    assert USE_LOADER in machine.calls("cmake -S")[0]


def test_pocl_does_not_replace_a_vendors_library_that_shows_no_device(machine):
    packaged(machine)
    machine.write(f"depends/{POCL}", LOADER)
    assert "malicl doctor" in machine.quickstart()
    assert not {LOADER, POCL} & machine.installed()


def test_nothing_is_removed(machine):
    machine.write(f"conflicts/{LOADER}", "mali-driver")
    assert f"Not installing {LOADER}: it would remove mali-driver" in machine.quickstart()
    assert LOADER not in machine.installed()


def test_an_optional_package_that_the_release_lacks_is_passed_over(machine):
    machine.write("unknown/libexif-dev")
    assert "Unable to locate package libexif-dev" in machine.quickstart()
    assert "libpng-dev" in machine.installed()


def test_a_required_package_that_cannot_be_had_stops_it(machine):
    machine.write("unknown/cmake")
    assert "Not installing cmake" in machine.quickstart(status=1)
    assert not machine.installed()


def test_without_apt_it_names_the_packages_and_builds(machine):
    (machine.folder / "bin/apt-get").unlink()
    assert "opencl-c-headers" in machine.quickstart()
    assert machine.calls("sgemm")


@pytest.mark.parametrize(
    ("arch", "triple"), [("arm64", "aarch64-linux-gnu"), ("armhf", "arm-linux-gnueabihf")]
)
def test_a_build_for_a_board_gets_a_compiler_and_a_sysroot_but_no_driver(machine, arch, triple):
    machine.quickstart(arch)
    assert {f"gcc-{triple}", "mmdebstrap", "protobuf-c-compiler"} <= machine.installed()
    assert not {LOADER, POCL} & machine.installed()
    sysroot = machine.folder / f".cache/malicl-arm64/bullseye-{arch}"
    assert machine.calls("make-sysroot") == [f"make-sysroot --arch {arch} bullseye {sysroot}"]
    configure, build = machine.calls("cmake")
    assert f"{triple}.cmake -DCMAKE_SYSROOT={sysroot}" in configure
    assert re.fullmatch(rf"cmake --build build-{arch} .*--target deploy", build)
    wheels = [f"build-wheel.sh build-arm64 {sysroot}"] if arch == "arm64" else []
    assert machine.calls("build-wheel.sh") == wheels


def test_the_toolchain_alone_builds_nothing(machine):
    machine.quickstart("toolchain")
    assert {"gcc-aarch64-linux-gnu", "qemu-user"} <= machine.installed()
    assert machine.calls("make-sysroot") and not machine.calls("cmake")


def test_a_build_folder_keeps_its_sysroot_until_another_is_named(machine):
    cache = "sdk/build-arm64/CMakeCache.txt"
    machine.write(cache, f"CMAKE_SYSROOT:PATH={machine.folder}/lib")
    machine.quickstart("arm64")
    assert f"-DCMAKE_SYSROOT={machine.folder}/lib " in machine.calls("cmake -S")[0]
    assert (machine.folder / cache).exists()

    machine.quickstart("arm64", f"-DCMAKE_SYSROOT={machine.folder}/bin")
    assert not (machine.folder / cache).exists()
    assert not machine.calls("make-sysroot")


def test_bad_usage_changes_nothing(machine):
    assert "Usage" in machine.quickstart("tset", status=2)
    assert not machine.calls("")
