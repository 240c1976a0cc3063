"""Packs that releases wrote. They are never made again: every later version has to read these very bytes.

v1-expected.json holds what went into them, with chart times worked out from the rules, and Vorbis and A-law samples as
libsndfile decodes them. v2-expected.json has the digests of the source files, and of what version 1 decoded them to.
Usage: golden_test.py BMSPACK SAMPLE_SONG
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
import codec_reader  # noqa: E402
import format_reader  # noqa: E402

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "v1-expected.json").read_text("utf-8"))
INDEX, VORBIS_SETUP = 0x0003, 0x0030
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


class PacksWithSpares(unittest.TestCase):
    """Both were packed without b.bmson and readme.txt, which were then added. The compact one has loudness."""

    PACKS = (HERE / "v1-spares-compact.ck", HERE / "v1-spares-instant.ck")

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def unpacked(self, pack, name):
        folder = self.folder / name
        run("unpack", pack, "-o", folder)
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    def test_their_statistics_are_read(self):
        keys = ("long_notes", "scratch_notes", "mines", "main_bpm")
        for pack, has_loudness in zip(self.PACKS, (True, False)):
            charts = json.loads(run("info", pack, "--json"))[0]["charts"]
            self.assertEqual([[chart[key] for key in keys] for chart in charts], [[2, 1, 1, 120], [2, 0, 1, 120]])
            self.assertEqual([chart["loudness_lufs"] is not None for chart in charts], [has_loudness] * 2)

    def test_their_spares_make_up_for_a_lost_index_or_vorbis_setup(self):
        for pack in self.PACKS:
            whole = self.unpacked(pack, pack.stem)
            for chunk in json.loads(run("list", pack, "--json"))["chunks"]:
                if chunk["type"] in (INDEX, VORBIS_SETUP):
                    data, start = bytearray(pack.read_bytes()), chunk["offset"]
                    data[start : start + chunk["stored_size"]] = bytes(chunk["stored_size"])
                    (self.folder / "damaged.ck").write_bytes(data)
                    self.assertEqual(self.unpacked(self.folder / "damaged.ck", f"{pack.stem}-{start}"), whole)

    def test_their_added_files_outlast_a_change_to_the_source(self):
        for pack in self.PACKS:
            song, library = self.folder / pack.stem / "songs" / "song", self.folder / pack.stem / "packs"
            run("unpack", self.PACKS[0], "-o", song)
            for name in ("b.bmson", "readme.txt", "movie.mpg"):
                (song / name).unlink()
            library.mkdir()
            (library / "song.ck").write_bytes(pack.read_bytes())
            run(song.parent, "--recursive", "-o", library)
            names = {chunk["name"] for chunk in json.loads(run("list", library / "song.ck", "--json"))["chunks"]}
            self.assertEqual(names & {"b.bmson", "readme.txt", "movie.mpg"}, {"b.bmson", "readme.txt"})


class PacksOfVersion2(unittest.TestCase):
    """The linear one is v1-compact-linear.ck, with some of the other's files added."""

    EXPECTED = json.loads((HERE / "v2-expected.json").read_text("utf-8"))

    def test_they_are_unchanged_and_give_their_files_samples_and_pixels(self):
        for name, facts in self.EXPECTED["packs"].items():
            self.assertEqual(sha256((HERE / name).read_bytes()), facts["sha256"])
            run("verify", "--decode", "--restore", HERE / name)
            for file in facts["codecs"]:
                found = (sha256(run("extract", HERE / name, file, *raw, "-o", "-")) for raw in ([], ["--raw"]))
                self.assertEqual(dict(zip(("sha256", "decoded_sha256"), found)), self.EXPECTED["files"][file], file)

    def test_the_reader_from_the_document_restores_all_three_codecs(self):
        for name, facts in self.EXPECTED["packs"].items():
            pack = format_reader.Pack((HERE / name).read_bytes())
            media = {name: file for name, file in pack.media().items() if file.codec > 6}
            self.assertEqual((pack.version, {name: file.codec for name, file in media.items()}), (2, facts["codecs"]))
            for name, file in media.items():
                self.assertEqual(sha256(codec_reader.restore(pack, file)), self.EXPECTED["files"][name]["sha256"], name)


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
            if path not in PacksWithSpares.PACKS:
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
