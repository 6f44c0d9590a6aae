"""The command line, and the reports that it prints."""

from __future__ import annotations

import argparse
import json
import os
import resource
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

from . import ToolError, root
from .builds import LIST_NAME, Build, listed_builds
from .gpus import GPUS, parse_gpus
from .stats import Kernel, Loop

USAGE = """%(prog)s [--gpu GPUS] [--options "-D..."] [--json] FILE.cl...
       %(prog)s --check [--gpu GPUS] [--json] [FOLDER|LIST]...
       %(prog)s --print-root"""


def parse_arguments(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="mali-kernel-stats",
        usage=USAGE,
        allow_abbrev=False,
        description="Compiles OpenCL kernels with Mesa's Mali compiler, under emulation, and "
        "describes the machine code. The figures are static counts, not timings.",
    )
    add = parser.add_argument
    add("paths", nargs="*", type=Path, help=argparse.SUPPRESS)
    add("--gpu", metavar="GPUS", help=f"a comma list of {', '.join(GPUS)}, or all (default g610)")
    add("--options", default="", help="build options")
    add("--kernel", metavar="NAMES", help="report only this comma list of kernels")
    add("--loops", action="store_true", help="show every innermost loop, not only the hottest")
    add("--disassembly", action="store_true", help="show the machine code")
    add("--json", action="store_true", help="print a list with one object for each kernel")
    add("--check", action="store_true", help=f"fail if a build in a {LIST_NAME} spills on any GPU")
    add("--print-root", action="store_true", help="set up the arm64 root, and print its path")

    # argparse would take the -D of `--options -DX` for an option of ours.
    words = iter(argv)
    args = parser.parse_intermixed_args(
        [f"{word}={next(words, '')}" if word == "--options" else word for word in words]
    )
    try:
        args.gpus = parse_gpus(args.gpu or ("all" if args.check else "g610"))
    except ToolError as error:
        parser.error(str(error))
    if args.check and (args.options or args.kernel):
        parser.error(f"--check takes the options and kernels from each {LIST_NAME}")
    if not args.check and not args.print_root and not args.paths:
        parser.error("name a .cl file")
    return args


def format_cycles(figures: Kernel | Loop) -> str:
    pipes = ", ".join(f"{pipe} {cycles:.2f}" for pipe, cycles in figures.cycles.items())
    return f"{pipes}; bound by {figures.bound}"


def print_kernel(kernel: Kernel, args: argparse.Namespace) -> None:
    print(f"{kernel.kernel} on the {kernel.gpu}")
    print(f"  instructions  {kernel.instructions}")
    print(f"  cycles        {format_cycles(kernel)}")
    print(f"  occupancy     {kernel.occupancy:.0%}")
    print(f"  spills:fills  {kernel.spills}:{kernel.fills}")
    if kernel.stack_bytes:
        print(f"  stack         {kernel.stack_bytes} bytes of private arrays are not in registers")
    for loop in kernel.loops:
        if loop is kernel.inner_loop or args.loops:
            title = "inner loop" if loop is kernel.inner_loop else "other loop"
            mix = ", ".join(f"{count} {kind}" for kind, count in loop.mix.items() if count)
            print(f"  {title}    {loop.instructions} instructions: {mix}")
            print(f"    cycles      {format_cycles(loop)}")
            if loop.cycles_per_multiply_add:
                print(f"                {loop.cycles_per_multiply_add:.4f} for each multiply-add")
    if args.disassembly:
        print(f"\n{kernel.disassembly}")
    print(flush=True)


def print_verdict(build: Build, kernel: Kernel) -> None:
    verdict = f"SPILLS {kernel.spills}:{kernel.fills}" if kernel.spills or kernel.fills else "ok"
    line = f"{verdict:<6} {kernel.gpu:<5} {build.name} {kernel.kernel} {build.options}"
    print(line.rstrip(), flush=True)


def measure_all(builds: list[Build]) -> Iterator[tuple[Build, list[Kernel] | ToolError]]:
    """Compiles on every core, and yields in order."""

    def attempt(build: Build) -> list[Kernel] | ToolError:
        try:
            return build.measure()
        except (ToolError, OSError) as error:
            return ToolError(f"{build.name} on the {build.gpu.name}: {error}")

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        yield from zip(builds, pool.map(attempt, builds))


def report(builds: list[Build], args: argparse.Namespace) -> int:
    objects, failed, spilling = [], 0, 0
    for build, result in measure_all(builds):
        if isinstance(result, ToolError):
            print(f"mali-kernel-stats: {result}", file=sys.stderr)
            failed += 1
            continue
        for kernel in result:
            spilling += bool(kernel.spills or kernel.fills)
            objects.append({**asdict(kernel), "file": build.name, "options": build.options})
            if not args.disassembly:
                del objects[-1]["disassembly"]
            if args.check and not args.json:
                print_verdict(build, kernel)
            elif not args.json:
                print_kernel(kernel, args)
    if args.json:
        print(json.dumps(objects, indent=2))
    elif args.check:
        print(f"Kernels compiled: {len(objects)}. Spilling: {spilling}. Failed builds: {failed}.")
    return 1 if failed or (args.check and spilling) else 0


def main(argv: list[str]) -> int:
    args = parse_arguments(argv)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # or a crash of Mesa's leaves a huge file
    try:
        if args.print_root:
            print(root.ensure())
            return 0
        if args.check:
            return report(listed_builds(args.paths or [Path()], args.gpus), args)
        names = args.kernel.split(",") if args.kernel else []
        builds = [Build(gpu, args.paths, names, args.options, Path()) for gpu in args.gpus]
        return report(builds, args)
    except (ToolError, OSError) as error:
        print(f"mali-kernel-stats: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
