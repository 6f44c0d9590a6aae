# shellcheck shell=bash disable=SC2034 # the stages use these variables
# What the stages share. Source this file from the top of the repository.
source scripts/packages.sh
source scripts/sysroot.sh

cross_packages=(qemu-user mmdebstrap debian-archive-keyring python3-pytest
    gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-arm-linux-gnueabihf libc6-dev-armhf-cross)
lint_packages=(clang-format clang-tidy doxygen shellcheck python3-venv)
intel_prefix=${MALICL_INTEL_RUNTIME:-$PWD/build-intel}
torch_prefix=${MALICL_TORCH:-$PWD/build-torch}
models_folder=$PWD/build-models
strict_options=(-DMALICL_WERROR=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON)
results_options=(--output-junit results.xml --test-output-size-passed 10000000)
# Each tests/ROUTINE/ROUTINE_defaults.c builds the kernels that its routine chooses for the device.
mapfile -t defaults_programs < <(find tests -name '*_defaults.c' ! -name 'test_*' -printf '%f\n' | sort)
defaults_programs=("${defaults_programs[@]%.c}")

export PYTHONDONTWRITEBYTECODE=1
export MALICL_PNGSUITE=$PWD/build-pngsuite

# fetch THING... runs each fetch_THING once in a run of CI, and waits for another job that is running
# it. A stage fetches all that it needs, so that it also works alone.
fetch() {
    local thing mark
    for thing in "$@"; do
        mark=$MALICL_CI_RUN/$thing
        {
            flock 9
            [[ -e $mark ]] || "fetch_$thing" 9>&-
            touch "$mark"
        } 9>"$mark.lock"
    done
}

fetch_build() {
    ./quickstart.sh build "${strict_options[@]}"
}

fetch_arm64_build() {
    fetch sysroots
    ./quickstart.sh arm64 -DMALICL_WERROR=ON
    ninja -C build-arm64 programs "${defaults_programs[@]/#/tests/}"
}

fetch_lint_tools() {
    [[ -x build-lint/bin/pip ]] || /usr/bin/python3 -m venv build-lint
    build-lint/bin/pip install -q 'ruff==0.14.*' 'mypy==1.18.*'
}

fetch_onnx() {
    install_packages python3-venv
    [[ -x build-onnx/bin/pip ]] || /usr/bin/python3 -m venv build-onnx
    build-onnx/bin/pip install -q pytest numpy onnx onnxruntime
}

# PyPI's torch brings gigabytes of CUDA with it, and conda-forge's need not.
can_have_models() {
    [[ -x $torch_prefix/bin/python ]] || command -v micromamba >/dev/null
}

# Exports three trained classifiers with labels.txt, and a YOLOv8n with random weights for 96x96.
fetch_models() {
    can_have_models || return 0
    local python=$torch_prefix/bin/python
    [[ -x $python ]] || micromamba create -y -q -p "$torch_prefix" --override-channels \
        -c conda-forge python=3.11 pip 'pytorch=*=cpu_generic*' 'torchvision=*=cpu*' timm
    if ! "$python" -m pip show -q ultralytics 2>/dev/null; then
        "$python" -m pip install -q onnx opencv-python-headless matplotlib
        "$python" -m pip install -q --no-deps ultralytics # its own OpenCV needs a desktop
    fi
    "$python" scripts/export_models.py "$models_folder"
    "$python" scripts/export_models.py "$models_folder" yolov8n --size 96
}

# One of Debian's packages has an older PngSuite, and another has the file that was added since.
fetch_pngsuite() (
    [[ ! -d $MALICL_PNGSUITE ]] || exit 0
    folder=$(mktemp -d -p "$MALICL_CI_RUN")
    cd "$folder" || exit
    apt-get download -qq libsixel-examples libjxl-testdata
    for package in ./*.deb; do
        dpkg --fsys-tarfile "$package" |
            tar -x --wildcards '*/pngsuite/*.png' --transform 's|.*/|suite/|'
    done
    mv suite "$MALICL_PNGSUITE"
)

fetch_sysroots() {
    install_packages "${cross_packages[@]}"
    make_default_sysroot arm64
    make_default_sysroot armhf
}

can_have_intel_runtime() {
    [[ -d $intel_prefix/etc/OpenCL/vendors ]] ||
        { [[ $(uname -m) == x86_64 ]] && command -v micromamba >/dev/null; }
}

fetch_intel_runtime() {
    if can_have_intel_runtime && [[ ! -d $intel_prefix/etc/OpenCL/vendors ]]; then
        micromamba create -y -q -p "$intel_prefix" --override-channels -c conda-forge intel-opencl-rt
    fi
}

# build_tests FOLDER LABEL [TARGET]... builds the C tests that have the label, and those targets.
build_tests() {
    local tests
    mapfile -t tests < <(comm -12 <(ninja -C "$1" -t targets all | cut -d: -f1 | sort -u) \
        <(ctest --test-dir "$1" -N -L "^$2\$" 2>/dev/null | sed -n 's/^ *Test *#[0-9]*: /test_/p' | sort))
    cmake --build "$1" --target "${tests[@]}" "${@:3}"
}

# beside_onnx_runtime PYTEST_ARGUMENT... runs tests that need `fetch onnx`. A skip is a failure.
beside_onnx_runtime() {
    PYTHONPATH=$PWD/tests/support:$PWD/build/python POCL_WORK_GROUP_SPECIALIZATION=0 \
        MALICL_CACHE_DIR=$PWD/build/test-cache \
        build-onnx/bin/python -m pytest -q -p skip_status "$@" || return 1
}

# run_tests PLACE FOLDER [CTEST OPTION]... also fails if a test skips what PLACE should not skip.
run_tests() {
    ctest --test-dir "$2" -j "$(nproc)" --output-on-failure --no-tests=error \
        "${results_options[@]}" "${@:3}"
    /usr/bin/python3 .ci/check_skips.py "$1" "$2/results.xml"
}
