"""Seeded random graphs. ONNX Runtime works out each node as it is drawn, and so every tensor has a
reference that no fusing has touched.

As a script it writes models for the fuzzer to start from: random_graphs.py FOLDER COUNT
"""

import math
import random
import sys
from pathlib import Path

import numpy as np
import pytest
from graphs import Graph, ints, onnx, port

ort = pytest.importorskip("onnxruntime", reason="install onnxruntime with pip")

OPSETS = [9, 10, 11, 12, 13, 14, 17, 18, 19, 20, 21, 23]
CHANNELS = [1, 2, 3, 4, 4, 5, 6, 7, 8, 8, 12, 16, 18]
LARGEST = 30  # value, so that one absolute tolerance suits every tensor


class Unfit(Exception):
    """The node that was drawn does not suit its operands."""


def need(condition):
    if not condition:
        raise Unfit


def reference_session(model):
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    return ort.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class RandomGraph(Graph):
    def __init__(self, seed):
        self.random, self.rng = random.Random(seed), np.random.default_rng(seed)
        self.pick, self.between = self.random.choice, self.random.randint
        super().__init__(self.pick(OPSETS))
        self.values = {}
        shape = [self.pick([1, 1, 2, 3]), self.pick(CHANNELS), *self.some(2, 1, 13)]
        for i in range(self.pick([1, 1, 2])):
            self.values[self.input(f"x{i}", shape)] = self.noise(*shape)
        self.feed = dict(self.values)
        for _ in range(self.between(3, 24)):
            recent = list(self.values)[-1 if self.chance(0.6) else -6 :]
            x = self.pick(recent if self.chance(0.9) else list(self.values))
            try:
                self.pick(MAKERS)(self, x, list(self.values[x].shape))
            except Unfit:
                continue
        read = {name for node in self.nodes for name in node.input}
        self.ends = [name for name in self.values if name not in read or self.chance(0.03)]

    def chance(self, share):
        return self.random.random() < share

    def some(self, count, low, high):
        return [self.between(low, high) for _ in range(count)]

    def noise(self, *shape, scale=1):
        return np.asarray(self.rng.standard_normal(shape) * scale, np.float32)

    def positive(self, *shape):
        return np.asarray(self.rng.uniform(0.5, 1.5, shape), np.float32)

    def axis(self, shape):
        need(shape)
        return self.between(-len(shape) if self.opset >= 11 else 0, len(shape) - 1)

    def like(self, fits):
        """An earlier tensor whose shape passes a test."""
        found = [name for name, value in self.values.items() if fits(list(value.shape))]
        need(found)
        return self.pick(found)

    def add(self, kind, *inputs, count=1, since=99, late=None, **attributes):
        """Adds a node. Those in `late` are attributes before the opset `since`, and then inputs."""
        if self.opset >= since:
            inputs += tuple(np.asarray(v, "f" if type(v) is float else "q") for v in late.values())
        else:
            attributes.update(late or {})
        names = [f"t{len(self.values) + i}" for i in range(count)]
        feed = {x: self.values[x] for x in inputs if isinstance(x, str) and x}
        alone = Graph(self.opset)
        alone.inputs = [port(name) for name in feed]
        alone.node(kind, *inputs, outputs=names, **attributes)
        try:
            results = reference_session(alone.model().SerializeToString()).run(None, feed)
        except Exception as error:  # its exceptions have no other common base
            raise Unfit from error
        need(all(0 < y.size < 20000 and y.ndim <= 6 and abs(y).max() < LARGEST for y in results))
        self.values.update(zip(names, results))
        return self.node(kind, *inputs, outputs=names, **attributes)


