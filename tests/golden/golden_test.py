"""Packs that version 1 wrote. They are never made again: every later version has to read these very bytes.

v1-expected.json holds what went into them, with chart times worked out from the rules, and Vorbis and A-law samples as
libsndfile decodes them. Usage: golden_test.py BMSPACK SAMPLE_SONG
"""

import array
import hashlib
import json
import os
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

sys.dont_write_bytecode = True
import format_reader  # noqa: E402

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "v1-expected.json").read_text("utf-8"))
TOOL, SAMPLE = sys.argv.pop(1), Path(sys.argv.pop(1))


def run(*words):
    return subprocess.run([TOOL, *map(str, words)], check=True, capture_output=True).stdout


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def cut_to(found, expected):
    """`found` without the keys that `expected` lacks, since later versions may add some."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return {key: cut_to(found.get(key), value) for key, value in expected.items()}
    if isinstance(expected, list) and isinstance(found, list) and len(found) == len(expected):
        return [cut_to(*pair) for pair in zip(found, expected)]
    return found


def packs():
    for name, facts in EXPECTED["packs"].items():
        yield HERE / name, facts, {key: file for key, file in EXPECTED["files"].items() if key not in facts["lacks"]}


class GoldenPacks(unittest.TestCase):
    def test_they_are_unchanged_and_verify(self):
        for pack, facts, _ in packs():
            self.assertEqual(sha256(pack.read_bytes()), facts["sha256"])
            run("verify", "--decode", pack)
            info = json.loads(run("info", pack, "--json"))[0]
            self.assertEqual(
                [info[key] for key in ("profile", "layout", "cover", "preview")],
                [facts["profile"], facts["layout"], "cover.png", "short.ogg"],
            )

    def test_they_unpack_to_the_original_bytes_and_names(self):
        for pack, facts, files in packs():
            with tempfile.TemporaryDirectory() as folder:
                run("unpack", pack, "-o", folder)
                for file in files.values():
                    if facts["profile"] == "compact" or not {"width", "channels"} & file.keys():
                        path = Path(folder, os.fsdecode(bytes.fromhex(file["disk_name"])))
                        self.assertEqual(sha256(path.read_bytes()), file["sha256"], path)

    def test_their_media_decodes(self):
        for pack, _, files in packs():
            listed = {chunk["name"]: chunk for chunk in json.loads(run("list", pack, "--json"))["chunks"]}
            for name, file in files.items():
                shape = {
                    key: file[key]
                    for key in ("sample_rate", "channels", "frame_count", "width", "height")
                    if key in file
                }
                self.assertEqual(cut_to(listed[name], shape), shape)
                decoded = run("extract", pack, name, "--raw", "-o", "-") if shape else b""
                if "samples" in file:
                    found = array.array("h", decoded)[:: file["stride"]]
                    self.assertEqual(len(found), len(file["samples"]))
                    self.assertLessEqual(max(abs(a - b) for a, b in zip(found, file["samples"])), 2, name)
                elif shape:
                    self.assertEqual(sha256(decoded), file["decoded_sha256"], name)

    def test_together_they_use_every_codec(self):
        codecs = {
            chunk.get("codec") for pack, _, _ in packs() for chunk in json.loads(run("list", pack, "--json"))["chunks"]
        }
        self.assertEqual(codecs, {None, "pcm", "flac", "vorbis", "rgba", "raster", "image-file"})

    def test_their_charts_rebuild_for_each_draw(self):
        for pack, _, _ in packs():
            for chart in EXPECTED["charts"]:
                found = json.loads(run("chart", pack, chart["name"], "--json", "--random", *(chart["draws"] or [1])))
                self.assertEqual(cut_to(found, chart), chart)


class ReaderFromTheDocument(unittest.TestCase):
    def assert_lists_what_bmspack_does(self, path):
        pack = format_reader.Pack(path.read_bytes())
        self.assertEqual(
            [(e.type, e.depth, e.name, e.offset, e.size) for e in pack.entries],
            [
                (c["type"], c["depth"], c["name"], c["offset"], c["stored_size"])
                for c in json.loads(run("list", path, "--json"))["chunks"][1:-1]
            ],
        )
        return pack

    def test_it_reads_the_golden_packs(self):
        for path, _, files in packs():
            pack = self.assert_lists_what_bmspack_does(path)
            self.assertEqual(
                list(pack.charts()),
                [("a.bms", "黄金", files["a.bms"]["sha256"]), ("b.bmson", "Golden", files["b.bmson"]["sha256"])],
            )
            self.assertEqual(sha256(pack.chart_text("a.bms")), files["a.bms"]["sha256"])
            self.assertEqual(pack.bar_lengths("a.bms", {0, 2, 6}), [0.75, 1, 1])
            self.assertEqual(pack.bar_lengths("a.bms", {0, 3, 6}), [0.75, 1, 0.5])
            self.assertEqual(pack.bar_lengths("b.bmson", {0}), [0.75, 1])
            self.assertEqual(pack.find(0x2002, "plain").data, b"hello")
            self.assertEqual(pack.find(0x6002, "deflated").data, b"x" * 400)

    def test_it_reads_what_bmspack_writes_today(self):
        for options in (["--layout", "nested"], ["--layout", "linear", "--profile", "instant"]):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "song.ck")
                run(SAMPLE, "-o", path, *options)
                pack = self.assert_lists_what_bmspack_does(path)
                self.assertEqual(len(list(pack.charts())), 2)
                for name, _, _ in pack.charts():
                    self.assertEqual(pack.chart_text(name), (SAMPLE / name).read_bytes())
                    bars = json.loads(run("chart", path, name, "--json"))["bars"]
                    self.assertEqual(pack.bar_lengths(name, {0}), [bar["scale"] for bar in bars[:-1]])

    def test_its_checks_notice_changed_bytes(self):
        data = (HERE / "v1-instant-nested.ck").read_bytes()
        for offset in range(0, len(data), 13):
            with self.assertRaises((AssertionError, zlib.error), msg=offset):
                format_reader.Pack(data[:offset] + bytes([data[offset] ^ 1]) + data[offset + 1 :])


if __name__ == "__main__":
    unittest.main()
