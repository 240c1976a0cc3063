"""verify --against says whether a folder can be deleted."""

import os
import shutil
import unittest
from pathlib import Path

from archives import tar_archive, zip_archive
from harness import CommandTest, add_on, not_on_windows, obey_permissions, own_song

AGAINST = ("verify", "out", "--against", "library")


class ProofTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("library", {**own_song("a", "a/"), "a/stems.zip": zip_archive({"stem.txt": b"stem"})})
        self.write("library", {"event.zip": zip_archive({"b.tar.gz": tar_archive(own_song("b", "b/"), "gz")})})
        self.bmspack("library", "-r", "-o", "out")

    def not_held(self, *options, **more):
        report = self.report(*AGAINST, *options, status=1, **more)
        self.assertFalse(report["can_delete"])
        return [each["path"] for each in report["not_held"]]

    def test_a_folder_that_is_held_can_be_deleted(self):
        self.assertEqual(
            self.bmspack(*AGAINST).out, "library can be deleted: the packs hold its 9 files byte for byte\n"
        )
        self.assertTrue(self.report("verify", "out/event.ck", "--against", "library/event.zip")["can_delete"])

    def test_each_changed_or_new_file_is_named_and_the_last_line_says_no(self):
        sound = own_song("a")["a_0.wav"]
        self.write("library", {"a/a_0.wav": sound[:-1] + bytes([sound[-1] ^ 1]), "a/._a.bms": b"\0", "scores.db": b"1"})
        self.write("library", {"event.zip": zip_archive({"b.zip": zip_archive({**own_song("b"), "new.txt": b"new"})})})
        expected = ["library/a/._a.bms", "library/a/a_0.wav", "library/event.zip/b.zip/new.txt", "library/scores.db"]
        self.assertEqual(self.not_held(), expected)
        lines = self.bmspack(*AGAINST, status=1).out.splitlines()
        self.assertEqual(lines, [f"  {path}: no pack holds it" for path in expected] + lines[-1:])
        self.assertEqual(lines[-1], "library must NOT be deleted: 4 files are in no pack")

    def test_a_sound_has_to_lie_under_its_own_name(self):
        song = own_song("b", "b/")
        swapped = {**song, "b/b_0.wav": song["b/b_1.wav"], "b/b_1.wav": song["b/b_0.wav"]}
        self.write("library", {**swapped, "swapped.zip": zip_archive(swapped)})
        expected = [f"library/{place}/b_{number}.wav" for place in ("b", "swapped.zip/b") for number in (0, 1)]
        self.assertEqual(self.not_held(), expected)
        self.assertIn("b_0.wav: a pack has its bytes, but under another name", self.bmspack(*AGAINST, status=1).out)

    def test_a_chart_or_a_file_that_none_names_may_have_another_name_and_a_sound_another_case(self):
        for old, new in (("a.bms", "renamed.bms"), ("stems.zip", "parts.zip"), ("a_0.wav", "A_0.WAV")):
            os.rename(f"library/a/{old}", f"library/a/{new}")
        self.bmspack(*AGAINST)

    def test_one_pack_has_to_hold_all_of_a_song(self):
        self.write("library/a", {"extra.bms": add_on("extra", "a")})
        self.pack({**own_song("c"), "extra.bms": add_on("extra", "a")}, "-o", "out/c.ck")
        self.assertEqual(self.not_held(), ["library/a/extra.bms"])

    def test_a_song_may_lie_in_a_folder_of_its_pack_and_add_ons_in_many_packs(self):
        self.write("library", {**own_song("c", "a/bonus/"), "x/1.bms": add_on("1", "a"), "x/2.bms": add_on("2", "b")})
        self.bmspack("library/a", "-o", "out/a.ck")
        self.bmspack("add", "out/a.ck", "library/x/1.bms")
        self.bmspack("add", "out/event.ck", "library/x/2.bms")
        self.bmspack(*AGAINST)

    def test_a_pack_below_the_root_counts_as_its_files(self):
        self.bmspack("library/a", "-o", "library/linear.ck", "--layout", "linear")
        self.write("library", {"packs.zip": zip_archive({"a.ck": Path("library/linear.ck").read_bytes()})})
        self.bmspack(*AGAINST)
        self.pack({**own_song("a"), "new.txt": b"new"}, "-o", "library/more.ck")
        self.assertEqual(self.not_held(), ["library/more.ck/new.txt"])

    def test_nothing_that_packing_passes_over_passes(self):
        self.pack({**own_song("a"), "dropped.txt": b"dropped"})
        os.mkdir("library/.bmspack-history")
        shutil.move("song.ck", "library/.bmspack-history")
        hidden = {"a/.env": b"1", "a/.git/config": b"2", "a/x.bmspack-tmp": b"3", ".bmspack-sources": b"4"}
        self.write("library", {**hidden, "b.zip": zip_archive({**own_song("b"), ".env": b"5"})})
        expected = [*hidden, "b.zip/.env", ".bmspack-history"]
        self.assertEqual(sorted(self.not_held()), sorted(f"library/{name}" for name in expected))

    @not_on_windows("links")
    def test_a_link_that_goes_round_hides_nothing(self):
        os.symlink(".", "library/again")
        self.bmspack(*AGAINST)

    def test_what_is_excluded_is_counted_in_the_verdict(self):
        self.write("library", {"Thumbs.db": b"1", "c.zip": zip_archive({"x/Thumbs.db": b"2"})})
        self.assertRegex(self.bmspack(*AGAINST, "--exclude", "*.db").out, "can be deleted.*not the 2 that you excluded")

    def test_what_cannot_be_read_is_not_held(self):
        self.require_permissions()
        self.write("library", {"cut.zip": zip_archive(own_song("a"))[:100], "up.zip": zip_archive({"../x": b"x"})})
        os.chmod("library/a", 0)
        expected = ["library/a", "library/cut.zip", "library/up.zip/../x"]
        self.assertEqual(self.not_held(preexec_fn=obey_permissions), expected)

    def test_a_damaged_pack_does_not_hold_its_damaged_file(self):
        whole, offset = Path("out/a.ck").read_bytes(), self.files_in("out/a.ck")["a_1.wav"]["offset"] + 60
        Path("out/a.ck").write_bytes(whole[:offset] + bytes([whole[offset] ^ 1]) + whole[offset + 1 :])
        self.assertEqual(self.not_held(), ["library/a/a_1.wav"])

    def test_an_instant_pack_does_not_hold_the_sounds(self):
        self.bmspack("library/a", "-o", "out/a.ck", "--profile", "instant")
        self.assertEqual(self.not_held(), [f"library/a/a_{number}.wav" for number in range(3)])
        self.fails("verify", "--restore", "out/a.ck", saying="out/a.ck")
        self.bmspack("verify", "--restore", "out/event.ck")

    def test_a_folder_with_the_packs_in_it_must_not_be_deleted(self):
        os.rename("out", "library/out")
        os.symlink("library/out", "out")
        self.assertRegex(
            self.bmspack(*AGAINST, status=1).out, r"\Alibrary must NOT be deleted: .*packs lie inside it\n\Z"
        )

    def test_a_missing_folder_or_library_is_an_error(self):
        self.fails("verify", "out", "--against", "absent", saying="absent: error: .*No such file")
        self.fails("verify", "library", "--against", "library", saying="no pack")


if __name__ == "__main__":
    unittest.main()
