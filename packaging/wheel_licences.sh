#!/usr/bin/env bash
# Usage: wheel_licences.sh WHEEL FOLDER
# Copies a repaired wheel into FOLDER, with Debian's licence texts for the libraries that are bundled or compiled in.
set -euo pipefail
wheel=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

wheel unpack --dest "$work" "$wheel" >/dev/null
unpacked=$(echo "$work"/reseed-*)
texts=$(echo "$unpacked"/reseed-*.dist-info)/licenses/libraries
mkdir -p "$texts"

packages=$("$(dirname "$0")/../scripts/install_packages.sh" --list libraries)
packages+=" $(dpkg-query --search /usr/include/boost/version.hpp | cut -d: -f1)" # libboost-dev only points to it.
for bundled in "$unpacked"/reseed.libs/*; do
    # auditwheel puts a hash into each name.
    name=$(basename "$bundled" | sed -E 's/-[0-9a-f]{8}\././')
    packages+=" $(dpkg-query --search "*/$name" | cut -d: -f1)"
done
for package in $packages; do cp "/usr/share/doc/$package/copyright" "$texts/$package"; done
cp -RL /usr/share/common-licenses "$texts"
mkdir -p "$2"
wheel pack --dest-dir "$2" "$unpacked" >/dev/null
