"""Each of ONNX's node tests passes or is refused by name, and none is wrong."""

import re

import malicl
import node_cases
import numpy as np
import pytest
from programs import SOURCE

pytestmark = pytest.mark.skipif(not node_cases.FOLDER.is_dir(), reason="install libonnx-testdata")

# Supported operators that libonnx-testdata 1.12 has no case for. The random graphs have them.
TOO_NEW = {"Gelu", "Mish", "Swish"}


def judge(model, inputs, outputs, varying):
    """Returns None for a pass, and otherwise the message of the refusal."""
    data, feed = node_cases.with_constants(model, inputs, varying)
    try:
        results = malicl.InferenceSession(data).run(None, feed)
    except malicl.Error as error:
        names = [node.op_type for node in model.graph.node] + ["Cast", "ONNX's type"]
        names += [f'"{port.name}"' for port in [*model.graph.input, *model.graph.output]]
        assert any(name in str(error) for name in names), error
        return str(error)
    for got, expected in zip(results, outputs):
        assert got.shape == expected.shape
        np.testing.assert_allclose(got, expected.astype(got.dtype), rtol=1e-3, atol=2e-6)
    return None


@pytest.fixture(scope="module")
def cases():
    return list(node_cases.cases())


@pytest.mark.parametrize(
    ("varying", "least"),
    [(0, 496), (1, 483), (9, 451)],
    ids=["folded_on_the_host", "with_constant_weights", "with_every_input_open"],
)
def test_no_case_is_wrong(cases, varying, least):
    passed, wrong = [], {}
    for name, model, inputs, outputs in cases:
        try:
            if not judge(model, inputs, outputs, varying):
                passed.append(model)
        except AssertionError as error:
            wrong[name] = str(error)
    assert not wrong
    assert len(passed) >= least

    table = (SOURCE / "routines/net/src/operators/table.c").read_text()
    tried = {node.op_type for model in passed for node in model.graph.node}
    untried = set(re.findall(r'\{"(\w+)",', table)) - tried - TOO_NEW
    assert varying or not untried
