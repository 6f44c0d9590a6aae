"""Every valid file of PngSuite, in the folder that MALICL_PNGSUITE names."""

import os
from pathlib import Path

import numpy as np
import png_format
import pytest
from converter import convert, decode

FOLDER = os.environ.get("MALICL_PNGSUITE")
FILES = sorted(Path(FOLDER).glob("[!x]*.png")) if FOLDER else []
pytestmark = pytest.mark.skipif(not FOLDER, reason="set MALICL_PNGSUITE to run these")


def test_the_suite_is_whole():
    assert len(FILES) >= 161


@pytest.mark.parametrize("path", FILES, ids=[path.stem for path in FILES])
def test_file(path, tmp_path):
    expected = png_format.decode(path.read_bytes())
    np.testing.assert_array_equal(decode(path), expected)
    np.testing.assert_array_equal(decode(path, 1), png_format.luma(expected))

    written = convert(path, tmp_path / "out.png").read_bytes()
    np.testing.assert_array_equal(png_format.decode(written), expected)
    before, after = png_format.split(path.read_bytes()), png_format.split(written)
    for name in (b"gAMA", b"cHRM", b"sRGB"):
        assert after.get(name) == before.get(name)
