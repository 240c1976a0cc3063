#!/usr/bin/env bash
# Usage: print_notices.sh SOURCES [NAME LICENCE_FILE]...
#
# Prints the licences of what a binding's runtime holds: the libraries of CMakeLists.txt, and any that are named.
set -euo pipefail

notice() {
    printf '\n==== %s\n\n' "$1"
    cat "$2"
}

echo "bmspack is under the MIT licence. Its runtime holds these libraries, and stb_image, which is in the public domain."
notice libdeflate "$1/libdeflate/COPYING"
notice libogg "$1/libogg/COPYING"
notice libFLAC "$1/flac/COPYING.Xiph"
notice Jansson "$1/jansson/LICENSE"
notice utf8proc "$1/utf8proc/LICENSE.md"
notice libmd "$1/libmd/COPYING"
notice zlib "$1/zlib/LICENSE"
for ((i = 2; i < $#; i += 2)); do
    notice "${@:i:2}"
done
