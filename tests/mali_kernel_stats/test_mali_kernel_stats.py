"""mali-kernel-stats without Mesa: recorded output, the lists, and the set-up over a stand-in.

recorded/GPU.txt is from what Mesa 25.0 printed for loops.cl: the summary, header and last listing.
"""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from programs import SOURCE, run

sys.path.insert(0, str(SOURCE / "tools"))
from arm64_mesa import ToolError
from mali_kernel_stats import builds, compiler, stats
from mali_kernel_stats.gpus import GPUS, parse_gpus

HERE = Path(__file__).parent
TOOL = SOURCE / "tools/mali-kernel-stats"
RECORDED = ["t860", "g52", "g610"]


def recorded(gpu):
    summary, listings = (HERE / f"recorded/{gpu}.txt").read_text().split("\n", 1)
    return listings, summary + "\n"


@pytest.mark.parametrize("gpu", RECORDED)
def test_the_inner_loop_is_what_the_source_says(gpu):
    [kernel] = stats.parse(GPUS[gpu], "".join(recorded(gpu)) + "watch_builds: kernels loops\n")
    assert (kernel.kernel, kernel.spills, kernel.fills) == ("loops", 0, 0)
    assert [loop.mix["store"] for loop in kernel.loops] == [1, 0]
    assert kernel.inner_loop is kernel.loops[1]
    assert kernel.inner_loop.mix["multiply_add"] == (3 if gpu == "t860" else 12)
    assert kernel.inner_loop.mix["load"] == 2
    assert not re.search("block|slot . reads|watch_builds", kernel.disassembly)


@pytest.mark.parametrize("gpu", RECORDED)
def test_the_decoder_counts_as_mesa_does(gpu):
    listings, summary = recorded(gpu)
    steps = GPUS[gpu].decode(listings)
    [kernel] = stats.parse(GPUS[gpu], listings + summary)
    assert sum(len(step.names) for step in steps) == kernel.instructions
    assert stats.model_cycles(GPUS[gpu], steps) == pytest.approx(kernel.cycles, abs=1e-5)
    assert gpu == "g610" or re.search(f" {len(steps)} (bundles|tuples)", summary)


def test_a_spill_in_either_variant_shows():
    listings, clean = recorded("g610")
    spilling = clean.replace("0:0 spills", "3:7 spills")
    for summaries in [clean + spilling, spilling + clean]:
        [kernel] = stats.parse(GPUS["g610"], listings * 2 + summaries)
        assert (kernel.spills, kernel.fills) == (3, 7)
        [build] = stats.parse_summaries(GPUS["g610"], summaries + "watch_builds: kernels a;b\n")
        assert (build.kernel, build.spills, build.fills) == ("a,b", 3, 7)


@pytest.mark.parametrize("parse", [stats.parse, stats.parse_summaries])
def test_a_kernel_of_which_mesa_says_nothing_is_an_error(parse):
    with pytest.raises(ToolError, match=r"Mesa printed .*unseen"):
        parse(GPUS["g610"], "".join(recorded("g610")) + "watch_builds: kernels loops;unseen\n")


def test_lists(tmp_path):
    for name in ["src", ".hidden", "build"]:
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.cl").touch()
        (tmp_path / name / "mali-kernels.txt").write_bytes(
            b"\xef\xbb\xbf# top\r\n\r\nall a.cl all\r\ng52,G610\ta.cl,a.cl x,y -DA=1 -DB # y\r\n"
        )
    (tmp_path / "build/CMakeCache.txt").touch()
    found = builds.listed_builds([tmp_path], parse_gpus("t860,g610"))
    assert [(each.gpu.name, len(each.files), each.kernels, each.options) for each in found] == [
        ("t860", 1, [], ""),
        ("g610", 1, [], ""),
        ("g610", 2, ["x", "y"], "-DA=1 -DB"),
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("all a.cl", ":2: expected GPUS"),
        ("all a.cl -DX", ":2: expected GPUS"),
        ("g99 a.cl all", ':2: unknown GPU "g99"'),
        ("g610@24.0 a.cl all", ':2: unknown Mesa "24.0"'),
        ("g720@25.0 a.cl all", ":2: the g720 needs Mesa 26.1"),
        ("all b.cl all", ":2: there is no file"),
        ("", "nothing to check"),
    ],
)
def test_bad_lists(tmp_path, line, message):
    (tmp_path / "a.cl").touch()
    (tmp_path / "mali-kernels.txt").write_text(f"# first\n{line}\n")
    with pytest.raises(ToolError, match=message):
        builds.listed_builds([tmp_path], parse_gpus("all"))


