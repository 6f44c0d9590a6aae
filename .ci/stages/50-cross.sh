#!/usr/bin/env bash
# Both cross builds by the README's command, and the tests that need no device as 32-bit Arm.
set -euo pipefail
source .ci/common.sh
fetch build arm64_build
./quickstart.sh armhf -DMALICL_WERROR=ON

for arch in arm64 armhf; do
    echo "--- the $arch folder is complete, and takes nothing from this machine"
    diff <(ls build/samples) <(ls "build-$arch/deploy/samples")
    diff <(ls build/lib/malicl) <(cd "build-$arch/deploy/lib/malicl" && ls -- *_layer.so)
    if ninja -C "build-$arch" -t deps | grep -E '^ +/usr/(include|[^/]+-linux-gnu[^/]*)/'; then
        echo "These headers came from outside the sysroot." >&2
        exit 1
    fi
    /usr/bin/python3 tests/packaging/run_paths.py "build-$arch"
done

echo "--- the stripped arm64 classify is under 1 MB"
(($(stat -c %s build-arm64/deploy/samples/classify) < 1000000))

echo "--- the armhf tests"
build_tests build-armhf host
run_tests armhf build-armhf -L '^host$'

echo "--- a project made from the template, for arm64 with nothing but the compiler"
cmake -S samples/template -B build-arm64-template -G Ninja -DMALICL_SDK="$PWD" -DMALICL_WERROR=ON \
    --toolchain "$PWD/toolchains/aarch64-linux-gnu.cmake"
cmake --build build-arm64-template --target deploy
scripts/run-arm64 build-arm64-template/deploy/template --size 101 --repeat 1
