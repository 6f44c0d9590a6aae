#!/usr/bin/env bash
# Runs every sample of a deployed arm64 folder under emulation, at a small size.
# Usage: run_arm64_samples.sh FOLDER
set -euo pipefail
run_arm64=$(realpath "$(dirname "$0")/../../scripts/run-arm64")
folder=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Small and odd, in whichever form the sample's --help gives for its size.
size_for() {
    case $("$run_arm64" "$1" --help) in
    *"--size WxH"*) echo --size 45x31 ;;
    *"--size N"*) echo --size 37 ;;
    esac
}

run_sample() {
    local name=${1##*/} size output status=0 started=$SECONDS
    read -ra size <<<"$(size_for "$1")"
    output=$("$run_arm64" "$1" "${size[@]}" --repeat 1 --json 2>&1) || status=$?
    if ((status == 0)) && [[ $output =~ \"verified\":\ *true && $output == *llvmpipe* ]]; then
        echo "passed   $name, in $((SECONDS - started)) s"
    elif ((status == 77)) && [[ $name =~ ^(device_enqueue|dma_buf_import|int64_atomics)$ ]]; then
        echo "skipped  $name, as llvmpipe lacks what it shows"
    else
        echo "FAILED   $name, with status $status: $output"
        return 1
    fi
}

cd "$work"
export run_arm64 MALICL_NO_CACHE=1
export -f size_for run_sample
run_sample "$folder/samples/hello_world" # alone, to fill Mesa's cache for the rest
# shellcheck disable=SC2016 # $1 is the inner shell's
find "$folder/samples" -type f ! -name hello_world -print0 | sort -rz |
    xargs -0 -n 1 -P "$(nproc)" bash -c 'run_sample "$1"' sample
