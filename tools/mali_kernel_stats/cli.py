"""The command line, and the reports that it prints."""

from __future__ import annotations

import argparse
import json
import os
import resource
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

from arm64_mesa import ToolError, root
from arm64_mesa.device import OLD_MESA

from .builds import LIST_NAME, Build, listed_builds, unlisted_files
from .compiler import Compiler
from .gpus import GPUS, parse_gpus
from .stats import Kernel, Loop

USAGE = """%(prog)s [--gpu GPUS] [--mesa RELEASE] [--options "-D..."] [--json] FILE.cl...
       %(prog)s --check [--complete] [--gpu GPUS] [--mesa RELEASE] [--json] [FOLDER|LIST]...
       %(prog)s --print-root [--mesa RELEASE]"""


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
    add("--mesa", choices=list(root.MESA_SUITES), help="by default, the oldest that knows the GPU")
    add("--options", default="", help="build options")
    add("--kernel", metavar="NAMES", help="report only this comma list of kernels")
    add("--loops", action="store_true", help="show every innermost loop, not only the hottest")
    add("--disassembly", action="store_true", help="show the machine code")
    add("--json", action="store_true", help="print a list with one object for each kernel")
    add("--check", action="store_true", help=f"fail if a build in a {LIST_NAME} spills on any GPU")
    add("--complete", action="store_true", help="with --check, fail if a .cl file is in no list")
    add("--print-root", action="store_true", help="set up the arm64 root, and print its path")

    # argparse would take the -D of `--options -DX` for an option of ours.
    words = iter(argv)
    args = parser.parse_intermixed_args(
        [f"{word}={next(words, '')}" if word == "--options" else word for word in words]
    )
    try:
        args.gpus = parse_gpus(args.gpu or ("all" if args.check else "g610"), args.mesa)
    except ToolError as error:
        parser.error(str(error))
    if args.check and (args.options or args.kernel):
        parser.error(f"--check takes the options and kernels from each {LIST_NAME}")
    if args.complete and not args.check:
        parser.error("--complete goes with --check")
    if not args.check and not args.print_root and not args.paths:
        parser.error("name a .cl file")
    return args


def format_cycles(figures: Kernel | Loop) -> str:
    pipes = ", ".join(f"{pipe} {cycles:.2f}" for pipe, cycles in figures.cycles.items())
    return f"{pipes}; bound by {figures.bound}"


def print_kernel(build: Build, kernel: Kernel, args: argparse.Namespace) -> None:
    print(f"{kernel.kernel} on the {build.device}")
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
    verdict = "ok"
    if kernel.spills or kernel.fills:
        verdict = f"{'spills' if build.may_spill else 'SPILLS'} {kernel.spills}:{kernel.fills}"
    where = f"{kernel.gpu:<5} {build.device.mesa}"
    line = f"{verdict:<6} {where} {build.name} {kernel.kernel} {build.options}"
    print(line.rstrip(), flush=True)


def measure_all(builds: list[Build]) -> Iterator[tuple[Build, list[Kernel] | ToolError]]:
    """Compiles on every core, and yields in order."""
    compilers: defaultdict[int, Compiler] = defaultdict(Compiler)  # one for each thread

    def attempt(build: Build) -> list[Kernel] | ToolError:
        try:
            return build.measure(compilers[threading.get_ident()])
        except (ToolError, OSError) as error:
            return ToolError(
                f"{build.name} {build.options}".rstrip() + f" on the {build.device}: {error}"
            )

    try:
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            yield from zip(builds, pool.map(attempt, builds))
    finally:
        for compiler in compilers.values():
            compiler.stop()


def report(builds: list[Build], args: argparse.Namespace) -> int:
    objects, failed, spilling = [], 0, 0
    for build, result in measure_all(builds):
        if isinstance(result, ToolError):
            print(f"mali-kernel-stats: {result}", file=sys.stderr)
            failed += 1
            continue
        for kernel in result:
            spilling += bool(kernel.spills or kernel.fills) and not build.may_spill
            built = {"mesa": build.device.mesa, "file": build.name, "options": build.options}
            objects.append({**asdict(kernel), **built})
            if not args.disassembly:
                del objects[-1]["disassembly"]
            if args.check and not args.json:
                print_verdict(build, kernel)
            elif not args.json:
                print_kernel(build, kernel, args)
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
            print(root.ensure(args.mesa or OLD_MESA))
            return 0
        if args.check:
            paths = args.paths or [Path()]
            builds = listed_builds(paths, args.gpus, args.mesa)
            if args.complete and (unlisted := unlisted_files(paths, builds)):
                files = ", ".join(map(str, unlisted))
                raise ToolError(f"no {LIST_NAME} has a build for these GPUs of {files}")
            builds.sort(key=lambda build: str(build.device))  # a change of device takes seconds
            return report(builds, args)
        names = args.kernel.split(",") if args.kernel else []
        builds = [
            Build(gpu, args.mesa, args.paths, names, args.options, Path()) for gpu in args.gpus
        ]
        return report(builds, args)
    except (ToolError, OSError) as error:
        print(f"mali-kernel-stats: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
