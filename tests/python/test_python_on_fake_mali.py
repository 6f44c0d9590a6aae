"""What the driver sees: copies and leaks."""

import json

import fake_mali
import pytest


@pytest.fixture
def seen(script, tmp_path):
    def run(profile, code):
        script(code, **fake_mali.environment(profile, report=tmp_path / "report.json"))
        report = json.loads((tmp_path / "report.json").read_text())
        assert report["misuses"] == report["open_maps"] == 0
        return report

    return run


RUNS = """
    session = malicl.InferenceSession(path)
    x, maps, means = ({}.empty(s, "f4") for s in [x.shape, (1, 5, 7, 9), (1, 5, 1, 1)])
    for seed in range({}):
        x[...] = noise(*x.shape, seed=seed)
        assert_features(session.run(None, dict(images=x), out=dict(maps=maps, means=means)), x)
"""


def test_a_plain_array_is_copied_once_and_a_mapped_one_never(seen):
    plain, mapped, setup = (
        seen("g610", RUNS.format(*how))["copied_bytes"]
        for how in [("np", 3), ("malicl", 3), ("malicl", 1)]
    )
    assert mapped == setup
    assert plain - setup == 3 * 4 * (3 * 63 + 5 * 63 + 5)


def test_mapped_arrays_are_right_where_the_driver_keeps_a_copy(seen):
    assert seen("mesa", RUNS.format("malicl", 3))["imports"] == 0


def test_objects_free_their_memory_with_no_help_from_the_collector(seen):
    code = """
        import gc, itertools
        gc.disable()
        for order in itertools.permutations(range(3)):
            things = [malicl.InferenceSession(path), malicl.empty(x.shape)]
            things[1][...] = x
            things.append(things[0].run(None, {"images": things[1]}))
            for width in range(3, 9):
                things[0].run(None, {"images": x[..., :width]})
            for i in order:
                things[i] = None
        import ctypes
        ctypes.CDLL(None).exit(0)  # before the interpreter clears anything up
    """
    assert seen("g610", code)["live_objects"] == 2  # the context and the queue
