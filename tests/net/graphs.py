"""Builds ONNX models for the tests."""

import numpy as np
import pytest

onnx = pytest.importorskip("onnx", reason="install python3-onnx")
pytest.importorskip("onnx.numpy_helper")


def port(name, shape=None, dtype=np.float32):
    element = onnx.numpy_helper.from_array(np.zeros(0, dtype)).data_type
    return onnx.helper.make_tensor_value_info(name, element, shape)


def ints(*values):
    return np.array(values, np.int64)


def noise(*shape, seed=0, dtype=np.float32):
    return np.random.default_rng(seed).standard_normal(shape).astype(dtype)


class Graph:
    """Tensors are names. An array among a node's inputs becomes an initializer."""

    def __init__(self, opset=13):
        self.opset, self.inputs, self.nodes, self.constants = opset, [], [], []

    def input(self, name, shape, dtype=np.float32):
        self.inputs.append(port(name, shape, dtype))
        return name

    def constant(self, array, name=None):
        name = name or f"c{len(self.constants)}"
        self.constants.append(onnx.numpy_helper.from_array(np.asarray(array), name))
        return name

    def node(self, kind, *inputs, outputs=None, **attributes):
        """Returns the name of the first output."""
        names = [x if isinstance(x, str) else self.constant(x) for x in inputs]
        outputs = outputs or [f"t{len(self.nodes)}"]
        self.nodes.append(onnx.helper.make_node(kind, names, outputs, **attributes))
        return outputs[0]

    def model(self, *outputs, dtype=np.float32):
        """The default output is that of the last node."""
        ports = [port(name, dtype=dtype) for name in outputs or self.nodes[-1].output]
        graph = onnx.helper.make_graph(self.nodes, "test", self.inputs, ports, self.constants)
        opsets = [onnx.helper.make_opsetid("", self.opset)]
        return onnx.helper.make_model(graph, opset_imports=opsets, ir_version=8)

    def save(self, path, *outputs, **options):
        path.write_bytes(self.model(*outputs, **options).SerializeToString())
        return path


def small_net(shape=(1, 3, 5, 7), opset=13, dtype=np.float32):
    """Its reference is small_result."""
    g = Graph(opset)
    x = g.node("Conv", g.input("x", shape, dtype), noise(9, 3, 1, 1, dtype=dtype), name="stem")
    g.node("Flatten", g.node("GlobalAveragePool", g.node("Relu", x)))
    return g


def small_result(x):
    sums = np.einsum("nchw,oc->nohw", x, noise(9, 3, dtype=x.dtype), dtype=np.float64)
    return np.maximum(sums, 0).mean((2, 3)).astype(x.dtype)


def with_data_file(graph, path, **entries):
    """Saves the graph with its first initializer in weights.data. `entries` may say otherwise."""
    tensor = graph.constants[0]
    (path.parent / "weights.data").write_bytes(bytes(12) + tensor.raw_data)
    usual = {"location": "weights.data", "offset": "12", "length": str(len(tensor.raw_data))}
    for key, value in {**usual, **entries}.items():
        tensor.external_data.add(key=key, value=value)
    tensor.ClearField("raw_data")
    tensor.data_location = onnx.TensorProto.EXTERNAL
    return graph.save(path)


def error_of(got, expected):
    """The largest difference, as a share of the largest expected value."""
    assert got.shape == expected.shape and got.dtype == expected.dtype
    difference = np.abs(got.astype(np.float64) - expected)
    return difference.max(initial=0) / max(np.abs(expected).max(initial=0), 1e-30)
