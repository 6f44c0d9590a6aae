"""Reads Mesa's listings for each architecture into one form, and finds the loops in it."""

from __future__ import annotations

import re
from dataclasses import dataclass

# An instruction is of the first kind that matches its name.
KINDS = {
    "multiply_add": re.compile(r"FMA(?!X)|FFMA|FMUL|FDOT|IDP"),
    "texture": re.compile(r"TEX"),
    "load": re.compile(r"LOAD|LD_|LD$|LEA_"),
    "store": re.compile(r"STORE|ST_|ST$|ATOM|AXCHG|ACMPXCHG"),
    "branch": re.compile(r"BRANCH|JUMP|BRX?$"),
    "move": re.compile(r"F?MOV|LDST_MOV|MKVEC|SWZ|NOP|BARRIER"),
    "other_float": re.compile(r"F|LDEXP|.*F(16|32)"),
    "integer": re.compile(r""),
}
MEMORY_PIPES = {"load": "load_store", "store": "load_store", "texture": "texture"}
VALHALL_FMA = re.compile(r"FMA(?!X)|FADD|LDEXP|IDP")
VALHALL_SFU = re.compile(
    r"[LR]SHIFT|IMUL|FRCP|FRSQ|FLOG|FEXP|FSIN|FCOS|FATAN|FPOW|POPCOUNT|BITREV|CLPER|MUX"
)


@dataclass
class Step:
    """What issues at once: a Midgard bundle, a Bifrost tuple or a Valhall instruction."""

    names: list[str]
    pipes: list[str]
    jump: int | None = None  # the index of the step that it may branch to


def kind_of(name: str) -> str:
    return next(kind for kind, pattern in KINDS.items() if pattern.match(name))


def disassembly(dump: str) -> str:
    """The machine code: what follows the last block of the compiler's own listings."""
    last_block = dump[dump.rindex("\nblock") :]
    code = last_block.split("\n}", 1)[1].partition("\n")[2]
    return re.sub(r"^slot \d .*", "", code, flags=re.M).strip("\n")


def decode_valhall(dump: str) -> list[Step]:
    steps: list[Step] = []
    for line in filter(None, disassembly(dump).splitlines()):
        # For an arithmetic shift to the right, Mesa 26.1 prints a line of spaces.
        name = re.split(r"[. ]", line.strip())[0] or "RSHIFT"
        if name in ("NOP", "BARRIER"):
            pipe = "cvt" if name == "NOP" else ""
        elif VALHALL_FMA.match(name):
            pipe = "fma"
        elif VALHALL_SFU.match(name):
            pipe = "sfu"
        else:
            pipe = MEMORY_PIPES.get(kind_of(name), "cvt")
        branch = re.search(r"BRANCHZ.*offset:(-?\d+)", line)
        jump = len(steps) + 1 + int(branch[1]) if branch else None
        words = 2 if pipe == "cvt" and re.match(r"\s*\w+\.[isu]64", line) else 1
        steps.append(Step([name], [pipe] * words, jump))
    return steps


def resolve(steps: list[Step], labels: dict[str, int], jumps: dict[int, str]) -> list[Step]:
    for index, label in jumps.items():
        steps[index].jump = labels.get(label)
    return steps


def decode_bifrost(dump: str) -> list[Step]:
    steps: list[Step] = []
    labels, jumps = {}, {}
    pattern = r"^(clause_\d+):|^ +\*(\w+).*\n +\+(\w+)(.*)"
    for label, first, second, operands in re.findall(pattern, disassembly(dump), re.M):
        if label:
            labels[label] = len(steps)
            continue
        if target := re.search(r"clause_\d+", operands):
            jumps[len(steps)] = target[0]
        message = "" if second == "BARRIER" else MEMORY_PIPES.get(kind_of(second))
        pipes = [] if message is None else [message]
        if message is None or first != "NOP":
            pipes.append("arithmetic")
        steps.append(Step([name for name in (first, second) if name != "NOP"], pipes))
    return resolve(steps, labels, jumps)


def decode_midgard(dump: str) -> list[Step]:
    """Reads the scheduled listing, which names branch targets where the disassembly does not."""
    steps: list[Step] = []
    labels, jumps = {}, {}
    listing = dump[dump.rindex("\nblock0: {") :]
    for number, block in re.findall(r"^block(\d+): \{\n(.*?)^\}", listing, re.M | re.S):
        labels[number] = len(steps)
        for bundle in filter(str.strip, block.split("\n\n")):
            if target := re.search(r"block\((\d+)\)", bundle):
                jumps[len(steps)] = target[1]
            found = re.findall(r"^\t(?:([vs](?:add|mul)|lut)\.)?(\w+)", bundle, re.M)
            names = [name.upper() for _, name in found]
            if found[0][0] or kind_of(names[0]) == "branch":
                pipe = "arithmetic"
            else:
                pipe = "texture" if names[0].startswith(("TEX", "BARRIER")) else "load_store"
            steps.append(Step(names, [pipe]))
    return resolve(steps, labels, jumps)


def innermost_loops(steps: list[Step]) -> list[list[Step]]:
    """The bodies of the loops that hold no other, in the order of the code."""
    last_of = {
        step.jump: index
        for index, step in enumerate(steps)
        if step.jump is not None and step.jump <= index
    }
    return [
        steps[first : last + 1]
        for first, last in sorted(last_of.items())
        if not any(first < other <= last for other in last_of)
    ]
