#!/usr/bin/env bash
# Usage: run.sh BUILD_DIR WORK_DIR, both absolute. BUILD_DIR has this machine's bmspack command.
#
# Cross-builds for aarch64, runs the unit, codec and golden tests under qemu, and compares packs of both profiles with
# this machine's.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
native=$1/bmspack
work=$2
sysroot=$work/sysroot/root
shared=${BMSPACK_SHARED_DIR:-$root/../shared}

"$here/make_sysroot.sh" "$work/sysroot"
cmake -S "$root" -B "$work/build" -G Ninja --log-level=WARNING --toolchain "$here/toolchain.cmake" \
    -DCMAKE_SYSROOT="$sysroot" -DBMSPACK_BUILD_SAMPLES=OFF -DBMSPACK_BUILD_SHARED=OFF -DBMSPACK_WERROR=ON \
    -DBMSPACK_SHARED_DIR="$shared"
cmake --build "$work/build" --target bmspack tests/unit/all tests/vorbis/all tests/codecs/all
for folder in unit vorbis codecs; do
    # The corpus songs would take a quarter of an hour in the emulator. One of them is compared below.
    ctest --test-dir "$work/build/tests/$folder" --parallel "$(nproc)" --output-on-failure --no-tests=error \
        --exclude-regex 'vorbis_corpus_songs|codecs_packs'
done

emulated=$work/bmspack
printf '#!/usr/bin/env bash\nexec qemu-aarch64 -L %q %q "$@"\n' "$sysroot" "$work/build/bmspack" >"$emulated"
chmod +x "$emulated"
python3 -B "$root/tests/golden/golden_test.py" "$emulated" "$root/samples/song"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$native" unpack "$root/tests/golden/v1-compact-nested.ck" -o "$scratch/golden" --quiet
for song in "$scratch/golden" "$shared/corpus/vorbis" "$shared/corpus/songs/evangelize"; do
    [[ -d $song ]] || continue
    "$native" pack "$song" --profile instant -o "$scratch/native.ck" --quiet
    "$emulated" pack "$song" --profile instant -o "$scratch/emulated.ck" --quiet
    cmp "$scratch/native.ck" "$scratch/emulated.ck"
    echo "The instant pack of $(basename "$song") is the same on aarch64."
    rm "$scratch"/*.ck
done

# The encoders and their training choose by floating point. The golden song has no sound that goes to libFLAC.
"$native" unpack "$root/tests/golden/v2-compact-nested.ck" -o "$scratch/codecs" --quiet
"$native" pack "$scratch/codecs" -o "$scratch/native.ck" --quiet
"$emulated" pack "$scratch/codecs" -o "$scratch/emulated.ck" --quiet
cmp "$scratch/native.ck" "$scratch/emulated.ck"
echo "The compact pack of the golden song is the same on aarch64."
