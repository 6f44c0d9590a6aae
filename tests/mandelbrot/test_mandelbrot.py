"""The mandelbrot sample's files, against the textbook loop in NumPy's doubles."""

import os
import pty
import subprocess

import fake_mali
import numpy as np
import pytest
from programs import BUILD, run, run_json

Image = pytest.importorskip("PIL.Image")
SAMPLE = "samples/mandelbrot"
SEAHORSE = (-0.743643887037151, 0.131825904205330)
SIEGEL = (-0.390540870218, 0.586787907347)


def reference(size, centre, zoom, iterations):
    width, height = size
    step = 2.5 / min(size) / zoom
    x = centre[0] + (np.arange(width) - (width - 1) / 2) * step
    y = centre[1] - (np.arange(height) - (height - 1) / 2) * step
    c = (x + 1j * y[:, None]).ravel()
    smooth = np.full(c.size, np.nan)
    where, z = np.arange(c.size), np.zeros_like(c)
    for count in range(1, iterations + 1):
        z = z * z + c[where]
        out = abs(z) > 256
        smooth[where[out]] = count + 2 - np.log2(np.log2(abs(z[out]) ** 2))
        where, z = where[~out], z[~out]
    phase = 0.11 * np.sqrt(np.maximum(smooth, 0))[:, None] + [0.25, 0.35, 0.5]
    t = abs(2 * (phase % 1) - 1)
    return np.nan_to_num(255 * t * t * (3 - 2 * t)).reshape(height, width, 3)


def arguments(path, size, centre, zoom, iterations):
    return [
        *("-o", path, "--size", f"{size[0]}x{size[1]}", "--center", f"{centre[0]},{centre[1]}"),
        *("--zoom", zoom, "--iterations", iterations),
    ]


def share_matching(path, *view):
    picture = np.asarray(Image.open(path).convert("RGB"), float)
    return (abs(picture - reference(*view)).max(axis=2) <= 3).mean()


# The last figure is the share of pixels that must match. The rest lie on the chaotic edge.
VIEWS = {
    "whole set": ((161, 97), (-0.6, 0), 1, 500, "direct", 0.99),
    "one pixel": ((1, 1), (0.5, 0.5), 1, 100, "direct", 1),
    "one column": ((1, 37), (0.3, 0), 1, 100, "direct", 1),
    "one iteration": ((33, 21), (0, 0), 0.003, 1, "direct", 1),
    "limit within a burst": ((67, 41), (-0.6, 0), 1, 21, "direct", 0.999),
    "cycles of a small copy": ((67, 41), (-1.7685, 0), 50, 1500, "direct", 0.97),
    "last floats": ((67, 41), (0, 1), 15000, 300, "direct", 0.97),
    "first deep": ((67, 41), (0, 1), 17000, 300, "perturbed", 0.99),
    "1e10": ((67, 41), SEAHORSE, 1e10, 4000, "perturbed", 0.9),
    "1e12": ((67, 41), (0, 1), 1e12, 300, "perturbed", 0.98),
    "centre escapes early": ((67, 41), (-2.00000000003, 0), 1e10, 300, "perturbed", 0.97),
    "chaos that outlasts the limit": ((32, 48), SIEGEL, 1.3e4, 4000, "direct", 0.5),
    "deep inside": ((19, 7), (-1, 0), 1e10, 300, "perturbed", 1),
}


@pytest.mark.parametrize("name", VIEWS)
def test_view(tmp_path, name):
    *view, kernel, share = VIEWS[name]
    result = run_json(SAMPLE, *arguments(tmp_path / "out.png", *view))
    assert (result["verified"], result["kernel"]) == (True, kernel)
    assert share_matching(tmp_path / "out.png", *view) >= share


def test_random_views_near_the_edge(tmp_path):
    random = np.random.default_rng(3)
    for _ in range(12):
        turn = np.exp(1j * random.uniform(0, 2 * np.pi)) * 1.03
        centre = turn / 2 - turn**2 / 4
        size = tuple(random.integers(20, 70, 2))
        view = size, (centre.real, centre.imag), 10 ** random.uniform(0, 7), random.integers(1, 400)
        run(SAMPLE, *arguments(tmp_path / "out.png", *view))
        assert share_matching(tmp_path / "out.png", *view) >= 0.95, view


@pytest.mark.parametrize("name", ["whole set", "1e10"])
def test_the_kernels_that_a_mali_gets(tmp_path, name):
    *view, _, share = VIEWS[name]
    fake_mali.run_on("t860", SAMPLE, *arguments(tmp_path / "out.png", *view))
    assert share_matching(tmp_path / "out.png", *view) >= share


@pytest.mark.parametrize(("profile", "flops_in_100_ms"), [("t860", 1.6e9), ("g31", 2e8)])
def test_a_mali_gets_slices_sized_for_the_worst_case(tmp_path, profile, flops_in_100_ms):
    view = (201, 103), (-0.6, 0), 1, 50000
    _, seen = fake_mali.run_on(profile, SAMPLE, *arguments(tmp_path / "out.png", *view))
    assert seen["launches"] >= 201 * 103 * 50000 * 8 / flops_in_100_ms


def test_a_small_mali_refuses_a_pixel_that_could_time_out(tmp_path):
    options = ["-o", tmp_path / "out.png", "--iterations", 100000, "--zoom", 1e9]
    result, seen = fake_mali.run_on("g31", SAMPLE, *options, status=1)
    assert "time-out" in result.stderr
    assert seen["launches"] == 0


def test_a_wrong_picture_fails_and_is_not_written(tmp_path):
    options = ["-o", tmp_path / "out.png", "--size", "64x48"]
    result, _ = fake_mali.run_on("g610", SAMPLE, *options, startup="idle_kernels", status=1)
    assert "differ" in result.stderr
    assert not list(tmp_path.iterdir())


def test_the_progress_bar_is_for_terminals_only(tmp_path):
    options = ["-o", str(tmp_path / "out.png"), "--size", "320x200", "--iterations", "100000"]
    assert "%" not in run(SAMPLE, *options, "--device", "cpu").stderr
    screen, terminal = pty.openpty()
    subprocess.run([BUILD / SAMPLE, *options, "--device", "cpu"], stderr=terminal, check=True)
    os.write(terminal, b"end")
    assert b"%" in os.read(screen, 4096)


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--zoom", "1e14"], 2, "past the precision"),
        (["--zoom", "0"], 2, "above 0"),
        (["--center", "1"], 2, "a point such as"),
        (["--center", "nan,0"], 2, "a point such as"),
        (["--iterations", "1000001"], 2, "at most"),
        (["--size", "100000x100000"], 1, "limit"),
        (["-o", "out.gif"], 1, ".png"),
    ],
)
def test_refusals(tmp_path, options, status, message):
    assert message in run(SAMPLE, *options, status=status, cwd=tmp_path).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("options", [["--zoom", "1e-300"], ["--center", "1e300,-1e300"]])
def test_views_that_overflow_a_float_are_outside_the_set(tmp_path, options):
    run(SAMPLE, "--size", "18x6", *options, cwd=tmp_path)
    assert np.asarray(Image.open(tmp_path / "mandelbrot.png")).any(axis=2).all()
