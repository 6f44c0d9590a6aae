"""malicl doctor on made-up boards: a folder for /sys and /dev, and the fake driver."""

import json
import os
import subprocess

import pytest
from fake_mali import LIBRARY, OLD_LIBRARY, environment
from programs import BUILD, obey_file_modes, run

LAYERS = ["system", "kernel driver", "device node", "icd files", "libraries", "platforms"]
LAYERS += ["context", "compile", "run", "cache"]


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def board(root, driver="mali", compatible="arm,mali-valhall"):
    devices = root / "sys/bus/platform/devices"
    write(devices / "1000.display/of_node/compatible", "arm,mali-dp650\0")
    gpu = devices / "fb000000.gpu"
    write(gpu / "of_node/compatible", f"rockchip,rk3588-mali\0{compatible}\0")
    if driver:
        (gpu / "driver").symlink_to(f"../../../bus/platform/drivers/{driver}")
    if driver == "mali":
        write(root / "dev/mali0")
    elif driver:
        (gpu / "drm/renderD130").mkdir(parents=True)
        write(root / "dev/dri/renderD130")
    return root


def doctor(root, *args, ok=False, profile="g610", env=None, preexec_fn=None, **settings):
    variables = {**environment(profile, **settings), "RUSTICL_ENABLE": "", **(env or {})}
    command = ["tools/malicl", "doctor", "--json", "--root", root, *args]
    report = json.loads(run(*command, env=variables, status=not ok, preexec_fn=preexec_fn).stdout)
    assert report["ok"] == ok
    return report


def expect(report, layer, cause, fix):
    problems = [check for check in report["checks"] if check["status"] != "ok"]
    assert any(
        check["layer"] == layer and cause in check["detail"] and fix in check["fix"]
        for check in problems
    ), problems


def expect_first(report, layer, cause, fix):
    """The root cause comes first, and nothing sends the user after permissions."""
    problems = [check for check in report["checks"] if check["status"] != "ok"]
    expect({"checks": problems[:1]}, layer, cause, fix)
    assert not any("group" in c["fix"] or "device node" in c["fix"] for c in problems), problems


def render_node(root, name, driver):
    device = root / "sys/class/drm" / name / "device"
    (device / "drm" / name).mkdir(parents=True)
    (device / "driver").symlink_to(f"../drivers/{driver}")
    write(root / "dev/dri" / name)


def vendors(root, text):
    return {"OCL_ICD_VENDORS": write(root / "vendors/mali.icd", text).parent}


def compile_c(output, source, *flags):
    command = [os.environ.get("CC", "cc"), "-xc", "-", "-xnone", "-o", output, *flags]
    output.parent.mkdir(exist_ok=True)
    subprocess.run(command, input=source, text=True, check=True)
    return output


def test_a_healthy_board_passes_every_layer_and_gives_its_facts(tmp_path):
    report = doctor(board(tmp_path), ok=True)
    assert [(check["layer"], check["status"]) for check in report["checks"]] == [
        (layer, "ok") for layer in LAYERS
    ]
    expected = {"model": "G610", "architecture": "Valhall", "warp": 16, "image_pitch_pixels": 64}
    expected |= {"import_memory": True, "import_allows_commands": False, "work_group_multiple": 16}
    assert expected.items() <= report["facts"].items()


def test_this_machine_in_plain_text():
    text = run("tools/malicl", "doctor").stdout
    assert "results are right" in text and text.endswith("OpenCL works.\n")


def test_no_icd_file(tmp_path):
    report = doctor(board(tmp_path), env={"OCL_ICD_VENDORS": tmp_path})
    expect(report, "icd files", "-1001", "mali.icd")
    expect(report, "platforms", "there is no libmali", "install")


@pytest.mark.parametrize(
    "text, cause, fix",
    [
        ('/no/"such"\\lib.so\n', '"such"\\lib.so: cannot open', "correct its path"),
        (f"{LIBRARY}\r\n", "carriage return", "Unix line end"),
        ("", "is empty", "path"),
        (f"{OLD_LIBRARY}\n", "no ICD entry point", "malicl::loader"),
    ],
)
def test_a_bad_icd_file(tmp_path, text, cause, fix):
    expect(doctor(tmp_path, env=vendors(tmp_path, text)), "icd files", cause, fix)


