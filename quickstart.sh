#!/usr/bin/env bash
# From a fresh Debian or Ubuntu machine to a running sample, a test run, or a folder for a board.
set -euo pipefail
cd "$(dirname "$0")"
source scripts/packages.sh
source scripts/sysroot.sh

usage() {
    cat <<'END'
Usage: ./quickstart.sh [test|build|arm64|armhf|toolchain] [-DCMAKE_OPTION=VALUE]... [-- CTEST_OPTION...]

Installs what is missing, builds in ./build, and runs sgemm. With `test` it runs the tests, and
with `build` it builds them and runs nothing.
PoCL is installed only if there is no OpenCL device. A vendor's libOpenCL is never replaced.

With `arm64` or `armhf`, it cross-compiles everything into build-arm64/deploy or
build-armhf/deploy, to copy to a board. The programs run on Debian 11, Ubuntu 20.04 and later.
The arm64 folder also gets the Python package, as a wheel.
MALICL_DEBIAN_RELEASE or -DCMAKE_SYSROOT=FOLDER chooses other libraries to build against.

With `toolchain`, it only fetches the arm64 compiler, the sysroot and the emulator, for a project
of your own.
END
}

build_packages=(gcc libc6-dev cmake ninja-build pkg-config opencl-c-headers)
# For pictures, networks and captures.
library_packages=(libpng-dev libjpeg-dev libexif-dev libprotobuf-c-dev protobuf-c-compiler
    zlib1g-dev)
# The tests, and the peers in the benchmarks.
test_packages=(g++ git make meson libcmocka-dev oclgrind libblas-test libclblast-dev libopenblas-dev
    clpeak protobuf-compiler python3-pytest python3-numpy python3-pil python3-opencv
    python3-pyopencl ffmpeg python3-dev cython3 python3-onnx libonnx-testdata)
cmake_options=()

set_up_opencl() {
    local library
    if vendor_opencl_library >/dev/null; then
        cmake_options+=(-DMALICL_USE_LOADER=ON) # a vendor's library may lack the newer calls
    else
        install_optional_packages ocl-icd-libopencl1
    fi

    # This searches as malicl::loader does, so it also sees a libmali that no .icd file names.
    mkdir -p build
    cc -Icommon/loader/include scripts/find_device.c common/loader/src/*.c -ldl -lpthread \
        -o build/find_device
    if library=$(build/find_device); then
        unwanted_packages+=(pocl-opencl-icd)
        [[ $library == libOpenCL.so* ]] || cmake_options+=(-DMALICL_USE_LOADER=ON)
    else
        echo "There is no OpenCL device, so PoCL will run the kernels on the CPU."
        echo "If this machine has a Mali, \`build/tools/malicl doctor\` tells why it is not seen."
        install_optional_packages pocl-opencl-icd
    fi
}

# install_cross_compiler ARCH TRIPLE [PACKAGE]...
install_cross_compiler() {
    install_packages cmake ninja-build pkg-config opencl-c-headers "gcc-$2" "libc6-dev-$1-cross" \
        mmdebstrap debian-archive-keyring "${@:3}"
}

# build_for_board ARCH [CMAKE OPTION]...
build_for_board() {
    local arch=$1 folder=build-$1 triple=aarch64-linux-gnu
    shift
    [[ $arch == arm64 ]] || triple=arm-linux-gnueabihf
    install_cross_compiler "$arch" "$triple" protobuf-c-compiler

    # A build folder keeps its sysroot, unless the user names another.
    local sysroot kept option
    kept=$(sed -n 's/^CMAKE_SYSROOT:[A-Z]*=//p' "$folder/CMakeCache.txt" 2>/dev/null || true)
    sysroot=$kept
    [[ ! ${MALICL_DEBIAN_RELEASE:-} && -d $kept ]] || sysroot=$(default_sysroot "$arch")
    for option in "$@"; do
        [[ $option != -DCMAKE_SYSROOT[=:]* ]] || sysroot=$(realpath -m "${option#*=}")
    done
    [[ $sysroot != "$(default_sysroot "$arch")" ]] || make_default_sysroot "$arch"
    # What CMake has found holds for one sysroot only.
    [[ $sysroot == "$kept" ]] || rm -rf "$folder/CMakeCache.txt" "$folder/CMakeFiles"

    cmake -S . -B "$folder" "-DCMAKE_TOOLCHAIN_FILE=$PWD/toolchains/$triple.cmake" "$@" \
        "-DCMAKE_SYSROOT=$sysroot" --no-warn-unused-cli
    cmake --build "$folder" -j "$(nproc)" --target deploy
    [[ $arch != arm64 ]] || scripts/build-wheel.sh "$folder" "$sysroot" ||
        echo "The Python package could not be built, but the rest of $folder/deploy is whole." >&2
}

# A build folder that exists keeps its generator.
export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}

mode=run
case ${1:-} in
test | build) mode=$1 && shift ;;
arm64 | armhf)
    build_for_board "$@"
    exit
    ;;
toolchain)
    install_cross_compiler arm64 aarch64-linux-gnu qemu-user python3
    make_default_sysroot arm64
    exit
    ;;
-h | --help) usage && exit 0 ;;
"" | -*) ;;
*) usage >&2 && exit 2 ;;
esac

user_options=()
while (($#)) && [[ $1 != -- ]]; do user_options+=("$1") && shift; done

install_packages "${build_packages[@]}"
set_up_opencl
packages=("${library_packages[@]}")
[[ $mode == run ]] || packages+=("${test_packages[@]}")
install_optional_packages "${packages[@]}"

cmake -S . -B build "${cmake_options[@]}" "${user_options[@]}"
if [[ $mode == run ]]; then
    cmake --build build -j "$(nproc)" --target programs
    build/samples/sgemm
else
    cmake --build build -j "$(nproc)"
fi
if [[ $mode == test ]]; then
    cd build
    ctest -j "$(nproc)" --output-on-failure --no-tests=error "${@:2}"
fi
