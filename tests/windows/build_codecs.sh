#!/usr/bin/env bash
# Usage: build_codecs.sh FOLDER
#
# Cross-builds static libogg, libvorbis and libFLAC from the distribution's source packages, into FOLDER/prefix. apt
# works from lists of its own in FOLDER, so the system's sources stay as they are.
set -euo pipefail

toolchain=$(cd "$(dirname "$0")/../.." && pwd)/cmake/mingw-w64.cmake
mkdir -p "$1"
cd "$1"
prefix=$PWD/prefix
[[ -e $prefix/complete ]] && exit

mkdir -p apt/lists/partial apt/parts
private_apt=(apt-get -qq -o Dir::Etc::SourceList="$PWD/apt/sources.list" -o Dir::Etc::SourceParts="$PWD/apt/parts"
    -o Dir::State::Lists="$PWD/apt/lists" -o Dir::Cache="$PWD/apt" -o APT::Sandbox::User="$(id -un)")

# The sources come from wherever this machine gets the binaries: "libogg-dev | 1.3.5-3 | URI SUITE/COMPONENT ...".
apt-cache madison libogg-dev libvorbis-dev libflac-dev |
    sed -nE 's,.*\| ([^ ]+) ([^ ]+)/([^ /]+) [^ ]+ Packages$,deb-src \1 \2 \3,p' | sort -u >apt/sources.list
if [[ ! -s apt/sources.list ]]; then
    echo "$0: apt does not know where libogg-dev comes from: run apt-get update" >&2
    exit 1
fi
"${private_apt[@]}" update

build_package() {
    local package=$1
    echo "Cross-building $package"
    rm -rf "$package"
    mkdir "$package"
    (
        cd "$package"
        "${private_apt[@]}" source --download-only "$package"
        dpkg-source --extract ./*.dsc source
        cmake -S source -B build -G Ninja --toolchain "$toolchain" -DCMAKE_BUILD_TYPE=Release \
            -DCMAKE_FIND_ROOT_PATH="$prefix" -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_POLICY_VERSION_MINIMUM=3.5 \
            -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "${@:2}"
        cmake --build build --target install
    ) >"$package.log" 2>&1 &
    # Waiting for a job keeps `set -e` in force inside it, which `( ... ) ||` would not.
    wait $! || {
        cat "$package.log" >&2
        exit 1
    }
}

build_package libogg -DINSTALL_DOCS=OFF
build_package libvorbis
build_package flac -DBUILD_CXXLIBS=OFF -DBUILD_PROGRAMS=OFF -DBUILD_EXAMPLES=OFF -DBUILD_DOCS=OFF \
    -DINSTALL_MANPAGES=OFF -DWITH_OGG=OFF -DWITH_FORTIFY_SOURCE=OFF -DWITH_STACK_PROTECTOR=OFF
cp -r /usr/include/stb "$prefix/include/"
touch "$prefix/complete"
