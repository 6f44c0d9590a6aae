"""mali-kernel-stats with the real compiler, for the GPUs that MALICL_TEST_MESA_GPUS names."""

import functools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from programs import SOURCE, run, run_json

sys.path.insert(0, str(SOURCE / "tools"))
from arm64_mesa import ToolError, root
from arm64_mesa.device import Device
from mali_kernel_stats import compiler, gpus, stats

HERE = Path(__file__).parent
TOOL = SOURCE / "tools/mali-kernel-stats"
NAMES = os.environ.get("MALICL_TEST_MESA_GPUS")
if not NAMES:
    pytest.skip("set MALICL_TEST_MESA_GPUS, to all or g610", allow_module_level=True)
GPUS = [gpu.name for gpu in gpus.parse_gpus(NAMES)]


@pytest.mark.parametrize(
    ("gpu", "mesa"),
    [(gpu, "25.0") for gpu in GPUS if gpu != "g720"]
    + [(gpu, "26.1") for gpu in sorted({*GPUS, "g720"} - {"t860"})],
)
def test_figures(gpu, mesa):
    files = HERE / "varied.cl", HERE / "loops.cl"
    kernels = {
        row["kernel"]: row
        for row in run_json(TOOL, "--gpu", gpu, "--mesa", mesa, "--disassembly", *files)
    }
    assert len(kernels) == 7
    # The array has 64 ints. Mesa 26.1 gives each 16 bytes from Valhall on, and before Valhall it
    # keeps an array of this size in registers.
    stack = 256 if mesa == "25.0" else 0 if gpu == "g52" else 1024
    assert kernels["private_array"]["stack_bytes"] == stack
    assert kernels["images"]["cycles"]["texture"] > 0
    assert kernels["table"]["inner_loop"] is None
    assert kernels["loops"]["inner_loop"]["mix"]["load"] == 2

    # A loop's cycles come from our own model. Over a whole kernel, that must give Mesa's figures.
    model = gpus.GPUS[gpu].as_modelled_by(mesa)
    for kernel in kernels.values() if gpu != "t860" else []:
        steps = model.decode("\nblock0 {\n}\n" + kernel["disassembly"])
        assert stats.model_cycles(model, steps) == pytest.approx(kernel["cycles"], abs=1e-5)


def test_check_fails_on_a_spill_and_on_an_unknown_kernel(tmp_path):
    shutil.copy(HERE / "greedy.cl", tmp_path)
    (tmp_path / "mali-kernels.txt").write_text("all greedy.cl greedy -DVECTORS=18\n")
    [kernel] = json.loads(
        run(TOOL, "--check", "--json", "--gpu", GPUS[-1], tmp_path, status=1).stdout
    )
    assert kernel["spills"] > 0
    assert kernel["fills"] > 0

    options = ["--gpu", GPUS[-1], "--options", "-DVECTORS=1", "--kernel", "modest"]
    assert "it has greedy" in run(TOOL, *options, HERE / "greedy.cl", status=1).stderr


def test_check_sees_what_a_program_builds(tmp_path):
    folder, program = root.ensure("25.0"), tmp_path / "program"
    loader = [folder / root.LIBRARIES / "libOpenCL.so.1", "-Wl,--allow-shlib-undefined"]
    compile_it = ["aarch64-linux-gnu-gcc", "-idirafter", folder / "usr/include", "-o", program]
    subprocess.run([*compile_it, HERE / "builds_each.c", *loader], check=True)
    source = (HERE / "greedy.cl").read_text()
    command = (TOOL, "--check", "--gpu", "g610", "--mesa", "25.0", "--program", program)

    lines = run(*command, source, "-DVECTORS=1", "-DVECTORS=1 -DSAME").stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["ok", "ok", "Kernels"]
    assert lines[1].endswith("greedy -DVECTORS=1 -DSAME")
    assert "SPILLS" in run(*command, source, "-DVECTORS=18", status=1).stdout
    assert "status 3" in run(*command, source, "-DVECTORS=1", "exit", status=1).stderr
    assert "built no kernel" in run(*command, source, status=1).stderr


