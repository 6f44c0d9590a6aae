"""InferenceSession, beside NumPy."""

import malicl
import numpy as np
import pytest
from small_models import assert_features, features, model, noise

X = noise(2, 3, 7, 9)


def test_ports_are_as_the_model_declares(session):
    assert session.get_inputs() == [("images", "tensor(float)", ["batch", 3, "height", "width"])]
    assert session.get_outputs()[0].shape == ["batch", 5, None, None]
    assert [port.name for port in session.get_outputs()] == ["maps", "means"]


def test_fixed_inputs_fix_the_outputs(model_path):
    own = malicl.InferenceSession(features("2, 3, 7, 9"))
    assert [port.shape for port in own.get_outputs()] == [[2, 5, 7, 9], [2, 5, 1, 1]]


def test_any_array_works(session, form):
    assert_features(session.run(None, {"images": form(X)}), X)


def test_lists_and_broadcast_arrays_work(session):
    assert_features(session.run(None, {"images": X.tolist()}), X)
    repeated = np.broadcast_to(X[:1], X.shape)
    assert_features(session.run(None, {"images": repeated}), repeated)


def test_outputs_come_in_the_order_asked(session):
    means, maps, again = session.run(["means", "maps", "means"], {"images": X})
    assert_features([maps, means], X)
    assert_features([maps, again], X)
    assert_features(session.run([], {"images": X}), X)


def test_results_outlive_later_runs_and_sizes_and_the_session(model_path):
    own = malicl.InferenceSession(model_path.read_bytes())
    inputs = [
        noise(1, 3, 7, width, seed=i) for i, width in enumerate([9, 9, 10, 11, 12, 13, 14, 9])
    ]
    results = [own.run(None, {"images": x}) for x in inputs]
    del own
    for got, x in zip(results, inputs):
        assert_features(got, x)


def test_the_habits_of_onnx_runtime_are_accepted(model_path):
    malicl.set_default_logger_severity(3)
    assert malicl.get_device() == "GPU"
    options = malicl.SessionOptions()
    options.intra_op_num_threads = 4
    options.graph_optimization_level = malicl.GraphOptimizationLevel.ORT_ENABLE_ALL
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    own = malicl.InferenceSession(model_path, options, providers=["CUDAExecutionProvider"])
    assert own.get_providers() == malicl.get_available_providers()
    assert_features(own.run(None, {"images": X}, run_options=malicl.RunOptions()), X)


@pytest.mark.parametrize("make", [np.empty, malicl.empty])
def test_out_is_filled_each_time(session, make):
    x, maps = make(X.shape, np.float32), make((2, 5, 7, 9), np.float32)
    for seed in range(3):
        x[...] = noise(*X.shape, seed=seed)
        got = session.run(None, {"images": x}, out={"maps": maps})
        assert got[0] is maps
        assert_features(got, noise(*X.shape, seed=seed))


@pytest.mark.parametrize(
    "out",
    [
        np.empty((2, 5, 1), np.float32),
        np.empty((2, 5, 1, 1)),
        np.empty((2, 5, 1, 1), ">f4"),
        np.empty((2, 5, 1, 1), np.float32, order="F"),
        np.frombuffer(bytes(40), np.float32).reshape(2, 5, 1, 1),
        [],
    ],
)
def test_an_unfit_out_is_refused(session, out):
    with pytest.raises(ValueError, match=r"float32 with the shape \(2, 5, 1, 1\)"):
        session.run(None, {"images": X}, out={"means": out})


def test_inputs_of_each_type(model_path):
    own = malicl.InferenceSession(
        model("""(uint8[n] a, float16[n] b, float[1] c) => (float[n] y) {
            wide_a = Cast<to = 1>(a)  wide_b = Cast<to = 1>(b)
            sum = Add(wide_a, wide_b)  y = Add(sum, c) }""")
    )
    assert [port.type for port in own.get_inputs()][:2] == ["tensor(uint8)", "tensor(float16)"]
    for count in (5, 0):
        a, b, c = noise(count, dtype="u1"), noise(count, dtype="f2"), np.ones(1, np.float32)
        (y,) = own.run(None, {"c": c, "b": b.astype(">f2"), "a": a})
        np.testing.assert_allclose(y, a + b.astype(np.float32) + c, rtol=1e-6)


@pytest.mark.parametrize(
    ("names", "feed", "error", "words"),
    [
        (None, {}, ValueError, r"inputs are \['images'\], not \[\]"),
        (None, {"images": X, "more": X}, ValueError, "more"),
        (["mean"], {"images": X}, ValueError, "no 'mean'"),
        (None, {"images": X.astype(float)}, TypeError, "takes float32, not float64"),
        (None, {"images": X.astype(object)}, TypeError, "not object"),
        (None, {"images": None}, TypeError, "not object"),
        (None, {"images": X[0]}, ValueError, "images"),
        (None, {"images": X[:, :2]}, ValueError, "images"),
        (None, {"images": X[0, 0, 0, 0]}, ValueError, "images"),
        (None, {"images": X[None, None, None]}, ValueError, "has 7 axes"),
        (
            None,
            {"images": np.broadcast_to(X[:1, :, :1, :1], (1, 3, 2**28, 2**28))},
            malicl.Error,
            "images",
        ),
    ],
)
def test_a_bad_run_is_refused_and_harms_nothing(session, names, feed, error, words):
    with pytest.raises(error, match=words):
        session.run(names, feed)
    assert_features(session.run(None, {"images": X}), X)


def test_fp16_is_near_and_names_an_overflow(model_path):
    own = malicl.InferenceSession(model_path, precision="f16")
    with pytest.raises(malicl.Error, match="overflowed in fp16"):
        own.run(None, {"images": X * 1e5})
    got = own.run(None, {"images": X})
    assert_features(got, X, 1e-2)
    assert (got[0] == got[0].astype(np.float16)).all()


def test_a_scalar_does_not_stand_for_a_whole_input(model_path):
    with pytest.raises(ValueError, match="is a scalar"):
        malicl.InferenceSession(features("2, 3, 7, 9")).run(None, {"images": np.float32(1)})


@pytest.mark.parametrize(
    ("source", "options", "error", "words"),
    [
        ("no such.onnx", {}, malicl.Error, "no such.onnx"),
        ("a\0b", {}, ValueError, "null character"),
        (b"", {}, malicl.Error, "model"),
        (b"\xff" * 99, {}, malicl.Error, "model"),
        (None, {}, TypeError, "NoneType"),
        ("any", {"precision": "int8"}, ValueError, "'f16'"),
        ("any", {"device": "voodoo"}, malicl.Error, "voodoo"),
    ],
)
def test_a_bad_session_is_refused(source, options, error, words):
    with pytest.raises(error, match=words):
        malicl.InferenceSession(source, **options)


def test_a_device_can_be_named_in_each_way(model_path):
    device = malicl.devices()[0]
    assert device.name in device.description and device.compute_units > 0
    sessions = [malicl.InferenceSession(model_path, device=d) for d in (device, 0, device.name)]
    assert len({id(each._net.runtime) for each in sessions}) == 1
