import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import malicl
import numpy as np
import pytest
from small_models import features


@pytest.fixture(scope="session")
def model_path(tmp_path_factory):
    pytest.importorskip("onnx", reason="install python3-onnx")
    path = tmp_path_factory.mktemp("models") / "caf\udce9 model.onnx"
    path.write_bytes(features())
    return path


@pytest.fixture(scope="session")
def session(model_path):
    return malicl.InferenceSession(model_path)


@pytest.fixture
def script(model_path):
    """Runs code in a new interpreter, which must end well and print no complaint."""

    def run(code, **variables):
        start = "import os, sys, threading, time, malicl, numpy as np\nfrom small_models import *\n"
        start += "path, x = sys.argv[1], noise(1, 3, 7, 9)\n"
        done = subprocess.run(
            [sys.executable, "-W", "ignore", "-c", start + textwrap.dedent(code), model_path],
            cwd=Path(__file__).parent,
            env={**os.environ, **{name: str(value) for name, value in variables.items()}},
            capture_output=True,
            text=True,
            timeout=200,
        )
        complaints = re.sub(r"\d+ warnings? generated.\n", "", done.stderr)  # from the compiler
        assert (done.returncode, complaints) == (0, "")
        return done.stdout

    return run


def placed(array, memory):
    memory[...] = array
    return memory


def unaligned(a):
    return placed(a, np.ndarray(a.shape, a.dtype, bytearray(a.nbytes + 1), offset=1))


FORMS = {
    "plain": lambda a: a,
    "fortran": np.asfortranarray,
    "transposed": lambda a: np.ascontiguousarray(a.swapaxes(-1, -2)).swapaxes(-1, -2),
    "reversed": lambda a: np.flip(np.flip(a).copy()),
    "gaps": lambda a: np.repeat(a, 2, -1)[..., ::2],
    "swapped": lambda a: a.astype(a.dtype.newbyteorder()),
    "read_only": lambda a: np.frombuffer(a.tobytes(), a.dtype).reshape(a.shape),
    "unaligned": unaligned,
    "mapped": lambda a: placed(a, malicl.empty(a.shape, a.dtype)),
    "mapped_start": lambda a: placed(a, malicl.empty((2, *a.shape), a.dtype)[0]),
    "mapped_end": lambda a: placed(a, malicl.empty((2, *a.shape), a.dtype)[1]),
    "mapped_transposed": lambda a: placed(a, malicl.empty(a.shape[::-1], a.dtype).T),
    "mapped_swapped": lambda a: placed(a, malicl.empty(a.shape, a.dtype.newbyteorder())),
}


@pytest.fixture(params=FORMS)
def form(request):
    """Gives the same values, stored in another way."""
    return FORMS[request.param]
