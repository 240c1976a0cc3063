#!/bin/sh
# Runs the tests in a gcov build, and fails if they reach too few lines of a library. The corpus is left out, so the
# figures are the same on every machine. The build and a report for each folder go to build-coverage/, or to
# $BMSPACK_COVERAGE_BUILD.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
build=${BMSPACK_COVERAGE_BUILD:-$root/build-coverage}

cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER=gcc -DCMAKE_BUILD_TYPE=Debug \
    -DCMAKE_C_FLAGS="--coverage -fprofile-update=atomic" -DBMSPACK_BUILD_SAMPLES=OFF -DBMSPACK_SHARED_DIR=
cmake --build "$build"
find "$build" -name '*.gcda' -delete

status=0
ctest --test-dir "$build" --output-on-failure --parallel "$(nproc)" || status=1
gcovr --root "$root" --exclude "$root/tests/" --json "$build/coverage.json" "$build"
for goal in chunkspec:90 runtime:90 packer:85; do
    folder=${goal%:*}
    report=$build/coverage-$folder.txt
    verdict=ok
    gcovr --root "$root" --add-tracefile "$build/coverage.json" --filter "$root/$folder/" --sort-uncovered \
        --fail-under-line "${goal#*:}" --output "$report" || { verdict=FAILED status=1; }
    awk -v label="$folder/" -v rest="at least ${goal#*:}%: $verdict, see $report" \
        '$1 == "TOTAL" { printf "%s %.1f%% of %d lines; %s\n", label, 100 * $3 / $2, $2, rest }' "$report"
done
exit $status
