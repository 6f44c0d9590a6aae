#!/usr/bin/env bash
# Captures across machines. Uses the builds of the test and cross stages.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

echo "--- a kernel of CLBlast, captured on PoCL and replayed by the arm64 build"
build/tools/malicl capture --kernel Xaxpy -o "$folder/axpy.capture" -- build/tests/capture_clblast_axpy
scripts/run-arm64 build-arm64/deploy/tools/malicl replay "$folder/axpy.capture" \
    --tolerance 1e-6 --repeat 1

echo "--- pipes, which only Intel's runtime has"
intel=${MALICL_INTEL_RUNTIME:-$PWD/build-intel}
if [[ -d $intel/etc/OpenCL/vendors ]]; then
    OCL_ICD_VENDORS=$intel/etc/OpenCL/vendors LD_LIBRARY_PATH=$intel/lib MALICL_DEVICE='' \
        PYTEST_ADDOPTS='-k pipe' ctest --test-dir build -R '^capture_command$' -V | grep '1 passed'
else
    echo "skipped: Intel's CPU runtime is not installed"
fi
