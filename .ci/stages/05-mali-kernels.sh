#!/usr/bin/env bash
# Every .cl file compiles for Mali with Mesa's compiler, and no kernel that a Mali gets by default
# spills. The G610 is the main target, and the T860 has the fewest registers.
# MALICL_TEST_MESA_GPUS=all checks all five GPUs.
set -euo pipefail
source .ci/common.sh
install_packages "${cross_packages[@]}"

tools/mali-kernel-stats --check --complete --gpu "${MALICL_TEST_MESA_GPUS:-t860,g610}"
