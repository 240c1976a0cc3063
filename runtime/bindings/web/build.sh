#!/usr/bin/env bash
# Builds the npm package as build-web/package/ and build-web/bmspack-VERSION.tgz. `./dev package-web` runs this, once it
# has installed the tools and fetched the codecs' sources.
set -euo pipefail

cd "$(dirname "$0")"
top=$(cd ../../.. && pwd -P)
out=$top/build-web
package=$out/package

bundle() {
    esbuild --bundle --format=esm --target=es2022 --minify --log-level=warning --outdir="$package/dist" "$@"
}

cmake -S ../native -B "$out/wasm" -G Ninja --toolchain "$PWD/wasm/toolchain.cmake" -DCMAKE_BUILD_TYPE=MinSizeRel \
    -DBMSPACK_WERROR=ON --log-level=WARNING
cmake --build "$out/wasm"

rm -rf "$package" "$out/types" "$out"/bmspack-*.tgz
tsc --project .
# Only the declarations that the public ones reach are shipped.
(cd "$out/types" && tsc "$PWD/index.d.ts" --listFilesOnly --module nodenext | sed -n "s,^$PWD/,,p" |
    xargs -I {} install -D -m 644 {} "$package/types/{}")
# Each of a browser's files stands alone, so that a bundler or an author can copy it as it is.
bundle index=src/index.ts worker=src/platform/worker.ts worklet=src/mixer/worklet.ts \
    song-worker=src/platform/song-worker.ts
bundle node=src/node.ts node-worker=src/platform/node-worker.ts node-song-worker=src/platform/node-song-worker.ts \
    --platform=node --external:./index.js
cp "$out"/wasm/wasm/{bmspack,song}.wasm "$package/dist/"
cp package.json README.md "$top/LICENSE" "$package/"
../native/print_notices.sh "$top/build-sources" musl "$(em-config EMSCRIPTEN_ROOT)/system/lib/libc/musl/COPYRIGHT" \
    >"$package/NOTICES.txt"

cd "$package"
npm pkg set version="$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$out/wasm/CMakeCache.txt")"
echo "$out/$(npm pack --silent --pack-destination "$out")"
