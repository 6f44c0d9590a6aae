#!/usr/bin/env bash
# The matrix product's rows for discrete GPUs, of which the usual tests leave out the largest.
set -euo pipefail
source .ci/common.sh
fetch build
MALICL_TEST_DRAWS=1 tests/support/under_oclgrind.sh build/tests/test_gemm_kernels
