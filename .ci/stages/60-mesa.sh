#!/usr/bin/env bash
# The arm64 build on Mesa's real Mali driver, and on llvmpipe, under emulation.
# Uses the builds of the test and cross stages.
set -euo pipefail
source .ci/common.sh
install_packages "${cross_packages[@]}"
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

/usr/bin/python3 tests/on_mesa/run_list.py

echo "--- a kernel of CLBlast, captured on PoCL and replayed by the arm64 build"
build/tools/malicl capture --kernel Xaxpy -o "$folder/axpy.capture" -- build/tests/capture_clblast_axpy
scripts/run-arm64 build-arm64/deploy/tools/malicl replay "$folder/axpy.capture" \
    --tolerance 1e-6 --repeat 1
