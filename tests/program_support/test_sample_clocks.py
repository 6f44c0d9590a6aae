"""Programs work with or without timestamps, and say which clock they used.

tests/samples_on_mali runs every sample without them.
"""

import fake_mali
import pytest
from programs import BUILD, SOURCE, run_json

PROGRAMS = {
    "samples/hello_world": ["--size", 1001],
    "samples/mandelbrot": ["--size", "37x19"],
    "bench/mandelbrot": ["--size", "37x19"],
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


def test_reading_a_picture_is_timed_on_the_host(tmp_path):
    if not (BUILD / "bench/picture").exists():
        pytest.skip("bench/picture is not built")
    picture = SOURCE / "samples/sobel/sobel.jpg"
    result = run_json("bench/picture", picture, "-o", tmp_path / "a.bmp", "--repeat", 1)
    assert (result["verified"], result["clock"]) == (True, "host")
    assert min(result["read_ms"], result["read_mapped_ms"], result["write_ms"]) > 0
