#!/usr/bin/env bash
# The tests labelled `threads`, under ThreadSanitizer.
set -euo pipefail
source .ci/common.sh
fetch build # for the packages that it installs
cmake -S . -B build-tsan -G Ninja -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-O1 \
    -DMALICL_SANITIZE=thread -DMALICL_WERROR=ON -DMALICL_BUILD_BENCH=OFF
mapfile -t targets < <(ctest --test-dir build-tsan -N -L threads 2>/dev/null |
    sed -n 's/^ *Test *#[0-9]*: /test_/p')
cmake --build build-tsan --target "${targets[@]}"

# The driver is not instrumented, so its own accesses and locks cannot be judged.
export TSAN_OPTIONS="halt_on_error=1 ignore_noninstrumented_modules=1"
# Older ThreadSanitizers cannot start under the wide address randomisation of newer kernels.
fixed=(setarch "$(uname -m)" --addr-no-randomize)
"${fixed[@]}" true 2>/dev/null || fixed=()
"${fixed[@]}" ctest --test-dir build-tsan --output-on-failure --no-tests=error -L threads \
    --repeat until-fail:3
check_skips pocl build-tsan
