#!/usr/bin/env bash
# Usage: wheel_licences.sh WHEEL
# Adds Debian's licence texts to a repaired wheel: for each library that it bundles, and for those compiled into it.
set -euo pipefail
wheel=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

wheel unpack --dest "$work" "$wheel" >/dev/null
unpacked=$(echo "$work"/reseed-*)
texts=$(echo "$unpacked"/reseed-*.dist-info)/licenses/libraries
mkdir -p "$texts"

packages=$("$(dirname "$0")/../scripts/install_packages.sh" --list libraries)
for bundled in "$unpacked"/reseed.libs/*; do
    # auditwheel puts a hash into each name.
    name=$(basename "$bundled" | sed -E 's/-[0-9a-f]{8}\././')
    packages+=" $(dpkg-query --search "*/$name" | cut -d: -f1)"
done
for package in $packages; do cp "/usr/share/doc/$package/copyright" "$texts/$package"; done
cp -RL /usr/share/common-licenses "$texts"
wheel pack --dest-dir "$(dirname "$wheel")" "$unpacked" >/dev/null
