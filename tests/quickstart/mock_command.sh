#!/bin/bash
# Stands in, by the name that it is linked under, for each command with which quickstart.sh reads or
# changes a machine. The machine is the folder $MACHINE:
#   installed/PACKAGE, depends/PACKAGE, conflicts/PACKAGE, unknown/PACKAGE
#   owner/FILE       the package that owns lib/FILE
#   device           the library that shows a device; PoCL gives one too
#   changed          what `dpkg --verify` prints
#   log              every command that was run
cd "$MACHINE" || exit 1
name=${0##*/}
echo "$name $*" >>log

with_dependencies() {
    local package dependencies
    for package in "$@"; do
        [[ ! -e installed/$package ]] || continue
        echo "$package"
        [[ -e depends/$package ]] || continue
        read -ra dependencies <"depends/$package"
        with_dependencies "${dependencies[@]}"
    done
}

apt_install() {
    local word package packages=()
    for word in "$@"; do
        [[ $word == -* || $word == *=* ]] || packages+=("$word")
    done
    echo "Reading package lists..."
    for package in $(with_dependencies "${packages[@]}"); do
        [[ ! -e unknown/$package ]] || { echo "E: Unable to locate package $package" && exit 100; }
        [[ ! -e conflicts/$package ]] || echo "Remv $(<"conflicts/$package") [1]"
        echo "Inst $package (1 Debian)"
        [[ $* == *--simulate* ]] || : >"installed/$package"
    done
}

case "$name $1" in
"apt-get install") apt_install "${@:2}" ;;
"dpkg-query -W") [[ -e installed/${!#} ]] && echo "installed " ;;
"dpkg-query -S") [[ -e owner/${2##*/} ]] && echo "$(<"owner/${2##*/}"):arm64: $2" ;;
"dpkg --verify") [[ ! -e changed ]] || cat changed ;;
"ldconfig "*) echo "$MACHINE/lib: (from /etc/ld.so.conf:1)" ;;
"id -u") echo 1000 ;;
"sudo "*) "$@" ;;
"cc "*) ln -sf "$0" "$MACHINE/sdk/${!#}" ;;
"find_device "*) cat device 2>/dev/null || [[ -e installed/pocl-opencl-icd ]] ;;
esac
