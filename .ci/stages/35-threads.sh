#!/usr/bin/env bash
# The tests labelled `threads`, under ThreadSanitizer.
set -euo pipefail
source .ci/common.sh
fetch build # for the packages that it installs
cmake -S . -B build-tsan -G Ninja -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-O1 \
    -DMALICL_SANITIZE=thread -DMALICL_WERROR=ON -DMALICL_BUILD_BENCH=OFF
build_tests build-tsan threads

# The driver is not instrumented, so its own accesses and locks cannot be judged.
export TSAN_OPTIONS="halt_on_error=1 ignore_noninstrumented_modules=1"
# Older ThreadSanitizers cannot start under the wide address randomisation of newer kernels.
if setarch "$(uname -m)" --addr-no-randomize true 2>/dev/null; then
    ctest() { setarch "$(uname -m)" --addr-no-randomize ctest "$@"; }
fi
run_tests pocl build-tsan -L threads --repeat until-fail:3
