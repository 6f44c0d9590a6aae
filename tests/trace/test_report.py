"""malicl report, on traces that are made up here, so that every figure is known."""

import json
import random
from pathlib import Path

import pytest
from programs import run
from traces import MALICL, by_name, report, rules

FIXTURES = Path(__file__).parent / "fixtures"
MS = 1_000_000
MALI = {
    "device_name": "Mali-LODX r0p0",
    "device_type": 4,
    "compute_units": 4,
    "unified_memory": True,
    "dedicated_local_memory": False,
}
DISCRETE = {**MALI, "device_name": "Big", "unified_memory": False, "dedicated_local_memory": True}
INTEGRATED = {**MALI, "device_name": "Small", "dedicated_local_memory": True}
MESA = {**MALI, "device_name": "Mali-G610 (Panfrost)", "platform_name": "rusticl"}
CPU = {**MALI, "device_name": "cpu", "device_type": 2}


class Script:
    """Writes the events that the layer would. Each call takes 1 µs, unless it is told."""

    def __init__(self, device=MALI):
        self.now, self.events, self.end = 1000, [], {"exit_status": 0}
        self.events.append(
            {"ph": "M", "name": "malicl_device", "args": {"device": "0xd", **device}}
        )

    def call(self, name, ns=1000, **args):
        times = {"ts": self.now / 1000, "dur": ns / 1000}
        self.events.append({"ph": "X", "cat": "call", "name": name, **times, "args": args})
        self.now += ns
        return self

    def command(self, call, category, name, ns, at=None, blocking=False, label=None, **args):
        start, number = at or self.now, len(self.events)
        names = {"kernel_name": name, "label": label} if label else {}
        self.call(call, ns if blocking else 1000, command=number, blocking=blocking, **names)
        args = {"command": number, "queue": "0x9", "device": "0xd", **args}
        if not args.get("no_profiling"):
            args.update(started_ns=start, ended_ns=start + ns)
        self.events.append({"ph": "X", "cat": category, "name": label or name, "args": args})
        return self

    def launch(self, name="k", ns=MS, size=4096, group=64, **args):
        args.update({"dimensions": 1, "global": [size], "local": [group]})
        return self.command("clEnqueueNDRangeKernel", "dispatch", name, ns, **args)

    def move(self, name, size=1 << 20, ns=MS, **args):
        ends = {"source": "buffer", "destination": "buffer" if "Copy" in name else "host"}
        return self.command(f"clEnqueue{name}", "transfer", name, ns, bytes=size, **ends, **args)

    def buffer(self, flags=1, size=4096, handle="0xb", call="clCreateBuffer", **args):
        return self.call(call, created=handle, size=size, flags=flags, device="0xd", **args)

    def release(self, handle="0xb"):
        return self.call("clReleaseMemObject", object=handle)

    def work(self, ns):
        """The host is busy outside OpenCL."""
        self.now += ns
        return self

    def frame(self, host_ns=MS, blocking=True, **args):
        self.launch(**args).move("MapBuffer", blocking=blocking, **args)
        return self.work(host_ns)

    def finish(self, ns=1000):
        return self.call("clFinish", ns, object="0x9", blocking=True)

    def repeat(self, count, step):
        for _ in range(count):
            step(self)
        return self

    def killed(self):
        self.end = {"signal": 11}
        return self

    def save(self, folder, **style):
        events = [*self.events, {"ph": "M", "name": "malicl_end", "args": self.end}]
        path = folder / "trace.json"
        path.write_text(json.dumps({"malicl_trace_version": 3, "traceEvents": events}, **style))
        return path


def builds(*digests):
    script = Script()
    for digest in digests:
        script.call("clBuildProgram", 5 * MS, digest=digest)
    return script


