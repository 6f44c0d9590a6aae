#!/usr/bin/env bash
# build-wheel.sh BUILD_FOLDER SYSROOT cross-compiles the Python package for arm64, into
# BUILD_FOLDER/deploy. quickstart.sh runs this, from the top of the repository.
set -euo pipefail
source scripts/packages.sh
source scripts/sysroot.sh
folder=$(realpath "$1")
install_packages python3-venv

# The headers of Python 3.9, the oldest that the wheel serves. Few sysroots have them.
python_root=$(dirname "$(default_sysroot arm64)")/bullseye-python-arm64
[[ -d $python_root ]] || toolchains/make-sysroot --bare --include libpython3-dev bullseye "$python_root"
# Python's own headers alone, since the root's C library must stay out of the compiler's sight.
headers=$folder/wheel/headers
mkdir -p "$headers/aarch64-linux-gnu"
cp -a "$python_root/usr/include/python3.9/." "$headers"
cp -a "$python_root/usr/include/aarch64-linux-gnu/python3.9" "$headers/aarch64-linux-gnu"

# The tools and the objects are kept, so that a second run is quick and needs no network.
tools=$folder/wheel/tools
[[ -x $tools/bin/pip ]] || /usr/bin/python3 -m venv "$tools"
mapfile -t requirements < <(sed -n 's/^requires = //p' pyproject.toml | grep -oP '"\K\w[^"]*')
"$tools/bin/pip" install -q "${requirements[@]}"
_PYTHON_HOST_PLATFORM=linux-aarch64 SKBUILD_WHEEL_PY_API=cp39 \
    SKBUILD_BUILD_DIR=$folder/wheel/objects${2//\//-} \
    CMAKE_TOOLCHAIN_FILE=$PWD/toolchains/aarch64-linux-gnu.cmake \
    SKBUILD_CMAKE_DEFINE="CMAKE_SYSROOT=$2;MALICL_PYTHON_HEADERS=$headers" \
    "$tools/bin/pip" wheel -q --no-build-isolation --no-deps --wheel-dir "$folder/deploy" .
echo "On the board, install the Python package with: pip install malicl-*.whl"
