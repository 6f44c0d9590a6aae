"""ONNX's own tests of single operators, from Debian's libonnx-testdata.

As a script it writes their models for the fuzzer to start from: node_cases.py FOLDER
"""

import sys
from pathlib import Path

import numpy as np
from graphs import onnx

FOLDER = Path("/usr/share/libonnx-testdata/data/node")
FLOAT = onnx.TensorProto.FLOAT


def arrays_of(case, kind):
    paths = sorted((case / "test_data_set_0").glob(f"{kind}_*.pb"))
    return [onnx.numpy_helper.to_array(onnx.load_tensor(str(path))) for path in paths]


def with_constants(model, inputs, varying):
    """Returns the model's bytes and its feed. Only the first `varying` inputs stay inputs, and only
    those of real numbers. Other outputs are cast to float32, so that their operators run too."""
    copy, feed = onnx.ModelProto(), {}
    copy.CopyFrom(model)
    for i, (port, array) in enumerate(zip(model.graph.input, inputs)):
        if i < varying and array.dtype in (np.float32, np.float16):
            feed[port.name] = array
        else:
            copy.graph.initializer.append(onnx.numpy_helper.from_array(array, port.name))
            # NumPy has no bfloat16, and so those files call it uint16.
            copy.graph.initializer[-1].data_type = port.type.tensor_type.elem_type
    if copy.graph.node[0].op_type in ("LayerNormalization", "Dropout", "MaxPool"):
        del copy.graph.output[1:]  # those serve training, and would have every case refused
    for port in copy.graph.output:
        if port.type.tensor_type.elem_type not in (FLOAT, onnx.TensorProto.FLOAT16):
            cast = onnx.helper.make_node("Cast", [port.name], [port.name + "_real"], to=FLOAT)
            copy.graph.node.append(cast)
            port.name, port.type.tensor_type.elem_type = cast.output[0], FLOAT
    return copy.SerializeToString(), feed


def cases():
    """Yields the name, model, inputs and outputs of each case that has tensors alone."""
    for case in sorted(FOLDER.iterdir()):
        model = onnx.load(str(case / "model.onnx"))
        if all(p.type.HasField("tensor_type") for p in [*model.graph.input, *model.graph.output]):
            yield case.name, model, arrays_of(case, "input"), arrays_of(case, "output")


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name, model, inputs, _ in cases():
        for varying in (0, 1):
            (folder / f"{name}_{varying}.onnx").write_bytes(
                with_constants(model, inputs, varying)[0]
            )
