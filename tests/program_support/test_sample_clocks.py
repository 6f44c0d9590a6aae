"""The samples and benchmarks work with or without timestamps, and say which clock they used."""

import fake_mali
import pytest
from programs import BUILD, run_json

PROGRAMS = {
    "samples/hello_world": ["--size", 1001],
    "samples/deferred_launch": ["--size", 1001],
    "samples/sobel": ["--size", "37x19"],
    "samples/fir_float": ["--size", "37x19"],
    "samples/int64_atomics": ["--size", "37x19"],
    "samples/mandelbrot": ["--size", "37x19"],
}


@pytest.mark.parametrize("program", PROGRAMS)
@pytest.mark.parametrize(
    ("clock", "env"), [("device", {}), ("host", fake_mali.POCL_WITHOUT_PROFILING)]
)
def test_the_clock_is_named(tmp_path, program, clock, env):
    if not (BUILD / program).exists():
        pytest.skip(f"{program} is not built")
    result = run_json(program, *PROGRAMS[program], "--repeat", 1, env=env, cwd=tmp_path)
    assert (result["verified"], result["clock"]) == (True, clock)
    assert result["kernel_ms"] > 0
