#!/usr/bin/env bash
# The loader of networks and its passes under libFuzzer. MALICL_FUZZ_RUNS asks for a longer search.
set -euo pipefail
source .ci/common.sh
install_packages clang libclang-rt-dev
fetch build onnx
cmake -S . -B build-fuzz -G Ninja -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Debug \
    -DCMAKE_C_FLAGS=-O1 -DMALICL_SANITIZE=fuzzer-no-link,address,undefined -DMALICL_WERROR=ON
cmake --build build-fuzz --target net_fuzz

rm -rf build-fuzz/corpus
build-onnx/bin/python tests/net/random_graphs.py build-fuzz/corpus 100
build-onnx/bin/python tests/net/node_cases.py build-fuzz/corpus
build-fuzz/tests/net_fuzz -seed=1 -runs="${MALICL_FUZZ_RUNS:-15000}" -max_len=16384 -timeout=60 \
    -verbosity=0 -print_final_stats=1 -artifact_prefix=build-fuzz/ build-fuzz/corpus
