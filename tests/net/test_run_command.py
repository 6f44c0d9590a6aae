"""`malicl run`, as its users run it."""

import numpy as np
import pytest
from graphs import Graph, error_of, noise, small_net, small_result, with_data_file
from programs import run, run_json

X = noise(1, 3, 5, 7, seed=1)


@pytest.fixture(autouse=True)
def in_a_folder_with_a_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    small_net().save(tmp_path / "m.onnx")
    small_net(["batch", 3, "height", "width"]).save(tmp_path / "open.onnx")
    np.save("x.npy", X)
    (tmp_path / "want").mkdir()
    np.save("want/0.npy", small_result(X))


def report(*arguments, **options):
    return run_json("tools/malicl", "run", *arguments, "--repeat", 1, **options)


def message(*arguments, status):
    return run("tools/malicl", "run", *arguments, status=status).stderr


def test_the_report_and_the_saved_outputs():
    found = report("m.onnx", "--input", "x.npy", "-o", "new/out", "--layers")
    assert found["outputs"] == [{"name": "t3", "shape": [1, 9], "type": "f32"}]
    assert found["device"] and found["load_ms"] > 0 and found["run_ms"] > 0
    assert found["device_bytes"] > X.nbytes and "verified" not in found
    assert len(found["layers"]) == found["launches"]
    stem = [layer for layer in found["layers"] if layer["name"] == "stem"][-1]
    assert stem["shape"] == [1, 9, 5, 7] and stem["kernel"] and stem["ms"] > 0 < stem["gflops"]
    assert error_of(np.load("new/out/0.npy"), small_result(X)) < 1e-5
    assert report("m.onnx")["programs_compiled"] == 0


def test_noise_is_the_same_in_every_run():
    report("m.onnx", "-o", "first")
    assert report("m.onnx", "--expect", "first")["largest_error"] == 0
    assert report("m.onnx", "--expect", "want", status=1)["verified"] is False


@pytest.mark.parametrize("flags", [[], ["--type", "f16"], ["--type", "f16", "--half-sums"]])
def test_expect_passes_a_right_result(flags):
    found = report("m.onnx", "--input", "x=x.npy", "--expect", "want", *flags)
    assert found["verified"] and found["type"] == ("f16" if flags else "f32")


@pytest.mark.parametrize(
    ("name", "array", "words"),
    [
        ("0", small_result(X) * 1.002, "past the tolerance"),
        ("0", small_result(X) * np.nan, "past the tolerance"),
        ("0", small_result(X)[0], "is 1x9, but want/0.npy is 9"),
        ("1", X, "no output for want/1.npy"),
    ],
)
def test_expect_fails_any_other(name, array, words):
    np.save(f"want/{name}.npy", array)
    assert words in message("m.onnx", "--input", "x.npy", "--expect", "want", status=1)


def test_outputs_that_are_all_nan_prove_nothing(tmp_path):
    g = Graph()
    g.node("Log", g.node("Neg", g.node("Exp", g.input("x", [3]))))
    g.save(tmp_path / "m.onnx")
    report("m.onnx", "-o", "want")
    assert "proves nothing" in message("m.onnx", "--expect", "want", status=1)


def test_open_sizes_come_from_a_flag_or_a_file(tmp_path):
    assert report("open.onnx", "--shape", "x=3,3,4,2")["outputs"][0]["shape"] == [3, 9]
    np.save("x.npy", np.asfortranarray(X).astype(">f8"))
    assert report("open.onnx", "--input", "x.npy", "--expect", "want")["verified"]
    small_net(["batch", 3, 5, 7]).save(tmp_path / "batch.onnx")
    assert report("batch.onnx")["outputs"][0]["shape"] == [1, 9]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("", 2, "name a model"),
        ("open.onnx", 2, "--shape"),
        ("open.onnx --shape 1,3,x", 2, "whole sizes"),
        ("open.onnx --shape 1,3,4,4 --input x.npy", 2, "but --shape says 1x3x4x4"),
        ("open.onnx --shape 1,4,5,7", 1, "does not fit"),
        ("m.onnx --input y=x.npy", 2, 'the model has "x"'),
        ("m.onnx --input x.npy --input x.npy", 2, "given already"),
        ("m.onnx --input m.onnx", 1, "m.onnx"),
        ("m.onnx --half-sums", 2, "--type f16"),
        ("m.onnx --tolerance 0.1", 2, "is for --expect"),
        ("m.onnx --tune --tune-seconds 0", 2, "above 0"),
        ("m.onnx --tuning-file absent.txt", 2, "no tuning file absent.txt"),
        ("m.onnx -o want --expect ./want", 2, "would overwrite"),
        ("m.onnx --expect absent", 1, "absent/0.npy"),
        ("m.onnx -o x.npy", 1, "x.npy"),
    ],
)
def test_bad_usage(arguments, status, words):
    assert words in message(*arguments.split(), status=status)