def window(g, count, dilates=True):
    """The attributes that convolutions and pools share."""
    sides = g.some(count, 1, 4) if g.chance(0.4) else [g.pick([1, 1, 3, 3, 5])] * count
    found = {"kernel_shape": sides, "strides": g.some(count, 1, g.pick([1, 1, 2, 3]))}
    if g.chance(0.15) and all(k >= s for k, s in zip(sides, found["strides"])):
        return {**found, "auto_pad": g.pick(["SAME_UPPER", "SAME_LOWER", "VALID"])}
    if dilates and g.chance(0.2):
        found["dilations"] = g.some(count, 1, 2)
    even = g.chance(0.6)
    return {**found, "pads": [k // 2 if even else g.between(0, k - 1) for k in sides * 2]}


def conv(g, x, shape):
    need(len(shape) in (3, 4) and shape[1] <= 64)
    if len(shape) == 4 and g.chance(0.15):
        x = g.add("Pad", x, since=11, late={"pads": [0, 0, *g.some(2, 0, 2)] * 2})
    divisors = [n for n in range(1, shape[1] + 1) if shape[1] % n == 0]
    groups = g.pick([1, 1, 1, shape[1], g.pick(divisors)])
    depth, attributes = shape[1] // groups, window(g, len(shape) - 2)
    each = depth if g.chance(0.5) else g.pick(CHANNELS) if groups == 1 else g.between(1, 3)
    sides, kind = attributes["kernel_shape"], "ConvTranspose" if g.chance(0.15) else "Conv"
    first = [each * groups, depth] if kind == "Conv" else [shape[1], each]
    if kind != "Conv" and "pads" in attributes:
        attributes["output_padding"] = [g.between(0, s - 1) for s in attributes["strides"]]
    weights = g.noise(*first, *sides, scale=(depth * math.prod(sides)) ** -0.5)
    bias = [g.noise(each * groups)] * g.between(0, 1)
    add_followers(g, g.add(kind, x, weights, *bias, group=groups, **attributes))


def add_followers(g, x):
    """Adds what may fuse into a layer."""
    while g.chance(0.65):
        follower = g.pick([activation, activation, batch_norm, by_constant, residual, residual])
        x = follower(g, x, list(g.values[x].shape))


def product(g, x, shape):
    need(shape and shape[-1] <= 300)
    columns, scale = g.pick(CHANNELS), shape[-1] ** -0.5
    if len(shape) == 2 and g.chance(0.6):
        across, down = g.between(0, 1), g.between(0, 1)
        weights = g.noise(*[shape[1 - across], columns][:: 1 - 2 * down], scale=scale)
        bias = g.noise(*g.pick([[columns], [1, columns], [], [shape[across], 1]]))
        factors = {"alpha": g.pick([1.0, 0.5]), "beta": g.pick([1.0, -2.0])}
        y = g.add("Gemm", x, weights, bias, transA=across, transB=down, **factors)
    elif g.chance(0.5):
        y = g.add("MatMul", x, g.noise(shape[-1], *[columns] * g.chance(0.9), scale=scale))
    elif len(shape) > 1 and g.chance(0.3):
        y = g.add("MatMul", g.noise(columns, shape[-2], scale=shape[-2] ** -0.5), x)
    else:
        need(len(shape) > 1)
        order = [*range(len(shape) - 2), len(shape) - 1, len(shape) - 2]
        other = g.add("Transpose", g.like(shape.__eq__), perm=order)
        y = g.add("MatMul", g.add("Mul", x, np.float32(scale)), other)
    add_followers(g, y)


def activation(g, x, shape):
    three, six = np.float32(3), np.float32(6)

    def clip(x, low, high):
        return g.add("Clip", x, since=11, late={"min": low, "max": high})

    def relu6():
        return clip(g.add("Add", x, three), 0.0, 6.0)

    plain = ["Relu", "Relu", "Sigmoid", "Tanh", "HardSwish", "Softplus", "Mish", "Elu", "Erf"]
    return g.pick(
        [
            lambda: g.add(g.pick(plain), x),
            lambda: g.add(g.pick([*plain, "Abs", "Neg", "Identity", "Dropout"]), x),
            lambda: clip(x, *g.pick([(0.0, 6.0), (-0.5, 0.7), (0.0, 0.0)])),
            lambda: g.add(g.pick(["LeakyRelu", "HardSigmoid"]), x, alpha=g.pick([0.0, 0.3, -1.0])),
            lambda: g.add("Gelu", x, approximate=g.pick(["none", "tanh"])),
            lambda: g.add("Mul", *g.random.sample([x, g.add("Sigmoid", x)], 2)),
            lambda: g.add("Mul", x, g.add("HardSigmoid", x, alpha=g.pick([1 / 6, 0.2]))),
            lambda: g.add("Div", g.add("Mul", x, relu6()) if g.chance(0.5) else relu6(), six),
            lambda: g.add(g.pick(["Sqrt", "Log", "Reciprocal"]), clip(x, 0.3, 9.0)),
            lambda: g.add("Pow", clip(x, 0.3, 2.0), np.float32(g.pick([2, 3, -0.5]))),
            lambda: g.add("Exp", clip(x, -9.0, 1.0)),
        ]
    )()


def by_constant(g, x, shape):
    keeps = g.pick([lambda i: i == 1, lambda i: i == len(shape) - 1, lambda i: g.chance(0.5)])
    sizes = [size if keeps(i) else 1 for i, size in enumerate(shape)]
    constant = g.positive(*sizes[g.pick([0, 1, 1, len(shape)]) :])
    kind = g.pick(["Add", "Sub", "Mul", "Div", "PRelu", "Max", "Min"])
    swaps = kind not in ("Div", "PRelu") and g.chance(0.3)
    return g.add(kind, *([constant, x] if swaps else [x, constant]))


def residual(g, x, shape):
    return g.add("Add", *g.random.sample([x, g.like(shape.__eq__)], 2))


def combine(g, x, shape):
    def broadcasts(other):
        return all(a == b or 1 in (a, b) for a, b in zip(shape[::-1], other[::-1]))

    kind = g.pick(["Add", "Sub", "Mul", "Mul", "Max", "Min", "Sum", "Mean"])
    count = g.between(0, 2) if kind in ("Max", "Sum", "Mean") else 1
    g.add(kind, x, *(g.like(broadcasts) for _ in range(count)))


def batch_norm(g, x, shape):
    need(len(shape) > 1)
    size = shape[1]
    return g.add("BatchNormalization", x, *(f(size) for f in [g.noise] * 3 + [g.positive]))


def normalize(g, x, shape):
    axis = g.axis(shape)
    if g.chance(0.4):
        g.add(g.pick(["Softmax", "LogSoftmax"]), x, axis=axis)
    elif len(shape) > 2 and g.chance(0.5):
        g.add("InstanceNormalization", x, g.positive(shape[1]), g.noise(shape[1]), epsilon=0.1)
    else:
        numbers = [g.positive(*shape[axis:]) for _ in range(g.between(1, 2))]
        g.add("LayerNormalization", x, *numbers, axis=axis, epsilon=0.1)


def reduce(g, x, shape):
    if len(shape) > 2 and g.chance(0.4):
        pooled = g.add(g.pick(["GlobalAveragePool", "GlobalMaxPool"]), x)
        return g.add("Flatten", pooled) if g.chance(0.5) else g.add("Mul", x, pooled)
    kind = "Reduce" + g.pick(["Mean", "Mean", "Sum", "Max", "Min", "L1", "L2", "SumSquare"])
    axes = {"axes": sorted({g.axis(shape) % len(shape) for _ in range(g.between(1, 3))})}
    since = 13 if kind == "ReduceSum" else 18
    return g.add(kind, x, keepdims=g.between(0, 1), since=since, late=axes)


def pool(g, x, shape):
    need(2 < len(shape) < 6)
    kind = g.pick(["MaxPool", "AveragePool"])
    attributes = window(g, len(shape) - 2, dilates=False)
    need(all(k <= size for k, size in zip(attributes["kernel_shape"], shape[2:])))
    if g.opset >= 10 and "pads" in attributes:
        attributes["ceil_mode"] = g.between(0, 1)
    if kind == "AveragePool" and (g.opset >= 19 or not attributes.get("ceil_mode")):
        attributes["count_include_pad"] = g.between(0, 1)
    g.add(kind, x, **attributes)


def pad(g, x, shape):
    need(shape)
    mode = g.pick(["constant", "constant", "reflect", "edge", "wrap"][: 4 + (g.opset >= 19)])
    pads = [g.between(0, min(2, size - 1)) * g.chance(0.4) for size in shape * 2]
    g.add("Pad", x, mode=mode, since=11, late={"pads": pads, "value": g.pick([0.0, 1.5])})


def resize(g, x, shape):
    need(len(shape) == 4)
    scales = np.float32([1, 1, *(g.pick([2, 2, 3, 1.5, 1, 0.6]) for _ in range(2))])
    mode = g.pick(["nearest", "linear"])
    if g.opset < 11:
        return g.add("Resize" if g.opset == 10 else "Upsample", x, scales, mode=mode)
    places = ["half_pixel", "pytorch_half_pixel", "asymmetric"]
    inputs = [np.float32([]), scales]
    if g.chance(0.5):
        inputs = [np.float32([]), np.float32([]), ints(*shape[:2], *g.some(2, 1, 15))]
        places.append("align_corners")
    need(len(inputs) == 3 or (np.floor(scales * shape) != shape).any())
    attributes = {
        "mode": g.pick([mode, mode, "cubic"]),
        "coordinate_transformation_mode": g.pick(places),
        "nearest_mode": g.pick(["floor", "floor", "ceil", "round_prefer_floor"]),
    }
    return g.add("Resize", x, *inputs, **attributes)


def concat(g, x, shape):
    axis = (1 if len(shape) > 1 and g.chance(0.6) else g.axis(shape)) % len(shape)

    def joins(other):
        return len(other) == len(shape) and np.array_equal(*np.delete([other, shape], axis, 1))

    parts = [x, *(g.like(joins) for _ in range(g.between(1, 3)))]
    if g.chance(0.1):
        parts.append(g.noise(*shape))
    if g.chance(0.5):
        g.random.shuffle(parts)
    g.add("Concat", *parts, axis=axis)


def split(g, x, shape):
    axis = 1 if len(shape) > 1 and g.chance(0.6) else g.axis(shape)
    need(shape[axis] > 1)
    first = g.pick([shape[axis] // 2, g.between(1, shape[axis] - 1)])
    g.add("Split", x, axis=axis, count=2, since=13, late={"split": [first, shape[axis] - first]})
    if g.chance(0.4):  # as YOLO does
        parts = list(g.values)[-2:]
        g.add("Concat", *parts, g.add("Relu", parts[1]), axis=axis)


def cut(g, x, shape):
    axis = g.axis(shape)
    size = shape[axis]
    if g.chance(0.3):
        return g.add("Gather", x, g.rng.integers(0, size, g.pick([(), 1, 3, (2, 2)])), axis=axis)
    start, end = g.between(-size, size - 1), g.pick([2**63 - 1, size, g.between(-size, size)])
    late = {"starts": [start], "ends": [end], "axes": [axis]}
    if g.opset >= 10:
        late["steps"] = [g.pick([1, 1, 2, 3, -1, -2])]
        late["ends"] = [end if late["steps"][0] > 0 else g.pick([-size - 1, 0])]
    return g.add("Slice", x, since=10, late=late)


def reshape(g, x, shape):
    sizes, left = [], math.prod(shape)
    for _ in range(g.pick([0, 1, 2, 3, 3, 3, 4, 5])):
        divisors = [n for n in range(1, min(left, 40) + 1) if left % n == 0]
        kept = shape[len(sizes) :][:1]
        sizes.append(
            kept[0] if kept and kept[0] in divisors and g.chance(0.6) else g.pick(divisors)
        )
        left //= sizes[-1]
    g.add("Reshape", x, ints(*sizes, g.pick([left, -1])))


def shuffle(g, x, shape):
    need(len(shape) == 4 and shape[1] % 2 == 0)
    halves = g.add("Reshape", x, ints(0, 2, -1, *shape[2:]))
    g.add("Reshape", g.add("Transpose", halves, perm=[0, 2, 1, 3, 4]), ints(*shape))


def move(g, x, shape):
    rank = len(shape)
    need(rank)
    order = g.pick([g.random.sample(range(rank), rank), [0, 2, 3, 1], [0, 3, 1, 2]])
    modes = {"mode": g.pick(["DCR", "CRD"])} if g.opset >= 11 else {}
    g.pick(
        [
            lambda: g.add("Transpose", x, perm=order),
            lambda: g.add("Transpose", x, perm=g.random.sample(range(rank), rank)),
            lambda: g.add("DepthToSpace", x, blocksize=2, **modes),
            lambda: g.add("SpaceToDepth", x, blocksize=2),
            lambda: g.add("Tile", x, ints(*(g.pick([1, 1, 2]) for _ in shape))),
            lambda: g.add("Expand", x, ints(*(n if n > 1 else g.between(1, 4) for n in shape))),
            lambda: g.add("Flatten", x, axis=g.axis(shape)),
            lambda: g.add("Squeeze", x, since=13, late={"axes": [g.axis(shape)]}),
            lambda: g.add("Unsqueeze", x, since=13, late={"axes": [g.axis(shape)]}),
            lambda: g.add("Cast", x, to=onnx.TensorProto.FLOAT),
        ]
    )()


MAKERS = [conv] * 8 + [concat, move] * 3 + [product, activation, combine, split, cut, pool] * 2
MAKERS += [by_constant, residual, batch_norm, normalize, reduce, pad, resize, reshape, shuffle]

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for seed in range(int(sys.argv[2])):
        drawn = RandomGraph(seed)
        drawn.save(folder / f"random_{seed}.onnx", *drawn.ends)
