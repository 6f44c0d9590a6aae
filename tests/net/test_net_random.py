"""Seeded random graphs beside ONNX Runtime. MALICL_TEST_SEEDS=FIRST,END tries other seeds."""

import os

import malicl
import numpy as np
import pytest
from random_graphs import RandomGraph

SEEDS = range(*map(int, os.environ.get("MALICL_TEST_SEEDS", "0,120").split(",")))
TOLERANCES = {"f32": 1e-4, "f16": 4e-2}


def check(graph, names, precision):
    session = malicl.InferenceSession(graph.model(*names).SerializeToString(), precision=precision)
    if precision == "f32":  # leaves NaN in the memory between tensors, which no run may read
        session.run(None, {name: x * np.nan for name, x in graph.feed.items()})
    for name, got in zip(names, session.run(None, graph.feed)):
        expected = graph.values[name]
        assert got.shape == expected.shape, name
        limit = TOLERANCES[precision] * max(np.abs(expected).max(), 1)
        assert np.abs(got - expected).max() <= limit, f"{name} in {precision}"


@pytest.mark.parametrize("seed", SEEDS)
def test_a_graph_matches_with_and_without_fusing(seed):
    graph = RandomGraph(seed)
    check(graph, list(graph.values), "f32")  # an output is never fused away
    check(graph, graph.ends, "f32")
    check(graph, graph.ends, "f16")
