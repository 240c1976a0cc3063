"""Unpacking a whole library, and into zips."""

import os
import unittest
import zipfile
from pathlib import Path

import sounds
from harness import CommandTest, chart, not_on_windows, own_song

LIBRARY = {**own_song("one", "event/a/"), **own_song("inner", "event/a/remix/"), **own_song("三", "v1.2/")}


def files_of_zip(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


class UnpackTest(CommandTest):
    def pack_library(self):
        self.write("source", LIBRARY)
        self.bmspack("source", "-r", "-o", "packs")

    def test_a_library_comes_back_as_its_tree(self):
        self.pack_library()
        self.assertIn("3 songs unpacked, 0 failed", self.bmspack("unpack", "packs/", "-r", "-o", "back").out)
        self.assertEqual(self.tree("back"), LIBRARY)
        self.fails("unpack", "packs", "-o", "back", saying="use --recursive")

    def test_only_a_file_with_other_bytes_is_in_the_way(self):
        self.pack_library()
        self.write("back", {"event/a/one.bms": LIBRARY["event/a/one.bms"], "v1.2/三.bms": b"edited"})
        done = self.fails("unpack", "packs", "-r", "-o", "back", saying="三.bms: error: the file exists")
        self.assertIn("2 songs unpacked, 1 failed", done.out)
        self.assertEqual(self.tree("back/v1.2"), {"三.bms": b"edited"})
        self.bmspack("unpack", "packs", "-r", "-o", "back", "--force")
        self.assertEqual(self.tree("back"), LIBRARY)

    def test_two_packs_may_hold_the_same_folder(self):
        self.write("source", {"event/a/both.bms": chart(["one_0.wav", "remix/inner_0.wav"])})
        self.pack_library()
        self.assertIn("remix/inner.bms", self.files_in("packs/event/a.ck"))
        self.bmspack("unpack", "packs", "-r", "-o", "back", "--jobs", "1")
        self.assertEqual(self.tree("back"), self.tree("source"))

    def test_an_unreadable_pack_is_named_and_stops_no_other(self):
        self.pack_library()
        self.write("packs", {"event/0.ck": b"junk"})
        self.fails("unpack", "packs", "-r", "-o", "back", saying="packs/event/0.ck: error: .*not a pack")
        self.assertEqual(self.tree("back"), LIBRARY)

    def test_a_library_comes_back_as_zips(self):
        self.pack_library()
        self.bmspack("unpack", "packs", "-r", "--zip", "-o", "back")
        self.assertCountEqual(self.tree("back"), ["event/a.zip", "event/a/remix.zip", "v1.2.zip"])
        self.assertEqual(files_of_zip("back/v1.2.zip"), own_song("三"))

    @not_on_windows("names that are not Unicode")
    def test_a_zip_has_utf8_names_even_if_the_folder_had_not(self):
        text, sound = chart(["音.wav"], encoding="cp932"), sounds.beep()
        self.pack({"a.bms": text, "音.wav".encode("cp932"): sound, "sub/empty.txt": b""})
        self.bmspack("unpack", "song.ck", "--zip")
        self.assertEqual(files_of_zip("song.zip"), {"a.bms": text, "音.wav": sound, "sub/empty.txt": b""})

    def test_a_zip_replaces_a_file_only_by_force_and_never_a_pack(self):
        self.pack(own_song("one"))
        self.write(".", {"song.zip": b"mine"})
        self.fails("unpack", "song.ck", "--zip", saying="song.zip: error: .*--force")
        self.assertEqual(Path("song.zip").read_bytes(), b"mine")
        self.fails("unpack", "song.ck", "--zip", "--force", "-o", "song.ck", saying="pack")
        self.bmspack("unpack", "song.ck", "--zip", "--force")
        self.assertEqual(files_of_zip("song.zip"), self.unpacked())
        self.assertCountEqual(os.listdir(), ["song", "song.ck", "song.zip"])

    def test_a_zip_of_a_damaged_pack_has_only_whole_files(self):
        song = own_song("one")
        self.pack(song)
        data = bytearray(Path("song.ck").read_bytes())
        data[self.files_in()["one_1.wav"]["offset"] + 40] ^= 1
        Path("song.ck").write_bytes(data)
        self.fails("unpack", "song.ck", "--zip", saying="one_1.wav: error: cannot be restored")
        del song["one_1.wav"]
        self.assertEqual(files_of_zip("song.zip"), song)


if __name__ == "__main__":
    unittest.main()
