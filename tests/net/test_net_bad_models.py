"""Each bad model gets exit status 1 from `malicl run`, and a message that names the cause."""

import graphlib
import os
import re

import numpy as np
import pytest
from graphs import Graph, ints, noise, onnx, small_net, with_data_file
from programs import SOURCE, run

POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:0123\nsize 46748573\n"


def refusal(path):
    message = run("tools/malicl", "run", path, status=1, errors="replace").stderr
    assert str(path) in message and message.count("\n") == 1
    return message


def head(number, size):
    """The start of a protobuf field of bytes. It takes six bytes, whatever the size."""
    length = (size >> shift & 127 | 128 * (shift < 28) for shift in range(0, 35, 7))
    return bytes([number << 3 | 2, *length])


def field(number, data):
    return head(number, len(data)) + data


WHOLE = small_net().model().SerializeToString()


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "it is empty"),
        (WHOLE[: len(WHOLE) // 2], "cut short"),
        (WHOLE[:-6], "no opset"),
        (POINTER, "git lfs pull"),
        (b"<!DOCTYPE html><title>Not found</title>", "not an ONNX model"),
        (field(7, b"\x0a\x00" * 3000000), "limit of 32768 nodes"),
    ],
    ids=["empty", "cut", "cut_between_fields", "pointer", "page", "empty_nodes"],
)
def test_a_damaged_file(tmp_path, data, words):
    (tmp_path / "m.onnx").write_bytes(data)
    assert words in refusal(tmp_path / "m.onnx")


def test_a_path_that_holds_no_model(tmp_path):
    assert "No such file" in refusal(tmp_path / "absent.onnx")
    assert "directory" in refusal(tmp_path)
    (tmp_path / "huge.onnx").touch()
    os.truncate(tmp_path / "huge.onnx", 2**31)
    assert "limit of 2147483647 bytes" in refusal(tmp_path / "huge.onnx")


def test_deeply_nested_graphs_are_never_parsed(tmp_path):
    """Graph holds Node, which holds Attribute, which holds Graph: 60,000 messages deep."""
    heads, size = [], 0
    for number in [6, 5, 1] * 20000:
        heads.append(head(number, size))
        size += 6
    inner = b"".join(reversed(heads))
    node = field(1, b"x") + field(2, b"y") + field(4, b"If") + field(5, field(6, inner))
    g = Graph()
    g.input("x", [1])
    model = g.model("y")
    graph = model.graph.SerializeToString() + field(1, node)
    model.ClearField("graph")
    (tmp_path / "m.onnx").write_bytes(model.SerializeToString() + field(7, graph))
    assert refusal(tmp_path / "m.onnx").endswith("does not support: If\n")


@pytest.mark.parametrize("folder", ["routines/net/proto", "tools/capture/proto"])
def test_no_message_of_a_schema_can_hold_itself(folder):
    """That is what bounds the parser's depth."""
    text = re.sub("//.*", "", "".join(path.read_text() for path in (SOURCE / folder).iterdir()))
    bodies = dict(re.findall(r"^message (\w+) \{(.*?)^\}", text, re.M | re.S))
    assert len(bodies) == text.count("message ") > 10
    holds = {name: set(re.findall(r"\w+", body)) & set(bodies) for name, body in bodies.items()}
    graphlib.TopologicalSorter(holds).prepare()


def cycle(g, x):
    g.node("Relu", g.node("Add", x, "loop"), outputs=["loop"])


def twice(g, x):
    g.node("Relu", g.node("Relu", x, outputs=["same"]), outputs=["same"])


def short_weights(g, x):
    g.node("Add", x, g.constant(noise(8), "bias"))
    g.constants[0].raw_data = bytes(31)


def repeated_attributes(g, x):
    g.node("Softmax", x)
    g.nodes[0].attribute.extend([onnx.helper.make_attribute("axis", 1)] * 1000)


