#!/usr/bin/env bash
# The arm64 build on Mesa's real Mali driver, and on llvmpipe, under emulation.
set -euo pipefail
source .ci/common.sh
fetch build arm64_build
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

/usr/bin/python3 tests/on_mesa/run_list.py

echo "--- a kernel of CLBlast, captured on PoCL and replayed by the arm64 build"
build/tools/malicl capture --kernel Xaxpy -o "$folder/axpy.capture" -- build/tests/capture_clblast_axpy
scripts/run-arm64 build-arm64/deploy/tools/malicl replay "$folder/axpy.capture" \
    --tolerance 1e-6 --repeat 1

echo "--- mali-kernel-stats reads both releases of Mesa"
MALICL_TEST_MESA_GPUS=${MALICL_TEST_MESA_GPUS:-t860,g610} PYTHONPATH=tests/support \
    /usr/bin/python3 -m pytest -q -p skip_status tests/mali_kernel_stats/test_mali_kernel_stats_mesa.py ||
    exit 1 # a skip too is a failure here
