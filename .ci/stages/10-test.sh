#!/usr/bin/env bash
# The README's test command, with warnings as errors.
set -euo pipefail
./quickstart.sh test -DMALICL_WERROR=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
