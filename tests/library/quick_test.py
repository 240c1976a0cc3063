"""A library run with --quick goes by names, sizes and dates."""

import os
import unittest
from pathlib import Path

from archives import zip_archive
from harness import CommandTest, own_song


class QuickTest(CommandTest):
    def setUp(self):
        super().setUp()
        files = {**own_song("one", "a/"), "a/readme.txt": b"old", **own_song("two", "b/")}
        self.write("source", {**files, "c.zip": zip_archive(own_song("three"))})
        self.assertEqual(self.packed_by("--quick"), ["a", "b", "c"])

    def packed_by(self, *options):
        before = {pack: pack.stat().st_ino for pack in Path("packs").glob("*.ck")}
        report = self.report("source", "-r", "-o", "packs", *options)
        written = sorted(pack.stem for pack in Path("packs").glob("*.ck") if pack.stat().st_ino != before.get(pack))
        self.assertEqual((report["packed"], report["unchanged"]), (len(written), 3 - len(written)))
        return written

    def change_in_secret(self, path, data):
        before = os.stat(path)
        Path(path).write_bytes(data)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def test_an_unchanged_song_is_not_read(self):
        self.change_in_secret("source/a/readme.txt", b"new")
        self.change_in_secret("source/c.zip", bytes(os.path.getsize("source/c.zip")))
        self.assertEqual(self.packed_by("--quick"), [])
        self.write("source", {"c.zip": zip_archive(own_song("three"))})
        self.assertEqual(self.packed_by(), ["a"])

    def test_any_change_of_name_size_date_or_option_is_seen(self):
        os.rename("source/a/readme.txt", "source/a/read.txt")
        self.assertEqual(self.packed_by("--quick"), ["a"])
        self.change_in_secret("source/a/read.txt", b"longer")
        self.assertEqual(self.packed_by("--quick"), ["a"])
        Path("source/a/read.txt").write_bytes(b"LONGER")
        os.utime("source/a/read.txt", (1, 1))
        self.assertEqual(self.packed_by("--quick"), ["a"])
        self.assertEqual(self.packed_by("--quick", "--layout", "linear"), ["a", "b", "c"])

    def test_a_lost_or_spoilt_pack_is_made_again(self):
        os.remove("packs/a.ck")
        os.truncate("packs/b.ck", 100)
        self.assertEqual(self.packed_by("--quick"), ["a", "b"])

    def test_losing_the_record_costs_only_time(self):
        packs = {name: data for name, data in self.tree("packs").items() if name.endswith(".ck")}
        for spoil in (Path.unlink, lambda record: record.write_bytes(b"junk\0")):
            spoil(Path("packs/.bmspack-sources"))
            self.assertEqual(self.packed_by("--quick"), [])
        self.bmspack("source", "-r", "-o", "plain")
        self.assertLessEqual(packs.items(), self.tree("packs").items() & self.tree("plain").items())


if __name__ == "__main__":
    unittest.main()
