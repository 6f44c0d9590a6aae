#!/usr/bin/env bash
# The README's test command, with warnings as errors, and with the whole sweep of failures.
set -euo pipefail
source .ci/common.sh
fetch build pngsuite
MALICL_SWEEP_STEP=1 ./quickstart.sh test "${strict_options[@]}" -- "${results_options[@]}"
/usr/bin/python3 .ci/check_skips.py pocl build/results.xml
