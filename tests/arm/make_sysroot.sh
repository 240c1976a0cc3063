#!/usr/bin/env bash
# Usage: make_sysroot.sh FOLDER
#
# Unpacks the distribution's arm64 libraries into FOLDER/root. apt works on a state of its own there, so the machine's
# packages and architectures stay as they are.
set -euo pipefail

folder=$1
packages=(libc6-dev libdeflate-dev libflac-dev libogg-dev libvorbis-dev libstb-dev libjpeg-dev libsndfile1-dev
    libmpg123-dev libebur128-dev libarchive-dev libjansson-dev libutf8proc-dev nettle-dev libcmocka-dev zlib1g-dev
    libmd-dev)

if [[ -f $folder/packages && $(<"$folder/packages") == "${packages[*]}" ]]; then
    exit
fi
rm -rf "$folder"
mkdir -p "$folder"/{root,state/lists/partial,cache/archives/partial}
touch "$folder/state/status"

apt_for_arm() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State="$folder/state" \
        -o Dir::State::status="$folder/state/status" -o Dir::Cache="$folder/cache" -o Debug::NoLocking=true \
        -o APT::Sandbox::User="$(id -un)" "$@"
}

apt_for_arm update
apt_for_arm install --yes --download-only --no-install-recommends "${packages[@]}"
for package in "$folder"/cache/archives/*.deb; do
    dpkg-deb --extract "$package" "$folder/root"
done

# An absolute link would lead out of the sysroot.
find "$folder/root" -type l -lname '/*' -print0 | while IFS= read -r -d '' link; do
    ln --symbolic --force --no-dereference --relative "$folder/root$(readlink "$link")" "$link"
done
echo "${packages[*]}" >"$folder/packages"
