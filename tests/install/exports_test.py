"""Pins what the shared libraries export. Usage: exports_test.py NM LIBCHUNKSPEC LIBRUNTIME LIBSONG LIBPACKER

A new function gets a line in exports/. Removing one breaks programs, and so needs a new major version.
"""

import re
import subprocess
import sys
import unittest
from pathlib import Path

NM = sys.argv[1]
LIBRARIES = dict(zip(["chunkspec", "runtime", "packer/song", "packer"], sys.argv[2:6], strict=True))
HERE = Path(__file__).resolve().parent


def pinned(layer):
    return (HERE / "exports" / f"{Path(layer).name}.txt").read_text().split()


class Exports(unittest.TestCase):
    def test_a_library_exports_its_layer_and_those_below(self):
        expected = []
        for layer, library in LIBRARIES.items():
            expected += pinned(layer)
            table = subprocess.run(
                [NM, "--dynamic", "--defined-only", library], check=True, capture_output=True, text=True
            ).stdout
            with self.subTest(layer):
                self.assertCountEqual([line.split()[-1] for line in table.splitlines()], expected)

    def test_the_headers_declare_the_same_functions(self):
        for layer in LIBRARIES:
            headers = "".join(path.read_text() for path in (HERE.parents[1] / layer / "include").rglob("*.h"))
            with self.subTest(layer):
                self.assertCountEqual(re.findall(r"^BPK_API [^(]*?(\w+)\(", headers, re.M), pinned(layer))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
