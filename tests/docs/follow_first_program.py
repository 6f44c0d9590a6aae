"""Follows docs/first-program.md to the letter: saves its files, runs its commands, and looks for
its outputs. Only the board is a stand-in: `scp` copies to a folder, and `ssh` starts the emulator.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from manual import SOURCE, blocks_of

PRELUDE = """set -euo pipefail
scp() { cp "$1" "$SCRATCH/$2"; }
ssh() { (cd "$SCRATCH/$1:" && "$MALICL/scripts/run-arm64" "${@:2}"); }
mkdir "$SCRATCH/board:"
"""


def steps():
    for block in blocks_of(SOURCE / "docs/first-program.md"):
        if block.language == "sh":
            commands = block.text.replace("~/", '"$SCRATCH"/')
            yield f'{{\n{commands}}} >"$SCRATCH/output"\ntail -n 12 "$SCRATCH/output"'
        elif block.language == "output":
            for line in block.text.splitlines():
                yield f'grep -qxF -- {shlex.quote(line)} "$SCRATCH/output"'
        else:
            verb, name = re.search(r"(Save|Add) \w+ (?:as|to) `(.+)`:$", block.lead_in).groups()
            yield f"printf %s {shlex.quote(block.text)} {'>' if verb == 'Save' else '>>'}{name}"


with tempfile.TemporaryDirectory() as scratch:
    script = Path(scratch, "page.sh")
    script.write_text(
        "trap 'echo \"failed: $BASH_COMMAND\" >&2' ERR\n" + PRELUDE + "\n".join(steps()) + "\n"
    )
    environment = {**os.environ, "SCRATCH": scratch}
    sys.exit(subprocess.run(["bash", script], cwd=SOURCE, env=environment, check=False).returncode)
