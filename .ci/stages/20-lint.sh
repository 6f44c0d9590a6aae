#!/usr/bin/env bash
# Formatting and static analysis of every file.
set -euo pipefail
source .ci/common.sh
install_packages "${lint_packages[@]}"
fetch build

/usr/bin/python3 .ci/check_includes.py build
git ls-files -z '*.c' '*.h' '*.cl' '*.cpp' | xargs -0 clang-format --dry-run --Werror

# Files that only another build compiles, as the consumer projects' are, get these include paths.
mapfile -t includes < <(find common routines tools -type d -name include -printf "--extra-arg=-I$PWD/%p\n")
# The analyser gets this many steps for each function. Its default takes four times as long.
steps=(--extra-arg={-Xclang,-analyzer-config,-Xclang,max-nodes=30000})
git ls-files -z '*.c' '*.cpp' |
    xargs -0 -n 8 -P "$(nproc)" clang-tidy -p build --quiet "${includes[@]}" "${steps[@]}" 2>&1 |
    { grep -v ' generated\.$' || true; }

# Scripts are found by their first line too, since commands have no extension.
mapfile -t shell < <({ git ls-files '*.sh'; git grep -lE '^#!.*/(env )?(ba)?sh$' -- ':!*.*'; echo .ci/run; } | sort -u)
shellcheck -x "${shell[@]}"

fetch lint_tools
mapfile -t python < <({ git ls-files '*.py' '*.pyi'; git grep -l '^#!/usr/bin/env python3$' -- ':!*.*'; } | sort -u)
build-lint/bin/ruff check "${python[@]}"
build-lint/bin/ruff format --check "${python[@]}"
mapfile -t typed < <(printf '%s\n' "${python[@]}" | grep -v '^tests/')
((${#typed[@]} == 0)) || build-lint/bin/mypy "${typed[@]}"
