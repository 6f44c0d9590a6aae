#!/usr/bin/env bash
# Follows docs/first-program.md, from an empty folder to the emulated board.
set -euo pipefail
source .ci/common.sh
fetch build arm64_build
/usr/bin/python3 tests/docs/follow_first_program.py
