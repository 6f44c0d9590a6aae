#!/usr/bin/env bash
# The tests labelled `intel`, on Intel's CPU runtime. It has what PoCL lacks: device-side enqueue,
# pipes, half arithmetic and integer dot products.
set -euo pipefail
source .ci/common.sh

# That runtime is proprietary, and only a test bed. This is the one stage that may be skipped.
if ! can_have_intel_runtime; then
    echo "Intel's CPU runtime needs an x86-64 machine with micromamba."
    exit 77
fi
fetch intel_runtime build

export OCL_ICD_VENDORS=$intel_prefix/etc/OpenCL/vendors LD_LIBRARY_PATH=$intel_prefix/lib
MALICL_DEVICE='' run_tests intel build -L '^intel$'

echo "--- every product that a T860, G52, G610 or G720 gets by default, with fp16 and dot products"
MALICL_DEVICE='' MALICL_CACHE_DIR=build/test-cache build/tests/gemm_defaults
PYTEST_ADDOPTS='-k pipe' MALICL_DEVICE='' run_tests intel build -R '^capture_command$'

echo "--- all that frame and resize give each Mali, with images over buffers as on Arm's driver"
export MALICL_DEVICE='' MALICL_CACHE_DIR=$PWD/build/test-cache
build/tests/test_frame_as_mali
build/tests/test_resize_kernels malis
