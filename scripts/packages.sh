# shellcheck shell=bash
# Installs Debian or Ubuntu packages, and never over a vendor's libOpenCL. Source this file.

# Packages that must not arrive, not even as a dependency. A caller may add to them.
unwanted_packages=()

# Prints every libOpenCL in the folders that the dynamic linker searches.
opencl_libraries() {
    local folder file
    {
        tr : '\n' <<<"${LD_LIBRARY_PATH:-}"
        { PATH=$PATH:/sbin ldconfig -vNX 2>/dev/null || true; } | sed -n 's|^\(/[^:]*\):.*|\1|p'
    } | while read -r folder; do
        for file in "$folder"/libOpenCL.so*; do
            [[ ! -e $file && ! -L $file ]] || echo "$file"
        done
    done
}

# Prints a libOpenCL that is not the distribution's ICD loader, and fails if there is none.
# Board images have them as packages, as loose files, and as links or copies over the loader's own.
vendor_opencl_library() {
    local file
    while read -r file; do
        if [[ $(dpkg-query -S "$(realpath -m "$file")" 2>/dev/null) != ocl-icd-libopencl1:* ||
            $(dpkg --verify ocl-icd-libopencl1 2>/dev/null) == *libOpenCL* ]]; then
            echo "$file"
            return 0
        fi
    done < <(opencl_libraries)
    return 1
}

as_root() {
    if (($(id -u) == 0)); then "$@"; else sudo "$@"; fi
}

# Prints why the packages should not be installed, or nothing. apt only simulates here.
objection_to() {
    local plan package vendor
    if ! plan=$(LC_ALL=C apt-get install --simulate --no-install-recommends "$@" 2>&1); then
        echo "apt says: ${plan##*$'\n'}"
    elif package=$(grep -m 1 -oP '^Remv \K\S+' <<<"$plan"); then
        echo "it would remove $package"
    elif grep -qE '^Inst (ocl-icd-libopencl1|ocl-icd-opencl-dev|\S+-libopencl1)[ :]' <<<"$plan" &&
        vendor=$(vendor_opencl_library); then
        echo "it could replace the vendor's $vendor"
    else
        for package in "${unwanted_packages[@]}"; do
            [[ $plan != *$'\n'"Inst $package"[\ :]* ]] || echo "it would bring in $package"
        done
    fi
}

# install_missing required|optional PACKAGE...
install_missing() {
    local need=$1 package objection missing=() accepted=()
    shift
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt here. Install your system's own equivalents of: $*" >&2
        return 0
    fi
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    # One dead repository fails the update, and is no reason to stop.
    [[ ${apt_updated:-} ]] || as_root apt-get update -qq || true
    apt_updated=yes

    if [[ -z $(objection_to "${missing[@]}") ]]; then
        accepted=("${missing[@]}")
    else
        for package in "${missing[@]}"; do
            objection=$(objection_to "${accepted[@]}" "$package")
            if [[ -z $objection ]]; then
                accepted+=("$package")
            else
                echo "Not installing $package: $objection" >&2
                [[ $need == optional ]] || return 1
            fi
        done
    fi
    ((${#accepted[@]})) || return 0

    echo "Installing ${accepted[*]}"
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        --no-remove -o DPkg::Lock::Timeout=300 "${accepted[@]}"
}

# Installs those of the packages that are missing, through sudo unless run as root.
install_packages() {
    install_missing required "$@"
}

# The same, but passes over each package that cannot be had safely, and says why.
install_optional_packages() {
    install_missing optional "$@"
}
