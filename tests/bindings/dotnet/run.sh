#!/usr/bin/env bash
# Usage: run.sh [WINDOWS_DOTNET_EXE]
#
# Checks the format of all C#. Then installs the NuGet package of build-dotnet/ into three new projects outside the
# checkout: the sample, the program of docs/dotnet.md, and the tests, which also run those two. Given
# .NET for Windows, it goes on to hold the package against the C runtime there too, under Wine.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
export BMSPACK_CHECKOUT=${here%/tests/bindings/dotnet}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cd "$BMSPACK_CHECKOUT"
for folder in runtime/bindings/dotnet samples/dotnet tests/bindings/dotnet; do
    dotnet format whitespace "$folder" --folder --verify-no-changes --exclude "$folder"/{bin,obj}
done

mkdir "$scratch"/{sample,manual,tests}
cp samples/dotnet/*.cs{,proj} "$scratch/sample/"
cp "$here"/*.cs{,proj} "$scratch/tests/"
cp samples/dotnet/Render.csproj "$scratch/manual/Manual.csproj"
# The first example is a program, and the second a class. Those after them need an engine.
awk -v folder="$scratch/manual" '/^```/ { is_code = /csharp/ && ++count <= 2; next }
    is_code { print > (folder "/Example" count ".cs") }' docs/dotnet.md

cd "$scratch"
for project in sample manual tests; do
    dotnet build "$project" --configuration Release --verbosity quiet --output "$project/out" \
        --source "$BMSPACK_CHECKOUT/build-dotnet/feed" --packages "$scratch/unpacked"
done
"$here/../make_packs.sh" packs
dotnet tests/out/Tests.dll

if (($#)); then
    # Wine takes the encoding of file names from the locale.
    export LC_ALL=C.UTF-8 WINEPREFIX=$scratch/wine WINEDEBUG=-all
    mkdir "$WINEPREFIX"
    wineserver --persistent
    trap 'wineserver --kill; wineserver --wait; rm -rf "$scratch"' EXIT
    # The overrides stop it from offering to download Mono and Gecko.
    WINEDLLOVERRIDES='mscoree,mshtml=' wineboot --init >/dev/null 2>&1
    # .NET hangs under Wine 8 when it throws. So the tests that expect an exception are left out, and a failure times out.
    timeout --signal=KILL 300 wine "$1" tests/out/Tests.dll SameTests
fi
