"""Requantised products beside ONNX Runtime's QLinearMatMul, which they must match exactly."""

import ctypes
import os

import numpy as np
import pytest

onnx = pytest.importorskip("onnx", reason="install onnx with pip")
onnxruntime = pytest.importorskip("onnxruntime", reason="install onnxruntime with pip")

GEMM_TYPES = {"int8": 2, "uint8": 3}
INPUTS = ["a", "a_scale", "a_zero", "b", "b_scale", "b_zero", "c_scale", "c_zero"]


def with_onnx_runtime(inputs):
    helper = onnx.helper
    constants = [onnx.numpy_helper.from_array(inputs[name], name) for name in INPUTS]
    result = helper.make_tensor_value_info("c", constants[-1].data_type, None)
    node = helper.make_node("QLinearMatMul", INPUTS, ["c"])
    graph = helper.make_graph([node], "product", [], [result], constants)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 10)], ir_version=8)
    session = onnxruntime.InferenceSession(
        model.SerializeToString(), providers=["CPUExecutionProvider"]
    )
    return session.run(None, {})[0]


def whole(values):
    """The value for a whole matrix, which is left unset where each column has its own."""
    return values.item() if values.size == 1 else 0


def with_malicl(inputs):
    a, b = inputs["a"], inputs["b"]
    c = np.zeros((*a.shape[:2], b.shape[1]), inputs["c_zero"].dtype)
    by_column = inputs["b_scale"].size > 1
    arrays = [
        np.int32([*c.shape, b.shape[0]]),
        np.int32([GEMM_TYPES[x.dtype.name] for x in (a, b, c)]),
        np.uintp([x.ctypes.data for x in (a, b, c)]),
        np.int32([whole(inputs[f"{name}_zero"]) for name in "abc"]),
        np.float32([whole(inputs[f"{name}_scale"]) for name in "abc"]),
    ]
    columns = [inputs[name].ctypes if by_column else None for name in ("b_zero", "b_scale")]
    function = ctypes.CDLL(os.environ["ADAPTER"]).qlinear_matmul
    function.restype = ctypes.c_char_p
    assert function(*(x.ctypes for x in arrays), *columns) is None
    return c


def random_inputs(rng, types, sizes, by_column, ties):
    batch, m, n, k = sizes
    a_type, b_type = types

    def values(dtype, shape, spread):
        middle = 128 if dtype == "uint8" else 0
        return np.array(rng.integers(middle - spread, middle + spread, shape), dtype)

    def scale(shape, size):
        exact = size * rng.uniform(0.5, 1.5, shape)
        return np.array(2 ** np.round(np.log2(exact)) if ties else exact, "float32")

    # Without VNNI, ONNX Runtime's sums of two products with an int8 B saturate at 16 bits.
    a_spread, b_spread = (4, 4) if ties else (128, 64 if b_type == "int8" else 128)
    columns = (n,) if by_column else ()
    return {
        "a": values(a_type, (batch, m, k), a_spread),
        "b": values(b_type, (k, n), b_spread),
        "a_zero": values(a_type, (), a_spread // 4),
        "b_zero": values(b_type, columns, b_spread // 4),
        "c_zero": values(a_type, (), 20) | np.ones((), a_type),
        "a_scale": scale((), 1 / a_spread),
        "b_scale": scale(columns, 1 / b_spread),
        "c_scale": scale((), k**0.5 / 80),
    }


@pytest.mark.parametrize("types", [("uint8", "uint8"), ("uint8", "int8"), ("int8", "int8")])
@pytest.mark.parametrize("by_column", [False, True], ids=["one scale", "a scale for each column"])
@pytest.mark.parametrize("ties", [False, True], ids=["any scales", "powers of two"])
def test_every_element_is_the_same(types, by_column, ties):
    rng = np.random.default_rng(1)
    for sizes in [(1, 37, 67, 301), (3, 19, 45, 1030)]:
        inputs = random_inputs(rng, types, sizes, by_column, ties)
        inputs = {name: np.asarray(value) for name, value in inputs.items()}
        expected = with_onnx_runtime(inputs)
        assert len(np.unique(expected)) > 50
        np.testing.assert_array_equal(with_malicl(inputs), expected)
