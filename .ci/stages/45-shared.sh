#!/usr/bin/env bash
# The build with shared libraries: what they export, and their packages. It is not optimised, since
# it only has to link and run.
set -euo pipefail
source .ci/common.sh
fetch build # for the packages that it installs
cmake -S . -B build-shared -G Ninja -DBUILD_SHARED_LIBS=ON -DMALICL_WERROR=ON \
    -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG=-O0
build_tests build-shared shared libraries deploy use_common
run_tests pocl build-shared -L '^shared$'
