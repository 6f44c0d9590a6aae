#!/usr/bin/env bash
# The README's test command, with warnings as errors.
set -euo pipefail
source .ci/common.sh
./quickstart.sh test -DMALICL_WERROR=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
check_skips pocl build
