#!/usr/bin/env bash
# Usage: fetch_sources.sh FOLDER PACKAGE...
#
# Unpacks each of the distribution's source packages, with its patches, into FOLDER/PACKAGE, unless it is there. apt
# works from lists of its own in FOLDER, so the system's sources stay as they are.
set -euo pipefail

mkdir -p "$1"
cd "$1"
as_this_user=(-o APT::Sandbox::User="$(id -un)")
private_apt=(apt-get -qq -o Dir::Etc::SourceList="$PWD/apt/sources.list" -o Dir::Etc::SourceParts="$PWD/apt/parts"
    -o Dir::State::Lists="$PWD/apt/lists" -o Dir::Cache="$PWD/apt" "${as_this_user[@]}")

update_source_lists() {
    mkdir -p apt/lists/partial apt/parts
    # The sources come from wherever this machine gets the binaries: "libogg-dev | 1.3.5-3 | URI SUITE/COMPONENT ...".
    apt-cache madison libogg-dev libflac-dev libdeflate-dev |
        sed -nE 's,.*\| ([^ ]+) ([^ ]+)/([^ /]+) [^ ]+ Packages$,deb-src \1 \2 \3,p' | sort -u >apt/sources.list
    if [[ ! -s apt/sources.list ]]; then
        echo "$0: apt does not know where libogg-dev comes from: run apt-get update" >&2
        exit 1
    fi
    "${private_apt[@]}" update
}

# `apt-get source` would also insist on the upstream signature, which not every mirror has. The hashes in apt's signed
# lists vouch for the files.
fetch() {
    local package=$1 uri name hash
    rm -rf download
    mkdir -p download/source
    "${private_apt[@]}" source --print-uris "$package" | grep "^'" | while read -r uri name _ hash; do
        [[ $name == *.asc ]] || /usr/lib/apt/apt-helper -qq "${as_this_user[@]}" \
            download-file "${uri//\'/}" "$PWD/download/$name" "$hash"
    done
    tar -xf download/*.orig.tar.* -C download/source --strip-components=1
    tar -xf download/*.debian.tar.* -C download/source
    dpkg-source --before-build download/source >/dev/null
    mv download/source "$package"
    rm -rf download
}

missing=()
for package in "${@:2}"; do
    [[ -d $package ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0
if ! command -v apt-get >/dev/null; then
    echo "$0: there is no apt. Unpack the sources of these into folders of their names in $PWD: ${missing[*]}" >&2
    exit 1
fi
update_source_lists
for package in "${missing[@]}"; do
    echo "Fetching the source of $package"
    fetch "$package"
done
