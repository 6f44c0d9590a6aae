"""The committed pictures are the generator's."""

import subprocess
import sys

import numpy as np
import pytest
from converter import decode
from programs import SOURCE


def test_the_generator_draws_the_assets(tmp_path):
    pytest.importorskip("PIL", reason="install python3-pil")
    subprocess.run([sys.executable, SOURCE / "assets/generate.py", tmp_path], check=True)
    committed = sorted((SOURCE / "assets").glob("*.png"))
    assert [path.name for path in committed] == sorted(path.name for path in tmp_path.iterdir())
    for path in committed:
        # Releases of Pillow draw the edges of shapes a little differently.
        assert np.abs(decode(path).astype(int) - decode(tmp_path / path.name)).mean() < 0.5
