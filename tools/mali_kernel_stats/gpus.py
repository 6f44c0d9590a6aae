"""The GPUs that kernels can be compiled for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from . import ToolError, machine_code


@dataclass(frozen=True)
class Gpu:
    name: str
    product_id: str  # what the shim reports to Mesa
    most_threads: int  # Mesa's "threads" figure at full occupancy
    pipes: dict[str, int]  # how many operations each pipe takes in a cycle
    decode: Callable[[str], list[machine_code.Step]]


# The Bifrost and Valhall rates are those of Mesa's own model. It has none for Midgard, where a
# T860 core has two arithmetic pipes, and each pipe takes one bundle a cycle.
MIDGARD = {"arithmetic": 2, "load_store": 1, "texture": 1}
BIFROST = {"arithmetic": 24, "load_store": 1, "texture": 2}
VALHALL = {"fma": 64, "cvt": 64, "sfu": 16, "load_store": 1, "texture": 4}

GPUS = {
    gpu.name: gpu
    for gpu in [
        Gpu("t860", "860", 4, MIDGARD, machine_code.decode_midgard),
        Gpu("g52", "7212", 2, BIFROST, machine_code.decode_bifrost),
        Gpu("g57", "9093", 2, VALHALL, machine_code.decode_valhall),
        Gpu("g610", "a867", 2, VALHALL, machine_code.decode_valhall),
    ]
}


def parse_gpus(text: str) -> list[Gpu]:
    """Reads a comma list of names, or "all"."""
    names = list(GPUS) if text.lower() == "all" else text.lower().split(",")
    for name in names:
        if name not in GPUS:
            raise ToolError(f'unknown GPU "{name}": choose from {", ".join(GPUS)} or all')
    return [GPUS[name] for name in dict.fromkeys(names)]
