"""The forms in which models come, beside NumPy."""

import malicl
import numpy as np
import pytest
from graphs import Graph, error_of, ints, noise, onnx, small_net, small_result, with_data_file

X = noise(1, 3, 5, 7, seed=1)


def result(model, x=X, **options):
    return malicl.InferenceSession(model.SerializeToString(), **options).run(None, {"x": x})[0]


@pytest.mark.parametrize("opset", range(9, 30))
def test_each_opset_has_its_own_softmax_and_clip(opset):
    g = Graph(opset)
    x = g.input("x", X.shape)
    x = g.node("Clip", x, max=0.5) if opset < 11 else g.node("Clip", x, "", np.float32(0.5))
    g.node("Softmax", x)
    powers = np.exp(np.minimum(X, 0.5))
    expected = powers / powers.sum((1, 2, 3) if opset < 13 else 3, keepdims=True)
    assert error_of(result(g.model()), expected) < 1e-5


@pytest.mark.parametrize("typed", [False, True], ids=["raw_data", "int32_data"])
def test_an_fp16_model(typed):
    g, x = small_net(dtype=np.float16), X.astype(np.float16)
    if typed:
        g.constants[0].int32_data.extend(np.frombuffer(g.constants[0].raw_data, np.uint16).tolist())
        g.constants[0].ClearField("raw_data")
    for precision in (None, "f32"):
        got = result(g.model(dtype=np.float16), x, precision=precision)
        assert error_of(got, small_result(x)) < 2e-3


def test_an_fp16_model_with_float_ends():
    g = Graph()
    x = g.node("Cast", g.input("x", X.shape), to=onnx.TensorProto.FLOAT16)
    x = g.node("Relu", g.node("Conv", x, noise(9, 3, 1, 1, dtype=np.float16)))
    g.node("Cast", g.node("ReduceMean", x, axes=[2, 3], keepdims=0), to=onnx.TensorProto.FLOAT)
    assert 1e-6 < error_of(result(g.model()), small_result(X)) < 2e-3


def test_what_an_fp16_model_casts_to_float32_stays_so():
    g, x = Graph(), (X * 1000).astype(np.float16)
    y = g.node("Cast", g.input("x", X.shape, np.float16), to=onnx.TensorProto.FLOAT)
    y = g.node("Sqrt", g.node("ReduceSum", g.node("Mul", y, y), ints(3), keepdims=0))
    g.node("Cast", y, to=onnx.TensorProto.FLOAT16)
    expected = np.linalg.norm(x.astype(np.float32), axis=3).astype(np.float16)
    assert error_of(result(g.model(dtype=np.float16), x), expected) < 2e-3


def test_the_host_folds_edge_cases():
    g, nothing = Graph(), np.zeros((0, 1), np.float32)
    ends = [g.node(kind, nothing, axes=[0], keepdims=0) for kind in ("ReduceMax", "ReduceMin")]
    rest = g.node("Mod", np.float32([-7, 7, 3]), np.float32([3, -3, np.inf]))
    g.node("Concat", g.input("x", [1]), *ends, rest, axis=0)
    assert result(g.model(), np.float32([5])).tolist() == [5, -np.inf, np.inf, 2, -2, 3]


def test_exp_and_pow_reach_both_ends_of_float32():
    g, x = Graph(), np.float32([-87.3, -20, 0, 1, 87.5, 88.7])
    grown = g.node("Exp", g.input("x", [6]))
    g.node("Concat", grown, g.node("Pow", grown, np.float32(0.999)), axis=0)
    exact = np.exp(np.float64([x, x * np.float32(0.999)])).ravel()
    assert np.allclose(result(g.model(), x), exact, rtol=1e-4, atol=0)


def normalised(x):
    return (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-12)


@pytest.mark.parametrize(
    ("kind", "inputs", "attributes", "reference", "scale"),
    [
        ("LayerNormalization", [np.ones(7, "f")], {"epsilon": 1e-12}, normalised, 3000),
        ("LayerNormalization", [np.ones(7, "f")], {"epsilon": 1e-12}, normalised, 1e-4),
        ("ReduceL2", [ints(3)], {"keepdims": 0}, lambda x: np.linalg.norm(x, axis=3), 3000),
        ("Gelu", [], {"approximate": "tanh"}, lambda x: np.maximum(x, 0), 3000),
    ],
)
def test_only_a_nodes_result_has_to_fit_fp16(kind, inputs, attributes, reference, scale):
    g, x = Graph(20), X * np.float32(scale)
    g.node(kind, g.input("x", X.shape), *inputs, **attributes)
    assert error_of(result(g.model(), x, precision="f16"), reference(x)) < 2e-3


def test_bytes_are_moved_before_they_are_cast():
    g, x = Graph(), np.arange(24, dtype=np.uint8).reshape(1, 2, 4, 3) * 11
    swapped = g.node("Gather", g.input("x", x.shape, np.uint8), ints(2, 1, 0), axis=3)
    g.node("Cast", g.node("Transpose", swapped, perm=[0, 3, 1, 2]), to=onnx.TensorProto.FLOAT)
    assert np.array_equal(result(g.model(), x), x[..., ::-1].transpose(0, 3, 1, 2))


def test_nodes_out_of_order_and_initializers_among_the_inputs():
    g = small_net()
    end = g.nodes[-1].output[0]
    g.nodes.reverse()
    g.input("c0", [9, 3, 1, 1])
    assert error_of(result(g.model(end)), small_result(X)) < 1e-5


def test_outputs_that_are_odd():
    g = Graph()
    y = g.node("Relu", g.input("x", X.shape))
    empty = g.node("Slice", y, ints(2), ints(2), ints(1))
    model = g.model("x", g.constant(noise(3)), g.node("Identity", y), empty)
    model.graph.output.add(name=y)  # with no type, as people add one to see a layer
    got = malicl.InferenceSession(model.SerializeToString()).run(None, {"x": X})
    expected = [X, noise(3), np.maximum(X, 0), X[:, :0], np.maximum(X, 0)]
    assert all(np.array_equal(a, b) for a, b in zip(got, expected))


def test_a_model_from_memory_does_not_look_for_data_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data = with_data_file(small_net(), tmp_path / "m.onnx").read_bytes()
    with pytest.raises(malicl.Error, match="load the model by its path, or name its folder"):
        malicl.InferenceSession(data)
