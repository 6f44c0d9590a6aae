#!/usr/bin/env bash
# malicl::camera and its samples against Linux's vivid driver, in an emulated machine.
set -euo pipefail
source .ci/common.sh
install_packages qemu-system-x86 kmod cpio v4l-utils
fetch build

if [[ $(uname -m) != x86_64 ]] || ! apt-cache show linux-image-amd64 >/dev/null 2>&1; then
    echo "The emulated machine runs this one's programs on its kernel, and needs Debian on x86-64."
    exit 77
fi
tests/camera/inside.sh compile
tests/camera/boot.sh build-vivid "tests/camera/inside.sh test"
