#!/usr/bin/env bash
# The README's test command, with warnings as errors.
set -euo pipefail
source .ci/common.sh
fetch build
./quickstart.sh test
check_skips pocl build
