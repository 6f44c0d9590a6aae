"""Fails if one folder reaches into another's src/, or if a dependency points the wrong way.

Usage: check_includes.py BUILD

It reads what the compiler really opened for each object file of a finished Ninja build.
"""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
# The top folders whose files each top folder may use, beside its own.
MAY_USE = {
    "common": set(),
    "routines": {"common"},
    "support": {"common"},
    "samples": {"common", "routines", "support"},
    "tools": {"common", "routines", "support"},
    "python": {"common", "routines"},
    "bench": {"common", "routines", "support", "samples"},
}


def objection(user: Path, file: Path) -> str | None:
    """Why the folder `user` may not use `file`. Both are relative to the repository."""
    top, used = user.parts[0], file.parts[0]
    if top in MAY_USE and used != top and used not in MAY_USE[top]:
        return f"{top}/ may not depend on {used}/"
    if "src" in file.parts:
        owner = Path(*file.parts[: file.parts.index("src")])
        # tests/NAME tests the folder NAME, and may see its private headers.
        if user != owner and user != Path("tests", owner.name):
            return f"that file is private to {owner}"
    return None


def uses(build: Path) -> Iterator[tuple[Path, Path]]:
    """Each folder with a CMakeLists.txt, and each source or header that its targets compile."""
    listing = subprocess.check_output(["ninja", "-C", str(build), "-t", "deps"], text=True)
    for entry in listing.strip().split("\n\n"):
        head, *names = entry.splitlines()
        user = Path(head.partition("/CMakeFiles/")[0].removeprefix("obj/"))
        for name in names:
            file = Path(os.path.normpath(build / name.strip()))
            if file.is_relative_to(SOURCE) and not file.is_relative_to(build):
                yield user, file.relative_to(SOURCE)


def main(build: str) -> int:
    pairs = sorted(set(uses(Path(build).resolve())))
    faults = [
        f"{user} uses {file}: {why}" for user, file in pairs if (why := objection(user, file))
    ]
    print("\n".join(faults) or f"All {len(pairs)} uses of files point the right way.")
    return 1 if faults or not pairs else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
