"""Small ONNX models, with what they compute in NumPy."""

import numpy as np

WEIGHTS = np.random.default_rng(1).standard_normal((5, 3, 1, 1)).astype(np.float32)


def model(graph, **constants):
    """The bytes of a model, from ONNX's own text form."""
    import onnx.numpy_helper  # the emulated machines lack it, and are given files
    import onnx.parser

    made = onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["" : 13]> test {graph}')
    made.graph.initializer.extend(onnx.numpy_helper.from_array(a, n) for n, a in constants.items())
    return made.SerializeToString()


def features(shape="batch, 3, height, width"):
    return model(
        f"""(float[{shape}] images) => (float[batch, 5, ?, ?] maps, float[batch, 5, 1, 1] means) {{
            sums = Conv(images, weights)
            maps = Relu(sums)
            means = GlobalAveragePool(maps) }}""",
        weights=WEIGHTS,
    )


def assert_features(got, images, tolerance=1e-5):
    maps = np.einsum("oc,nchw->nohw", WEIGHTS[:, :, 0, 0], np.asarray(images, float)).clip(0)
    assert len(got) == 2
    for result, expected in zip(got, [maps, maps.mean((2, 3), keepdims=True)]):
        assert (result.shape, result.dtype) == (expected.shape, np.float32)
        np.testing.assert_allclose(result, expected, rtol=tolerance, atol=tolerance)


def noise(*shape, dtype=np.float32, seed=0):
    random = np.random.default_rng([seed, *shape])
    if np.dtype(dtype).kind == "f":
        return random.standard_normal(shape).astype(dtype)
    return random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)
