#!/usr/bin/env python3
"""What tracing costs a program, and what a report of a million calls costs.

Traced and untraced runs take turns, and the best of each is kept.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

WORKLOADS = ["arguments", "frames", "launches", "held"]
Row = dict[str, Any]


def run_json(command: list[str]) -> Row:
    row: Row = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return row


def take_turns(command: list[str], tracer: list[str], rounds: int) -> tuple[list[Row], list[Row]]:
    pairs = [(run_json(command), run_json(tracer + command)) for _ in range(rounds)]
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def measure_report(malicl: str, trace: Path) -> Row:
    start = time.monotonic()
    with subprocess.Popen([malicl, "report", str(trace)], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("malicl report failed")
    return {
        "trace_mb": trace.stat().st_size / 1e6,
        "report_s": time.monotonic() - start,
        "report_mb": usage.ru_maxrss * 1024 / 1e6,
    }


def measure(args: argparse.Namespace, trace: Path) -> list[Row]:
    malicl = str(args.build / "tools/malicl")
    tracer = [malicl, "trace", "-o", str(trace), "--"]
    rows = []
    for name in args.only or [*WORKLOADS, "sgemm"]:
        if name == "sgemm":
            command = [str(args.build / "samples/sgemm"), "--repeat", str(args.repeat), "--json"]
            runs = take_turns(command, tracer, args.rounds)
            plain, traced = (max(run["gflops"] for run in side) for side in runs)
            row = {"plain_gflops": plain, "traced_gflops": traced}
            row |= {"added_percent": 100 * (plain / traced - 1), "device": runs[0][0]["device"]}
        else:
            command = [str(args.build / "bench/trace_calls"), name, str(args.calls)]
            runs = take_turns(command, tracer, args.rounds)
            plain, traced = (min(run["us_per_call"] for run in side) for side in runs)
            row = {"plain_us": plain, "traced_us": traced, "added_us": traced - plain}
            row["plain_growth_kib"], row["traced_growth_kib"] = (
                max(run["growth_kib"] for run in side) for side in runs
            )
            row |= measure_report(malicl, trace)
        rows.append({"workload": name, **row})
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--calls", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--repeat", type=int, default=30, help="timed calls in a run of sgemm")
    parser.add_argument("--only", action="append", choices=[*WORKLOADS, "sgemm"])
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rows = measure(args, Path(folder) / "trace.json")
    if args.json:
        print(json.dumps({"calls": args.calls, "workloads": rows}))
        return
    for row in rows:
        print(
            ", ".join(f"{k} {round(v, 2) if isinstance(v, float) else v}" for k, v in row.items())
        )


if __name__ == "__main__":
    main()
