import pytest
from programs import SOURCE
from run_list import LIST, Device, fault, read_list

G610, LLVMPIPE = Device("g610", "25.0"), Device("llvmpipe", "25.0")
UNVERIFIED = '{"verified": false}'


def test_every_sample_and_command_runs_on_the_mali_driver():
    runs = [run for run in read_list(LIST.read_text()) if run.device.name != "llvmpipe"]
    text = " ".join(run.text + " " for run in runs)
    wanted = [f"samples/{main.parent.name} " for main in SOURCE.glob("samples/*/main.c")]
    wanted += [f"tools/malicl {name} " for name in ("doctor", "trace", "capture", "replay")]
    assert [words for words in wanted if words not in text] == []


def test_a_line_gives_a_run_for_each_device():
    runs = read_list("# no\n\nmali,g720 a 'b c' => x y \\\n  && lacks d\n")
    assert [str(run.device) for run in runs[1:3]] == ["g52 with Mesa 25.0", "g610 with Mesa 26.1"]
    assert runs[3].commands() == [(["a", "b c"], "x y"), (["lacks", "d"], "")]


@pytest.mark.parametrize(
    ("device", "lacks", "status", "output", "passes"),
    [
        (G610, False, 0, "", True),
        (G610, False, 1, UNVERIFIED, True),
        (LLVMPIPE, False, 1, UNVERIFIED, False),
        (G610, False, 1, "", False),
        (G610, False, -11, UNVERIFIED, False),
        (G610, False, 1, UNVERIFIED + " failed with CL_INVALID_QUEUE_PROPERTIES (-35)", False),
        (G610, False, 0, "MESA: error: Unhandled ALU op udiv", False),
        (G610, False, 77, UNVERIFIED, False),
        (G610, True, 77, "", True),
        (G610, True, 0, "", False),
    ],
)
def test_the_one_failure_allowed_is_the_result_check(device, lacks, status, output, passes):
    assert (fault(device, lacks, status, output) is None) == passes
