#!/bin/sh
# Writes dist/reseed_VERSION.tar.gz: the R package with the C++ sources and the bundled report page, so that it
# installs without the checkout or npm. Usage: tarball.sh [BUILD_DIR], a finished build that has the page.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
page=${1:-$root/build}/web/page.html
[ -f "$page" ] || { echo "$page is missing; run make first." >&2; exit 1; }
staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT

cp -R "$root/r" "$staging/reseed"
engine=$staging/reseed/src/engine
mkdir -p "$engine/web/prebuilt" "$root/dist"
for part in CMakeLists.txt LICENSE cli cmake src; do cp -R "$root/$part" "$engine"; done
cp "$page" "$engine/web/prebuilt"
cd "$root/dist"
R CMD build "$staging/reseed"
