"""Adding files to a pack."""

import os
import unittest
from pathlib import Path

from archives import rar5_archive, zip_archive
from harness import LAYOUTS, PROFILES, CommandTest, chart, not_on_windows, small_song
from sounds import beep

EXTRA = {"b.bme": chart(["kick.wav", "sub/new.wav"], title="Extra"), "sub/new.wav": beep(900)}


class AddTest(CommandTest):
    def test_adding_gives_the_pack_of_the_whole_song(self):
        self.write("extra", EXTRA)
        for profile, layout in zip(PROFILES, LAYOUTS):
            options = ("--profile", profile, "--layout", layout)
            self.pack(small_song(), *options)
            self.pack({**small_song(), **EXTRA}, *options, name="whole")
            report = self.report("add", "song.ck", "extra")
            self.assertEqual((report["profile"], report["layout"], report["warning_count"]), (profile, layout, 0))
            self.assertEqual(self.report("chart", "song.ck", "b.bme"), self.report("chart", "whole.ck", "b.bme"))
            self.assertEqual(self.unpacked(), self.unpacked("whole.ck"))

    def test_a_file_goes_to_the_top_and_old_charts_find_it(self):
        self.pack({"a.bms": chart(["kick.wav"])})
        self.write("downloads", {"KICK.ogg": beep()})
        self.bmspack("add", "song.ck", "downloads/KICK.ogg")
        self.assertEqual(self.report("chart", "song.ck")["sounds"], {"01": "KICK.ogg"})

    def test_archives_are_opened(self):
        self.pack(small_song())
        self.write(
            ".",
            {
                "one.zip": zip_archive({f"wrap/{name}": data for name, data in EXTRA.items()}),
                "two.rar": rar5_archive({"c.bms": chart()}),
            },
        )
        self.assertEqual(self.bmspack("add", "song.ck", "one.zip", "two.rar").err, "")
        self.assertEqual(self.unpacked(), {**small_song(), **EXTRA, "c.bms": chart()})

    def test_the_pack_is_never_added_to_itself(self):
        self.pack(small_song())
        self.bmspack("add", "song.ck", "song.ck")
        self.assertEqual(self.unpacked(), small_song())

    def test_only_the_new_files_are_warned_of(self):
        self.pack({"a.bms": chart(["old.wav", "bad.wav"]), "bad.wav": b"?"})
        self.write(".", {"b.bms": chart(["new.wav"])})
        self.assertRegex(self.bmspack("add", "song.ck", "b.bms").err, r"\A.*b.bms:3: warning: new.wav is missing\n\Z")

    def test_another_file_of_the_same_name_needs_force(self):
        self.pack(small_song())
        self.bmspack("add", "song.ck", "song/a.bms")
        self.write("new", small_song("New"))
        self.fails("add", "song.ck", "new", saying="new/a.bms: error: .*--force")
        self.assertEqual(self.unpacked(), small_song())
        self.bmspack("add", "song.ck", "new", "--force")
        self.assertEqual(self.unpacked(), small_song("New"))

    def test_a_failure_leaves_the_pack_as_it_was(self):
        self.pack(small_song())
        before = Path("song.ck").read_bytes()
        self.write(".", {"bad.bms": b"text", "x/b.bms": chart(["gone.wav"]), "y/b.bms": chart(), "cut.zip": b"PK\3\4"})
        for words, cause in (
            (["y", "absent.bms"], "absent.bms: error: .*No such file"),
            (["bad.bms"], "bad.bms: error"),
            (["x", "y"], "two of the files"),
            (["x", "--strict"], "--strict"),
            (["cut.zip"], "cut short"),
        ):
            self.fails("add", "song.ck", *words, saying=cause)
            self.assertEqual(Path("song.ck").read_bytes(), before)

    def test_encoding_applies_to_the_new_charts_only(self):
        self.pack({"a.bms": chart(title="노래", encoding="cp949")})
        self.write(".", {"b.bms": chart(title="ｱｲ", encoding="cp932")})
        report = self.report("add", "song.ck", "b.bms", "--encoding", "cp932")
        self.assertEqual([each["title"] for each in report["charts"]], ["노래", "ｱｲ"])

    @not_on_windows("POSIX permissions, and links to files")
    def test_a_link_to_the_pack_and_its_permissions_stay(self):
        self.pack(small_song())
        os.chmod("song.ck", 0o640)
        os.symlink("song.ck", "link.ck")
        self.write("extra", EXTRA)
        self.bmspack("add", "link.ck", "extra")
        self.assertIn("b.bme", self.files_in("song.ck"))
        self.assertEqual(os.stat("song.ck").st_mode & 0o777, 0o640)


if __name__ == "__main__":
    unittest.main()