@pytest.mark.parametrize("mesa", ["25.0", "26.1"])
def test_a_build_owes_nothing_to_those_before_it(mesa, tmp_path):
    device, mesa_compiler = Device("g610", mesa), compiler.Compiler()

    def figures(path):
        printed = mesa_compiler.compile_files(device, [path], "-I.", path.parent)
        return stats.parse(gpus.GPUS["g610"].as_modelled_by(mesa), printed)

    (tmp_path / "k.cl").write_text("#include <name.h>\nkernel void NAME(global int *x) { *x = 1; }")
    (tmp_path / "name.h").write_text("#define NAME included")
    first = figures(HERE / "loops.cl")
    assert [kernel.kernel for kernel in figures(tmp_path / "k.cl")] == ["included"]
    assert first and figures(HERE / "loops.cl") == first
    assert len(figures(tmp_path / "k.cl")) == 1
    (tmp_path / "name.h").unlink()
    with pytest.raises(ToolError, match="file not found"):
        figures(tmp_path / "k.cl")
    assert figures(HERE / "loops.cl") == first
    mesa_compiler.stop()


def test_kernels_with_equal_code_are_all_reported(tmp_path):
    names = [f"twin_{letter}" for letter in "abcdefgh"]
    text = "".join(f"kernel void {name}(global int *x) {{ *x = 1; }}\n" for name in names)
    (tmp_path / "k.cl").write_text(text)
    assert [row["kernel"] for row in run_json(TOOL, tmp_path / "k.cl")] == names


def test_a_build_is_stopped_at_the_time_limit(monkeypatch, tmp_path):
    (tmp_path / "k.cl").write_text("kernel void k(global float *x) {%s}" % ("*x = tan(*x);" * 9999))
    monkeypatch.setattr(compiler, "TIME_LIMIT_S", 1)
    with pytest.raises(ToolError, match="ran past 1 s"):
        compiler.Compiler().compile_files(Device("g610", "25.0"), [tmp_path / "k.cl"], "", tmp_path)


def test_the_log_names_the_file_and_line(tmp_path):
    bad = tmp_path / 'a "bad" kérnel.cl'
    bad.write_text("kernel void bad(void) {\r\n    oops = 1;\r\n}", encoding="utf-8-sig")
    log = run(TOOL, "--gpu", GPUS[-1], HERE / "loops.cl", bad, status=1).stderr
    assert f"{bad}:2:5: error: use of undeclared identifier 'oops'" in log


@pytest.mark.skipif("t860" not in GPUS, reason="the t860 is not among the GPUs")
@pytest.mark.parametrize("value", ["fma(*x, x[1], x[2])", "x[get_global_id(0) / n]"])
def test_what_the_t860_lacks_fails_at_once_with_advice(tmp_path, value):
    (tmp_path / "k.cl").write_text(f"kernel void k(global float *x, ulong n) {{ *x = {value}; }}")
    errors = run(TOOL, "--gpu", "t860", tmp_path / "k.cl", status=1).stderr
    assert "Unhandled ALU op" in errors
    assert "write mad()" in errors


@functools.cache
def gemm_on_the_g610(options):
    files = [SOURCE / f"routines/core/kernels/{name}.cl" for name in ("prelude", "activation")]
    files += [SOURCE / f"routines/gemm/kernels/{name}.cl" for name in ("types", "output", "packed")]
    options += " -DROWS=4 -DCOLS=8 -DDEPTH=4 -DA_IMAGE=0 -DB_IMAGE=1"
    [kernel] = run_json(TOOL, "--mesa", "26.1", "--disassembly", f"--options={options}", *files)
    return kernel


@pytest.mark.parametrize(
    ("options", "instruction", "lanes", "share"),
    [
        ("-DFORM=HALF_PAIRS -DFP16=1", "FMA.v2f16", 2, 0.6),
        ("-cl-std=CL3.0 -DFORM=BYTE_QUADS -DDOT=DOT_KHRONOS", "IDPADD", 4, 0.4),
    ],
)
def test_narrow_gemm_types_get_packed_instructions(options, instruction, lanes, share):
    floats, narrow = gemm_on_the_g610(""), gemm_on_the_g610(options)
    assert narrow["disassembly"].count(instruction) >= narrow["inner_loop"]["mix"]["multiply_add"]
    cycles = [kernel["inner_loop"]["cycles_per_multiply_add"] for kernel in (floats, narrow)]
    assert cycles[1] / lanes <= share * cycles[0]
