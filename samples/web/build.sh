#!/usr/bin/env bash
# Builds the page as build-web/site/, with the sample song, and its server as build-web/serve.js. `./dev web` runs this,
# once it has built the command and the npm package.
set -euo pipefail

cd "$(dirname "$0")"
out=../../build-web

tsc --project .
rm -rf "$out/site"
mkdir -p "$out/site/bmspack"
cp index.html style.css "$out/site/"
cp "$out"/package/dist/{index.js,worker.js,worklet.js,bmspack.wasm,song-worker.js,song.wasm} \
    "$out"/package/{LICENSE,NOTICES.txt} "$out/site/bmspack/"
esbuild src/main.ts --bundle --format=esm --target=es2022 --log-level=warning --outfile="$out/site/player.js" \
    --alias:bmspack=./bmspack/index.js --external:./bmspack/index.js --tsconfig-raw='{}'
esbuild serve.ts --format=esm --log-level=warning --outfile="$out/serve.js"
../../build/bmspack pack ../song --quiet -o "$out/site/song.ck"
