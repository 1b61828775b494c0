#!/usr/bin/env bash
# Every formatter, linter and type checker. `make lint` installs them and runs this.
set -euo pipefail
cd "$(dirname "$0")/.."
venv=$PWD/build/venv/bin

git ls-files '*.cpp' '*.hpp' | xargs clang-format --dry-run --Werror
"$venv/ruff" format --check
"$venv/ruff" check
"$venv/mypy"
npm --prefix web run --silent lint
npm --prefix web run --silent typecheck
# The R package's own files are linted with its check, since lintr needs it installed.
git ls-files '*.R' ':!r' ':!bench/r_package.R' | xargs Rscript -e 'found <- lapply(commandArgs(TRUE), lintr::lint)' \
    -e 'for (lints in found) if (length(lints) > 0) print(lints); quit(status = any(lengths(found) > 0))'

# On the unity files, so that each library's headers are parsed once a layer.
cmake --preset release -B build-lint --log-level=WARNING -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 \
    -DRESEED_TESTS=ON -DRESEED_BENCH=ON -DRESEED_PYTHON=ON -DPython_EXECUTABLE="$venv/python"
"$venv/python" -c 'import json; print(*(entry["file"] for entry in json.load(open("build-lint/compile_commands.json"))), sep="\n")' |
    grep -v -e nanobind -e report_page |
    xargs -P "$(getconf _NPROCESSORS_ONLN)" -n 1 clang-tidy -p build-lint --quiet --config-file=.clang-tidy \
        --extra-arg=-w --extra-arg=-fno-caret-diagnostics
