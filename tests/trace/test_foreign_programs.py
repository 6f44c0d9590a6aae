"""Programs that this project did not write, and its own samples, under malicl trace."""

import ctypes.util
import shutil
import sys

import fake_mali
import pytest
from programs import BUILD
from traces import by_name, report, rules, trace

PYOPENCL = """
import numpy, pyopencl as cl
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
values = numpy.arange(100003, dtype=numpy.int32)
buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, values.nbytes)
program = cl.Program(context, "kernel void twice(global int *v) { v[get_global_id(0)] *= 2; }")
cl.enqueue_copy(queue, buffer, values)
program.build().twice(queue, values.shape, None, buffer)
cl.enqueue_copy(queue, values, buffer)
print(values[-1], queue.properties)
"""

CLBLAST = """
import ctypes as c, numpy, pyopencl as cl
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
values = numpy.ones(1001, numpy.float32)
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
status = c.CDLL("libclblast.so.1").CLBlastSscal(
    c.c_size_t(1001), c.c_float(3), c.c_void_p(buffer.int_ptr), c.c_size_t(0), c.c_size_t(1),
    c.byref(c.c_void_p(queue.int_ptr)), None)
cl.enqueue_copy(queue, values, buffer)
print(status, values.sum())
"""


def run_python(path, script):
    pytest.importorskip("pyopencl", reason="install python3-pyopencl")
    env = {"PYOPENCL_NO_CACHE": 1, "ASAN_OPTIONS": "detect_leaks=0"}
    return trace(path, sys.executable, "-c", script, env=env)[0].stdout, report(path)


def test_pyopencl(tmp_path):
    output, found = run_python(tmp_path / "trace.json", PYOPENCL)
    assert output == "200004 0\n"
    assert by_name(found["kernels"])["twice"]["total_ms"] > 0
    assert [row["bytes"] for row in found["transfers"]] == [400012] * 2


def test_clblast(tmp_path):
    if not ctypes.util.find_library("clblast"):
        pytest.skip("install libclblast1")
    output, found = run_python(tmp_path / "trace.json", CLBLAST)
    assert output == "0 3003.0\n"
    assert [row["name"] for row in found["kernels"]] == ["Xscal"]


@pytest.mark.skipif(not shutil.which("clpeak"), reason="install clpeak")
def test_clpeak(tmp_path):
    path = tmp_path / "trace.json"
    result, _ = trace(path, "clpeak", "-p", "0", "-d", "0", "--kernel-latency")
    assert "Kernel launch latency" in result.stdout
    assert "finish_after_launch" in rules(path)


@pytest.mark.parametrize(
    "command",
    [
        ["hello_world", "--size", "100003"],
        ["sgemm", "--size", "256"],
        ["sobel", "--size", "640x360"],
    ],
    ids=lambda command: command[0],
)
def test_a_sample_draws_no_advice_on_mali(tmp_path, command):
    program, path = BUILD / "samples" / command[0], tmp_path / "trace.json"
    if not program.exists():
        pytest.skip(f"{command[0]} is not built")
    env = fake_mali.environment("g610")
    trace(path, program, *command[1:], "--repeat", 1, env=env, cwd=tmp_path)
    # The fake driver's kernels run on the CPU, at whatever speed the machine's load allows.
    assert rules(path) - {"long_kernel"} == set()
