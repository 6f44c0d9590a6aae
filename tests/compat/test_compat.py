"""A program written for the 2013 common.h and image.h, built over malicl::compat."""

import re

import numpy as np
import pytest
from programs import run

PROGRAM = "tests/old_program"


def test_a_kernel_runs_on_a_queue_with_profiling(tmp_path):
    path = tmp_path / "triple.cl"
    path.write_text("kernel void triple(global int *v) { v[get_global_id(0)] *= 3; }")
    result = run(PROGRAM, path)
    assert re.findall(r"^(\w+): +[\d.e+-]+ ms", result.stdout, re.M) == [
        "queued",
        "submitted",
        "run",
    ]
    assert result.stdout.endswith("3 -6 9 120 1500 ")
    assert result.stderr == ""


def test_formats_names_and_failures():
    result = run(PROGRAM)
    heading, *formats = result.stdout.splitlines()
    assert heading == f"{len(formats)} 2D image formats:"
    assert "  CL_RGBA CL_UNORM_INT8" in formats
    errors = result.stderr.splitlines()
    assert len(errors) == 5
    assert "CL_MAP_FAILURE" in errors[0]


def test_a_failed_build_prints_its_log_and_cleans_up(tmp_path):
    path = tmp_path / "broken.cl"
    path.write_text("kernel void triple(global int *v) { *v = no_such_name; }")
    assert "no_such_name" in run(PROGRAM, path, status=1).stderr


def test_a_missing_file_is_named(tmp_path):
    assert "absent.cl" in run(PROGRAM, tmp_path / "absent.cl", status=1).stderr


def test_no_device():
    assert "no device matches" in run(PROGRAM, status=1, env={"MALICL_DEVICE": "absent"}).stderr


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
def test_the_picture_functions(tmp_path, mode):
    image = pytest.importorskip("PIL.Image")
    noise = np.random.default_rng(1).integers(0, 256, (23, 257, 3), np.uint8)
    noise[0, :256] = np.arange(256)[:, None]  # greys lie on the edge of truncation
    picture = image.fromarray(noise).convert(mode)
    picture.save(tmp_path / "in.bmp")
    run("tests/old_pictures", "in.bmp", "copy.bmp", "grey.bmp", cwd=tmp_path)

    rgb = np.asarray(picture.convert("RGB"))
    assert (tmp_path / "copy.bmp").read_bytes()[28] == 24
    assert (np.asarray(image.open(tmp_path / "copy.bmp")) == rgb).all()
    terms = rgb * np.float32([0.2126, 0.7152, 0.0722])
    luminance = (terms[..., 0] + terms[..., 1] + terms[..., 2]).astype(np.uint8)
    assert (np.asarray(image.open(tmp_path / "grey.bmp")) == luminance[..., None]).all()


def test_a_missing_picture_is_named(tmp_path):
    result = run("tests/old_pictures", "absent.bmp", "a.bmp", "b.bmp", status=1, cwd=tmp_path)
    assert "absent.bmp" in result.stderr
