#!/usr/bin/env bash
# No kernel that a Mali gets by default may spill, by Mesa's compiler. The G610 is the main target, and
# the T860 has the fewest registers. MALICL_TEST_MESA_GPUS=all checks all four, in twice the time.
set -euo pipefail
source scripts/packages.sh
install_packages qemu-user mmdebstrap debian-archive-keyring gcc-aarch64-linux-gnu \
    libc6-dev-arm64-cross python3-pytest

export MALICL_TEST_MESA_GPUS=${MALICL_TEST_MESA_GPUS:-t860,g610} PYTHONDONTWRITEBYTECODE=1
tools/mali-kernel-stats --check --gpu "$MALICL_TEST_MESA_GPUS"
PYTHONPATH=tests/support /usr/bin/python3 -m pytest -q \
    tests/mali_kernel_stats/test_mali_kernel_stats_mesa.py
