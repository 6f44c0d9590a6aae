#!/usr/bin/env bash
# Whole networks: beside ONNX Runtime on PoCL and as each Mali, and through Mesa's Mali driver.
set -euo pipefail
source .ci/common.sh

if ! can_have_models || ! can_have_intel_runtime; then
    echo "PyTorch and Intel's CPU runtime need an x86-64 machine with micromamba."
    exit 77
fi
fetch build onnx models intel_runtime arm64_build
export MALICL_MODELS=$models_folder

# classify's two photos come from Debian's scikit-image.
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
(cd "$folder" && apt-get download -qq python3-skimage && dpkg -x ./*.deb .)
export MALICL_PHOTOS=$folder/usr/lib/python3/dist-packages/skimage/data

beside_onnx_runtime tests/net/test_net_whole.py -k as_it_is
beside_onnx_runtime tests/classify/test_classify_photos.py
(
    export OCL_ICD_VENDORS=$intel_prefix/etc/OpenCL/vendors LD_LIBRARY_PATH=$intel_prefix/lib
    export MALICL_DEVICE=''
    beside_onnx_runtime tests/net/test_net_whole.py -k each_mali
    MALICL_CHOOSE_AS=g610 MALICL_TEST_SEEDS=200,240 beside_onnx_runtime tests/net/test_net_random.py
    MALICL_CHOOSE_AS=g610 beside_onnx_runtime tests/classify/test_classify_photos.py -k f16
)
/usr/bin/python3 tests/on_mesa/run_list.py --list tests/net/runs_on_mesa.txt
