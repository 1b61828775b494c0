#!/bin/sh
# Builds and tests the conda packages, and leaves them as a channel in dist/conda. Arguments go to rattler-build.
set -eu
cd "$(dirname "$0")/../.."
command -v rattler-build >/dev/null || { echo "The conda packages need rattler-build, from conda-forge." >&2; exit 1; }
[ -f build/web/page.html ] || { echo "build/web/page.html is missing; run make first." >&2; exit 1; }

rm -rf build/conda dist/conda
rattler-build build --recipe packaging/conda --channel conda-forge --output-dir build/conda "$@"
mkdir -p dist/conda
cp -R build/conda/linux-* build/conda/noarch dist/conda
chmod -R a+rX dist/conda # rattler-build lets only their owner read the packages.
