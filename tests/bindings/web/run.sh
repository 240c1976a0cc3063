#!/usr/bin/env bash
# Usage: run.sh [NAME]... | run.sh --bench SONGS
#
# Installs the npm package of build-web/ into a new project outside the checkout, and there runs each NAME.test.mjs, or
# all of them, or the benchmark. The page's screenshots go to build-web/screenshots/.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
export BMSPACK_CHECKOUT=${here%/tests/bindings/web}
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT

cd "$project"
cp -r "$here"/{*.mjs,support} .
echo '{"private": true, "type": "module"}' >package.json
npm install --offline --no-audit --no-fund --loglevel=error "$BMSPACK_CHECKOUT"/build-web/bmspack-*.tgz
cp -r "$BMSPACK_CHECKOUT/build-web/site" .

if [[ ${1:-} == --bench ]]; then
    node bench.mjs "$2"
    exit
fi
"$here/../make_packs.sh" packs
files=(*.test.mjs)
(($# == 0)) || files=("${@/%/.test.mjs}")
# The page's tests spend most of their time waiting for a song, so no core is kept free.
node --test --test-concurrency="$(nproc)" --test-reporter=spec --test-timeout=600000 "${files[@]}"
