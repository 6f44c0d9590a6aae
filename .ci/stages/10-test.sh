#!/usr/bin/env bash
# What `./quickstart.sh test` does, with warnings as errors.
set -euo pipefail
source .ci/common.sh
fetch build
run_tests pocl build
