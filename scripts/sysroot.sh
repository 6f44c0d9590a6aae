# shellcheck shell=bash
# The sysroot that quickstart.sh builds against. Source this file from the top of the repository.

# Debian 11 has the oldest glibc, 2.31, of the releases that have all of our libraries. Programs
# built against it run on Debian 11, Ubuntu 20.04 and everything later.
sysroot_release=${MALICL_DEBIAN_RELEASE:-bullseye}

# default_sysroot ARCH prints its folder, which all of a user's projects share.
default_sysroot() {
    local cache=${MALICL_ARM64_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/malicl-arm64}
    realpath -m "$cache/$sysroot_release-$1"
}

# make_default_sysroot ARCH
make_default_sysroot() {
    local folder
    folder=$(default_sysroot "$1")
    [[ -d $folder ]] || toolchains/make-sysroot --arch "$1" "$sysroot_release" "$folder"
}
