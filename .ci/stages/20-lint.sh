#!/usr/bin/env bash
# Formatting and static analysis of every file. Uses the test stage's build folder.
set -euo pipefail
source scripts/packages.sh
install_packages clang-format clang-tidy shellcheck python3-venv

git ls-files -z '*.c' '*.h' '*.cl' '*.cpp' | xargs -0 clang-format --dry-run --Werror

# Files that only another build compiles, as the consumer projects' are, get these include paths.
mapfile -t includes < <(find common routines tools -type d -name include -printf "--extra-arg=-I$PWD/%p\n")
git ls-files -z '*.c' '*.cpp' |
    xargs -0 -n 8 -P "$(nproc)" clang-tidy -p build --quiet "${includes[@]}" 2>&1 |
    { grep -v ' generated\.$' || true; }

# Scripts are found by their first line too, since commands have no extension.
mapfile -t shell < <({ git ls-files '*.sh'; git grep -lE '^#!.*/(env )?(ba)?sh$' -- ':!*.*'; echo .ci/run; } | sort -u)
shellcheck -x "${shell[@]}"

/usr/bin/python3 -m venv build-lint
build-lint/bin/pip install -q 'ruff==0.14.*' 'mypy==1.18.*'
mapfile -t python < <({ git ls-files '*.py'; git grep -l '^#!/usr/bin/env python3$' -- ':!*.*'; } | sort -u)
build-lint/bin/ruff check "${python[@]}"
build-lint/bin/ruff format --check "${python[@]}"
mapfile -t typed < <(printf '%s\n' "${python[@]}" | grep -v '^tests/')
((${#typed[@]} == 0)) || build-lint/bin/mypy "${typed[@]}"
