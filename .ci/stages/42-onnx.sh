#!/usr/bin/env bash
# Quantised matrix products beside ONNX Runtime, which comes from PyPI.
set -euo pipefail
source .ci/common.sh
fetch build onnx
ADAPTER=$PWD/build/obj/tests/gemm/libgemm_onnx_adapter.so PYTHONPATH=tests/support \
    POCL_WORK_GROUP_SPECIALIZATION=0 MALICL_CACHE_DIR=build/test-cache \
    build-onnx/bin/python -m pytest -q -p skip_status tests/gemm/test_gemm_onnx.py ||
    exit 1 # a skip too is a failure here
