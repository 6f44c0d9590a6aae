"""Turns what Mesa printed into figures for each kernel."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass

from arm64_mesa import ToolError

from . import machine_code
from .gpus import Gpu

SUMMARY = re.compile(r"^.* shader: \d+ inst.*\n", re.M)
NAMES = re.compile(r"^watch_builds: kernels (.+)", re.M)  # of one build, with ; between them
# Our names for the figures in a summary.
FIGURES = {
    "arith": "arithmetic",
    "instrs": "inst",
    "ldst": "load_store",
    "ls": "load_store",
    "t": "texture",
}


@dataclass
class Loop:
    """One pass through a loop, with both sides of any branch in it."""

    instructions: int
    cycles: dict[str, float]
    bound: str
    cycles_per_multiply_add: float | None
    mix: dict[str, int]


@dataclass
class Kernel:
    """The field names are the keys of the JSON output."""

    kernel: str
    gpu: str
    instructions: int
    cycles: dict[str, float]
    bound: str
    occupancy: float
    spills: int
    fills: int
    stack_bytes: int
    inner_loop: Loop | None
    loops: list[Loop]
    disassembly: str


def model_cycles(gpu: Gpu, steps: list[machine_code.Step]) -> dict[str, float]:
    counts = Counter(pipe for step in steps for pipe in step.pipes)
    return {pipe: round(counts[pipe] / rate, 6) for pipe, rate in gpu.pipes.items()}


def busiest(cycles: dict[str, float]) -> str:
    return max(cycles, key=lambda pipe: cycles[pipe])


def describe_loop(gpu: Gpu, steps: list[machine_code.Step]) -> Loop:
    counts = Counter(machine_code.kind_of(name) for step in steps for name in step.names)
    cycles = model_cycles(gpu, steps)
    products = counts["multiply_add"]
    return Loop(
        instructions=sum(counts.values()),
        cycles=cycles,
        bound=busiest(cycles),
        cycles_per_multiply_add=round(max(cycles.values()) / products, 6) if products else None,
        mix={kind: counts[kind] for kind in machine_code.KINDS},
    )


def pick_inner_loop(loops: list[Loop], spills: bool) -> Loop | None:
    """The loop with the most multiply-adds. One that gathers sums goes before one that stores."""

    def rank(loop: Loop) -> tuple[bool, int, int]:
        gathers = loop.mix["multiply_add"] > 0 and not loop.mix["store"] and not spills
        return gathers, loop.mix["multiply_add"], loop.instructions

    return max(loops, key=rank, default=None)


def describe_variant(gpu: Gpu, name: re.Match[str] | None, dump: str, summary: str) -> Kernel:
    spills = re.search(r"(\d+):(\d+) spills:fills", summary)
    if not name or not spills:
        raise ToolError(f"cannot read this Mesa's output: {summary}")
    figures = {
        FIGURES.get(unit, unit): float(value)
        for value, unit in re.findall(r" ([\d.]+) (\w+)", summary)
    }
    steps = gpu.decode(dump) if dump else []
    cycles = {pipe: figures.get(pipe, own) for pipe, own in model_cycles(gpu, steps).items()}
    loops = [describe_loop(gpu, body) for body in machine_code.innermost_loops(steps)]
    stack = re.search(r"^scratch: (\d+)", dump, re.M)
    return Kernel(
        kernel=name[1].replace(";", ","),
        gpu=gpu.name,
        instructions=int(figures["inst"]),
        cycles=cycles,
        bound=busiest(cycles),
        occupancy=figures["threads"] / gpu.most_threads,
        spills=int(spills[1]),
        fills=int(spills[2]),
        stack_bytes=int(stack[1]) if stack else 0,
        inner_loop=pick_inner_loop(loops, int(spills[1]) > 0),
        loops=loops,
        disassembly=dump and machine_code.disassembly(dump),
    )


def parse(gpu: Gpu, printed: str) -> list[Kernel]:
    """Mesa compiles a kernel twice: for any launch, then for launches with no global offset.

    The second is reported, unless the first spills more.
    """
    summaries = SUMMARY.findall(printed)
    listings = NAMES.sub("", SUMMARY.sub("", printed))
    dumps = re.split(r"^shader: MESA_SHADER_\w+$", listings, flags=re.M)[1:]
    if len(dumps) != len(summaries):
        raise ToolError(f"Mesa printed {len(dumps)} listings, but {len(summaries)} summaries")
    kernels: dict[str, Kernel] = {}
    for dump, summary in zip(dumps, summaries):
        name = re.search(r"^decl_function (?:__wrapped_)?(\S+) .*\(entrypoint\)", dump, re.M)
        new = describe_variant(gpu, name, dump, summary)
        old = kernels.get(new.kernel, new)
        kernels[new.kernel] = old if old.spills + old.fills > new.spills + new.fills else new
    names = NAMES.search(printed)
    if names and (missing := {*names[1].split(";")} - {*kernels}):
        raise ToolError(f"Mesa printed no listing of {', '.join(sorted(missing))}")
    return [kernels[name] for name in sorted(kernels)]


def parse_summaries(gpu: Gpu, printed: str) -> list[Kernel]:
    """A summary names no kernel, so the one that spills most stands for all those of the build."""
    names = NAMES.search(printed)
    variants = [describe_variant(gpu, names, "", summary) for summary in SUMMARY.findall(printed)]
    if names and len(variants) < len(names[1].split(";")):
        raise ToolError(f"Mesa printed only {len(variants)} summaries for {names[1]}")
    return sorted(variants, key=lambda each: each.spills + each.fills)[-1:]
