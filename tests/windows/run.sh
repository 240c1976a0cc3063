#!/usr/bin/env bash
# Usage: run.sh BUILD_DIR WORK_DIR, both absolute. BUILD_DIR has the bmspack command.
#
# Builds report.c for Linux and, statically linked with every codec, for Windows. Then compares the two.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
command=$1/bmspack
work=$2

build_report() {
    cmake -S "$here" -B "$work/$1" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release "${@:2}"
    cmake --build "$work/$1"
}

"$here/build_codecs.sh" "$work/codecs"
build_report linux
build_report windows -DCMAKE_TOOLCHAIN_FILE="$here/../../cmake/mingw-w64.cmake" \
    -DCMAKE_FIND_ROOT_PATH="$work/codecs/prefix" -DBMSPACK_WERROR=ON -DBMSPACK_WITH_LIBDEFLATE=OFF \
    -DZLIB_LIBRARY=/usr/x86_64-w64-mingw32/lib/libz.a -DCMAKE_C_FLAGS=-DFLAC__NO_DLL -DCMAKE_EXE_LINKER_FLAGS=-static

# Wine takes the encoding of file names from the locale. The overrides stop it from offering to download Mono and Gecko.
export LC_ALL=C.UTF-8 WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
python3 -B "$here/compare_test.py" "$command" "$work/linux/report" "$work/windows/report.exe"
