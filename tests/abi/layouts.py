"""Finds the public structs, and records the layout of those that layouts.inc lacks.

Usage: python3 tests/abi/layouts.py

It only ever adds rows. It needs both cross compilers, which `./quickstart.sh arm64` and
`./quickstart.sh armhf` install.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
TABLE = Path(__file__).with_name("layouts.inc")
COMPILERS = ["aarch64-linux-gnu-gcc", "arm-linux-gnueabihf-gcc"]


def public_headers(top=SOURCE):
    patterns = ["common/include", "common/*/include", "routines/*/include", "tools/*/include"]
    headers = (path for pattern in patterns for path in top.glob(f"{pattern}/malicl/*.h"))
    return sorted(path for path in headers if top / "routines/core" not in path.parents)


def members(body):
    """The names of a struct's members. Those of a struct or union without a name count too."""
    while inner := re.search(r"(?:struct|union|enum)\s*\w*\s*\{([^{}]*)\}\s*(;?)", body):
        body = body.replace(inner[0], inner[1] if inner[2] else "int ", 1)
    for declaration in filter(str.strip, body.split(";")):
        if function := re.search(r"\([\w\s]*\*\s*(\w+)\)\s*\(", declaration):
            yield function[1]
        else:
            parts = re.sub(r"\[[^]]*\]", "", declaration).split(",")
            yield from (re.findall(r"\w+", part)[-1] for part in parts)


def public_layout(top=SOURCE):
    """A pair for each member of each public struct, and one with None for the struct's size."""
    for header in public_headers(top):
        text = re.sub(r"/\*.*?\*/", "", header.read_text(), flags=re.S)
        pattern = r"^(?:typedef )?(?:struct|union) (\w*) ?\{$(.*?)^\} ?(\w*);"
        for tag, body, name in re.findall(pattern, text, re.M | re.S):
            yield name or tag, None
            yield from ((name or tag, each) for each in members(body) if "reserved" not in each)


def recorded():
    rows = re.findall(r"^(?:SIZE\((\w+)|OFFSET\((\w+), (\w+)),", TABLE.read_text(), re.M)
    return [(sized or name, member or None) for sized, name, member in rows]


def measure(compiler, pairs, top):
    values = [
        f"offsetof({name}, {member})" if member else f"sizeof({name})" for name, member in pairs
    ]
    headers = public_headers(top)
    text = "".join(f'#include "{header}"\n' for header in headers)
    text += f"unsigned values[] = {{{', '.join(values)}, 1}};\n"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "CL").symlink_to("/usr/include/CL")
        options = [f"-I{path}" for path in {folder, *(header.parents[1] for header in headers)}]
        command = [compiler, *options, "-S", "-xc", "-", "-o", "-"]
        assembly = subprocess.check_output(command, input=text, text=True)
    return re.findall(r"\.word\s+(\d+)", assembly)


def record(top=SOURCE):
    known = recorded()
    new = [pair for pair in public_layout(top) if pair not in known]
    lines = TABLE.read_text().splitlines()
    for (name, member), wide, narrow in zip(new, *(measure(each, new, top) for each in COMPILERS)):
        if member:
            last = max(i for i, line in enumerate(lines) if f"({name}," in line)
            lines.insert(last + 1, f"OFFSET({name}, {member}, {wide}, {narrow})")
        else:
            lines += ["", f"SIZE({name}, {wide}, {narrow})"]
    TABLE.write_text("\n".join(lines) + "\n")
    print(f"Added {len(new)} rows to {TABLE}")


if __name__ == "__main__":
    record(*map(Path, sys.argv[1:]))