def test_several_inputs_and_outputs_of_each_type(tmp_path):
    g = Graph()
    a, b = g.input("a=1", [2, 3], np.float16), g.input("b", [3], np.uint8)
    a, b = g.node("Cast", a, to=1), g.node("Cast", b, to=1)
    g.save(tmp_path / "m.onnx", g.node("Sub", a, b), g.node("ReduceMax", b, keepdims=0))
    a, b = noise(2, 3, dtype=np.float16), np.uint8([3, 200, 7])
    np.save("a.npy", a)
    np.save("b.npy", b)
    report("m.onnx", "--input", "b.npy", "--input", "a=1=a.npy", "--type", "f32", "-o", "out")
    assert np.array_equal(np.load("out/0.npy"), a.astype(np.float32) - b)
    assert np.load("out/1.npy").tolist() == 200


def test_an_overflow_fails_and_saves_nothing(tmp_path):
    np.save("x.npy", X * 20000)
    words = message("m.onnx", "--input", "x.npy", "--type", "f16", "-o", "out", status=1)
    assert '"stem" overflowed' in words and not (tmp_path / "out").exists()


def test_an_input_past_the_range_of_its_type_is_refused(tmp_path):
    small_net(dtype=np.float16).save(tmp_path / "m.onnx", dtype=np.float16)
    np.save("x.npy", np.full_like(X, 1e6))
    assert "x.npy holds 1e+06, past" in message("m.onnx", "--input", "x.npy", status=1)


def test_an_fp16_output_that_overflows_in_float32_gets_other_advice(tmp_path):
    g = Graph()
    g.node("Add", g.input("x", [3], np.float16), np.float16(6e4))
    g.save(tmp_path / "m.onnx", dtype=np.float16)
    np.save("x.npy", np.float16([6e4] * 3))
    assert "float32 outputs" in message("m.onnx", "--input", "x.npy", "--type", "f32", status=1)


def test_names_stay_text(tmp_path):
    name = '../%n%s "a\\b" -DX=1\x1b[2J\n????'
    g = Graph()
    g.node("Relu", g.input(name + "in", [3]), outputs=[name], name=name)
    data = g.model().SerializeToString().replace(b"????", b"\xff\xc3\xa9\xc3")
    (tmp_path / "m.onnx").write_bytes(data)
    found = report("m.onnx", "--layers", "-o", "out")
    assert found["outputs"][0]["name"] == name.replace("????", "\ufffdé\ufffd")
    assert found["layers"][0]["name"].startswith('../%n%s "a\\b" -DX=1?[2J?')
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["0.npy"]
    text = run("tools/malicl", "run", "m.onnx", "--layers", errors="replace").stdout
    assert text.count("%n%s") == 3 and "\x1b" not in text


def test_data_files_beside_a_model_and_in_a_hubs_cache(tmp_path):
    for folder in ("blobs", "snapshot"):
        (tmp_path / folder).mkdir()
    with_data_file(small_net(), tmp_path / "blobs/m.onnx")
    assert report("blobs/m.onnx", "--input", "x.npy", "--expect", "want")["verified"]
    for name, blob in (("m.onnx", "1f"), ("weights.data", "2e")):
        (tmp_path / "blobs" / name).rename(tmp_path / "blobs" / blob)
        (tmp_path / "snapshot" / name).symlink_to(f"../blobs/{blob}")
    assert report("snapshot/m.onnx", "--input", "x.npy", "--expect", "want")["verified"]


def test_a_tuned_model_is_still_right(tmp_path):
    flags = ["--input", "x.npy", "--expect", "want", "--tuning-file", "tuning.txt"]
    found = report("m.onnx", "--tune", "--tune-seconds", 0.5, *flags)
    assert found["verified"] and found["tuning"]["searched"] == found["tuning"]["convolutions"] == 1
    assert "conv" in (tmp_path / "tuning.txt").read_text()
    assert report("m.onnx", *flags)["verified"]
