#!/usr/bin/env bash
# Usage: package.sh BUILD_DIR
#
# Zips the command and the runtime of a finished build of the `windows` preset, with what their libraries' licences ask
# for. The sources of the LGPL libraries go into a second zip, to be offered wherever the first is.
set -euo pipefail

source_dir=$(cd "$(dirname "$0")/../.." && pwd)
cd "$1"
name=bmspack-$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' CMakeCache.txt)-windows-x64
licences=libraries/prefix/licences
lgpl_packages=(libsndfile mpg123 nettle)

# Old versions of Notepad show no other line ends.
for_notepad() {
    sed 's/$/\r/'
}

# list_exports DLL LAYER...: other compilers make their own import library from this.
list_exports() {
    local layers=("${@:2}")
    layers=("${layers[@]/#/$source_dir/tests/install/exports/}")
    { printf 'LIBRARY %s.dll\nEXPORTS\n' "$1" && cat "${layers[@]/%/.txt}"; } | for_notepad
}

stage_program() {
    mkdir -p "$1"/{runtime/include/bmspack,licences}
    cp bmspack.exe bmspack-agent.jar "$1/"
    for_notepad </usr/share/doc/libasm-java/copyright >"$1/licences/libasm-java.txt"
    cp runtime/libbmspack.dll{,.a} packer/song/libbmspack-song.dll{,.a} "$1/runtime/"
    cp "$source_dir"/{chunkspec,runtime,packer/song}/include/bmspack/*.h "$1/runtime/include/bmspack/"
    list_exports libbmspack chunkspec runtime >"$1/runtime/libbmspack.def"
    list_exports libbmspack-song chunkspec runtime song >"$1/runtime/libbmspack-song.def"
    for_notepad <"$source_dir/cmake/windows/README.txt" >"$1/README.txt"
    for_notepad <"$source_dir/LICENSE" >"$1/licences/bmspack.txt"
    cat "$source_dir/cmake/windows/SOURCES.txt" "$licences"/*.version | for_notepad >"$1/licences/SOURCES.txt"
    # Debian's notices refer to these texts and do not repeat them.
    local notice
    for notice in "$licences"/*.txt /usr/share/common-licenses/{Apache-2.0,GPL-2,GPL-3,LGPL-2.1,LGPL-3}; do
        for_notepad <"$notice" >"$1/licences/$(basename "$notice" .txt).txt"
    done
}

stage_sources() {
    mkdir -p "$1/bmspack"
    cp -r "$source_dir"/{CMakeLists.txt,CMakePresets.json,LICENSE,dev,chunkspec,cmake,docs,packer,runtime,tests} \
        "$1/bmspack/"
    local package
    for package in "${lgpl_packages[@]}"; do
        cp "libraries/$package"/*.tar.* "$1/"
    done
}

zip_up() {
    rm -rf "$2" "$2.zip"
    "$1" "$2"
    zip -qrX "$2.zip" "$2"
    rm -rf "$2"
    echo "$PWD/$2.zip"
}

zip_up stage_program "$name"
zip_up stage_sources "$name-sources"
