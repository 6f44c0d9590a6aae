"""malicl replay --tune, on kernels whose variants are known to be right, wrong or slow."""

import json
import re

import pytest
from capture_files import capture, replay, replay_error
from programs import run

# SPIN is wasted work. Each MODE from 1 up fails in a way of its own.
SOURCE = """
#ifndef SPIN
#define SPIN 0
#endif
kernel void step_up(global volatile uint *data, uint amount) {
    const uint i = get_global_id(0);
    if (i >= 37) return;
#if MODE == 1
    return;
#elif MODE == 2
    this does not build
#elif MODE == 3
    *(global volatile uint *)(size_t)amount = 0;
#elif MODE == 4
    while (i == 0 && data[0] == 0) {}
#endif
    for (int turn = 0; turn < SPIN; turn++) data[i] = data[i];
    data[i] = data[i] * 3 + amount;
}"""


@pytest.fixture(scope="module")
def launch(tmp_path_factory):
    path = tmp_path_factory.mktemp("captures") / "step_up.capture"
    capture(path, "step_up", "own_source", SOURCE)
    return path


def tune(path, *arguments, **options):
    """The report, and what was printed of each variant."""
    result = run("tools/malicl", "replay", path, "--tune", "--json", *arguments, **options)
    return json.loads(result.stdout), result.stderr


def test_the_fastest_right_variant_wins(launch):
    report, _ = tune(
        *(launch, "--local", "auto", "--options", "-D SPIN=300000 -DSPINS=2 -DMODE=0"),
        *("--define", "SPIN=0,300000", "--define", "MODE=0,2"),
    )
    assert (report["tried"], report["rejected"], report["improved"]) == (4, 2, True)
    best = report["best"]
    assert (best["options"].split(), best["local"]) == (
        ["-DSPINS=2", "-DSPIN=0", "-DMODE=0"],
        "auto",
    )
    assert 0 < best["kernel_ms"] < report["default_ms"]
    assert replay(launch, "--options", best["options"], "--local", best["local"])["verified"]


# Each case gives the same outputs in a second pass. With SKIP, one work-item alone does its share.
PAIR = """
kernel void pair(global float *a, global int *b, int kind) {
    const int i = get_global_id(0);
#if SKIP
    if (i) return;
#endif
    switch (kind) {
    case 0: a[i] = b[i] * 0.5f; break;                   /* an output that is in place */
    case 1: if (i % 3 == 1) b[i] = 7; break;             /* a partly written buffer */
    case 2: b[18 + i / 2] = b[i / 2] * 2; break;         /* one buffer for input and output */
    case 3: a[i] = fmax(a[i], 1.0f); break;              /* an update in place */
    case 4: a[i] = 0; if (!i) b[0] += 2; break;          /* an output beside a counter */
    case 5: a[i] = b[i + (b[i] - i) * (1L << 44)]; break; /* an input that crashes if altered */
    case 6: b[i] = min(b[i], 99);                        /* a write that never shows */
    }
}"""


SKIP = "-cl-kernel-arg-info -DSKIP=1"  # as the search spells it, so the driver has built it already


def second_pass(path, kind):
    capture(path, "pair", "twice", f"{kind}{PAIR}", index=1)


@pytest.mark.parametrize("kind", range(6))
def test_a_variant_must_write_what_is_in_place_already(path, kind):
    second_pass(path, kind)
    report, progress = tune(path, "--local", "auto", "--define", "SKIP=1", "--tolerance", 0.01)
    assert (report["tried"], report["rejected"], report["improved"]) == (2, 1, False)
    assert "SKIP=1: wrong (argument" in progress


def test_so_must_an_edit(path):
    second_pass(path, 0)
    assert replay(path, "--local", 4)["verified"]
    for edit in (["--options", SKIP], ["--global", 35, "--local", "auto"]):
        assert "altered beforehand" in replay(path, *edit, status=1)["first_difference"]
    assert not tune(path, "--options", SKIP, status=1)[0]["verified"]


def test_a_launch_that_is_not_seen_to_write_verifies_nothing(path):
    second_pass(path, 6)
    report, message = tune(path, "--define", "SKIP=1", status=1)
    assert not report["verified"] and "capture its first launch" in message
    assert not replay(path, "--options", SKIP)["verified"]


def test_a_define_replaces_the_captured_one(path):
    capture(path, "scale", "scale")
    report, _ = tune(path, "--local", 1, "--define", "REAL=int,float")
    assert (report["tried"], report["rejected"]) == (2, 1)
    assert (report["best"]["options"].strip(), report["best"]["local"]) == ("-DREAL=float", "1")


@pytest.mark.parametrize(("flags", "sizes"), [([], "auto 37"), (["--round-up"], "auto 8 16 32 64")])
def test_work_groups_divide_the_launch_unless_it_may_be_rounded_up(launch, flags, sizes):
    report, progress = tune(launch, *flags)
    assert set(re.findall(r"local=(\w+)", progress)) == set(sizes.split())
    assert report["rejected"] == 0
    assert report["best"]["local"] in sizes.split()


def test_a_required_work_group_follows_its_define(launch, tmp_path):
    edited = tmp_path / "edited.cl"
    attribute = "__attribute__((reqd_work_group_size(GROUP, 1, 1)))"
    edited.write_text(SOURCE.replace("kernel void", f"kernel {attribute} void"))
    report, _ = tune(launch, "--source", edited, "--define", "GROUP=37,8")
    assert (report["tried"], report["rejected"]) == (2, 1)
    assert report["best"]["options"].split()[-1] == f"-DGROUP={report['best']['local']}"


def test_the_search_outlives_a_variant_that_crashes_or_hangs(launch):
    report, progress = tune(launch, "--local", "auto", "--define", "MODE=3,4", "--seconds", 200)
    assert "MODE=3: crashed" in progress
    assert "MODE=4: did not end" in progress
    assert (report["tried"], report["rejected"], report["verified"]) == (3, 2, True)


def test_the_budget_ends_the_search(launch):
    report, progress = tune(launch, "--define", "SPIN=0,1,2,3", "--seconds", 0.001)
    assert report["tried"] == 1 and "Give more --seconds" in progress


def test_a_captured_value_that_cannot_be_the_default_is_named(launch):
    options = ["--options", '-DSPIN="(1 + 1)" -DMODE=0', "--local", "auto"]
    report, progress = tune(launch, *options, "--define", "SPIN=0")
    assert report["tried"] == 1 and "value of SPIN has spaces" in progress
    assert "--seconds" not in progress


def test_a_default_that_is_wrong_ends_the_search(launch):
    report, message = tune(launch, "--options", "-DMODE=1", status=1)
    assert not report["verified"]
    assert "the default variant fails: argument 0 (data), element 0" in message


@pytest.mark.parametrize("define", ["A B=1,2", "A=1 -w,2", 'A="1",2'])
def test_a_define_cannot_add_other_options(launch, define):
    assert "A" in replay_error(launch, "--tune", "--define", define, status=2)
