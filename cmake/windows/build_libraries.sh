#!/usr/bin/env bash
# Usage: build_libraries.sh FOLDER
#
# Cross-builds the libraries that bmspack needs on Windows, as static ones, from the distribution's source packages into
# FOLDER/prefix. Each one's licence and version go to FOLDER/prefix/licences. A library that is there is not built
# again. apt works from lists of its own in FOLDER, so the system's sources stay as they are.
set -euo pipefail

host=x86_64-w64-mingw32
toolchain=$(cd "$(dirname "$0")/.." && pwd)/mingw-w64.cmake
mkdir -p "$1"
cd "$1"
prefix=$PWD/prefix
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
private_apt=(apt-get -qq -o Dir::Etc::SourceList="$PWD/apt/sources.list" -o Dir::Etc::SourceParts="$PWD/apt/parts"
    -o Dir::State::Lists="$PWD/apt/lists" -o Dir::Cache="$PWD/apt" -o APT::Sandbox::User="$(id -un)")
lists_are_fresh=false

update_source_lists() {
    mkdir -p apt/lists/partial apt/parts
    # The sources come from wherever this machine gets the binaries: "libogg-dev | 1.3.5-3 | URI SUITE/COMPONENT ...".
    apt-cache madison libogg-dev libarchive-dev libsndfile1-dev liblzma-dev libmpg123-dev |
        sed -nE 's,.*\| ([^ ]+) ([^ ]+)/([^ /]+) [^ ]+ Packages$,deb-src \1 \2 \3,p' | sort -u >apt/sources.list
    if [[ ! -s apt/sources.list ]]; then
        echo "$0: apt does not know where libogg-dev comes from: run apt-get update" >&2
        exit 1
    fi
    "${private_apt[@]}" update
    lists_are_fresh=true
}