# Each rule: a trace that draws it and nothing else, then traces that draw nothing.
RULES = {
    "leak": [
        Script().buffer().call("clRetainMemObject", object="0xb").release(),
        Script().buffer().release().buffer().release(),
        Script().buffer().killed(),
        Script().release(),
    ],
    "failed_call": [
        Script().call("clSetKernelArg", result=-51),
        Script().call("clGetDeviceIDs", result=-1).call("clGetDeviceInfo", result=-30),
        Script().call("clCreateCommandQueue", result=-35).call("clCreateCommandQueue"),
    ],
    "repeated_build": [builds("0x1", "0x2", "0x1"), builds("0x1", "0x2"), builds("0x0", "0x0")],
    "finish_after_launch": [
        Script().repeat(8, lambda s: s.launch().finish()),
        Script().repeat(8, lambda s: s.launch().launch().finish()),
        Script().launch().finish(),
    ],
    "blocking_write": [
        Script(DISCRETE).move("WriteBuffer", blocking=True),
        Script(DISCRETE).move("WriteBuffer").move("ReadBuffer", blocking=True),
    ],
    "deprecated_call": [Script().call("clEnqueueBarrier"), Script().call("clCreateSampler")],
    "small_launch": [
        Script().repeat(8, lambda s: s.launch(size=64)),
        Script().repeat(8, lambda s: s.launch(size=256)),
        Script().repeat(8, lambda s: s.launch(ns=50 * MS).launch("last", size=64)),
        Script(CPU).repeat(8, lambda s: s.launch(size=4, group=1)),
    ],
    "avoidable_copy": [
        Script().move("ReadBuffer"),
        Script().move("MapBuffer").move("UnmapMemObject").move("CopyBuffer"),
        Script().move("ReadBuffer", size=4),
        Script().buffer(flags=32 | 4 | 512, size=1 << 20).release(),
        Script(DISCRETE).move("ReadBuffer"),
        Script(MESA).move("ReadBuffer").buffer(flags=32, size=1 << 20).release(),
        Script({**MALI, "device_name": "Mali-G52 (Panfrost)"}).move("ReadBuffer"),
    ],
    "use_host_ptr": [
        Script().buffer(flags=8).release(),
        Script().buffer(flags=16).release(),
        Script(DISCRETE).buffer(flags=8).release(),
        Script(MESA).buffer(flags=8).release(),
    ],
    "local_memory": [
        Script().launch(local_memory=8192),
        Script().launch(local_memory=4),
        Script(INTEGRATED).launch(local_memory=8192),
        Script(DISCRETE).launch(local_memory=8192),
    ],
    "partial_warp": [
        Script().launch(group=8),
        Script().launch(group=48).launch(group=0),
        Script({**MALI, "device_name": "Mali-G52"}).launch(group=8),
        Script({**MALI, "device_name": "Mali-T860"}).launch(group=5, group_multiple=4),
        Script(CPU).launch(group=1, group_multiple=8),
        Script(DISCRETE).launch(group=8, group_multiple=32),
    ],
    "long_kernel": [
        Script().launch(ns=400 * MS),
        Script().launch(ns=100 * MS),
        Script(CPU).launch(ns=400 * MS),
        Script(DISCRETE).launch(ns=400 * MS),
    ],
    "blocking_map": [
        Script().launch(ns=200 * MS).work(9000 * MS).repeat(6, Script.frame),
        Script().repeat(6, lambda s: s.frame(blocking=False)),
        Script().repeat(6, lambda s: s.frame(host_ns=MS // 50)),
        Script().repeat(3, Script.frame),
        Script().launch("other", 99 * MS, queue="0x8").repeat(6, Script.frame),
        Script().launch(queue="0x8").repeat(6, lambda s: s.frame(no_profiling=True)),
    ],
    "allocation_per_frame": [
        Script().repeat(6, lambda s: s.buffer().launch().release()),
        Script().repeat(6, lambda s: s.buffer().release()).repeat(6, Script.launch),
        Script().repeat(6, lambda s: s.buffer().launch().release()).repeat(60, Script.launch),
        Script().repeat(6, lambda s: s.buffer(parent="0xa").launch().release()),
    ],
    "compile_per_frame": [
        Script().repeat(6, lambda s: s.call("clBuildProgram", digest=hex(s.now)).launch()),
        Script().repeat(6, lambda s: s.call("clBuildProgram").launch(f"layer{s.now}")),
    ],
}


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_fires(tmp_path, rule):
    (item,) = report(RULES[rule][0].save(tmp_path))["advice"]
    assert item["rule"] == rule
    assert item["evidence"].startswith(str(item["count"]))
    assert item["fix"] in run(MALICL, "report", tmp_path / "trace.json").stdout


@pytest.mark.parametrize(
    ("rule", "index"), [(rule, i) for rule in RULES for i in range(1, len(RULES[rule]))]
)
def test_a_rule_holds_back(tmp_path, rule, index):
    assert rules(RULES[rule][index].save(tmp_path)) == set()


@pytest.mark.parametrize(
    ("script", "cost_ms"),
    [
        (builds("0x1", "0x1", "0x1"), 10),
        (Script().repeat(8, lambda s: s.launch().finish(3 * MS - 1000)), 16),
        (Script().launch(group=4), 0.75),
        (Script().move("ReadBuffer", ns=3 * MS), 3),
        (Script().buffer(), None),
        (Script().call("clCreateCommandQueue", MS, result=-35), 1),
        (Script().repeat(6, lambda s: s.frame(host_ns=2 * MS, no_profiling=True)), 10),
        (Script().repeat(6, lambda s: s.call("clBuildProgram", 3 * MS).launch()), 15),
    ],
)
def test_measured_costs(tmp_path, script, cost_ms):
    assert [item["cost_ms"] for item in report(script.save(tmp_path))["advice"]] == [cost_ms]


def test_builds_and_waits_are_kept_apart_from_kernels(tmp_path):
    script = builds("0x1").launch(ns=2 * MS).finish(7 * MS).move("CopyBuffer", 6_000_000, 3 * MS)
    found = report(script.save(tmp_path))
    times = [found[f"{part}_ms"] for part in ("build", "wait", "kernel", "transfer", "other_call")]
    assert times == [5, 7, 2, 3, 0.002]
    assert found["transfers"][0]["gb_per_s"] == 2


@pytest.mark.parametrize("seed", range(5))
def test_random_launches_add_up(tmp_path, seed):
    rng, script = random.Random(seed), Script()
    runs = [(rng.choice("abc"), rng.randrange(1, 5000), rng.randrange(1, 90)) for _ in range(99)]
    for name, start, length in runs:
        script.launch(name, length * 1000, at=start * 1000)
    found = report(script.save(tmp_path, indent=seed or None, sort_keys=seed % 2 == 1))
    busy = {t for _, start, length in runs for t in range(start, start + length)}
    assert found["devices"][0]["busy_ms"] == pytest.approx(len(busy) / 1000)
    assert found["devices"][0]["span_ms"] == pytest.approx((max(busy) + 1 - min(busy)) / 1000)
    for name, row in by_name(found["kernels"]).items():
        lengths = [length / 1000 for kernel, _, length in runs if kernel == name]
        expected = len(lengths), sum(lengths), max(lengths)
        assert (row["count"], row["total_ms"], row["slowest_ms"]) == pytest.approx(expected)
    totals = [row["total_ms"] for row in found["kernels"]]
    assert totals == sorted(totals, reverse=True)


@pytest.mark.parametrize("seed", range(5))
def test_peak_memory_of_random_allocations(tmp_path, seed):
    """A buffer holds its memory until its sub-buffers have been released too."""
    rng, script = random.Random(seed), Script()
    owners, blocks, peaks = {}, {}, {False: 0, True: 0}
    for handle in map(hex, range(1, 200)):
        action, roots = rng.random(), [h for h in owners if h in blocks]
        if action < 0.35 or not roots:
            size, imported = blocks[handle] = rng.randrange(1, 1 << 33), rng.random() < 0.3
            owners[handle] = handle
            script.buffer(size=size, handle=handle, imported=imported)
        elif action < 0.5:
            owners[handle] = rng.choice(roots)
            script.buffer(handle=handle, call="clCreateSubBuffer", parent=owners[handle])
        else:
            script.release(gone := rng.choice(list(owners)))
            del owners[gone]
        for kind in peaks:
            held = sum(blocks[h][0] for h in set(owners.values()) if blocks[h][1] == kind)
            peaks[kind] = max(peaks[kind], held)
    found = report(script.save(tmp_path))
    assert (found["peak_memory_bytes"], found["peak_imported_bytes"]) == (peaks[False], peaks[True])


@pytest.mark.parametrize("seed", range(5))
def test_keys_may_come_in_any_order(tmp_path, seed):
    def shuffled(pairs):
        return dict(rng.sample(pairs, len(pairs)))

    rng, path = random.Random(seed), tmp_path / "shuffled.json"
    for original in (FIXTURES / f"version{n}.json" for n in (1, 2, 3)):
        path.write_text(json.dumps(json.loads(original.read_text(), object_pairs_hook=shuffled)))
        assert report(path) == report(original)


@pytest.mark.parametrize("between", ["", "\n", "\r\n\ufeff", "unclosed"])
def test_joined_traces_add_up(tmp_path, between):
    """Both use the same process number and handles, as two runs in a container would."""
    whole, path = (FIXTURES / "version1.json").read_text(), tmp_path / "joined.json"
    unclosed = whole[: whole.rindex('{"ph":"M"')]
    path.write_text(unclosed + whole if between == "unclosed" else whole + between + whole)
    found = report(path)
    assert (found["call_count"], found["kernels"][0]["count"]) == (8, 2)
    assert (found["peak_memory_bytes"], found["complete"]) == (4096, between != "unclosed")
    assert "joined" in found["notes"][-1]


def test_time_by_label(tmp_path):
    script = Script().launch("convert", 100 * MS).launch("conv", 300 * MS, label="stem")
    script.repeat(2, lambda s: s.launch("conv", 200 * MS, label="head"))
    found = report(script.launch("pool", 200 * MS, label="head").save(tmp_path))
    keys = "name", "kernel", "count", "total_ms", "percent"
    assert [[row[key] for key in keys] for row in found["labels"]] == [
        ["head", "conv", 2, 400, 40],
        ["stem", "conv", 1, 300, 30],
        ["head", "pool", 1, 200, 20],
    ]
    assert by_name(found["kernels"])["conv"]["total_ms"] == 700
    assert [(item["rule"], item["subject"]) for item in found["advice"]] == [
        ("long_kernel", "stem")
    ]


def test_names_stay_text(tmp_path):
    name = 'q"\\/\t\x1b[2J\u00e9\u20ac\U0001f600'
    path = Script().launch(name, label=name * 2).save(tmp_path)
    assert [report(path)[key][0]["name"] for key in ("kernels", "labels")] == [name, name * 2]
    assert "\x1b" not in run(MALICL, "report", path).stdout


def test_a_pipe_and_top(tmp_path):
    text = Script().launch("slow", 9 * MS).launch("fast").save(tmp_path).read_text()
    output = run(MALICL, "report", "--top", 1, "/dev/stdin", input=text).stdout
    assert "\nslow " in output
    assert "fast" not in output
    assert "(1 more" in output


def test_atp_files():
    opencl, hsa = report(FIXTURES / "opencl.atp"), report(FIXTURES / "hsa.atp")
    assert by_name(opencl["kernels"])["blur"]["total_ms"] == 0.007
    assert {item["rule"] for item in opencl["advice"]} == {"leak", "failed_call", "deprecated_call"}
    assert (hsa["call_count"], len(hsa["kernels"])) == (8, 2)
    assert by_name(hsa["transfers"])["hsa_amd_memory_async_copy"]["source"] == "Some CPU, #1"


@pytest.mark.parametrize(
    ("args", "status", "words"),
    [
        ([], 2, "name one trace"),
        (["--top", "x", "a"], 2, "--top"),
        (["missing.json"], 1, "missing.json: No such file"),
        (["."], 1, "Is a directory"),
        ([__file__], 1, "line 1:"),
    ],
)
def test_bad_input(args, status, words):
    result = run(MALICL, "report", *args, status=status)
    assert words in result.stderr
    assert result.stdout == ""
