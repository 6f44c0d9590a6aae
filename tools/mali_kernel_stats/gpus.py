"""The GPUs that kernels can be compiled for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from arm64_mesa import ToolError
from arm64_mesa.device import NEED_NEW_MESA, OLD_MESA, Device

from . import machine_code


@dataclass(frozen=True)
class Gpu:
    name: str
    most_threads: int  # Mesa's "threads" figure at full occupancy
    pipes: dict[str, int]  # how many operations each pipe takes in a cycle
    decode: Callable[[str], list[machine_code.Step]]

    def as_modelled_by(self, mesa: str) -> Gpu:
        if mesa == OLD_MESA:
            return self
        return replace(self, pipes={**self.pipes, **NEW_MESA_RATES.get(self.name, {})})


# The Bifrost and Valhall rates are those of Mesa's own model. It has none for Midgard, where a
# T860 core has two arithmetic pipes, and each pipe takes one bundle a cycle.
MIDGARD = {"arithmetic": 2, "load_store": 1, "texture": 1}
BIFROST = {"arithmetic": 24, "load_store": 1, "texture": 2}
VALHALL = {"fma": 64, "cvt": 64, "sfu": 16, "load_store": 1, "texture": 4}
# Mesa 25.0 has one model for all of Valhall. Mesa 26.1 has one for each GPU.
NEW_MESA_RATES = {
    "g57": {"fma": 32, "cvt": 32, "sfu": 8},
    "g610": {"texture": 8},
    "g720": {"fma": 128, "cvt": 128, "sfu": 32, "texture": 8},
}

GPUS = {
    gpu.name: gpu
    for gpu in [
        Gpu("t860", 4, MIDGARD, machine_code.decode_midgard),
        Gpu("g52", 2, BIFROST, machine_code.decode_bifrost),
        Gpu("g57", 2, VALHALL, machine_code.decode_valhall),
        Gpu("g610", 2, VALHALL, machine_code.decode_valhall),
        Gpu("g720", 2, VALHALL, machine_code.decode_valhall),
    ]
}


def parse_gpus(text: str, mesa: str | None = None) -> list[Gpu]:
    """Reads a comma list of names, or "all" for each GPU that this release of Mesa knows."""
    names = text.lower().split(",")
    if names == ["all"]:
        names = [name for name in GPUS if mesa != OLD_MESA or name not in NEED_NEW_MESA]
    for name in names:
        if name not in GPUS:
            raise ToolError(f'unknown GPU "{name}": choose from {", ".join(GPUS)} or all')
        Device.choose(name, mesa)
    return [GPUS[name] for name in dict.fromkeys(names)]
