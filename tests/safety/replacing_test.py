"""Replacing a pack destroys no file's last copy."""

import os
import resource
import shutil
import signal
import unittest
from pathlib import Path

from harness import CommandTest, add_on, limited, not_on_windows, own_song, stalling_chart

LIBRARY = ("library", "-r", "-o", "out")


class ReplacingTest(CommandTest):
    def packs(self):
        return sorted(name for name in os.listdir() if ".ck" in name)

    def test_another_song_sets_the_old_pack_aside_with_a_note_and_never_over_another(self):
        for title in ("one", "two", "three"):
            self.write(f"{title}/bms", own_song(title))
            said = self.bmspack(f"{title}/bms", "--strict").err
        self.assertRegex(said, "note: .*bms.ck.old2.*another song, two")
        for pack, title in (("bms.ck.old", "one"), ("bms.ck.old2", "two"), ("bms.ck", "three")):
            self.assertEqual(self.unpacked(pack), own_song(title))

    def test_a_file_that_the_source_has_lost_is_named_and_kept(self):
        self.pack(own_song("one"))
        os.remove("song/one_1.wav")
        self.assertRegex(self.bmspack("song").err, "note: .*song.ck.old.*only it holds one_1.wav")
        self.assertEqual(self.unpacked("song.ck.old"), own_song("one"))

    def test_editing_renaming_and_leaving_out_make_no_old_pack(self):
        self.pack({**own_song("one"), "notes.txt": b"1", "other.txt": b"other"})
        self.pack({"notes.txt": b"2"})
        os.rename("song/other.txt", "song/renamed.txt")
        for options in ([], ["--exclude", "*.txt"], [], ["--used-only"], ["--profile", "instant"], []):
            self.bmspack("song", *options)
        self.assertEqual(self.packs(), ["song.ck"])

    def test_no_backup_opts_out(self):
        self.pack(own_song("one"))
        self.write("other", own_song("two"))
        self.assertEqual(self.bmspack("other", "-o", "song.ck", "--no-backup").err, "")
        self.assertEqual(self.packs(), ["song.ck"])

    def test_nothing_else_is_written_over_a_damaged_or_newer_pack(self):
        self.pack(own_song("one"))
        whole = Path("song.ck").read_bytes()
        for spoilt in (b"XX" + whole[2:], whole[:100], whole[:20] + b"\x09" + whole[21:]):
            Path("target").write_bytes(spoilt)
            for words in (["plot", "song.ck"], ["render", "song.ck"], ["extract", "song.ck", "one.bms"]):
                self.fails(*words, "-o", "target", saying="target: error: .*pack")
                self.assertEqual(Path("target").read_bytes(), spoilt)

    def test_additions_survive_force_and_changes_to_the_folder(self):
        self.write("library/song", own_song("one"))
        self.write(".", {"extra.bms": add_on("extra", "one")})
        self.bmspack(*LIBRARY)
        self.bmspack("add", "out/song.ck", "extra.bms")
        self.assertEqual(self.report(*LIBRARY)["unchanged"], 1)
        self.bmspack(*LIBRARY, "--force")
        self.write("library/song", {"new.txt": b"new"})
        self.bmspack(*LIBRARY, "--strict")
        expected = {**own_song("one"), "extra.bms": add_on("extra", "one"), "new.txt": b"new"}
        self.assertEqual(self.unpacked("out/song.ck"), expected)
        self.assertEqual(sorted(os.listdir("out")), [".bmspack-sources", "song.ck"])

    def test_a_library_run_packs_again_what_an_older_version_has_read(self):
        released = Path(__file__).resolve().parents[1] / "golden" / "v1-compact-nested.ck"
        self.bmspack("unpack", str(released), "-o", "library/song")
        self.write("out", {"song.ck": released.read_bytes()})
        self.assertEqual([self.report(*LIBRARY)["packed"] for _ in range(2)], [1, 0])
        self.assertEqual(self.unpacked("out/song.ck"), self.tree("library/song"))
        self.assertEqual(sorted(os.listdir("out")), [".bmspack-sources", "song.ck"])

    def test_an_old_pack_is_no_song_of_the_library(self):
        self.write("library/song", own_song("one"))
        self.bmspack(*LIBRARY)
        os.remove("library/song/one_0.wav")
        self.bmspack(*LIBRARY)
        self.assertEqual(self.unpacked("out/song.ck.old"), own_song("one"))
        self.assertEqual(self.titles_in("out"), {"song.ck": ["one"]})

    def replace_song_by_another(self):
        self.pack(own_song("one"))
        shutil.rmtree("song")
        self.write("song", {**own_song("two"), "stall.bms": stalling_chart()})

    @not_on_windows("limits on the size of files")
    def test_a_full_disk_sets_nothing_aside(self):
        self.replace_song_by_another()
        size = self.report("song", "-o", "trial")["pack_size"]
        for room in (0, size // 2, size - 100, size - 1):
            self.fails("song", preexec_fn=limited(resource.RLIMIT_FSIZE, room), saying="File too large")
            self.assertEqual(self.packs(), ["song.ck"])
            self.assertEqual(self.unpacked(), own_song("one"))

    def test_a_kill_sets_nothing_aside(self):
        self.replace_song_by_another()
        with self.stalled("song") as process:
            process.kill()
        self.assertEqual(process.returncode, -signal.SIGKILL)
        self.assertEqual(self.packs(), ["song.ck"])
        self.assertEqual(self.unpacked(), own_song("one"))

    def test_a_pack_that_cannot_be_set_aside_is_not_replaced(self):
        name = "x" * 252 + ".ck"
        self.write(".", {**own_song("one", "a/"), **own_song("two", "b/")})
        self.bmspack("a", "-o", name)
        self.fails("b", "-o", name, saying="cannot be set aside")
        self.assertEqual(self.unpacked(name), own_song("one"))


if __name__ == "__main__":
    unittest.main()
