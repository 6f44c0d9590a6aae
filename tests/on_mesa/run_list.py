"""Runs the lines of runs.txt on Mesa's drivers, after building the programs that they name."""

from __future__ import annotations

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(SOURCE / "tools"))
from arm64_mesa.device import CPU, GPU_IDS, Device  # noqa: E402

LIST = Path(__file__).with_name("runs.txt")
MALI = "t860,g52,g610@26.1"
BUILT = ("samples/", "tools/", "bench/", "tests/", "deploy/")
ERROR = re.compile(r"MESA: error|\bCL_[A-Z_]+ \(-\d+\)")
TIME_LIMIT_S = 600


@dataclass
class Run:
    device: Device
    text: str

    def commands(self) -> list[tuple[list[str], str]]:
        """The words of each command, and the pattern that its output must hold."""
        parts = [command.partition(" => ") for command in self.text.split(" && ")]
        return [(shlex.split(command), pattern.strip()) for command, _, pattern in parts]


def read_list(text: str) -> list[Run]:
    runs = []
    for line in text.replace("\\\n", " ").splitlines():
        if not line.strip() or line.startswith("#"):
            continue
        devices, commands = line.split(maxsplit=1)
        for item in re.sub(r"\bmali\b", MALI, devices).split(","):
            name, _, mesa = item.partition("@")
            assert name in (CPU, *GPU_IDS) and mesa in ("", "25.0", "26.1"), f"no device {item}"
            runs.append(Run(Device.choose(name, mesa or None), " ".join(commands.split())))
    return runs


def fault(device: Device, lacks: bool, status: int, output: str, pattern: str = "") -> str | None:
    """What is wrong with the way that a command ended, if anything."""
    if error := ERROR.search(output):
        return f"it printed {error[0]}"
    unverified = device.name != CPU and re.search(r'"verified": ?false', output)
    if status not in ([77] if lacks else [0, 1] if unverified else [0]):
        return f"it exited with {status}"
    if not re.search(pattern, output):
        return f"its output lacks {pattern}"
    return None


def resolve(word: str, build: Path) -> str:
    if word.startswith(BUILT):
        return str(build / word)
    return str(SOURCE / word.removeprefix("source/")) if word.startswith("source/") else word


def execute(run: Run, build: Path, caches: Path) -> tuple[bool, str]:
    """Returns whether the run passed, and its report."""
    started, device = time.monotonic(), run.device
    runner = [str(SOURCE / "scripts/run-arm64"), "--gpu", device.name, "--mesa", device.mesa]
    runner += [f"MESA_SHADER_CACHE_DIR={caches / str(device)}", f"MALICL_CACHE_DIR={caches}"]
    with tempfile.TemporaryDirectory() as folder:
        for words, pattern in run.commands():
            lacks = words[0] == "lacks"
            result = subprocess.run(
                [
                    "timeout",
                    str(TIME_LIMIT_S),
                    *runner,
                    *(resolve(w, build) for w in words[lacks:]),
                ],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                errors="replace",
            )
            if why := fault(device, lacks, result.returncode, result.stdout, pattern):
                return (
                    False,
                    f"FAILED  {device}: {shlex.join(words)}: {why}\n{result.stdout[-4000:]}",
                )
    outcome = "lacks " if lacks else "passed"
    return True, f"{outcome} {time.monotonic() - started:3.0f} s  {device}: {run.text}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only what has all of these in its report")
    parser.add_argument("--build", type=Path, default=SOURCE / "build-arm64")
    parser.add_argument("--list", type=Path, default=LIST, help="another file of such lines")
    args = parser.parse_args()
    build = args.build.resolve()
    runs = read_list(args.list.read_text())
    runs = [run for run in runs if all(word in f"{run.device}: {run.text}" for word in args.words)]
    if not runs:
        sys.exit("run_list: no line matches")

    words = {word for run in runs for command, _ in run.commands() for word in command}
    targets = {re.sub("^deploy/.*", "deploy", word) for word in words if word.startswith(BUILT)}
    subprocess.run(["ninja", "-C", str(build), *sorted(targets)], check=True)

    failures = 0
    cores = len(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(cores) as pool:
        # Mesa's compiler reports nothing for a kernel that is in its cache, so start without any.
        def start_cache(device: Device) -> None:
            shutil.copytree(device.seed_cache(), Path(folder, str(device)))

        list(pool.map(start_cache, {run.device for run in runs}))
        for passed, report in pool.map(lambda run: execute(run, build, Path(folder)), runs):
            print(report, flush=True)
            failures += not passed
    print(f"{len(runs) - failures} runs passed, {failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
