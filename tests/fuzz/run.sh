#!/usr/bin/env bash
# Usage: tests/fuzz/run.sh [SECONDS [TARGET...]]
#
# Builds the libFuzzer targets in build-sanitizers/, and runs each for SECONDS (default 60). What they learn is kept in
# build-fuzz/corpus/. An input that fails goes to build-fuzz/findings/: pass it to the target to see it again.
set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
build=$root/build-sanitizers
kept=$root/build-fuzz
seconds=${1:-60}
case $seconds in
*[!0-9]* | 0*)
    echo "usage: $0 [SECONDS [TARGET...]]" >&2
    exit 2
    ;;
esac
[ $# -gt 0 ] && shift
if [ $# -eq 0 ]; then
    set -- "$root"/tests/fuzz/fuzz_*.c
    set -- "${@##*/fuzz_}"
    set -- "${@%.c}"
fi

[ -f "$build/build.ninja" ] || cmake -S "$root" --preset sanitizers --log-level=WARNING
cmake --build "$build" --target "${@/#/fuzz_}"

fuzz() {
    local target=$1
    local corpus=$kept/corpus/$target log=$kept/$target.log words=$root/tests/fuzz/$target.dict
    [ -f "$words" ] || words=
    mkdir -p "$corpus" "$kept/findings"
    if BMSPACK_FUZZ_SEEDS=$corpus "$build/tests/fuzz/fuzz_$target" -max_total_time="$seconds" -max_len=16384 \
        -len_control=100 -timeout=60 -malloc_limit_mb=512 -entropic_scale_per_exec_time=1 ${words:+"-dict=$words"} \
        -artifact_prefix="$kept/findings/$target-" "$corpus" >"$log" 2>&1; then
        echo "$target: $(tail -n 1 "$log")"
    else
        tail -n 80 "$log" >&2
        echo "$target: FAILED, see $log" >&2
        return 1
    fi
}

# A target uses one core, so several run at once.
export root build kept seconds
export -f fuzz
printf '%s\n' "$@" | xargs -P "$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)" -I {} bash -c 'fuzz {}' || exit 1
