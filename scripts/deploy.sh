#!/usr/bin/env bash
# Packs built programs into a folder to copy to a board. The `deploy` target runs this.
#
# Usage: deploy.sh BUILD_FOLDER FILE...
# CC, SYSROOT, STRIP and READELF describe the toolchain.
set -euo pipefail
export LC_ALL=C
build=$1
shift

# Every board has these. A copy would also get in the way of its GPU driver, which loads them too.
board_libraries='^(ld-linux|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|z|OpenCL)\.so)'

folder=$(mktemp -d "$build/deploy.XXXXXX")
trap 'rm -rf "$folder"' EXIT
chmod 755 "$folder"

is_binary() {
    "$READELF" -h "$1" &>/dev/null
}

needed_libraries() {
    "$READELF" -d "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'
}

# Programs look in lib/malicl, so the board needs no packages. The benchmarks' peers are left out.
# pack_libraries_of FILE PATTERN
pack_libraries_of() {
    local library path packed
    while read -r library; do
        packed=$folder/lib/malicl/$library
        [[ $library =~ $2 && ! $library =~ $board_libraries && ! -e $packed ]] || continue
        path=$build/lib/malicl/$library
        [[ -e $path ]] || path=$("$CC" ${SYSROOT:+"--sysroot=$SYSROOT"} "-print-file-name=$library")
        [[ $path == /* ]] || continue
        install -D -m 644 "$path" "$packed"
        "$STRIP" --strip-unneeded "$packed"
        pack_libraries_of "$packed" .
    done < <(needed_libraries "$1")
}

newest_glibc() {
    "$READELF" -V "$@" | grep -oP 'Name: GLIBC_\K[0-9.]+' | sort -V | tail -n 1
}

report() {
    local file library
    printf '%-36s %-6s %s\n' File glibc "Other libraries that the board must have"
    for file in "$@"; do
        printf '%-36s %-6s' "$file" "$(newest_glibc "$file")"
        for library in $(needed_libraries "$file"); do
            [[ $library =~ ^(ld-linux|lib(c|m|dl|rt|pthread)\.so) || -e lib/malicl/$library ]] ||
                printf ' %s' "$library"
        done
        echo
    done | sed 's/ *$//'
    echo "The board needs glibc $(newest_glibc "$@") or later: \`ldd --version\` shows its own."
}

for file in "$@"; do
    place=${file#"$build"/}
    install -D "$file" "$folder/$place"
    is_binary "$file" || continue
    "$STRIP" --strip-unneeded "$folder/$place"
    wanted=.
    [[ $place != bench/* ]] || wanted=^libmalicl
    pack_libraries_of "$file" "$wanted"
done

cd "$folder"
binaries=()
while read -r file; do
    ! is_binary "$file" || binaries+=("$file")
done < <(find . -type f -printf '%P\n' | sort)
report "${binaries[@]}" | tee REQUIREMENTS.txt
rm -rf "$build/deploy"
mv "$folder" "$build/deploy"
echo "Copy $build/deploy to the board."
