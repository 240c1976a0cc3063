"""In a library a pack stays with its source, with the record of sources or without it."""

import os
import shutil
import unittest
from pathlib import Path

from archives import zip_archive
from harness import CommandTest, own_song

RECORD = Path("out/.bmspack-sources")


class PackNameTest(CommandTest):
    def run_library(self, root="library"):
        report = self.report(root, "-r", "-o", "out", "--strict")
        return report["packed"], report["unchanged"]

    def test_an_archive_does_not_take_over_the_pack_of_a_deleted_folder(self):
        for loses_record in (False, True):
            for zipped in ("zipped", "folder"):
                self.write("library", {**own_song("folder", "s/"), "s/mine.txt": b"1"})
                self.write("library", {"s.zip": zip_archive(own_song(zipped))})
                self.run_library()
                shutil.rmtree("library/s")
                if loses_record:
                    RECORD.unlink()
                self.assertEqual(self.run_library(), (0, 1))
                self.assertEqual(self.titles_in("out"), {"s.ck": ["folder"], "s.zip.ck": [zipped]})
                self.assertIn("mine.txt", self.files_in("out/s.ck"))
                shutil.rmtree("out")

    def test_a_new_folder_does_not_take_the_pack_of_an_archive(self):
        self.write("library", {"s.zip": zip_archive(own_song("zipped"))})
        self.run_library()
        self.write("library/s", own_song("folder"))
        self.assertEqual(self.run_library(), (1, 1))
        self.assertEqual(self.titles_in("out"), {"s.ck": ["zipped"], "s~.ck": ["folder"]})

    def test_two_roots_can_share_an_output(self):
        self.write(".", {**own_song("one", "first/bms/"), **own_song("two", "second/bms/")})
        for expected in ((1, 0), (0, 1)):
            self.assertEqual([self.run_library(root) for root in ("first", "second")], [expected] * 2)
        self.assertEqual(self.titles_in("out"), {"bms.ck": ["one"], "bms~.ck": ["two"]})

    def test_a_library_that_is_moved_keeps_its_packs(self):
        self.write("library", {**own_song("one", "a/"), **own_song("two", "b/")})
        self.run_library()
        os.rename("library", "moved")
        self.write("moved/a", {"new.txt": b""})
        self.assertEqual(self.run_library("moved"), (1, 1))
        self.assertEqual(self.titles_in("out"), {"a.ck": ["one"], "b.ck": ["two"]})

    def test_an_archive_that_is_extracted_and_deleted_hands_its_pack_on(self):
        self.write("library", {"s.zip": zip_archive(own_song("one"))})
        self.run_library()
        os.remove("library/s.zip")
        self.write("library/s", own_song("one"))
        self.assertEqual(self.run_library(), (0, 1))

    def test_a_damaged_record_costs_nothing_and_one_that_cannot_be_written_is_a_warning(self):
        self.write("library/s", own_song("one"))
        self.run_library()
        whole = RECORD.read_bytes()
        for spoilt in (b"", whole[:30], whole.replace(b"s\0", b"t\0")):
            RECORD.write_bytes(spoilt)
            self.assertEqual(self.run_library(), (0, 1))
            self.assertEqual(RECORD.read_bytes(), whole)
        RECORD.unlink()
        RECORD.mkdir()
        self.assertIn("sources were not recorded", self.bmspack("library", "-r", "-o", "out").err)

    def test_a_name_leaves_room_for_a_history(self):
        folder = "x" * 255
        self.write(f"library/{folder}", own_song("one"))
        self.run_library()
        os.remove(f"library/{folder}/one_0.wav")
        self.bmspack("library", "-r", "-o", "out")
        (pack,) = Path("out").glob("*.ck")
        self.bmspack("history", pack, "--restore", "1")
        self.assertEqual(self.unpacked(pack), own_song("one"))


if __name__ == "__main__":
    unittest.main()
