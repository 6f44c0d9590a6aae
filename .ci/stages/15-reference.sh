#!/usr/bin/env bash
# The API reference builds, and nothing in it lacks a comment.
set -euo pipefail
source .ci/common.sh
install_packages "${lint_packages[@]}"
fetch build
cmake build >/dev/null # so that it finds a Doxygen that was installed after the build
cmake --build build --target reference

echo "--- a function without a comment is noticed"
printf '/* A file. */\n\n/* Known. */\nint known(void);\n\nint unknown(void);\n' >build/probe.h
printf '@INCLUDE=build/Doxyfile.doxygen\nINPUT=build/probe.h\nHTML_OUTPUT=probe\n' | doxygen -
[[ $(grep -o 'Member [a-z]*' build/reference.log) == "Member unknown" ]]
