#!/usr/bin/env bash
# Checks the format of all C#. Then installs the NuGet package of build-dotnet/ into three new projects outside the
# checkout: the sample, the program of docs/dotnet.md, and the tests, which also run those two.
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
