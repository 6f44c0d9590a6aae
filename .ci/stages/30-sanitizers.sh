#!/usr/bin/env bash
# The host code under AddressSanitizer and UndefinedBehaviorSanitizer.
set -euo pipefail
source .ci/common.sh
fetch build pngsuite # the build for the packages that it installs
cmake -S . -B build-asan -G Ninja -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-O0 \
    -DMALICL_SANITIZE=address,undefined -DMALICL_WERROR=ON -DMALICL_BUILD_BENCH=OFF
cmake --build build-asan
# The programs that the test stage compiled are reused: it is the host code that is on trial.
[[ -e build-asan/test-cache || ! -d build/test-cache ]] || cp -r build/test-cache build-asan/
run_tests asan build-asan -LE slow
