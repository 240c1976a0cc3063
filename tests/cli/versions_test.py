"""Packs of other versions: what a later one stored is carried unchanged, and what 1.0 got wrong still opens."""

import shutil
import unittest
from pathlib import Path

import pictures
import sounds
from attributes import attributes_in, change_attributes, restore_method, sound_codec
from harness import CommandTest, chart
from sounds import beep, encode, tone

SONG = {
    "a.bms": chart(["kick.wav", "same.wav", "snare.ogg"], ["back.bmp"]),
    "back.bmp": pictures.plain_bmp(),
    "film.mpg": b"\0\0\1\xba...",
    "kick.wav": beep(),
    "readme.txt": b"BMS by nobody",
    "same.wav": beep(),
    "snare.ogg": encode(tone(), sounds.VORBIS),
}
# Made by version 1.0 from OVERDENSE_SONG. It must never be made again.
OVERDENSE_PACK = Path(__file__).resolve().parents[1] / "golden" / "overdense-1.0.ck"
BLACK = pictures.black_run_length_tga(3840, 2160)
OVERDENSE_SONG = {
    "a.bms": chart([], ["black.tga", "cut.tga", "cut too.tga"]),
    "black.tga": BLACK,
    "cut.tga": pictures.black_run_length_tga(8000, 8000)[:4000],
    "cut too.tga": pictures.black_run_length_tga(8000, 8000)[:4000],
}


class LaterVersionTest(CommandTest):
    def pack_changed(self, changes, *options):
        self.pack(SONG, *options)
        change_attributes("song.ck", changes)
        self.write(".", {"0 first.txt": b"It moves every file's number."})
        return attributes_in("song.ck")

    def assert_carried(self, before, *repacking):
        self.assertEqual(self.bmspack("song.ck", "-o", "again.ck", "--layout", "linear", *repacking).err, "")
        self.assertEqual(self.bmspack("add", "song.ck", "0 first.txt").err, "")
        for pack in ("again.ck", "song.ck"):
            after = attributes_in(pack)
            self.assertEqual({name: after[name] for name in before}, before)
            self.bmspack("verify", pack)

    def test_trailing_fields_of_every_kind_of_file_are_carried(self):
        for profile in ("instant", "compact"):
            changes = {name: lambda old, name=name: old + b"later " + name.encode() for name in SONG}
            self.assert_carried(self.pack_changed(changes, "--profile", profile), "--profile", profile)
        self.assertEqual(self.unpacked("again.ck"), SONG)

    def test_parameters_past_the_sixth_are_carried(self):
        more = sound_codec(None, lambda old: (old + [0] * 6)[:6] + [7, 2**40, 0])
        self.assert_carried(self.pack_changed({"kick.wav": more, "snare.ogg": more}))
        self.assertEqual(self.unpacked("again.ck"), SONG)

    def test_an_unknown_codec_or_restore_method_is_carried(self):
        changes = {"kick.wav": sound_codec(99, list), "back.bmp": restore_method(9), "readme.txt": restore_method(9)}
        self.assert_carried(self.pack_changed(changes))
        self.assertEqual(self.files_in()["same.wav"]["same_as"], "kick.wav")
        self.fails("extract", "song.ck", "kick.wav", saying="newer version")

    def test_what_cannot_be_converted_to_another_profile_stays_and_is_named(self):
        before = self.pack_changed({"kick.wav": sound_codec(99, list)})
        warnings = self.bmspack("song.ck", "-o", "instant.ck", "--profile", "instant").err
        self.assertIn("song.ck/kick.wav: warning: only a newer version", warnings)
        self.assertEqual(attributes_in("instant.ck")["kick.wav"], before["kick.wav"])
        self.assertEqual(self.files_in("instant.ck")["snare.ogg"]["codec"], "pcm")
        self.assertEqual(self.report("check", "song.ck")["undecodable"][0]["file"], "kick.wav")

    def test_a_later_form_is_not_dropped_for_an_equal_file(self):
        before = self.pack_changed({"readme.txt": lambda old: old + b"later"})
        self.write(".", {"equal.txt": SONG["readme.txt"]})
        self.bmspack("add", "song.ck", "equal.txt")
        self.assertEqual(attributes_in("song.ck")["readme.txt"], before["readme.txt"])


class OverdenseImageTest(CommandTest):
    def assert_shows_black(self, pack):
        self.assertTrue(self.decoded("black.tga", pack) == b"\0\0\0\xff" * 3840 * 2160)

    def assert_keeps_to_the_formats_bound(self, pack):
        for image in self.files_in(pack).values():
            if "width" in image and not image["same_as"]:
                self.assertLessEqual(image["width"] * image["height"], 32768 * image["stored_size"])

    def test_a_blank_run_length_tga_packs_within_the_bound_of_every_reader(self):
        self.assertEqual(self.pack(OVERDENSE_SONG), "")
        self.assert_keeps_to_the_formats_bound("song.ck")
        self.assert_shows_black("song.ck")
        self.assertEqual(self.unpacked(), OVERDENSE_SONG)

    def test_the_pack_that_version_1_0_made_of_it_opens_and_unpacks(self):
        self.bmspack("verify", "--decode", OVERDENSE_PACK)
        self.assert_shows_black(OVERDENSE_PACK)
        self.assertEqual(self.files_in(OVERDENSE_PACK)["cut.tga"]["decoded_size"], 0)
        self.assertEqual(self.unpacked(OVERDENSE_PACK), OVERDENSE_SONG)

    def test_packing_that_again_mends_it(self):
        shutil.copy(OVERDENSE_PACK, "old.ck")
        self.bmspack("old.ck")
        self.pack(OVERDENSE_SONG)
        self.assert_same_bytes("old.ck", "song.ck")


if __name__ == "__main__":
    unittest.main()
