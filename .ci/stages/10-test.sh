#!/usr/bin/env bash
# The README's test command, with warnings as errors.
set -euo pipefail
source .ci/common.sh
fetch build
./quickstart.sh test "${strict_options[@]}" -- "${results_options[@]}"
/usr/bin/python3 .ci/check_skips.py pocl build/results.xml
