#!/usr/bin/env bash
# Usage: make_packs.sh FOLDER
#
# Fills FOLDER with the packs that the bindings are tested on. Beside each NAME.ck is NAME.txt, the C runtime's report
# on it. The corpus songs, if there are any, go to FOLDER/corpus/.
set -euo pipefail

top=$(cd "$(dirname "$0")/../.." && pwd)
out=$1
corpus=${BMSPACK_SHARED_DIR:-$top/../shared}/corpus

# pack NAME SOURCE [OPTION]...
pack() {
    "$top/build/bmspack" pack "${@:2}" -o "$out/$1.ck" --quiet 2>"$out/log" || { cat "$out/log" >&2 && exit 1; }
}

mkdir -p "$out/songs" "$out/corpus"
"$top/build/tests/binding_songs" "$out/songs"
pack rich "$out/songs/rich" --loudness
pack instant "$out/songs/rich" --profile instant --layout linear
pack vorbis "$out/songs/vorbis"
pack long "$out/songs/long"
pack sample "$top/samples/song"
cp "$top/tests/golden/v1-compact-nested.ck" "$out/released.ck"
cp "$top/tests/golden/v2-compact-nested.ck" "$out/codecs.ck"
if [[ -d $corpus ]]; then
    pack rare-vorbis "$corpus/vorbis"
    for song in "$corpus"/songs/*/; do
        pack "corpus/$(basename "$song")" "$song"
    done
fi

# Two of the corpus stand for all: one of Vorbis and PNG, and one of WAV.
for file in "$out"/*.ck "$out"/corpus/{evangelize,hidamari}.ck; do
    [[ ! -e $file ]] || "$top/build/tests/binding_report" "$file" >"${file%.ck}.txt"
done