def test_a_libmali_that_works_directly_leaves_only_a_warning(tmp_path):
    env = {**vendors(tmp_path, str(OLD_LIBRARY)), "LD_LIBRARY_PATH": OLD_LIBRARY.parent}
    report = doctor(board(tmp_path), ok=True, profile="t860", env=env)
    assert [c["layer"] for c in report["checks"] if c["status"] == "warning"] == ["icd files"]


def test_a_device_node_out_of_reach(tmp_path):
    node = board(tmp_path) / "dev/mali0"
    node.chmod(0o060)
    if subprocess.run(["test", "-w", node], preexec_fn=obey_file_modes).returncode == 0:
        pytest.skip("this user can open any file")
    report = doctor(tmp_path, startup="no_access", preexec_fn=obey_file_modes)
    expect(report, "device node", "Permission denied (mode 060", "join the group")
    expect(report, "platforms", "(-6)", "device node")


def test_a_container_without_the_node(tmp_path):
    (board(tmp_path) / "dev/mali0").unlink()
    expect(doctor(tmp_path, startup="no_access"), "device node", "No such file", "--device")


@pytest.mark.parametrize(
    "driver, profile, layer, cause, fix",
    [
        ("panthor", "g610", "platforms", "bound in place of Arm's", "or use Mesa"),
        ("panfrost", "g52", "platforms", "Rusticl is not installed", "mesa-opencl-icd"),
        ("panfrost", "mesa", "platforms", "Mesa shows a Mali only", "RUSTICL_ENABLE=panfrost"),
        ("mali", "g610", "platforms", "no working GPU", "build for this GPU"),
        (None, "g610", "kernel driver", "no driver is bound", "modprobe"),
        ("lima", "g610", "kernel driver", "Utgard", "T600"),
    ],
)
def test_no_gpu(tmp_path, driver, profile, layer, cause, fix):
    expect(doctor(board(tmp_path, driver), profile=profile, startup="no_gpu"), layer, cause, fix)


def test_silent_queries_while_panthor_is_bound(tmp_path):
    report = doctor(board(tmp_path, "panthor"), startup="no_access")
    expect_first(report, "platforms", "Panthor is bound", "or use Mesa")


def test_silent_queries_while_the_node_opens(tmp_path):
    write(board(tmp_path) / "sys/module/bifrost_kbase/version", "g18p0-01eac0 (UK version 1.18)\n")
    report = doctor(tmp_path, startup="no_access")
    expect_first(report, "platforms", "(release g18p0-01eac0) does not work", "firmware")
    expect(report, "platforms", "g6p0", "libmali")


@pytest.mark.parametrize("driver", ["lima", "mali-utgard", "mali", None])
@pytest.mark.parametrize("name", ["arm,mali-400", "arm,mali-450", "arm,mali400", "arm,mali-utgard"])
def test_a_utgard_has_no_opencl_whatever_drives_it(tmp_path, driver, name):
    report = doctor(board(tmp_path, driver, name), env={"OCL_ICD_VENDORS": tmp_path})
    expect_first(report, "kernel driver", "Utgard", "T600")
    assert not any("libmali" in check.get("fix", "") for check in report["checks"])


@pytest.mark.parametrize(
    "gpu, cause, fix",
    [
        ("unbound", "no driver is bound", "modprobe"),
        ("disabled", "the device tree disables it", "overlay"),
        ("absent", "the device tree does not show", "overlay"),
    ],
)
def test_the_only_render_node_is_the_displays(tmp_path, gpu, cause, fix):
    render_node(tmp_path, "renderD128", "rockchip-drm")
    if gpu == "unbound":
        board(tmp_path, None)
    elif gpu == "disabled":
        node = tmp_path / "sys/firmware/devicetree/base/soc/gpu@fb000000"
        write(node / "compatible", "rockchip,rk3588-mali\0arm,mali-valhall-csf\0")
        write(node / "status", "disabled\0")
    report = doctor(tmp_path, profile="mesa", startup="no_gpu")
    expect_first(report, "kernel driver", cause, fix)
    expect(report, "kernel driver", "renderD128 belongs to the display's", fix)
    assert not any("RUSTICL_ENABLE" in check.get("fix", "") for check in report["checks"])


def test_another_makers_gpu_beside_the_display_is_well(tmp_path):
    render_node(tmp_path, "renderD128", "mediatek-drm")
    render_node(tmp_path, "renderD129", "powervr")
    doctor(tmp_path, ok=True, device_name="Other")


