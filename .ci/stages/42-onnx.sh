#!/usr/bin/env bash
# Quantised matrix products and random graphs beside ONNX Runtime, which comes from PyPI.
set -euo pipefail
source .ci/common.sh
fetch build onnx
ADAPTER=$PWD/build/obj/tests/gemm/libgemm_onnx_adapter.so \
    beside_onnx_runtime tests/gemm/test_gemm_onnx.py tests/net/test_net_random.py
