#!/usr/bin/env bash
# Installs the Debian or Ubuntu packages that the named groups lack. Elsewhere, and in the conda environment of
# environment.yml, it does nothing. After --list, the groups' packages are only printed.
set -euo pipefail

unless_on_path() { command -v "$1" >/dev/null || echo "${@:2}"; }

packages_of() {
    case $1 in
    libraries)
        echo libboost-dev libcli11-dev libdeflate-dev libeigen3-dev libfast-float-dev libfmt-dev libhdf5-dev libhwy-dev \
            libisal-dev liblzf-dev libtbb-dev libxxhash-dev libzstd-dev nlohmann-json3-dev
        ;;
    build)
        echo g++ cmake ninja-build
        packages_of libraries
        unless_on_path npm nodejs npm
        ;;
    cpp-tests) echo libgtest-dev libgmock-dev ;;
    arm) echo g++-aarch64-linux-gnu qemu-user ;;
    clang) echo clang-16 libc++-16-dev libc++abi-16-dev ;;
    python) echo python3-dev python3-venv ;;
    web-tests)
        unless_on_path chromium chromium
        unless_on_path firefox firefox-esr
        unless_on_path pdftotext poppler-utils
        ;;
    r-tests)
        echo r-base-dev r-bioc-singlecellexperiment r-cran-cpp11 r-cran-hdf5r r-cran-jsonlite r-cran-lintr r-cran-mclust \
            r-cran-seurat r-cran-testthat
        ;;
    lint) echo clang-format clang-tidy r-cran-lintr ;;
    bench) echo r-bioc-limma r-cran-hdf5r r-cran-mclust r-cran-seurat time ;;
    packages) unless_on_path R r-base-core ;;
    ci) echo ccache git ;;
    *) echo "There is no group of packages called $1." >&2 && return 2 ;;
    esac
}

if [ "$1" = --list ]; then
    for group in "${@:2}"; do packages_of "$group"; done
    exit 0
fi
if ! command -v apt-get >/dev/null || [ -d "${CONDA_PREFIX:-/nonexistent}/include/hwy" ]; then exit 0; fi

missing=()
for group in "$@"; do
    packages=$(packages_of "$group")
    for package in $packages; do
        [ "$(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
    done
done
[ ${#missing[@]} -gt 0 ] || exit 0

echo "Installing ${missing[*]}" >&2
as_root=(env DEBIAN_FRONTEND=noninteractive)
[ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