def test_a_line_may_name_a_mesa_and_allow_spills(tmp_path):
    (tmp_path / "a.cl").touch()
    (tmp_path / "mali-kernels.txt").write_text("g52,g610@26.1,g720 a.cl may-spill\n")
    found = builds.listed_builds([tmp_path], parse_gpus("all"))
    assert [each.device.mesa for each in found] == ["25.0", "26.1", "26.1"]
    assert all(each.may_spill and not each.kernels for each in found)


def test_every_kernel_file_outside_the_routines_is_listed_for_the_gpus_of_ci():
    folders = [SOURCE / name for name in ("bench", "samples", "tests", "tools")]
    listed = builds.listed_builds(folders, parse_gpus("t860,g610"))
    assert builds.unlisted_files(folders, listed) == []


def test_a_program_is_checked_on_every_release_that_knows_the_gpu():
    def devices(mesa, check):
        runs = builds.program_runs(["a"], parse_gpus("g52,g720"), mesa, [], check)
        return [f"{each.device.name}@{each.device.mesa}" for each in runs]

    assert devices(None, check=True) == ["g52@25.0", "g52@26.1", "g720@26.1"]
    assert devices("26.1", check=True) == ["g52@26.1", "g720@26.1"]
    assert devices(None, check=False) == ["g52@25.0", "g720@26.1"]


def test_a_new_kernel_file_cannot_be_left_out(tmp_path):
    for name in ["listed.cl", "new.cl"]:
        (tmp_path / name).touch()
    (tmp_path / "mali-kernels.txt").write_text("all listed.cl all\ng52 new.cl all\n")
    result = run(TOOL, "--check", "--complete", "--gpu", "g610", tmp_path, status=1)
    assert result.stderr.endswith(f"{tmp_path}/new.cl\n")


@pytest.mark.parametrize("line", ["MESA: error: Unhandled ALU op udiv", "Unhandled intrinsic x"])
def test_a_compiler_error_fails_though_mesa_builds_on(line):
    with pytest.raises(ToolError, match=line):
        compiler.read_output(["shader: MESA_SHADER_KERNEL\n", line + "\n"])


def test_bad_input_is_refused_before_any_set_up(tmp_path):
    env = {"MALICL_ARM64_DIR": tmp_path / "arm64"}
    (tmp_path / "binary.cl").write_bytes(b"\x7fELF\0\0")
    assert "unknown GPU" in run(TOOL, "--gpu", "g99", "a.cl", status=2, env=env).stderr
    assert "name a .cl file" in run(TOOL, status=2, env=env).stderr
    assert "No such file" in run(TOOL, tmp_path / "missing.cl", status=1, env=env).stderr
    assert "not OpenCL C" in run(TOOL, tmp_path / "binary.cl", status=1, env=env).stderr
    assert "takes a program" in run(TOOL, "--program", status=2, env=env).stderr
    assert "not an arm64" in run(TOOL, "--program", TOOL, "--help", status=1, env=env).stderr
    assert not (tmp_path / "arm64").exists()


@pytest.fixture
def stand_in(tmp_path):
    """An environment whose mmdebstrap counts its runs, and runs $THEN halfway through."""
    script = tmp_path / "mmdebstrap"
    script.write_text(
        f'#!/bin/sh\nfor folder; do :; done\nmkdir -p "$folder/usr/include" || exit\n'
        f'echo >>"{tmp_path}/runs"\n'
        'eval "$THEN"\ntouch "$folder/whole"\n'
    )
    script.chmod(0o755)
    return {
        "PATH": f"{tmp_path}:{os.environ['PATH']}",
        "MALICL_ARM64_DIR": str(tmp_path / "arm64"),
        "MALICL_DEBIAN_MIRROR": "",
    }


def start_set_up(env):
    command = [TOOL, "--print-root"]
    return subprocess.Popen(
        command,
        env={**os.environ, **env},
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def test_runs_at_once_share_one_set_up(tmp_path, stand_in):
    processes = [start_set_up({**stand_in, "THEN": "sleep 0.5"}) for _ in range(3)]
    [root] = {process.communicate()[0].strip() for process in processes}
    assert (Path(root) / "whole").exists()
    assert (tmp_path / "runs").read_text() == "\n"


def test_a_killed_set_up_starts_afresh(tmp_path, stand_in):
    process = start_set_up({**stand_in, "THEN": "sleep 60"})
    while process.poll() is None and not (tmp_path / "runs").exists():
        time.sleep(0.02)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    assert (Path(run(TOOL, "--print-root", env=stand_in).stdout.strip()) / "whole").exists()


def test_a_failed_set_up_shows_the_cause_and_is_tried_again(stand_in):
    failing = {**stand_in, "THEN": "echo 'E: no network'; exit 1"}
    assert "E: no network" in run(TOOL, "--print-root", env=failing, status=1).stderr
    assert (Path(run(TOOL, "--print-root", env=stand_in).stdout.strip()) / "whole").exists()
