#!/usr/bin/env bash
# Device-side enqueue for real, on Intel's CPU runtime. Uses the test stage's build folder.
# That runtime is proprietary, and only a test bed: where it cannot be had, this stage is skipped.
set -euo pipefail
prefix=${MALICL_INTEL_RUNTIME:-$PWD/build-intel}

skip() {
    echo "skipped: $1, so no device here has device-side enqueue"
    exit 0
}

if [[ ! -d $prefix/etc/OpenCL/vendors ]]; then
    [[ $(uname -m) == x86_64 ]] || skip "Intel's CPU runtime is for x86-64 only"
    command -v micromamba >/dev/null || skip "micromamba is not installed"
    micromamba create -y -q -p "$prefix" --override-channels -c conda-forge intel-opencl-rt ||
        skip "intel-opencl-rt could not be installed"
fi

on_intel() {
    OCL_ICD_VENDORS=$prefix/etc/OpenCL/vendors LD_LIBRARY_PATH=$prefix/lib MALICL_DEVICE='' \
        MALICL_CACHE_DIR=$PWD/build/test-cache "$@"
}

# Here a skipped case is a failure.
log=$(on_intel build/tests/test_device_enqueue) || true
echo "$log"
grep -q ' 0 failed, 0 skipped' <<<"$log"

# Recorded and deferred launches get a second driver, with other event and lifetime rules.
on_intel ctest --test-dir build --output-on-failure --no-tests=error \
    -R '^(device_queue|enqueue_sample|recorded_launch|deferred_launch|deferred_stress)$'
