#!/usr/bin/env bash
# No kernel that a Mali gets by default spills registers in Mesa's compiler.
# MALICL_TEST_MESA_GPUS=all checks all five GPUs.
set -euo pipefail
source .ci/common.sh
fetch arm64_build
status=0

echo "--- what the routines choose, on both releases of Mesa"
for program in "${defaults_programs[@]}"; do
    tools/mali-kernel-stats --check --gpu "${MALICL_TEST_MESA_GPUS:-t860,g52,g610,g720}" \
        --program "build-arm64/tests/$program" || status=1
done

# The G610 is the main target, and the T860 has the fewest registers.
echo "--- every other .cl file"
tools/mali-kernel-stats --check --complete --gpu "${MALICL_TEST_MESA_GPUS:-t860,g610}" \
    bench samples tests tools || status=1
exit "$status"
