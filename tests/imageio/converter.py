"""Reads and writes pictures through malicl::imageio."""

import subprocess

import numpy as np
from programs import BUILD, run

PROGRAM = "tests/convert_picture"


def decode(path, channels=4, **options):
    """The pixels, as rows of RGBA or of grey."""
    result = subprocess.run(
        [BUILD / PROGRAM, path, str(channels)], capture_output=True, timeout=60, **options
    )
    assert result.returncode == 0, result.stderr
    header, data = result.stdout.split(b"\n", 1)
    width, height, grey, alpha = map(int, header.split())
    pixels = np.frombuffer(data, np.uint8).reshape(height, width, channels)
    if channels == 1:
        return pixels[..., 0]
    assert alpha or (pixels[..., 3] == 255).all()
    assert not grey or (pixels[..., :3] == pixels[..., :1]).all()
    return pixels


def convert(source, target, channels=4):
    run(PROGRAM, source, channels, target)
    return target


def refusal(source, *target, **options):
    """The message of a conversion that has to fail."""
    message = run(PROGRAM, source, 4, *target, status=1, **options).stderr
    assert message.startswith(("MCL_ERROR_", "CL_")), message
    return message