def long_chain(g, x):
    for _ in range(32769):
        x = g.node("Relu", x)


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (cycle, "a cycle through the tensor"),
        (twice, 'two tensors have the name "same"'),
        (short_weights, '"bias" of the shape 8 needs 32 bytes, but has 31'),
        (repeated_attributes, "it repeats its attributes"),
        (long_chain, "limit of 32768 nodes"),
        (lambda g, x: g.node("Add", x, "ghost"), '"ghost" is used, but nothing makes it'),
        (lambda g, x: g.node("Conv", x, name="stem"), '"stem": its input 1 is missing'),
        (lambda g, x: g.node("Conv", x, noise(4, 5, 3, 3)), "its weights take 5 channels"),
        (lambda g, x: g.node("Add", x, noise(7)), "1x3x8x8 and 7 do not broadcast"),
        (lambda g, x: g.node("Reshape", x, ints(*[1] * 6, -1)), "limit of 6 axes"),
        (lambda g, x: g.node("Expand", x, ints(2**30, 3, 8, 8)), "limit of 2147483647 elements"),
        (lambda g, x: g.node("ConstantOfShape", ints(2**30)), "limit of 268435456 elements"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_graph(tmp_path, build, words):
    g = Graph()
    build(g, g.input("x", [1, 3, 8, 8]))
    assert words in refusal(g.save(tmp_path / "m.onnx"))


def test_one_message_lists_all_that_is_lacking(tmp_path):
    g = Graph(17)
    x = g.input("x", [1, 3, 8, 8])
    ends = [
        g.node("Tan", g.node("Tan", x)),
        g.node("FusedConv", x, domain="com.microsoft"),
        g.node("Relu", x, colour=1),
        g.node("Resize", x, "", noise(4), coordinate_transformation_mode="tf_crop_and_resize"),
        g.node("Conv", x, x),
        g.node("Conv", x, noise(1, 3, 1, 1, 1)),
        g.node("Cast", x, to=onnx.TensorProto.INT32),
        g.node("Add", x, np.zeros(1, np.uint64)),
        g.node("MaxPool", x, outputs=["pooled", "places"], kernel_shape=[2, 2]),
        "places",
        g.input("tokens", [1], np.int64),
    ]
    g.node("Cosh", x)  # no output needs this one
    message = refusal(g.save(tmp_path / "m.onnx", *ends))
    assert message.partition("does not support: ")[2].strip().split("; ") == [
        "Tan",
        "com.microsoft.FusedConv",
        "Relu with the attribute colour",
        "Resize with coordinate_transformation_mode=tf_crop_and_resize",
        "Conv whose input 1 is not a constant",
        "Conv along more than two axes",
        "Cast of a computed tensor to ONNX's type 6",
        "constants of ONNX's type 13",
        "MaxPool with more than one output",
        'the type of the input "tokens", which is not float32, float16 or uint8',
    ]


@pytest.mark.parametrize("count", [300, 3000])
def test_a_long_list_is_whole_or_says_that_it_is_not(tmp_path, count):
    g = Graph()
    x = g.input("x", [1])
    for i in range(count):
        x = g.node(f"StrangeOperator{i}", x)
    message = refusal(g.save(tmp_path / "m.onnx"))
    assert message.endswith("Operator299\n" if count == 300 else "than one message can hold\n")


@pytest.mark.parametrize("kind", ["DequantizeLinear", "QLinearConv", "MatMulInteger"])
def test_a_quantised_model(tmp_path, kind):
    g = Graph()
    g.node("Relu", g.node(kind, g.input("x", [4], np.uint8), np.float32(1)))
    message = refusal(g.save(tmp_path / "m.onnx"))
    assert "quantised" in message and kind in message


def test_a_name_in_a_message_stays_text(tmp_path):
    g = Graph()
    g.node("Add", g.input("x", [1]), '%n%s\x1b[2J\n"')
    assert '"%n%s?[2J?""' in refusal(g.save(tmp_path / "m.onnx"))


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        ({"location": "absent.data"}, "absent.data, the data file of"),
        ({"location": "pointer.data"}, "is cut short, or is a Git LFS pointer"),
        ({"offset": "4000"}, "is cut short"),
        ({"offset": "-4"}, 'the offset or length "-4"'),
        ({"length": "4"}, "but its length is 4"),
        ({"location": "pipe.data"}, "not a regular file"),
        ({"location": "../outside.data"}, "outside the model's folder"),
        ({"location": "sub/../../outside.data"}, "outside the model's folder"),
        ({"location": "../models2/near.data"}, "outside the model's folder"),
        ({"location": "link.data"}, "outside the model's folder"),
        ({"location": "near.data"}, "outside the model's folder"),
        ({"location": None}, "outside the model's folder"),
    ],
    ids=str,
)
def test_a_bad_data_file(tmp_path, entries, words):
    folder, outside = tmp_path / "models", tmp_path / "outside.data"
    (folder / "sub").mkdir(parents=True)
    (tmp_path / "models2").mkdir()
    for path in (outside, tmp_path / "models2/near.data"):
        path.write_bytes(bytes(9999))
    (folder / "pointer.data").write_bytes(POINTER)
    (folder / "link.data").symlink_to(outside)
    (folder / "near.data").symlink_to(tmp_path / "models2/near.data")
    os.mkfifo(folder / "pipe.data")
    entries = {key: value or str(outside) for key, value in entries.items()}
    message = refusal(with_data_file(small_net(), folder / "m.onnx", **entries))
    assert words in message and '"c0"' in message
