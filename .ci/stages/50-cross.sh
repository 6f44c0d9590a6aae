#!/usr/bin/env bash
# Both cross builds: the arm64 samples run on Mesa's llvmpipe, and the host tests as 32-bit Arm.
set -euo pipefail
source scripts/packages.sh
install_packages qemu-user mmdebstrap debian-archive-keyring \
    gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-arm-linux-gnueabihf libc6-dev-armhf-cross

# build_with_sysroot ARCH [CMAKE OPTIONS]
build_with_sysroot() {
    local sysroot=$PWD/build-sysroots/$1
    [[ -d $sysroot ]] || toolchains/make-sysroot --arch "$1" bookworm "$sysroot"
    cmake --preset "$1" -G Ninja -DMALICL_WERROR=ON -DCMAKE_SYSROOT="$sysroot" "${@:2}"
    cmake --build --preset "$1"
    if ninja -C "build-$1" -t deps | grep -E '^ +/usr/(include|[^/]+-linux-gnu[^/]*)/'; then
        echo "These headers came from outside the sysroot." >&2
        exit 1
    fi
}

echo "--- arm64, with nothing but the compiler"
cmake -S . -B build-arm64-bare -G Ninja --toolchain toolchains/aarch64-linux-gnu.cmake \
    -DMALICL_WERROR=ON
cmake --build build-arm64-bare --target sample_hello_world sample_sgemm

echo "--- armhf"
build_with_sysroot armhf
ctest --preset armhf -j "$(nproc)" --no-tests=error

echo "--- arm64"
build_with_sysroot arm64 -DMALICL_BUILD_TESTS=OFF
cmake --build --preset arm64 --target deploy
tests/toolchains/run_arm64_samples.sh build-arm64/deploy
scripts/run-arm64 build-arm64-bare/samples/sgemm --size 33 --kernel naive --repeat 1
