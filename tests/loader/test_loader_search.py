"""Which library malicl::loader takes, on driver stacks made of mocks."""

import re
import subprocess
from pathlib import Path

import pytest
from programs import BUILD, run

MOCKS = BUILD / "tests/loader"
ICD, MALI, GLES = "libOpenCL.so.1", "libmali.so.1", "libGLES_mali.so"
NAMES = [ICD, "libOpenCL.so", MALI, "libmali.so.0", "libmali.so", "libMali.so", GLES]


def mock(kind):
    return MOCKS / f"mock_opencl_{kind}.so"


@pytest.fixture
def show(tmp_path):
    """Runs the client where `stack` maps names to kinds of mock, or to "real"."""

    def show(stack, **env):
        for name in NAMES:
            if name not in stack:
                (tmp_path / name).touch()  # unloadable, and hides the machine's own
            elif stack[name] != "real":
                (tmp_path / name).write_bytes(mock(stack[name]).read_bytes())
        env = {"LD_LIBRARY_PATH": tmp_path, "MALICL_OPENCL_LIBRARY": "", **env}
        env["ASAN_OPTIONS"] = "verify_asan_link_order=0"  # for LD_PRELOAD
        return run("tests/loader/show_library", env=env).stdout

    return show


@pytest.mark.parametrize(
    ("stack", "chosen", "first_line"),
    [
        ({ICD: "gpu", MALI: "gpu"}, ICD, "platform gpu"),
        ({"libOpenCL.so": "gpu"}, "libOpenCL.so", "platform gpu"),
        ({MALI: "gpu"}, MALI, "platform gpu"),
        ({"libmali.so": "gpu"}, "libmali.so", "platform gpu"),
        ({ICD: "cpu", "libmali.so.0": "gpu"}, "libmali.so.0", "platform gpu"),
        ({"libMali.so": "gpu"}, "libMali.so", "platform gpu"),
        ({ICD: "none", MALI: "gpu"}, MALI, "platform gpu"),
        ({ICD: "cpu", GLES: "gpu"}, GLES, "platform gpu"),
        ({ICD: "cpu", MALI: "none", GLES: "gpu"}, GLES, "platform gpu"),
        ({ICD: "cpu", MALI: "none"}, ICD, "platform cpu"),
        ({ICD: "cpu"}, ICD, "platform cpu"),
        ({ICD: "none", MALI: "none"}, ICD, "status -1001"),
    ],
)
def test_choice(show, stack, chosen, first_line):
    output = show(stack)
    assert output.splitlines()[0] == first_line
    assert re.findall(r"^chose (\S+)", output, re.M) == [chosen]


def test_the_search_stops_at_a_gpu(show):
    assert "mali" not in show({ICD: "gpu", MALI: "gpu"})


def test_with_no_library_each_attempt_has_its_reason(show):
    output = show({})
    assert output.startswith("status -1001\n")
    assert re.findall(r"^failed (\S+): .*too short", output, re.M) == NAMES
    assert "error none of libOpenCL" in output


def test_the_override_wins(show):
    output = show({ICD: "gpu"}, MALICL_OPENCL_LIBRARY=mock("cpu"))
    assert output == f"platform cpu\nchose {mock('cpu')} platforms=1 gpus=0\n"


@pytest.mark.parametrize(
    ("library", "reason"), [("/no/such.so", "No such file"), ("libm.so.6", "undefined symbol")]
)
def test_a_bad_override_is_named_and_nothing_else_is_tried(show, library, reason):
    output = show({ICD: "gpu"}, MALICL_OPENCL_LIBRARY=library)
    assert output.startswith("status -1001\n")
    assert re.search(f"^error MALICL_OPENCL_LIBRARY: .*{library}.*{reason}", output, re.M)


def test_a_preloaded_library_comes_first(show):
    assert f"chose {mock('gpu')} " in show({ICD: "gpu"}, LD_PRELOAD=mock("gpu"))


@pytest.mark.parametrize("stack", [{MALI: "gpu"}, {ICD: "gpu"}, {ICD: "real"}])
def test_a_layer_sees_each_call_once(show, stack):
    output = show(stack, OPENCL_LAYERS=f"{MOCKS}/mock_layer.so:/no/such/layer.so")
    if stack.get(ICD) == "real" and "platform " not in output:
        pytest.skip("this machine has no ICD loader with a platform")
    assert output.startswith("layer\nplatform ")


def test_programs_neither_link_nor_export_opencl():
    dynamic = subprocess.check_output(["readelf", "-dW", "--dyn-syms", MOCKS / "show_library"])
    assert not re.search(rb"libOpenCL| cl[A-Z]", dynamic)


def test_every_call_in_the_headers_is_defined():
    cache = (BUILD / "CMakeCache.txt").read_text()
    header = Path(re.search("OpenCL_INCLUDE_DIR:PATH=(.*)", cache)[1], "CL/cl.h").read_text()
    up_to_3_0 = r"^(cl[A-Z]\w+)\([^;]*?CL_\w+_SUFFIX__VERSION_(?:[12]_\d|3_0)"
    declared = set(re.findall(up_to_3_0, header, re.M))
    symbols = subprocess.check_output(["nm", MOCKS / "show_library"], text=True).split()
    assert len(declared) > 100
    assert declared <= set(symbols)
