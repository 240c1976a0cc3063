#!/usr/bin/env bash
# Builds the NuGet package as build-dotnet/feed/Bmspack.VERSION.nupkg. `./dev package-dotnet` runs this, once it has
# installed the tools and fetched the codecs' sources.
set -euo pipefail

cd "$(dirname "$0")"
top=$(cd ../../.. && pwd)
out=$top/build-dotnet

# build_native RUNTIME_ID FILE [CMAKE_OPTION]...
build_native() {
    cmake -S ../native -B "$out/$1" -G Ninja -DCMAKE_BUILD_TYPE=Release -DBMSPACK_WERROR=ON --log-level=WARNING "${@:3}"
    cmake --build "$out/$1"
    install -D "$out/$1/song/$2" "$out/contents/runtimes/$1/native/$2"
}

# NuGet would go on using a package of this version that it has unpacked before.
rm -rf "$out"/{contents,feed,unpacked}
build_native linux-x64 libbmspack.so
build_native win-x64 libbmspack.dll --toolchain "$top/cmake/mingw-w64.cmake"
../native/print_notices.sh "$top/build-sources" \
    "the MinGW-w64 runtime, on Windows" /usr/share/doc/mingw-w64-common/copyright >"$out/contents/NOTICES.txt"

version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$out/linux-x64/CMakeCache.txt")
dotnet pack --verbosity quiet --artifacts-path "$out/artifacts" --output "$out/feed" -p:Version="$version"
echo "$out/feed/Bmspack.$version.nupkg"
