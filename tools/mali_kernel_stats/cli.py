"""The command line, and the reports that it prints."""

from __future__ import annotations

import argparse
import json
import os
import resource
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from typing import Optional, Union

from arm64_mesa import ToolError, root
from arm64_mesa.device import OLD_MESA

from .builds import LIST_NAME, Build, Program, listed_builds, program_runs, unlisted_files
from .compiler import Compiler
from .gpus import GPUS, parse_gpus
from .stats import Kernel, Loop

USAGE = """%(prog)s [--gpu GPUS] [--mesa RELEASE] [--options "-D..."] [--json] FILE.cl...
       %(prog)s --check [--complete] [--gpu GPUS] [--mesa RELEASE] [--json] [FOLDER|LIST]...
       %(prog)s [--check] [--gpu GPUS] [--mesa RELEASE] [--json] --program PROGRAM [ARGUMENT]...
       %(prog)s --print-root [--mesa RELEASE]"""
Job = Union[Build, Program]
Result = tuple[list[tuple[str, Kernel]], Optional[str]]  # options and kernels, and any failure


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
    add("--check", action="store_true", help=f"fail if a kernel of a {LIST_NAME} or program spills")
    add("--program", action="store_true", help="run the arm64 program that follows, on Mesa")
    add("--complete", action="store_true", help="with --check, fail if a .cl file is in no list")
    add("--print-root", action="store_true", help="set up the arm64 root, and print its path")

    # argparse would take the -D of `--options -DX` for an option of ours.
    ours = argv.index("--program") + 1 if "--program" in argv else len(argv)
    words = iter(argv[:ours])
    args = parser.parse_intermixed_args(
        [f"{word}={next(words, '')}" if word == "--options" else word for word in words]
    )
    try:
        args.gpus = parse_gpus(args.gpu or ("all" if args.check else "g610"), args.mesa)
    except ToolError as error:
        parser.error(str(error))
    args.command = argv[ours:]
    if args.program and (not args.command or args.paths or args.options or args.complete):
        parser.error("--program takes a program and its arguments, and no files or build options")
    if args.check and not args.program and (args.options or args.kernel):
        parser.error(f"--check takes the options and kernels from each {LIST_NAME}")
    if args.complete and not args.check:
        parser.error("--complete goes with --check")
    if not (args.check or args.print_root or args.paths or args.program):
        parser.error("name a .cl file")
    return args


def format_cycles(figures: Kernel | Loop) -> str:
    pipes = ", ".join(f"{pipe} {cycles:.2f}" for pipe, cycles in figures.cycles.items())
    return f"{pipes}; bound by {figures.bound}"


def print_kernel(job: Job, options: str, kernel: Kernel, args: argparse.Namespace) -> None:
    print(f"{kernel.kernel} on the {job.device}")
    if args.program and options:
        print(f"  options       {options}")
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


def print_verdict(job: Job, options: str, kernel: Kernel) -> None:
    verdict = "ok"
    if kernel.spills or kernel.fills:
        verdict = f"{'spills' if job.may_spill else 'SPILLS'} {kernel.spills}:{kernel.fills}"
    line = f"{verdict:<6} {kernel.gpu:<5} {job.device.mesa} {job.name} {kernel.kernel} {options}"
    print(line.rstrip(), flush=True)


def measure_all(jobs: Sequence[Job]) -> Iterator[tuple[Job, Result]]:
    """Compiles on every core, and yields in order."""
    compilers: defaultdict[int, Compiler] = defaultdict(Compiler)  # one for each thread

    def attempt(job: Job) -> Result:
        kernels: list[tuple[str, Kernel]] = []
        try:
            kernels.extend(job.measure(compilers[threading.get_ident()]))
        except (ToolError, OSError) as error:
            return kernels, f"{job.name} {job.options}".rstrip() + f" on the {job.device}: {error}"
        return kernels, None

    try:
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            yield from zip(jobs, pool.map(attempt, jobs))
    finally:
        for compiler in compilers.values():
            compiler.stop()


def report(jobs: Sequence[Job], args: argparse.Namespace) -> int:
    objects, failed, spilling = [], 0, 0
    for job, (kernels, failure) in measure_all(jobs):
        for options, kernel in kernels:
            spilling += bool(kernel.spills or kernel.fills) and not job.may_spill
            built = {"mesa": job.device.mesa, "file": job.name, "options": options}
            objects.append({**asdict(kernel), **built})
            if not args.disassembly:
                del objects[-1]["disassembly"]
            if args.check and not args.json:
                print_verdict(job, options, kernel)
            elif not args.json:
                print_kernel(job, options, kernel, args)
        if failure:
            print(f"mali-kernel-stats: {failure}", file=sys.stderr)
            failed += 1
    if args.json:
        print(json.dumps(objects, indent=2))
    elif args.check:
        count = sum(len(each["kernel"].split(",")) for each in objects)
        print(f"Kernels compiled: {count}. Spilling: {spilling}. Failed builds: {failed}.")
    return 1 if failed or (args.check and spilling) else 0


def main(argv: list[str]) -> int:
    args = parse_arguments(argv)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # or a crash of Mesa's leaves a huge file
    try:
        if args.print_root:
            print(root.ensure(args.mesa or OLD_MESA))
            return 0
        names = args.kernel.split(",") if args.kernel else []
        if args.program:
            root.check_program(args.command[0])
            listings = bool(names) or args.json or not args.check
            runs = program_runs(args.command, args.gpus, args.mesa, names, args.check, listings)
            return report(runs, args)
        if args.check:
            paths = args.paths or [Path()]
            builds = listed_builds(paths, args.gpus, args.mesa)
            if args.complete and (unlisted := unlisted_files(paths, builds)):
                files = ", ".join(map(str, unlisted))
                raise ToolError(f"no {LIST_NAME} has a build for these GPUs of {files}")
            builds.sort(key=lambda build: str(build.device))  # a change of device takes seconds
            return report(builds, args)
        builds = [
            Build(gpu, args.mesa, args.paths, names, args.options, Path()) for gpu in args.gpus
        ]
        return report(builds, args)
    except (ToolError, OSError) as error:
        print(f"mali-kernel-stats: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
