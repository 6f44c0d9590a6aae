#!/usr/bin/env bash
# The Python package as pip builds it, on PoCL, and the arm64 wheel on Mesa under emulation.
set -euo pipefail
source .ci/common.sh
install_packages python3-venv
fetch build arm64_build
folder=$(mktemp -d)
trap 'wait; rm -rf "$folder"' EXIT
export PYTHONPATH=$PWD/tests/support:$PWD/tests/python PIP_DISABLE_PIP_VERSION_CHECK=1
/usr/bin/python3 -m venv "$folder/venv"
pip=$folder/venv/bin/pip

try_the_wheel() {
    echo "--- the arm64 wheel needs only glibc, and none later than Debian 11's"
    "$pip" install -q --no-compile --target "$folder/arm64" --only-binary :all: --python-version 3.13 \
        --platform linux_aarch64 --platform manylinux_2_28_aarch64 build-arm64/deploy/malicl-*.whl
    readelf -dV "$folder/arm64/malicl/_core.abi3.so" | grep -E 'NEEDED|Name: GLIBC' >"$folder/needs"
    if grep -vE '\[(ld-linux|lib(c|m|dl|pthread)\.so)|GLIBC_2\.([12][0-9]|3[01]) ' "$folder/needs"; then
        exit 1
    fi

    echo "--- it runs in Debian 13's Python"
    local gpu root
    root=$(dirname "$(default_sysroot arm64)")/trixie-python-arm64
    [[ -d $root ]] || toolchains/make-sysroot --bare --include python3.13,libc6-dev trixie "$root"
    /usr/bin/python3 -c 'import small_models as m, sys; sys.stdout.buffer.write(m.features())' \
        >"$folder/model.onnx"
    for gpu in llvmpipe g610; do
        scripts/run-arm64 --gpu $gpu "LD_LIBRARY_PATH=$root/usr/lib/aarch64-linux-gnu" \
            "PYTHONHOME=$root/usr" "PYTHONPATH=$folder/arm64" "MALICL_CACHE_DIR=$folder/cache" \
            "PYTHONPYCACHEPREFIX=$folder/compiled" PYTHONDONTWRITEBYTECODE= \
            "$root/usr/bin/python3.13" tests/python/on_arm64.py "$folder/model.onnx"
    done
}
try_the_wheel >"$folder/wheel.log" 2>&1 & # on the other core
wheel_job=$!

echo "--- pip install . in a fresh environment, with the stable ABI of the arm64 wheel"
SKBUILD_WHEEL_PY_API=cp39 "$pip" install -q .
diff <("$pip" list --format freeze | cut -d = -f 1 | grep -vxE 'pip|setuptools') <(printf 'malicl\nnumpy\n')
"$pip" install -q --no-compile pytest pillow onnx onnxruntime
status=0 # a skip too is a failure here
MALICL_CACHE_DIR=$PWD/build/test-cache POCL_WORK_GROUP_SPECIALIZATION=0 \
    "$folder/venv/bin/python" -m pytest -q -p skip_status tests/python || status=1

wait "$wheel_job" || status=1
cat "$folder/wheel.log"
if grep -q 'MESA: error' "$folder/wheel.log"; then status=1; fi
exit "$status"
