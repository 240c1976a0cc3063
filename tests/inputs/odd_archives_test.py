"""Archives with something wrong around their files, zips that are written again, and names that cost too much."""

import os
import struct
import unittest
import zipfile
from pathlib import Path

from archives import tar_archive, zip_archive
from harness import CommandTest, chart, not_on_windows, own_song, small_song


def deflated_zip(files, extra=b""):
    with zipfile.ZipFile("made.zip", "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.extra = extra
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return Path("made.zip").read_bytes()


class OddArchiveTest(CommandTest):
    def test_whatever_follows_a_zips_end_is_ignored(self):
        for trailer in (bytes(17_000), b"<html>PK\5\6" * 30_000):
            self.write(".", {"song.zip": zip_archive(small_song(), comment=b"hello") + trailer})
            self.bmspack("song.zip")
            self.assertEqual(self.unpacked(), small_song())

    def test_the_end_of_an_inner_zip_does_not_hide_that_the_outer_is_cut_short(self):
        outer = zip_archive({"inner.zip": zip_archive(own_song("inner")), "padding": bytes(20_000)})
        self.write(".", {"song.zip": outer[:-200]})
        self.fails("song.zip", saying="cut short")

    def test_a_malformed_extra_field_packs_or_is_to_be_extracted(self):
        for extra in (b"\x99\x99\x40\0ab", b"UT\1\0\7", b"\x99\x99\x40"):
            self.write(".", {"song.zip": deflated_zip(small_song(), extra)})
            try:
                self.bmspack("song.zip")
            except AssertionError:
                self.assertNotIn("damaged", self.fails("song.zip", saying="extract it first").err)
            else:
                self.assertEqual(self.unpacked(), small_song())

    def test_each_part_of_a_split_archive_is_to_be_extracted(self):
        whole, tar = zip_archive(small_song()), tar_archive(small_song())
        last_part = whole[100:-18] + struct.pack("<HH", 1, 1) + whole[-14:]
        parts = {"a.7z.001": b"7z\xbc\xaf\x27\x1c" + bytes(99), "a.7z.002": b"rest", "b.z01": whole[:100]}
        parts |= {"b.zip": last_part, "c.tar.001": tar[:1024], "c.tar.002": tar[1024:], "d.r00": b"rest"}
        self.write("songs", parts)
        errors = self.bmspack("songs", "-r", "-o", "packs", status=1).err
        for name in parts:
            self.assertRegex(errors, f"{name}: error: this is one part of a split archive: extract it first")

    def test_an_entry_is_refused_once_it_passes_its_stated_size(self):
        made = deflated_zip({"a.bms": chart(), "large.txt": bytes(1 << 20)})
        self.write(".", {"song.zip": made.replace(struct.pack("<I", 1 << 20), struct.pack("<I", 1000))})
        self.fails("song.zip", saying="large.txt is larger than it is stated to be")

    def test_an_entry_may_lie_256_folders_deep(self):
        deepest = "d/" * 256 + "f.txt"
        self.write(".", {"song.zip": zip_archive({"a.bms": chart(), deepest: b"text"})})
        self.bmspack("song.zip")
        self.assertIn(deepest, self.files_in())
        for name in ("d/" + deepest, "d\\" * 30_000 + "f.txt"):
            self.write(".", {"deep.zip": zip_archive({"a.bms": chart(), name: b"text"})})
            self.fails("deep.zip", saying="limit of 256 folders")

    @not_on_windows("long paths")
    def test_a_walk_ends_256_folders_down(self):
        self.write("songs/one", small_song())
        os.makedirs("songs/" + "d/" * 257)
        self.fails("songs", "-r", "-o", "packs", saying="limit of 256 folders")
        self.assertEqual(self.titles_in("packs"), {"one.ck": ["Test"]})
        self.write("songs", small_song())
        self.fails("songs", saying="limit of 256 folders")

    def test_unpacking_into_zips_goes_on_past_those_that_are_finished(self):
        self.write("songs", {**own_song("a", "a/"), **own_song("b", "b/")})
        self.bmspack("songs", "-r", "-o", "packs")
        words = ("unpack", "packs", "-r", "--zip", "-o", "zips")
        self.bmspack(*words, env={"TZ": "AAA-9"})
        first = self.tree("zips")
        with zipfile.ZipFile("zips/a.zip") as archive:
            self.assertEqual({entry.date_time for entry in archive.infolist()}, {(1980, 1, 1, 0, 0, 0)})
        os.remove("zips/b.zip")
        self.bmspack(*words, env={"TZ": "BBB+8"})
        self.assertEqual(self.tree("zips"), first)
        for other in (first["b.zip"], first["a.zip"][:-1], first["a.zip"] + b"more"):
            self.write("zips", {"a.zip": other})
            self.fails(*words, saying="a.zip: error: the file exists")
            self.assertEqual(Path("zips/a.zip").read_bytes(), other)


if __name__ == "__main__":
    unittest.main()
