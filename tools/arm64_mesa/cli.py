"""The command line of scripts/run-arm64."""

from __future__ import annotations

import argparse
import os
import re
import resource
import signal
import sys

from . import ToolError, root
from .device import CPU, GPU_IDS, Device

DESCRIPTION = """Runs an arm64 OpenCL program on this machine, emulated, on a driver of Mesa's.

On llvmpipe, the default, kernels run on the emulated CPU and results are right.
With --gpu, the program gets Mesa's real Mali driver and compiler, but no GPU. Every
call is checked as on a board, but no kernel executes, so results are wrong.
Neither says anything about speed. The first run fetches Mesa (500 MB).

Each NAME=VALUE sets a variable for the emulated program only."""


def parse_arguments(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="run-arm64",
        usage="%(prog)s [--gpu GPU] [--mesa RELEASE] [NAME=VALUE]... PROGRAM [ARGUMENT]...",
        description=DESCRIPTION,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--gpu", type=str.lower, choices=[CPU, *GPU_IDS], default=CPU)
    add("--mesa", choices=list(root.MESA_SUITES), help="by default, the oldest that knows the GPU")
    add("command", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    args = parser.parse_args(argv)

    args.variables = {}
    while args.command and (setting := re.match(r"([A-Za-z_]\w*)=(.*)", args.command[0], re.S)):
        args.variables[setting[1]] = setting[2]
        del args.command[0]
    if not args.command:
        parser.error("name a program")
    try:
        args.device = Device.choose(args.gpu, args.mesa)
    except ToolError as error:
        parser.error(str(error))
    return args


def find_program(name: str, device: Device) -> str:
    if name == "clinfo":
        return str(root.ensure(device.mesa) / "usr/bin/clinfo")
    return root.check_program(name)


def main(argv: list[str]) -> int:
    args = parse_arguments(argv)
    device: Device = args.device
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # or a crash leaves a huge file
    try:
        program = [find_program(args.command[0], device), *args.command[1:]]
        command = device.command(program, args.variables)
        environment = {**os.environ, **device.environment(device.shared_cache())}
        for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these
            signal.signal(number, signal.SIG_DFL)
        os.execvpe(command[0], command, environment)
    except (ToolError, OSError) as error:
        print(f"run-arm64: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
