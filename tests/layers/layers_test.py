"""Reads the includes, and holds them to the map in docs/architecture.md."""

import graphlib
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIBRARIES = ("packer", "packer/song", "runtime", "chunkspec")
STANDARD_C = """assert ctype errno fenv float inttypes limits locale math setjmp signal stdalign stdarg stdatomic
    stdbool stddef stdint stdio stdlib string time wchar""".split()
# Headers of the libraries that bmspack is built on, which are the same on every system.
THIRD_PARTY = re.compile(
    r"(FLAC|nettle|ogg|stb|vorbis)/|stb_|(archive|archive_entry|ebur128|jansson|jerror|jpeglib|libdeflate|md5|mpg123"
    r"|png|sha2|sndfile|spng|utf8proc|zlib)\.h"
)
# What a game that links the song library must not get: archive readers, encoders, and all that is under the LGPL.
NOT_FOR_GAMES = re.compile(r"archive|ebur128|FLAC/stream_encoder|fuse|mpg123|nettle|sndfile|stb_image_write|vorbis/")
# Each has to be a layer of the map, in this order.
TOP_LAYERS = """packer/cli packer/mount packer/review packer/library packer/pack packer/export packer/build
    packer/encode packer/input packer/os packer/song/open packer/song/charts packer/song/media packer/song/source
    packer/song/text packer/song/os runtime/bindings runtime/mixer runtime/loader runtime/chart runtime/media
    runtime/codecs runtime/pack runtime/os chunkspec chunkspec/base""".split()
INTRINSICS = ("arm_neon.h", "cpuid.h", "emmintrin.h", "immintrin.h", "intrin.h", "wasm_simd128.h")
EXCEPTIONS = {"packer/cli/": ("getopt.h",), "runtime/codecs/": INTRINSICS}
OPEN_TO_THE_COMMAND = (
    "packer/cli/",
    "packer/export/marked_file.h",
    "packer/os/",
    "packer/song/os/",
    "packer/song/base/",
    "chunkspec/base/",
)


def documented_layers():
    """The folders of the map, from the top down."""
    text = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    return re.findall(r"(?m)^\| `((?:packer|runtime|chunkspec)/(?:\w+/)*)` \|", text)


def read_tree():
    paths = (path for library in LIBRARIES for path in (ROOT / library).rglob("*.[ch]"))
    return {path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in paths}


def includes(tree, opening):
    """Yields each file, and each header that it includes with this bracket."""
    for path, text in sorted(tree.items()):
        for header in re.findall(rf'(?m)^\s*#\s*include\s*{opening}([^">]+)', text):
            yield path, header


def layer_of(path, layers):
    return max((layer for layer in layers if path.startswith(layer)), key=len, default=None)


def upward_includes(tree, layers):
    faults = [f"{path} is in no layer" for path in tree if not layer_of(path, layers) and "/include/" not in path]
    for path, header in includes(tree, '"'):
        own, other = layer_of(path, layers), layer_of(header, layers)
        if header not in tree or not own or not other or layers.index(other) < layers.index(own):
            faults.append(f"{path} includes {header}")
    for path, header in includes(tree, "<(?=bmspack/)"):
        below = LIBRARIES[LIBRARIES.index(layer_of(path, LIBRARIES)) :]
        if not any(f"{library}/include/{header}" in tree for library in below):
            faults.append(f"{path} includes {header}")
    return faults


def circle(tree):
    """A .c file and its .h count as one."""
    order = graphlib.TopologicalSorter()
    for path, header in includes(tree, '"'):
        if path[:-2] != header[:-2]:
            order.add(path[:-2], header[:-2])
    try:
        order.prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return []


def stray_system_headers(tree):
    def is_allowed(path, header):
        is_excepted = any(path.startswith(folder) and header in names for folder, names in EXCEPTIONS.items())
        is_portable = header[:-2] in STANDARD_C or header.startswith("bmspack/") or THIRD_PARTY.match(header)
        return is_portable or is_excepted or "/os/" in path

    return [f"{path} includes {header}" for path, header in includes(tree, "<") if not is_allowed(path, header)]


def private_headers_in_the_command(tree):
    return [
        f"{path} includes {header}"
        for path, header in includes(tree, '"')
        if path.startswith("packer/cli/") and not header.startswith(OPEN_TO_THE_COMMAND)
    ]


def headers_unfit_for_games(tree):
    return [
        f"{path} includes {header}"
        for path, header in includes(tree, "<")
        if layer_of(path, LIBRARIES) != "packer" and NOT_FOR_GAMES.match(header)
    ]


class Tree(unittest.TestCase):
    tree = read_tree()

    def test_a_folder_includes_only_those_below_it(self):
        self.assertEqual(upward_includes(self.tree, documented_layers()), [])

    def test_the_map_has_every_layer_in_its_order(self):
        layers = [layer.rstrip("/") for layer in documented_layers()]
        self.assertEqual([layer for layer in layers if layer in TOP_LAYERS], TOP_LAYERS)

    def test_what_games_link_has_no_archive_encoder_or_lgpl_library(self):
        self.assertEqual(headers_unfit_for_games(self.tree), [])

    def test_no_files_form_a_circle(self):
        self.assertEqual(circle(self.tree), [])

    def test_only_os_folders_include_system_headers(self):
        self.assertEqual(stray_system_headers(self.tree), [])

    def test_the_command_includes_no_private_header(self):
        self.assertEqual(private_headers_in_the_command(self.tree), [])


class Checks(unittest.TestCase):
    """Each of the above notices the fault that it is there for."""

    def test_an_upward_include(self):
        tree = {"packer/song/text/a.c": '#include "packer/pack/b.h"', "packer/pack/b.h": "", "packer/new/c.c": ""}
        self.assertEqual(len(upward_includes(tree, documented_layers())), 2)

    def test_a_public_header_of_the_packer_in_the_song_library(self):
        tree = {"packer/song/text/a.c": "#include <bmspack/packer.h>", "packer/include/bmspack/packer.h": ""}
        self.assertEqual(len(upward_includes(tree, documented_layers())), 1)

    def test_a_library_that_is_not_for_games(self):
        tree = dict.fromkeys(["packer/song/media/a.c", "packer/encode/a.c"], "#include <sndfile.h>")
        self.assertEqual(headers_unfit_for_games(tree), ["packer/song/media/a.c includes sndfile.h"])

    def test_a_circle(self):
        self.assertTrue(circle({"x/a.c": '#include "x/b.h"', "x/b.c": '#include "x/a.h"'}))

    def test_a_system_header(self):
        tree = dict.fromkeys(["packer/os/a.c", "packer/pack/a.c"], "#include <unistd.h>\n#include <stdio.h>")
        self.assertEqual(stray_system_headers(tree), ["packer/pack/a.c includes unistd.h"])

    def test_a_private_header(self):
        self.assertTrue(private_headers_in_the_command({"packer/cli/a.c": '#include "runtime/pack/pack.h"'}))


if __name__ == "__main__":
    unittest.main()
