"""The libraries own up to every flag in their headers. Usage: features_test.py LIBPACKER"""

import ctypes
import re
import sys
import unittest
from pathlib import Path

LIBRARY = ctypes.CDLL(sys.argv.pop(1))
LIBRARY.bpk_feature.restype = ctypes.c_uint64
LIBRARY.bpk_version.restype = ctypes.c_char_p
HEADERS = "".join(path.read_text() for path in Path(__file__).resolve().parents[2].glob("*/include/bmspack/*.h"))
FEATURES = {name: int(number) for name, number in re.findall(r"BPK_FEATURE_(\w+) = (\d+)", HEADERS)}


def declared_bits(prefix):
    return sum(map(int, re.findall(rf"#define BPK_{prefix}_\w+ (\d+)u", HEADERS)))


class Features(unittest.TestCase):
    def test_each_set_of_flags_is_whole(self):
        for prefix in ("OPEN", "WRITE", "IMAGE", "LOADER", "MIXER"):
            self.assertEqual(LIBRARY.bpk_feature(FEATURES[f"{prefix}_FLAGS"]), declared_bits(prefix), prefix)

    def test_a_build_with_the_packer_has_every_codec(self):
        self.assertEqual(LIBRARY.bpk_feature(FEATURES["CODECS"]), declared_bits("CODEC"))

    def test_the_versions_number_is_that_of_its_text(self):
        major, minor, patch = map(int, LIBRARY.bpk_version().split(b"."))
        self.assertEqual(LIBRARY.bpk_feature(FEATURES["VERSION"]), 10000 * major + 100 * minor + patch)

    def test_a_feature_of_a_later_version_is_absent(self):
        self.assertEqual(LIBRARY.bpk_feature(max(FEATURES.values()) + 1), 0)


if __name__ == "__main__":
    unittest.main()
