"""One program, with each of the two imports. CI's python stage runs this, with PyPI's packages."""

import malicl
import numpy as np
import pytest
from small_models import features, model, noise

onnxruntime = pytest.importorskip("onnxruntime")

MIXED = model("""(uint8[n, 4] a, float16[n, 4] b, float[4] c) => (float[n, 4] y, float16[n, 4] z) {
    wide = Cast<to = 1>(a)  y = Add(wide, c)  z = Identity(b) }""")


def program(ort, source, feed, names):
    options = ort.SessionOptions()
    options.execution_mode = ort.ExecutionMode.ORT_SEQUENTIAL
    session = ort.InferenceSession(source, sess_options=options, providers=["CPUExecutionProvider"])
    ports = [(p.name, p.type, p.shape) for p in [*session.get_inputs(), *session.get_outputs()]]
    return ports, session.run(output_names=names, input_feed=feed, run_options=ort.RunOptions())


@pytest.mark.parametrize(
    ("source", "feed", "names"),
    [
        (features(), {"images": noise(2, 3, 7, 9)}, None),
        (features("1, 3, 5, 9"), {"images": noise(1, 3, 9, 5).swapaxes(2, 3)}, ["means", "maps"]),
        (
            MIXED,
            {"a": noise(3, 4, dtype="u1"), "b": noise(3, 4, dtype="f2"), "c": [1, 2, 3, 4]},
            [],
        ),
    ],
    ids=["open sizes", "named outputs", "three types"],
)
def test_only_the_import_changes(source, feed, names):
    ports, results = program(malicl, source, feed, names)
    expected_ports, expected = program(onnxruntime, source, feed, names)
    assert ports == expected_ports
    assert [(r.shape, r.dtype) for r in results] == [(e.shape, e.dtype) for e in expected]
    for got, wanted in zip(results, expected):
        np.testing.assert_allclose(got, wanted, rtol=1e-5, atol=1e-5)