def test_panthor_is_found_without_a_device_tree(tmp_path):
    render_node(tmp_path, "renderD128", "rockchip-drm")
    render_node(tmp_path, "renderD129", "panthor")
    expect_first(doctor(tmp_path, startup="no_access"), "platforms", "Panthor is bound", "Mesa")


def test_of_two_descriptions_of_the_gpu_the_bound_one_counts(tmp_path):
    write(board(tmp_path) / "sys/bus/platform/devices/a.gpu/of_node/compatible", "arm,mali-x\0")
    doctor(tmp_path, ok=True)


def test_a_driver_without_timestamps_is_well(tmp_path):
    report = doctor(board(tmp_path, "panthor"), ok=True, profile="mesa")
    assert all(check["status"] == "ok" for check in report["checks"])
    assert any("host's clock" in check["detail"] for check in report["checks"])
    assert {"clock": "host", "map_copies": True}.items() <= report["facts"].items()


def test_a_board_that_falls_back_to_another_device_is_not_well(tmp_path):
    report = doctor(board(tmp_path), device_name="Other")
    assert [c["status"] for c in report["checks"] if c["layer"] == "run"] == ["ok"]


def test_an_empty_platform_before_mesa_is_no_problem(tmp_path):
    report = doctor(board(tmp_path, "panthor"), ok=True, profile="mesa", startup="empty_first")
    assert all(check["status"] == "ok" for check in report["checks"])


@pytest.mark.parametrize(
    "settings, layer, cause, fix",
    [
        ({"fail_name": "clCreateContext"}, "context", "clCreateContext", "dmesg"),
        ({"startup": "no_compiler"}, "compile", "COMPILER_NOT_AVAILABLE", "compiler"),
        ({"startup": "idle_kernels"}, "run", "is wrong", "dmesg"),
        ({"startup": "crash"}, "driver", "while creating a context", "matches this GPU"),
        ({"startup": "unavailable"}, "platforms", "not available", "dmesg"),
    ],
)
def test_a_driver_that_fails_later(tmp_path, settings, layer, cause, fix):
    expect(doctor(tmp_path, **settings), layer, cause, fix)


def test_a_stub_library(tmp_path):
    report = doctor(tmp_path, startup="stub", env={"MALICL_OPENCL_LIBRARY": LIBRARY})
    expect(report, "libraries", "link-time stub", "remove it")


def test_a_mistyped_library(tmp_path):
    report = doctor(tmp_path, env={"MALICL_OPENCL_LIBRARY": "/no/libmali.so"})
    expect(report, "libraries", "/no/libmali.so", "MALICL_OPENCL_LIBRARY")


def test_a_libmali_installed_as_libopencl(tmp_path):
    (tmp_path / "libOpenCL.so.1").symlink_to(OLD_LIBRARY)
    report = doctor(tmp_path, ok=True, profile="t860", env={"LD_LIBRARY_PATH": tmp_path})
    expect(report, "libraries", "OPENCL_1.0", "ocl-icd-libopencl1")


@pytest.mark.parametrize("version, fix", [("GLIBC_2.99", "sysroot"), ("OPENCL_1.0", "ICD loader")])
def test_a_program_that_needs_a_symbol_version(tmp_path, version, fix):
    def library(name):
        script = write(tmp_path / "versions", f"{name} {{ global: *; }};")
        flags = ["-shared", "-fPIC", f"-Wl,--version-script={script}"]
        return compile_c(tmp_path / "libx.so", "int f(void) { return 0; }", *flags)

    source = "int f(void); int main(void) { return f(); }"
    program = compile_c(tmp_path / "my $program", source, library(version))
    library("OLDER")
    expect(doctor(tmp_path, "--program", program, startup="no_gpu"), "program", version, fix)


def test_a_program_that_can_start_and_one_that_is_absent(tmp_path):
    doctor(tmp_path, "--program", BUILD / "tools/malicl", ok=True)
    expect(doctor(tmp_path, "--program", tmp_path / "no"), "program", "No such file", "path")


def test_a_cache_that_cannot_be_written_is_a_warning(tmp_path):
    report = doctor(tmp_path, ok=True, env={"MALICL_CACHE_DIR": write(tmp_path / "file") / "x"})
    expect(report, "cache", "every start compiles", "MALICL_CACHE_DIR")


def test_usage():
    assert "--json" in run("tools/malicl", "doctor", "--help").stdout
    for args in (["--nonsense"], ["stray"], ["--device"]):
        assert "--help" in run("tools/malicl", "doctor", *args, status=2).stderr
