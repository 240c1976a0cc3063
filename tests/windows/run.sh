#!/usr/bin/env bash
# Usage: run.sh BUILD_DIR WINDOWS_DIR, both absolute. They hold bmspack and, from `./dev package-windows`, bmspack.exe.
#
# Under Wine: compares the runtime with Linux's, and runs the command's tests, those for Windows alone, and the
# conformance suites if BMSPACK_SHARED_DIR has them. Goes on past a failure.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
work=$2/tests
export BMSPACK_LINUX=$1/bmspack BMSPACK_EXE=$2/bmspack.exe BMSPACK_DESKTOP=$work/windows/desktop.exe

build_programs() {
    cmake -S "$here" -B "$work/$1" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release "${@:2}"
    cmake --build "$work/$1"
}

build_programs linux
build_programs windows -DCMAKE_TOOLCHAIN_FILE="$here/../../cmake/mingw-w64.cmake" -DBMSPACK_WERROR=ON \
    -DCMAKE_FIND_ROOT_PATH="$2/libraries/prefix" -DCMAKE_C_FLAGS=-DFLAC__NO_DLL -DCMAKE_EXE_LINKER_FLAGS=-static

# Wine takes the encoding of file names from the locale. The overrides stop it from offering to download Mono and Gecko,
# and from waiting in its debugger after a crash.
# The one kind of message that is left on says why Wine itself failed to start a process.
export LC_ALL=C.UTF-8 WINEPREFIX=$work/wine WINEDEBUG=-all,err+virtual WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe='
mkdir -p "$WINEPREFIX"
# Otherwise each command starts Wine's services anew, and a test waits for those to let go of its pipes.
wineserver --persistent
trap 'wineserver --kill' EXIT
wineboot --init >/dev/null 2>&1

command=$work/bmspack
# shellcheck disable=SC2016
printf '#!/bin/sh\nLC_ALL=C.UTF-8 exec wine "$BMSPACK_EXE" "$@"\n' >"$command"
chmod +x "$command"

failed=()
run() {
    printf '\n== %s\n' "$1"
    PYTHONPATH=$here/../cli timeout 600 python3 -B "${@:2}" || failed+=("$1")
}

run runtime "$here/compare_test.py" "$BMSPACK_LINUX" "$work/linux/report" "$work/windows/report.exe"
run package "$here/package_test.py" "$2"
run windows "$here/command_test.py" "$command"
for name in game connect server; do
    BMSPACK_JAVA=$2/java/Library/lib/jvm/bin/java.exe run "agent/$name" "$here/../agent/${name}_test.py" "$command"
done
# Not limits_test.py: Wine cannot start under its cap on address space. --verbose names each test that is skipped.
for name in cli/{add,archives,faults,images,library,names,pack,reading,sounds,usage,versions} \
    safety/{history,pack_names,proof,replacing,salvage,songs} inputs/odd_{archives,charts,images,names,sounds} \
    library/{find,import,quick,remove,routing,unpack} authors/{checklist,diff,event,preview,sources}; do
    run "$name" "$here/../${name}_test.py" "$command" --verbose 2> >(grep -v ' ok$' >&2)
done
if [[ -e $BMSPACK_SHARED_DIR/tools/conformance.py ]]; then
    conformance=("$BMSPACK_SHARED_DIR/tools/conformance.py" "$command")
    run "conformance songs" "${conformance[@]}" songs
    run "conformance charts" "${conformance[@]}" charts
    # No Windows folder has names that differ only in case, or that are not Unicode.
    inexpressible='name-case-twins|name-sjis-bytes-on-disk'
    mapfile -t cases < <(tar -tf "$BMSPACK_SHARED_DIR/corpus/cases.tar.xz" | cut -sd/ -f2 | sort -u |
        grep -vxE "|$inexpressible")
    run "conformance cases, without $inexpressible" "${conformance[@]}" cases "${cases[@]/#/--only=}"
fi

if ((${#failed[@]})); then
    printf 'Failed: %s\n' "${failed[@]}" >&2
    exit 1
fi
