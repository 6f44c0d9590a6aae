"""Finds run paths that depend on the current folder, from which they would load libraries.

Usage: run_paths.py FOLDER
"""

import re
import subprocess
import sys
from pathlib import Path


def binaries(folder):
    for path in folder.rglob("*"):
        if path.is_file() and path.suffix not in (".o", ".a") and "test-cache" not in path.parts:
            with path.open("rb") as file:
                if file.read(4) == b"\x7fELF":
                    yield path


def unsafe_run_paths(folder):
    """Each file whose run path has an empty or a relative entry, with that run path."""
    files = list(binaries(folder))
    assert files, f"{folder} holds no program"
    found = {}
    for file in files:
        listing = subprocess.run(["readelf", "-d", file], capture_output=True, text=True).stdout
        for path in re.findall(r"\((?:RPATH|RUNPATH)\).*?\[(.*)\]", listing):
            if not all(entry.startswith(("/", "$ORIGIN")) for entry in path.split(":")):
                found[str(file)] = path
    return found


if __name__ == "__main__":
    sys.exit(unsafe_run_paths(Path(sys.argv[1])) or 0)