# Unpacks a source package into source/, with the distribution's patches. `apt-get source` would also insist on the
# upstream signature, which not every mirror has; the hashes in apt's signed lists vouch for the files.
fetch_source() {
    local uri name hash
    "${private_apt[@]}" source --print-uris "$1" | grep "^'" | while read -r uri name _ hash; do
        [[ $name == *.asc ]] || /usr/lib/apt/apt-helper -o APT::Sandbox::User="$(id -un)" \
            download-file "${uri//\'/}" "$PWD/$name" "$hash"
    done
    mkdir source
    tar -xf ./*.orig.tar.* -C source --strip-components=1
    tar -xf ./*.debian.tar.* -C source
    dpkg-source --before-build source
}

source_version() {
    dpkg-parsechangelog --file source/debian/changelog --show-field Version
}

with_cmake() {
    cmake -S source -B build -G Ninja --toolchain "$toolchain" -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_FIND_ROOT_PATH="$prefix" -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR:PATH=lib \
        -DCMAKE_POLICY_VERSION_MINIMUM=3.5 -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "$@"
    cmake --build build --parallel "$jobs" --target install
}

with_configure() {
    cd source
    # With one date on every file, make has no reason to run the autotools, which may not be installed.
    find . -type f -exec touch -r configure {} +
    ./configure --host=$host --prefix="$prefix" --libdir="$prefix/lib" --disable-shared --enable-static \
        --disable-dependency-tracking CFLAGS=-O2 CPPFLAGS="-I$prefix/include" LDFLAGS="-L$prefix/lib" \
        PKG_CONFIG_LIBDIR="$prefix/lib/pkgconfig" "$@"
    make -j "$jobs" install
    cd ..
}

# by_hand NAME HEADER SOURCE...: for a library whose own build cannot cross-compile.
by_hand() {
    local name=$1 header=$2
    $host-gcc -O2 -Isource -c "${@:3}"
    $host-ar rcs "$prefix/lib/lib$name.a" ./*.o
    cp "$header" "$prefix/include/"
}

build_libdeflate() {
    by_hand deflate source/libdeflate.h source/lib/*.c source/lib/x86/*.c
    printf '%s\n' "Name: libdeflate" "Description: DEFLATE" "Version: $(source_version)" "Cflags: -I$prefix/include" \
        "Libs: -L$prefix/lib -ldeflate" >"$prefix/lib/pkgconfig/libdeflate.pc"
}

build_bzip2() {
    by_hand bz2 source/bzlib.h source/{blocksort,bzlib,compress,crctable,decompress,huffman,randtable}.c
}

# A few libraries need no building: the system has them for Windows, or they are only headers.
copy_from_system() {
    cp -r /usr/include/stb /usr/$host/include/{zlib,zconf}.h "$prefix/include/"
    # Away from its import library, the linker can only take the static one.
    cp /usr/$host/lib/libz.a "$prefix/lib/"
    printf '%s\n' "Name: zlib" "Description: zlib" "Version: 1" "Cflags: -I$prefix/include" "Libs: -L$prefix/lib -lz" \
        >"$prefix/lib/pkgconfig/zlib.pc"
    local package
    for package in libstb-dev libz-mingw-w64-dev mingw-w64-common gcc-mingw-w64-base; do
        cp "/usr/share/doc/$package/copyright" "$prefix/licences/$package.txt"
        dpkg-query --show --showformat '${source:Package} ${source:Version}\n' "$package" \
            >"$prefix/licences/$package.version"
    done
}

# library PACKAGE COMMAND...: runs the command in a folder that holds the package's source/.
library() {
    local package=$1
    [[ -e $prefix/licences/$package.version ]] && return
    $lists_are_fresh || update_source_lists
    echo "Cross-building $package"
    rm -rf "$package"
    mkdir "$package"
    (
        cd "$package"
        fetch_source "$package"
        "${@:2}"
        cp source/debian/copyright "$prefix/licences/$package.txt"
        echo "$package $(source_version)" >"$prefix/licences/$package.version"
    ) >"$package.log" 2>&1 &
    # Waiting for a job keeps `set -e` in force inside it, which `( ... ) ||` would not.
    wait $! || {
        tail -n 40 "$package.log" >&2
        exit 1
    }
}

mkdir -p "$prefix"/{include,lib/pkgconfig,licences}
copy_from_system

# The runtime's.
library libdeflate build_libdeflate
library libogg with_cmake -DINSTALL_DOCS=OFF
library flac with_cmake -DBUILD_CXXLIBS=OFF -DBUILD_PROGRAMS=OFF -DBUILD_EXAMPLES=OFF -DBUILD_DOCS=OFF \
    -DINSTALL_MANPAGES=OFF -DWITH_FORTIFY_SOURCE=OFF -DWITH_STACK_PROTECTOR=OFF
library libjpeg-turbo with_cmake -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF -DREQUIRE_SIMD=ON

# The packer's. As with FLAC, stack protection and fortified calls would need libssp, which pkg-config does not name.
library libvorbis with_cmake
library opus with_configure --disable-doc --disable-extra-programs --disable-stack-protector \
    CPPFLAGS=-D_FORTIFY_SOURCE=0
library libsndfile with_cmake -DBUILD_PROGRAMS=OFF -DBUILD_EXAMPLES=OFF -DENABLE_MPEG=OFF -DENABLE_CPACK=OFF \
    -DINSTALL_MANPAGES=OFF -DCMAKE_C_FLAGS=-DFLAC__NO_DLL
library mpg123 with_configure --with-audio=dummy --disable-modules
library bzip2 build_bzip2
library xz-utils with_configure --disable-xz --disable-xzdec --disable-lzmadec --disable-lzmainfo --disable-scripts \
    --disable-doc --disable-nls --disable-threads
library libarchive with_configure --disable-bsdtar --disable-bsdcat --disable-bsdcpio --without-iconv --without-xml2 \
    --without-expat --without-openssl --without-cng --without-zstd --without-lz4 --without-libb2
library nettle with_configure --disable-public-key --disable-documentation --disable-openssl
library libmd with_configure
library jansson with_cmake -DJANSSON_BUILD_DOCS=OFF -DJANSSON_EXAMPLES=OFF -DJANSSON_WITHOUT_TESTS=ON
library utf8proc with_cmake
library libebur128 with_cmake
